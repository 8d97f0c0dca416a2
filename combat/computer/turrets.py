"""Keeping turrets on the enemy."""

from combat.computer.advice import Advice
from combat.computer.situation import Situation, place
from combat.engine.commands import Traverse
from combat.engine.player.cards import UnitView
from combat.rules import movement, terrain
from combat.rules.sighting import in_search_arc

_STEP = 45
_NEAREST = 6


def towards(unit: UnitView, bearing: float, facing: float, limit: int | None = None) -> int | None:
    """The turret's nearest setting to a compass bearing that it can reach, or None to leave it."""
    own = unit.state
    if not (unit.sheet and unit.sheet.has_turret):
        return None
    most = (limit or movement.traverse_limit(damaged=own.harm.turret_damaged)) - own.traversed
    swing = round(movement.signed_angle(bearing - facing - own.turret) / _STEP) * _STEP
    swing = max(-most, min(swing, most))
    return (own.turret + swing) % 360 if swing and most > 0 else None


def track(situation: Situation) -> list[Advice]:
    view, enemies = situation.view, situation.in_sight
    advice = []
    for unit in filter(situation.commands, situation.own) if enemies else ():
        here, own, sighted = place(unit), unit.state, view.sighted(unit.id)
        watched = [enemy for enemy in enemies if enemy.id in sighted] or enemies
        near = sorted(watched, key=lambda enemy: terrain.distance(here, place(enemy)))[:_NEAREST]
        bearing = terrain.bearing(here, place(near[0]))
        # A turret that has an enemy in its arc is better left there than turned to one that may be hidden.
        bearings = (terrain.bearing(here, place(enemy)) for enemy in near if enemy.id in sighted)
        if any(in_search_arc(each, own.facing + own.turret) for each in bearings):
            continue
        # Further than one step costs movement, which is worth it only for an enemy in its own sight.
        for limit in (None, _STEP) if near[0].id in sighted else (_STEP,):
            turret = towards(unit, bearing, own.facing, limit)
            if turret is not None and not view.why_not(order := Traverse((unit.id,), turret)):
                advice.append(Advice(order, f"{unit.label} turns its turret towards {near[0].label}."))
                break
    return advice
