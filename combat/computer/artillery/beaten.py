"""The ground that a volley may fall on, and who stands there."""

from collections import Counter
from collections.abc import Iterable
from statistics import fmean
from typing import NamedTuple

from afvdesign.rules.charts.ids import ShellId
from combat.computer.situation import Situation, place
from combat.engine.player.batteries import BatteryView
from combat.engine.player.terms import Point
from combat.rules import terrain
from combat.rules.artillery import fall, guns
from combat.rules.artillery.fall import Offset
from combat.rules.dice import ONE_DIE, TWO_DICE

# Where a round may fall about its point, with the chance of each.
Scatter = tuple[tuple[Offset, float], ...]

_SAFETY_M, _SAFETY_DEGREES = 25, 10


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

    def share_on(self, spot: Point, *, to_be_safe: bool = False) -> float:
        """The share of the rounds that reach a spot."""
        reach = (guns.reach_m(self.battery.gun, self.shell) + _SAFETY_M * to_be_safe) / terrain.METRES_PER_CM
        # The furthest that a round is ever off is a ranging round's 450 m.
        if terrain.distance(self.point, spot) > reach + 9 * (self.scatter is not EXACT):
            return 0
        arc = guns.BOMBLET_HALF_ARC + _SAFETY_DEGREES * to_be_safe
        in_an_arc = self.shell == "anti_tank_bomblet"
        falls = ((fall.point_of(self.point, self.heading, offset), share) for offset, share in self.scatter)
        return sum(
            share
            for point, share in falls
            if terrain.distance(point, spot) <= reach
            and (not in_an_arc or terrain.in_arc(point, self.heading, spot, arc))
        )

    def endangers(self, friends: Iterable[Point]) -> bool:
        return self.shell != "smoke" and any(self.share_on(spot, to_be_safe=True) for spot in friends)


def heading_to(situation: Situation, battery: BatteryView, point: Point) -> float:
    """The line of fire. A battery off the table is straight behind its target."""
    pieces = [place(unit) for each in battery.units if (unit := situation.view.units[each]).state.in_field]
    if not pieces:
        return terrain.forward_bearing(situation.terrain, situation.side)
    return terrain.bearing((fmean(x for x, _ in pieces), fmean(y for _, y in pieces)), point)
