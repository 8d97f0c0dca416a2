"""Why a unit goes where it does, in a sentence."""

import numpy as np

from combat.computer.advice import FACES
from combat.computer.maneuver import meetings
from combat.computer.maneuver.lookouts import is_lookout
from combat.computer.maneuver.meetings import LOSS, LOSS_MOVING
from combat.computer.maneuver.plans import Planner
from combat.engine.player.cards import UnitView
from hulldown.core.formats import format_percent

_WORTH_SAYING = 0.1


def _where(planner: Planner, spot: int) -> str:
    ground, (x, y) = planner.board.grounds[spot], planner.board.spots[spot]
    if ground.cover:
        return ground.cover.label
    return f"the {'road' if ground.going == 'road' else 'open ground'} at {x:.0f}, {y:.0f}"


def _purpose(planner: Planner, unit: UnitView) -> str:
    """For a unit that has no goal."""
    return (
        "to watch for targets for the guns"
        if is_lookout(planner.situation, unit)
        else "where it is hard to find"
    )


def for_starting(planner: Planner, unit: UnitView, spot: int) -> str:
    goal = planner.goal_of(unit)
    purpose = f"the best start that it has for {goal.name}" if goal else _purpose(planner, unit)
    return f"{unit.label} sets up at {_where(planner, spot)}, {purpose}."


def for_moving(planner: Planner, unit: UnitView, start: int, end: int) -> str:
    prospects, goal = planner.prospects, planner.goal_of(unit)
    kind, options = prospects.kind_of(unit), planner.situation.view.options
    going = f"{unit.label} makes for {_where(planner, end)}"
    field = prospects.outlook(kind).now
    if field[start, LOSS] - field[end, LOSS_MOVING] > _WORTH_SAYING:
        return f"{going}, as it is in more danger where it stands."
    if len(in_view := np.flatnonzero(prospects.exposed[:, end] & (prospects.weights >= 1))):
        row = int(in_view[np.hypot(*(prospects.enemy_xy[in_view] - planner.board.xy[end]).T).argmin()])
        enemy, case = prospects.enemies[row], int(prospects.cases[row, end])
        chance = meetings.first_fire_chance(kind, prospects.enemy_kinds[row], options, case)
        if chance >= _WORTH_SAYING:
            guess = "" if enemy.sheet else ", on a guess at its armor"
            return (
                f"{going}: from there it sees {enemy.label}'s {FACES[meetings.aspect_in(case)]}, "
                f"with about {format_percent(round(chance, 1))} to knock it out{guess}."
            )
    if goal is None:
        return f"{going}, {_purpose(planner, unit)}."
    if goal.is_objective and end in goal.spots:
        return f"{going}, to hold {goal.name}."
    hidden = ", out of every known enemy's sight" * bool(
        prospects.enemies and not prospects.exposed[:, end].any()
    )
    return f"{going}{hidden}, on its way to {goal.name}."
