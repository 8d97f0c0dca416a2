"""The map as the battle left it, with the route that each unit took."""

from collections.abc import Sequence

from markupsafe import Markup

from combat.battles.drawing.pieces import draw_pieces, draw_routes
from combat.engine.log.course import Route
from combat.engine.player.view import View
from combat.maps.picture import Pieces, still_map

_COUNTER_PX = 14
_ONLY_IN_PLAY = {
    f"map-{name}"
    for name in ("zone_a", "zone_b", "halo", "trail", "registered", "mission", "located", "cloud", "burst")
}


def final_map(map_json: str, view: View, cm_per_px: float, routes: Sequence[Route] = ()) -> Markup:
    scale = min(max(0.07 / cm_per_px, 0.68), 1.6)
    drawing = draw_routes(routes) + draw_pieces(view)
    pieces = Pieces(drawing, _styles(cm_per_px, scale), _COUNTER_PX * scale, _ONLY_IN_PLAY)
    return still_map(map_json, cm_per_px, pieces)


def _styles(px: float, scale: float) -> str:
    """pieces.css and silhouettes.css, in the plain CSS that the renderer knows."""
    return f"""
        .map-svg text.map-name-words {{ fill-opacity: .75; stroke-opacity: .6 }}
        .side-a {{ color: var(--hd-side-a) }}
        .side-b {{ color: var(--hd-side-b) }}
        .map-counter {{ transform: scale({scale * px}); stroke-width: 1 }}
        .side-a .map-hull {{ fill: var(--hd-side-a); color: var(--hd-ink) }}
        .side-a .map-turret {{ fill: var(--hd-panel); color: var(--hd-ink) }}
        .side-b .map-hull {{ fill: var(--hd-panel) }}
        .side-b .map-turret {{ fill: var(--hd-side-b); color: var(--hd-ink) }}
        .map-cross {{ stroke: var(--hd-ink); stroke-width: 2 }}
        .map-defilade {{ fill: none; stroke: currentColor; stroke-width: 3 }}
        .is-wreck .map-body {{ opacity: .55 }}
        .map-svg text.map-short-words {{ fill: currentColor }}
        .map-route {{ fill: currentColor }}
        .map-route polyline {{ fill: none; stroke: currentColor; stroke-width: {1.5 * px}; opacity: .7 }}
        .map-route.side-b polyline {{ stroke-dasharray: {5 * px} {4 * px} }}
        .map-objective circle {{ fill: none; stroke: var(--hd-caution); stroke-width: {1.5 * px};
            stroke-dasharray: {8 * px} {3 * px} {px} {3 * px} }}
        .map-objective path {{ fill: var(--hd-caution); stroke: var(--hd-ink) }}
    """
