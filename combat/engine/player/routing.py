"""Moving to a point of the map. Like any move, it depends on the movers and the ground alone."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import shapely
from msgspec.structs import replace
from shapely.affinity import translate

from combat.engine.actions.movement import planned
from combat.engine.actions.play import Play
from combat.engine.commands import Move, Route
from combat.engine.model.basics import Point, Refused
from combat.engine.model.state import State
from combat.engine.player.reach import longest
from combat.engine.queries import geometry, move_plans
from combat.rules import terrain
from combat.rules.terrain.ways import CORNER_COST, Ways

Path = tuple[Point, ...]

# Of a larger body, the others head straight for their places.
_MOST_SEARCHED = 12
_MOST_POINTS = 50
# Units that fall short of their places, as on a road or a bridge, keep so far apart.
_APART_CM = 1.0


class Reach(NamedTuple):
    """Outlines, holes included, of the goals that all of them would get to, and that some would."""

    every: tuple[Path, ...] = ()
    some: tuple[Path, ...] = ()


class Routed(NamedTuple):
    order: Move
    # The units that do not get to their places.
    short: tuple[str, ...] = ()


def reach(play: Play, order: Move) -> Reach:
    state, offsets = play.state, _offsets(play, order)
    areas = [
        translate(ways.ground, -east, -south) if (ways := _ways(state, unit, order)) else shapely.Polygon()
        for unit, (east, south) in list(offsets.items())[:_MOST_SEARCHED]
    ]
    table = shapely.box(0, 0, state.setup.terrain.map.width, state.setup.terrain.map.height)
    some = _outlines(shapely.union_all(areas) & table)
    if len(offsets) == 1:
        return Reach(some)
    return Reach(
        _outlines(shapely.intersection_all([*areas, table])) if len(offsets) == len(areas) else (), some
    )


def routed(play: Play, order: Move, goal: Point) -> Routed:
    state, paths, short = play.state, dict[str, Path](), []
    # Whether the place will do for defilade is for the order to say, and is no reason to stop short.
    manner = replace(order, defilade=None)
    places = {
        unit: geometry.on_map(state, (round(goal[0] + east, 2), round(goal[1] + south, 2)))
        for unit, (east, south) in _offsets(play, order).items()
    }
    searched = list(places)[:_MOST_SEARCHED]
    # The foremost go first, so that those behind stop short of them.
    for unit in sorted(places, key=lambda unit: math.dist(geometry.place(state.units[unit]), goal)):
        place, driver = places[unit], _Driver(state, unit, manner)
        ways = _ways(state, unit, manner) if unit in searched else None
        path = (place,) if order.force else driver.to(place, ways)
        if path is None:
            taken = [each[-1] for each in paths.values() if each]
            path = driver.towards(place, ways, taken)
            short.append(unit)
        paths[unit] = path
    first, *others = places
    routes = tuple(Route(unit, paths[unit]) for unit in others)
    return Routed(replace(order, path=paths[first], routes=routes), tuple(short))


def _offsets(play: Play, order: Move) -> dict[str, Point]:
    """From the middle of the movers to each of them."""
    if not play.setup.map:
        raise Refused("At the table, a move is given as a distance and a turn.")
    state, plans = play.state, planned(play, replace(order, path=(), routes=()))
    units = [plan.unit for plan in plans]
    # A platoon that travels leaves its immobilized behind.
    mobile = [unit for unit in units if order.force or not state.units[unit].harm.immobilized]
    places = {unit: geometry.place(state.units[unit]) for unit in mobile or units}
    east, south = zip(*places.values(), strict=True)
    x, y = geometry.on_map(state, (fmean(east), fmean(south)))
    return {unit: (here[0] - x, here[1] - y) for unit, here in places.items()}


def _ways(state: State, unit: str, order: Move) -> Ways | None:
    mover = move_plans.mover(state, unit, order)
    can_move = mover.left > 0 and math.isfinite(min(mover.paces))
    return terrain.ways_of(state.setup.terrain, mover) if can_move else None


def _outlines(area: shapely.Geometry) -> tuple[Path, ...]:
    rings = shapely.get_rings(shapely.get_parts(area))
    return tuple(tuple((round(x, 2), round(y, 2)) for x, y in ring.coords[:-1]) for ring in rings)


class _Driver(NamedTuple):
    """Puts the ways that the search offers to the rules."""

    state: State
    unit: str
    order: Move

    def _plan(self, path: Sequence[Point]) -> move_plans.Plan:
        return move_plans.plan(self.state, self.unit, self.order, path)

    def to(self, place: Point, ways: Ways | None) -> Path | None:
        """Straight there if it can, or else the cheapest way that is legal.

        Points that are saved cannot be kept, and a detour would leave it facing some other way.
        """
        if not self._plan([place]).problem:
            return (place,)
        paths = ways.within_a_move(place) if ways else []
        costs = {
            tuple(path): plan.used + CORNER_COST * len(path)
            for path in paths
            if not (plan := self._plan(path)).problem
        }
        return min(costs, key=costs.__getitem__, default=None)

    def towards(self, place: Point, ways: Ways | None, taken: Sequence[Point]) -> Path:
        paths = (ways.towards(place) if ways else None) or [[place]]
        grid = self.state.setup.terrain.map.grid
        way = [geometry.place(self.state.units[self.unit]), *paths[0][:_MOST_POINTS]]

        def cut(metres: int) -> Path:
            points = terrain.shorten(way, metres / terrain.METRES_PER_CM)[1:]
            return tuple(geometry.on_map(self.state, (round(x, 2), round(y, 2))) for x, y in points)

        def trial(metres: int) -> tuple[bool, float]:
            plan = self._plan(cut(metres))
            return not plan.problem, plan.used

        metres = longest(math.ceil(terrain.path_length(way) * terrain.METRES_PER_CM), trial)
        for spaced in range(metres, 0, -terrain.METRES_PER_CM // (1 if grid else 5)):
            path = cut(spaced)
            if all(math.dist(path[-1], each) >= _APART_CM for each in taken) and trial(spaced)[0]:
                return path
        return cut(metres)
