"""Line of sight: a straight line from one eye to the other, the same in both directions."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from combat.rules.terrain import geometry
from combat.rules.terrain.geometry import Point
from combat.rules.terrain.ground import Terrain
from combat.rules.terrain.maps import Feature
from combat.rules.terrain.obstacles import Floats, Indexes, Lines

EYE_HEIGHT_M = 2
CLOUD_RADIUS_CM = 1.0
# Metres to add for a vehicle that pops up, and for one at cruising altitude.
POP_UP_M = 25
CRUISING_M = 500
_STEP_CM = 0.25
_MOST_STEPS = 400
# More than this are quicker to trace together than to look up.
_FEW_LINES = 256
_LINES_REMEMBERED = 4000


class Eye(NamedTuple):
    x: float
    y: float
    above_m: float = 0


class Cloud(NamedTuple):
    x: float
    y: float
    kind: str = "smoke"
    radius: float = CLOUD_RADIUS_CM


class Sight(NamedTuple):
    """Terrain blocks a line. Clouds only obscure it, and the sighting and gunnery rules say how much."""

    blocker: Feature | None = None
    clouds: tuple[Cloud, ...] = ()

    @property
    def clear(self) -> bool:
        return self.blocker is None

    def describe(self) -> str:
        if self.blocker:
            return f"blocked by {self.blocker.label}"
        kinds = sorted({cloud.kind.replace("_", " ") for cloud in self.clouds})
        return f"obscured by {' and '.join(kinds)}" if kinds else "clear"


@dataclass(frozen=True)
class SightTable:
    """Every observer against every target, as `[observer][target]`."""

    clear: list[list[bool]]
    clouds: dict[tuple[int, int], tuple[Cloud, ...]]
    _blockers: Indexes
    _features: tuple[Feature, ...]

    def sight(self, observer: int, target: int) -> Sight:
        index = self._blockers[observer, target]
        return Sight(self._features[index] if index >= 0 else None, self.clouds.get((observer, target), ()))


def sight_table(
    terrain: Terrain,
    observers: Sequence[Eye | Point],
    targets: Sequence[Eye | Point],
    clouds: Sequence[Cloud] = (),
) -> SightTable:
    shape = (len(observers), len(targets))
    if not observers or not targets:
        return SightTable([[] for _ in observers], {}, np.empty(shape, dtype=np.intp), ())
    blockers = _blockers(terrain, observers, targets).reshape(shape)
    crossed: dict[tuple[int, int], tuple[Cloud, ...]] = {}
    if clouds:
        for line, cloud in _clouds_crossed(observers, targets, clouds):
            pair = divmod(line, len(targets))
            crossed[pair] = (*crossed.get(pair, ()), clouds[cloud])
    return SightTable((blockers < 0).tolist(), crossed, blockers, terrain.features)


def line_of_sight(terrain: Terrain, a: Eye | Point, b: Eye | Point, clouds: Sequence[Cloud] = ()) -> Sight:
    return sight_table(terrain, [a], [b], clouds).sight(0, 0)


def moved_in_view(terrain: Terrain, observer: Eye | Point, path: Sequence[Point], above_m: float = 0) -> int:
    """Metres of a path that lay in the observer's line of sight, judged every quarter centimetre."""
    step = max(_STEP_CM, geometry.path_length(path) / _MOST_STEPS)
    eyes, lengths = [], []
    for start, end in pairwise(path):
        steps = math.ceil(geometry.distance(start, end) / step)
        if steps:
            eyes += [Eye(*geometry.between(start, end, (n + 0.5) / steps), above_m) for n in range(steps)]
            lengths += [geometry.distance(start, end, terrain.map.grid) / steps] * steps
    seen = (_traced(terrain, [observer], eyes) < 0).tolist() if eyes else []
    return round(sum(cm for cm, clear in zip(lengths, seen, strict=True) if clear) * geometry.METRES_PER_CM)


def _blockers(terrain: Terrain, observers: Sequence[Eye | Point], targets: Sequence[Eye | Point]) -> Indexes:
    """Until somebody moves, every phase asks about the same few lines, from one end or the other."""
    if len(observers) * len(targets) > _FEW_LINES:
        return _traced(terrain, observers, targets)
    if len(terrain.lines_traced) > _LINES_REMEMBERED:
        terrain.lines_traced = {}
    known = terrain.lines_traced
    near, far = ([(*eye, 0)[:3] for eye in eyes] for eyes in (observers, targets))
    ends = [a + b if a < b else b + a for a in near for b in far]
    if not all(line in known for line in ends):
        known.update(zip(ends, _traced(terrain, observers, targets).tolist(), strict=True))
    return np.array([known[line] for line in ends])


def _traced(terrain: Terrain, observers: Sequence[Eye | Point], targets: Sequence[Eye | Point]) -> Indexes:
    return terrain.obstacles.blockers(_lines(terrain, [*observers, *targets], len(observers)))


def _lines(terrain: Terrain, eyes: Sequence[Eye | Point], observers: int) -> Lines:
    points = [eye[:2] for eye in eyes]
    stands_in, ground_m = terrain.footing(points)
    places = np.empty((len(eyes), 3))
    places[:, :2] = np.fromiter(chain.from_iterable(points), dtype=float).reshape(-1, 2)
    places[:, 2] = [eye[2] if len(eye) > 2 else 0 for eye in eyes]
    places[:, 2] = places[:, 2] + EYE_HEIGHT_M + ground_m
    first, second = np.divmod(np.arange(observers * (len(eyes) - observers)), len(eyes) - observers)
    second += observers
    # Always working from the western end makes even a grazing line the same both ways.
    rank = np.lexsort(places.T[::-1]).argsort()
    swap = rank[first] > rank[second]
    return Lines(places, stands_in, np.where(swap, second, first), np.where(swap, first, second))


def _clouds_crossed(
    observers: Sequence[Eye | Point], targets: Sequence[Eye | Point], clouds: Sequence[Cloud]
) -> list[list[int]]:
    """Pairs of a line and a cloud that it touches, at any height."""
    x, y, radius = np.array([(cloud.x, cloud.y, cloud.radius) for cloud in clouds]).T
    near, far = (np.array([eye[:2] for eye in eyes], dtype=float) for eyes in (observers, targets))
    start: Floats = near.repeat(len(far), axis=0)
    run = np.tile(far, (len(near), 1)) - start
    east, south = run[:, :1], run[:, 1:2]
    x, y = x - start[:, :1], y - start[:, 1:2]
    share = np.clip((x * east + y * south) / np.maximum(east**2 + south**2, 1e-12), 0, 1)
    touched = (x - share * east) ** 2 + (y - share * south) ** 2 <= radius**2 + 1e-9
    pairs: list[list[int]] = np.argwhere(touched).tolist()
    return pairs
