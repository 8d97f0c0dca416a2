"""Terrain as SVG, in the table's centimeters. A drawing depends on the map alone, so each is made once."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

import shapely
from markupsafe import Markup

from combat.rules.terrain import BattleMap, Feature, Kind, Point, read_map, terrain_of, zone_features
from hulldown.core.svg import element, number, points

_AREAS_FROM_THE_BOTTOM = (Kind.HILL, Kind.ROUGH, Kind.WOODS, Kind.MOUNTAIN, Kind.WATER)
_THUMBNAIL_AREAS = 120
# On a crowded map only the largest areas get contours and heights, and none a texture: these are
# most of the work of drawing it.
_ORNAMENTED_AREAS = 200
# Each kind's tile: its width, how far it is turned, and what is drawn on it.
_TEXTURES = {
    Kind.WOODS: (
        2,
        12,
        element("circle", cx=0.5, cy=0.5, r=0.36) + element("circle", cx=1.5, cy=1.45, r=0.28),
    ),
    Kind.ROUGH: (2, 0, element("path", d="M.35.7l-.12-.3M.5.7v-.4M.65.7l.12-.3M1.3 1.5h.1M1.6 1.65h.1")),
    Kind.WATER: (2.4, 0, element("path", d="M.2.5q.2-.2.4 0t.4 0M1.4 1.5q.2-.2.4 0t.4 0")),
}


class _Area(NamedTuple):
    place: int
    feature: Feature
    shape: shapely.Polygon


class Layer(NamedTuple):
    """A part of the editor's drawing. Those with a later `order`, compared as text, lie on top."""

    order: str
    # A feature's number, or "table".
    owner: int | str
    drawing: Markup


def at(point: Point, *children: str | Iterable[str] | None, **attributes: object) -> Markup:
    """A group whose origin is this point of the table."""
    return element("g", *children, **attributes, transform=f"translate({points([point])})")


def caption(words: str, y: float, classes: str = "", **attributes: object) -> Markup:
    """Words that keep their size on the screen at any zoom. `y` is in pixels."""
    return element("text", words, class_=f"map-pin {classes}".strip(), y=y, **attributes)


def board_context(map_json: str, measure_url: str) -> dict[str, object]:
    """What combat/maps/board.html needs."""
    return {
        "map": terrain_of(map_json).map,
        "terrain": draw_terrain(map_json),
        "measure_url": measure_url,
        "kinds": list(Kind),
    }


@lru_cache(maxsize=16)
def draw_terrain(map_json: str) -> Markup:
    battle_map = terrain_of(map_json).map
    areas = _areas_by_size(battle_map)
    largest = {area.place for area in areas[:_ORNAMENTED_AREAS]}
    textured = len(areas) <= _ORNAMENTED_AREAS
    layers = [
        _textures(battle_map),
        _table(battle_map),
        *(_area(area, area.place in largest, textured) for area in _from_the_bottom(areas)),
        _grid(battle_map),
        _roads(battle_map),
        *(
            _bank(place, each)
            for place, each in enumerate(battle_map.features)
            if each.kind is Kind.HULL_DOWN
        ),
        *_zones(battle_map),
        *_names(
            battle_map,
            [area for area in areas if area.place in largest or area.feature.name],
            battle_map.features,
        ),
    ]
    return Markup().join(layers)


def table_layers(battle_map: BattleMap) -> list[Layer]:
    """All that belongs to no feature, which includes the zone of a side that has none drawn."""
    zones = (*zone_features(battle_map, "A"), *zone_features(battle_map, "B"))
    drawn = {feature.kind for feature in battle_map.features}
    return [
        Layer("0", "table", _textures(battle_map) + _table(battle_map)),
        Layer("2", "table", _grid(battle_map)),
        Layer("6", "table", Markup().join(_zone(None, zone) for zone in zones if zone.kind not in drawn)),
    ]


def feature_layers(battle_map: BattleMap, place: int, feature: Feature) -> list[Layer]:
    """One feature, drawn so that the editor can replace it and leave the rest."""
    ornate, areas = len(battle_map.features) <= _ORNAMENTED_AREAS, []
    if feature.kind in _AREAS_FROM_THE_BOTTOM:
        areas = [_Area(place, feature, _shape(feature))]
        order = f"1{_AREAS_FROM_THE_BOTTOM.index(feature.kind)}{feature.height:04}"
        parts = {order: _area(areas[0], ornate, ornate)}
    elif feature.kind is Kind.ROAD:
        sides = (("3", "verge"), ("4", "carriageway"))
        parts = {order: element("g", _road(place, feature, part), class_="map-road") for order, part in sides}
    else:
        parts = (
            {"5": _bank(place, feature)} if feature.kind is Kind.HULL_DOWN else {"6": _zone(place, feature)}
        )
    if ornate or feature.name:
        parts["7"] = Markup().join(_names(battle_map, areas, [feature]))
    return [Layer(f"{order}-{place:06}", place, drawing) for order, drawing in parts.items() if drawing]


def in_order(layers: Iterable[Layer]) -> Markup:
    return Markup().join(
        element("g", layer.drawing, data_order=layer.order, data_owner=layer.owner)
        for layer in sorted(layers, key=lambda layer: layer.order)
    )


@lru_cache(maxsize=64)
def thumbnail(map_json: str) -> tuple[BattleMap, Markup]:
    """The map without its features, and a small picture of it."""
    battle_map = read_map(map_json)
    areas = _from_the_bottom(_areas_by_size(battle_map)[:_THUMBNAIL_AREAS])
    picture = element(
        "svg",
        _table(battle_map),
        (_area(area, contoured=True, textured=False) for area in areas),
        _roads(battle_map),
        class_="map-thumbnail",
        viewBox=f"0 0 {battle_map.width} {battle_map.height}",
        aria_hidden="true",
    )
    return battle_map.model_copy(update={"features": ()}), picture


def _areas_by_size(battle_map: BattleMap) -> list[_Area]:
    areas = [
        _Area(place, feature, _shape(feature))
        for place, feature in enumerate(battle_map.features)
        if feature.kind in _AREAS_FROM_THE_BOTTOM
    ]
    return sorted(areas, key=lambda area: -area.shape.area)


def _from_the_bottom(areas: list[_Area]) -> list[_Area]:
    return sorted(
        areas,
        key=lambda area: (_AREAS_FROM_THE_BOTTOM.index(area.feature.kind), area.feature.height, area.place),
    )


def _shape(feature: Feature) -> shapely.Polygon:
    return shapely.Polygon(shapely.linearrings(feature.points))


def _table(battle_map: BattleMap) -> Markup:
    return element("rect", class_="map-table", width=battle_map.width, height=battle_map.height)


def _textures(battle_map: BattleMap) -> Markup:
    scale = number(max(battle_map.width, battle_map.height, 50) / 100)
    tiles = (
        element(
            "pattern",
            element("rect", x=-1, y=-1, width=5, height=4),
            marks,
            id=f"map-{kind}",
            class_=f"map-{kind}",
            width=width,
            height=2,
            patternUnits="userSpaceOnUse",
            patternTransform=f"scale({scale}) rotate({turn})",
        )
        for kind, (width, turn, marks) in _TEXTURES.items()
    )
    return element("defs", tiles)


def _area(area: _Area, contoured: bool, textured: bool) -> Markup:
    kind = area.feature.kind
    outline, contours = _outlines(area.feature, contoured)
    fill = f"fill:url(#map-{kind})" if textured and kind in _TEXTURES else None
    ground = element(
        "polygon", class_=f"map-area map-{kind}", data_feature=area.place, points=outline, style=fill
    )
    return ground + Markup().join(
        element("polygon", class_=f"map-contour map-{kind}", data_feature=area.place, points=contour)
        for contour in contours
    )


def _outlines(feature: Feature, contoured: bool) -> tuple[str, tuple[str, ...]]:
    return points(feature.points), tuple(_contours(feature, _shape(feature))) if contoured else ()


def _contours(feature: Feature, shape: shapely.Polygon) -> Iterator[str]:
    """Rings inside high ground. They are ornament: a hill has one height."""
    rings = {Kind.HILL: 2, Kind.MOUNTAIN: 4}.get(feature.kind, 0)
    for ring in range(1, rings + 1):
        inset = 1.7 * shape.area / shape.length * ring / (rings + 1)
        for part in shapely.get_parts(shape.buffer(-inset, quad_segs=2)):
            if not part.is_empty:
                yield points((round(x, 1), round(y, 1)) for x, y in part.exterior.coords[:-1])


def _grid(battle_map: BattleMap) -> Markup:
    lines = _lines(battle_map, 20 if max(battle_map.width, battle_map.height) > 150 else 10, "map-lines")
    return lines + _lines(battle_map, 1, "map-lines map-squares") if battle_map.grid else lines


def _lines(battle_map: BattleMap, every: int, classes: str) -> Markup:
    down = "".join(f"M{x} 0V{battle_map.height}" for x in range(every, battle_map.width, every))
    across = "".join(f"M0 {y}H{battle_map.width}" for y in range(every, battle_map.height, every))
    return element("path", class_=classes, d=down + across)


def _roads(battle_map: BattleMap) -> Markup:
    """Every verge goes under every carriageway, so that roads join."""
    roads = [(place, each) for place, each in enumerate(battle_map.features) if each.kind is Kind.ROAD]
    lines = (_road(place, road, part) for part in ("verge", "carriageway") for place, road in roads)
    return element("g", lines, class_="map-road")


def _road(place: int, road: Feature, part: str) -> Markup:
    return element("polyline", class_=f"map-{part}", data_feature=place, points=points(road.points))


def _bank(place: int, feature: Feature) -> Markup:
    rim = "M-1 0a1 1 0 0 1 2 0" + ("a1 1 0 0 1-2 0" if feature.facing is None else "")
    return element(
        "g",
        element("circle", class_="map-area", r=1),
        element("path", class_="map-bank", d=rim),
        class_="map-hull_down",
        data_feature=place,
        transform=f"translate({points(feature.points[:1])}) rotate({feature.facing or 0})",
    )


def _zones(battle_map: BattleMap) -> Iterator[Markup]:
    """A side that has no zone drawn gets one along its edge, which is no feature of the map."""
    places = {id(feature): place for place, feature in enumerate(battle_map.features)}
    for zone in (*zone_features(battle_map, "A"), *zone_features(battle_map, "B")):
        yield _zone(places.get(id(zone)), zone)


def _zone(place: int | None, zone: Feature) -> Markup:
    return element(
        "g",
        element("polygon", class_="map-zone", points=points(zone.points)),
        at(zone.points[0], caption(zone.name or zone.kind.label, 14, "map-zone-name", x=6)),
        class_=f"map-{zone.kind}",
        data_zones="",
        data_feature=place,
    )


def _names(battle_map: BattleMap, areas: list[_Area], others: Iterable[Feature]) -> Iterator[Markup]:
    """The height of a small hill with no name is dropped when the map is seen from afar."""
    for _, feature, shape in areas:
        height = f"{feature.height} m" if feature.kind in (Kind.HILL, Kind.MOUNTAIN) else ""
        if words := " · ".join(filter(None, (feature.name, height))):
            spot = shape.point_on_surface()
            minor = not feature.name and shape.area < battle_map.width * battle_map.height / 120
            yield at((spot.x, spot.y), caption(words, 3, "map-name is-minor" if minor else "map-name"))
    for feature in others:
        if feature.name and feature.kind in (Kind.ROAD, Kind.HULL_DOWN):
            yield at(feature.points[len(feature.points) // 2], caption(feature.name, 3, "map-name"))
