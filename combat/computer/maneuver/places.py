"""Sharing out the best spots, so that a platoon keeps together without bunching."""

import numpy as np

from combat.computer.maneuver.board import Board
from combat.engine.player.terms import Point
from combat.rules import terrain
from combat.rules.sighting import BUNCHED_WITHIN_M
from combat.rules.terrain.obstacles import Floats

_SAME_SPOT_CM = 0.4
_FOR_A_TAKEN_SPOT, _FOR_A_NEIGHBOR, _FOR_STRAYING = 2.0, 0.04, 0.05


class Places:
    def __init__(self, board: Board) -> None:
        self.board = board
        self._crowding: Floats = np.zeros(len(board.spots))
        self._leaders: dict[str | None, Point] = {}

    def take(self, point: Point, sign: int = 1) -> None:
        away = self.board.distances(point)
        bunched = away <= BUNCHED_WITHIN_M / terrain.METRES_PER_CM
        self._crowding += sign * (_FOR_A_TAKEN_SPOT * (away < _SAME_SPOT_CM) + _FOR_A_NEIGHBOR * bunched)

    def leave(self, point: Point) -> None:
        self.take(point, -1)

    def join(self, platoon: str | None, point: Point) -> None:
        self.take(point)
        self._leaders.setdefault(platoon, point)

    def drawbacks(self, platoon: str | None) -> Floats:
        """By spot, for the platoon's next unit."""
        if platoon not in self._leaders:
            return self._crowding
        reach = 3 * self.board.spacing
        strayed = np.maximum(self.board.distances(self._leaders[platoon]) / reach - 1, 0)
        drawbacks: Floats = self._crowding + _FOR_STRAYING * np.minimum(strayed, 5)
        return drawbacks
