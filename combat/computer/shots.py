"""The exact odds of each shot that a unit could take, against the enemy's sheet or the guesses at it."""

from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

from msgspec.structs import replace

from afvdesign.rules.charts import Charts
from afvdesign.rules.charts.options import RulesOptions
from combat.computer.artillery.meson import SAFETY_M, around
from combat.computer.situation import Situation, place
from combat.engine.player.cards import UnitView
from combat.engine.player.terms import Phase
from combat.rules import movement, terrain
from combat.rules.fire import duel, gunnery
from combat.rules.fire.duel import Fighter
from combat.rules.fire.shots import Volley
from combat.rules.odds.exact import exchange_odds
from combat.rules.profile import Aspect, Profile, Stance, Weapon
from combat.rules.sighting import SEARCH_ARC_DEGREES


class Exchange(NamedTuple):
    """Against one of the things that the target may be."""

    own: Fighter
    enemy: Fighter
    volley: Volley
    reply: Volley


class Shot(NamedTuple):
    firer: UnitView
    target: UnitView
    weapon: Weapon
    range_m: int
    exchanges: tuple[Exchange, ...]
    # The chances that the exchange disables the target, and the firer.
    wins: float
    loses: float

    @property
    def aspect(self) -> Aspect:
        return self.exchanges[0].enemy.aspect

    @property
    def shots(self) -> int:
        return self.exchanges[0].volley.shots


def shots_at(situation: Situation, unit: UnitView, target: UnitView) -> Iterator[Shot]:
    profile, options, fired = unit.profile, situation.view.options, unit.state.attacked_with
    assert profile is not None
    charts = situation.view.charts
    range_m = terrain.range_m(place(unit), place(target), situation.terrain.map.grid)
    unknown_armor = target.kind == "vehicle" and not target.sheet
    weapons = [
        weapon
        for weapon in profile.weapons
        if ("main" if weapon.main else weapon.key) not in fired and range_m <= weapon.max_range_m
        if weapon.main or weapon.kind != "automatic" or not unknown_armor
        if weapon.kind != "meson" or not around(target, situation.own, SAFETY_M)
    ]
    if not weapons:
        return
    own, seen = _fighter(situation, unit, profile, target), _fighter(situation, target, profile, unit)
    enemies = [seen._replace(profile=each) for each in situation.profiles_of(target)]
    can_reply = situation.view.phase is not Phase.FREE_ROUND and _bears(target, unit)
    replies = [_reply(enemy, own, range_m, options, charts) if can_reply else Volley() for enemy in enemies]
    for weapon in weapons:
        armed = own._replace(weapon=weapon.key)
        exchanges = tuple(
            Exchange(armed, enemy, duel.aim(armed, enemy, range_m, options, charts), reply)
            for enemy, reply in zip(enemies, replies, strict=True)
        )
        yield Shot(unit, target, weapon, range_m, exchanges, *_chances(exchanges, options))


def as_a_share(shot: Shot, shots: int, targets: int, options: RulesOptions, charts: Charts) -> Shot:
    """The same, with so many of its shots, and its computer shared among so many targets."""

    def shared(exchange: Exchange) -> Exchange:
        own, enemy, volley, _ = exchange
        figures = (
            own.profile,
            shot.weapon,
            own.stance,
            enemy.profile,
            enemy.stance,
            shot.range_m,
            options,
            charts,
        )
        throw = gunnery.to_hit(*figures, targets=targets) or volley.throw
        return exchange._replace(volley=replace(volley, shots=min(shots, volley.shots), throw=throw))

    exchanges = tuple(map(shared, shot.exchanges))
    wins, loses = _chances(exchanges, options)
    return shot._replace(exchanges=exchanges, wins=wins, loses=loses)


def _chances(exchanges: tuple[Exchange, ...], options: RulesOptions) -> tuple[float, float]:
    odds = [exchange_odds(each.volley, each.reply, options) for each in exchanges]
    return (
        fmean([each.first_ways / each.total for each in odds]),
        fmean([each.second_ways / each.total for each in odds]),
    )


def _reply(enemy: Fighter, own: Fighter, range_m: int, options: RulesOptions, charts: Charts) -> Volley:
    weapons = enemy.profile.weapons
    key = weapons[0].key if weapons and not weapons[0].main else None
    return duel.aim(enemy._replace(aspect="front", weapon=key), own, range_m, options, charts)


def _bears(unit: UnitView, other: UnitView) -> bool:
    pointing = unit.state.facing + unit.state.turret
    return unit.kind != "vehicle" or terrain.in_arc(place(unit), pointing, place(other), SEARCH_ARC_DEGREES)


def _fighter(situation: Situation, unit: UnitView, profile: Profile, other: UnitView) -> Fighter:
    own, here, there = unit.state, place(unit), place(other)
    hull_down = own.defilade == "hull" and situation.terrain.ground(here).shields_from(here, there)
    # How much of a move was in view is not known, so half is assumed.
    in_view_m = own.travel.speed_kph * movement.METRES_PER_MP // movement.KPH_PER_MP // 2
    landed = unit.suspension == "anti_gravity" and own.altitude == "grounded"
    stance = Stance(own.travel.speed_kph, own.altitude, own.pop_up, hull_down, 0 if landed else in_view_m)
    aspect = gunnery.aspect_shown(terrain.off_bow(here, own.facing, there), situation.view.options)
    return Fighter(profile, aspect, stance)
