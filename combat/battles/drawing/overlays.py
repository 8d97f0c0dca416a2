"""What is laid over the map for the chosen unit: its arcs and ranges, and the move being planned."""

from collections.abc import Iterable, Iterator, Sequence

from markupsafe import Markup

from combat.battles.drawing.pieces import HULLS
from combat.engine.model.basics import Point
from combat.engine.player.cards import UnitView
from combat.engine.player.routing import Reach
from combat.engine.queries.move_plans import Plan
from combat.maps.drawing import at, caption
from combat.rules.fire.gunnery import FIXED_GUN_ARC_DEGREES
from combat.rules.sighting import SEARCH_ARC_DEGREES
from combat.rules.terrain import METRES_PER_CM, BattleMap, ahead, distance
from hulldown.core.svg import element, number, points

# Dead ahead is where the enemy usually is.
_LABELS_OFF_AXIS = 28
_SIGHT_LINES = 12
_BRACKETS = "M-18-10v-8h8M10-18h8v8M18 10v8h-8M-10 18h-8v-8"


def draw_outlook(unit: UnitView, sighted: Sequence[Point], table: BattleMap) -> Markup:
    """Its search arcs, its first working weapon's range bands, and lines to the nearest enemies it sees."""
    here = unit.state.position
    if here is None or not unit.state.in_field or unit.age is not None:
        return Markup()
    nearest = sorted(sighted, key=lambda there: distance(here, there))[:_SIGHT_LINES]
    edge = element("clipPath", element("rect", width=table.width, height=table.height), id="map-edge")
    return edge + element(
        "g",
        element("g", _arcs(unit, here, table.width + table.height), class_="map-arcs"),
        element("g", _bands(unit, here), class_="map-bands"),
        (element("polyline", class_="map-sighted", points=points([here, there])) for there in nearest),
        class_=f"map-outlook side-{unit.side}",
        clip_path="url(#map-edge)",
    )


def draw_reach(reach: Reach) -> Markup:
    return Markup().join(
        element("path", class_=kind, d="".join(f"M{points(outline)}Z" for outline in outlines))
        for kind, outlines in (("map-within-some", reach.some), ("map-within", reach.every))
        if outlines
    )


def draw_dangers(threats: Iterable[tuple[Point, Point, str]], in_view: Iterable[Point]) -> Markup:
    """A line from each enemy that could see a mover, by its harm, and brackets on each that could be seen."""
    lines = (
        element("polyline", class_=f"map-threat harm-{harm}", points=points([enemy, mover]))
        for enemy, mover, harm in threats
    )
    brackets = (at(enemy, element("path", class_="map-in-view", d=_BRACKETS)) for enemy in in_view)
    return Markup().join([*lines, *brackets])


def draw_plans(plans: Sequence[Plan]) -> Markup:
    return Markup().join(_plan(plan) for plan in plans if len(plan.path) > 1)


def _plan(plan: Plan) -> Markup:
    hull = element("path", transform=f"rotate({number(plan.facing)})", d=HULLS["a"])
    return element(
        "g",
        element("polyline", points=points(plan.path)),
        at(plan.path[-1], element("g", hull, class_="map-counter")),
        class_="map-plan is-refused" if plan.problem else "map-plan",
    )


def _arcs(unit: UnitView, here: Point, far: int) -> Iterator[Markup]:
    own, sheet = unit.state, unit.sheet

    def wedge(kind: str, heading: float, half_width: float) -> Markup:
        left, right = (ahead(here, heading + turn, far) for turn in (-half_width, half_width))
        outline = f"M{points([here, left])}A{far} {far} 0 0 1 {points([right])}Z"
        return element("path", class_=f"map-arc map-arc-{kind}", d=outline)

    if unit.kind != "infantry":
        yield wedge("search", own.facing + own.turret, SEARCH_ARC_DEGREES)
    if sheet and sheet.pod_sensors:
        yield wedge("pod", own.facing + own.pod, SEARCH_ARC_DEGREES)
    if sheet and sheet.kind == "vehicle" and not sheet.profile.turreted:
        yield wedge("gun", own.facing, FIXED_GUN_ARC_DEGREES)


def _bands(unit: UnitView, here: Point) -> Iterator[Markup]:
    own = unit.state
    weapons = unit.sheet.profile.weapons if unit.sheet else ()
    weapon = next((each for each in weapons if each.key not in own.harm.weapons_lost), None)
    for band in weapon.bands if weapon else ():
        cm = band.max_m / METRES_PER_CM
        yield at(here, element("circle", class_="map-band", r=cm))
        spot = ahead(here, own.facing + own.turret + _LABELS_OFF_AXIS, cm)
        yield at(spot, caption(f"{band.name} {band.max_m:,} m", -4))
