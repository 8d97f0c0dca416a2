"""What lies where: a map indexed for questions about points and paths."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, pairwise
from typing import Literal

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from combat.rules.terrain import geometry
from combat.rules.terrain.geometry import Point
from combat.rules.terrain.maps import HULL_DOWN_RADIUS_CM, ROAD_WIDTH_CM, BattleMap, Feature, Kind, read_map
from combat.rules.terrain.obstacles import Flags, Floats, Obstacles

Going = Literal["road", "cross_country", "rough", "mountain", "water"]

# Where features overlap, the first of these decides: a road bridges water and cuts through woods.
GOING: dict[Kind, Going] = {
    Kind.ROAD: "road",
    Kind.WATER: "water",
    Kind.MOUNTAIN: "mountain",
    Kind.WOODS: "rough",
    Kind.ROUGH: "rough",
    Kind.HILL: "rough",
}
COVER = frozenset({Kind.WOODS, Kind.ROUGH, Kind.MOUNTAIN, Kind.HULL_DOWN})
HIGH_GROUND = frozenset({Kind.HILL, Kind.MOUNTAIN})
HULL_DOWN_HALF_ARC = 90
# A unit that runs for cover stops this far inside it.
COVER_MARGIN_CM = 0.5
# An outline belongs to its feature, so a barrier is drawn this much wider.
_HAIR_CM = 1e-5
_REMEMBERED = 512
_POINTS_REMEMBERED = 8000


@dataclass(frozen=True, slots=True)
class Ground:
    """What is at one point."""

    going: Going = "cross_country"
    height_m: int = 0
    cover: Feature | None = None
    hull_down: Feature | None = None

    def shields_from(self, position: Point, firer: Point) -> bool:
        """Whether a vehicle that is hull down here has the bank between it and the firer."""
        if self.hull_down is None:
            return False
        facing = self.hull_down.facing
        return facing is None or geometry.in_arc(position, facing, firer, HULL_DOWN_HALF_ARC)


@dataclass(frozen=True, slots=True)
class Stretch:
    going: Going
    cm: float
    end: Point


@dataclass(frozen=True, slots=True)
class Leg:
    """A turn on the spot through `turn` degrees, then a straight run."""

    start: Point
    end: Point
    turn: float
    facing: float
    stretches: tuple[Stretch, ...]

    @property
    def cm(self) -> float:
        return sum(stretch.cm for stretch in self.stretches)


def footprint(feature: Feature) -> BaseGeometry:
    if feature.kind is Kind.HULL_DOWN:
        return shapely.Point(feature.points[0]).buffer(HULL_DOWN_RADIUS_CM)
    if feature.kind is Kind.ROAD:
        return shapely.LineString(feature.points).buffer(ROAD_WIDTH_CM / 2, quad_segs=4)
    return shapely.Polygon(feature.points)


class Terrain:
    """A map and its indexes. Building one is slow, so get it from `terrain_of`."""

    def __init__(self, battle_map: BattleMap) -> None:
        self.map = battle_map
        self.features = battle_map.features
        self.shapes = np.array([footprint(feature) for feature in self.features], dtype=object)
        self._tree = shapely.STRtree(self.shapes)
        self._barriers: dict[frozenset[Going], BaseGeometry] = {}
        # How far each feature lifts whatever stands in it.
        self._lifts = np.array([each.height if each.kind in HIGH_GROUND else 0.0 for each in self.features])
        self._holders: dict[Point, tuple[int, ...]] = {}
        # By the two eyes of a line of sight, the feature that blocks it, or -1.
        self.lines_traced: dict[tuple[float, ...], int] = {}
        # A move is planned again for its offer, its preview and the order itself.
        self.ground = lru_cache(maxsize=_REMEMBERED)(self._ground_at)
        self._stretches = lru_cache(maxsize=_REMEMBERED)(self._cut_into_stretches)

    @cached_property
    def _outlines(self) -> shapely.STRtree:
        return shapely.STRtree(shapely.boundary(self.shapes))

    @cached_property
    def obstacles(self) -> Obstacles:
        tall = [index for index, feature in enumerate(self.features) if feature.height]
        inner = shapely.get_coordinates(shapely.point_on_surface(self.shapes[tall]))
        tops = [
            self.features[index].height + (ground.height_m if self.features[index].kind is Kind.WOODS else 0)
            for index, ground in zip(tall, self.grounds([(x, y) for x, y in inner.tolist()]), strict=True)
        ]
        return Obstacles(self.features, tall, tops)

    def barrier(self, goings: frozenset[Going]) -> BaseGeometry:
        """All the ground of these goings, less the roads and whatever else overrides them."""
        if goings not in self._barriers:
            area: BaseGeometry = shapely.Polygon()
            for kind, going in reversed(GOING.items()):
                if going in goings or not area.is_empty:
                    shapes = self.shapes[[feature.kind is kind for feature in self.features]]
                    layer = shapely.union_all(shapes).buffer(_HAIR_CM, quad_segs=1)
                    area = area.union(layer) if going in goings else area.difference(layer)
            shapely.prepare(area)
            self._barriers[goings] = area
        return self._barriers[goings]

    def indexes_at(self, points: Sequence[Point]) -> list[tuple[int, ...]]:
        """For each point, the features that hold it, in the map's order. Most were asked about before."""
        if len(self._holders) > _POINTS_REMEMBERED:
            self._holders = {}
        known = self._holders
        if new := [point for point in points if point not in known]:
            found: list[tuple[int, ...]] = [()] * len(new)
            hits = self._tree.query(shapely.points(new), predicate="intersects")
            for point, feature in sorted(zip(*hits.tolist(), strict=True)):
                found[point] += (feature,)
            known.update(zip(new, found, strict=True))
        return [known[point] for point in points]

    def footing(self, points: Sequence[Point]) -> tuple[Flags, Floats]:
        """A row of the features that hold each point, and the ground's height there."""
        stands_in, heights = np.zeros((len(points), len(self.features)), dtype=bool), np.zeros(len(points))
        held = self.indexes_at(points)
        point = np.arange(len(points)).repeat(list(map(len, held)))
        feature = np.fromiter(chain.from_iterable(held), dtype=np.intp)
        stands_in[point, feature] = True
        np.maximum.at(heights, point, self._lifts[feature])
        return stands_in, heights

    def grounds(self, points: Sequence[Point]) -> list[Ground]:
        """`ground` for many points, much faster than one by one."""
        open_ground = Ground()
        return [self._ground_of(indexes) if indexes else open_ground for indexes in self.indexes_at(points)]

    def _ground_at(self, point: Point) -> Ground:
        return self.grounds([point])[0]

    def _ground_of(self, indexes: Sequence[int]) -> Ground:
        here = {self.features[index].kind: self.features[index] for index in indexes}
        return Ground(
            going=next((going for kind, going in GOING.items() if kind in here), "cross_country"),
            height_m=int(max(self._lifts[index] for index in indexes)),
            cover=next((feature for kind, feature in here.items() if kind in COVER), None),
            hull_down=here.get(Kind.HULL_DOWN),
        )

    def legs(self, path: Sequence[Point], facing: float, reverse: bool = False) -> tuple[Leg, ...]:
        """Cut a path, which starts where the unit stands, into turns and stretches of one going each."""
        if self.map.grid:
            path = geometry.grid_path(path)
        legs = []
        for start, end in pairwise(path):
            if geometry.distance(start, end):
                heading = (geometry.bearing(start, end) + (180 if reverse else 0)) % 360
                turn = geometry.angle_between(facing, heading)
                legs.append(Leg(start, end, turn, heading, self._stretches(start, end)))
                facing = heading
        return tuple(legs)

    def _cut_into_stretches(self, start: Point, end: Point) -> tuple[Stretch, ...]:
        if self.map.grid:
            squares = round(max(abs(end[0] - start[0]), abs(end[1] - start[1])))
            cuts = [step / squares for step in range(squares + 1)]
            goings = self._steps([geometry.between(start, end, share) for share in cuts])
        elif not (cuts := self._crossings(start, end)):
            cuts, goings = [0.0, 1.0], [self.ground(start).going]
        else:
            samples = [geometry.between(start, end, (near + far) / 2) for near, far in pairwise(cuts)]
            goings = [ground.going for ground in self.grounds(samples)]
        length = geometry.distance(start, end, self.map.grid)
        stretches, begun = [], 0.0
        for index, going in enumerate(goings):
            if index + 1 == len(goings) or goings[index + 1] != going:
                cut = cuts[index + 1]
                cm = round((cut - begun) * length, 6)
                stretches.append(Stretch(going, cm, geometry.between(start, end, cut)))
                begun = cut
        return tuple(stretches)

    def _steps(self, middles: Sequence[Point]) -> list[Going]:
        """Each square entered counts as what lies at its middle, or as a river or ridge on the way there."""
        left = [ground.going for ground in self.grounds(middles)]
        goings, steps = left[1:], shapely.linestrings(list(pairwise(middles)))
        barriers: tuple[Going, ...] = ("mountain", "water")
        for barrier in barriers:
            for index in np.flatnonzero(shapely.intersects(self.barrier(frozenset([barrier])), steps)):
                if left[index] != barrier and goings[index] != "water":
                    goings[index] = barrier
        return goings

    def _crossings(self, start: Point, end: Point) -> list[float]:
        """The shares of the way at which a line meets an outline, with 0 and 1; or none."""
        line = shapely.linestrings([start, end])
        met = self.shapes[self._outlines.query(line, predicate="intersects")]
        if not len(met):
            return []
        corners = shapely.get_coordinates(shapely.intersection(met, line))
        shares = (np.hypot(*(corners - start).T) / shapely.length(line)).round(9).tolist()
        return sorted({0.0, 1.0, *(share for share in shares if 1e-6 < share < 1 - 1e-6)})

    def cover_near(self, point: Point, within_cm: float, towards: float | None = None) -> list[Point]:
        """A spot in each piece of cover within reach, nearest first.

        With `towards`, a bearing, only cover on that side of the point which the point is not in already.
        """
        here = shapely.Point(point)
        spots = []
        for index in self._tree.query(here, predicate="dwithin", distance=within_cm).tolist():
            shape = self.shapes[index]
            if self.features[index].kind not in COVER or (towards is not None and shape.intersects(here)):
                continue
            spot = point if shape.intersects(here) else self._just_inside(shape, here)
            if geometry.distance(point, spot, self.map.grid) <= within_cm and (
                towards is None or geometry.in_arc(point, towards, spot, 90)
            ):
                spots.append(spot)
        return sorted(spots, key=lambda spot: (geometry.distance(point, spot), spot))

    def _just_inside(self, shape: BaseGeometry, here: shapely.Point) -> Point:
        # On the grid the spot moves to the middle of its square, up to 0.71 cm away.
        core = shape.buffer(-0.75 if self.map.grid else -COVER_MARGIN_CM)
        x, y = shapely.shortest_line(here, shape.point_on_surface() if core.is_empty else core).coords[1]
        spot = self.map.clamp((round(x, 2), round(y, 2)))
        return geometry.snap(spot) if self.map.grid else spot


@lru_cache(maxsize=16)
def terrain_of(map_json: str) -> Terrain:
    """The indexed terrain for `BattleMap.to_json()`. Raises MapRefused."""
    return Terrain(read_map(map_json))
