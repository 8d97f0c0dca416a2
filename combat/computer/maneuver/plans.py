"""What it is worth to end this move on each spot, worked back from the last turn.

Waiting in cover, bounding from wood to wood and the dash for an objective all come of this one sum.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from combat.computer.maneuver import whims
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
from combat.rules.terrain.obstacles import Flags, Floats

_LONGEST_PLAN = 10
# A chance to score is worth less the further off it is, since the enemy will have moved.
_PATIENCE = 0.8
# For holding an objective as time runs out, and in any other turn; and for closing with the enemy.
_AT_THE_END, _MEANWHILE, _CLOSING_IN = 2.2, 0.03, 0.7
_A_KILL, _LOOKOUT, _RESTLESSNESS = 1.8, 0.15, 0.003
# Left to the odds alone it would put every risk off until too late. So it keeps to a timetable, which
# allows it this share of its speed and brings it in early, and it pays for each turn that it is behind.
_PACE, _TURNS_EARLY, _FOR_BEING_BEHIND = 0.65, 2, 0.7
# A gun wants an objective within this much of its range.
_OF_ITS_RANGE = 0.7
# The turns out of its way that a platoon will go for an objective that nobody else has.
_FOR_SHARING_A_GOAL = 12
# A defender that keeps still and hidden has the first shot.
_DEFENDERS_CAUTION, _DEFENDERS_RESTLESSNESS = 0.8, 0.35
# The share of what a unit would have gained that is lost with it. Others can do the rest.
_FORFEIT = 0.5
_FADING_TURNS, _TURNS_IN_HAND = 6, 3
# A hunt has no deadline, so every turn away from the quarry counts as this much behind.
_HUNTING, _CLOSE_CM = 0.4, 10


class Goal(NamedTuple):
    # "the crossroads"
    name: str
    spots: tuple[int, ...]
    is_objective: bool


class Worth(NamedTuple):
    """By spot: for a unit that stays on it, that moves to it, and that stays although it has been seen."""

    staying: Floats
    arriving: Floats
    staying_spotted: Floats
    # What it would cost to lose the unit there.
    stake: Floats


class Planner:
    def __init__(self, prospects: Prospects, units: list[UnitView]) -> None:
        self.prospects, self.situation, self.board = prospects, prospects.situation, prospects.board
        self.platoons: dict[str | None, list[UnitView]] = defaultdict(list)
        for unit in units:
            self.platoons[unit.platoon].append(unit)
        self._objectives = self._goals_that_count()
        self.goals = self._share_out_goals()
        self._detached = self._detach()
        self._plans: dict[tuple[Kind, Network, Goal | None, bool], Worth] = {}

    def _spots_near(
        self, middle: terrain.Point, radius_cm: float, among: Flags | bool = True
    ) -> tuple[int, ...]:
        away = self.board.distances(middle)
        return tuple(np.flatnonzero((away <= radius_cm) & among | (away == away.min())).tolist())

    def _in_view_of(self, quarry: terrain.Point) -> Goal:
        [in_view] = self.board.seen_from([terrain.Eye(*quarry)])
        return Goal(
            "the enemy", self._spots_near(quarry, max(_CLOSE_CM, 2 * self.board.spacing), in_view), False
        )

    def _goals_that_count(self) -> list[Goal]:
        margin = 1.1 if self.board.terrain.map.grid else 0.05
        return [
            Goal(
                each.name,
                self._spots_near(each.position, each.radius_m / terrain.METRES_PER_CM - margin),
                True,
            )
            for each in self.situation.view.objectives
            if each.position and self.situation.moves_left
        ]

    def _detach(self) -> dict[str, Goal]:
        """As the end nears, one unit leaves its platoon for each objective that no platoon has."""
        detached: dict[str, Goal] = {}
        for goal in self._objectives:
            spare = [
                (float(self._times([unit], [goal])[0]), unit.id)
                for platoon, units in self.platoons.items()
                if goal not in self.goals.values() and platoon in self.goals
                for unit in units
                if sum(each.id not in detached for each in units) > 1 and unit.id not in detached
            ]
            turns, unit_id = min(spare, default=(np.inf, ""))
            if -0.5 <= (self.situation.moves_left or 0) - turns <= _TURNS_IN_HAND:
                detached[unit_id] = goal
        return detached

    def _share_out_goals(self) -> dict[str | None, Goal]:
        """Each platoon takes a near objective that few others have; with none, it goes for the enemy."""
        situation, objectives = self.situation, self._objectives
        moves_left = situation.moves_left
        times = {
            platoon: self._times(units, objectives)
            for platoon, units in self.platoons.items()
            if not _stays_back(units, situation.own) and not is_lookout(self.situation, units[0])
        }
        goals, sent = {}, np.zeros(len(objectives))
        usual = sum(len(self.platoons[platoon]) for platoon in times) / max(len(objectives), 1)
        for platoon in sorted(times, key=lambda each: times[each].min(initial=np.inf)):
            in_time = times[platoon] <= (moves_left or 0) + 0.5
            if in_time.any():
                best = int(
                    np.where(in_time, times[platoon] + _FOR_SHARING_A_GOAL * sent / usual, np.inf).argmin()
                )
                goals[platoon] = objectives[best]
                sent[best] += len(self.platoons[platoon])
            else:
                quarry = self.prospects.most_likely_enemy(place(self.platoons[platoon][0]))
                goals[platoon] = self._in_view_of(quarry)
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
        if is_support(unit) and not all(map(is_support, self.situation.own)):
            return None
        return self._detached.get(unit.id) or self.goals.get(unit.platoon)

    def worth(self, unit: UnitView, network: Network) -> Worth:
        if is_lookout(self.situation, unit):
            staying, arriving = worth_of_posts(self.prospects, unit, network)
            return Worth(staying, arriving, staying, np.zeros(len(staying)))
        observes = any(
            each.unit == unit.id for battery in self.situation.view.batteries for each in battery.observers
        )
        key = (self.prospects.kind_of(unit), network, self.goal_of(unit), observes)
        if (found := self._plans.get(key)) is None:
            found = self._plans[key] = self._work_back(*key)
        if unit.sheet and unit.sheet.gun and self.board.objectives:
            away = np.min([self.board.distances(each) for each in self.board.objectives], axis=0)
            too_far = np.maximum(
                away * terrain.METRES_PER_CM / (_OF_ITS_RANGE * unit.sheet.gun.range_m) - 1, 0
            )
            staying, arriving, spotted, stake = found
            return Worth(staying - too_far, arriving - too_far, spotted - too_far, stake)
        return found

    def _work_back(self, kind: Kind, network: Network, goal: Goal | None, observes: bool) -> Worth:
        judgement, moves_left = self.situation.judgement, self.situation.moves_left
        outlook, stride = self.prospects.outlook(kind), network.stride
        hops = max((moves_left or _LONGEST_PLAN) // stride, 1)
        planned = min(hops, _LONGEST_PLAN) if goal else 1
        there, lag = np.zeros(len(self.board.spots)), np.zeros(len(self.board.spots))
        caution, prize = judgement.caution + _DEFENDERS_CAUTION * self.situation.can_wait, 0.0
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
        each_turn += whims.liking(self.board, self.situation.side, self.situation.whim)
        now, later = (_stakes(field, observes) for field in outlook)
        restlessness = _DEFENDERS_RESTLESSNESS if self.situation.can_wait else _RESTLESSNESS
        for hop in reversed(range(planned)):
            (gains, losses), keen = later if hop > 1 else now, _PATIENCE**hop
            if hop:
                # Only in this move is it known whether it has been seen.
                gains, losses = gains[:2], losses[:2]
            turns_after = (hops - hop - 1) * stride
            behind = np.maximum(lag - _PACE * max(turns_after - _TURNS_EARLY, 0), 0)
            if goal and not goal.is_objective:
                behind = np.maximum(behind, _HUNTING * lag)
            onward = value + each_turn - _FOR_BEING_BEHIND * behind
            # At the end a unit has no worth but what it may still gain.
            stake = caution * min(turns_after / _FADING_TURNS, 1) + _FORFEIT * np.maximum(onward, 0)
            worth = onward + keen * gains - stake * losses
            worth[1] -= restlessness
            if hop:
                value = np.maximum(worth[0], network.best_hop(worth[1]))
        staying, arriving, spotted = worth
        return Worth(staying, arriving, spotted, stake)


def _stakes(field: Floats, observes: bool) -> tuple[Floats, Floats]:
    """What a unit stands to gain and to lose in a turn, by Worth's fields and then by spot."""
    losses = field.T[[LOSS, LOSS_MOVING, LOSS_SPOTTED]]
    gains = _A_KILL * field.T[[GAIN, GAIN_MOVING, GAIN_SPOTTED]] * (1 - losses)
    gains[0] += _LOOKOUT * (1 + 9 * observes) * field[:, SIGHTS]
    return gains, losses


def _stays_back(platoon: list[UnitView], force: list[UnitView]) -> bool:
    """Guns and their trucks, so long as there is somebody else to take the objectives."""

    def in_the_rear(unit: UnitView) -> bool:
        return is_support(unit) or unit.kind == "soft_skinned"

    return (
        any(map(is_support, platoon)) and all(map(in_the_rear, platoon)) and not all(map(in_the_rear, force))
    )


def is_support(unit: UnitView) -> bool:
    """Guns do their work from where they are hidden."""
    return bool(unit.sheet and (unit.sheet.gun or has_meson_gun(unit)))


def has_meson_gun(unit: UnitView) -> bool:
    return bool(unit.profile and any(weapon.kind == "meson" for weapon in unit.profile.weapons))
