"""How two units stand to each other: from the referee's ranges at the table, or measured on the map."""

from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from combat.engine.model.basics import Point
from combat.engine.model.ranges import Range
from combat.engine.model.sheets import Screen
from combat.engine.model.state import State, UnitState
from combat.rules import terrain
from combat.rules.fire.gunnery import FIXED_GUN_ARC_DEGREES, aspect_shown
from combat.rules.movement import signed_angle
from combat.rules.profile import Aerosol, Aspect
from combat.rules.sighting import BUNCHED_WITHIN_M, in_search_arc

# At the table only aspects are known, so each stands for a bearing, to either side of the bow.
_TABLE_BEARINGS: dict[Aspect, float] = {"front": 0, "oblique": 45, "side": 90, "rear": 180, "top": 0}


class Line(NamedTuple):
    """From one unit to another. `bearing` is clockwise from the first one's bow."""

    range_m: int
    bearing: float
    # What blocks it, in words.
    blocker: str = ""
    smoke: bool = False
    # The strongest aerosol on it, leaving out any that the first unit is in.
    aerosol: Screen = "none"


# Among many lines, nothing more is asked about one that is blocked.
_BLOCKED = Line(0, 0, "the terrain")


# Every view of a fire phase asks the same again, and nobody moves meanwhile.
_moved_in_view = lru_cache(maxsize=256)(terrain.moved_in_view)


def place(unit: UnitState) -> Point:
    assert unit.position is not None
    return unit.position


def on_map(state: State, spot: Point) -> Point:
    """The nearest place where a unit can stand: inside the edges, and in mid-square on a grid."""
    table = state.setup.terrain.map
    return terrain.snap(table.inside(spot)) if table.grid else table.clamp(spot)


def eye(unit: UnitState) -> terrain.Eye:
    height = terrain.CRUISING_M if unit.altitude == "high" else terrain.POP_UP_M * (unit.pop_up != "none")
    return terrain.Eye(*place(unit), height)


def table_range(state: State, first: str, second: str) -> Range:
    """The range kept for two opposing units, or else for their platoons."""
    a, b = in_side_order(state, first, second)
    units = state.setup.unit
    return state.ranges.own(a, b) or state.ranges.of_platoons(units[a].platoon, units[b].platoon)


def in_side_order(state: State, first: str, second: str) -> tuple[str, str]:
    return (first, second) if state.setup.side_of[first] == "a" else (second, first)


def range_m(state: State, unit: str, other: str) -> int:
    if not state.setup.map:
        return table_range(state, unit, other).range_m
    return terrain.range_m(place(state.units[unit]), place(state.units[other]), state.setup.terrain.map.grid)


def aspect_towards(state: State, unit: str, other: str) -> Aspect:
    """The aspect that `unit` shows to `other`."""
    if not state.setup.map:
        known = table_range(state, unit, other)
        return known.a_aspect if state.setup.side_of[unit] == "a" else known.b_aspect
    own = state.units[unit]
    return aspect_shown(
        terrain.off_bow(place(own), own.facing, place(state.units[other])), state.setup.options
    )


def lines(state: State, observers: Sequence[str], targets: Sequence[str]) -> Iterator[list[Line]]:
    """For each observer in turn, its line to each target. A map's lines of sight are worked out together."""
    return (_map_lines if state.setup.map else _table_lines)(state, observers, targets)


def blocked(state: State, observers: Sequence[str], targets: Sequence[str]) -> list[list[bool]]:
    """For each observer, whether the terrain hides each target. It is quicker than their `lines`."""
    if not state.setup.map:
        return [[bool(each.blocker) for each in row] for row in _table_lines(state, observers, targets)]
    near, far = ([eye(state.units[unit]) for unit in group] for group in (observers, targets))
    return [[not clear for clear in row] for row in terrain.sight_table(state.setup.terrain, near, far).clear]


def line(state: State, observer: str, target: str) -> Line:
    if state.setup.map:
        return next(_map_lines(state, [observer], [target]))[0]
    smoked = in_smoke(state.units[observer]) or in_smoke(state.units[target])
    return _table_line(table_range(state, observer, target), state.setup.side_of[observer] == "a", smoked)


def lines_in_turn(state: State, observer: str, targets: Iterator[str]) -> Iterator[tuple[str, Line]]:
    """For a caller that often stops at the first. On a map the others are cheaper taken together."""
    for target in islice(targets, 1) if state.setup.map else targets:
        yield target, line(state, observer, target)
    if others := list(targets):
        yield from zip(others, next(lines(state, [observer], others)), strict=True)


def in_smoke(unit: UnitState) -> bool:
    return unit.in_smoke or unit.screen == "smoke"


def _table_lines(state: State, observers: Sequence[str], targets: Sequence[str]) -> Iterator[list[Line]]:
    """A platoon's units share one row of lines, which is then mended for any finer ranges."""
    book, specs, side_of = state.ranges, state.setup.unit, state.setup.side_of
    column = {target: index for index, target in enumerate(targets)}
    smoky = [in_smoke(state.units[target]) for target in targets]
    cases = [(specs[target].platoon, smoked) for target, smoked in zip(targets, smoky, strict=True)]
    distinct, opening = set(cases), Range(book.opening_m)
    shared: dict[tuple[str, bool], list[Line]] = {}
    for observer in observers:
        platoon, on_a = specs[observer].platoon, side_of[observer] == "a"
        smoked = in_smoke(state.units[observer])
        if (platoon, smoked) not in shared:
            given = book.by_party.get(platoon, {})
            found = {
                (other, in_cloud): _table_line(given.get(other, opening), on_a, smoked or in_cloud)
                for other, in_cloud in distinct
            }
            shared[platoon, smoked] = [found[case] for case in cases]
        row = list(shared[platoon, smoked])
        for target, known in book.by_party.get(observer, {}).items():
            if (index := column.get(target)) is not None:
                row[index] = _table_line(known, on_a, smoked or smoky[index])
        yield row


@lru_cache(maxsize=1024)
def _table_line(known: Range, from_a: bool, smoked: bool) -> Line:
    bearing = _TABLE_BEARINGS[known.a_aspect if from_a else known.b_aspect]
    return Line(known.range_m, bearing, "the terrain" * known.blocked, known.smoke or smoked)


def _map_lines(state: State, observers: Sequence[str], targets: Sequence[str]) -> Iterator[list[Line]]:
    ground, units = state.setup.terrain, state.units
    clouds = [
        terrain.Cloud(*cloud.position, cloud.screen, cloud.radius_m / terrain.METRES_PER_CM)
        for cloud in state.clouds
    ]
    near, far = ([eye(units[unit]) for unit in group] for group in (observers, targets))
    grid, one_line = ground.map.grid, len(observers) == len(targets) == 1
    table = terrain.sight_table(ground, near, far, clouds)
    ends = [(place(units[target]), in_smoke(units[target])) for target in targets]
    for i, observer in enumerate(observers):
        own, clear, row = units[observer], table.clear[i], []
        here, smoked = place(own), in_smoke(own)
        for j, (there, target_in_smoke) in enumerate(ends):
            if not (clear[j] or one_line):
                row.append(_BLOCKED)
                continue
            blocker = feature.label if not clear[j] and (feature := table.sight(i, j).blocker) else ""
            bearing = 0 if here == there else terrain.bearing(here, there) - own.facing
            found = Line(terrain.range_m(here, there, grid), bearing, blocker, smoked or target_in_smoke)
            crossed = table.clouds.get((i, j))
            row.append(_through(found, crossed, here) if crossed else found)
        yield row


def _through(found: Line, clouds: Sequence[terrain.Cloud], start: Point) -> Line:
    beyond = {cloud.kind for cloud in clouds if terrain.distance(start, (cloud.x, cloud.y)) > cloud.radius}
    smoke = found.smoke or any(cloud.kind == "smoke" for cloud in clouds)
    return found._replace(smoke=smoke, aerosol=_strongest_aerosol(beyond))


def _strongest_aerosol(screens: Collection[str]) -> Aerosol:
    return (
        "prismatic" if "prismatic" in screens else "monochromatic" if "monochromatic" in screens else "none"
    )


def aerosol_on(state: State, line: Line, target: str) -> Aerosol:
    """What a laser meets, along this line or around its target."""
    return _strongest_aerosol((state.units[target].screen, line.aerosol))


def covers(state: State, centerline: int, bearing: float) -> bool:
    """Whether a turret or pod at this angle from the bow has the bearing in its arc."""
    return in_search_arc(bearing, centerline if centerline <= 180 or state.setup.map else 360 - centerline)


def dead_ahead(bearing: float) -> bool:
    return abs(signed_angle(bearing)) <= FIXED_GUN_ARC_DEGREES + 1e-6


def bears_on(state: State, unit: str, bearing: float) -> bool:
    """Whether its main weapon's arc holds a bearing from its bow."""
    sheet = state.setup.sheet_of[unit]
    if sheet.kind in ("infantry", "towed_gun"):
        return True
    if not sheet.profile.turreted:
        return dead_ahead(bearing)
    # At the table the referee can see where a turret points, and says so if it cannot reply.
    return not state.setup.map or covers(state, state.units[unit].turret, bearing)


def bunched(state: State, units: Sequence[str]) -> set[str]:
    """Those of one side's units that have two more of them close by."""
    found = {unit for unit in units if state.units[unit].bunched}
    if state.setup.map:
        reach = (BUNCHED_WITHIN_M / terrain.METRES_PER_CM) ** 2 + 1e-9
        spots = [place(state.units[unit]) for unit in units]
        for unit, (x, y) in zip(units, spots, strict=True):
            if sum([(x - east) ** 2 + (y - south) ** 2 <= reach for east, south in spots]) > 2:
                found.add(unit)
    return found


def hull_down_to(state: State, unit: str, firer: str) -> bool:
    """A bank on the map shields one way only; the referee's word, anywhere else, shields all round."""
    own = state.units[unit]
    if own.defilade != "hull" or own.pop_up != "none":
        return False
    if not state.setup.map:
        return True
    ground = state.setup.terrain.ground(place(own))
    return ground.hull_down is None or ground.shields_from(place(own), place(state.units[firer]))


def moved_in_view_m(state: State, unit: str, firer: str) -> int:
    travel = state.units[unit].travel
    if travel.in_view_m is not None or not travel.path:
        return travel.in_view_m or 0
    height = terrain.CRUISING_M * (state.units[unit].altitude == "high")
    return _moved_in_view(state.setup.terrain, eye(state.units[firer]), travel.path, height)
