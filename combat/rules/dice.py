"""Two six-sided dice, and the numbers rolled against them."""

from collections.abc import Mapping
from fractions import Fraction
from functools import cached_property

from msgspec import Struct

# How many of the 36 rolls of two dice give each total, and likewise for one die.
TWO_DICE = {total: 6 - abs(total - 7) for total in range(2, 13)}
ONE_DIE = dict.fromkeys(range(1, 7), 1)

_WAYS_AT_LEAST = {needs: sum(TWO_DICE[total] for total in range(needs, 13)) for needs in TWO_DICE}


def ways_at_least(needs: int) -> int:
    """How many of the 36 rolls of 2D6 equal or beat `needs`."""
    return 36 if needs < 2 else _WAYS_AT_LEAST.get(needs, 0)


class Modifier(Struct, frozen=True):
    """One die modifier. `key` is stable, so that a referee's override can name it."""

    key: str
    value: int
    reason: str


class Throw(Struct, frozen=True, dict=True):
    """A 2D6 roll to equal or beat, with the reason for every modifier."""

    base: int
    modifiers: tuple[Modifier, ...] = ()
    natural_two_fails: bool = False
    # Where `base` comes from, such as "Heavy turret gun, long range".
    source: str = ""

    @cached_property
    def basis(self) -> str:
        return f"{self.source}: {self.base}+" if self.source else f"{self.base}+ on the chart"

    @cached_property
    def needs(self) -> int:
        """The lowest total that succeeds; it may be below 2 or above 12."""
        return self._needs()

    def _needs(self) -> int:
        needs = self.base
        for modifier in self.modifiers:
            needs -= modifier.value
        return 3 if self.natural_two_fails and needs < 3 else needs

    @property
    def ways(self) -> int:
        """Successes out of 36. The odds ask once, and to keep `needs` costs more than to find it."""
        return ways_at_least(self._needs())

    @property
    def chance(self) -> Fraction:
        return Fraction(self.ways, 36)

    @property
    def automatic(self) -> bool:
        return self.needs <= 2

    @property
    def impossible(self) -> bool:
        return not (self.automatic or self.is_rolled)

    @cached_property
    def is_rolled(self) -> bool:
        """Whether the dice can make a difference."""
        return 2 < self.needs <= 12

    def succeeds(self, roll: int) -> bool:
        return roll >= self.needs

    def plus(self, *modifiers: Modifier) -> "Throw":
        return Throw(self.base, self.modifiers + modifiers, self.natural_two_fails, self.source)

    def with_referees(self, value: int, reason: str = "") -> "Throw":
        """With the referee's extra modifier, if there is one."""
        words = f"Referee: {reason}" if reason else "Referee"
        return self.plus(Modifier("referee", value, words)) if value else self

    def overruled(self, values: Mapping[str, int]) -> "Throw":
        """With the referee's values in place of the modifiers that have these keys."""
        modifiers = (
            Modifier(old.key, values[old.key], f"{old.reason} (referee)") if old.key in values else old
            for old in self.modifiers
        )
        return Throw(self.base, tuple(modifiers), self.natural_two_fails, self.source)
