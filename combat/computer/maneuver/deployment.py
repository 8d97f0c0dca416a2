"""Taking up starting places."""

import numpy as np

from combat.computer.advice import Advice
from combat.computer.maneuver import reasons
from combat.computer.maneuver.places import Places
from combat.computer.maneuver.plans import Planner
from combat.computer.maneuver.prospects import Prospects
from combat.computer.maneuver.routes import network_for
from combat.computer.situation import Situation, place
from combat.engine.commands import Deploy
from combat.rules import terrain

_TRIES = 4


def deploy(situation: Situation) -> list[Advice]:
    view, side, ground = situation.view, situation.side, situation.terrain
    prospects = Prospects(situation)
    board, moves_on = prospects.board, view.moves_on(side)
    allowed = board.from_edge(side) <= board.spacing if moves_on else board.from_zone(side) == 0
    # A unit that the set-up has put outside the zone is there for a reason.
    units = [
        unit
        for unit in filter(situation.commands, situation.force)
        if unit.may_deploy and (moves_on or terrain.in_zone(ground, side, place(unit)))
    ]
    planner, places, advice = Planner(prospects, units), Places(board), []
    for unit in units:
        network = network_for(board, unit)
        worth = planner.worth(unit, network)
        standing = network.can_stand if any(unit.speeds.values()) else True
        scores = np.where(allowed & standing, worth.staying - places.drawbacks(unit.platoon), -np.inf)
        for spot in np.argsort(-scores, kind="stable")[:_TRIES].tolist():
            order = Deploy((unit.id,), board.spots[spot], round(prospects.threats.facing(spot)))
            if scores[spot] > -np.inf and not view.why_not(order):
                places.join(unit.platoon, order.position)
                advice.append(Advice(order, reasons.for_starting(planner, unit, spot)))
                break
    return advice
