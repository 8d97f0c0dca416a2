"""The tables for the ready scenarios. Side A sets up in the south and Side B in the north.

No part of one set-up zone can be seen from the other, except on the two tables made for an ambush.
"""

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
        _road((31, 0), (33, 14), (29, 26), (31, 38), (27, 50), (16, 58), (0, 60)),
        _road((0, 20), (14, 18), (31, 22), (48, 19), (64, 24)),
        _area(Kind.HILL, "Windmill Hill", (19, 9), 7, 4, 20),
        _area(Kind.HILL, "Gallows Hill", (48, 37), 6, 4, 15),
        _area(Kind.HILL, "Long Barrow", (31, 40), 22, 2.2, 20),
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
        _zone(Kind.ZONE_A, 25, 57, 43, 63),
        _zone(Kind.ZONE_B, 2, 1, 62, 16),
    )
    return BattleMap(name="Windmill Crossroads", width=64, height=64, features=features)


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
        _area(Kind.HILL, "Chalk Down", (49, 63), 25, 3, 25),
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
        _zone(Kind.ZONE_A, 38, 67, 66, 82),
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
        _area(Kind.HILL, "North Saddle", (100, 24), 30, 4, 30),
        _area(Kind.HILL, "South Saddle", (100, 136), 30, 4, 30),
        _area(Kind.WOODS, "North Pines", (130, 36), 14, 7),
        _area(Kind.WOODS, "South Pines", (66, 120), 14, 8),
        _area(Kind.WATER, "Glass Tarn", (84, 88), 8, 6),
        _area(Kind.ROUGH, "Scree", (30, 40), 15, 8),
        _area(Kind.ROUGH, "Boulder field", (168, 128), 16, 8),
        _area(Kind.ROUGH, "", (84, 62), 7, 4),
        *_banks(180, (71.5, 42.5), (76.5, 43.5), (81.5, 42.5)),
        *_banks(0, (119.5, 115.5), (124.5, 114.5), (129.5, 115.5)),
        _zone(Kind.ZONE_A, 78, 142, 122, 156),
        _zone(Kind.ZONE_B, 78, 4, 122, 18),
    )
    return BattleMap(name="Lantern Pass", width=200, height=160, features=features)


def _forest() -> BattleMap:
    """A road through close woods, with few long views."""
    features = (
        _road((30, 0), (27, 12), (33, 26), (28, 42), (31, 60)),
        _road((0, 31), (14, 28), (31.5, 24), (46, 29), (60, 26)),
        _area(Kind.WOODS, "Charcoal Wood", (17, 20), 8, 4.5),
        _area(Kind.WOODS, "Wolf Wood", (44, 19), 8, 4.5),
        _area(Kind.WOODS, "Sawyer's Copse", (19, 38), 6, 4),
        _area(Kind.WOODS, "Owl Copse", (42, 38), 6, 4),
        _area(Kind.WOODS, "Far Firs", (8, 52), 6, 4),
        _area(Kind.WOODS, "Near Firs", (51, 52), 6, 4),
        _area(Kind.HILL, "Kiln Knoll", (39, 7), 6, 3.5, 15),
        _area(Kind.WATER, "Log Pond", (14, 8), 4, 2.5),
        _area(Kind.ROUGH, "Stumps", (52, 34), 3.5, 2),
        _area(Kind.ROUGH, "", (24, 29), 2.5, 1.6),
        *_banks(180, (37.5, 8.5), (40.5, 8.5)),
        _zone(Kind.ZONE_A, 20, 44, 40, 58),
        _zone(Kind.ZONE_B, 6, 2, 54, 23),
    )
    return BattleMap(name="Charcoal Road", width=60, height=60, features=features)


def _wells() -> BattleMap:
    """Open desert, broken by dunes."""
    features = (
        _road((0, 47), (22, 43), (45, 45), (68, 47), (90, 43)),
        _area(Kind.HILL, "North Dune", (45, 15), 21, 3, 20),
        _area(Kind.HILL, "South Dune", (45, 75), 21, 3, 20),
        _area(Kind.HILL, "The Whale", (31, 34), 8, 3.5, 15),
        _area(Kind.HILL, "The Anvil", (59, 56), 8, 3.5, 15),
        _area(Kind.HILL, "Red Bluff", (72, 29), 7, 4, 25),
        _area(Kind.HILL, "White Bluff", (18, 61), 7, 4, 25),
        _area(Kind.WOODS, "The palms", (45, 45), 4, 3),
        _area(Kind.ROUGH, "Salt pan", (54, 33), 5, 2.5),
        _area(Kind.ROUGH, "Dry wadi", (36, 57), 5, 2.5),
        *_banks(180, (29.5, 35.5), (33.5, 35.5), (71.5, 31.5)),
        *_banks(0, (56.5, 54.5), (60.5, 54.5), (18.5, 58.5)),
        _zone(Kind.ZONE_A, 30, 80, 60, 88),
        _zone(Kind.ZONE_B, 30, 2, 60, 10),
    )
    return BattleMap(name="Three Wells", width=90, height=90, features=features)


def _depot() -> BattleMap:
    """A yard in a hollow, with woods to creep through."""
    features = (
        _road((42, 0), (40, 14), (45, 30), (66, 40), (90, 38)),
        _area(Kind.ROUGH, "The fuel yard", (44, 27), 6, 4),
        _area(Kind.HILL, "Water Tower Hill", (22, 22), 8, 5, 20),
        _area(Kind.HILL, "Slag Heap", (66, 24), 7, 4.5, 25),
        _area(Kind.HILL, "Poacher's Ridge", (45, 68), 14, 4, 20),
        _area(Kind.WOODS, "Hanger Wood", (24, 55), 9, 5),
        _area(Kind.WOODS, "Tinker's Wood", (66, 56), 9, 5),
        _area(Kind.WOODS, "Gate Wood", (44, 11), 15, 3.5),
        _area(Kind.WOODS, "Birch Clump", (41, 42), 5, 2.5),
        _area(Kind.WATER, "Settling Pond", (10, 40), 5, 3.5),
        *_banks(180, (22.5, 24.5), (65.5, 26.5)),
        *_banks(0, (41.5, 66.5), (48.5, 66.5)),
        _zone(Kind.ZONE_A, 12, 52, 78, 78),
        _zone(Kind.ZONE_B, 30, 16, 60, 32),
    )
    return BattleMap(name="Cinder Depot", width=90, height=80, features=features)


def _sound() -> BattleMap:
    """A strait that only fliers can cross, and the shore beyond it."""
    table = BattleMap(width=110, height=130)
    course: list[Point] = [(0, 78), (28, 70), (56, 76), (84, 68), (110, 74)]
    features = (
        Feature(kind=Kind.WATER, name="Gannet Sound", points=stream(table, course, 16)),
        _road((0, 30), (28, 36), (55, 30), (82, 38), (110, 32)),
        _area(Kind.HILL, "Ferry Head", (55, 108), 30, 4, 45),
        _area(Kind.HILL, "Radar Hill", (55, 20), 11, 5, 30),
        _area(Kind.HILL, "West Ness", (22, 54), 10, 4.5, 20),
        _area(Kind.HILL, "East Ness", (88, 51), 10, 4.5, 20),
        _area(Kind.WOODS, "Shore Pines", (55, 55), 11, 4),
        _area(Kind.WOODS, "Keeper's Wood", (37, 28), 6, 3.5),
        _area(Kind.WOODS, "Chapel Wood", (73, 29), 6, 3.5),
        _area(Kind.WOODS, "Ferry Wood", (22, 94), 9, 5),
        _area(Kind.ROUGH, "The airstrip", (55, 38), 6, 3),
        _area(Kind.ROUGH, "Dunes", (88, 90), 9, 4),
        *_banks(180, (51.5, 22.5), (58.5, 22.5)),
        _zone(Kind.ZONE_A, 38, 115, 72, 128),
        _zone(Kind.ZONE_B, 15, 4, 95, 44),
    )
    return BattleMap(name="Gannet Sound", width=table.width, height=table.height, features=features)


def _lakes() -> BattleMap:
    """Water and forest, which slow nothing that flies."""
    features = (
        _area(Kind.HILL, "North Moraine", (70, 20), 28, 4, 30),
        _area(Kind.HILL, "South Moraine", (70, 160), 28, 4, 30),
        _area(Kind.WATER, "Long Water", (38, 68), 18, 9),
        _area(Kind.WATER, "Still Water", (102, 112), 18, 9),
        _area(Kind.WOODS, "Elk Forest", (92, 58), 16, 8),
        _area(Kind.WOODS, "Bear Forest", (48, 122), 16, 8),
        _area(Kind.WOODS, "West Spruce", (40, 92), 9, 5),
        _area(Kind.WOODS, "East Spruce", (100, 88), 9, 5),
        _area(Kind.HILL, "Otter Crag", (62, 48), 9, 5, 35),
        _area(Kind.HILL, "Raven Crag", (78, 132), 9, 5, 35),
        _area(Kind.ROUGH, "The wreck", (70, 90), 7, 5),
        *_banks(180, (59.5, 50.5), (64.5, 50.5)),
        *_banks(0, (75.5, 129.5), (80.5, 129.5)),
        _zone(Kind.ZONE_A, 50, 167, 90, 178),
        _zone(Kind.ZONE_B, 50, 2, 90, 13),
    )
    return BattleMap(name="Lake Country", width=140, height=180, features=features)


def _crater() -> BattleMap:
    """A ring of mountains, with three ways in from the south."""
    features = (
        _road((70, 0), (68, 30), (72, 52), (68, 90), (70, 120)),
        _area(Kind.MOUNTAIN, "West Rim", (22, 44), 10, 20, 400),
        _area(Kind.MOUNTAIN, "East Rim", (118, 44), 10, 20, 400),
        _area(Kind.MOUNTAIN, "Broken Tooth", (47, 84), 13, 7, 300),
        _area(Kind.MOUNTAIN, "Black Tooth", (93, 84), 13, 7, 300),
        _area(Kind.HILL, "Ash Ridge", (70, 140), 32, 4, 45),
        _area(Kind.HILL, "The Cone", (70, 24), 10, 6, 30),
        _area(Kind.HILL, "Cinder Hill", (70, 108), 9, 5, 25),
        _area(Kind.ROUGH, "The landing field", (70, 48), 8, 5),
        _area(Kind.ROUGH, "Lava field", (46, 56), 7, 4),
        _area(Kind.ROUGH, "Glass field", (94, 56), 7, 4),
        _area(Kind.ROUGH, "", (28, 116), 12, 6),
        _area(Kind.ROUGH, "", (112, 116), 12, 6),
        *_banks(180, (66.5, 27.5), (70.5, 28.5), (74.5, 27.5)),
        *_banks(0, (67.5, 105.5), (72.5, 105.5)),
        _zone(Kind.ZONE_A, 50, 147, 90, 158),
        _zone(Kind.ZONE_B, 38, 10, 102, 60),
    )
    return BattleMap(name="Ember Crater", width=140, height=160, features=features)


_BUILDERS: dict[str, Callable[[], BattleMap]] = {
    "crossroads": _crossroads,
    "river": _river,
    "pass": _pass,
    "forest": _forest,
    "wells": _wells,
    "depot": _depot,
    "sound": _sound,
    "lakes": _lakes,
    "crater": _crater,
}
READY_MAPS = tuple(_BUILDERS)


@cache
def ready_map(key: str) -> BattleMap:
    return _BUILDERS[key]()
