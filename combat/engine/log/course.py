"""Where each unit went in a whole battle, and when each was lost. It tells both sides' secrets."""

from typing import NamedTuple

from combat.engine.events.movement import Moved
from combat.engine.log.entries import History, after_entry, line_of_play
from combat.engine.model.basics import Point, Side

_LOST = ("knocked_out", "destroyed", "surrendered")


class Route(NamedTuple):
    side: Side
    points: list[Point]


class Course(NamedTuple):
    # A unit that rides for part of the way has one before and one after.
    routes: list[Route]
    # For each unit that is out of action now, and was not at the start, the turn in which it happened.
    lost_in: dict[str, int]


def course_of(history: History, step: int) -> Course:
    state = history.state_after(0)
    routes: list[Route] = []
    latest: dict[str, list[Point]] = {}
    lost_in: dict[str, int] = {}
    for entry in reversed(list(line_of_play(history, step))):
        before, state = state, after_entry(state, entry)
        places: dict[str, Point] = {}
        for event in entry.events:
            if isinstance(event, Moved) and event.position and event.distance_m:
                start = places.get(event.unit) or before.units[event.unit].position or event.position
                path = event.travel.path if start in event.travel.path else (start, event.position)
                if event.unit not in latest or latest[event.unit][-1] != start:
                    latest[event.unit] = [start]
                    routes.append(Route(state.setup.side_of[event.unit], latest[event.unit]))
                latest[event.unit] += path[path.index(start) + 1 :]
                places[event.unit] = event.position
        for unit, now in state.units.items():
            if now.status not in _LOST:
                lost_in.pop(unit, None)
            elif unit in before.units and before.units[unit].status not in _LOST:
                lost_in[unit] = before.turn
    return Course(routes, lost_in)
