"""Counters. Side A's are solid and Side B's hollow, so that color is not the only sign."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from markupsafe import Markup

from combat.battles.drawing.markers import draw_markers
from combat.battles.drawing.silhouettes import Silhouette, draw_symbols, silhouette_of
from combat.engine.log.course import Route
from combat.engine.model.basics import Point, Side
from combat.engine.player.cards import UnitView
from combat.engine.player.view import View
from combat.maps.drawing import at
from combat.rules.movement import Defilade
from hulldown.core.svg import element, number, points
from hulldown.core.text import counted

HULLS = {"a": "M-7.5 11V-6L0-13 7.5-6v17z", "b": "M-7.5 12 0 8l7.5 4V-6L0-13-7.5-6z"}
# With more units than this in view, counters go by their short names, which keeps the page small.
_MANY = 150
_WRECKED = ("knocked_out", "destroyed", "surrendered")
HALO = element("circle", class_="map-halo", r=18)
CROSS = element("path", class_="map-cross", d="M-8-8 8 8M8-8-8 8")
DEFILADES = {
    "hull": "M-15-9a17.5 17.5 0 0 1 30 0",
    "full": "M-15-9a17.5 17.5 0 0 1 30 0M-19-11a22 22 0 0 1 38 0",
}


class Counter(NamedTuple):
    """All that a counter shows. Most changes to a unit leave it as it was."""

    id: str
    label: str
    side: Side
    silhouette: Silhouette
    position: Point
    facing: float
    # None if it has been shot off.
    turret: int | None
    defilade: Defilade
    trail: tuple[Point, ...]
    age: int | None
    note: str
    looks: tuple[str, ...]
    one_of_many: bool


def draw_pieces(view: View) -> Markup:
    """All that stands on the map: the markers, and the counters over them."""
    counters = (draw_counter(counter_of(view, unit)) for unit in on_the_map(view).values())
    return (
        draw_symbols(view)
        + draw_markers(view)
        + element("g", counters, id="counters", class_=len(view.units) > _MANY and "are-many")
    )


def draw_routes(routes: Iterable[Route]) -> Markup:
    return Markup().join(
        element(
            "g",
            element("polyline", points=points(route.points)),
            at(route.points[0], element("circle", class_="map-pin", r=2.5)),
            class_=f"map-route side-{route.side}",
        )
        for route in routes
    )


def on_the_map(view: View) -> dict[str, UnitView]:
    deploying = view.phase.activity == "deployment"
    return {
        key: unit
        for key, unit in view.units.items()
        if unit.state.position and (unit.state.on_table or (deploying and _is_to_arrive(unit)))
    }


def age_in_words(age: int) -> str:
    return f"seen {counted(age, 'turn')} ago" if age else "seen this turn"


def counter_of(view: View, unit: UnitView) -> Counter:
    own = unit.state
    assert own.position
    looks = {
        "is-ghost": unit.age is not None or own.status == "waiting",
        "is-wreck": own.status in _WRECKED,
        "is-aloft": own.altitude != "grounded" or own.pop_up != "none",
    }
    return Counter(
        unit.id,
        unit.label,
        unit.side,
        silhouette_of(unit),
        own.position,
        own.facing,
        None if own.harm.turret_destroyed else own.turret,
        own.defilade,
        own.travel.path if own.active else (),
        unit.age,
        _note(unit),
        tuple(name for name, applies in looks.items() if applies),
        len(view.units) > _MANY,
    )


def draw_counter(counter: Counter) -> Markup:
    east, south = counter.position
    trail = points((x - east, y - south) for x, y in counter.trail)
    body = element("g", _body(counter), class_="map-body", transform=f"rotate({number(counter.facing)})")
    return at(
        counter.position,
        element("polyline", class_="map-trail", points=trail) if trail else None,
        element("g", HALO, body, CROSS if "is-wreck" in counter.looks else None, class_="map-counter"),
        _label(counter),
        id=f"piece-{counter.id}",
        class_=" ".join(["map-piece", f"side-{counter.side}", *counter.looks]),
        data_unit=counter.id,
        data_at=points([counter.position]),
    )


def _is_to_arrive(unit: UnitView) -> bool:
    return unit.state.status == "waiting" and unit.state.carrier is None


def _body(counter: Counter) -> Iterator[Markup]:
    yield counter.silhouette.drawn(counter.turret)
    if counter.defilade != "none":
        yield element("path", class_="map-defilade", d=DEFILADES[counter.defilade])


def _label(counter: Counter) -> Markup:
    return element(
        "g",
        element("text", counter.label, y=25) if counter.note or not counter.one_of_many else None,
        element("text", counter.note, class_="map-note", y=35) if counter.note else None,
        _short_label(counter),
        class_="map-pin map-label",
    )


def _short_label(counter: Counter) -> Markup:
    """Stands in for the rest when there is no room for it."""
    first, _, last = counter.label.rpartition(" ")
    name = first[:1] + last if len(last) < 3 else last[:4]
    return element("text", f"{name}?" if counter.age is not None else name, class_="map-short", y=25)


def _note(unit: UnitView) -> str:
    """A word under the label, so that no state is told by color alone."""
    own = unit.state
    if unit.age is not None:
        return age_in_words(unit.age)
    if not own.active:
        return "to arrive" if own.status == "waiting" else own.status.replace("_", " ")
    if unit.morale not in (None, "steady"):
        return str(unit.morale)
    if own.harm.immobilized:
        return "immobilized"
    return "damaged" if unit.damage else ""
