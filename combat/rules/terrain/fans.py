"""Everywhere that a unit can get to in one move, with roads, obstacles and turning counted.

Straight runs fan out from where it stands. The cheapest places on them become corners, from which more runs
fan out, until nothing is gained. Off the grid the ground is sampled, so a cost is close but not exact.
"""

import math
from typing import NamedTuple

import numpy as np
import shapely

from combat.rules.movement import FREE_TURN_DEGREES, METRES_PER_MP, ONE_TURN_WITHIN_M
from combat.rules.terrain.geometry import Point
from combat.rules.terrain.ground import Terrain
from combat.rules.terrain.obstacles import Flags, Floats, Indexes
from combat.rules.terrain.squares import GOINGS, STEPS, Paces, impassable_at, paces_at, squares_of

# Each stops just short of a dearer turn, since a path's points are rounded.
_SHARPEST = (44, 89, 134)
_TURNS = np.array([0, 179, *(side * each for each in (9, 20, 32, 66, *_SHARPEST) for side in (1, -1))])
_FIRST_TURNS = np.array([*np.arange(-176, 180, 8), *_SHARPEST, *np.negative(_SHARPEST)])
# With a little over, for the same reason.
_ONE_TURN_CM = ONE_TURN_WITHIN_M / METRES_PER_MP + 0.02
_COMPASS = np.array([math.degrees(math.atan2(east, -south)) for east, south in STEPS])
# So many of each fit into the longest run.
_SAMPLES, _CELLS, _BLOCKS, _PIXELS = 48, 32, 10, 80
_MOST_LEGS, _MOST_CORNERS, _MOST_SQUARES = 10, 160, 1500
_SLACK = 1e-9


class Mover(NamedTuple):
    """Costs are shares of a turn."""

    start: Point
    # The way that it would go without turning.
    heading: float
    paces: Paces
    # Each 45° after the first costs as much as so many centimetres.
    turning_cm: float
    left: float = 1
    # The heading that it must turn to at the end, if any.
    last_heading: float | None = None


class Places(NamedTuple):
    """Ends of legs, a row for each."""

    xy: Floats
    cost: Floats
    heading: Floats
    # The leg's length, the turn that began it, and the corner that it began at.
    run: Floats
    turn: Floats
    corner: Indexes

    def only(self, rows: Indexes | Flags) -> "Places":
        return Places(*(column[rows] for column in self))  # type: ignore[arg-type]

    def joined(self, more: "Places") -> "Places":
        return Places(*(np.concatenate(pair) for pair in zip(self, more, strict=True)))


def headings(run: Floats) -> Floats:
    return np.degrees(np.arctan2(run[..., 0], -run[..., 1]))


def signed(degrees: Floats) -> Floats:
    return 180 - (180 - degrees) % 360


def steps_paid(degrees: Floats) -> Floats:
    steps: Floats = np.ceil(np.minimum(np.abs(degrees), 180) / FREE_TURN_DEGREES - 1e-7)
    return np.maximum(steps - 1, 0)


def _cheapest_of_each(keys: Indexes, costs: Floats, best: Floats, margin: float) -> Indexes:
    """The rows that beat `best` for their key by the margin, one for each key. It updates `best`."""
    rows = np.flatnonzero(costs < best[keys] - margin)
    np.minimum.at(best, keys[rows], costs[rows])
    rows = rows[costs[rows] == best[keys[rows]]]
    firsts: Indexes = rows[np.unique(keys[rows], return_index=True)[1]]
    return firsts


class Fans:
    def __init__(self, terrain: Terrain, mover: Mover) -> None:
        self.terrain, self.mover, self.grid = terrain, mover, terrain.map.grid
        self._size = np.array([terrain.map.width, terrain.map.height])
        radius = min(max(mover.left / min(mover.paces), 0.1), 2 * float(self._size.sum()))
        self.radius = radius
        self.origin = np.maximum(np.floor(np.subtract(mover.start, radius)), 0)
        self._span = np.minimum(np.add(mover.start, radius), self._size) - self.origin
        self.cell = 1.0 if self.grid else radius / _CELLS
        self._block = 1.0 if self.grid else radius / _BLOCKS
        self._pixel = 1.0 if self.grid else radius / _PIXELS
        x, y = (np.indices(self._shape(self._pixel)) + 0.5) * self._pixel + self.origin[:, None, None]
        self._paces = paces_at(terrain, mover.paces, x, y)
        # The least that it costs to end in each cell, and only to get there.
        self.costs = np.full(self._shape(self.cell), np.inf)
        self._arrivals = self.costs.flatten()
        first = (mover.start, 0.0, mover.heading, np.inf, 0.0, -1)
        # On the grid, `squares` has a way to every square that has one, the cheapest last.
        self.corners = self.squares = Places(*(np.array([each]) for each in first))
        here = self._keys(self.corners.xy, self.cell)
        self.costs.flat[here] = self._arrivals[here] = 0
        self._spread()

    def path_to(self, places: Places, row: int) -> list[Point]:
        """Without the start."""
        path = []
        while places.corner[row] >= 0:
            x, y = places.xy[row].tolist()
            path.append((x, y))
            places, row = self.corners, int(places.corner[row])
        return path[::-1]

    def covers(self, xy: Floats) -> Flags:
        x, y = xy[..., 0] - self.origin[0], xy[..., 1] - self.origin[1]
        inside: Flags = (x >= 0) & (y >= 0) & (x <= self._span[0]) & (y <= self._span[1])
        return inside

    def pace_at(self, xy: Floats) -> Floats:
        """For points that it `covers`."""
        return self._paces.take(self._keys(xy, self._pixel), mode="clip")

    def turning_cm(self, at: Places, turns: Floats) -> Floats:
        """For a row of turns at each place. One that comes soon after another counts with it."""
        alone, before = steps_paid(turns), at.turn[:, None]
        together = np.maximum(alone, steps_paid(before + turns) - steps_paid(before))
        return np.where(at.run[:, None] <= _ONE_TURN_CM, together, alone) * self.mover.turning_cm

    def _shape(self, size: float) -> tuple[int, int]:
        return int(self._span[0] / size) + 1, int(self._span[1] / size) + 1

    def _keys(self, xy: Floats, size: float) -> Indexes:
        x, y = (((xy[..., axis] - self.origin[axis]) / size).astype(np.intp) for axis in (0, 1))
        keys: Indexes = x * self._shape(size)[1] + y
        return keys

    def _spread(self) -> None:
        # A corner is worth having for each block of the table, kind of ground and point of the compass.
        tried = np.full(math.prod(self._shape(self._block)) * len(GOINGS) * len(STEPS), np.inf)
        begun, tightest = 0, np.array([0])
        for _ in range(_MOST_LEGS):
            found = self._runs_from(begun)
            cells = self._keys(found.xy, self.cell)
            np.minimum.at(self._arrivals, cells, found.cost)
            cheapest = _cheapest_of_each(cells, self._to_end_at(found), self.costs.ravel(), 0)
            if self.grid:
                self.squares = self.squares.joined(found.only(cheapest))
                found = found.only(self._promising(found, tried))
            else:
                found = found.only(found.run > _ONE_TURN_CM)
                curves = self._as_drawn(found.only(self._tightest_curves(found, tightest)))
                tightest = len(self.corners.cost) + np.arange(len(curves.cost))
                found = curves.joined(self._as_drawn(found.only(self._promising(found, tried))))
            if not len(found.cost):
                return
            begun, self.corners = len(self.corners.cost), self.corners.joined(found)

    def _to_end_at(self, found: Places) -> Floats:
        if self.mover.last_heading is None:
            return found.cost
        turning = self.turning_cm(found, signed(self.mover.last_heading - found.heading)[:, None])[:, 0]
        costs = found.cost + turning * self.pace_at(found.xy)
        return np.where(costs <= self.mover.left + 1e-7, costs, np.inf)

    def _promising(self, found: Places, tried: Floats) -> Indexes:
        quickest = min(self.mover.paces)
        # A dearer way to a place may face the better way.
        tolerance = (self.mover.turning_cm if self.grid else self.cell) * quickest + _SLACK
        rows = np.flatnonzero(found.cost <= self._arrivals.take(self._keys(found.xy, self.cell)) + tolerance)
        found = found.only(rows)
        kinds = np.searchsorted(np.unique(self.mover.paces), self.pace_at(found.xy))
        keys = self._keys(found.xy, self._block) * len(GOINGS) + kinds
        keys = keys * len(STEPS) + np.round(found.heading / 45).astype(np.intp) % len(STEPS)
        kept = _cheapest_of_each(keys, found.cost, tried, _SLACK if self.grid else self.cell * quickest / 2)
        if len(kept) > (most := _MOST_SQUARES if self.grid else _MOST_CORNERS):
            # More of the cheap ones, which have further to go.
            kept = kept[np.argsort(found.cost[kept], kind="stable")]
            kept = np.unique(kept[(np.linspace(0, 1, most) ** 1.5 * (len(kept) - 1)).astype(np.intp)])
        return rows[kept]

    def _tightest_curves(self, found: Places, so_far: Indexes) -> Flags:
        """Free turns, one after another, are the cheapest way to come about."""
        before = self.corners.turn[found.corner]
        sharpest = np.where(
            before == 0, np.isin(np.abs(found.turn), _SHARPEST), found.turn == _SHARPEST[0] * np.sign(before)
        )
        soonest = found.run <= _ONE_TURN_CM + self.radius / _SAMPLES
        curves: Flags = sharpest & soonest & np.isin(found.corner, so_far)
        return curves

    def _as_drawn(self, found: Places) -> Places:
        """Rounded as a path's points are, and without any leg that touches a barrier between its samples."""
        starts, ends = self.corners.xy[found.corner], np.round(found.xy, 2)
        barrier = self.terrain.barrier(impassable_at(self.mover.paces))
        clear = ~shapely.intersects(barrier, shapely.linestrings(np.stack([starts, ends], axis=1)))
        return found._replace(xy=ends, heading=headings(ends - starts)).only(np.flatnonzero(clear))

    def _runs_from(self, begun: int) -> Places:
        """Every sample that it can afford, on every run from the newest corners."""
        at, left = self.corners.only(np.arange(begun, len(self.corners.cost))), self.mover.left + _SLACK
        if self.grid:
            turns = signed(_COMPASS - at.heading[:, None])
        else:
            turns = np.tile(_TURNS if begun else _FIRST_TURNS, (len(at.cost), 1)).astype(float)
        corner, way = np.indices(turns.shape).reshape(2, -1)
        heading, turning = (at.heading[:, None] + turns).ravel(), self.turning_cm(at, turns).ravel()
        if self.grid:
            squares = squares_of(self.terrain, self.mover.paces)
            step, length = np.array(STEPS, dtype=float)[way], np.array(squares.lengths)[way]
        else:
            length = np.full(len(way), self.radius / _SAMPLES)
            step = np.column_stack([np.sin(np.radians(heading)), -np.cos(np.radians(heading))]) * length[0]
        affordable = np.minimum((left - at.cost[corner]) / min(self.mover.paces) - turning, self.radius)
        counts = np.clip(affordable / length + _SLACK, 0, self._size.max() if self.grid else None).astype(
            np.intp
        )
        ray, firsts = np.repeat(np.arange(len(way)), counts), np.repeat(np.cumsum(counts) - counts, counts)
        taken = np.arange(len(ray)) - firsts + 1
        xy = at.xy[corner].take(ray, axis=0) + step.take(ray, axis=0) * taken[:, None]
        if self.grid:
            x, y = np.clip(xy - step[ray], 0, self._size - 1).astype(np.intp).T
            pace = squares.pace_of(way[ray], x, y)
        else:
            pace = self.pace_at(xy)
        pace[~self.covers(xy)] = np.inf
        # Anything that cannot be afforded is as good as infinite, and this can be summed.
        costs = np.minimum(pace * (length[ray] + turning[ray] * (taken == 1)), 2)
        totals = np.cumsum(costs)
        costs = at.cost[corner][ray] + totals - (totals - costs)[firsts]
        rows = np.flatnonzero(costs <= left + 1e-7)
        ray = ray[rows]
        runs = taken[rows] * length[ray]
        return Places(xy[rows], costs[rows], heading[ray], runs, turns.ravel()[ray], begun + corner[ray])
