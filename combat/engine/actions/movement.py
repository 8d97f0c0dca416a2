"""Movement, turrets and smoke."""

from msgspec.structs import replace

from combat.engine.actions.losses import leave_field
from combat.engine.actions.play import Play, handles
from combat.engine.actions.sighting import cut_contacts
from combat.engine.commands import Discharge, Move, Traverse
from combat.engine.events.movement import Halted, Moved, ScreenFired, SprintRolled, Traversed
from combat.engine.model.basics import NO_CHANGE, Phase, Refused, Side
from combat.engine.model.sheets import DISCHARGER
from combat.engine.model.state import HALTED, PHASES_IN_A_TURN, Cloud, Travel, UnitState
from combat.engine.queries import move_plans, retreats
from combat.engine.queries.move_plans import Plan
from combat.engine.queries.readiness import cannot_move, may_track, out_of_action, out_of_turn
from combat.engine.queries.sighting import category_of
from combat.rules import movement, terrain
from combat.rules.dice import Throw

_SCREEN_TURNS_HALTED, _SCREEN_TURNS_MOVING = 4, 1


def planned(play: Play, order: Move) -> list[Plan]:
    state, referee = play.state, play.by == "referee"
    if order.force or order.in_view_m is not None or (play.setup.map and order.cover is not None):
        play.require_referee("overrule the map")
    if play.setup.map and (order.distance_m or order.legs or order.turn_degrees):
        raise Refused("On a map, a move is given as a path.")
    if not play.setup.map and (order.path or order.routes or order.facing is not None):
        raise Refused("At the table, a move is given as a distance and a turn.")
    travels = bool(order.distance_m or order.legs or order.path or order.routes) and not order.force

    def obstacle(unit: str) -> str:
        stuck = travels and state.units[unit].harm.immobilized
        return cannot_move(state, unit, referee=referee) or ("is immobilized" if stuck else "")

    units, routed = play.units(order.units, obstacle), [route.unit for route in order.routes]
    if len(set(routed).intersection(units)) < len(routed):
        raise Refused("Each route must be for a different one of the units that move.")
    return move_plans.plans(state, units, order)


@handles(Move)
def move(play: Play, order: Move) -> None:
    plans, before = planned(play, order), play.state.copy()
    for plan in plans:
        if plan.problem and not order.force:
            raise Refused(f"{play.name(plan.unit)} {plan.problem}.")
        _carry_out(play, plan, order)
    units = [plan.unit for plan in plans]
    for unit in units:
        _traverse(play, unit, order, alone=len(units) == 1)
    play.accept()
    cut_contacts(play, units, before)
    for unit in units:
        if order.sprint and play.state.units[unit].travel.speed_kph:
            _strain(play, unit)


def _carry_out(play: Play, plan: Plan, order: Move, compelled: str = "") -> None:
    sheet, was = play.setup.sheet_of[plan.unit], play.state.units[plan.unit]
    travel = HALTED
    if plan.metres:
        in_view = order.in_view_m
        if in_view is None and not plan.path:
            in_view = 0 if plan.cover or plan.defilade != "none" else plan.metres
        in_view = in_view and min(in_view, plan.metres)
        travel = Travel(max(movement.speed_kph(plan.metres), 1), order.gait, in_view, plan.path)
    ends = UnitState(
        travel=travel,
        cover=plan.cover,
        defilade=plan.defilade,
        altitude=plan.altitude,
        pop_up=plan.pop_up,
        over_rough=plan.over_rough,
    )
    # Halting is no move: it calls for a new sighting roll only if it makes the number grow.
    began = was if plan.metres else replace(was, travel=HALTED)
    play.emit(
        Moved(
            plan.unit,
            plan.metres,
            plan.used,
            travel,
            position=plan.path[-1] if plan.path else was.position,
            facing=plan.facing,
            turned=plan.turned,
            cover=plan.cover,
            defilade=plan.defilade,
            altitude=plan.altitude,
            pop_up=plan.pop_up,
            category_changed=category_of(sheet, began).number != category_of(sheet, ends).number,
            compelled=compelled,
            forced=bool(plan.problem),
            over_rough=plan.over_rough,
        )
    )


def _strain(play: Play, unit: str) -> None:
    level = play.setup.sheet_of[unit].profile.tech_level
    throw, title = (
        Throw(movement.breakdown_number(level), source=f"The breakdown roll at TL{level}"),
        f"{play.name(unit)} sprints: roll against a breakdown",
    )
    sound, roll = play.throw("movement", f"{unit}/sprint", title, throw, side=play.setup.side_of[unit])
    play.emit(SprintRolled(unit, throw, roll, 0 if sound else movement.SPRINT_STRAIN_KPH))


@handles(Traverse)
def traverse(play: Play, order: Traverse) -> None:
    units = play.units(order.units, lambda unit: out_of_turn(play.state, unit, "move", "track"))
    if play.state.phase.activity == "track":
        side = play.setup.side_of[units[0]]
        if order.buttoned is not None:
            raise Refused("Only turrets and pods move while tracking.")
        if not may_track(play.state, side):
            raise Refused(f"{play.setup.side_name(side)} has sighted no enemy, and so has nothing to track.")
    for unit in units:
        _traverse(play, unit, order, alone=len(units) == 1)
    if not play.events:
        raise Refused(NO_CHANGE)


def _heading(degrees: float | None, now: int) -> int:
    if degrees is not None and degrees % 45:
        raise Refused("A turret or pod faces a multiple of 45 degrees from the bow.")
    return now if degrees is None else round(degrees) % 360


def hatches(play: Play, unit: str, buttoned: bool | None) -> bool:
    sheet = play.setup.sheet_of[unit]
    if buttoned is None or not sheet.has_hatches:
        return play.state.units[unit].buttoned
    return buttoned


def _traverse(play: Play, unit: str, order: Move | Traverse, *, alone: bool) -> None:
    """In a platoon's order, a unit that has no turret or pod simply keeps what it has."""
    sheet, was, name = play.setup.sheet_of[unit], play.state.units[unit], play.name(unit)
    turret, pod = _heading(order.turret, was.turret), _heading(order.pod, was.pod)
    if alone and turret != was.turret and not sheet.profile.turreted:
        raise Refused(f"{name} has no turret.")
    if alone and pod != was.pod and not sheet.pod_sensors:
        raise Refused(f"{name} has no sensor pod.")
    turret, pod = turret if sheet.profile.turreted else 0, pod if sheet.pod_sensors else 0
    swing = round(terrain.angle_between(turret, was.turret))
    limit = movement.traverse_limit(damaged=was.harm.turret_damaged)
    if was.traversed + swing > limit:
        damaged = "damaged " * was.harm.turret_damaged
        raise Refused(f"{name}'s {damaged}turret can turn only {limit}° in a phase.")
    used = was.movement_used
    if play.state.phase.activity == "track":
        cost = movement.turning_cost(was.traversed + swing) - movement.turning_cost(was.traversed)
        allowance = movement.movement_points(move_plans.usual_speed(sheet, was))
        used = round(used + cost / allowance, 6) if allowance else used
        if cost and used > 1.000001:
            raise Refused(f"{name} has no movement left to track further than 45°.")
    buttoned = hatches(play, unit, order.buttoned)
    if (turret, pod, buttoned) != (was.turret, was.pod, was.buttoned):
        play.emit(Traversed(unit, turret, pod, buttoned, was.traversed + swing, used))


@handles(Discharge)
def discharge(play: Play, order: Discharge) -> None:
    state = play.state

    def obstacle(unit: str) -> str:
        if state.phase is Phase.DEPLOYMENT or (play.by != "referee" and state.phase.side != play.by):
            return "can do that only in its own phases"
        return out_of_action(state, unit) or (
            "" if state.left(unit, DISCHARGER) else "has no smoke or aerosol"
        )

    for unit in play.units(order.units, obstacle):
        fire_screen(play, unit)


def fire_screen(play: Play, unit: str) -> None:
    """The cloud stays where it was fired; a moving vehicle has its protection for one turn."""
    state, screen = play.state, play.setup.sheet_of[unit].discharger
    own, now = state.units[unit], state.clock
    # Last turn's move does not count. If it goes on to move in this one, that cuts the protection short.
    moving = own.travel.speed_kph and own.moved_turn == state.turn
    lasts = _SCREEN_TURNS_MOVING if moving else _SCREEN_TURNS_HALTED
    cloud = (
        Cloud(screen, own.position, now + _SCREEN_TURNS_HALTED * PHASES_IN_A_TURN) if own.position else None
    )
    play.emit(ScreenFired(unit, screen, now + lasts * PHASES_IN_A_TURN, cloud))


def halt_the_rest(play: Play, side: Side) -> None:
    state, before = play.state, play.state.copy()
    units = [
        unit
        for unit in state.in_field(side)
        if (own := state.units[unit]).moved_turn != state.turn
        and (own.travel != HALTED or own.pop_up != "none")
    ]
    if units:
        play.emit(Halted(tuple(units), movement.POP_UP_SHARE))
        cut_contacts(play, [unit for unit in units if before.units[unit].pop_up != "none"], before)


def give_ground(play: Play, side: Side) -> None:
    """Broken and withdrawing units that the referee has not moved. Immobile ones stay put."""
    state, on_map = play.state, bool(play.setup.map)
    before, moved = state.copy(), []
    for unit in state.in_field(side):
        nerve = state.morale_of(unit)
        if nerve not in ("broken", "withdrawing") or not move_plans.is_mobile(state, unit):
            continue
        if on_map and state.units[unit].moved_turn != state.turn and (move := retreats.retreat(state, unit)):
            _carry_out(play, move.plan, move.order, move.why)
            moved.append(unit)
        if nerve == "withdrawing" and (not on_map or retreats.is_at_the_edge(state, unit)):
            # Only those who can still see it are told that it has left.
            if unit in moved:
                cut_contacts(play, [moved.pop()], before)
            leave_field(play, unit, "withdrawn")
    cut_contacts(play, moved, before)
