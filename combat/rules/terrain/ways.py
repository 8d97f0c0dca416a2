"""A unit's best ways to a point, and the ground that it can reach. The engine has the last word on a cost."""

import math
from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from combat.rules.terrain import geometry
from combat.rules.terrain.fans import Fans, Mover, headings, signed, steps_paid
from combat.rules.terrain.geometry import Point
from combat.rules.terrain.ground import Terrain
from combat.rules.terrain.obstacles import Floats
from combat.rules.terrain.squares import Squares, impassable_at, middle, squares_of

__all__ = ["Mover", "Ways", "ways_of"]

_OFFERED, _CHECKED = 4, 200
_SAMPLES, _MOST_AIMS = 32, 8
# The share of a turn that a corner must save to be worth having.
CORNER_COST = 0.01


class Ways:
    """Paths leave out the start. Get one from `ways_of`."""

    def __init__(self, terrain: Terrain, mover: Mover) -> None:
        self._terrain, self._mover, self._fans = terrain, mover, Fans(terrain, mover)
        self._slowest = max(filter(math.isfinite, mover.paces))
        self._barrier = terrain.barrier(impassable_at(mover.paces))

    @cached_property
    def ground(self) -> BaseGeometry:
        """Where it can end its move. Off the grid it errs a little on the safe side."""
        fans, table = self._fans, self._terrain.map
        edges = np.diff(np.isfinite(fans.costs).astype(int), axis=1, prepend=0, append=0)
        (x, north), (_, south) = np.nonzero(edges > 0), np.nonzero(edges < 0)
        cells = shapely.union_all(shapely.box(x, north, x + 1, south))
        if not fans.grid:
            # Runs leave gaps between them, and a cell counts if any of it is reached.
            cells = cells.buffer(1.2, quad_segs=2).simplify(0.5).buffer(-2, quad_segs=2).simplify(0.3)
        area = shapely.transform(cells, lambda xy: xy * fans.cell + fans.origin)
        if fans.grid:
            return area.simplify(0)
        parts = shapely.get_parts(
            area.intersection(shapely.box(0, 0, table.width, table.height)) - self._barrier
        )
        # A run's samples may have stepped over a narrow stream.
        corners = shapely.multipoints(fans.corners.xy)
        return shapely.union_all(parts[shapely.dwithin(parts, corners, fans.cell)])

    def within_a_move(self, goal: Point) -> list[list[Point]]:
        """The likeliest ways to get there in this move, best first."""
        fans = self._fans
        if fans.grid:
            rows = np.flatnonzero((fans.squares.xy == goal).all(axis=1))[::-1]
            return [fans.path_to(fans.squares, row) for row in rows[:_OFFERED].tolist()]
        if math.dist(self._mover.start, goal) > fans.radius:
            return []
        costs = self._by_way_of_corners([goal])
        if (last := self._mover.last_heading) is not None:
            turns = signed(last - headings(np.subtract(goal, fans.corners.xy)))
            pace = min(float(fans.pace_at(np.array(goal))), self._slowest)
            costs += (steps_paid(turns) * self._mover.turning_cm * pace)[:, None]
        costs[costs > self._mover.left * 1.1] = np.inf
        return self._best(costs, [[goal]])

    def towards(self, goal: Point) -> list[list[Point]]:
        """The likeliest ways to set out for it, or for the nearest place to it that there is a way to.

        Each goes on for at least a move, or to its end.
        """
        fans, start, squares = self._fans, self._mover.start, self._squares
        remaining = squares.costs_towards(start, goal)
        if fans.grid:
            ends = fans.squares
            left = np.round(remaining[tuple(ends.xy.astype(int).T)], 6)
            rows = np.lexsort((ends.cost, np.hypot(*(ends.xy - goal).T), left))
            return [fans.path_to(ends, row) for row in rows[:_OFFERED].tolist()]
        route = squares.route(start, remaining)
        if not route:
            return []
        points = [middle(square) for square in route]
        if not self._barrier.intersects(shapely.LineString([points[-1], goal])):
            points[-1] = goal
        left = np.array([remaining[square] for square in route])
        # It makes straight for some point of the route, from about a move away up to the last.
        first = min(int(np.searchsorted(-left, 0.7 * self._mover.left - left[0])), len(route) - 1)
        aims = np.unique(np.round(np.geomspace(first + 1, len(route), _MOST_AIMS)).astype(int) - 1).tolist()
        costs = self._by_way_of_corners([points[aim] for aim in aims]) + left[aims]
        return self._best(costs, [geometry.bends(points[aim:]) for aim in aims])

    @property
    def _squares(self) -> Squares:
        if self._fans.grid:
            return squares_of(self._terrain, self._mover.paces)
        return squares_of(self._terrain, self._mover.paces, math.sqrt(2))

    def _by_way_of_corners(self, aims: Sequence[Point]) -> Floats:
        """The cost of getting to each corner, and from there straight to each of these."""
        fans, corners = self._fans, self._fans.corners
        runs = np.array(aims) - corners.xy[:, None]
        shares = (np.arange(_SAMPLES) + 0.5) / _SAMPLES
        samples = corners.xy[:, None, None] + runs[:, :, None] * shares[:, None]
        paces, outside = fans.pace_at(samples), ~fans.covers(samples)
        if outside.any():
            x, y = np.minimum(samples[outside], np.subtract(self._squares.shape, 1)).astype(int).T
            # A square is too coarse to tell a bridge from its river, so barriers are left to `_best`.
            paces[outside] = np.minimum(self._squares.pace[x, y], self._slowest)
        turning = fans.turning_cm(corners, signed(headings(runs) - corners.heading[:, None]))
        lengths = np.maximum(np.hypot(runs[..., 0], runs[..., 1]), 1e-9)
        costs: Floats = lengths * paces.mean(axis=-1) + np.maximum(turning, 1e-9) * paces[..., 0]
        return costs + (corners.cost + CORNER_COST * self._depths)[:, None]

    @cached_property
    def _depths(self) -> Floats:
        depths = [0.0]
        for before in self._fans.corners.corner[1:].tolist():
            depths.append(depths[before] + 1)
        return np.array(depths)

    def _best(self, costs: Floats, endings: Sequence[list[Point]]) -> list[list[Point]]:
        """`costs` has a row for each corner and a column for each ending."""
        corners, ranked = self._fans.corners, np.argsort(costs, axis=None, kind="stable")
        ranked = ranked[np.isfinite(costs.flat[ranked])]
        aims = np.array([ending[0] for ending in endings])
        for begun in range(0, len(ranked), _CHECKED):
            corner, ending = np.unravel_index(ranked[begun : begun + _CHECKED], costs.shape)
            legs = shapely.linestrings(np.stack([corners.xy[corner], aims[ending]], axis=1))
            if clear := np.flatnonzero(~shapely.intersects(self._barrier, legs))[:_OFFERED].tolist():
                return [[*self._fans.path_to(corners, corner[row]), *endings[ending[row]]] for row in clear]
        return []


ways_of = lru_cache(maxsize=64)(Ways)
