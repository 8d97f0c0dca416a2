"""What a run of games adds up to, and how sure that is."""

import math
from collections import Counter
from collections.abc import Sequence
from statistics import NormalDist, fmean, median
from typing import Literal, NamedTuple

from msgspec import Struct

from combat.engine.model.basics import SIDES, Side

CONFIDENCE = 0.95
# A battle is near level if each side wins at least this share of the games that are not drawn.
LEVEL_SHARE = 0.4
FEWEST_FOR_A_VERDICT = 20
_Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)

Verdict = Literal["too_few", "drawn", "level", "leans", "favors"]


class Game(Struct, frozen=True, array_like=True):
    winner: Side | None
    turns: int
    # Units knocked out or destroyed, for each of SIDES.
    losses: tuple[int, int] = (0, 0)
    # Where each side's vehicles died. On generated ground, as if Side A had come from the south.
    wrecks: tuple[tuple[Side, float, float], ...] = ()


class Chance(NamedTuple):
    """A share of the games, with its Wilson score interval."""

    times: int
    share: float
    low: float
    high: float


def chance(times: int, games: int) -> Chance:
    if not games:
        return Chance(0, 0, 0, 1)
    middle = (times + _Z**2 / 2) / (games + _Z**2)
    margin = _Z * math.sqrt(times * (games - times) / games + _Z**2 / 4) / (games + _Z**2)
    return Chance(
        times, times / games, middle - margin if times else 0, middle + margin if times < games else 1
    )


class Tally:
    def __init__(self, games: Sequence[Game]) -> None:
        self.games = games
        self.wins = Counter(game.winner for game in games)

    def chance_of(self, winner: Side | None) -> Chance:
        """None is a draw."""
        return chance(self.wins[winner], len(self.games))

    def of_decided(self, side: Side) -> Chance:
        return chance(self.wins[side], self.wins["a"] + self.wins["b"])

    @property
    def weaker(self) -> Side:
        return "a" if self.wins["a"] < self.wins["b"] else "b"

    @property
    def is_mostly_drawn(self) -> bool:
        return 2 * self.wins[None] > len(self.games)

    @property
    def is_level(self) -> bool:
        return not self.is_mostly_drawn and self.of_decided(self.weaker).share >= LEVEL_SHARE

    @property
    def verdict(self) -> Verdict:
        if len(self.games) < FEWEST_FOR_A_VERDICT:
            return "too_few"
        if self.is_mostly_drawn:
            return "drawn"
        if self.is_level:
            return "level"
        return "favors" if self.of_decided(self.weaker).high < 0.5 else "leans"

    @property
    def median_turns(self) -> float:
        middle = median(game.turns for game in self.games)
        return int(middle) if middle == int(middle) else middle

    @property
    def usual_turns(self) -> tuple[int, int]:
        """At least half of the games lasted from the first of these to the second."""
        turns = sorted(game.turns for game in self.games)
        return turns[len(turns) // 4], turns[-1 - len(turns) // 4]

    def mean_losses(self, side: Side) -> float:
        return fmean(game.losses[SIDES.index(side)] for game in self.games)
