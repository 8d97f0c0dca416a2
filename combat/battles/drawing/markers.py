"""What lies under the counters: objectives, smoke, and the artillery's zones, aims and bursts."""

from collections.abc import Iterator

from markupsafe import Markup

from combat.engine.model.basics import Point
from combat.engine.player.view import View
from combat.maps.drawing import at, caption
from combat.rules.terrain import METRES_PER_CM
from hulldown.core.svg import element, points
from hulldown.core.text import counted

FLAG = element("path", class_="map-pin", d="M0 0v-20l13 4.5-13 4.5")
STAR = element("path", class_="map-pin", d="M0-8 2-3 7-5 3 0 8 4 2 3 0 8-2 3-8 4-3 0-7-5-2-3Z")
_SIGHTS = element(
    "path", class_="map-pin", d="M-20 0h8M12 0h8M0-20v8M0 12v8M-16 0a16 16 0 1 0 32 0a16 16 0 1 0-32 0"
)
_DIAMOND = element("path", class_="map-pin", d="M0-12 12 0 0 12-12 0Z")


def draw_markers(view: View) -> Markup:
    return element(
        "g", _objectives(view), _clouds(view), _artillery(view), id="markers", class_="map-markers"
    )


def draw_objective(name: str, position: Point, radius_m: int) -> Markup:
    return at(position, _ring(radius_m), FLAG, caption(name, -24), class_="map-objective")


def _ring(meters: int) -> Markup:
    return element("circle", r=meters / METRES_PER_CM)


def _objectives(view: View) -> Iterator[Markup]:
    for each in view.objectives:
        if each.position:
            name = f"{each.name} ({view.side_names[each.holder]})" if each.holder else each.name
            yield draw_objective(name, each.position, each.radius_m)


def _clouds(view: View) -> Iterator[Markup]:
    for cloud in view.clouds:
        words = caption(f"{cloud.screen}, {counted(cloud.turns_left, 'turn')}", -16)
        yield at(cloud.position, _ring(cloud.radius_m), words, class_="map-cloud")


def _artillery(view: View) -> Iterator[Markup]:
    for zone in view.zones:
        if zone.position:
            words = caption(f"Registered: {zone.name}", 26)
            yield at(zone.position, _ring(zone.radius_m), words, class_=f"map-registered side-{zone.side}")
    for burst in view.bursts:
        # Bomblets fall in an arc, so a ring would mislead.
        reach = None if burst.shell == "anti_tank_bomblet" else _ring(burst.reach_m)
        yield at(
            burst.position,
            reach,
            STAR,
            class_="map-burst" if burst.turn == view.turn else "map-burst is-old",
        )
    for battery in view.batteries:
        if battery.mission and (aim := battery.mission.mission.point):
            fell = battery.mission.fell_at
            yield element(
                "g",
                element("polyline", points=points([aim, fell])) if fell else None,
                at(aim, _SIGHTS, caption(f"{battery.name}’s aim", -24)),
                class_=f"map-mission side-{battery.side}",
            )
    for heard in view.heard:
        if heard.points:
            yield at(heard.points[0], _DIAMOND, caption(f"{heard.name}, located", -16), class_="map-located")
