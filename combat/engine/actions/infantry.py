"""Infantry and soft-skinned vehicles: riding, small arms, and the weapons that are turned on them."""

from combat.engine.actions import casualties
from combat.engine.actions.artillery import missions
from combat.engine.actions.play import Play, handles
from combat.engine.commands import (
    Disembark,
    Embark,
    FireSmallArms,
    FireStrips,
    SetTopCover,
    SweepLaser,
)
from combat.engine.dice import REPEATABLE
from combat.engine.events.fire import StripsFired
from combat.engine.events.infantry import (
    PORTS,
    SMALL_ARMS,
    Disembarked,
    Embarked,
    SmallArmsFired,
    TopCoverSet,
)
from combat.engine.events.interception import LaserSwept
from combat.engine.model.basics import Phase, Refused
from combat.engine.model.sheets import MINE_STRIPS, spent_of
from combat.engine.queries import engagement, geometry, places
from combat.engine.queries.defenses import in_cloud, laser_obstacle, pulses_left
from combat.engine.queries.readiness import is_leaving, out_of_action
from combat.engine.queries.troops import alighting_place, strip_targets, why_no_room, why_no_strips
from combat.rules import terrain
from combat.rules.artillery import defense, infantry
from hulldown.core.text import counted


def _why_not_now(play: Play, unit: str, force: bool) -> str:
    state = play.state
    if not state.units[unit].active:
        return out_of_action(state, unit)
    if force or state.phase is Phase.DEPLOYMENT:
        return ""
    if state.phase.activity != "move" or state.phase.side != play.setup.side_of[unit]:
        return "can do that only in its own movement phase"
    return "" if state.morale_of(unit) == "steady" or play.by == "referee" else f"is {state.morale_of(unit)}"


@handles(Embark)
def embark(play: Play, order: Embark) -> None:
    state, setup, carrier = play.state, play.setup, play.own_unit(order.carrier)
    if order.force:
        play.require_referee("waive the conditions for boarding")
    vehicle, name = state.units[carrier], play.name(carrier)
    if not vehicle.in_field:
        raise Refused(f"{name} {out_of_action(state, carrier)}.")
    if vehicle.altitude != "grounded" and not order.force:
        raise Refused(f"{name} must be grounded to take anybody aboard.")

    def obstacle(unit: str) -> str:
        own = state.units[unit]
        if setup.side_of[unit] != setup.side_of[carrier]:
            return f"is not on the side of {name}"
        if setup.sheet_of[unit].kind not in ("infantry", "towed_gun"):
            return "is neither infantry nor a towed gun"
        if reason := out_of_action(state, unit) or _why_not_now(play, unit, order.force):
            return reason
        if setup.map and not order.force and state.phase is not Phase.DEPLOYMENT:
            apart = terrain.range_m(geometry.place(own), geometry.place(vehicle))
            reach = (
                infantry.BOARDING_REACH_ON_A_GRID_M if setup.terrain.map.grid else infantry.BOARDING_REACH_M
            )
            if apart > reach:
                return f"is {apart:,} m from {name}, and must be within {reach} m"
        return ""

    units = play.units(order.units, obstacle)
    aboard = state.riders_of(carrier)
    loads = [(setup.sheet_of[unit], state.men_in(unit)) for unit in aboard + units]
    if reason := why_no_room(setup.sheet_of[carrier], loads):
        raise Refused(f"{name} {reason}.")
    for unit in units:
        play.emit(Embarked(unit, carrier, order.force))


@handles(Disembark)
def disembark(play: Play, order: Disembark) -> None:
    state = play.state
    if order.force:
        play.require_referee("waive the conditions for leaving a carrier")

    def obstacle(unit: str) -> str:
        own = state.units[unit]
        if own.carrier is None:
            return "is not riding"
        if reason := _why_not_now(play, unit, order.force):
            return reason
        if not state.units[own.carrier].on_table:
            return f"cannot leave {play.name(own.carrier)}, which is not on the table"
        if order.force:
            return ""
        vehicle = state.units[own.carrier]
        if vehicle.altitude != "grounded":
            return f"cannot leave {play.name(own.carrier)} until it is grounded"
        if is_leaving(state, own.carrier):
            return f"withdraws with {play.name(own.carrier)}"
        if vehicle.position and (reason := places.why_cannot_stand(state, unit, vehicle.position)):
            return reason
        return "has moved already in this turn" if state.turn and own.moved_turn == state.turn else ""

    for unit in play.units(order.units, obstacle):
        carrier = state.units[unit].carrier or ""
        play.emit(Disembarked(unit, carrier, *alighting_place(state, unit, carrier), order.force))


def _soft_target(play: Play, eyes: str, target: str, weapon: str) -> geometry.Line:
    """Check a target for something that cannot harm armor."""
    state = play.state
    missions.known_enemy(play, play.setup.side_of[eyes], target)
    if play.setup.sheet_of[target].kind == "vehicle":
        raise Refused(f"{play.name(target)} is armored, and {weapon} cannot harm it.")
    if target not in engagement.targets_of(state, eyes):
        raise Refused(f"{play.name(eyes)} has not sighted {play.name(target)}.")
    line = geometry.line(state, eyes, target)
    if line.blocker or state.units[target].concealed or state.units[eyes].concealed:
        raise Refused(f"{play.name(eyes)} has no line of sight to {play.name(target)}.")
    return line


def _require_fire_phase(play: Play, unit: str) -> None:
    """Either side's, since fire may be returned; a surprised side cannot."""
    state, side = play.state, play.setup.side_of[unit]
    if state.phase.activity != "fire" or (state.phase is Phase.FREE_ROUND and play.setup.ambusher != side):
        raise Refused(f"{play.name(unit)} can do that only in a fire phase.")
    if state.morale_of(unit) != "steady" and state.phase.side == side:
        raise Refused(f"{play.name(unit)} is {state.morale_of(unit)}, and only returns fire.")


@handles(FireSmallArms)
def fire_small_arms(play: Play, order: FireSmallArms) -> None:
    state, unit = play.state, play.own_unit(order.unit)
    own, name, carrier = state.units[unit], play.name(unit), state.units[unit].carrier
    if play.setup.sheet_of[unit].kind != "infantry":
        raise Refused(f"{name} is not infantry.")
    if not own.active:
        raise Refused(f"{name} {out_of_action(state, unit)}.")
    _require_fire_phase(play, unit)
    if SMALL_ARMS in own.attacked_with:
        raise Refused(f"{name} has fired its small arms already in this phase.")
    most, limit, ports = (
        state.men_in(unit),
        f"{name} has {counted(state.men_in(unit), 'man', 'men')}",
        False,
    )
    if carrier:
        sheet = play.setup.sheet_of[carrier]
        if ports := not sheet.open_topped:
            free = sheet.firing_ports - spent_of(state.units[carrier].shots, PORTS)
            if not sheet.firing_ports:
                raise Refused(
                    f"{name} cannot fire from {play.name(carrier)}: it needs firing ports or an open top."
                )
            if free < most:
                most, limit = free, f"{play.name(carrier)} has {counted(free, 'firing port')} free"
    men = order.men or most
    if not 0 < men <= most:
        raise Refused(f"{limit}.")
    metres = _soft_target(play, carrier or unit, order.target, "small arms").range_m
    if state.losses_by_dice and metres > infantry.SMALL_ARMS_REACH_M:
        raise Refused(
            f"Small arms reach {infantry.SMALL_ARMS_REACH_M:,} m, and the target is {metres:,} m away."
        )
    play.accept()
    play.emit(SmallArmsFired(unit, order.target, men, carrier, ports))
    cause, shots = f"the small arms of {counted(men, 'man', 'men')}", infantry.effective_shots(men, metres)
    casualties.come_under_fire(play, order.target, cause, shots, f"{unit}/small-arms")


@handles(SweepLaser)
def sweep_laser(play: Play, order: SweepLaser) -> None:
    state, unit = play.state, play.own_unit(order.unit)
    name = play.name(unit)
    _require_fire_phase(play, unit)
    if reason := laser_obstacle(state, unit, "fire"):
        raise Refused(f"{name} {reason}.")
    left = pulses_left(state, unit)
    if (pulses := order.pulses or left) > left:
        raise Refused(f"{name} has {counted(left, 'pulse')} left in this turn.")
    line = _soft_target(play, unit, order.target, "a point-defense laser")
    if line.smoke or line.aerosol != "none" or in_cloud(state, order.target):
        raise Refused(f"Smoke or aerosol hides {play.name(order.target)}, and defeats the laser.")
    if line.range_m > (reach := defense.laser_reach_m(state.setup.charts)):
        raise Refused(f"The laser reaches {reach:,} m, and the target is {line.range_m:,} m away.")
    play.accept()
    play.emit(LaserSwept(unit, order.target, pulses))
    cause = f"{counted(pulses, 'laser pulse')}, each as a laser rifle's shot"
    casualties.come_under_fire(play, order.target, cause, pulses, f"{unit}/pulses/{REPEATABLE}")


@handles(FireStrips)
def fire_strips(play: Play, order: FireStrips) -> None:
    state, unit, target = play.state, play.own_unit(order.unit), order.target
    if reason := why_no_strips(state, unit):
        raise Refused(f"{play.name(unit)} {reason}.")
    if order.range_m is not None:
        play.require_referee("give a range")
    if state.phase is Phase.DEPLOYMENT:
        raise Refused("Nothing fires during deployment.")
    missions.known_enemy(play, play.setup.side_of[unit], target)
    if play.setup.sheet_of[target].kind != "infantry":
        raise Refused(f"{play.name(target)} is not infantry. Against shots, strips fire by standing order.")
    line = geometry.line(state, unit, target)
    metres = line.range_m if order.range_m is None else order.range_m
    if metres > infantry.MINE_STRIP_REACH_M:
        raise Refused(
            f"Mine strips reach {infantry.MINE_STRIP_REACH_M} m, and the target is {metres:,} m away."
        )
    if line.blocker and order.range_m is None:
        raise Refused(f"{play.name(target)} is shielded by {line.blocker}.")
    left = state.left(unit, MINE_STRIPS) or 0
    if (order.strips or 0) > left:
        raise Refused(f"{play.name(unit)} has {counted(left, 'mine strip')} left.")
    play.accept()
    _fire_strips(play, unit, target, order.strips)


def _fire_strips(play: Play, unit: str, target: str, strips: int | None = None) -> None:
    men = play.state.men_in(target)
    strips = strips or min(infantry.strips_for(men), play.state.left(unit, MINE_STRIPS) or 0)
    play.emit(StripsFired(unit, strips))
    grenades = strips * min(infantry.SQUAD, men)
    cause = f"mine strips, as {counted(grenades, 'RAM HE grenade')} at one to a man"
    casualties.come_under_fire(play, target, cause, grenades, f"{unit}/strips/{REPEATABLE}")


def after_movement(play: Play) -> None:
    """Top cover is left behind, and on a map mine strips fire at infantry that a move has brought close."""
    state = play.state
    moved = {unit for unit in state.stirred if state.units[unit].travel.speed_kph}
    if left := state.top_cover & moved:
        play.emit(TopCoverSet(tuple(sorted(left)), covered=False, moved=True))
    for target, unit in strip_targets(state).items() if play.setup.map and state.stirred else ():
        if (target in state.stirred or unit in moved) and not why_no_strips(state, unit):
            _fire_strips(play, unit, target)


@handles(SetTopCover)
def set_top_cover(play: Play, order: SetTopCover) -> None:
    play.require_referee("give top cover")
    units = play.units(order.units, lambda unit: out_of_action(play.state, unit))
    play.emit(TopCoverSet(tuple(units), order.covered))
