"""Missions that are due: the guns fire, the enemy thins the shells out, and the rest come down."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from combat.engine.actions.artillery import bursts, counter_hits, interception
from combat.engine.actions.play import Play
from combat.engine.events.falls import RoundsFell
from combat.engine.events.missions import (
    DesignationLost,
    MissionEnded,
    VolleyFired,
    VolleysAloft,
    VolleysArrived,
    aim_of,
)
from combat.engine.model.artillery import Battery, Fall, Flight, Mission
from combat.engine.model.basics import ENEMY, Side
from combat.engine.model.state import State
from combat.engine.queries import geometry
from combat.engine.queries.batteries import draw, may_fire_for_effect, why_silent
from combat.engine.queries.defenses import energy_gun
from combat.engine.queries.locating import why_cannot_locate
from combat.engine.queries.observers import sighted_at, why_cannot_mark, why_unseen
from combat.rules.artillery import fall as rules
from combat.rules.artillery import guns
from combat.rules.artillery.counter import SATELLITE_TECH_LEVEL
from combat.rules.artillery.fall import ON_TARGET, Offset
from combat.rules.fire import gunnery
from combat.rules.profile import Stance


class Due(NamedTuple):
    """A mission to be fired now, with the line for fire for effect."""

    mission: Mission
    length_m: int = 0
    degrees: float = 0


def _why_astray(state: State, battery: Battery, mission: Mission) -> str:
    """Why each of a mission's rounds deviates, if they do."""
    observer, target, name = mission.observer, mission.target, state.setup.name_of
    if mission.doctrine != "designation":
        return f"{name[observer]} had sighted no target there" if mission.blind and observer else ""
    if observer is None:
        return "nobody is designating"
    reason = (
        why_unseen(state, observer, target, None)
        if target
        else why_cannot_mark(state, observer, mission.point)
    )
    if reason:
        return f"{name[observer]} {reason}"
    target = target or sighted_at(state, observer, mission.point)
    if target is None:
        return f"{name[observer]} has sighted no target there"
    aerosol = geometry.aerosol_on(state, geometry.line(state, observer, target), target)
    blinded = gunnery.blinds_designator(
        state.setup.sheet_of[target].profile, Stance(aerosol=aerosol), battery.tech_level
    )
    return "the laser will not hold on its target" if blinded else ""


def fire(play: Play, side: Side, missions: Sequence[Due]) -> None:
    """All of a phase's volleys are one pool for the enemy's defenses, so these may wait for the rest."""
    play.accept()
    state, flying = play.state, []
    for mission, length_m, degrees in missions:
        battery = play.setup.batteries[mission.battery]
        drawn = draw(state, battery, mission.shell, mission.rounds)
        if drawn:
            play.emit(VolleyFired(battery.id, mission.shell, drawn))
            flying.append(Flight(mission, sum(drawn.values()), length_m, degrees))
        lack = why_silent(state, battery) or f"it has no {guns.shell_name(mission.shell)} left"
        play.emit(MissionEnded(battery.id, "" if drawn else lack))
    if not _more_may_join(state, side):
        land(play, flying)
    elif flying:
        play.emit(VolleysAloft(tuple(flying)))


def _more_may_join(state: State, side: Side) -> bool:
    """With secret forces it must seem that the enemy could have defenses."""
    setup = state.setup
    sheets = (setup.sheet_of[unit] for unit in setup.forces[ENEMY[side]])
    if not (setup.secret_forces or any(sheet.point_defense or energy_gun(sheet) for sheet in sheets)):
        return False
    return any(_may_yet_fire(state, battery) for battery in setup.batteries.values() if battery.side == side)


def _may_yet_fire(state: State, battery: Battery) -> bool:
    """Whether it could still be ordered to fire a volley that lands in this phase."""
    now = state.battery(battery.id)
    if now.fired_turn == state.turn or why_silent(state, battery):
        return False
    if mission := now.mission:
        return mission.doctrine == "ranging" and may_fire_for_effect(state, mission)
    heard = [state.battery(key) for key in state.heard if state.setup.batteries[key].side != battery.side]
    findable = any(enemy.fix or now.searched_turn != state.turn for enemy in heard)
    return findable and battery.tech_level < SATELLITE_TECH_LEVEL and not why_cannot_locate(state, battery)


def land_if_all_have_fired(play: Play, side: Side) -> None:
    if play.state.flights and play.state.phase.side == side and not _more_may_join(play.state, side):
        land(play)


def land(play: Play, just_fired: Sequence[Flight] = ()) -> None:
    """These and all that are in the air already. The enemy's guns have to share themselves out."""
    state, batteries = play.state, play.setup.batteries
    flights = [*state.flights, *just_fired]
    if not flights:
        return
    if state.flights:
        play.emit(VolleysArrived())
    leader = batteries[flights[0].mission.battery]
    shells = [flight.mission.shell for flight in flights for _ in range(flight.rounds)]
    destroyed, first = interception.thin_out(play, ENEMY[leader.side], shells, f"{leader.id}/flight"), 0
    # Whether each laser holds is settled before any round bursts, since they all arrive at once.
    astray = [_why_astray(state, batteries[flight.mission.battery], flight.mission) for flight in flights]
    for flight, reason in zip(flights, astray, strict=True):
        battery = batteries[flight.mission.battery]
        arriving = [number for number in range(flight.rounds) if first + number not in destroyed]
        first += flight.rounds
        if arriving and flight.mission.enemy_battery:
            counter_hits.arrive(play, battery, flight.mission, len(arriving))
        elif arriving:
            _arrive(play, battery, flight, arriving, reason)


def _arrive(play: Play, battery: Battery, flight: Flight, arriving: list[int], lost: str) -> None:
    mission, fired, state = flight.mission, flight.rounds, play.state
    target = mission.target if mission.target and state.units[mission.target].on_table else None
    if mission.doctrine == "ranging":
        line = rules.along_line(mission.error, fired, flight.length_m, flight.degrees)
        offsets = [line[number] for number in arriving]
        drop(play, battery, mission, offsets, rules.line_pattern(offsets))
    elif lost:
        play.emit(DesignationLost(battery.id, lost))
        offsets = [_deviate(play, battery, number, fired) for number in arriving]
        drop(play, battery, mission, offsets, rules.pattern(offsets))
    elif target and mission.shell == "clgm":
        fall = _fall(play, battery, mission, len(arriving), f"on {play.name(target)}")
        position = state.units[target].position
        play.emit(RoundsFell(fall, (position,) if position else ()))
        if state.units[target].active:
            bursts.affect(play, fall, {target: len(arriving)}, f"{battery.id}/effect")
    else:
        follows = bool(target) and mission.doctrine == "designation"
        if follows and target:
            mission = replace(mission, point=state.units[target].position)
        drop(play, battery, mission, [ON_TARGET] * len(arriving), "on target", follows=follows)


def _deviate(play: Play, battery: Battery, number: int, fired: int) -> Offset:
    key, what = f"{battery.id}/deviation/{number}", f"round {number + 1} of {fired} from {battery.name}"
    far = play.roll(
        "artillery", key, f"How far off is {what}?", side=battery.side, dice=1, needs="half a die × 50 m"
    )
    way = play.roll(
        "artillery",
        f"{key}/way",
        f"Which way is {what} off?",
        side=battery.side,
        dice=1,
        needs=rules.DIRECTIONS,
    )
    return rules.scatter(rules.deviation_m(far), way)


def _fall(play: Play, battery: Battery, mission: Mission, rounds: int, where: str) -> Fall:
    reach = guns.reach_m(battery.gun, mission.shell, play.setup.charts)
    return Fall(battery.side, mission.shell, battery.tech_level, rounds, reach, where, mission.aspect)


def _has_moved(state: State, mission: Mission) -> bool:
    """At the table, whether its target has moved since the mission was called."""
    target = mission.target or ""
    if mission.plotted is None:
        return bool(state.units[target].travel.speed_kph)
    return state.ranges.moved.get(target, 0) > mission.plotted


def drop(
    play: Play,
    battery: Battery,
    mission: Mission,
    offsets: list[Offset],
    pattern: str,
    *,
    follows: bool = False,
    ranging: bool = False,
) -> None:
    """Bring rounds down about the mission's point. If it `follows`, that is wherever its target is now."""
    state, aim = play.state, aim_of(play.state, mission)
    own = state.units[mission.target] if mission.target else None
    there = own is not None and own.in_field and (follows or not _has_moved(state, mission))
    # On a map the target may be out of sight, and the words must not say whether it has moved.
    if own and not there and not play.setup.map:
        aim, pattern = f"where {aim} was", pattern.replace("on target", "on the spot")
    fall = _fall(play, battery, mission, len(offsets), f"{pattern} (aimed at {aim})")
    close = sum(offset.metres <= fall.reach_m for offset in offsets) if there else 0
    if mission.shell == "anti_tank_bomblet" and there:
        close = sum(offset == ON_TARGET or -offset.long_m >= abs(offset.right_m) for offset in offsets)
    fall = replace(
        fall,
        each=close or (len(offsets) if len(set(offsets)) == 1 else 1),
        likely=(mission.target,) if close and mission.target else (),
        ranging=battery.id if ranging else None,
    )
    point = mission.point
    points = [rules.point_of(point, mission.heading, offset) for offset in offsets] if point else []
    bursts.land(play, fall, points, mission.heading, f"{battery.id}/{'ranging' if ranging else 'effect'}")
