"""Meson guns."""

import dataclasses

from msgspec.structs import replace

from combat.engine.actions import losses
from combat.engine.actions.artillery import bursts, missions
from combat.engine.actions.play import Play, handles
from combat.engine.commands import FireMeson, Target
from combat.engine.events.falls import MesonFired
from combat.engine.events.missions import spot
from combat.engine.model.artillery import Fall
from combat.engine.model.basics import Point, Refused, Side
from combat.engine.model.state import State
from combat.engine.queries import engagement, geometry
from combat.engine.queries.batteries import has_laser_com, meson_gun, why_no_meson
from combat.rules import terrain
from combat.rules.artillery.guns import MESON_RADIUS_M
from combat.rules.dice import Throw
from combat.rules.fire import gunnery
from combat.rules.profile import HALTED, Weapon


@handles(FireMeson)
def fire_meson(play: Play, order: FireMeson) -> None:
    if order.point and play.setup.map:
        order = replace(order, target=None)
    state, setup, unit, target = play.state, play.setup, play.own_unit(order.unit), order.target
    side, name, weapon = setup.side_of[unit], play.name(unit), meson_gun(setup.sheet_of[unit])
    missions.require_phase(play, side, name)
    if (reason := why_no_meson(state, unit)) or weapon is None:
        raise Refused(f"{name} {reason}.")
    overruled = bool(order.modifier or (setup.map and order.range_m is not None))
    if overruled:
        play.require_referee("overrule a range or add a modifier")
    if not (target or setup.map):
        raise Refused("Name the meson gun's target.")
    point = missions.known_enemy(play, side, target) if target else missions.point_on_map(play, order.point)
    if target not in state.seen_by(side) and not has_laser_com(state, unit):
        raise Refused(
            f"{name} needs a friend who has sighted the target, or a Laser-Com unit for satellite data."
        )
    metres, throw = _meson_throw(state, unit, weapon, order, point)
    if throw is None:
        raise Refused(f"The meson gun reaches {weapon.max_range_m:,} m, and the target is {metres:,} m away.")
    aim = play.name(target) if target else f"the point {spot(point or (0, 0))}"
    if reason := _why_out_of_arc(state, unit, weapon, order):
        raise Refused(f"{name} cannot fire at {aim}: {reason}.")
    play.accept()
    throw = throw.with_referees(order.modifier)
    hit, roll = play.throw(
        "artillery", f"{unit}/meson", f"{name} fires its meson gun at {aim}", throw, side=side
    )
    play.emit(MesonFired(unit, aim, metres, throw, roll, hit, overruled))
    if hit:
        if target:
            losses.destroy(play, target, by=unit, tech_level=weapon.tech_level)
        annihilate(play, side, weapon.tech_level, aim, point)


def _why_out_of_arc(state: State, unit: str, weapon: Weapon, order: FireMeson) -> str:
    """It fires directly, so it must bear and elevate just as in a fire phase."""
    if order.target:
        parties = engagement.parties(state, unit, Target(order.target, range_m=order.range_m))
        return engagement.why_silent(state, *parties, weapon, replying=False)
    own = state.units[unit]
    bearing = terrain.bearing(geometry.place(own), order.point or (0, 0)) - own.facing
    return "" if geometry.bears_on(state, unit, bearing) else f"{weapon.name} does not bear"


def _meson_throw(
    state: State, unit: str, weapon: Weapon, order: FireMeson, point: Point | None
) -> tuple[int, Throw | None]:
    profile, target = engagement.fighting_profile(state, unit), order.target
    if target:
        party, other = engagement.parties(state, unit, Target(target, range_m=order.range_m))
        # Mesons ignore the ground, so nothing is hull down to them.
        metres, aimed, stance = (
            party.line.range_m,
            other.profile,
            dataclasses.replace(other.stance, hull_down=False),
        )
        direct = state.has_sighted(unit, target) and not party.line.blocker
    else:
        measured = terrain.range_m(geometry.place(state.units[unit]), point or (0, 0))
        metres, aimed, stance, direct = (
            measured if order.range_m is None else order.range_m,
            profile,
            HALTED,
            False,
        )
    if not direct:
        profile, stance = (
            dataclasses.replace(profile, sensors=()),
            dataclasses.replace(stance, moved_in_view_m=0),
        )
    return metres, gunnery.to_hit(
        profile, weapon, HALTED, aimed, stance, metres, state.setup.options, state.setup.charts
    )


def annihilate(play: Play, side: Side, tech_level: int, aim: str, point: Point | None) -> None:
    fall = Fall(side, "meson", tech_level, 1, MESON_RADIUS_M, aim)
    bursts.land(play, fall, [point] if point else [], 0, "meson")
