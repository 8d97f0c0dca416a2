"""Terrain as SVG. A drawing depends on the map alone, so each is made once."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

import shapely
from django.utils.html import format_html
from django.utils.safestring import SafeString

from combat.rules.terrain import BattleMap, Feature, Kind, Point, read_map, terrain_of, zone_features
from combat.rules.terrain.maps import MAX_FEATURES
from hulldown.core.fragments import render_fragment

_AREAS_FROM_THE_BOTTOM = (Kind.HILL, Kind.ROUGH, Kind.WOODS, Kind.MOUNTAIN, Kind.WATER)
_THUMBNAIL_AREAS = 120
# On a crowded map only the largest areas get contours and heights, and none a texture: these are
# most of the work of drawing it.
_ORNAMENTED_AREAS = 200


def points_text(points: Iterable[Sequence[float]]) -> str:
    return " ".join(f"{round(x, 2):g},{round(y, 2):g}" for x, y in points)


@lru_cache(maxsize=16)
def draw_terrain(map_json: str) -> SafeString:
    return _draw(terrain_of(map_json).map, detailed=True)


@lru_cache(maxsize=64)
def thumbnail(map_json: str) -> tuple[BattleMap, SafeString]:
    """The map without its features, and a small picture of it."""
    battle_map = read_map(map_json)
    frame = '<svg class="map-thumbnail" viewBox="0 0 {} {}" aria-hidden="true">{}</svg>'
    picture = format_html(frame, battle_map.width, battle_map.height, _draw(battle_map, detailed=False))
    return battle_map.model_copy(update={"features": ()}), picture


def board_context(map_json: str, measure_url: str) -> dict[str, object]:
    """What combat/maps/board.html needs."""
    return {
        "map": terrain_of(map_json).map,
        "terrain": draw_terrain(map_json),
        "measure_url": measure_url,
        "kinds": list(Kind),
    }


def _draw(battle_map: BattleMap, detailed: bool) -> SafeString:
    numbered = list(enumerate(battle_map.features))
    areas = [(n, f, _shape(f)) for n, f in numbered if f.kind in _AREAS_FROM_THE_BOTTOM]
    by_size = sorted(areas, key=lambda area: -area[2].area)
    largest = {n for n, _, _ in by_size[:_ORNAMENTED_AREAS]}
    if not detailed:
        areas = by_size[:_THUMBNAIL_AREAS]
    areas.sort(key=lambda area: (_AREAS_FROM_THE_BOTTOM.index(area[1].kind), area[1].height))
    labelled = [(f, shape) for n, f, shape in areas if n in largest or f.name]
    places = {id(feature): index for index, feature in numbered}
    zones = [*zone_features(battle_map, "A"), *zone_features(battle_map, "B")]
    return render_fragment(
        "combat/maps/terrain.jinja",
        map=battle_map,
        detailed=detailed,
        textured=detailed and len(areas) <= _ORNAMENTED_AREAS,
        texture=round(max(battle_map.width, battle_map.height, 50) / 100, 2),
        lines=_lines(battle_map, 20 if max(battle_map.width, battle_map.height) > 150 else 10),
        squares=_lines(battle_map, 1) if battle_map.grid else "",
        areas=[(n, f, *_outlines(f, n in largest)) for n, f, _ in areas],
        roads=[(n, points_text(f.points)) for n, f in numbered if f.kind is Kind.ROAD],
        banks=[(n, f) for n, f in numbered if f.kind is Kind.HULL_DOWN],
        zones=[(places.get(id(zone)), zone, points_text(zone.points)) for zone in zones],
        names=list(_names(battle_map, labelled)) if detailed else [],
    )


def _lines(battle_map: BattleMap, every: int) -> str:
    down = "".join(f"M{x} 0V{battle_map.height}" for x in range(every, battle_map.width, every))
    return down + "".join(f"M0 {y}H{battle_map.width}" for y in range(every, battle_map.height, every))


@lru_cache(maxsize=2 * MAX_FEATURES)
def _shape(feature: Feature) -> shapely.Polygon:
    """Remembered, as the editor redraws the whole map for a change to one feature."""
    return shapely.Polygon(shapely.linearrings(feature.points))


@lru_cache(maxsize=2 * MAX_FEATURES)
def _outlines(feature: Feature, contoured: bool) -> tuple[str, tuple[str, ...]]:
    return points_text(feature.points), tuple(_contours(feature, _shape(feature))) if contoured else ()


def _contours(feature: Feature, shape: shapely.Polygon) -> Iterator[str]:
    """Rings inside high ground. They are ornament: a hill has one height."""
    rings = {Kind.HILL: 2, Kind.MOUNTAIN: 4}.get(feature.kind, 0)
    for ring in range(1, rings + 1):
        inset = 1.7 * shape.area / shape.length * ring / (rings + 1)
        for part in shapely.get_parts(shape.buffer(-inset, quad_segs=2)):
            if not part.is_empty:
                yield points_text(part.exterior.coords)


def _names(
    battle_map: BattleMap, areas: list[tuple[Feature, shapely.Polygon]]
) -> Iterator[tuple[Point, str, bool]]:
    """Each label's place and words, and whether to drop it when the map is seen from afar."""
    for feature, shape in areas:
        height = f"{feature.height} m" if feature.kind in (Kind.HILL, Kind.MOUNTAIN) else ""
        if words := " · ".join(filter(None, (feature.name, height))):
            spot = shape.point_on_surface()
            yield (spot.x, spot.y), words, shape.area < battle_map.width * battle_map.height / 120
    for feature in battle_map.features:
        if feature.name and feature.kind in (Kind.ROAD, Kind.HULL_DOWN):
            yield feature.points[len(feature.points) // 2], feature.name, True
