"""What the dock says when the computer has a seat."""

from collections.abc import Iterator

from django.urls import reverse
from msgspec.structs import replace

from combat.battles.coach import slot
from combat.battles.opponent import standing_in, visitors
from combat.battles.opponent.idle import passes_by_itself
from combat.battles.play.buttons import Button
from combat.battles.play.panel import Group, Panel
from combat.battles.seats import Sitting
from combat.battles.storage import history, summons
from combat.battles.storage.history import Passage
from combat.engine.commands import Undo
from combat.engine.model.basics import SIDES


def playing(sitting: Sitting) -> Panel | None:
    """In place of the usual panel, for a player who has only to wait for the computer."""
    battle, view = sitting.battle, sitting.view
    if not battle.has_computer or view.outcome:
        return None
    if level := battle.computer_at(sitting.role):
        back = Button("Take it back", link=_own_seat(sitting))
        return Panel(f"The computer is playing your side, as a {level}", main=back, at_rest=True)
    waits = view.prompt is None if view.waiting else view.role not in view.acting
    if sitting.against_computer and (waits or passes_by_itself(battle, view)):
        return Panel("The computer is thinking…", at_rest=True)
    return None


def meanwhile(sitting: Sitting) -> Passage | None:
    """All that the player has been told since a person's last order: the computer's come too fast to read."""
    if not sitting.against_computer:
        return None
    own, *others = history.since_last_key_but(sitting.battle, sitting.role, summons.BY_COMPUTER)
    if not others:
        return None
    lines = [line for passage in (own, *others) for line in passage.lines]
    # A phone shows only the last three lines, so the losses come last, and together.
    losses = [line for line in lines if line.tone == "loss"]
    summary = [replace(losses[-1], text=" ".join(line.text for line in losses))] if losses else []
    return Passage((*(line for line in lines if line.tone != "loss"), *summary))


def may_take_back(sitting: Sitting) -> bool:
    """The computer refuses every request to undo, so none is offered."""
    if sitting.battle.computer_at(sitting.role):
        return False
    return not (sitting.against_computer and sitting.view.why_not(Undo()))


def seat_buttons(sitting: Sitting) -> Iterator[Button]:
    battle, role = sitting.battle, sitting.role
    if role in SIDES and not battle.computer_at(role) and not standing_in.why_not(battle, role, role):
        yield Button("Let the computer play", link=_own_seat(sitting))


def afterwards(sitting: Sitting, panel: Panel) -> Panel:
    """The result's panel, with what a player of the computer can do next."""
    if lesson := slot.lesson_of(sitting):
        again = Button("Try it again", link=reverse("battles:lesson", args=[lesson.key]))
        panel.groups = [Group([again, *([panel.main] if panel.main else [])])]
        panel.main = Button("Play a real battle", link=reverse("battles:play"))
        if lesson.following:
            panel.main = Button("Next lesson", link=reverse("battles:lesson", args=[lesson.following.key]))
    elif sitting.battle.solo and sitting.against_computer:
        again = Button("Play again", link=reverse("maps:play_again", args=[sitting.seat.token]))
        panel.groups.insert(0, Group([again, *panel.groups.pop(0).buttons]))
        if sitting.battle.visitor:
            panel.advice = f"It is kept for {visitors.KEPT.days} days, or for good if you sign in or join."
    return panel


def _own_seat(sitting: Sitting) -> str:
    return reverse("maps:own_seat", args=[sitting.seat.token])
