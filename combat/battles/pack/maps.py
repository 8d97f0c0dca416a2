"""The map on one page, and in tiles at true scale."""

from collections.abc import Iterator
from math import ceil
from typing import NamedTuple

from markupsafe import Markup

from combat.battles.drawing.markers import draw_objective
from combat.battles.drawing.pieces import draw_pieces
from combat.battles.pack.paper import Paper
from combat.engine.model.basics import Refused
from combat.engine.player.view import View
from combat.maps.drawing import at, caption, draw_terrain, feature_layers
from combat.rules.terrain import METRES_PER_CM, BattleMap, Feature, Kind, terrain_of
from hulldown.core.formats import format_distance
from hulldown.core.svg import element

MOST_TILES = 100
_PIXELS_IN_A_MM = 96 / 25.4
# Round the map, for the figures along its edges or the joining marks.
_BORDER_MM = 8
_TILE_BORDER_MM = 3
# For the page's heading, key and foot.
_REST_OF_THE_PAGE_MM = 70
_LONGEST_BAR_MM = 100
_TARGET = element("circle", r=0.2) + element("path", d="M-.3 0h.6M0-.3v.6")


class Overview(NamedTuple):
    drawing: Markup
    size: str
    bar_mm: str
    bar_words: str
    key: list[tuple[str, Markup]]


class Tile(NamedTuple):
    name: str
    # The edges that join another tile.
    joins: list[str]
    drawing: Markup


def overview(view: View, paper: Paper) -> Overview:
    table = terrain_of(view.map_json).map
    room = (paper.width_mm - 2 * _BORDER_MM, paper.height_mm - _REST_OF_THE_PAGE_MM - 2 * _BORDER_MM)
    mm_to_a_cm = min(room[0] / table.width, room[1] / table.height, 10)
    pixel, border = 1 / (mm_to_a_cm * _PIXELS_IN_A_MM), _BORDER_MM / mm_to_a_cm
    width, height = table.width + 2 * border, table.height + 2 * border
    drawing = element(
        "svg",
        draw_terrain(view.map_json),
        element("path", class_="map-leaders"),
        draw_pieces(view),
        element("g", _edge_figures(table, mm_to_a_cm), class_="map-edge"),
        class_="map-svg pack-map",
        viewBox=f"{-border:.4f} {-border:.4f} {width:.4f} {height:.4f}",
        style=f"width:{width * mm_to_a_cm:.3f}mm;height:{height * mm_to_a_cm:.3f}mm;"
        f"--px:{pixel:.5f};--counter:{0.6 * pixel:.5f}",
        role="img",
        aria_label=f"Map of {table.name}",
    )
    bar_cm = max(cm for cm in (5, 10, 20, 40, 100, 200) if cm * mm_to_a_cm <= _LONGEST_BAR_MM)
    words = f"{format_distance(round(bar_cm * METRES_PER_CM))}, or {bar_cm} cm on the table"
    return Overview(
        drawing, f"{table.width} × {table.height} cm", f"{bar_cm * mm_to_a_cm:.3f}", words, _key(table)
    )


def _key(table: BattleMap) -> list[tuple[str, Markup]]:
    """A sample of each kind of terrain on it, drawn as the map draws it."""
    size, samples = max(table.width, table.height, 50) / 20, []
    for kind in dict.fromkeys(each.kind for each in table.features if not each.kind.startswith("zone")):
        if kind is Kind.HULL_DOWN:
            feature, box = Feature(kind=kind, points=((2.5, 1.5),), facing=0), "0 0 5 3"
        elif kind is Kind.ROAD:
            feature, box = Feature(kind=kind, points=((0, 1.5), (5, 1.5))), "0 0 5 3"
        else:
            corners = ((0, 0), (size, 0), (size, 0.6 * size), (0, 0.6 * size))
            feature, box = Feature(kind=kind, points=corners), f"0 0 {size:g} {0.6 * size:g}"
        # The top layer is its name.
        layers = (each.drawing for each in feature_layers(table, 0, feature) if each.order < "7")
        samples.append(
            (kind.label, element("svg", layers, class_="map-svg", viewBox=box, aria_hidden="true"))
        )
    return samples


def _edge_figures(table: BattleMap, mm_to_a_cm: float) -> Iterator[Markup]:
    every = next(cm for cm in (10, 20, 40, 100) if cm * mm_to_a_cm >= 10)
    yield from (at((x, 0), caption(str(x), -5)) for x in range(0, table.width + 1, every))
    yield from (at((0, y), caption(str(y), 4, x=-14)) for y in range(every, table.height + 1, every))


def ground(view: View) -> Markup:
    """What every tile shows a part of. It has only what both sides know."""
    flags = (
        draw_objective(each.name, each.position, each.radius_m) for each in view.objectives if each.position
    )
    return element("g", draw_terrain(view.map_json), flags, id="pack-ground", class_="map-svg pack-ground")


def tiles(view: View, paper: Paper) -> list[Tile]:
    table, (across, down) = terrain_of(view.map_json).map, paper.tile_cm
    columns, rows = ceil(table.width / across), ceil(table.height / down)
    if columns * rows > MOST_TILES:
        raise Refused(
            f"At true scale this map would take {columns * rows:,} pages, and the most is {MOST_TILES}. "
            "Print it on one page instead."
        )
    names = {
        (column, row): f"row {row + 1}, column {column + 1}"
        for row in range(rows)
        for column in range(columns)
    }
    steps = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}
    found = []
    for (column, row), name in names.items():
        west, north = column * across, row * down
        box = (west, north, min(across, table.width - west), min(down, table.height - north))
        joins = {way: step for way, step in steps.items() if (column + step[0], row + step[1]) in names}
        found.append(
            Tile(f"{name} (of {rows} × {columns})", list(joins), _tile(name, box, list(joins.values())))
        )
    return found


def _tile(name: str, box: tuple[int, int, int, int], joins: list[tuple[int, int]]) -> Markup:
    width, height, border = *box[2:], _TILE_BORDER_MM / 10
    # Two to an edge. Neighbors are as long as each other along it, so their marks meet.
    marks = (
        at(
            (width * ((east + 1) / 2 if east else along), height * ((south + 1) / 2 if south else along)),
            _TARGET,
        )
        for east, south in joins
        for along in (0.2, 0.8)
    )
    return element(
        "svg",
        element(
            "svg",
            element("use", href="#pack-ground"),
            width=width,
            height=height,
            viewBox=" ".join(map(str, box)),
        ),
        element("g", element("rect", width=width, height=height), marks, class_="tile-marks"),
        class_="pack-tile",
        viewBox=f"{-border} {-border} {width + 2 * border:g} {height + 2 * border:g}",
        width=f"{width + 2 * border:g}cm",
        height=f"{height + 2 * border:g}cm",
        role="img",
        aria_label=f"Map tile in {name}",
    )
