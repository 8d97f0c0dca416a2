"""Turning a route into an order that the unit can carry out."""

from collections.abc import Iterator

from msgspec.structs import replace

from combat.computer import turrets
from combat.computer.maneuver.routes import Network
from combat.computer.situation import Situation, place
from combat.engine.commands import Move
from combat.engine.player.cards import UnitView
from combat.engine.player.terms import Point
from combat.rules import movement, terrain

_CUTS = 3
_MOST_WAYPOINTS = 50
_BACKWARDS_DEGREES = 120


def drive(
    situation: Situation, unit: UnitView, network: Network, route: list[Point], threat: float, in_danger: bool
) -> Move | None:
    """The whole route if it can, or else as much as fits, ending with its front or turret to the threat."""
    view, here = situation.view, place(unit)
    if len(route) > 1 and network.is_clear(here, route[1]):
        route = route[1:]
    route = [point for point in route if point != here][:_MOST_WAYPOINTS]
    if not route:
        return None
    grav = unit.suspension == "anti_gravity"
    # On the ground it is no mark for radar, and is hidden by its cover once it halts.
    order = Move((unit.id,), altitude="grounded" if grav else None)
    for path in _paths(network, here, route):
        heading = terrain.bearing((here, *path)[-2], path[-1])
        swing = movement.signed_angle(threat - heading)
        free = heading + _free(swing)
        tries = [
            replace(order, path=path, facing=round(facing) % 360)
            for facing in dict.fromkeys((heading + swing, free) if in_danger else (heading,))
        ]
        if in_danger and abs(swing) > _BACKWARDS_DEGREES and situation.judgement.knows_tricks:
            tries.insert(0, replace(tries[0], gait="reverse"))
        for each in tries:
            [plan] = view.preview_move(each)
            if not plan.problem:
                return replace(each, turret=turrets.towards(unit, threat, plan.facing))
    for _ in range(_CUTS):
        if plan.used <= 1:
            break
        whole = [here, *each.path]
        cut = terrain.shorten(whole, terrain.path_length(whole) * 0.97 / plan.used)
        each = replace(each, path=tuple((round(x, 2), round(y, 2)) for x, y in cut[1:]), facing=None)
        [plan] = view.preview_move(each)
        if not plan.problem:
            swing = movement.signed_angle(threat - plan.facing)
            faced = replace(each, facing=round(plan.facing + _free(swing)) % 360)
            if in_danger and not view.why_not(faced):
                return replace(faced, turret=turrets.towards(unit, threat, plan.facing + _free(swing)))
            return replace(each, turret=turrets.towards(unit, threat, plan.facing))
    # It may have had only enough points to turn.
    first = replace(order, facing=round(terrain.bearing(here, route[0])))
    return None if view.why_not(first) else first


def _free(swing: float) -> float:
    """As much of a turn as costs nothing."""
    return max(1 - movement.FREE_TURN_DEGREES, min(swing, movement.FREE_TURN_DEGREES - 1))


def _paths(network: Network, here: Point, route: list[Point]) -> Iterator[tuple[Point, ...]]:
    if len(route) > 1 and network.is_clear(here, route[-1]):
        yield (route[-1],)
    yield tuple(route)
