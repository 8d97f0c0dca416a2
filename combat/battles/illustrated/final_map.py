"""The map as the battle left it."""

from markupsafe import Markup

from combat.battles.drawing.pieces import draw_pieces
from combat.engine.player.view import View
from combat.maps.picture import FAR_CM_PER_PX, still_map

# As on the screen: further off than this, neighbors' labels would run together.
_CROWDED_CM_PER_PX = 0.1


def final_map(map_json: str, view: View, cm_per_px: float) -> Markup:
    return still_map(map_json, cm_per_px, draw_pieces(view), _styles(cm_per_px))


def _styles(px: float) -> str:
    """pieces.css, in the plain CSS that the renderer knows, and without what only matters during play."""
    if px > FAR_CM_PER_PX:
        labels = ".map-label { display: none }"
    elif px > _CROWDED_CM_PER_PX:
        labels = ".map-label text { display: none } .map-label text.map-short { display: inline }"
    else:
        labels = ".map-short, .map-note { display: none }"
    return f"""{labels}
        [data-zones], .map-halo, .map-trail, .map-registered, .map-mission, .map-located, .map-cloud,
            .map-burst {{ display: none }}
        .map-svg g text.map-name {{ font-size: 9px; fill-opacity: .75; stroke-opacity: .6 }}
        .side-a {{ color: var(--hd-side-a) }}
        .side-b {{ color: var(--hd-side-b) }}
        .map-counter {{ transform: scale({min(max(0.07 / px, 0.62), 1.3) * px}); stroke-width: 1 }}
        .map-hull {{ fill: currentColor; stroke: var(--hd-paper) }}
        .map-turret {{ fill: var(--hd-paper); stroke: var(--hd-ink) }}
        .map-device {{ stroke: var(--hd-paper); stroke-width: 1.5 }}
        .map-barrel, .map-cross {{ stroke: var(--hd-ink); stroke-width: 2 }}
        .map-defilade {{ fill: none; stroke: currentColor; stroke-width: 3 }}
        .is-wreck .map-hull {{ fill-opacity: .25; stroke: currentColor }}
        .is-wreck .map-barrel, .is-wreck .map-turret {{ stroke-opacity: .3; fill-opacity: .3 }}
        .map-svg .map-label text {{ fill: currentColor; font-size: 9.5px; font-weight: bold }}
        .map-objective circle {{ fill: none; stroke: var(--hd-caution); stroke-width: {1.5 * px};
            stroke-dasharray: {8 * px} {3 * px} {px} {3 * px} }}
        .map-objective path {{ fill: var(--hd-caution); stroke: var(--hd-ink) }}
    """
