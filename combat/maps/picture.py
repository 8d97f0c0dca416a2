"""A map as a PNG, at so many pixels to the table's centimeter."""

from math import isqrt
from typing import NamedTuple

from markupsafe import Markup

from combat.maps.drawing import draw_terrain
from combat.maps.labels import with_labels_apart
from combat.rules.terrain import BattleMap, terrain_of
from hulldown.core.pictures.canvas import canvas
from hulldown.core.pictures.colors import styles_in_color
from hulldown.core.pictures.png import MAX_PIXELS
from hulldown.core.svg import element

_SCALES = (5, 10, 20, 30, 50, 70, 100)
USUAL_SCALE = 20
# Lines and names look as they do on a screen that shows the table this many pixels across.
_AS_SEEN_ACROSS = 1000
# As on the screen: from further off than this, the fine detail is only clutter.
_FAR_CM_PER_PX = 0.2
_FEWEST_PIXELS_ACROSS = 500
_COLORS = "combat/maps/map.css"


class Pieces(NamedTuple):
    """What stands on the map."""

    drawing: Markup
    styles: str
    # From a counter's middle to its edge.
    counter_px: float
    # The classes that a picture leaves out.
    hidden: set[str]


def sizes_for(battle_map: BattleMap) -> list[tuple[int, int, int]]:
    """Each scale on offer, with the picture's width and height."""
    coarsest = _FEWEST_PIXELS_ACROSS / max(battle_map.width, battle_map.height)
    scales = (scale for scale in _SCALES if coarsest <= scale <= finest_scale(battle_map))
    return [(scale, battle_map.width * scale, battle_map.height * scale) for scale in scales]


def finest_scale(battle_map: BattleMap) -> int:
    return min(isqrt(MAX_PIXELS // (battle_map.width * battle_map.height)), _SCALES[-1])


def map_picture(map_json: str, scale: int) -> str:
    """Exactly the table, with no margin, so that a grid laid over it lines up."""
    table = terrain_of(map_json).map
    as_seen = min(max(table.width, table.height) / _AS_SEEN_ACROSS, _FAR_CM_PER_PX)
    return canvas(table.width * scale, table.height * scale, still_map(map_json, max(as_seen, 1 / scale)))


def still_map(map_json: str, cm_per_px: float, pieces: Pieces | None = None) -> Markup:
    """The page's drawing, carrying its own styles."""
    table, pieces = terrain_of(map_json).map, pieces or Pieces(Markup(), "", 0, set())
    hidden = pieces.hidden | ({"is-minor", "map-squares"} if cm_per_px > _FAR_CM_PER_PX else set())
    drawing = draw_terrain(map_json) + pieces.drawing
    return element(
        "svg",
        element("style", styles_in_color(_styles(cm_per_px) + pieces.styles, _COLORS)),
        element(
            "g", with_labels_apart(drawing, table, cm_per_px, pieces.counter_px, hidden), class_="map-svg"
        ),
        viewBox=f"0 0 {table.width} {table.height}",
    )


def _styles(px: float) -> str:
    """map.css, in the plain CSS that the renderer knows. `px` is a screen's pixel in centimeters."""
    kinds = "".join(
        f".map-{kind} {{ fill: var(--map-{kind}); color: var(--map-{kind}-ink) }}"
        for kind in ("woods", "rough", "hill", "mountain", "water", "road")
    )
    return f"""{kinds}
        .map-svg {{ stroke-width: {px}; stroke-linejoin: round; stroke-linecap: round }}
        .map-pin {{ transform: scale({px}); stroke-width: 1 }}
        .map-svg text {{ fill: var(--hd-ink); stroke: var(--map-ground); stroke-width: 3; paint-order: stroke;
            text-anchor: middle }}
        .map-table {{ fill: var(--map-ground) }}
        .map-lines {{ fill: none; stroke: var(--map-lines); stroke-opacity: .28 }}
        .map-area {{ stroke: currentColor }}
        .map-rough.map-area {{ stroke-dasharray: {2 * px} {4 * px} }}
        .map-contour {{ fill: currentColor; fill-opacity: .1; stroke: currentColor; stroke-opacity: .6 }}
        .map-verge {{ fill: none; stroke: currentColor; stroke-width: 1; stroke-linecap: butt }}
        .map-carriageway {{ fill: none; stroke: var(--map-road); stroke-width: .7; stroke-linecap: butt }}
        pattern path, pattern circle {{ stroke: currentColor; stroke-width: .07 }}
        pattern path {{ fill: none; stroke-linecap: round }}
        pattern circle {{ fill: currentColor; fill-opacity: .35 }}
        .map-hull_down {{ fill: none; color: var(--map-road-ink) }}
        .map-hull_down .map-area {{ stroke-dasharray: {px} {3 * px} }}
        .map-bank {{ stroke: currentColor; stroke-width: {2.5 * px} }}
        .map-zone_a {{ color: var(--hd-side-a) }}
        .map-zone_b {{ color: var(--hd-side-b) }}
        .map-zone {{ fill: currentColor; fill-opacity: .05; stroke: currentColor; stroke-width: {1.5 * px};
            stroke-dasharray: {8 * px} {6 * px} }}
        .map-svg text.map-zone-name-words {{ fill: currentColor }}
        .map-leaders {{ stroke: var(--hd-ink); stroke-opacity: .6 }}
    """
