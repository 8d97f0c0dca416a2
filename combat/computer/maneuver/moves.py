"""A movement phase: each unit takes the best spot that is left within its reach."""

import numpy as np

from combat.computer.advice import Advice
from combat.computer.maneuver import driving, reasons, standing
from combat.computer.maneuver.board import OPEN, apart_degrees, bearings
from combat.computer.maneuver.meetings import LOSS_MOVING
from combat.computer.maneuver.places import Places
from combat.computer.maneuver.plans import Planner, has_meson_gun, is_support
from combat.computer.maneuver.prospects import Prospects
from combat.computer.maneuver.routes import OVERREACH, Network, network_for
from combat.computer.situation import Situation, place
from combat.engine.player.cards import UnitView
from combat.rules import movement, terrain
from combat.rules.terrain.obstacles import Floats, Indexes

# Each 100 m that is driven in view makes a hit likelier, so a short move into danger beats a long one.
_RISK_FOR_EACH_CM = 0.03
_WORTH_TURNING = 0.04
_HERE_CM = 0.3
_OFF_ITS_SPOT, _OUT_OF_COVER, _OUTSIDE = 0.02, 0.2, 1.0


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
    situation, prospects, here = planner.situation, planner.prospects, place(unit)
    places.leave(here)
    network = network_for(planner.board, unit)
    start = network.start_for(here)
    pop_up = standing.chance_to_pop_up(prospects, unit, start)
    if unit.may_move and not _is_busy(situation, unit):
        worth, drawbacks = planner.worth(unit, network), places.drawbacks(unit.platoon)
        staying = (worth.staying_spotted if situation.is_spotted(unit) else worth.staying)[start]
        staying -= drawbacks[start] + _for_being_off_its_spot(planner, unit, start)
        goal = planner.goal_of(unit)
        reached, away, before = _within_reach(
            network, unit, start, goal.spots if goal and situation.moves_left == 1 else ()
        )
        risk = prospects.outlook(prospects.kind_of(unit)).now[reached, LOSS_MOVING]
        scores = (worth.arriving - drawbacks)[reached] - _RISK_FOR_EACH_CM * risk * (np.minimum(away, 10) - 4)
        if scores.max(initial=-np.inf) > staying + (pop_up.worth if pop_up else 0):
            end = int(reached[scores.argmax()])
            in_danger = bool(
                prospects.exposed[:, [start, end]].any() or risk[scores.argmax()] > _WORTH_TURNING
            )
            route, threat = network.route(before, end), prospects.threat_bearing(end)
            if order := driving.drive(situation, unit, network, route, threat, in_danger):
                places.join(unit.platoon, stop := order.path[-1] if order.path else here)
                return [Advice(order, reasons.for_moving(planner, unit, start, end, stop))]
    places.join(unit.platoon, here)
    return standing.stand(prospects, unit, start, pop_up)


def _for_being_off_its_spot(planner: Planner, unit: UnitView, spot: int) -> float:
    """One that stopped short may lack the cover, or be outside the objective, that the spot is valued for."""
    board, here = planner.board, place(unit)
    if terrain.distance(here, board.spots[spot]) <= _HERE_CM:
        return 0
    outside = any(
        each.position
        and terrain.range_m(board.spots[spot], each.position)
        <= each.radius_m
        < terrain.range_m(here, each.position)
        for each in planner.situation.view.objectives
    )
    return (
        _OFF_ITS_SPOT
        + _OUT_OF_COVER * (board.shelter[spot] != OPEN and not unit.state.cover)
        + _OUTSIDE * outside
    )


def _within_reach(
    network: Network, unit: UnitView, start: int, exactly: tuple[int, ...]
) -> tuple[Indexes, Floats, Indexes]:
    """The spots that it can get to once it has turned, how far off each is, and the search's way back.

    It never counts on one of the spots `exactly` that it would stop short of.
    """
    budget = network.stride - unit.state.movement_used
    times, before = network.search(start, max(budget, 0.01) * OVERREACH)
    spots = np.flatnonzero(np.isfinite(times))
    east, south = (network.board.xy[spots] - place(unit)).T
    away, off_bow = np.hypot(east, south), apart_degrees(bearings(east, south), unit.state.facing)
    turning = np.ceil(off_bow / movement.FREE_TURN_DEGREES - 1).clip(0) * (unit.kind != "infantry")
    needed = np.maximum(times[spots], away / network.fastest_cm) + turning * network.turn_cost
    # The nearest always count, since it may take two moves to turn and get to one.
    in_the_open = network.board.shelter[spots] == OPEN
    in_the_open[np.isin(spots, exactly)] = False
    limits = np.maximum(budget * np.where(in_the_open, OVERREACH, 1), np.sort(needed)[:3].max())
    kept = (away > _HERE_CM) & (needed <= limits)
    return spots[kept], away[kept], before


def _is_busy(situation: Situation, unit: UnitView) -> bool:
    """Guns that can fire stay in their places, unless they are under attack or have an objective to take."""
    loaded = any(unit.id in each.units and any(each.shells.values()) for each in situation.view.batteries)
    working = (loaded or has_meson_gun(unit)) and unit.state.attacked_turn < max(situation.view.turn - 1, 0)
    return working and not all(map(is_support, situation.own))
