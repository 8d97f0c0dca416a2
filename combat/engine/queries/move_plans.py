"""What a move would cost. Whether it is legal depends only on the mover and the ground."""

import math
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple, get_args

from msgspec.structs import replace

from combat.engine.commands import Move
from combat.engine.model.basics import Point
from combat.engine.model.sheets import Sheet
from combat.engine.model.state import State, UnitState
from combat.engine.queries import geometry, places
from combat.rules import movement, terrain
from combat.rules.movement import METRES_PER_MP, Defilade, Going
from combat.rules.profile import Altitude, PopUp
from combat.rules.sighting import ROUGH_GOING

_SLACK = 1e-6
_GOINGS: tuple[terrain.Going, ...] = get_args(terrain.Going)
_ORDINARY = Move(())


class Plan(NamedTuple):
    """One unit's part in a move. Its movement points are those of the going that it starts on."""

    unit: str
    # From where it stands; empty at the table.
    path: tuple[Point, ...]
    metres: int
    facing: float
    turned: bool
    altitude: Altitude
    cover: bool
    defilade: Defilade
    # The share of the turn used, with any tracking already done. Above 1 it is too far.
    used: float
    cost_mp: float
    allowance_mp: float
    # Why it cannot be done, as words to follow the unit's label.
    problem: str
    pop_up: PopUp = "none"
    over_rough: bool = False


class _Stretch(NamedTuple):
    """A turn clockwise on the spot, then a run over one kind of ground."""

    turn: float
    ground: str
    metres: float


def speed_over(sheet: Sheet, unit: UnitState, going: Going) -> float:
    """In kph, with damage. 0 where it cannot go."""
    if unit.harm.immobilized or unit.harm.power_lost:
        return 0
    kph = sheet.speeds.get(going, 0) - (unit.harm.sprint_lost_kph if going in ("top", "sprint") else 0)
    return max(kph, 0) / (2 if unit.harm.speed_halved else 1)


def usual_speed(sheet: Sheet, unit: UnitState) -> float:
    return speed_over(sheet, unit, "noe" if sheet.grav else "cross_country")


def is_mobile(state: State, unit: str) -> bool:
    sheet = state.setup.sheet_of[unit]
    return any(speed_over(sheet, state.units[unit], going) for going in sheet.speeds)


def _speed(sheet: Sheet, unit: UnitState, ground: str, altitude: Altitude, order: Move) -> float:
    if sheet.grav:
        high: Going = "sprint" if order.sprint else "top" if order.top_speed else "cruising"
        return speed_over(sheet, unit, high if altitude == "high" else "noe")
    if ground == "water":
        return speed_over(sheet, unit, "cross_country") if sheet.hovers else 0
    return speed_over(sheet, unit, ground)  # type: ignore[arg-type]


def speeds_over_ground(sheet: Sheet, unit: UnitState) -> dict[terrain.Going, float]:
    """In kph, for an ordinary move: forwards, and for a grav vehicle at nap of the earth."""
    return {going: _speed(sheet, unit, going, "noe", _ORDINARY) for going in _GOINGS}


def _altitude(sheet: Sheet, unit: UnitState, order: Move, *, travels: bool) -> Altitude:
    altitude: Altitude = "high" if order.sprint or order.top_speed else order.altitude or unit.altitude
    return "noe" if sheet.grav and travels and order.altitude is None and altitude == "grounded" else altitude


def _gait_share(unit: UnitState, order: Move) -> float:
    was_advancing = unit.travel.speed_kph > 0 and unit.travel.gait == "forward"
    return movement.gait_share(order.gait, was_moving_forward=was_advancing)


def mover(state: State, unit_id: str, order: Move) -> terrain.Mover:
    """What a search for its routes needs to know of a unit that is to move in this manner."""
    sheet, unit = state.setup.sheet_of[unit_id], state.units[unit_id]
    altitude, share = _altitude(sheet, unit, order, travels=True), _gait_share(unit, order)
    speeds = [_speed(sheet, unit, going, altitude, order) for going in _GOINGS]
    popping = movement.pop_up_share(order.pop_up, already_up=unit.pop_up == "up", moves=True)
    left = 1 - unit.movement_used - popping
    # A grav vehicle pays by its speed. The search takes that of a full move, which is never too little.
    per_step = movement.turning_cost(90, grav_kph=max(speeds) * share * left if sheet.grav else 0)
    astern = 180 * (order.gait == "reverse")
    return terrain.Mover(
        geometry.place(unit),
        unit.facing + astern,
        tuple(1 / share / movement.movement_points(kph) if kph else math.inf for kph in speeds),
        0 if sheet.on_foot or order.gait == "side_vector" else per_step * share,
        left,
        None if order.facing is None else order.facing + astern,
    )


def plans(state: State, units: Sequence[str], order: Move) -> list[Plan]:
    """On a map the first unit takes the path, and any with no route of its own keeps beside it."""
    if not state.setup.map:
        return [plan(state, unit, order, ()) for unit in units]
    x, y = geometry.place(state.units[units[0]])
    found, routes = [], {route.unit: route.path for route in order.routes}
    for unit in units:
        here = geometry.place(state.units[unit])
        east, south = here[0] - x, here[1] - y
        path = [(round(px + east, 4), round(py + south, 4)) for px, py in order.path]
        found.append(plan(state, unit, order, routes.get(unit, path)))
    return _kept_apart(state, found, order) if order.path or routes else found


def _kept_apart(state: State, whole: list[Plan], order: Move) -> list[Plan]:
    """A unit that would end on another stops short of it. One that then gets nowhere is in the way too."""
    staying = {each.unit for each in whole if not each.path}
    while True:
        taken = places.taken_places(state, {each.unit for each in whole} - staying)
        found = []
        for each in whole:
            path = () if each.unit in staying else _short_of(state, each.path, taken)
            taken += path[-1:]
            found.append(each if path == each.path else _cut_to(state, each, order, path))
        if (stuck := {each.unit for each in found if not each.path}) <= staying:
            return found
        staying |= stuck


def _short_of(state: State, path: tuple[Point, ...], taken: list[Point]) -> tuple[Point, ...]:
    if places.is_free(path[-1], taken):
        return path
    for cm in reversed(terrain.stops_along(path, state.setup.terrain.map.grid)):
        *before, end = terrain.shorten(path, cm)
        if places.is_free(end := geometry.on_map(state, end), taken):
            return (*before, end)
    return ()


def _cut_to(state: State, whole: Plan, order: Move, path: tuple[Point, ...]) -> Plan:
    """The unit in the way may be unseen, so it makes no difference to whether the order is legal."""
    if whole.problem and not order.force:
        return whole
    cut = plan(state, whole.unit, replace(order, defilade=None), path[1:])
    return cut._replace(used=min(cut.used, whole.used), problem=whole.problem)


def plan(state: State, unit_id: str, order: Move, waypoints: Sequence[Point]) -> Plan:
    sheet, unit = state.setup.sheet_of[unit_id], state.units[unit_id]
    if state.setup.map:
        stretches, path, facing = _map_course(state, unit, order, waypoints)
    else:
        legs = [_Stretch(0, leg.ground, leg.distance_m) for leg in order.legs]
        stretches = [_Stretch(order.turn_degrees, order.ground, order.distance_m), *legs]
        path, facing = (), (unit.facing + order.turn_degrees) % 360
    metres = round(sum(stretch.metres for stretch in stretches))
    turned = any(stretch.turn for stretch in stretches)
    altitude, share = _altitude(sheet, unit, order, travels=bool(metres)), _gait_share(unit, order)
    speeds = [_speed(sheet, unit, stretch.ground, altitude, order) for stretch in stretches]
    moves = metres >= METRES_PER_MP
    pop_up = movement.pop_up_made(order.pop_up, latest=unit.pop_up, moves=moves)
    used = unit.movement_used + movement.pop_up_share(pop_up, already_up=unit.pop_up == "up", moves=moves)
    gone = accumulate((stretch.metres for stretch in stretches[:-1]), initial=0.0)
    turns = [(at, 0 if sheet.on_foot else each.turn) for at, each in zip(gone, stretches, strict=True)]
    costs = movement.turning_costs(turns, grav_kph=movement.speed_kph(metres) if sheet.grav else 0)
    impassable = ""
    for stretch, kph, turning in zip(stretches, speeds, costs, strict=True):
        if kph:
            used += (stretch.metres / METRES_PER_MP / share + turning) / movement.movement_points(kph)
        elif stretch.metres or (stretch.turn and sheet.kind != "towed_gun"):
            impassable = impassable or stretch.ground

    cover, defilade, posture_problem = _posture(state, unit_id, order, path, metres, altitude)
    allowance = movement.movement_points(speeds[0]) * share
    problem = _manner_problem(sheet, unit, order, altitude, turned) or posture_problem
    if impassable and not problem:
        stuck = not is_mobile(state, unit_id)
        problem = (
            "cannot move" if stuck else f"cannot cross {places.GROUND_NAMES.get(impassable, impassable)}"
        )
    if used > 1 + _SLACK and not problem:
        problem = f"would need {used * allowance:.3g} movement points, and has {allowance:.3g}"
        problem += f" ({allowance * METRES_PER_MP:,.0f} m)"
    cost, used = round(used * allowance, 2), round(used, 6)
    over_rough = stretches[-1].ground in ROUGH_GOING
    if not (state.setup.map or metres):
        over_rough = over_rough or unit.over_rough
    ends = (altitude, cover, defilade)
    return Plan(
        unit_id,
        path,
        metres,
        facing,
        turned,
        *ends,
        used,
        cost,
        allowance,
        problem,
        pop_up,
        over_rough and sheet.grav,
    )


def _map_course(
    state: State, unit: UnitState, order: Move, waypoints: Sequence[Point]
) -> tuple[list[_Stretch], tuple[Point, ...], float]:
    ground, here, facing = state.setup.terrain, geometry.place(unit), unit.facing
    waypoints = [geometry.on_map(state, point) for point in waypoints]
    legs = ground.legs([here, *waypoints], facing, reverse=order.gait == "reverse") if waypoints else ()
    sideways = order.gait == "side_vector"
    stretches = []
    for leg in legs:
        turn = 0 if sideways else _clockwise(facing, leg.facing)
        facing = facing if sideways else leg.facing
        for index, part in enumerate(leg.stretches):
            stretches.append(_Stretch(0 if index else turn, part.going, part.cm * terrain.METRES_PER_CM))
    final = facing if order.facing is None else order.facing % 360
    going = stretches[-1].ground if stretches else ground.ground(here).going
    stretches.append(_Stretch(_clockwise(facing, final), going, 0))
    return stretches, (here, *(leg.end for leg in legs)) if legs else (), final


def _clockwise(first: float, second: float) -> float:
    """Rounded, so that float noise does not make a turn of 45 degrees a dearer one."""
    return round(movement.signed_angle(second - first), 4)


def _manner_problem(sheet: Sheet, unit: UnitState, order: Move, altitude: Altitude, turned: bool) -> str:
    if altitude != "grounded" and not sheet.grav:
        return "cannot sprint: only grav vehicles do" if order.sprint else "cannot fly: only grav vehicles do"
    if (order.pop_up != "none" or order.gait == "side_vector") and not sheet.hovers:
        what = "pop up" if order.pop_up != "none" else "side-vector"
        return f"cannot {what}: only grav and air-cushion vehicles do"
    if (order.pop_up != "none" or altitude != "grounded") and not usual_speed(sheet, unit):
        return "cannot leave the ground"
    if order.pop_up != "none" and altitude == "high":
        return "cannot pop up from cruising altitude"
    if (order.sprint or order.top_speed) and order.gait != "forward":
        return f"can {'sprint' if order.sprint else 'make top speed'} only forwards"
    if order.gait == "side_vector" and unit.travel.speed_kph and unit.travel.gait != "side_vector":
        return "must halt for a turn before it side-vectors"
    if order.gait == "side_vector" and turned:
        return "keeps its facing while it side-vectors"
    return ""


def _posture(
    state: State, unit_id: str, order: Move, path: Sequence[Point], metres: int, altitude: Altitude
) -> tuple[bool, Defilade, str]:
    """Its cover and defilade where it ends, and what is wrong with the ones ordered."""
    sheet, unit = state.setup.sheet_of[unit_id], state.units[unit_id]
    cover = unit.cover and not metres
    defilade: Defilade = "none" if metres else unit.defilade
    problem = ""
    if state.setup.map and (path or order.defilade not in (None, unit.defilade)):
        cover, defilade, problem = posture_at(
            state, unit_id, path[-1] if path else geometry.place(unit), order.defilade
        )
    if order.cover is not None:
        cover = order.cover
    if order.defilade is not None:
        defilade = order.defilade
    if defilade == "hull" and not sheet.profile.turreted:
        problem = "has no turret, and so cannot be hull down"
    if altitude == "high":
        return False, "none", problem
    return cover, defilade, problem


def posture_at(state: State, unit: str, spot: Point, wanted: Defilade | None) -> tuple[bool, Defilade, str]:
    """On a map: a unit that stops behind a bank is hull down, or in full defilade if it asks."""
    ground = state.setup.terrain.ground(spot)
    turreted = state.setup.sheet_of[unit].profile.turreted
    defilade: Defilade = wanted or ("hull" if ground.hull_down and turreted else "none")
    problem = ""
    if defilade != "none" and not ground.hull_down:
        problem = "can take up defilade only in a hull-down position"
    elif defilade == "hull" and not turreted:
        problem = "has no turret, and so cannot be hull down"
    return ground.cover is not None, defilade, problem


def best_posture_at(state: State, unit: str, spot: Point, wanted: Defilade | None) -> tuple[bool, Defilade]:
    """For a unit that has had to give way to another: the defilade wanted, if the place allows it."""
    cover, defilade, problem = posture_at(state, unit, spot, wanted)
    return posture_at(state, unit, spot, None)[:2] if problem else (cover, defilade)
