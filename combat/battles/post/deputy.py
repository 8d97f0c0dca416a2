"""Playing in an absent player's name, a step at a time. Each step is stored, so a restart loses none."""

import logging
from collections.abc import Callable
from datetime import datetime
from functools import partial

from django.db import transaction
from django.utils import timezone
from msgspec.structs import replace

from combat.battles.post import pace
from combat.battles.post.papers import Papers, Progress, moment_of
from combat.battles.storage import store, summons, waiting
from combat.computer.advice import Advice
from combat.engine.commands import Command, EndPhase
from combat.engine.model.basics import Refused, Side
from combat.engine.player.view import View
from combat.instructions import news, orders, plots
from combat.instructions.plots import Plot
from combat.instructions.wishes import always_stops, covers, may_stop
from combat.models.battles import Battle

# In one phase. Beyond this it is going round in circles.
_MOST_LOOKS, _MOST_LOOKS_A_UNIT = 20, 4

logger = logging.getLogger(__name__)


def carry_on(battle: Battle) -> datetime | None:
    """Does what is due, and says when to come back. None if play waits for a person."""
    stamp, times = battle.stamp, []
    for side in waiting.holding_up(store.position_of(battle).state):
        if side in battle.instructed + battle.late and not (battle.computer_at(side) or battle.binned):
            times.append(_Phase(battle, side).step())
        if battle.stamp != stamp:
            return timezone.now()
    return min(filter(None, times), default=None)


class _Overtaken(Exception):
    """The side's view changed first, as it does when the player or a twin of this task gives an order."""


class _Phase:
    def __init__(self, battle: Battle, side: Side) -> None:
        self.battle, self.side, self.papers = battle, side, Papers(battle, side)
        self.version, self.opening = battle.version_for(side), self.view
        self.instructions, self.plot = self.papers.instructions, self.papers.plot_for(self.view)
        self.late = side in battle.late
        # The player has said to go ahead, or has forfeited the right to be waited for.
        self.at_once = self.late or self.papers.row.asked_in == moment_of(self.view)

    @property
    def view(self) -> View:
        return store.position_of(self.battle).view(self.side)

    def step(self) -> datetime | None:
        view, battle = self.view, self.battle
        if not (self.late or covers(self.instructions, view, plotted=self.plot is not None)):
            return None
        if not self.at_once and (self.side in battle.by_hand or view.undo_request):
            return None
        try:
            return self._answer() if view.waiting else self._play(self.papers.progress(view))
        except _Overtaken:
            return timezone.now()

    def _begins(self) -> datetime:
        if self.at_once:
            return timezone.now()
        opened = summons.instructions_due(self.battle.wait_began or self.battle.updated)
        return pace.begins(self.battle, self.papers.row, self.instructions, opened)

    def _answer(self) -> datetime:
        if (begins := self._begins()) <= timezone.now():
            self._follow(orders.answer(self.view, self.side))
        return begins

    def _play(self, progress: Progress) -> datetime | None:
        if not progress.moment:
            progress = self._take_stock()
        if progress.stopped and not self.at_once:
            return None
        if progress.began is None:
            if self._is_kept_for_the_player():
                self._say_what_is_held(plots.changes(self.plot, self.view) if self.plot else [])
                self._keep(progress, stopped=True)
                return None
            if (begins := self._begins()) > timezone.now():
                return begins
            progress = self._keep(progress, stopped=False, began=timezone.now())
            self._hold_back_if_changed()
        if progress.ends is None:
            return self._give_orders(progress)
        if progress.ends > timezone.now():
            return progress.ends
        self._give(EndPhase(), partial(self._close, progress))
        return timezone.now()

    def _close(self, progress: Progress) -> None:
        """Nothing is left that would end the phase again if it were taken back."""
        if not (progress.began and any(deed.at >= progress.began for deed in self.papers.journal)):
            self.papers.note(self.opening, ["Passed."], "passed")
        self.papers.write(progress="", asked_in="")

    def _keep(self, progress: Progress, **changes: object) -> Progress:
        progress = replace(progress, **changes)
        self.papers.keep_progress(progress)
        return progress

    def _take_stock(self) -> Progress:
        """Once, as the phase opens: a look at the news must not turn "stop and ask" into "go ahead"."""
        view, plot, reasons = self.view, self.plot, []
        if may_stop(self.instructions, view) and not self.at_once:
            known = self.papers.row.in_sight.split()
            found = news.sightings(view, known) if plot is None else plots.changes(plot, view)
            reasons = list(found) or (plots.obstacles(plot, view) if plot else [])
        self._say_what_is_held(reasons)
        stopped = bool(reasons) or always_stops(self.instructions, view)
        return self._keep(Progress(moment_of(view)), stopped=stopped)

    def _is_kept_for_the_player(self) -> bool:
        keeps = pace.keeps_the_move(self.battle, self.papers.row, self.instructions, self.view)
        return keeps and not self.at_once

    def _say_what_is_held(self, reasons: list[str]) -> None:
        held = "Your plotted moves were held back." if self.plot else "Your fire was held for you to decide."
        if reasons:
            self.papers.note(self.view, [" ".join([held, *reasons])], "held")

    def _hold_back_if_changed(self) -> None:
        halts = self.instructions.when_new == "halt" and not self.at_once
        if halts and self.plot and self.plot.orders and (reasons := plots.changes(self.plot, self.view)):
            held = "Your plotted moves were held back, and your units stood fast."
            self.papers.note(self.view, [" ".join([held, *reasons])], "held")
            self._keep_plot(replace(self.plot, orders=()))

    def _give_orders(self, progress: Progress) -> datetime:
        """One look's worth, or one plotted order."""
        if self.plot and self.plot.orders and not self.late:
            self._give_the_next_plotted(self.plot)
            return timezone.now()
        progress = self._keep(progress, looks=progress.looks + 1)
        advice, again = self._think(progress.looks)
        for each in advice:
            self._follow(each)
            if self.view.waiting or self.view.outcome:
                return timezone.now()
        if not again and progress.began:
            self._keep(progress, ends=pace.ends(progress.began, timezone.now()))
        return timezone.now()

    def _think(self, looks: int) -> tuple[list[Advice], bool]:
        view = self.view
        if looks > _MOST_LOOKS + _MOST_LOOKS_A_UNIT * len(view.units):
            logger.error("Instructions give up on %s in battle %s", view.phase.label, self.battle.pk)
            return [], False
        if self.late:
            return orders.as_the_computer(view)
        if self.plot and view.phase.activity == "artillery":
            return [], False
        move = self.papers.plot_for(view.ahead("move"))
        movers = [unit for each in (move.orders if move else ()) for unit in getattr(each.order, "units", ())]
        return orders.as_instructed(view, self.side, self.instructions, movers)

    def _give_the_next_plotted(self, plot: Plot) -> None:
        view, first = self.view, plot.orders[0]
        possible = plots.still_possible(view, first)

        def record() -> None:
            if possible != first:
                self.papers.note(view, [f"Held back: {first.text} {view.why_not(first.order)}"], "held")
            self.papers.note(view, [possible.text] if possible else [])
            self._keep_plot(replace(plot, orders=plot.orders[1:]))

        if not (possible and self._try(possible.order, record)):
            possible = None
            record()

    def _keep_plot(self, plot: Plot) -> None:
        self.plot = plot
        with transaction.atomic():
            self.papers.hold()
            self.papers.keep_plot(self.opening, plot)

    def _follow(self, advice: Advice) -> None:
        self._try(advice.order, partial(self.papers.note, self.view, [advice.why]))

    def _try(self, order: Command, record: Callable[[], object]) -> bool:
        """An order may no longer fit, as when its target has just been destroyed."""
        try:
            self._give(order, record)
        except Refused:
            return False
        return True

    def _give(self, order: Command, record: Callable[[], object]) -> None:
        battle, view = self.battle, self.view
        key = summons.BY_COMPUTER if self.late else summons.BY_INSTRUCTIONS
        while not (step := store.try_to_play(battle, order, self.side, key=key, alongside=record)):
            if battle.version_for(self.side) != self.version:
                raise _Overtaken
        self.version = battle.version_for(self.side)
        lines = (line for told in step.lines.values() for line in told.get(self.side, ()))
        self.papers.note(view, [line.text for line in lines if line.tone == "loss"], "loss")
