"""Elo's rating, in whole points. What one player gains the other loses."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

START = 1000
MOST_A_GAME = 32
# A lead of this many points is reckoned to win ten games for each one that it loses.
TEN_TO_ONE = 400


class Game(NamedTuple):
    """Between two members. `winner` is "a", "b", or nothing for a draw."""

    a: int
    b: int
    winner: str


@dataclass
class Standing:
    rating: int = START
    won: int = 0
    drawn: int = 0
    lost: int = 0
    # What the latest game did to the rating.
    change: int = 0

    def count(self, score: float, change: int) -> None:
        self.rating, self.change = self.rating + change, change
        self.won += score == 1
        self.drawn += score == 0.5
        self.lost += score == 0


def gain(own: int, other: int, score: float) -> int:
    """`score` is 1 for a win, a half for a draw and 0 for a loss."""
    expected: float = 1 / (1 + 10 ** ((other - own) / TEN_TO_ONE))
    return round(MOST_A_GAME * (score - expected))


def standings(games: Iterable[Game]) -> dict[int, Standing]:
    """By member, after these games in this order."""
    found: dict[int, Standing] = {}
    for game in games:
        a, b = (found.setdefault(member, Standing()) for member in (game.a, game.b))
        score = {"a": 1, "": 0.5, "b": 0}[game.winner]
        change = gain(a.rating, b.rating, score)
        a.count(score, change)
        b.count(1 - score, -change)
    return found
