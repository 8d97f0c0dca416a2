"""What the dock says of standing instructions, plotted orders and time limits, and what its buttons do."""

from collections.abc import Iterator
from functools import cached_property

from django.db import transaction
from django.urls import reverse
from markupsafe import Markup

from combat.battles.play import plotting, resting
from combat.battles.play.buttons import Button, giving
from combat.battles.play.forms.fields import Measure
from combat.battles.play.panel import Group, Notice, Panel
from combat.battles.play.plotting import Plotting
from combat.battles.post import clock, instructing, limits, pace, presence, terms
from combat.battles.post.papers import Deed, Papers, moment_of
from combat.battles.seats import Sitting
from combat.battles.storage import store
from combat.engine.commands import EndPhase
from combat.engine.model.basics import ENEMY, SIDES, Phase, Refused
from combat.engine.player.view import View
from combat.instructions import plots
from combat.instructions.plots import Plot
from combat.instructions.wishes import Instructions, always_stops, covers
from hulldown.core.text import counted

# The name of its buttons that are not one of the engine's orders.
POST = "post"
_MOST_LISTED = 12
_BEFORE_A_MOVES = (Phase.B_ARTILLERY, Phase.SIGHTING)


def _asking(label: str, wish: str, ask: str = "") -> Button:
    return Button(label, order=wish, name=POST, ask=ask)


_GIVE = _asking("Give these orders", "give")


def is_awaited(view: View) -> bool:
    return view.prompt is not None if view.waiting else view.role in view.acting


def _has_guns(view: View) -> bool:
    own = (unit for unit in view.units.values() if unit.side == view.role)
    return bool(view.batteries) or any(map(resting.has_meson_gun, own))


def tools(sitting: Sitting) -> Iterator[Button]:
    """Under More."""
    if isinstance(sitting, Plotting) or instructing.why_not(sitting):
        return
    view = sitting.view
    if view.ahead("move"):
        yield Button("Plot your next move", link=plotting.address_for(sitting, "move"))
    if _has_guns(view) and view.ahead("artillery"):
        yield Button("Plot artillery", link=plotting.address_for(sitting, "artillery"))
    yield Button("Standing instructions", link=reverse("maps:instructions", args=[sitting.seat.token]))


def plotting_panel(sitting: Plotting, measure: Measure) -> Panel:
    view, papers = sitting.view, sitting.papers
    panel, plot = resting.phase(view, measure), papers.plot_for(view)
    moving = view.phase.activity == "move"
    panel.heading = f"Plot your {'move' if moving else 'artillery'} for turn {view.turn}"
    panel.partial = ""
    panel.main = Button("Back to the battle", link=sitting.seat.get_absolute_url())
    if moving and papers.instructions.fire == "ask":
        panel.advice += " Play stops for you to fire first, unless your standing instructions see to that."
    if plot is None:
        panel.footer = [giving("Stand fast" if moving else "Hold fire", EndPhase())]
    else:
        panel.footer = [_asking("Clear the plot", "clear")]
    return panel


class Post:
    """For one drawing of the dock. It makes no query unless the seat plays by post."""

    def __init__(self, sitting: Sitting) -> None:
        self.sitting, self.view, self.battle = sitting, sitting.view, sitting.battle
        self.papers = None if self.view.outcome else presence.papers_of(sitting)

    @cached_property
    def plot(self) -> Plot | None:
        return self.papers.plot_for(self.view) if self.papers and not self.view.waiting else None

    @cached_property
    def due(self) -> Plot | None:
        """Plotted orders whose phase has come, and which have not been given."""
        return self.plot if self.plot and self.plot.orders and is_awaited(self.view) else None

    @cached_property
    def changes(self) -> list[str]:
        """Since the orders that are due were plotted."""
        return plots.changes(self.due, self.view) if self.due else []

    @cached_property
    def due_is_next(self) -> bool:
        """Nothing has changed since they were plotted, and the player has not started on others."""
        return bool(self.due and self.view.role not in self.battle.by_hand and not self.changes)

    @cached_property
    def drawing(self) -> Markup:
        return plotting.draw(self.view, self.plot)

    def add_to(self, panel: Panel) -> None:
        """To the panel at rest."""
        papers, view = self.papers, self.view
        if papers is None or isinstance(self.sitting, Plotting) or self.battle.computer_at(view.role):
            return
        if not is_awaited(view):
            self._name_the_opponent(panel, papers)
            plotted = [each for each in plots.ACTIVITIES if papers.plot_for(view.ahead(each))]
            said = f"You have plotted your {' and '.join(plotted)}." if plotted else ""
            if papers.instructions.artillery == "gunners" and "artillery" not in plotted and _has_guns(view):
                said += " Unless you plot artillery, your gunners choose while you are away."
            panel.groups.append(Group(list(tools(self.sitting)), said.strip()))
            # Whether it will is the enemy's secret, so this goes by the phase alone.
            if view.role == "a" and "a" in self.battle.instructed and view.phase in _BEFORE_A_MOVES:
                panel.advice = "This phase usually passes in a few seconds, so stay for your move."
        elif covers(papers.instructions, view, plotted=self.plot is not None):
            self._offer_to_go_ahead(panel, papers)
        if self.due_is_next:
            panel.main = _GIVE
        elif self.due and panel.main:
            panel.main = panel.main._replace(note="Your plotted orders")
        if words := " ".join(self._clocks()):
            panel.groups.append(Group([], words))

    def _name_the_opponent(self, panel: Panel, papers: Papers) -> None:
        enemy = ENEMY[papers.side]
        if self.view.waiting or self.battle.computer_at(enemy) or not self.battle.player_id_at(enemy):
            return
        panel.heading += f" ({self.battle.player_a if enemy == 'a' else self.battle.player_b})"

    def _offer_to_go_ahead(self, panel: Panel, papers: Papers) -> None:
        view = self.view
        if papers.row.asked_in == moment_of(view) or papers.progress(view).began:
            panel.heading, panel.advice = "Your standing instructions are being followed…", ""
            return
        # Going ahead would make the moves that the player asked to have held back.
        is_held = self.changes and papers.instructions.when_new != "carry_on"
        buttons = [] if is_held else [_asking("Follow my instructions now", "go")]
        panel.groups.append(Group(buttons, self._what_happens_if_left(papers)))

    def _what_happens_if_left(self, papers: Papers) -> str:
        view, instructions = self.view, papers.instructions
        if always_stops(instructions, view) and instructions != Instructions():
            return "You chose “Stop and ask me”, so this phase waits for you."
        if view.role in self.battle.by_hand:
            return ""
        kept = always_stops(instructions, view) or papers.progress(view).stopped
        if kept or pace.keeps_the_move(self.battle, papers.row, instructions, view):
            return "This phase waits for you."
        if instructions.while_watching:
            return "Your standing instructions will take this phase unless you give an order first."
        minutes = counted(int(pace.LEFT_TO_THE_PLAYER.total_seconds() // 60), "minute")
        return f"Your standing instructions will take this phase if you leave it for {minutes} or more."

    def _clocks(self) -> Iterator[str]:
        for side in SIDES:
            left = clock.time_left(self.battle, side)
            if left is None or not clock.runs_for(self.battle, side):
                continue
            is_short = left <= clock.notice_of(self.battle)
            if not (is_short or self.battle.time_limit_hours):
                continue
            who = "You have" if side == self.view.role else f"{self.view.side_names[side]} has"
            if left.total_seconds() > 0:
                yield f"{who} {clock.in_words(left)} left."
                if is_short:
                    yield f"After that, {terms.consequence(clock.when_late(self.battle))}."
            else:
                yield f"{who} run out of time."

    def notices(self) -> Iterator[Notice]:
        papers, view, sitting = self.papers, self.view, self.sitting
        if papers is None:
            return
        if isinstance(sitting, Plotting):
            if is_awaited(sitting.real.view):
                yield Notice(f"It is your turn in the battle. {sitting.real.view.title}.", [])
            if self.plot:
                yield Notice("Plotted:", [], _texts(self.plot))
            return
        if limits.may_claim(self.battle, papers.side):
            claim = _asking("Claim the win", "claim", "End the battle, and claim the win?")
            late = view.side_names[ENEMY[papers.side]]
            yield Notice(f"{late} has run out of time. You may claim the win, or go on waiting.", [claim])
        unread = papers.unread
        if self.due and not papers.progress(view).began:
            # Why they are held back is said beside the orders themselves.
            unread = [
                deed for deed in unread if deed.tone != "held" or not papers.is_of_this_phase(deed, view)
            ]
        if deeds := list(_deeds(unread)):
            yield Notice("Done in your name:", [], deeds)
        if self.due:
            yield self._orders_due(papers, self.due)
        elif warning := self._warning(papers):
            yield Notice(warning, [Button("Plot it again", link=plotting.address_for(sitting, "move"))])

    def _orders_due(self, papers: Papers, due: Plot) -> Notice:
        choices = [*([] if self.due_is_next else [_GIVE]), _asking("Discard them", "clear")]
        if self.changes and papers.instructions.when_new != "carry_on":
            return Notice(
                " ".join(["Your plotted moves are held back.", *self.changes]), choices, _texts(due)
            )
        reasons = self.changes or plots.obstacles(due, self.view)
        return Notice("You plotted:", choices, _texts(due), " ".join(reasons))

    def _warning(self, papers: Papers) -> str:
        """For a player who may leave before their move comes, trusting to the plot."""
        ahead = self.view.ahead("move") if papers.plots and papers.instructions.when_new == "halt" else None
        plot = papers.plot_for(ahead)
        if ahead and plot and plot.orders and (reasons := plots.changes(plot, ahead)):
            return " ".join(["Your plotted moves will be held back.", *reasons])
        return ""


def _texts(plot: Plot) -> list[str]:
    return _shortened([each.text for each in plot.orders]) or ["No orders: the phase is to pass."]


def _deeds(unread: list[Deed]) -> Iterator[str]:
    """The latest turn comes first, and in it whatever was held back, as a phone shows only a few lines."""
    done = [deed for deed in unread if deed.tone != "passed"]
    done.sort(key=lambda deed: (-deed.turn, deed.tone != "held"))
    dated = len({deed.turn for deed in done}) > 1
    yield from _shortened([_with_its_turn(deed) if dated else deed.text for deed in done])
    if passed := dict.fromkeys(deed.phase.lower() for deed in unread if deed.tone == "passed"):
        yield f"Passed with no orders: {', '.join(passed)}."


def _with_its_turn(deed: Deed) -> str:
    return f"Turn {deed.turn}: {deed.text}" if deed.turn else f"Before turn 1: {deed.text}"


def _shortened(texts: list[str]) -> list[str]:
    more = len(texts[_MOST_LISTED:])
    return texts[:_MOST_LISTED] + [f"And {more:,} more."] * bool(more)


def carry_out(sitting: Sitting, wish: str, version: int) -> str:
    """Raises Stale or Refused. If only part of it could be done, the result says why."""
    papers = presence.papers_of(sitting)
    if papers is None or wish not in ("claim", "clear", "give", "go"):
        raise Refused("That cannot be done from this seat.")
    if wish == "claim":
        limits.claim(sitting.battle, papers.side)
    elif version != sitting.version:
        raise store.Stale
    elif wish == "clear":
        _clear(papers, sitting.view)
    elif isinstance(sitting, Plotting) or not is_awaited(sitting.view):
        raise Refused("It is not your turn.")
    elif wish == "give":
        return _give_the_plot(sitting, papers)
    else:
        papers.write(asked_in=moment_of(sitting.view))
        papers.wake()
    return ""


def _clear(papers: Papers, view: View) -> None:
    with transaction.atomic():
        papers.hold()
        papers.keep_plot(view, None)


def _give_the_plot(sitting: Sitting, papers: Papers) -> str:
    """The phase stays with the player."""
    view, plot = sitting.view, papers.plot_for(sitting.view)
    refusals = []
    for each in plot.orders if plot else ():
        possible = plots.still_possible(sitting.view, each)
        if possible != each:
            refusals.append(sitting.view.why_not(each.order))
        if possible:
            sitting.play(possible.order, version=sitting.version)
    _clear(papers, view)
    presence.note(sitting, "ordered")
    return f"Not all of it could be ordered. {refusals[0]}" if refusals else ""
