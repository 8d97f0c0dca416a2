"""Bearings, arcs and the square grid.

Lengths are the article's centimetres (50 m each). x runs east and y runs south, as on the screen;
bearings are degrees clockwise from north.
"""

import math
from collections.abc import Sequence
from itertools import pairwise

Point = tuple[float, float]

METRES_PER_CM = 50
DIAGONAL_COST = 1.5

# Rounding away float noise keeps a boundary case the same however the table is turned.
_PLACES = 6
_STOP_CM = 0.1


def distance(a: Point, b: Point, grid: bool = False) -> float:
    """Centimetres from a to b. On the grid a diagonal square counts one and a half."""
    if not grid:
        return round(math.hypot(b[0] - a[0], b[1] - a[1]), _PLACES)
    across = abs(math.floor(b[0]) - math.floor(a[0]))
    down = abs(math.floor(b[1]) - math.floor(a[1]))
    return abs(across - down) + DIAGONAL_COST * min(across, down)


def range_m(a: Point, b: Point, grid: bool = False) -> int:
    return round(distance(a, b, grid) * METRES_PER_CM)


def bearing(a: Point, b: Point) -> float:
    """The direction of b from a; north when they coincide."""
    return round(math.degrees(math.atan2(b[0] - a[0], a[1] - b[1])), _PLACES) % 360


def angle_between(first: float, second: float) -> float:
    """The smaller angle between two bearings, from 0 to 180."""
    return round(abs((first - second + 180) % 360 - 180), _PLACES - 2)


def off_bow(position: Point, facing: float, other: Point) -> float:
    """How far `other` lies from dead ahead, from 0 to 180. What shares the spot is dead ahead."""
    return 0 if position == other else angle_between(facing, bearing(position, other))


def in_arc(position: Point, facing: float, other: Point, half_width: float = 45) -> bool:
    """Whether `other` is within `half_width` degrees of `facing`, edges included."""
    return off_bow(position, facing, other) <= half_width


def ahead(position: Point, heading: float, cm: float) -> Point:
    """The point `cm` away on a bearing."""
    angle = math.radians(heading)
    return (
        round(position[0] + cm * math.sin(angle), _PLACES),
        round(position[1] - cm * math.cos(angle), _PLACES),
    )


def between(a: Point, b: Point, share: float) -> Point:
    return (round(a[0] + (b[0] - a[0]) * share, _PLACES), round(a[1] + (b[1] - a[1]) * share, _PLACES))


def snap(point: Point) -> Point:
    """The middle of the grid square that holds the point."""
    return (math.floor(point[0]) + 0.5, math.floor(point[1]) + 0.5)


def grid_path(path: Sequence[Point]) -> list[Point]:
    """The same path from square to square: each leg runs diagonally, then straight."""
    squares = [snap(point) for point in path]
    corners = squares[:1]
    for (x, y), end in pairwise(squares):
        diagonal = min(abs(end[0] - x), abs(end[1] - y))
        elbow = (x + math.copysign(diagonal, end[0] - x), y + math.copysign(diagonal, end[1] - y))
        for corner in (elbow, end):
            if corner != corners[-1]:
                corners.append(corner)
    return corners


def bends(path: Sequence[Point]) -> list[Point]:
    """The same path, with only its ends and the points at which it turns."""
    turning = [
        here
        for before, here, after in zip(path, path[1:], path[2:], strict=False)
        if bearing(before, here) != bearing(here, after)
    ]
    return [path[0], *turning, path[-1]]


def path_length(path: Sequence[Point], grid: bool = False) -> float:
    return sum(distance(a, b, grid) for a, b in pairwise(path))


def shorten(path: Sequence[Point], cm: float) -> list[Point]:
    """The first `cm` of a path."""
    kept = list(path[:1])
    for a, b in pairwise(path):
        length = distance(a, b)
        if length > cm:
            return [*kept, between(a, b, cm / length)] if cm > 10**-_PLACES else kept
        kept.append(b)
        cm -= length
    return kept


def stops_along(path: Sequence[Point], grid: bool) -> list[float]:
    """Lengths to `shorten` a path to, up to all of it: each square of a grid path, or else every 5 m."""
    stops, gone = [], 0.0
    for a, b in pairwise(path):
        length = distance(a, b)
        count = round(max(abs(b[0] - a[0]), abs(b[1] - a[1]))) if grid else math.ceil(length / _STOP_CM)
        stops += [gone + length * step / count for step in range(1, count + 1)]
        gone += length
    return stops


def compass(heading: float) -> str:
    names = ("north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west")
    return names[round(heading / 45) % 8]
