"""A movement phase: each unit takes the best spot that is left within its reach."""

import numpy as np

from combat.computer.advice import Advice
from combat.computer.maneuver import driving, reasons, standing
from combat.computer.maneuver.board import apart_degrees, bearings
from combat.computer.maneuver.meetings import LOSS_MOVING
from combat.computer.maneuver.places import Places
from combat.computer.maneuver.plans import Planner
from combat.computer.maneuver.prospects import Prospects
from combat.computer.maneuver.routes import network_for
from combat.computer.situation import Situation, place
from combat.engine.player.cards import UnitView
from combat.rules import movement, terrain
from combat.rules.terrain.obstacles import Floats

# Each 100 m that is driven in view makes a hit likelier, so a short move into danger beats a long one.
_RISK_FOR_EACH_CM = 0.06
_OFF_ITS_SPOT = 0.02


def moves(situation: Situation) -> list[Advice]:
    steady = [
        unit
        for unit in filter(situation.commands, situation.own)
        if unit.morale == "steady" and unit.state.moved_turn != situation.view.turn
    ]
    if not steady:
        return []
    prospects = Prospects(situation)
    planner, places = Planner(prospects, steady), Places(prospects.board)
    for unit in situation.view.units.values():
        if unit.state.on_table and unit.age is None:
            places.take(place(unit))
    return [
        each for units in planner.platoons.values() for unit in units for each in _move(planner, places, unit)
    ]


def _move(planner: Planner, places: Places, unit: UnitView) -> list[Advice]:
    prospects, board, here = planner.prospects, planner.board, place(unit)
    places.leave(here)
    network = network_for(board, unit)
    start = network.start_for(here)
    if unit.may_move and not _is_busy(planner.situation, unit):
        worth, drawbacks = planner.worth(unit, network), places.drawbacks(unit.platoon)
        astray = terrain.distance(here, board.spots[start])
        budget = network.stride - unit.state.movement_used
        times, before = network.search(start, max(budget, 0.01))
        reached = np.flatnonzero(np.isfinite(times))
        east, south = (board.xy[reached] - here).T
        away = np.hypot(east, south)
        turning = np.ceil(_off_bow(unit, east, south) / movement.FREE_TURN_DEGREES - 1).clip(0)
        needed = np.maximum(times[reached], away / network.fastest_cm) + turning * network.turn_cost
        risk = prospects.outlook(prospects.kind_of(unit)).now[reached, LOSS_MOVING]
        scores = (worth.arriving - drawbacks)[reached] - _RISK_FOR_EACH_CM * risk * (np.minimum(away, 10) - 4)
        scores[(away < 0.3) | ((needed > budget) & (needed > np.sort(needed)[:3].max()))] = -np.inf
        staying = (
            (worth.staying_spotted if planner.situation.is_spotted(unit) else worth.staying)[start]
            - drawbacks[start]
            - _OFF_ITS_SPOT * (astray > 0.3)
        )
        if scores.max() > staying:
            end = int(reached[scores.argmax()])
            in_view = bool(prospects.exposed[:, [start, end]].any())
            route, threat = network.route(before, end), prospects.threat_bearing(end)
            if order := driving.drive(planner.situation, unit, network, route, threat, in_view):
                places.join(unit.platoon, order.path[-1] if order.path else here)
                return [Advice(order, reasons.for_moving(planner, unit, start, end))]
    places.join(unit.platoon, here)
    return standing.stand(prospects, unit, start)


def _off_bow(unit: UnitView, east: Floats, south: Floats) -> Floats:
    return apart_degrees(bearings(east, south), unit.state.facing) * (unit.kind != "infantry")


def _is_busy(situation: Situation, unit: UnitView) -> bool:
    """Guns with shells to fire stay in their places, unless they are under attack."""
    has_shells = (
        unit.sheet
        and unit.sheet.gun
        and any(left for store, left in unit.stores if store.key.startswith("shell"))
    )
    return bool(has_shells) and unit.state.attacked_turn < max(situation.view.turn - 1, 0)
