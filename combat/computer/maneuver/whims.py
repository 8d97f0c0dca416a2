"""A slight liking for some parts of the map, so that no two battles on it go the same way."""

from functools import lru_cache
from random import Random

import numpy as np

from combat.computer.maneuver.board import Board
from combat.engine.player.terms import Side
from combat.rules.terrain.obstacles import Floats

_WAVES = 4
# A turn in the part that it likes best is worth about a fiftieth of a kill.
_STRENGTH = 0.015
_MOST_CRESTS = 2.5


@lru_cache(maxsize=8)
def liking(board: Board, side: Side, whim: str) -> Floats:
    """By spot, for each turn spent there."""
    dice, table = Random(f"{whim}/{side}"), board.terrain.map
    across, found = board.xy / (table.width, table.height), np.zeros(len(board.spots))
    for _ in range(_WAVES if whim else 0):
        crests = [dice.uniform(-_MOST_CRESTS, _MOST_CRESTS) for _ in "xy"]
        found += _STRENGTH * np.sin(2 * np.pi * (across @ crests + dice.random()))
    return found
