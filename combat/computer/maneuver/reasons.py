"""Why a unit goes where it does, in a sentence."""

import numpy as np

from combat.computer.advice import FACES
from combat.computer.maneuver import meetings
from combat.computer.maneuver.lookouts import is_lookout
from combat.computer.maneuver.meetings import LOSS, LOSS_MOVING
from combat.computer.maneuver.plans import Goal, Planner
from combat.computer.maneuver.routes import network_for
from combat.computer.situation import place
from combat.engine.player.cards import UnitView
from combat.rules import terrain
from hulldown.core.formats import format_distance, format_percent

_WORTH_SAYING = 0.1
_FAR_SIDE_DEGREES, _THERE_CM = 120, 0.5


def _ground(planner: Planner, spot: int) -> str:
    ground = planner.board.grounds[spot]
    if ground.cover:
        return ground.cover.name or f"the {ground.cover.kind.label}"
    return "the road" if ground.going == "road" else "open ground"


def _offset(origin: terrain.Point, there: terrain.Point) -> str:
    """A distance and a direction, which a player can find on a map that shows no coordinates."""
    metres = max(round(terrain.distance(origin, there)), 1) * terrain.METRES_PER_CM
    return f"{format_distance(metres)} {terrain.compass(terrain.bearing(origin, there))}"


def _middle_of(planner: Planner, goal: Goal | None) -> terrain.Point | None:
    if goal is None or not goal.is_objective:
        return None
    return next(each.position for each in planner.situation.view.objectives if each.name == goal.name)


def _purpose(planner: Planner, unit: UnitView) -> str:
    """For a unit that has no goal."""
    return (
        "to watch for targets for the guns"
        if is_lookout(planner.situation, unit)
        else "where it is hard to find"
    )


def for_starting(planner: Planner, unit: UnitView, spot: int) -> str:
    goal, ground = planner.goal_of(unit), _ground(planner, spot)
    starting = f"{unit.label} sets up {'on' if ground == 'the road' else 'in'} {ground}"
    if goal is None:
        return f"{starting}, {_purpose(planner, unit)}."
    if (middle := _middle_of(planner, goal)) is None:
        return f"{starting}, to go looking for {goal.name}."
    if spot in goal.spots:
        return f"{starting}, to hold {goal.name}."
    return f"{starting}, {_offset(middle, planner.board.spots[spot])} of {goal.name}."


def _going(planner: Planner, unit: UnitView, end: int, stop: terrain.Point, arrives: bool) -> str:
    if stop == place(unit):
        return f"{unit.label} turns {terrain.compass(terrain.bearing(stop, planner.board.spots[end]))}"
    going = f"{unit.label} moves {_offset(place(unit), stop)}"
    if not planner.board.grounds[end].cover:
        return going
    return f"{going}, {'into' if arrives else 'towards'} {_ground(planner, end)}"


def for_moving(planner: Planner, unit: UnitView, start: int, end: int, stop: terrain.Point) -> str:
    """It makes for the spot `end`, and this move takes it as far as `stop`."""
    prospects, goal = planner.prospects, planner.goal_of(unit)
    kind, options = prospects.kind_of(unit), planner.situation.view.options
    arrives = terrain.distance(stop, planner.board.spots[end]) <= _THERE_CM
    going = _going(planner, unit, end, stop, arrives)
    field = prospects.outlook(kind).now
    if field[start, LOSS] - field[end, LOSS_MOVING] > _WORTH_SAYING:
        return f"{going}, as it is in more danger where it stands."
    if arrives and len(in_view := np.flatnonzero(prospects.exposed[:, end] & (prospects.weights >= 1))):
        row = int(in_view[np.hypot(*(prospects.enemy_xy[in_view] - planner.board.xy[end]).T).argmin()])
        enemy, case = prospects.enemies[row], int(prospects.cases[row, end])
        chance = meetings.first_fire_chance(
            kind, prospects.enemy_kinds[row], options, planner.situation.view.charts, case
        )
        if chance >= _WORTH_SAYING:
            guess = "" if enemy.sheet else ", on a guess at its armor"
            return (
                f"{going}: from there it sees {enemy.label}'s {FACES[meetings.aspect_in(case)]}, "
                f"with about {format_percent(round(chance, 1))} to knock it out{guess}."
            )
    if goal is None:
        return f"{going}, {_purpose(planner, unit)}."
    if goal.is_objective and end in goal.spots:
        return f"{going}, {'to hold' if arrives else 'on its way to'} {goal.name}."
    hidden = ", out of every known enemy's sight" * bool(
        arrives and prospects.enemies and not prospects.exposed[:, end].any()
    )
    turns = network_for(planner.board, unit).turns_to(goal.spots)
    if turns[end] < turns[start] and not _is_past(planner, unit, goal, end):
        return f"{going}{hidden}, on its way to {goal.name}."
    later = f", and leaves {goal.name} until later" * goal.is_objective
    return f"{going}{hidden}, to watch for the enemy{later}."


def _is_past(planner: Planner, unit: UnitView, goal: Goal, end: int) -> bool:
    """Whether the move goes by its objective and out on the far side."""
    if (middle := _middle_of(planner, goal)) is None:
        return False
    before, after = (terrain.bearing(middle, each) for each in (place(unit), planner.board.spots[end]))
    return terrain.angle_between(before, after) > _FAR_SIDE_DEGREES
