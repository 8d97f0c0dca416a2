"""Turning a route into an order that the unit can carry out."""

from collections.abc import Iterator
from typing import Literal

from msgspec.structs import replace

from combat.computer import turrets
from combat.computer.maneuver.routes import Network
from combat.computer.situation import Situation, place
from combat.engine.commands import Move
from combat.engine.player.cards import UnitView
from combat.engine.player.terms import Point
from combat.rules import movement, terrain

_MOST_WAYPOINTS = 50
_BACKWARDS_DEGREES = 120
_SHORT_BY_CM = 0.02

Path = tuple[Point, ...]
# How far it goes to end with its front to the threat.
Care = Literal["none", "turns_if_it_can", "stops_short_to_turn"]


def drive(
    situation: Situation, unit: UnitView, network: Network, route: list[Point], threat: float, care: Care
) -> Move | None:
    """The whole route if it can, or else as much as fits, ending with its front or turret to the threat."""
    view, here = situation.view, place(unit)
    if len(route) > 1 and network.is_clear(here, route[1]):
        route = route[1:]
    route = [point for point in route if point != here][:_MOST_WAYPOINTS]
    if not route:
        return None
    # On the ground it is no mark for radar, and is hidden by its cover once it halts.
    order = Move((unit.id,), altitude="grounded" if unit.suspension == "anti_gravity" else None)
    for each in _orders(situation, order, here, list(_paths(network, here, route)), threat, care):
        [plan] = view.preview_move(each)
        if not plan.problem:
            return replace(each, turret=turrets.towards(unit, threat, plan.facing))
    return None


def _orders(
    situation: Situation, order: Move, here: Point, paths: list[Path], threat: float, care: Care
) -> Iterator[Move]:
    """Best first."""

    def along(path: Path, facing: float) -> Move:
        return replace(order, path=path, facing=round(facing) % 360)

    def unturned(path: Path) -> Move:
        heading = _heading(here, path)
        return along(path, heading + (care != "none") * _free(movement.signed_angle(threat - heading)))

    def cut_short(whole: Move) -> Path:
        cut = situation.view.as_far_as(whole)
        # Rounded for the log, and drawn in so that it still fits.
        way = [here, *(cut.path if cut else ())]
        length = terrain.path_length(way) - _SHORT_BY_CM
        return tuple((round(x, 2), round(y, 2)) for x, y in terrain.shorten(way, length)[1:]) * (length > 0)

    for path in paths:
        if care != "none":
            backwards = terrain.angle_between(threat, _heading(here, path)) > _BACKWARDS_DEGREES
            if backwards and situation.judgement.knows_tricks:
                yield replace(along(path, threat), gait="reverse")
            yield along(path, threat)
        if care != "stops_short_to_turn":
            yield unturned(path)
    if care == "stops_short_to_turn" and (path := cut_short(along(paths[-1], threat))):
        yield along(path, threat)
    if path := cut_short(replace(order, path=paths[-1])):
        yield unturned(path)
        yield replace(order, path=path)
    # It may have only enough points to turn.
    yield along((), terrain.bearing(here, paths[-1][0]))


def _heading(here: Point, path: Path) -> float:
    return terrain.bearing((here, *path)[-2], path[-1])


def _free(swing: float) -> float:
    """As much of a turn as costs nothing."""
    return max(1 - movement.FREE_TURN_DEGREES, min(swing, movement.FREE_TURN_DEGREES - 1))


def _paths(network: Network, here: Point, route: list[Point]) -> Iterator[Path]:
    if len(route) > 1 and network.is_clear(here, route[-1]):
        yield (route[-1],)
    yield tuple(route)
