"""The table as centimetre squares, for finding the long way round whatever a unit cannot cross."""

import math
from functools import cached_property, lru_cache
from typing import Any, get_args

import numpy as np
import shapely

from combat.rules.terrain.geometry import DIAGONAL_COST, Point
from combat.rules.terrain.ground import Going, Terrain
from combat.rules.terrain.obstacles import Flags, Floats, Indexes

Square = tuple[int, int]
# What a centimetre of each of GOINGS costs. Infinite where a unit cannot go.
Paces = tuple[float, ...]

GOINGS: tuple[Going, ...] = get_args(Going)
# East and south.
STEPS = ((0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1))
_LONGEST_STEP_CM = 1.5


def middle(square: Square) -> Point:
    return (square[0] + 0.5, square[1] + 0.5)


def impassable_at(paces: Paces) -> frozenset[Going]:
    return frozenset(going for going, pace in zip(GOINGS, paces, strict=True) if math.isinf(pace))


def paces_at(terrain: Terrain, paces: Paces, x: Floats, y: Floats) -> Floats:
    usual = paces[GOINGS.index("cross_country")]
    found = np.full(x.shape, usual, dtype=float)
    for pace in sorted(set(paces) - {usual}):
        goings = frozenset(going for going, each in zip(GOINGS, paces, strict=True) if each == pace)
        found[shapely.intersects_xy(terrain.barrier(goings), x, y)] = pace
    return found


class Squares:
    """With what each step between their middles costs. Get one from `squares_of`."""

    def __init__(self, terrain: Terrain, paces: Paces, diagonal: float = DIAGONAL_COST) -> None:
        self.shape = width, height = terrain.map.width, terrain.map.height
        self.barrier = terrain.barrier(impassable_at(paces))
        self.lengths = [diagonal if east and south else 1 for east, south in STEPS]
        x, y = np.indices(self.shape) + 0.5
        self.pace = paces_at(terrain, paces, x, y)
        standing = np.isfinite(self.pace)
        # A byte for each step, since the largest table has five million.
        self._paces = np.unique([*paces, np.inf])
        around = np.searchsorted(self._paces, np.pad(self.pace, 1, constant_values=np.inf)).astype(np.uint8)
        self._steps = np.array([around[1 + east :, 1 + south :][:width, :height] for east, south in STEPS])
        # A step counts as the square that it enters, or as a ridge or a river that it touches on the way.
        for going in (each for each in GOINGS if each in ("mountain", "water", *impassable_at(paces))):
            area, pace = terrain.barrier(frozenset([going])), paces[GOINGS.index(going)]
            near = shapely.intersects_xy(area.buffer(_LONGEST_STEP_CM), x, y)
            close = np.argwhere(near & standing & ~shapely.intersects_xy(area, x, y))
            for kinds, step in zip(self._steps, STEPS, strict=True) if len(close) else ():
                lines = shapely.linestrings(np.stack([close, close + step], axis=1) + 0.5)
                touching = tuple(close[shapely.intersects(area, lines)].T)
                is_open = np.isfinite(self._paces[kinds[touching]])
                kinds[touching] = np.where(is_open, np.searchsorted(self._paces, pace), kinds[touching])
        self._steps[:, ~standing] = len(self._paces) - 1

    def pace_of(self, step: Indexes | int, x: Indexes | int, y: Indexes | int) -> Floats:
        """Of one of STEPS from a square. Infinite if it cannot be taken."""
        return np.asarray(self._paces[self._steps[step, x, y]])

    @cached_property
    def _backwards(self) -> Any:
        """Each step, from its end to its start."""
        # It takes a third of a second to load, and many servers never need it.
        from scipy.sparse import csr_array

        step, x, y = np.nonzero(self._steps < len(self._paces) - 1)
        start = x * self.shape[1] + y
        end = start + (np.array(STEPS) @ (self.shape[1], 1))[step]
        costs = np.array(self.lengths)[step] * self.pace_of(step, x, y)
        return csr_array((costs, (end, start)), shape=(self.pace.size, self.pace.size))

    def costs_to(self, goals: Flags) -> Floats:
        """From every square to the nearest of these. Infinite where there is no way."""
        from scipy.sparse.csgraph import dijkstra

        sources = np.flatnonzero(goals & np.isfinite(self.pace))
        if not len(sources):
            return np.full(self.shape, np.inf)
        costs: Floats = dijkstra(self._backwards, indices=sources, min_only=True)
        return costs.reshape(self.shape)

    def costs_towards(self, start: Point, goal: Point) -> Floats:
        """To the goal's square, or else to the nearest to it that can be reached from the start."""
        entry = self._entry(start, np.isfinite(self.pace))
        reachable = self._regions == (self._regions[entry] if entry else -1)
        x, y = np.indices(self.shape) + 0.5
        away = np.where(reachable, np.hypot(x - goal[0], y - goal[1]), np.inf)
        return self.costs_to(reachable & (away == away.min()))

    @cached_property
    def _regions(self) -> Indexes:
        from scipy.sparse.csgraph import connected_components

        regions: Indexes = connected_components(self._backwards, directed=False)[1]
        return regions.reshape(self.shape)

    def _entry(self, start: Point, among: Flags) -> Square | None:
        x, y = math.floor(start[0]), math.floor(start[1])
        for square in ((x + east, y + south) for east in (0, -1, 1) for south in (0, -1, 1)):
            on_table = 0 <= square[0] < self.shape[0] and 0 <= square[1] < self.shape[1]
            line = shapely.LineString([start, middle(square)])
            if on_table and among[square] and not self.barrier.intersects(line):
                return square
        return None

    def route(self, start: Point, costs: Floats) -> list[Square]:
        """Down these costs to nothing, beginning with the nearest square that has a way."""
        entry = self._entry(start, np.isfinite(costs))
        squares = [entry] if entry else []
        while squares and (left := costs[squares[-1]]):
            (x, y), (last_x, last_y) = squares[-1], squares[-2:][0]
            onward = [
                there
                for step, (east, south) in enumerate(STEPS)
                if math.isfinite(cost := self.lengths[step] * float(self.pace_of(step, x, y)))
                and math.isclose(costs[there := (x + east, y + south)] + cost, left)
            ]
            straight_on = (2 * x - last_x, 2 * y - last_y)
            squares.append(straight_on if straight_on in onward else onward[0])
        return squares


squares_of = lru_cache(maxsize=8)(Squares)
