"""A map as a thousand or so spots to stand on, with the lines of sight that matter between them."""

import math
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from typing import get_args

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.spatial import KDTree

from combat.engine.player.terms import Point, Side
from combat.rules import terrain
from combat.rules.terrain import Eye, Going, Kind, Terrain
from combat.rules.terrain.obstacles import Flags, Floats, Indexes

GOINGS: tuple[Going, ...] = get_args(Going)
OPEN, COVER, HULL_DOWN = range(3)

_LATTICE_SPOTS, _MOST_OF_A_KIND, _POSTS = 900, 300, 110
_CLOSEST_CM = 1.5
# Far enough into a wood to be in it, and near enough its edge to see out.
_INSIDE_CM = 0.8
_MOST_ROWS_KEPT = 2000


class Board:
    """`posts` are the hundred or so spots that stand for wherever an unseen enemy may be."""

    def __init__(self, ground: Terrain, objectives: tuple[Point, ...]) -> None:
        self.terrain, self.objectives, table = ground, objectives, ground.map
        self.spacing = max(_CLOSEST_CM, math.sqrt(table.width * table.height / _LATTICE_SPOTS))
        found = [*objectives, *self._banks(), *self._cover_edges(), *self._roads(), *self._lattice()]
        inside = (table.inside(spot) for spot in found)
        tidy = (
            terrain.snap(spot) if table.grid else (round(spot[0], 1), round(spot[1], 1)) for spot in inside
        )
        self.spots: list[Point] = list(dict.fromkeys(tidy))
        self.index_of = {spot: index for index, spot in enumerate(self.spots)}
        self.xy: Floats = np.array(self.spots)
        self._x, self._y = self.xy.T.copy()
        self.tree = KDTree(self.xy)
        # Most units stand still, so the same places are asked about again and again.
        self.distances = lru_cache(maxsize=64)(self._distances)
        self._nearest_to = lru_cache(maxsize=_MOST_ROWS_KEPT)(lambda point: self.tree.query(point)[1])
        self.grounds = ground.grounds(self.spots)
        self.shelter: Indexes = np.array(
            [HULL_DOWN if each.hull_down else COVER if each.cover else OPEN for each in self.grounds]
        )
        # The way that each bank faces, or NaN if it shields all round.
        banks = (each.hull_down.facing if each.hull_down else None for each in self.grounds)
        self.bank: Floats = np.array([np.nan if facing is None else facing for facing in banks])
        self._rows: dict[Eye, Flags] = {}
        self.from_edge = cache(self._from_edge)

    def _lattice(self) -> list[Point]:
        table, step = self.terrain.map, self.spacing
        return [
            (float(x), float(y))
            for row, y in enumerate(np.arange(0.5, table.height, step * math.sqrt(3) / 2))
            for x in np.arange(0.5 + step / 2 * (row % 2), table.width, step)
        ]

    def _banks(self) -> list[Point]:
        banks = (each for each in self.terrain.features if each.kind is Kind.HULL_DOWN)
        return _at_most(
            [
                terrain.ahead(each.points[0], (each.facing or 0) + 90, cm)
                for each in banks
                for cm in (0, -0.7, 0.7)
            ]
        )

    def _cover_edges(self) -> list[Point]:
        kinds = (Kind.WOODS, Kind.ROUGH, Kind.MOUNTAIN)
        shapes = self.terrain.shapes[[each.kind in kinds for each in self.terrain.features]]
        spots = []
        for core in shapely.get_parts(shapely.buffer(shapes, -_INSIDE_CM, quad_segs=1)):
            if not core.is_empty:
                count = math.ceil(core.exterior.length / self.spacing / 1.2)
                spots += _points(
                    shapely.line_interpolate_point(core.exterior, np.arange(count) / count, normalized=True)
                )
        return _at_most(spots)

    def _roads(self) -> list[Point]:
        """Their bends too, so that the way over a bridge stays on it."""
        roads = [shapely.LineString(each.points) for each in self.terrain.features if each.kind is Kind.ROAD]
        if not roads:
            return []
        step = 1 if self.terrain.map.grid else self.spacing
        spots = _points(shapely.segmentize(shapely.simplify(roads, 0.15), step))
        if len(spots) <= _MOST_OF_A_KIND:
            return spots
        barrier = self.terrain.barrier(frozenset(("water", "mountain")))
        crossing = shapely.dwithin(barrier, shapely.points(spots), self.spacing)
        return _at_most([spot for spot, near in zip(spots, crossing, strict=True) if near]) + _at_most(spots)

    def goings_at(self, xy: Floats) -> Indexes:
        """As places in GOINGS."""
        found = np.full(len(xy), GOINGS.index("cross_country"))
        for index, going in enumerate(GOINGS):
            if going != "cross_country":
                found[shapely.intersects_xy(self.terrain.barrier(frozenset([going])), *xy.T)] = index
        return found

    def nearest(self, points: Sequence[Point]) -> Indexes:
        return np.array([self._nearest_to(point) for point in points], dtype=np.intp)

    def _distances(self, point: Point) -> Floats:
        apart: Floats = np.sqrt((self._x - point[0]) ** 2 + (self._y - point[1]) ** 2)
        apart.flags.writeable = False
        return apart

    @cached_property
    def posts(self) -> Indexes:
        """The objectives, and the best-sheltered dry spot in each part of the map."""
        table = self.terrain.map
        side = math.sqrt(table.width * table.height / _POSTS)
        best: dict[tuple[int, int], tuple[int, float, int]] = {}
        for index, (x, y) in enumerate(self.spots):
            if self.grounds[index].going != "water":
                off_middle = abs(x % side - side / 2) + abs(y % side - side / 2)
                cell, rank = (int(x // side), int(y // side)), (-int(self.shelter[index]), off_middle, index)
                best[cell] = min(rank, best.get(cell, rank))
        return np.array(
            sorted({0, *self.nearest(self.objectives).tolist(), *(rank[2] for rank in best.values())})
        )

    @cached_property
    def sees_posts(self) -> Flags:
        """By spot, then by post."""
        return np.ascontiguousarray(self.seen_from([Eye(*self.spots[post]) for post in self.posts]).T)

    def seen_from(self, eyes: Sequence[Eye]) -> Flags:
        """By eye, then by spot. Most units stand still, so the rows are kept."""
        rows = {eye: self._rows.get(eye) for eye in eyes}
        if new := [eye for eye, row in rows.items() if row is None]:
            if len(self._rows) > _MOST_ROWS_KEPT:
                self._rows = {}
            for start in range(0, len(new), 16):
                some = new[start : start + 16]
                for eye, row in zip(
                    some, terrain.sight_table(self.terrain, some, self.spots).clear, strict=True
                ):
                    rows[eye] = self._rows[eye] = np.array(row)
        return np.array([rows[eye] for eye in eyes], dtype=bool).reshape(len(eyes), len(self.spots))

    def _from_edge(self, side: Side) -> Floats:
        """Each spot's distance from a side's own edge."""
        ground = self.terrain
        return np.array(
            [terrain.distance(each, terrain.home_edge(ground, side, each)) for each in self.spots]
        )

    def from_zone(self, side: Side) -> Floats:
        """Each spot's distance from where a side sets up."""
        return self._from_zones[side]

    @cached_property
    def _from_zones(self) -> dict[str, Floats]:
        points, found = shapely.points(self.xy), {}
        for side in "ab":
            zones = [shapely.Polygon(each.points) for each in terrain.zone_features(self.terrain.map, side)]
            found[side] = np.asarray(shapely.distance(shapely.union_all(zones), points))
        return found


def bearings(east: Floats, south: Floats) -> Floats:
    found: Floats = np.degrees(np.arctan2(east, -south))
    return found


def apart_degrees(first: Floats | float, second: Floats | float) -> Floats:
    turns = np.subtract(first, second) / 360
    found: Floats = np.abs(turns - np.rint(turns)) * 360
    return found


def _points(shapes: NDArray[np.object_]) -> list[Point]:
    return [(x, y) for x, y in shapely.get_coordinates(shapes).tolist()]


def _at_most(spots: list[Point]) -> list[Point]:
    return spots[:: math.ceil(len(spots) / _MOST_OF_A_KIND) or 1]


board_of = lru_cache(maxsize=4)(Board)
