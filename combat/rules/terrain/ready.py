"""The tables for the ready scenarios. Side A sets up in the south and Side B in the north."""

import random
from collections.abc import Callable
from functools import cache

from combat.rules.terrain.generator import blob, smooth, stream
from combat.rules.terrain.geometry import Point
from combat.rules.terrain.maps import BattleMap, Feature, Kind


def _area(
    kind: Kind, name: str, middle: Point, east: float, south: float, height_m: int | None = None
) -> Feature:
    outline = blob(random.Random(f"{middle}"), middle, east, south)
    return Feature(kind=kind, name=name, points=tuple(outline), height_m=height_m)


def _road(*course: Point) -> Feature:
    return Feature(kind=Kind.ROAD, points=tuple(smooth(list(course))))


def _banks(facing: int, *points: Point) -> list[Feature]:
    return [Feature(kind=Kind.HULL_DOWN, points=(point,), facing=facing) for point in points]


def _zone(kind: Kind, west: float, north: float, east: float, south: float) -> Feature:
    return Feature(kind=kind, points=((west, north), (east, north), (east, south), (west, south)))


def _crossroads() -> BattleMap:
    """Close country, for guns that reach a kilometre or two."""
    features = (
        _road((31, 0), (33, 14), (29, 26), (31, 38), (27, 50)),
        _road((0, 20), (14, 18), (31, 22), (48, 19), (64, 24)),
        _area(Kind.HILL, "Windmill Hill", (19, 9), 7, 4, 20),
        _area(Kind.HILL, "Gallows Hill", (48, 37), 6, 4, 15),
        _area(Kind.WOODS, "Crow Wood", (44, 11), 6, 3.5),
        _area(Kind.WOODS, "Fox Covert", (17, 29), 5.5, 3.5),
        _area(Kind.WOODS, "Alder Copse", (39, 27), 3, 2.2),
        _area(Kind.WOODS, "Long Wood", (10, 42), 6, 3),
        _area(Kind.ROUGH, "", (55, 28), 4.5, 2.5),
        _area(Kind.ROUGH, "", (25, 16), 2.5, 1.6),
        _area(Kind.ROUGH, "", (37, 44), 3, 2),
        _area(Kind.WATER, "Mill Pond", (6, 12), 3, 2.2),
        *_banks(180, (16.5, 10.5), (19.5, 11.5), (22.5, 10.5), (36.5, 14.5)),
        *_banks(0, (46.5, 35.5), (49.5, 35.5)),
        _zone(Kind.ZONE_A, 2, 39, 62, 49),
        _zone(Kind.ZONE_B, 2, 1, 62, 16),
    )
    return BattleMap(name="Windmill Crossroads", width=64, height=50, features=features)


def _river() -> BattleMap:
    """Two bridges under a ridge, for guns that reach three to five kilometres."""
    table = BattleMap(width=110, height=84)
    course: list[Point] = [(0, 34), (20, 40), (40, 33), (62, 37), (84, 44), (110, 36)]
    features = (
        Feature(kind=Kind.WATER, name="Heron River", points=stream(table, course, 2.4)),
        _road((52, 0), (56, 18), (53, 36), (57, 58), (52, 84)),
        _road((55.9, 62), (36, 56), (24, 44), (22, 30), (10, 18), (0, 16)),
        _area(Kind.HILL, "Beacon Ridge", (39, 15), 12, 5.5, 30),
        _area(Kind.HILL, "Signal Hill", (80, 20), 9, 6, 25),
        _area(Kind.HILL, "Drover's Hill", (76, 62), 10, 6, 20),
        _area(Kind.WOODS, "Black Wood", (64, 27), 5, 3.5),
        _area(Kind.WOODS, "Thorn Wood", (42, 47), 7, 4),
        _area(Kind.WOODS, "Badger Wood", (17, 64), 9, 6),
        _area(Kind.WOODS, "Ash Wood", (97, 52), 7, 4.5),
        _area(Kind.WOODS, "Kiln Copse", (98, 10), 6, 4),
        _area(Kind.ROUGH, "The marsh", (68, 47), 7, 3),
        _area(Kind.ROUGH, "", (33, 28), 5, 2.5),
        _area(Kind.ROUGH, "", (40, 70), 5, 3),
        *_banks(180, (34.5, 17.5), (39.5, 18.5), (44.5, 17.5), (77.5, 23.5), (82.5, 23.5)),
        *_banks(0, (72.5, 59.5), (78.5, 58.5)),
        _zone(Kind.ZONE_A, 3, 64, 107, 82),
        _zone(Kind.ZONE_B, 3, 2, 107, 25),
    )
    return BattleMap(name="Heron Bridges", width=table.width, height=table.height, features=features)


def _pass() -> BattleMap:
    """A wide gap between mountains, for grav vehicles and energy weapons."""
    features = (
        _road((104, 0), (96, 40), (104, 80), (94, 120), (100, 160)),
        _area(Kind.MOUNTAIN, "Cold Peak", (38, 76), 28, 17, 600),
        _area(Kind.MOUNTAIN, "Lantern Peak", (164, 84), 26, 19, 450),
        _area(Kind.HILL, "Hermit's Hill", (76, 38), 14, 8, 40),
        _area(Kind.HILL, "Quarry Hill", (124, 120), 15, 8, 35),
        _area(Kind.HILL, "The Knuckle", (117, 72), 8, 6, 20),
        _area(Kind.WOODS, "North Pines", (130, 36), 14, 7),
        _area(Kind.WOODS, "South Pines", (66, 120), 14, 8),
        _area(Kind.WATER, "Glass Tarn", (84, 88), 8, 6),
        _area(Kind.ROUGH, "Scree", (30, 40), 15, 8),
        _area(Kind.ROUGH, "Boulder field", (168, 128), 16, 8),
        _area(Kind.ROUGH, "", (84, 62), 7, 4),
        *_banks(180, (71.5, 42.5), (76.5, 43.5), (81.5, 42.5)),
        *_banks(0, (119.5, 115.5), (124.5, 114.5), (129.5, 115.5)),
        _zone(Kind.ZONE_A, 10, 112, 190, 156),
        _zone(Kind.ZONE_B, 10, 4, 190, 48),
    )
    return BattleMap(name="Lantern Pass", width=200, height=160, features=features)


_BUILDERS: dict[str, Callable[[], BattleMap]] = {"crossroads": _crossroads, "river": _river, "pass": _pass}
READY_MAPS = tuple(_BUILDERS)


@cache
def ready_map(key: str) -> BattleMap:
    return _BUILDERS[key]()
