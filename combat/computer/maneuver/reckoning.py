"""Where the enemies that are out of sight may be, as so many vehicles at each of the board's posts."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from combat.computer.maneuver import meetings
from combat.computer.maneuver.board import Board, apart_degrees, bearings
from combat.computer.maneuver.meetings import Light
from combat.computer.situation import Situation, place
from combat.engine.player.cards import UnitView
from combat.engine.player.terms import ENEMY
from combat.rules import movement, terrain
from combat.rules.sighting import SEARCH_ARC_DEGREES
from combat.rules.terrain.obstacles import Floats

# How much an enemy likes open ground, cover and a hull-down position.
_LIKING = np.array([1.0, 2.5, 4.0])
# The shares that stay where they set up, and that make for the objectives. The rest may be anywhere.
_DEFENDER, _ATTACKER = (0.5, 0.35), (0.25, 0.5)
_USUAL_CM_A_TURN, _FLYING_CM_A_TURN = 9, 30
_NEAR_AN_OBJECTIVE_CM, _AT_AN_OBJECTIVE_CM, _CLOSE_LOOK_CM = 12, 7, 10
_MOST_WATCHERS = 24
# The share that moves in a turn, and how that falls with each turn after it could have arrived.
_COMING, _STILL_COMING = 0.8, 0.55
# A unit looks about between turns, so it has some idea of what is outside its arc.
_GLANCED = 0.25


class Crowd(NamedTuple):
    """By post: the enemies that wait there, and those that will drive up to it in their next move."""

    waiting: Floats
    coming: Floats


def still_there(enemy: UnitView) -> float:
    """The chance that it is where it was last seen, going by that sighting alone."""
    if enemy.age is None:
        return 1
    return float(0.3 * 0.5**enemy.age if enemy.state.travel.speed_kph else 0.8 * 0.9**enemy.age)


class Reckoning:
    def __init__(self, situation: Situation, board: Board, light: Light) -> None:
        self.situation, self.board, self.light = situation, board, light
        self.xy = board.xy[board.posts]
        self.liking = _LIKING[board.shelter[board.posts]]
        flies = situation.typical_enemy[1].suspension == "anti_gravity"
        self.pace = _FLYING_CM_A_TURN if flies else _USUAL_CM_A_TURN

    @cached_property
    def presence(self) -> dict[str, float]:
        """For each known enemy, `still_there` with what the place itself says."""
        situation, chances = self.situation, {enemy.id: 1.0 for enemy in self.situation.in_sight}
        lost = [enemy for enemy in situation.enemies if enemy.age is not None]
        watchers = [place(unit) for unit in self._watchers]
        clear = terrain.sight_table(situation.terrain, [place(each) for each in lost], watchers).clear
        for enemy, row in zip(lost, clear, strict=True):
            there, chance = place(enemy), still_there(enemy)
            if any(terrain.distance(there, goal) <= _AT_AN_OBJECTIVE_CM for goal in self.board.objectives):
                chance = max(chance, 0.6)
            looked = any(
                seen and terrain.distance(there, eye) <= _CLOSE_LOOK_CM
                for eye, seen in zip(watchers, row, strict=True)
            )
            chances[enemy.id] = chance * (0.2 if looked else 1)
        return chances

    @cached_property
    def _watchers(self) -> list[UnitView]:
        return self.situation.own[:: len(self.situation.own) // _MOST_WATCHERS + 1]

    @cached_property
    def never_seen(self) -> float:
        """It expects as many as it has itself, and some more for as long as the battle goes on."""
        situation, view = self.situation, self.situation.view
        if not view.hidden or (view.conditions.everyone_sees and view.turn):
            return 0
        expected = sum(unit.kind == "vehicle" or not unit.state.carrier for unit in situation.force)
        met = len(view.units) - len(situation.force)
        return max(expected - met, 0.1 * expected if situation.enemies else 1)

    @cached_property
    def _overlooked(self) -> Floats:
        """By post, the chance that its units would have missed an enemy there."""
        board, watchers = self.board, self._watchers
        if not watchers or not self.situation.view.turn:
            return np.ones(len(self.xy))
        places = [place(unit) for unit in watchers]
        east, south = (self.xy[:, axis] - np.array(places)[:, axis, None] for axis in (0, 1))
        pointing = np.array([[unit.state.facing + unit.state.turret] for unit in watchers])
        all_round = np.array([[unit.kind in ("infantry", "towed_gun")] for unit in watchers])
        watched = all_round | (apart_degrees(bearings(east, south), pointing) <= SEARCH_ARC_DEGREES)
        chart = meetings.sight_chances(self.situation.typical_enemy[1].sensors, False, False, self.light)
        chances = chart[meetings.step_of(np.hypot(east, south)), board.shelter[board.posts]]
        missed: Floats = (
            1 - chances * np.where(watched, 1, _GLANCED) * board.sees_posts[board.nearest(places)]
        ).prod(axis=0)
        # A post stands for the ground around it, some of which is always out of view.
        return np.maximum(missed, 0.08)

    def crowd(self, turns_ahead: int) -> Crowd:
        view, enemy = self.situation.view, ENEMY[self.situation.side]
        moves = max(view.turn - (enemy == "b"), 0) + turns_ahead
        at_home, forward = _DEFENDER if view.defender == enemy else _ATTACKER
        home = self._around_home(0.3)
        now, next_turn = (self._advanced(each, forward, 1 - at_home - forward) for each in (moves, moves + 1))
        overlooked = self._overlooked ** (0.5 if turns_ahead else 1)
        waiting = self.never_seen * _shares((at_home * home + now) * overlooked)
        # Once it has had time to get there, less and less of it is still on the way.
        overdue = max(moves - self._moves_to_arrive, 0)
        coming = self.never_seen * next_turn * _COMING * max(_STILL_COMING**overdue, 0.1)
        for unit in self.situation.enemies:
            spread = self._around(unit, turns_ahead)
            waiting = waiting + (1 - self.presence[unit.id]) * _shares(spread * overlooked)
            coming = coming + (0.5 if unit.state.travel.speed_kph else 0.15) * _shares(spread)
        return Crowd(waiting, coming)

    @cached_property
    def _moves_to_arrive(self) -> float:
        from_home = self.board.from_zone(ENEMY[self.situation.side])[self.board.posts]
        return float(from_home[self._lure.argmax()] / self.pace)

    def _around_home(self, moves: float) -> Floats:
        """Anywhere that so many moves could have taken it."""
        from_home = self.board.from_zone(ENEMY[self.situation.side])[self.board.posts]
        beyond = np.maximum(from_home / self.pace - moves, 0)
        return _shares(self.liking * np.exp(-3 * np.minimum(beyond, 20)))

    def _advanced(self, moves: int, forward: float, anywhere: float) -> Floats:
        reached = self._around_home(moves)
        return forward * _shares(reached * self._lure) + anywhere * reached

    @cached_property
    def _lure(self) -> Floats:
        goals = self.board.objectives or tuple(place(unit) for unit in self.situation.own[:1])
        if not goals:
            return np.ones(len(self.xy))
        away = np.min([np.hypot(*(self.xy - goal).T) for goal in goals], axis=0)
        lure: Floats = np.exp(-away / max(_NEAR_AN_OBJECTIVE_CM, self.pace))
        return lure

    def _around(self, unit: UnitView, turns_ahead: int) -> Floats:
        pace = max(movement.movement_points(unit.state.travel.speed_kph), self.pace / 2)
        radius = pace * min((unit.age or 0) + turns_ahead + 1, 4) + self.board.spacing
        away = np.hypot(*(self.xy - place(unit)).T)
        spread: Floats = self.liking * np.sqrt(self._lure) * np.exp(-np.minimum((away / radius) ** 2, 50))
        return spread


def _shares(weights: Floats) -> Floats:
    shares: Floats = weights / max(weights.sum(), 1e-300)
    return shares
