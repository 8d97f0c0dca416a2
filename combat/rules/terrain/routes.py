"""The shortest way off the table, round whatever a unit cannot cross."""

import math
from functools import lru_cache

import numpy as np
import shapely

from combat.rules.terrain import geometry
from combat.rules.terrain.geometry import Point
from combat.rules.terrain.ground import Going, Terrain
from combat.rules.terrain.obstacles import Floats
from combat.rules.terrain.squares import GOINGS, Squares, middle, squares_of
from combat.rules.terrain.zones import edge_towards, forward_bearing


def way_out(terrain: Terrain, side: str, start: Point, impassable: frozenset[Going]) -> list[Point]:
    """A path to the side's own edge, or failing that to a flank. It is empty if there is none."""
    homeward = forward_bearing(terrain, side) + 180
    if home := _way_to_edge(terrain, homeward % 360, start, impassable):
        return home
    flanks = (_way_to_edge(terrain, (homeward + turn) % 360, start, impassable) for turn in (90, 270))
    return min(filter(None, flanks), key=geometry.path_length, default=[])


def _way_to_edge(terrain: Terrain, edge: int, start: Point, impassable: frozenset[Going]) -> list[Point]:
    barrier, goal = terrain.barrier(impassable), edge_towards(terrain, edge, start)
    if not barrier.intersects(shapely.LineString([start, goal])):
        return [start, geometry.snap(terrain.map.inside(goal)) if terrain.map.grid else goal]
    table = squares_of(terrain, tuple(math.inf if going in impassable else 1 for going in GOINGS))
    squares = [middle(square) for square in table.route(start, _costs_to_edge(table, edge))]
    if not squares:
        return []
    return geometry.bends(squares) if terrain.map.grid else _pulled_straight(barrier, [start, *squares])


def _pulled_straight(barrier: shapely.Geometry, points: list[Point]) -> list[Point]:
    """Each leg runs to the furthest of the points that it can reach."""
    path, reached = [points[0]], 0
    while ahead := points[reached + 1 :]:
        legs = shapely.linestrings([[points[reached], point] for point in ahead])
        reached += 1 + int(np.flatnonzero(~shapely.intersects(barrier, legs)).max(initial=0))
        path.append(points[reached])
    return path


@lru_cache(maxsize=16)
def _costs_to_edge(squares: Squares, edge: int) -> Floats:
    x, y = np.indices(squares.shape)
    return squares.costs_to({0: y == 0, 90: x == x.max(), 180: y == y.max(), 270: x == 0}[edge])
