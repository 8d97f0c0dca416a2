"""A side's instructions, plots and journal, in and out of its `Deputy` row."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, Literal, TypeVar

import msgspec
from django.db import transaction
from django.utils import timezone

from combat.battles.storage import summons
from combat.engine.model.basics import Side
from combat.engine.player.view import View
from combat.instructions.plots import Plot
from combat.instructions.wishes import USUAL, Instructions
from combat.models.battles import Battle, new_secret
from combat.models.post import Deputy

T = TypeVar("T")
Tone = Literal["plain", "passed", "loss", "held"]

_DEEDS_KEPT = 200


class Deed(msgspec.Struct, frozen=True):
    """A line of the journal."""

    at: datetime
    turn: int
    # "Tracking"
    phase: str
    text: str
    tone: Tone = "plain"


class Progress(msgspec.Struct, frozen=True, omit_defaults=True):
    """How far the instructions have got in one phase, so that a restart carries on from there."""

    moment: str = ""
    # The phase is kept for the player, who chose to be asked.
    stopped: bool = False
    began: datetime | None = None
    # Known once all the orders are given.
    ends: datetime | None = None
    looks: int = 0


PHASES = {"move": "Movement", "track": "Tracking", "fire": "Firing"}


def moment_of(view: View) -> str:
    return f"{view.turn}/{view.phase}"


class Papers:
    """Each writer changes only its own columns, and plots change under the row's lock."""

    def __init__(self, battle: Battle, side: Side) -> None:
        self.battle, self.side = battle, side
        self._rows = Deputy.objects.filter(battle_id=battle.pk, side=side)
        self.row = next(iter(self._rows), None) or Deputy(battle_id=battle.pk, side=side)

    @property
    def instructions(self) -> Instructions:
        usual = USUAL if self.side in self.battle.instructed else Instructions()
        return _read(self.row.instructions, Instructions, usual)

    @property
    def plots(self) -> list[Plot]:
        return _read(self.row.plots, list[Plot], [])

    @property
    def journal(self) -> list[Deed]:
        return _read(self.row.journal, list[Deed], [])

    @property
    def unread(self) -> list[Deed]:
        """What has been done since the player's own last order."""
        since = self.row.ordered_at
        return [deed for deed in self.journal if since is None or deed.at > since]

    def progress(self, view: View) -> Progress:
        found = _read(self.row.progress, Progress, Progress())
        return found if found.moment == moment_of(view) else Progress()

    def plot_for(self, view: View | None) -> Plot | None:
        return next((plot for plot in self.plots if view and plot.is_for(view)), None)

    def write(self, **columns: Any) -> None:
        if not self._rows.update(**columns):
            Deputy.objects.update_or_create(battle_id=self.battle.pk, side=self.side, defaults=columns)
        for name, value in columns.items():
            setattr(self.row, name, value)

    def hold(self) -> None:
        """Inside a transaction: reads the row afresh, and keeps other writers out."""
        self.row = self._rows.select_for_update().get_or_create(battle_id=self.battle.pk, side=self.side)[0]

    def keep_progress(self, progress: Progress) -> None:
        self.write(progress=_text(progress))

    def keep_plot(self, view: View, plot: Plot | None) -> None:
        """In place of any other for that kind of phase."""
        others = [each for each in self.plots if each.phase is not view.phase]
        self.write(plots=_text([*others, plot] if plot else others))

    def note(self, view: View, texts: Iterable[str], tone: Tone = "plain") -> None:
        phase, now = self._name_of_phase(view), timezone.now()
        if deeds := [Deed(now, view.turn, phase, text, tone) for text in texts]:
            self.write(journal=_text([*self.journal, *deeds][-_DEEDS_KEPT:]))

    def is_of_this_phase(self, deed: Deed, view: View) -> bool:
        return (deed.turn, deed.phase) == (view.turn, self._name_of_phase(view))

    def _name_of_phase(self, view: View) -> str:
        phase = PHASES.get(view.phase.activity, view.phase.activity.title())
        return phase if view.phase.side in (None, self.side) else f"The enemy’s {phase.lower()}"

    def instruct(self, instructions: Instructions) -> None:
        """Puts them in force, from the phase that is being played unless the player has taken it up."""
        battle, now = self.battle, timezone.now()
        with transaction.atomic():
            rows = Battle.objects.filter(pk=battle.pk)
            sides = rows.select_for_update().values_list("instructed", flat=True).get()
            if self.side not in sides:
                # The new stamp makes an order that is under way start again, and reckon with them.
                # Nobody has kept track of this phase, so it is left to its player.
                untracked = {} if sides else {"wait_began": now, "by_hand": "ab"}
                rows.update(instructed=sides + self.side, stamp=new_secret(), **untracked)
            self.write(instructions=_text(instructions))
            self.wake()

    def wake(self) -> None:
        """Has a worker look at the battle again."""
        battle = self.battle
        Battle.objects.filter(pk=battle.pk).update(computer_due=timezone.now())
        battle.refresh_from_db()
        transaction.on_commit(lambda: summons.send(battle))


def _text(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _read(text: str, kind: type[T], default: T) -> T:
    return msgspec.json.decode(text, type=kind) if text else default
