"""The ground that a volley may fall on, and who stands there."""

from collections import Counter
from collections.abc import Iterable
from statistics import fmean
from typing import NamedTuple

import numpy as np

from afvdesign.rules.charts.ids import ShellId
from combat.computer.maneuver.board import apart_degrees, bearings
from combat.computer.situation import Situation, place
from combat.engine.player.batteries import BatteryView
from combat.engine.player.terms import Point
from combat.rules import terrain
from combat.rules.artillery import fall, guns
from combat.rules.artillery.fall import Offset
from combat.rules.dice import ONE_DIE, TWO_DICE
from combat.rules.terrain.obstacles import Floats

# Where a round may fall about its point, with the chance of each.
Scatter = tuple[tuple[Offset, float], ...]

_SAFETY_M, _SAFETY_DEGREES = 25, 10
_SAME_SPOT_CM = 0.001


def _scatter(distances: Iterable[tuple[int, int]]) -> Scatter:
    ways: Counter[Offset] = Counter()
    for metres, count in distances:
        for die in ONE_DIE:
            ways[fall.scatter(metres, die)] += count
    return tuple((offset, count / ways.total()) for offset, count in ways.items())


EXACT: Scatter = ((fall.ON_TARGET, 1),)
ASTRAY = _scatter((fall.deviation_m(die), 1) for die in ONE_DIE)
RANGING = _scatter(
    (fall.ranging_error_m(fall.ranging_throw(False), total), ways) for total, ways in TWO_DICE.items()
)


class Beaten(NamedTuple):
    battery: BatteryView
    shell: ShellId
    point: Point
    heading: float
    scatter: Scatter = EXACT

    def shares_on(self, spots: Floats, *, to_be_safe: bool = False) -> Floats:
        """For each of these places, the share of the rounds that reach it."""
        reach = (self.battery.reach_m[self.shell] + _SAFETY_M * to_be_safe) / terrain.METRES_PER_CM
        falls = np.array([fall.point_of(self.point, self.heading, offset) for offset, _ in self.scatter])
        east, south = spots[:, :1] - falls[:, 0], spots[:, 1:] - falls[:, 1]
        away = np.hypot(east, south)
        reached = away <= reach
        if self.shell == "anti_tank_bomblet":
            arc = guns.BOMBLET_HALF_ARC + _SAFETY_DEGREES * to_be_safe
            reached &= (apart_degrees(bearings(east, south), self.heading) <= arc) | (away < _SAME_SPOT_CM)
        shares: Floats = reached @ np.array([share for _, share in self.scatter], dtype=float)
        return shares

    def endangers(self, friends: Floats) -> bool:
        return self.shell != "smoke" and bool(self.shares_on(friends, to_be_safe=True).any())


def as_array(points: Iterable[Point]) -> Floats:
    return np.array(list(points), dtype=float).reshape(-1, 2)


def heading_to(situation: Situation, battery: BatteryView, point: Point) -> float:
    """The line of fire. A battery off the table is straight behind its target."""
    pieces = [place(unit) for each in battery.units if (unit := situation.view.units[each]).state.in_field]
    if not pieces:
        return terrain.forward_bearing(situation.terrain, situation.side)
    return terrain.bearing((fmean(x for x, _ in pieces), fmean(y for _, y in pieces)), point)
