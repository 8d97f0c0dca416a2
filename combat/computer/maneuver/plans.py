"""What it is worth to end this move on each spot, worked back from the last turn.

Waiting in cover, bounding from wood to wood and the dash for an objective all come of this one sum.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from combat.computer.maneuver.lookouts import is_lookout, worth_of_posts
from combat.computer.maneuver.meetings import (
    GAIN,
    GAIN_MOVING,
    GAIN_SPOTTED,
    LOSS,
    LOSS_MOVING,
    LOSS_SPOTTED,
    SIGHTS,
    Kind,
)
from combat.computer.maneuver.prospects import Prospects
from combat.computer.maneuver.routes import Network, network_for
from combat.computer.situation import place
from combat.engine.player.cards import UnitView
from combat.rules import terrain
from combat.rules.terrain.obstacles import Floats

_LONGEST_PLAN = 10
# A chance to score is worth less the further off it is, since the enemy will have moved.
_PATIENCE = 0.8
# For holding an objective as time runs out, a turn before that, and in any other turn; and for closing in.
_AT_THE_END, _A_TURN_EARLY, _MEANWHILE, _CLOSING_IN = 1.6, 0.25, 0.02, 0.7
_LOOKOUT, _RESTLESSNESS = 0.03, 0.004
_CLOSE_CM = 10
_FADING = 6
_EARLY = 1
_PACE = 0.7
_LATE = 0.4
_FEAR = 1.0
_KILL = 1.0
_DEAD = 1


class Goal(NamedTuple):
    # "the crossroads"
    name: str
    spots: tuple[int, ...]
    is_objective: bool


class Worth(NamedTuple):
    """By spot: for a unit that stays on it, and for one that moves to it."""

    staying: Floats
    staying_spotted: Floats
    arriving: Floats


class Planner:
    def __init__(self, prospects: Prospects, units: list[UnitView]) -> None:
        self.prospects, self.situation, self.board = prospects, prospects.situation, prospects.board
        self.platoons: dict[str | None, list[UnitView]] = defaultdict(list)
        for unit in units:
            self.platoons[unit.platoon].append(unit)
        self.goals = self._share_out_goals()
        self._plans: dict[tuple[Kind, Network, Goal | None, bool], Worth] = {}

    def _goal(self, name: str, middle: terrain.Point, radius_cm: float, is_objective: bool) -> Goal:
        away = self.board.distances(middle)
        return Goal(name, tuple(np.flatnonzero(away <= max(radius_cm, away.min())).tolist()), is_objective)

    def _share_out_goals(self) -> dict[str | None, Goal]:
        """Each platoon takes a near objective that few others have; with none, it goes for the enemy."""
        moves_left, margin = self.situation.moves_left, 1.1 if self.board.terrain.map.grid else 0.05
        objectives = [
            self._goal(each.name, each.position, each.radius_m / terrain.METRES_PER_CM - margin, True)
            for each in self.situation.view.objectives
            if each.position and moves_left
        ]
        times = {
            platoon: self._times(units, objectives)
            for platoon, units in self.platoons.items()
            if not all(map(is_support, units)) and not is_lookout(self.situation, units[0])
        }
        goals, sent = {}, np.zeros(len(objectives))
        usual = sum(len(self.platoons[platoon]) for platoon in times) / max(len(objectives), 1)
        for platoon in sorted(times, key=lambda each: times[each].min(initial=np.inf)):
            in_time = times[platoon] <= (moves_left or 0) + 0.5
            if in_time.any():
                best = int(np.where(in_time, times[platoon] + 12 * sent / usual, np.inf).argmin())
                goals[platoon] = objectives[best]
                sent[best] += len(self.platoons[platoon])
            else:
                quarry = self.prospects.most_likely_enemy(place(self.platoons[platoon][0]))
                goals[platoon] = self._goal(
                    "the enemy", quarry, max(_CLOSE_CM, 2 * self.board.spacing), False
                )
        return goals

    def _times(self, units: list[UnitView], goals: list[Goal]) -> Floats:
        """The turns that the platoon's nearest unit needs to each goal."""
        spots = self.board.nearest([place(unit) for unit in units])
        networks = [network_for(self.board, unit) for unit in units]
        return np.array(
            [
                min(each.turns_to(goal.spots)[spot] for each, spot in zip(networks, spots, strict=True))
                for goal in goals
            ]
        )

    def goal_of(self, unit: UnitView) -> Goal | None:
        return None if is_support(unit) else self.goals.get(unit.platoon)

    def worth(self, unit: UnitView, network: Network) -> Worth:
        if is_lookout(self.situation, unit):
            staying, arriving = worth_of_posts(self.prospects, unit, network)
            return Worth(staying, staying, arriving)
        observes = any(
            each.unit == unit.id for battery in self.situation.view.batteries for each in battery.observers
        )
        key = (self.prospects.kind_of(unit), network, self.goal_of(unit), observes)
        if (found := self._plans.get(key)) is None:
            found = self._plans[key] = self._work_back(*key)
        return found

    def _work_back(self, kind: Kind, network: Network, goal: Goal | None, observes: bool) -> Worth:
        judgement, moves_left = self.situation.judgement, self.situation.moves_left
        outlook, stride = self.prospects.outlook(kind), network.stride
        hops = max((moves_left or _LONGEST_PLAN) // stride, 1)
        planned = min(hops, _LONGEST_PLAN) if goal else 1
        there, lag = np.zeros(len(self.board.spots)), np.zeros(len(self.board.spots))
        caution, prize = judgement.caution, 0.0
        if goal:
            there[list(goal.spots)] = 1
            lag = np.minimum(network.turns_to(goal.spots), 40)
            prize = _AT_THE_END if goal.is_objective else _CLOSING_IN
            if not goal.is_objective:
                # Nothing else will end the battle, so it grows bolder as the turns go by.
                caution *= max(1 - self.situation.view.turn / 25, 0.2)
        spare = (hops - planned) * stride
        value = prize * (np.where(lag <= spare, 1, 0.4 * np.exp(-(lag - spare).clip(0) / 4)))
        each_turn = _MEANWHILE * there - judgement.haste * lag
        for hop in reversed(range(planned)):
            field, keen = outlook.later if hop > 1 else outlook.now, _PATIENCE**hop
            to_spare = max((hops - hop - 1) * stride - _EARLY, 0)
            onward = value + each_turn - _LATE * np.maximum(lag - _PACE * to_spare, 0)
            lookout = _LOOKOUT * (1 + 9 * observes) * field[:, SIGHTS]
            # A unit that is lost forfeits what it would have gained. At the end it has no other worth.
            stake = caution * min((hops - hop - 1) * stride / _FADING, 1) + np.maximum(onward, 0)
            stake = stake * _FEAR**hop

            def worth(loss: int, gain: int) -> Floats:
                return (
                    onward
                    + keen * _KILL * field[:, gain] * (1 - _DEAD * field[:, loss])
                    - stake * field[:, loss]
                )

            staying, arriving = (
                worth(LOSS, GAIN) + keen * lookout,
                worth(LOSS_MOVING, GAIN_MOVING) - _RESTLESSNESS,
            )
            if hop:
                value = np.maximum(staying, network.best_hop(arriving))
        return Worth(staying, worth(LOSS_SPOTTED, GAIN_SPOTTED), arriving)


def is_support(unit: UnitView) -> bool:
    """Guns do their work from where they are hidden."""
    return bool(unit.sheet and unit.sheet.gun)
