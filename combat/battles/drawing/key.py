"""The map's key to counters and markers, drawn as the map draws them."""

from functools import cache

from markupsafe import Markup

from combat.battles.drawing import markers
from combat.battles.drawing.pieces import CROSS, DEFILADES, HALO
from combat.battles.drawing.silhouettes import as_sighted
from hulldown.core.svg import element


@cache
def draw_key() -> Markup:
    kinds = (
        as_sighted("vehicle", "heavy_medium", "tracks"),
        as_sighted("soft_skinned", "light", "wheels"),
        as_sighted("towed_gun", "light", "towed"),
        as_sighted("infantry", "light", "foot"),
    )
    # Under names of their own, since the battle may hold the same kinds.
    own = [each._replace(key=f"key{each.key}") for each in kinds]
    symbols = (each.symbols.replace(each.key, f"key{each.key}") for each in kinds)
    tank, truck, gun, squad = (each.drawn() for each in own)
    bank = element("path", class_="map-defilade", d=DEFILADES["hull"])
    entries = (
        ("Side A: solid", "side-a", tank),
        ("Side B: hollow", "side-b", tank),
        ("Turret turned", "side-a", own[0].drawn(60)),
        ("Soft-skinned", "side-a", truck),
        ("Towed gun", "side-a", gun),
        ("Infantry", "side-a", squad),
        ("May act now", "side-a is-ready", HALO + tank),
        ("In defilade", "side-a", tank + bank),
        ("In the air", "side-a is-aloft", tank),
        ("Last seen here (?)", "side-b is-ghost", tank),
        ("Out of action", "side-b is-wreck", element("g", tank, class_="map-body") + CROSS),
        ("Objective", "map-objective", element("g", markers.FLAG, transform="translate(-5 10)")),
        ("Shell burst", "map-burst", markers.STAR),
        ("Smoke", "map-cloud", element("circle", r=12)),
    )
    items = (
        element(
            "li",
            element("svg", element("g", drawing, class_=looks), viewBox="-21 -21 42 42", aria_hidden="true"),
            words,
        )
        for words, looks, drawing in entries
    )
    hidden = element("svg", element("defs", symbols), class_="visually-hidden", aria_hidden="true")
    return hidden + element("ul", items, class_="map-key map-key-counters")
