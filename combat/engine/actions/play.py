"""Carrying out one order: the working state, the events so far, and the dice.

A handler reads like the rule that it follows. When it needs a roll or a choice that it has not been given, it
is stopped with `Asking`; the answer is recorded, and the handler is run again from the start.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from msgspec.structs import replace

from combat.engine.dice import Dice
from combat.engine.events.base import Event
from combat.engine.model.basics import Order, Refused, Role, RollKind, Side
from combat.engine.model.prompts import Option, Prompt, RollMade
from combat.engine.model.real_dice import usable_real_dice
from combat.engine.model.state import State
from combat.engine.queries import admission
from combat.rules.dice import Modifier, Throw

# An answer that leaves a roll or choice to the app. Under the key ALL it leaves every one not yet made, and
# under CHOICES every choice.
APP = "app"
ALL = "*"
CHOICES = "*choices"


class Asking(Exception):
    def __init__(self, prompt: Prompt) -> None:
        self.prompt = prompt


class Play:
    def __init__(self, state: State, by: Role, dice: Dice, answers: Mapping[str, int | str]) -> None:
        self.state = state.copy()
        self.setup = state.setup
        self.by = by
        self.dice = dice
        self.answers = answers
        self.events: list[Event] = []
        self.rolls: list[RollMade] = []
        # By key: the rolls of an earlier run, and the questions that an earlier edition of the rules asked.
        self.kept: Mapping[str, RollMade] = {}
        self.settled: Mapping[str, Prompt] = {}
        self._settled_throw: Throw | None = None

    def emit(self, event: Event) -> None:
        if self._settled_throw and hasattr(event, "throw"):
            event, self._settled_throw = replace(event, throw=self._settled_throw), None
        event.apply(self.state)
        self.events.append(event)

    def accept(self) -> None:
        """Marks the point after which nothing refuses the order. A rehearsal need go no further."""

    def name(self, item: str) -> str:
        return self.setup.name_of[item]

    def key(self, purpose: str) -> str:
        return f"{self.state.turn}/{self.state.phase}/{purpose}"

    def has_real_dice(self, kind: RollKind) -> bool:
        return kind in self.state.conditions.real_dice and kind in usable_real_dice(self.setup)

    def _records(self, kind: RollKind) -> bool:
        """The app's own sighting rolls run to thousands, and the seed gives the same ones again."""
        return kind != "sighting" or self.has_real_dice(kind)

    def roll(
        self,
        kind: RollKind,
        purpose: str,
        title: str,
        *,
        side: Side | None,
        dice: int = 2,
        lowest_face: int = 1,
        needs: str = "",
        basis: str = "",
        modifiers: tuple[Modifier, ...] = (),
    ) -> int:
        """A total. `purpose` names the actor, target, use and shot, and is unique within the phase."""
        key, lowest, highest = self.key(purpose), dice * lowest_face, dice * 6
        total, kept = self.answers.get(key), self.kept.get(key)
        if not isinstance(total, int) and kept and kept.was_of(dice) and lowest <= kept.total <= highest:
            total = kept.total
        if total is None and self.has_real_dice(kind) and ALL not in self.answers:
            raise Asking(Prompt(key, title, side, kind, dice, lowest, highest, needs, basis, modifiers))
        if not isinstance(total, int):
            times = self.state.times_rolled.get(key)
            total = self.dice(f"{key}/{times}" if times else key, dice, lowest_face)
        elif reason := admission.why_not_total(total, dice, lowest, highest):
            raise Refused(reason)
        if self._records(kind):
            self.rolls.append(RollMade(key, f"{title} ({dice}D6)", total))
        return total

    def throw(
        self, kind: RollKind, purpose: str, title: str, throw: Throw, *, side: Side | None, basis: str = ""
    ) -> tuple[bool, int | None]:
        """Whether a throw succeeds, and its roll. A roll that cannot matter is not made."""
        asked = self.settled.get(self.key(purpose)) if self.settled else None
        self._settled_throw = asked.throw if asked and asked.throw.needs != throw.needs else None
        throw = self._settled_throw or throw
        if not throw.is_rolled:
            return throw.automatic, None
        needs, basis = f"needs {throw.needs}+", basis or throw.basis
        total = self.roll(
            kind, purpose, title, side=side, needs=needs, basis=basis, modifiers=throw.modifiers
        )
        return throw.succeeds(total), total

    def throws(
        self, kind: RollKind, throws: Mapping[str, Throw], titles: Iterable[str], *, side: Side
    ) -> list[tuple[bool, int | None]]:
        """A `throw` for each purpose. `titles` are read only if somebody may be shown them."""
        if self._records(kind) or self.answers or self.kept or self.settled:
            return [
                self.throw(kind, purpose, title, throw, side=side)
                for (purpose, throw), title in zip(throws.items(), titles, strict=True)
            ]
        dice, phase = self.dice, self.key("")
        return [
            (throw.succeeds(total := dice(phase + purpose, 2)), total)
            if throw.is_rolled
            else (throw.automatic, None)
            for purpose, throw in throws.items()
        ]

    def roll_under(
        self, kind: RollKind, purpose: str, title: str, most: int, *, side: Side | None, basis: str = ""
    ) -> tuple[bool, int | None]:
        """The same for 2D6 that must be `most` or less."""
        if not 2 <= most < 12:
            return most >= 12, None
        total = self.roll(kind, purpose, title, side=side, needs=f"needs {most} or less", basis=basis)
        return total <= most, total

    def choose(self, purpose: str, title: str, options: Sequence[Option], *, side: Side | None) -> str:
        """An option's key. The first is the one that the app takes if it is left to."""
        key = self.key(purpose)
        answer = self.answers.get(key)
        if answer is None and len(options) > 1 and not self.answers.keys() & {ALL, CHOICES}:
            raise Asking(Prompt(key, title, side, options=tuple(options)))
        return next((option.key for option in options if option.key == answer), options[0].key)

    def require_referee(self, what: str) -> None:
        if self.by != "referee":
            raise Refused(f"Only the referee can {what}.")

    def require_command_of(self, side: Side) -> None:
        if self.by not in ("referee", side):
            raise Refused(f"That is for {self.setup.side_name(side)} to do.")

    def own_unit(self, unit: str) -> str:
        """A unit under the giver's command. An enemy gets the same refusal as a unit that does not exist."""
        if unit not in self.setup.unit or self.by not in ("referee", self.setup.side_of[unit]):
            raise Refused("There is no such unit." if self.by == "referee" else "You have no such unit.")
        return unit

    def units(self, ids: Sequence[str], obstacle: Callable[[str], str] = lambda unit: "") -> list[str]:
        """The units named. One that has an `obstacle` is refused, or left out if named by its formation."""
        chosen: dict[str, None] = {}
        for item in ids:
            if item in self.setup.formation and self.by in ("referee", self.setup.side_of[item]):
                members = self.setup.members[item]
            else:
                members = (self.own_unit(item),)
            able = [unit for unit in members if not obstacle(unit)]
            if not able:
                raise Refused(f"{self.name(members[0])} {obstacle(members[0])}.")
            chosen.update(dict.fromkeys(able))
        return list(chosen)


C = TypeVar("C", bound=Order)
HANDLERS: dict[type[Order], Callable[[Play, Any], None]] = {}


def handles(kind: type[C]) -> Callable[[Callable[[Play, C], None]], Callable[[Play, C], None]]:
    """Make a function the one that carries out this kind of command."""

    def register(handler: Callable[[Play, C], None]) -> Callable[[Play, C], None]:
        HANDLERS[kind] = handler
        return handler

    return register
