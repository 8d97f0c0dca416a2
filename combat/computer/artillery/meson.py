"""Meson guns, which need no line of sight and spare nothing within their burst."""

from collections.abc import Iterator

from combat.computer.advice import Advice
from combat.computer.maneuver.reckoning import still_there
from combat.computer.situation import Situation, place
from combat.engine.commands import FireMeson
from combat.engine.player.cards import UnitView
from combat.rules import terrain
from combat.rules.artillery.guns import MESON_RADIUS_M

_TARGETS_WEIGHED = 12
SAFETY_M = 10
_WORTH_A_SHOT_BLIND = 0.4


def meson_fire(situation: Situation) -> Iterator[Advice]:
    """Each gun's targets, best first."""
    for unit in situation.own:
        weapons = unit.sheet.profile.weapons if unit.sheet else ()
        if unit.state.fired_turn != situation.view.turn and any(each.kind == "meson" for each in weapons):
            yield from _shots(situation, unit)


def _shots(situation: Situation, unit: UnitView) -> Iterator[Advice]:
    judgement = situation.judgement
    known = situation.enemies if judgement.knows_tricks else situation.in_sight
    likely = [enemy for enemy in known if still_there(enemy) >= _WORTH_A_SHOT_BLIND]
    near = sorted(likely, key=lambda enemy: terrain.distance(place(unit), place(enemy)))[:_TARGETS_WEIGHED]
    if judgement.weighs_odds:
        near.sort(key=lambda enemy: -sum(map(still_there, around(enemy, likely))))
    for enemy in near:
        if not around(enemy, situation.own, SAFETY_M):
            seen = enemy.age is None
            order = FireMeson(unit.id, enemy.id) if seen else FireMeson(unit.id, point=place(enemy))
            aim = enemy.label if seen else f"where {enemy.label} was last seen"
            yield Advice(
                order, f"{unit.label} fires its meson gun at {aim}, since no armor or ground stops it."
            )


def around(middle: UnitView, units: list[UnitView], margin_m: int = 0) -> list[UnitView]:
    return [
        unit for unit in units if terrain.range_m(place(middle), place(unit)) <= MESON_RADIUS_M + margin_m
    ]
