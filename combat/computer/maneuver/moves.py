"""A movement phase: each unit takes the best spot that is left within its reach."""

import numpy as np

from combat.computer.advice import Advice
from combat.computer.maneuver import driving, reasons, standing
from combat.computer.maneuver.board import OPEN
from combat.computer.maneuver.meetings import LOSS_MOVING
from combat.computer.maneuver.places import Places
from combat.computer.maneuver.plans import Goal, Planner, has_meson_gun, is_support
from combat.computer.maneuver.prospects import Prospects
from combat.computer.maneuver.reach import HERE_CM, within_reach
from combat.computer.maneuver.routes import Network, network_for
from combat.computer.situation import Situation, place
from combat.engine.player.cards import UnitView
from combat.rules import terrain
from combat.rules.terrain.obstacles import Floats

# Each 100 m that is driven in view makes a hit likelier, so a short move into danger beats a long one.
_RISK_FOR_EACH_CM = 0.03
_WORTH_TURNING = 0.01
# It hurries if the way to its objective takes this share of the time left, before and after first contact.
_BEFORE_CONTACT, _AFTER_CONTACT, _NEARLY_THERE_TURNS = 0.35, 0.75, 1.2
# To be caught side on is as bad as so many turns head on, and it loses the unit its own shot too.
_SIDE_ON_EXPOSURES, _FOR_ITS_FLANK = 3, 0.8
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
        exactly = goal.spots if goal and situation.moves_left == 1 else ()
        reach = within_reach(network, unit, start, exactly)
        risks = prospects.outlook(prospects.kind_of(unit)).now[reach.spots, LOSS_MOVING]
        side_on = reach.too_far_to_face(prospects.threats.middles[reach.spots])
        in_a_hurry = _is_in_a_hurry(situation, network, goal, start)
        scores = (worth.arriving - drawbacks)[reach.spots]
        scores -= _RISK_FOR_EACH_CM * risks * (np.minimum(reach.away, 10) - 4)
        if not in_a_hurry:
            scores -= side_on * (worth.stake[reach.spots] + _FOR_ITS_FLANK) * _more_risk_side_on(risks)
        if scores.max(initial=-np.inf) > staying + (pop_up.worth if pop_up else 0):
            best = scores.argmax()
            end, risky = int(reach.spots[best]), risks[best] > _WORTH_TURNING
            care: driving.Care = "none"
            if risky and not in_a_hurry and planner.board.shelter[end] == OPEN and end not in exactly:
                care = "stops_short_to_turn"
            elif risky or prospects.exposed[:, [start, end]].any():
                care = "turns_if_it_can"
            route, threat = network.route(reach.before, end), prospects.threats.facing(end)
            if order := driving.drive(situation, unit, network, route, threat, care):
                places.join(unit.platoon, stop := order.path[-1] if order.path else here)
                return [Advice(order, reasons.for_moving(planner, unit, start, end, stop))]
    places.join(unit.platoon, here)
    return standing.stand(prospects, unit, start, pop_up)


def _is_in_a_hurry(situation: Situation, network: Network, goal: Goal | None, spot: int) -> bool:
    """To turn to the enemy and back in every move can take most of a slow vehicle's points."""
    if not (goal and goal.is_objective and situation.moves_left):
        return False
    allowed = (_AFTER_CONTACT if situation.enemies else _BEFORE_CONTACT) * situation.moves_left
    return bool(network.turns_to(goal.spots)[spot] > max(allowed, _NEARLY_THERE_TURNS))


def _more_risk_side_on(risks: Floats) -> Floats:
    more: Floats = 1 - (1 - risks) ** _SIDE_ON_EXPOSURES - risks
    return more


def _for_being_off_its_spot(planner: Planner, unit: UnitView, spot: int) -> float:
    """One that stopped short may lack the cover, or be outside the objective, that the spot is valued for."""
    board, here = planner.board, place(unit)
    if terrain.distance(here, board.spots[spot]) <= HERE_CM:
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


def _is_busy(situation: Situation, unit: UnitView) -> bool:
    """Guns that can fire stay in their places, unless they are under attack or have an objective to take."""
    loaded = any(unit.id in each.units and any(each.shells.values()) for each in situation.view.batteries)
    working = (loaded or has_meson_gun(unit)) and unit.state.attacked_turn < max(situation.view.turn - 1, 0)
    return working and not all(map(is_support, situation.own))
