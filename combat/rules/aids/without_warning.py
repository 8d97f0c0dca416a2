"""The Killer scenario "Without Warning" by Robert Von Gruenigen (The Space Gamer 44)."""

from collections.abc import Set
from typing import NamedTuple

FEWEST_PLAYERS = 5
PRINTED_ATTACKS = 3


class Round(NamedTuple):
    """Players are numbered from 1."""

    alien: int
    attacks: tuple[tuple[int, ...], ...]

    @property
    def humans(self) -> list[int]:
        return [human for attack in self.attacks for human in attack]

    def score(self, kills: Set[tuple[int, int]]) -> int:
        """`kills` holds (alien, human) pairs."""
        return sum((self.alien, human) in kills for human in self.humans)


def schedule(players: int, *, everyone_attacks: bool = True) -> list[Round]:
    """Humans attack in numerical order, and the last player takes the alien's place in the line."""
    if players < FEWEST_PLAYERS:
        raise ValueError(f"The scenario needs at least {FEWEST_PLAYERS} players.")
    rounds = []
    for alien in range(1, players + 1):
        line = [players if human == alien else human for human in range(1, players)]
        pairs = [tuple(sorted(line[start : start + 2])) for start in range(2, len(line), 2)]
        attacks = ((line[0],), (line[1],), *pairs)
        rounds.append(Round(alien, attacks if everyone_attacks else attacks[:PRINTED_ATTACKS]))
    return rounds


def leaders(rounds: list[Round], kills: Set[tuple[int, int]]) -> list[int]:
    """The aliens with the most kills; nobody, until there is a kill."""
    best = max(turn.score(kills) for turn in rounds)
    return [turn.alien for turn in rounds if best and turn.score(kills) == best]
