"""The spots that a unit can get to in this move."""

from typing import NamedTuple

import numpy as np

from combat.computer.maneuver.board import OPEN, apart_degrees, bearings
from combat.computer.maneuver.routes import OVERREACH, Network
from combat.computer.situation import place
from combat.engine.player.cards import UnitView
from combat.rules import movement
from combat.rules.terrain.obstacles import Flags, Floats, Indexes

HERE_CM = 0.3


class Reach(NamedTuple):
    spots: Indexes
    # For each of them: how far off it is, the heading on arrival, and the share of the move left by then.
    away: Floats
    heading: Floats
    spare: Floats
    turn_cost: float
    # The search's way back, for `Network.route`.
    before: Indexes

    def too_far_to_face(self, facings: Floats) -> Flags:
        too_far: Flags = _turning(self.heading, facings, self.turn_cost) > self.spare.clip(0)
        return too_far


def _turning(first: Floats, second: Floats | float, turn_cost: float) -> Floats:
    cost: Floats = np.ceil(apart_degrees(first, second) / movement.FREE_TURN_DEGREES - 1).clip(0) * turn_cost
    return cost


def within_reach(network: Network, unit: UnitView, start: int, exactly: tuple[int, ...]) -> Reach:
    """It never counts on one of the spots `exactly` that it would stop short of."""
    budget = network.stride - unit.state.movement_used
    times, before = network.search(start, max(budget, 0.01) * OVERREACH)
    spots = np.flatnonzero(np.isfinite(times))
    east, south = (network.board.xy[spots] - place(unit)).T
    away, heading = np.hypot(east, south), bearings(east, south)
    turn_cost = network.turn_cost * (unit.kind != "infantry")
    needed = np.maximum(times[spots], away / network.fastest_cm)
    needed += _turning(heading, unit.state.facing, turn_cost)
    # The nearest always count, since it may take two moves to turn and get to one.
    in_the_open = network.board.shelter[spots] == OPEN
    if exactly:
        in_the_open[np.isin(spots, exactly)] = False
    limits = np.maximum(budget * np.where(in_the_open, OVERREACH, 1), np.sort(needed)[:3].max())
    kept = (away > HERE_CM) & (needed <= limits)
    return Reach(spots[kept], away[kept], heading[kept], budget - needed[kept], turn_cost, before)
