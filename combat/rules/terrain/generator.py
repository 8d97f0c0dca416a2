"""A plausible table from a seed."""

import math
import random
from dataclasses import dataclass
from itertools import pairwise

import shapely

from combat.rules.terrain.geometry import Point, ahead, between
from combat.rules.terrain.maps import BattleMap, Feature, Kind


@dataclass(frozen=True)
class Landscape:
    label: str
    # How often each kind of area comes up, against the others.
    weights: dict[Kind, int]
    # The share of the table that the areas cover.
    coverage: float
    river: bool = False


LANDSCAPES = {
    "farmland": Landscape("Farmland", {Kind.WOODS: 8, Kind.HILL: 4, Kind.ROUGH: 4, Kind.WATER: 1}, 0.15),
    "river": Landscape("River valley", {Kind.WOODS: 5, Kind.HILL: 3, Kind.ROUGH: 3}, 0.14, river=True),
    "forest": Landscape("Forest", {Kind.WOODS: 12, Kind.HILL: 2, Kind.ROUGH: 2, Kind.WATER: 1}, 0.3),
    "desert": Landscape("Desert", {Kind.HILL: 4, Kind.ROUGH: 6}, 0.13),
    "highlands": Landscape(
        "Highlands", {Kind.HILL: 6, Kind.MOUNTAIN: 2, Kind.ROUGH: 3, Kind.WOODS: 3, Kind.WATER: 1}, 0.26
    ),
}

_RELATIVE_SIZE = {Kind.HILL: 1.35, Kind.MOUNTAIN: 1.5, Kind.WATER: 0.8}
_NAME_ENDS = {Kind.WOODS: "Wood", Kind.HILL: "Hill", Kind.MOUNTAIN: "Peak", Kind.WATER: "Mere"}
_NAME_STARTS = (
    *("Crow", "Beacon", "Fox", "Gallows", "Alder", "Windmill", "Black", "Tinker's", "Heron", "Signal"),
    *("Long", "Hermit's", "Thorn", "Kiln", "Badger", "Cold", "Lantern", "Drover's", "Ash", "Quarry"),
)
_CORNERS = 18


def generate_map(
    seed: int | str,
    width: int = 120,
    height: int = 90,
    landscape: str = "farmland",
    features: int | None = None,
    grid: bool = False,
) -> BattleMap:
    """The same arguments always give the same map. `features` fixes how many features it has."""
    style = LANDSCAPES[landscape]
    table = BattleMap(width=width, height=height)
    painter = _Painter(random.Random(f"{seed}/{landscape}"), table)
    total = features if features is not None else min(300, round(8 + math.sqrt(width * height) / 4))
    if style.river:
        painter.river()
    painter.road(north_south=True)
    painter.road(north_south=False)
    radius = math.sqrt(style.coverage * width * height / (math.pi * max(total, 1) * 0.8))
    while len(painter.features) < total:
        painter.area(painter.dice.choices(list(style.weights), list(style.weights.values()))[0], radius)
    name = f"{style.label} {seed}"[:60]
    return BattleMap(
        name=name, width=width, height=height, grid=grid, features=tuple(painter.features[:total])
    )


def blob(dice: random.Random, middle: Point, east: float, south: float, tilt: float = 0) -> list[Point]:
    """A rounded, slightly irregular outline with these two half-widths, turned `tilt` radians."""
    waves = [(lobes, dice.uniform(0.03, 0.3 / lobes), dice.uniform(0, math.tau)) for lobes in (2, 3, 5)]
    points = []
    for corner in range(_CORNERS):
        angle = math.tau * corner / _CORNERS
        swell = 1 + sum(size * math.sin(lobes * angle + phase) for lobes, size, phase in waves)
        x, y = east * swell * math.cos(angle), south * swell * math.sin(angle)
        x, y = x * math.cos(tilt) - y * math.sin(tilt), x * math.sin(tilt) + y * math.cos(tilt)
        points.append((round(middle[0] + x, 2), round(middle[1] + y, 2)))
    return points


def smooth(line: list[Point], passes: int = 2) -> list[Point]:
    """Chaikin's corner cutting, with the ends kept."""
    for _ in range(passes):
        cut = [between(a, b, share) for a, b in pairwise(line) for share in (0.25, 0.75)]
        line = [line[0], *cut[1:-1], line[-1]]
    return [(round(x, 2), round(y, 2)) for x, y in line]


def stream(table: BattleMap, course: list[Point], width: float) -> tuple[Point, ...]:
    """The outline of a river that follows a course across the table."""
    water = shapely.LineString(smooth(course)).buffer(width / 2, quad_segs=2)
    parts = shapely.get_parts(
        water.intersection(shapely.box(0, 0, table.width, table.height), grid_size=0.01)
    )
    banks = max(parts, key=lambda part: part.area).exterior
    return tuple((round(x, 2), round(y, 2)) for x, y in shapely.get_coordinates(banks)[:-1].tolist())


class _Painter:
    def __init__(self, dice: random.Random, table: BattleMap) -> None:
        self.dice = dice
        self.table = table
        self.features: list[Feature] = []
        self._circles: list[tuple[Point, float]] = []
        self._ways: list[shapely.LineString] = []
        self._names = {kind: dice.sample(_NAME_STARTS, len(_NAME_STARTS)) for kind in _NAME_ENDS}

    def _course(self, north_south: bool, low: float, high: float) -> list[Point]:
        offset, points = self.dice.uniform(low, high), []
        for step in range(7):
            x, y = (offset, step / 6) if north_south else (step / 6, offset)
            points.append((x * self.table.width, y * self.table.height))
            offset = min(max(offset + self.dice.uniform(-0.08, 0.08), low), high)
        self._ways.append(shapely.LineString(points))
        return points

    def road(self, north_south: bool) -> None:
        course = self._course(north_south, *((0.25, 0.75) if north_south else (0.15, 0.36)))
        self.features.append(Feature(kind=Kind.ROAD, points=tuple(smooth(course))))

    def river(self) -> None:
        width = min(self.table.width, self.table.height) / 40
        banks = stream(self.table, self._course(False, 0.44, 0.62), width)
        self.features.append(Feature(kind=Kind.WATER, points=banks, name="The river"))

    def area(self, kind: Kind, usual_radius: float) -> None:
        dice, table = self.dice, self.table
        radius = usual_radius * dice.uniform(0.6, 1.2) * _RELATIVE_SIZE.get(kind, 1)
        radius = min(radius, min(table.width, table.height) / 5)
        middle, radius = self._free_spot(radius)
        stretch = dice.uniform(1, 1.35)
        outline = blob(dice, middle, radius * stretch, radius / stretch, dice.uniform(0, math.pi))
        points = tuple(map(table.clamp, outline))
        if not shapely.Polygon(points).is_valid:
            return
        heights = {Kind.HILL: dice.randrange(10, 45, 5), Kind.MOUNTAIN: dice.randrange(200, 650, 50)}
        starts = self._names.get(kind)
        name = f"{starts.pop()} {_NAME_ENDS[kind]}" if starts else ""
        self.features.append(Feature(kind=kind, points=points, name=name, height_m=heights.get(kind)))
        if kind is Kind.HILL:
            facing = 180 if middle[1] < table.height / 2 else 0
            x, y = ahead(middle, facing, radius * 0.45)
            self.features.append(
                Feature(kind=Kind.HULL_DOWN, points=((round(x, 2), round(y, 2)),), facing=facing)
            )

    def _free_spot(self, radius: float) -> tuple[Point, float]:
        """A spot clear of the roads, the river and the latest areas, and the radius that fits there."""
        for _ in range(40):
            x = self.dice.uniform(radius, self.table.width - radius)
            spot = (x, self.dice.uniform(radius, self.table.height - radius))
            if all(
                math.dist(spot, other) > 1.2 * (radius + size) for other, size in self._circles[-80:]
            ) and (shapely.distance(self._ways, shapely.Point(spot)).min() > 1.2 * radius):
                break
            radius *= 0.98
        self._circles.append((spot, radius))
        return spot, radius
