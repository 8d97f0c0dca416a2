"""Direct fire: which weapon at which target, by the exact odds of the exchange."""

from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

from combat.computer.advice import FACES, Advice
from combat.computer.situation import Situation, place
from combat.engine.commands import DeclareFire, Fire
from combat.engine.player.cards import UnitView
from combat.engine.player.terms import Phase
from combat.rules import movement, terrain
from combat.rules.fire import duel, gunnery
from combat.rules.fire.duel import Fighter
from combat.rules.fire.shots import Volley
from combat.rules.odds.exact import exchange_odds
from combat.rules.profile import Aspect, Profile, Stance, Weapon
from combat.rules.sighting import SEARCH_ARC_DEGREES
from hulldown.core.formats import format_distance, format_percent

_TARGETS_WEIGHED = 5
# The least chance that is worth a shot, and worth giving away an ambush.
_WORTH_A_SHOT, _WORTH_AN_AMBUSH = 0.01, 0.1
# The least that it must stand to gain for what it risks, once seen and while hidden.
_ODDS_ONCE_SEEN, _ODDS_FROM_HIDING = 0.35, 0.8


class Shot(NamedTuple):
    firer: UnitView
    target: UnitView
    weapon: Weapon
    range_m: int
    aspect: Aspect
    # The chances that the exchange disables the target, and the firer.
    wins: float
    loses: float

    @property
    def order(self) -> Fire:
        return Fire(self.firer.id, self.target.id, weapon=self.weapon.key)


def attacks(situation: Situation) -> list[Advice]:
    """One for each unit that has a good one. A unit whose target falls first chooses again."""
    firers = filter(situation.commands, situation.own)
    options = [shots for unit in firers if unit.may_fire and (shots := _worthwhile(situation, unit))]
    options.sort(key=lambda shots: -max(shot.wins - shot.loses for shot in shots))
    standing: dict[str, float] = {}
    chosen = []
    for shots in options:
        if situation.judgement.weighs_odds:
            shots.sort(key=lambda shot: -standing.get(shot.target.id, 1) * _worth(situation, shot))
        if shot := next((each for each in shots if not situation.view.why_not(each.order)), None):
            standing[shot.target.id] = standing.get(shot.target.id, 1) * (1 - shot.wins)
            chosen.append(shot)
    if not chosen:
        return []
    order = DeclareFire(tuple(shot.order for shot in chosen)) if len(chosen) > 1 else chosen[0].order
    return [Advice(order, _why(chosen))]


def _worth(situation: Situation, shot: Shot) -> float:
    there = place(shot.target)
    holds = any(
        each.position and terrain.range_m(there, each.position) <= each.radius_m
        for each in situation.view.objectives
    )
    prize = (1 if shot.target.kind == "vehicle" else 0.6) * (1.4 if holds else 1)
    # The 1 keeps it positive, so that a target already under fire always ranks lower.
    return shot.wins * prize * (1 + shot.wins - shot.loses)


def _worthwhile(situation: Situation, unit: UnitView) -> list[Shot]:
    view, own = situation.view, unit.state
    targets = [target for each in view.targets(unit.id) if (target := view.units[each]).state.active]
    shots = [shot for target in targets[:_TARGETS_WEIGHED] for shot in _shots(situation, unit, target)]
    if not situation.judgement.weighs_odds:
        return [shot for shot in shots if shot.wins]
    quiet = not situation.is_spotted(unit)
    hidden = quiet and own.cover and not own.travel.speed_kph and not view.conditions.everyone_sees
    has_time = view.turn_limit is None or view.turn < view.turn_limit - 1
    if hidden and has_time and situation.judgement.knows_tricks:
        least, odds = _WORTH_AN_AMBUSH, _ODDS_FROM_HIDING
    else:
        least, odds = _WORTH_A_SHOT, _ODDS_ONCE_SEEN * (view.turn != view.turn_limit)
    return [shot for shot in shots if shot.wins >= max(least, odds * shot.loses)]


def _shots(situation: Situation, unit: UnitView, target: UnitView) -> Iterator[Shot]:
    profile, options, fired = unit.profile, situation.view.options, unit.state.attacked_with
    assert profile is not None
    range_m = terrain.range_m(place(unit), place(target), situation.terrain.map.grid)
    own = _fighter(situation, unit, profile, target)
    theirs = [_fighter(situation, target, each, unit) for each in situation.profiles_of(target)]
    can_reply = situation.view.phase is not Phase.FREE_ROUND and _bears(target, unit)
    replies: list[Volley] = []
    for weapon in profile.weapons:
        if ("main" if weapon.main else weapon.key) in fired or range_m > weapon.max_range_m:
            continue
        if weapon.kind == "automatic" and not weapon.main and target.kind == "vehicle" and not target.sheet:
            continue
        replies = replies or [
            _reply(each, own, range_m, situation) if can_reply else Volley() for each in theirs
        ]
        odds = [
            exchange_odds(duel.aim(own._replace(weapon=weapon.key), each, range_m, options), reply, options)
            for each, reply in zip(theirs, replies, strict=True)
        ]
        wins = fmean([each.first_ways / each.total for each in odds])
        loses = fmean([each.second_ways / each.total for each in odds])
        yield Shot(unit, target, weapon, range_m, theirs[0].aspect, wins, loses)


def _reply(enemy: Fighter, own: Fighter, range_m: int, situation: Situation) -> Volley:
    weapons = enemy.profile.weapons
    key = weapons[0].key if weapons and not weapons[0].main else None
    return duel.aim(enemy._replace(aspect="front", weapon=key), own, range_m, situation.view.options)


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


def _why(shots: list[Shot]) -> str:
    best = shots[0]
    sentence = (
        f"{best.firer.label} sees {best.target.label}'s {FACES[best.aspect]} "
        f"at {format_distance(best.range_m)}: "
        f"{format_percent(best.wins)} to knock it out with its {best.weapon.name}"
    )
    if best.target.sheet is None:
        sentence += ", on a guess at its armor"
    others = [f"{shot.firer.label} at {shot.target.label}" for shot in shots[1:]]
    return f"{sentence}; then {', '.join(others)}." if others else f"{sentence}."
