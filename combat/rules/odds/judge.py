"""Scores a great many exchanges exactly, working out each distinct one only once."""

from afvdesign.rules.charts.options import RulesOptions
from combat.rules.fire.shots import Volley
from combat.rules.odds import exact as odds


def strength(volley: Volley, options: RulesOptions) -> tuple[int, ...]:
    """Figures that fix a main weapon's effect on a grounded target, given its shots and scrubbing rounds.

    Raising any of them never weakens it.
    """
    ways = odds.steady_ways(volley, options)
    if ways is not None:
        return (ways,)
    disabling = [odds.disabling_ways(strike, options) for strike in volley.strikes]
    return (volley.throw.ways, volley.scrub.ways if volley.scrub else 0, *disabling)


class Judge:
    """Number every volley first, then call `close`; after that, `wins` gives ways out of `scale`."""

    def __init__(self, options: RulesOptions) -> None:
        self.options = options
        self.scale = 1
        self._numbers: dict[tuple[int, ...], int] = {}
        self._volleys: list[Volley] = []
        self._steady: list[int | None] = []
        self._wins: dict[tuple[int, int], tuple[int, int]] = {}

    def number(self, volley: Volley) -> int:
        """The same number for all volleys with the same effect."""
        key = (volley.shots, min(volley.scrub_rounds, volley.shots), *strength(volley, self.options))
        if key not in self._numbers:
            self._numbers[key] = len(self._volleys)
            self._volleys.append(volley)
            self._steady.append(odds.steady_ways(volley, self.options))
        return self._numbers[key]

    def close(self) -> None:
        """Picks a scale that every exchange's denominator divides."""
        self.scale = odds.SHOT_WAYS ** (2 * max([volley.shots for volley in self._volleys], default=0))

    def wins(self, first: int, second: int) -> tuple[int, int]:
        """The ways that the first firer wins, and that the second does."""
        wins = self._wins.get((first, second))
        if wins is None:
            steady = self._steady[first], self._steady[second]
            result = odds.exchange_odds(self._volleys[first], self._volleys[second], self.options, steady)
            factor = self.scale // result.total
            wins = self._wins[first, second] = (result.first_ways * factor, result.second_ways * factor)
        return wins
