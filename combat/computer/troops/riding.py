"""When to board a carrier, and when to get out.

Boarding needs much more quiet and distance than staying aboard does, so that nobody climbs in and out.
"""

import math
from collections.abc import Iterator

from combat.computer.advice import Advice
from combat.computer.choosing import first_legal
from combat.computer.situation import Situation, place
from combat.engine.commands import Disembark, Embark
from combat.engine.player.cards import UnitView
from combat.rules import terrain
from combat.rules.artillery import infantry

# Beyond the edge of the nearest objective.
_GETS_OUT_WITHIN_M, _RIDES_BEYOND_M = 100, 600
_QUIET_TURNS = 3
_CARRIERS_TRIED = 4


def before_deploying(situation: Situation) -> list[Advice]:
    view, side = situation.view, situation.side
    if not view.moves_on(side) and (unhitched := first_legal(view, _unhitching(situation))):
        return unhitched
    # A defender is where it wants to be already, and so is a unit that the set-up has put outside the zone.
    squads = [
        unit
        for unit in (_walkers(situation) if side != view.defender else ())
        if view.moves_on(side) or terrain.in_zone(situation.terrain, side, place(unit))
    ]
    return first_legal(view, _boarding(situation, squads, None))


def before_moving(situation: Situation) -> list[Advice]:
    view = situation.view
    riders = [unit for unit in situation.force if unit.state.active and unit.state.carrier]
    leaving = [
        Advice(order, f"{unit.label} {reason}.")
        for unit in riders
        if (reason := _why_get_out(situation, unit)) and not view.why_not(order := Disembark((unit.id,)))
    ]
    if leaving:
        return leaving
    squads = [unit for unit in _walkers(situation) if unit.may_move and _is_quiet(situation, unit)]
    return first_legal(view, _boarding(situation, squads, infantry.BOARDING_REACH_ON_A_GRID_M))


def _unhitching(situation: Situation) -> Iterator[Advice]:
    for unit in situation.force:
        if unit.kind == "towed_gun" and unit.state.carrier and (reason := _why_get_out(situation, unit)):
            yield Advice(Disembark((unit.id,)), f"{unit.label} {reason}.")


def _observers(situation: Situation) -> set[str]:
    return {each.unit for battery in situation.view.batteries for each in battery.observers}


def _walkers(situation: Situation) -> list[UnitView]:
    """Infantry with a long way to go. An observer stays on foot, since it sees nothing while it rides."""
    squads = [unit for unit in situation.own if unit.kind == "infantry"]
    if not squads or not any(unit.sheet and unit.sheet.passengers for unit in situation.own):
        return []
    observers = _observers(situation)
    return [
        unit
        for unit in squads
        if unit.id not in observers and _nearest_goal(situation, unit)[0] > _RIDES_BEYOND_M
    ]


def _boarding(situation: Situation, squads: list[UnitView], reach_m: int | None) -> Iterator[Advice]:
    if not squads:
        return
    seats = {unit.id: unit.sheet.passengers for unit in situation.own if unit.sheet}
    for rider in situation.force:
        if rider.state.carrier in seats and rider.state.active and rider.sheet and rider.sheet.on_foot:
            seats[rider.state.carrier] -= _men(rider)
    # A gun's own truck, or an observer's vehicle, has other work to do.
    tied = {unit.platoon for unit in situation.force if unit.sheet and unit.sheet.gun}
    observers = _observers(situation)
    carriers = [
        unit
        for unit in situation.own
        if seats[unit.id] > 0
        and unit.platoon not in tied
        and unit.id not in observers
        and unit.morale == "steady"
        and any(unit.speeds.values())
        and _is_quiet(situation, unit)
    ]
    for squad in squads:
        away = {unit.id: terrain.range_m(place(squad), place(unit)) for unit in carriers}
        fit = [
            unit
            for unit in carriers
            if seats[unit.id] >= _men(squad) and away[unit.id] <= (reach_m or away[unit.id])
        ]
        for carrier in sorted(fit, key=lambda unit: away[unit.id])[:_CARRIERS_TRIED]:
            why = f"{squad.label} boards {carrier.label}, since it has too far to walk."
            yield Advice(Embark((squad.id,), carrier.id), why)


def _men(unit: UnitView) -> int:
    return (unit.sheet.crew if unit.sheet else 0) - unit.state.harm.crew_killed


def _nearest_goal(situation: Situation, unit: UnitView) -> tuple[float, str]:
    """Metres to the edge of the nearest objective, and its name. They count only if time can run out."""
    view = situation.view
    goals = (
        (terrain.range_m(place(unit), each.position) - each.radius_m, each.name)
        for each in (view.objectives if view.turn_limit else ())
        if each.position
    )
    return min(goals, default=(math.inf, ""))


def _reach_m(unit: UnitView) -> int:
    weapons = unit.profile.weapons if unit.profile else ()
    return max([infantry.SMALL_ARMS_REACH_M, *(each.max_range_m for each in weapons if each.rounds != 0)])


def _attacked_within(situation: Situation, unit: UnitView, turns: int) -> bool:
    return unit.state.attacked_turn >= max(situation.view.turn - turns, 0)


def _is_quiet(situation: Situation, unit: UnitView) -> bool:
    """No fire and no enemy near it, now or lately. Deployment is always quiet."""
    if not situation.view.turn:
        return True
    reach = 1.5 * _reach_m(unit)
    recent = (enemy for enemy in situation.enemies if (enemy.age or 0) <= _QUIET_TURNS)
    near = any(terrain.range_m(place(unit), place(enemy)) <= reach for enemy in recent)
    return not (near or _attacked_within(situation, unit, _QUIET_TURNS))


def _why_get_out(situation: Situation, rider: UnitView) -> str:
    """As words to follow its label; empty if it should stay aboard."""
    view, judgement = situation.view, situation.judgement
    carrier = view.units[rider.state.carrier or ""]
    if not carrier.state.in_field:
        return ""
    gun, here = rider.sheet.gun if rider.sheet else None, place(carrier)
    leaves = f"is unhitched from {carrier.label}" if gun else f"leaves {carrier.label}"
    beyond_m, goal = _nearest_goal(situation, carrier)
    if not any(carrier.speeds.values()) or carrier.morale != "steady":
        return f"{leaves}, which can take it no further"
    if gun:
        table = situation.terrain.map
        to_go = beyond_m if goal else terrain.range_m(here, (table.width / 2, table.height / 2))
        if to_go <= 0.7 * gun.range_m:
            return f"{leaves}, so that it can fire"
    if beyond_m <= _GETS_OUT_WITHIN_M:
        return f"{leaves} to hold {goal}"
    if _attacked_within(situation, carrier, 1):
        return f"{leaves}, which is under fire"
    if not judgement.weighs_odds:
        return ""
    sighted = view.sighted(carrier.id)
    reach = math.inf if rider.id in _observers(situation) else _reach_m(rider)
    for enemy in situation.in_sight:
        near = enemy.id in sighted and terrain.range_m(here, place(enemy)) <= reach
        if near and terrain.line_of_sight(situation.terrain, here, place(enemy)).clear:
            return f"{leaves}, as {enemy.label} is in sight and within its reach"
    return ""
