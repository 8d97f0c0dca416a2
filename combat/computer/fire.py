"""Direct fire: whether to open it, and with which weapon at which targets."""

from collections import defaultdict

from combat.computer.advice import FACES, Advice, roughly
from combat.computer.shots import Shot, as_a_share, shots_at
from combat.computer.situation import Situation, place
from combat.engine.commands import DeclareFire, Fire, Target
from combat.engine.player.cards import UnitView
from combat.rules import terrain
from combat.rules.fire import gunnery
from hulldown.core.formats import format_percent

_TARGETS_WEIGHED = 5
# The least chance that is worth a shot, and worth giving away an ambush.
_WORTH_A_SHOT, _WORTH_AN_AMBUSH = 0.01, 0.15
# The least that it must stand to gain for what it risks, once seen and while hidden.
_ODDS_ONCE_SEEN, _ODDS_FROM_HIDING = 0.35, 0.8
_WORTH_SPLITTING = 0.1
_TURNS_TO_LIE_LOW = 2

# By enemy: the chance that it is still fighting after the attacks chosen so far.
Standing = dict[str, float]


def attacks(situation: Situation) -> list[Advice]:
    """One for each unit that has a good one. A unit whose target falls first chooses again."""
    firers = filter(situation.commands, situation.own)
    options = [shots for unit in firers if unit.may_fire and (shots := _worthwhile(situation, unit))]
    options.sort(key=lambda shots: -max(shot.wins - shot.loses for shot in shots))
    standing: Standing = defaultdict(lambda: 1.0)
    chosen = []
    for shots in options:
        if situation.judgement.weighs_odds:
            shots.sort(key=lambda shot: -standing[shot.target.id] * _worth(situation, shot))
        if attack := _best_attack(situation, shots, standing):
            chosen.append(attack)
            for shot in attack:
                standing[shot.target.id] *= 1 - shot.wins
    if not chosen:
        return []
    orders = tuple(map(_order, chosen))
    return [Advice(DeclareFire(orders) if len(orders) > 1 else orders[0], _why(chosen))]


def _worthwhile(situation: Situation, unit: UnitView) -> list[Shot]:
    view, own = situation.view, unit.state
    targets = [target for each in view.targets(unit.id) if (target := view.units[each]).state.active]
    shots = [shot for target in targets[:_TARGETS_WEIGHED] for shot in shots_at(situation, unit, target)]
    if not situation.judgement.weighs_odds:
        return [shot for shot in shots if shot.wins]
    still = own.cover and not own.travel.speed_kph and not situation.is_spotted(unit)
    has_time = view.turn_limit is None or view.turn + _TURNS_TO_LIE_LOW <= view.turn_limit
    if still and has_time and situation.judgement.knows_tricks and not view.conditions.everyone_sees:
        least, odds = _WORTH_AN_AMBUSH, _ODDS_FROM_HIDING
    else:
        least, odds = _WORTH_A_SHOT, _ODDS_ONCE_SEEN * (view.turn != view.turn_limit)
    return [shot for shot in shots if shot.wins >= max(least, odds * shot.loses)]


def _worth(situation: Situation, shot: Shot) -> float:
    there = place(shot.target)
    holds = any(
        each.position and terrain.range_m(there, each.position) <= each.radius_m
        for each in situation.view.objectives
    )
    prize = (1 if shot.target.kind == "vehicle" else 0.6) * (1.4 if holds else 1)
    # The 1 keeps it positive, so that a target already under fire always ranks lower.
    return shot.wins * prize * (1 + shot.wins - shot.loses)


def _best_attack(situation: Situation, shots: list[Shot], standing: Standing) -> list[Shot]:
    """The first of these that is legal, sharing its fire with the next few if that would score more."""
    view = situation.view
    first = next((shot for shot in shots if not view.why_not(_order([shot]))), None)
    if first is None or not situation.judgement.knows_tricks:
        return [first] if first else []
    alike = [first, *(shot for shot in shots if shot.weapon is first.weapon and shot is not first)]
    most = min(gunnery.most_targets(first.exchanges[0].own.profile, first.weapon), first.shots, len(alike))

    def score(attack: list[Shot]) -> float:
        return sum(standing[shot.target.id] * (shot.wins - shot.loses) for shot in attack)

    best = [first]
    for count in range(2, most + 1):
        shares = reversed(gunnery.shared_evenly(first.shots, count))
        split = [
            as_a_share(shot, share, count, view.options, view.charts)
            for shot, share in zip(alike, shares, strict=False)
        ]
        if score(split) < score(best) + _WORTH_SPLITTING or view.why_not(_order(split)):
            break
        best = split
    return best


def _order(attack: list[Shot]) -> Fire:
    first, *others = attack
    more = tuple(Target(shot.target.id, shot.shots) for shot in others)
    shots = first.shots if others else None
    return Fire(first.firer.id, first.target.id, weapon=first.weapon.key, shots=shots, more=more)


def _why(attacks: list[list[Shot]]) -> str:
    best, *others = (shot for attack in attacks for shot in attack)
    sentence = (
        f"{best.firer.label} sees {best.target.label}'s {FACES[best.aspect]} "
        f"at {roughly(best.range_m)}: "
        f"{format_percent(best.wins)} to knock it out with its {best.weapon.name}"
    )
    if best.target.sheet is None:
        sentence += ", on a guess at its armor"
    then = [f"{shot.firer.label} at {shot.target.label}" for shot in others]
    return f"{sentence}; then {', '.join(then)}." if then else f"{sentence}."
