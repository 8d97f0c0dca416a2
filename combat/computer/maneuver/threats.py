"""Which way to face. A hull's front is narrow, and most vehicles are lost to a shot in the side."""

from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from combat.computer.maneuver.board import Board, apart_degrees, bearings
from combat.engine.player.terms import Side
from combat.rules import terrain
from combat.rules.terrain.obstacles import Flags, Floats

# How much a known enemy, and a post, count for with no line to the spot. The enemy fires before it moves.
_KNOWN_OUT_OF_VIEW, _POST_OUT_OF_VIEW = 0.04, 0.02
_STEP_DEGREES = 5
_FACINGS = np.arange(0.0, 360, _STEP_DEGREES)
# By facing and by the bearing of a threat: all of it is met by the front, and half by the oblique.
_MET = np.interp(
    apart_degrees(_FACINGS[:, None], _FACINGS), (0, 14, 20, 33, 40, 50), (1, 0.95, 0.55, 0.5, 0.15, 0)
)

Pulls = NDArray[np.complex128]


def _pulls(offsets: Pulls) -> Pulls:
    """The same ways, as east plus i times south, and weaker the further they go."""
    away = np.maximum(np.abs(offsets), 0.5)
    pulls: Pulls = offsets / (away * (away + 15))
    return pulls


@lru_cache(maxsize=4)
def _pulls_of_posts(board: Board) -> Pulls:
    """By spot and post."""
    spots = board.xy.view(complex)
    pulls: Pulls = _pulls(spots[board.posts].T - spots) * (board.sees_posts + _POST_OUT_OF_VIEW)
    return pulls


@lru_cache(maxsize=4)
def _east_and_south_of_posts(board: Board) -> tuple[Floats, Floats]:
    """The same in two parts. BLAS would take every core for a complex product, and be slower for it."""
    pulls = _pulls_of_posts(board)
    return pulls.real.copy(), pulls.imag.copy()


class Threats:
    """`known` weighs each enemy at `xy`, whose view is `exposed`, and `unseen` weighs the posts."""

    def __init__(
        self, board: Board, side: Side, xy: Floats, exposed: Flags, known: Floats, unseen: Floats
    ) -> None:
        self._board, self._side, self._unseen = board, side, unseen
        weights = known[:, None] * (exposed + _KNOWN_OUT_OF_VIEW)
        self._known = (_pulls(xy.view(complex) - board.xy.view(complex).T) * weights).T

    @cached_property
    def middles(self) -> Floats:
        """By spot, the bearing of the middle of the danger: near enough to `facing` for choosing a spot."""
        (east, south), known = _east_and_south_of_posts(self._board), self._known.sum(axis=1)
        return bearings(east @ self._unseen + known.real, south @ self._unseen + known.imag)

    def facing(self, spot: int) -> float:
        """The bearing that meets the most danger with the thickest armor."""
        pulls = np.concatenate([self._known[spot], _pulls_of_posts(self._board)[spot] * self._unseen])
        if not pulls.any():
            return terrain.forward_bearing(self._board.terrain, self._side)
        steps = np.rint(bearings(pulls.real, pulls.imag) / _STEP_DEGREES).astype(int) % len(_FACINGS)
        return float(_FACINGS[(_MET @ np.bincount(steps, np.abs(pulls), len(_FACINGS))).argmax()])
