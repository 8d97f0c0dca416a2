"""Where each side sets up, and which way is home."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from combat.rules.terrain import geometry
from combat.rules.terrain.geometry import Point
from combat.rules.terrain.ground import Terrain
from combat.rules.terrain.maps import BattleMap, Feature, Kind

USUAL_ZONE_SHARE = 0.2
# Just too far apart to count as bunched for sighting.
SPACING_CM = 3.0
_MOST_SPOTS = 4000


def zone_features(battle_map: BattleMap, side: str) -> list[Feature]:
    """The zones drawn for side "A" or "B"; failing that, the southern fifth for A and the northern for B."""
    kind = Kind(f"zone_{side.lower()}")
    if drawn := [feature for feature in battle_map.features if feature.kind is kind]:
        return drawn
    width, depth = battle_map.width, round(battle_map.height * USUAL_ZONE_SHARE)
    top = battle_map.height - depth if kind is Kind.ZONE_A else 0
    return [Feature(kind=kind, points=((0, top), (width, top), (width, top + depth), (0, top + depth)))]


@lru_cache(maxsize=32)
def _zone(terrain: Terrain, side: str) -> BaseGeometry:
    return shapely.union_all([shapely.Polygon(zone.points) for zone in zone_features(terrain.map, side)])


def in_zone(terrain: Terrain, side: str, point: Point) -> bool:
    return bool(shapely.intersects_xy(_zone(terrain, side), *point))


@lru_cache(maxsize=32)
def forward_bearing(terrain: Terrain, side: str) -> int:
    """From a side's zone towards the enemy's, as north, east, south or west. Home is the other way."""
    a, b = (_zone(terrain, each).centroid for each in "AB")
    towards_b = round(geometry.bearing((a.x, a.y), (b.x, b.y)) / 90) * 90
    return (towards_b + (0 if side.upper() == "A" else 180)) % 360


def home_edge(terrain: Terrain, side: str, point: Point) -> Point:
    """Where a unit that withdraws by the most direct route leaves the table."""
    return edge_towards(terrain, forward_bearing(terrain, side) + 180, point)


def edge_towards(terrain: Terrain, heading: int, point: Point) -> Point:
    far = terrain.map.width + terrain.map.height
    return terrain.map.clamp(geometry.ahead(point, heading, far))


def places_along_edge(terrain: Terrain, side: str, count: int) -> list[Point]:
    """Places for `count` units in line abreast at their own edge, opposite the middle of their zone."""
    middle, forward = _zone(terrain, side).centroid, forward_bearing(terrain, side)
    centre = home_edge(terrain, side, (middle.x, middle.y))
    across, length = (0, terrain.map.width) if forward % 180 == 0 else (1, terrain.map.height)
    room = 2 * min(centre[across], length - centre[across])
    spacing = min(SPACING_CM, room / max(count, 1))
    return [geometry.ahead(centre, forward + 90, (n - (count - 1) / 2) * spacing) for n in range(count)]


def starting_places(terrain: Terrain, side: str, count: int, taken: Sequence[Point] = ()) -> list[Point]:
    """Places for `count` units in ranks across the zone, off water and mountains if possible."""
    zone = _zone(terrain, side)
    middle = zone.point_on_surface()
    west, north, east, south = zone.bounds
    spacing = SPACING_CM if zone.area > 2 * SPACING_CM**2 * (count + len(taken)) else 1.0
    reach = spacing * math.isqrt(_MOST_SPOTS) / 2
    origin = geometry.snap((middle.x, middle.y))
    offsets = np.arange(-reach // spacing, reach // spacing + 1) * spacing
    xs, ys = (axis.ravel() for axis in np.meshgrid(origin[0] + offsets, origin[1] + offsets))
    inside = (xs > west) & (xs < east) & (ys > north) & (ys < south)
    inside[inside] = shapely.contains_xy(zone, xs[inside], ys[inside])
    spots: list[Point] = list(zip(xs[inside].tolist(), ys[inside].tolist(), strict=True))
    across = 0 if forward_bearing(terrain, side) % 180 == 0 else 1
    used = {geometry.snap(point) for point in taken}

    def drawback(spot: Point, going: str) -> tuple[bool, bool, float]:
        sideways, depth = abs(spot[across] - origin[across]), abs(spot[1 - across] - origin[1 - across])
        return (going in ("water", "mountain"), spot in used, sideways + 6 * depth)

    goings = (ground.going for ground in terrain.grounds(spots))
    ranked = sorted((drawback(spot, going), spot) for spot, going in zip(spots, goings, strict=True))
    best = [spot for _, spot in ranked[:count]] or [(middle.x, middle.y)]
    best.sort(key=lambda spot: (spot[1 - across], spot[across]))
    return [best[index % len(best)] for index in range(count)]
