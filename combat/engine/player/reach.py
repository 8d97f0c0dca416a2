"""How far units can move. It depends on them and the ground alone."""

from collections.abc import Callable
from itertools import count
from typing import NamedTuple

from msgspec.structs import replace

from combat.engine.actions.movement import planned
from combat.engine.actions.play import Play
from combat.engine.commands import Move
from combat.engine.model.basics import Refused
from combat.engine.queries import geometry
from combat.engine.queries.move_plans import speed_over
from combat.rules import movement, terrain

_GUESSES = 4


class _Trial(NamedTuple):
    fits: bool
    # The share of the turn's movement that it takes.
    used: float = 0


def _tried(play: Play, order: Move) -> _Trial:
    try:
        plans = planned(play, order)
    except Refused:
        return _Trial(False)
    return _Trial(not any(plan.problem for plan in plans), max(plan.used for plan in plans))


def longest(most: int, trial: Callable[[int], tuple[bool, float]], likely: int | None = None) -> int:
    """The most metres that fit.

    Cost grows about evenly with distance, so the first few guesses follow it. Halving settles the rest.
    """
    low, high, metres, last = 0, most, min(likely or most, most), (0, 0.0)
    for attempt in count():
        if high <= low:
            break
        fits, used = trial(metres)
        low, high = (metres, high) if fits else (low, metres - 1)
        guess, slope = (low + high + 1) // 2, (used - last[1]) / (metres - last[0] or 1)
        if attempt < _GUESSES and slope > 0 and (fits or used > 1):
            guess = min(max(int(metres + (1 - used) / slope), low + 1), high)
        last, metres = (metres, used), guess
    return low


def _at_best_m(play: Play, unit: str) -> int:
    """A bound that no ground or gait can beat."""
    sheet, own = play.setup.sheet_of[unit], play.state.units[unit]
    kph = max((speed_over(sheet, own, going) for going in sheet.speeds), default=0)
    return int(movement.movement_points(kph) * movement.METRES_PER_MP)


def full_move_m(play: Play, order: Move) -> int:
    """At the table: the longest first leg that all of them can make."""
    state, halt = play.state, replace(order, distance_m=0, force=False)
    able = [plan.unit for plan in planned(play, halt) if _at_best_m(play, plan.unit)]
    if not able:
        return 0
    # One unit of each kind and condition is enough, however many are moving.
    kinds = {(play.setup.unit[unit].sheet, state.units[unit]): unit for unit in able}
    some = replace(halt, units=tuple(kinds.values()))
    most = min(_at_best_m(play, unit) for unit in able)
    return longest(most, lambda metres: _tried(play, replace(some, distance_m=metres)))


def as_far_as(play: Play, order: Move) -> Move | None:
    if (whole := _tried(play, order)).fits:
        return order
    halt = replace(order, distance_m=0, legs=(), path=(), routes=())
    if not _tried(play, halt).fits:
        return None
    if not play.setup.map:
        first = replace(order, legs=())
        metres = longest(order.distance_m, lambda metres: _tried(play, replace(first, distance_m=metres)))
        return replace(first, distance_m=metres)
    if order.routes:
        return None
    route = [geometry.place(play.state.units[planned(play, halt)[0].unit]), *order.path]

    def cut(metres: int) -> Move:
        return replace(order, path=tuple(terrain.shorten(route, metres / terrain.METRES_PER_CM)[1:]))

    most = int(terrain.path_length(route) * terrain.METRES_PER_CM)
    metres = longest(most, lambda metres: _tried(play, cut(metres)), int(most / max(whole.used, 1)))
    return cut(metres) if metres else halt
