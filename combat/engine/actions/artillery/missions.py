"""Calling, adjusting and aborting fire, under each of the four doctrines."""

from msgspec.structs import replace

from afvdesign.rules.charts.ids import ShellId
from combat.engine.actions.artillery import counter_hits, volleys
from combat.engine.actions.play import Play, handles
from combat.engine.commands import AbortMission, AdjustFire, CallFire, FireForEffect, RegisterZone
from combat.engine.events.missions import (
    FireAdjusted,
    MissionCalled,
    MissionEnded,
    RangingRolled,
    VolleyFired,
    ZoneRegistered,
)
from combat.engine.model.artillery import MAX_ZONES, Battery, Mission, Zone
from combat.engine.model.basics import Phase, Point, Refused, Side
from combat.engine.model.state import State
from combat.engine.model.words import listed
from combat.engine.queries import geometry
from combat.engine.queries.batteries import (
    computer_of,
    draw,
    fell_at,
    guns_left,
    has_laser_com,
    link_lacks,
    may_fire_for_effect,
    observers_of,
    origin,
    skill_of,
    table_range_m,
    why_no_call,
    why_silent,
    zones_of,
)
from combat.engine.queries.observers import sighted_at, why_blind, why_cannot_mark, why_unseen
from combat.rules import terrain
from combat.rules.artillery import fall as rules
from combat.rules.artillery import guns
from combat.rules.artillery.fall import Offset
from hulldown.core.text import counted

PLAYERS_ZONES = 3
PLAYERS_ZONE_RADIUS_M = 250


@handles(RegisterZone)
def register_zone(play: Play, order: RegisterZone) -> None:
    play.require_command_of(order.side)
    state, own = play.state, zones_of(play.state, order.side)
    if not any(battery.side == order.side for battery in play.setup.batteries.values()):
        raise Refused(f"{play.setup.side_name(order.side)} has no battery to register it.")
    if play.by != "referee":
        if state.phase is not Phase.DEPLOYMENT:
            raise Refused("Zones are registered before the battle, in deployment.")
        if len(own) >= PLAYERS_ZONES or order.radius_m > PLAYERS_ZONE_RADIUS_M:
            limit = f"{PLAYERS_ZONES} zones, each of up to {PLAYERS_ZONE_RADIUS_M} m in radius"
            raise Refused(f"A side registers {limit}. The referee can add more.")
    if len(own) >= MAX_ZONES:
        raise Refused(f"A side has at most {MAX_ZONES} zones.")
    point = point_on_map(play, order.point) if play.setup.map else None
    name = order.name.strip() or f"Zone {len(own) + 1}"
    play.emit(ZoneRegistered(Zone(order.side, name, point, order.radius_m)))


def point_on_map(play: Play, point: Point | None) -> Point:
    if point is None:
        raise Refused("Pick a point on the map.")
    if not play.setup.terrain.map.holds(point):
        raise Refused("That point is off the map.")
    return point


def own_battery(play: Play, key: str) -> Battery:
    """An enemy's gets the same refusal as one that does not exist."""
    battery = play.setup.batteries.get(key)
    if battery is None or play.by not in ("referee", battery.side):
        raise Refused("There is no such battery." if play.by == "referee" else "You have no such battery.")
    return battery


def require_phase(play: Play, side: Side, name: str) -> None:
    if play.state.phase.activity != "artillery" or play.state.phase.side != side:
        raise Refused(f"{name} takes orders to fire only in its own side's artillery phase.")


def free_battery(play: Play, key: str) -> Battery:
    battery = own_battery(play, key)
    require_phase(play, battery.side, battery.name)
    if reason := why_no_call(play.state, battery):
        raise Refused(f"{battery.name} cannot take a mission: {reason}.")
    return battery


def require_unfired(play: Play, battery: Battery) -> None:
    if play.state.battery(battery.id).fired_turn == play.state.turn:
        raise Refused(f"{battery.name} has fired already in this phase.")


def rounds_for(play: Play, battery: Battery, shell: ShellId, asked: int | None) -> int:
    """Rounds for each gun, once the shell is known to be allowed and at hand."""
    gun = battery.gun
    if reason := guns.why_not_shell(gun, battery.tech_level, shell, play.setup.charts):
        raise Refused(f"{battery.name} cannot fire that: {reason}.")
    if not draw(play.state, battery, shell, 1):
        raise Refused(f"{battery.name} has no {guns.shell_name(shell)} rounds.")
    if asked and asked > gun.rof:
        raise Refused(f"Each {gun.name} fires at most {counted(gun.rof, 'round')} in a phase.")
    return asked or gun.rof


def require_range(battery: Battery, metres: int) -> None:
    if metres > battery.gun.range_m:
        raise Refused(
            f"{battery.name} reaches {battery.gun.range_m:,} m, and the target is {metres:,} m away."
        )


def known_enemy(play: Play, side: Side, target: str, *, remembered: bool = False) -> Point | None:
    """Check that the order's giver may name this enemy, and return where it is believed to be."""
    state, setup = play.state, play.setup
    if setup.hidden and play.by != "referee" and target not in state.seen_by(side):
        if remembered and target in state.last_known and setup.side_of[target] != side:
            return state.last_known[target].state.position
        raise Refused("No unit of yours has sighted that target.")
    if target not in setup.unit or setup.side_of[target] == side:
        raise Refused("The target must be an enemy unit.")
    if not state.units[target].in_field:
        raise Refused(f"{play.name(target)} is not in action on the table.")
    return state.units[target].position


@handles(CallFire)
def call_fire(play: Play, order: CallFire) -> None:
    state, setup, battery = play.state, play.setup, free_battery(play, order.battery)
    # A point or a place wins, since a form always sends some target.
    if order.point if setup.map else order.place.strip():
        order = replace(order, target=None)
    shell, target = order.shell, order.target
    rounds = rounds_for(play, battery, shell, order.rounds)
    if overruled := _overrides(play, order):
        play.require_referee("overrule a range, a zone, an aspect or a sighting")
    doctrine = rules.doctrine_of(battery.tech_level, shell)
    if doctrine == "map" and _is_dedicated(state, battery):
        doctrine = "computer"
    if target:
        point = known_enemy(play, battery.side, target, remembered=doctrine == "map")
    else:
        point = point_on_map(play, order.point) if setup.map else None
    if shell == "clgm" and not target:
        raise Refused("A CLGM needs a vehicle to guide on. Name the target.")
    if shell in guns.GUIDED and target and setup.sheet_of[target].kind == "infantry":
        raise Refused(
            f"{play.name(target)} is infantry, against which {guns.shell_name(shell)} rounds are useless."
        )
    # Up to TL12 a point has to be marked, and rounds stray from one where nothing has been sighted.
    marked = target is None and rules.doctrine_of(battery.tech_level, shell) in ("designation", "computer")
    observer = None if doctrine == "map" else _observer(play, battery, order, point, marked)
    start = origin(state, battery, point) if point else None
    measured = (
        terrain.range_m(start, point) if start and point else table_range_m(state, battery, target, observer)
    )
    require_range(battery, measured if order.range_m is None else order.range_m)
    mission = Mission(
        battery.id,
        doctrine,
        shell,
        rounds,
        state.turn,
        observer,
        target,
        place="" if target else order.place.strip(),
        point=point,
        heading=terrain.bearing(start, point) if start and point else 0,
        aspect=order.aspect or "side",
        ranged_turn=state.turn,
        any_range=order.range_m is not None,
        blind=marked and not order.force and not sighted_at(state, observer or "", point),
        plotted=None if setup.map else state.ranges.moves,
    )
    if doctrine == "ranging":
        require_unfired(play, battery)
    play.emit(MissionCalled(mission, listed(overruled) if overruled else ""))
    if doctrine == "ranging":
        _range_in(play, battery, mission, order)
    play.accept()
    volleys.land_if_all_have_fired(play, battery.side)


def _overrides(play: Play, order: CallFire) -> list[str]:
    on_map = bool(play.setup.map)
    given = {
        "range": on_map and order.range_m is not None,
        "the zone": on_map and order.preregistered is not None,
        "modifiers": order.modifier,
        "aspect": order.aspect not in (None, "side"),
        "sighting": order.force,
    }
    return [what for what, overruled in given.items() if overruled]


def _is_dedicated(state: State, battery: Battery) -> bool:
    """It goes back to firing on the map once no vehicle is left to direct it."""
    return any(
        state.units[each.unit].active and not _link_lacks(state, each.unit)
        for each in observers_of(state.setup, battery.id)
    )


def _link_lacks(state: State, unit: str) -> str:
    return link_lacks(has_laser_com(state, unit), computer_of(state, unit))


def _observer(play: Play, battery: Battery, order: CallFire, point: Point | None, marked: bool) -> str:
    state, assigned = play.state, [each.unit for each in observers_of(play.setup, battery.id)]
    if not assigned:
        raise Refused(f"{battery.name} needs a forward observer at TL{battery.tech_level}, and has none.")
    if order.observer and play.own_unit(order.observer) not in assigned:
        raise Refused(f"{play.name(order.observer)} is not an observer for {battery.name}.")
    if marked:
        assigned.sort(key=lambda unit: not sighted_at(state, unit, point))
    reasons = []
    for unit in [order.observer] if order.observer else assigned:
        reason = _link_lacks(state, unit) if rules.doctrine_of(battery.tech_level) == "map" else ""
        if order.force:
            reason = reason or ("" if state.units[unit].active else "is out of action")
        elif marked:
            reason = reason or why_cannot_mark(state, unit, point)
        else:
            reason = reason or why_unseen(state, unit, order.target, point)
        if not reason:
            return unit
        reasons.append(f"{play.name(unit)} {reason}")
    raise Refused(f"No observer can call that for {battery.name}: {'; '.join(reasons[:3])}.")


def _range_in(play: Play, battery: Battery, mission: Mission, order: CallFire) -> None:
    zones, point, side = zones_of(play.state, battery.side), mission.point, battery.side
    registered = order.preregistered
    if registered is None:
        registered = any(
            point and zone.position and terrain.range_m(zone.position, point) <= zone.radius_m
            for zone in zones
        )
    elif registered and not zones and not play.setup.map:
        raise Refused(f"{play.setup.side_name(side)} has no preregistered zone.")
    throw = rules.ranging_throw(registered).with_referees(order.modifier)
    roll, die, error = None, None, rules.ON_TARGET
    # Even a throw that cannot hit is rolled, since the roll says how far off it is.
    if not throw.automatic:
        roll = play.roll(
            "artillery",
            f"{battery.id}/ranging",
            f"{battery.name} fires a ranging round",
            side=side,
            needs=f"needs {throw.needs}+",
            basis=f"{throw.base}+ to hit, and 50 m off for each point under",
            modifiers=throw.modifiers,
        )
        if metres := rules.ranging_error_m(throw, roll):
            title = f"The ranging round is {metres:,} m off. Which way?"
            die = play.roll(
                "artillery", f"{battery.id}/way", title, side=side, dice=1, needs=rules.DIRECTIONS
            )
            error = rules.scatter(metres, die)
    play.emit(RangingRolled(battery.id, throw, roll, die, error))
    _spotting_round(play, battery, replace(mission, error=error))


def _spotting_shell(state: State, battery: Battery, mission: Mission) -> ShellId:
    return "high_explosive" if draw(state, battery, "high_explosive", 1) else mission.shell


def _spotting_round(play: Play, battery: Battery, mission: Mission) -> None:
    shell = _spotting_shell(play.state, battery, mission)
    play.emit(
        VolleyFired(battery.id, shell, {next(iter(draw(play.state, battery, shell, 1))): 1}, ranging=True)
    )
    volleys.drop(
        play, battery, replace(mission, shell=shell), [mission.error], mission.error.words(), ranging=True
    )
    _abort_if_unseen(play, mission)


def _why_lost(state: State, mission: Mission) -> str:
    observer = mission.observer or ""
    reason = why_blind(state, observer, fell_at(mission))
    return f"the fall of shot is out of sight, as {state.setup.name_of[observer]} {reason}" if reason else ""


def _abort_if_unseen(play: Play, mission: Mission) -> None:
    if reason := _why_lost(play.state, mission):
        play.emit(MissionEnded(mission.battery, reason))


def _ranged_mission(play: Play, key: str) -> tuple[Battery, Mission]:
    battery = own_battery(play, key)
    mission = play.state.battery(key).mission
    if mission is None or mission.doctrine != "ranging":
        raise Refused(f"{battery.name} has no mission that is being ranged in.")
    require_phase(play, battery.side, battery.name)
    if mission.ranged_turn == play.state.turn:
        raise Refused(f"{battery.name} has fired already in this phase. The next step comes next turn.")
    if reason := why_silent(play.state, battery) or _why_lost(play.state, mission):
        raise Refused(f"{battery.name} cannot fire: {reason}.")
    return battery, mission


@handles(AdjustFire)
def adjust_fire(play: Play, order: AdjustFire) -> None:
    state, (battery, mission) = play.state, _ranged_mission(play, order.mission)
    rounds_for(play, battery, _spotting_shell(state, battery, mission), None)
    observer, target, last = mission.observer or "", mission.target, fell_at(mission)
    if last and target and not why_unseen(state, observer, target, None):
        # The observer follows a target that has moved, while the fall of shot stays where it was.
        now = geometry.place(state.units[target])
        mission = replace(mission, point=now, error=rules.offset_of(now, mission.heading, last))
    skill = skill_of(play.setup, battery.id, observer)
    shift, most = Offset(order.long_m or 0, order.right_m or 0), rules.most_adjustment_m(skill)
    if order.long_m is None and order.right_m is None:
        shift = rules.best_adjustment(mission.error, skill)
    elif shift.metres > most:
        limit = f"{play.name(observer)} has skill {skill}, and can shift the fire by {most} m"
        raise Refused(f"{limit}. That is {shift.metres:,.0f} m.")
    mission = replace(mission, error=mission.error.plus(shift), ranged_turn=state.turn)
    _require_reach(state, battery, mission)
    play.accept()
    play.emit(FireAdjusted(mission, shift))
    _spotting_round(play, battery, mission)
    volleys.land_if_all_have_fired(play, battery.side)


def _require_reach(state: State, battery: Battery, mission: Mission) -> None:
    """A mission that was in range when it was called cannot be walked, or carried, far out of it."""
    if mission.point and not mission.any_range:
        require_range(battery, terrain.range_m(origin(state, battery, mission.point), mission.point))


@handles(FireForEffect)
def fire_for_effect(play: Play, order: FireForEffect) -> None:
    battery, mission = _ranged_mission(play, order.mission)
    if not may_fire_for_effect(play.state, mission):
        turn = mission.called_turn + rules.TURNS_BEFORE_EFFECT
        raise Refused(f"This phase is for adjustment. Fire for effect can be called from turn {turn}.")
    shell = order.shell or mission.shell
    if shell in guns.GUIDED:
        raise Refused(
            f"{guns.shell_name(shell)} rounds need a laser designator, and so a mission of their own."
        )
    rounds = rounds_for(play, battery, shell, order.rounds or mission.rounds)
    _require_reach(play.state, battery, mission)
    due = volleys.Due(replace(mission, shell=shell, rounds=rounds), order.length_m, order.degrees)
    volleys.fire(play, battery.side, [due])


@handles(AbortMission)
def abort_mission(play: Play, order: AbortMission) -> None:
    battery = own_battery(play, order.mission)
    if play.state.battery(battery.id).mission is None:
        raise Refused(f"{battery.name} has no mission.")
    play.emit(MissionEnded(battery.id, "it is called off"))
    play.accept()
    volleys.land_if_all_have_fired(play, battery.side)


def open_phase(play: Play, side: Side) -> None:
    """Rally, drop the missions that cannot go on, and land those that are due."""
    state, due = play.state, []
    for battery in play.setup.batteries.values():
        if battery.side != side:
            continue
        if state.battery(battery.id).silenced and guns_left(state, battery):
            counter_hits.check_nerve(play, battery, "rally")
        mission = state.battery(battery.id).mission
        if mission is None:
            continue
        if mission.doctrine != "ranging":
            due.append(volleys.Due(mission))
        elif not guns_left(state, battery):
            play.emit(MissionEnded(battery.id, "its guns are out of action"))
        else:
            _abort_if_unseen(play, mission)
    volleys.fire(play, side, due)
