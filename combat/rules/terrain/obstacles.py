"""The arithmetic of line of sight, for many lines at once.

A side's sighting asks about hundreds of lines, and asking shapely about each in turn is far slower
than these arrays are. The tests hold the two to the same answers.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from combat.rules.terrain.maps import Feature, Kind

Floats = NDArray[np.float64]
Indexes = NDArray[np.intp]
Flags = NDArray[np.bool_]

# A unit in a wood sees out, and is seen, through this much of it.
WOODS_DEPTH_CM = 2.0
_GRAZE_CM = 1e-6
# Lines times obstacles in one pass: small enough to stay in the cache, and for BLAS to use one thread.
_PAIRS_AT_ONCE = 60_000


@dataclass(frozen=True)
class Lines:
    """Lines between eyes. `eyes` has a row of x, y and metres up for each; `stands_in` a row of features."""

    eyes: Floats
    stands_in: Flags
    first: Indexes
    second: Indexes


class Obstacles:
    """The features that can block a view, largest first, since those stop most lines soonest."""

    def __init__(self, features: Sequence[Feature], tall: Sequence[int], tops: Sequence[int]) -> None:
        outlines = [np.array(features[index].points) for index in tall]
        middles = np.array([features[index].middle for index in tall]).reshape(-1, 2)
        radii = np.array(
            [np.hypot(*(ring - mid).T).max() for ring, mid in zip(outlines, middles, strict=True)]
        )
        order = np.argsort(-radii, kind="stable")
        self.feature = np.array(tall, dtype=np.intp)[order]
        self.top = np.array(tops, dtype=float)[order]
        self.is_wood = np.array([features[index].kind is Kind.WOODS for index in self.feature], dtype=bool)
        self.middle = middles[order]
        # The sieve works in single precision, so its circles are drawn a little wide.
        self.radius = (radii[order] + 0.01).astype(np.float32)
        self._box_low, self._box_high = self.middle - self.radius[:, None], self.middle + self.radius[:, None]
        self._sieve = np.column_stack([self.middle, np.ones(len(order))]).astype(np.float32)
        rings = [np.vstack([outlines[index], outlines[index][:1]]) for index in order]
        self._corner_count = np.array([len(ring) for ring in rings], dtype=np.intp)
        self._first_corner = np.cumsum(self._corner_count) - self._corner_count
        self._x, self._y = np.vstack([*rings, np.empty((0, 2))]).T.copy()

    def blockers(self, lines: Lines) -> Indexes:
        """For each line, the largest feature that blocks it (as its place in the map), or -1."""
        found = np.full(len(lines.first), -1, dtype=np.intp)
        start, end = lines.eyes.take(lines.first, axis=0), lines.eyes.take(lines.second, axis=0)
        length = np.hypot(end[:, 0] - start[:, 0], end[:, 1] - start[:, 1])
        open_lines = np.flatnonzero(length > _GRAZE_CM)
        length = np.maximum(length, _GRAZE_CM)
        east, south = (end[:, 0] - start[:, 0]) / length, (end[:, 1] - start[:, 1]) / length
        # Multiplied by (x, y, 1), a row of this gives a point's distance to one side of the line.
        normal = np.array([south, -east, east * start[:, 1] - south * start[:, 0]], dtype=np.float32).T
        near = self._near(lines.eyes)
        taken = 0
        while taken < len(near) and len(open_lines):
            batch = near[taken : taken + max(8, _PAIRS_AT_ONCE // len(open_lines))]
            taken += len(batch)
            aside = normal[open_lines] @ self._sieve[batch].T
            rows, columns = np.divmod(
                np.flatnonzero(np.abs(aside, out=aside) <= self.radius[batch]), len(batch)
            )
            line, obstacle = open_lines[rows], batch[columns]
            along = (self.middle[obstacle, 0] - start[line, 0]) * east[line]
            along += (self.middle[obstacle, 1] - start[line, 1]) * south[line]
            reach = self.radius[obstacle]
            keep = (along > -reach) & (along < length[line] + reach)
            line, obstacle = line[keep], obstacle[keep]
            if not len(line):
                continue

            depth = self._depths(start[line], end[line, 2], east[line], south[line], length[line], obstacle)
            feature = self.feature[obstacle]
            within = (
                lines.stands_in[lines.first[line], feature] | lines.stands_in[lines.second[line], feature]
            )
            allowed = np.where(within, np.where(self.is_wood[obstacle], WOODS_DEPTH_CM, np.inf), 0)
            blocked = depth > allowed + _GRAZE_CM
            stopped, first_hit = np.unique(line[blocked], return_index=True)
            found[stopped] = feature[blocked][first_hit]
            open_lines = open_lines[found[open_lines] < 0]
        return found

    def _near(self, eyes: Floats) -> Indexes:
        columns = eyes.T.copy()
        low, high = columns.min(axis=1), columns.max(axis=1)
        in_box = ((self._box_high >= low[:2]) & (self._box_low <= high[:2])).all(axis=1)
        return np.flatnonzero(in_box & (self.top > low[2]))

    def _depths(
        self, start: Floats, end_m: Floats, east: Floats, south: Floats, length: Floats, obstacle: Indexes
    ) -> Floats:
        """How many centimetres of each line run inside its obstacle and below the obstacle's top."""
        count = self._corner_count[obstacle]
        ends = count.cumsum()
        pair = np.arange(len(obstacle)).repeat(count)
        corner = np.arange(len(pair)) + (self._first_corner[obstacle] - ends + count).repeat(count)
        x = self._x[corner] - start[:, 0].repeat(count)
        y = self._y[corner] - start[:, 1].repeat(count)
        aside = x * south.repeat(count) - y * east.repeat(count)
        rise, headroom = end_m - start[:, 2], self.top[obstacle] - start[:, 2]
        level = (headroom / np.where(rise == 0, 1, rise)).clip(0, 1) * length
        low_from = np.where(rise < 0, level, 0)
        low_until = np.where(rise > 0, level, np.where((rise < 0) | (headroom > 0), length, 0))

        def depths(left: Flags) -> Floats:
            changes = left[:-1] != left[1:]
            changes[ends[:-1] - 1] = False
            edge = np.flatnonzero(changes)
            line = pair[edge]
            share = aside[edge] / (aside[edge] - aside[edge + 1])
            crossing = (x[edge] + share * (x[edge + 1] - x[edge])) * east[line]
            crossing += (y[edge] + share * (y[edge + 1] - y[edge])) * south[line]
            # Entries and exits cross in opposite directions, so their signed sum is the length inside.
            crossing = crossing.clip(low_from[line], low_until[line])
            return np.abs(np.bincount(line, np.where(left[edge], crossing, -crossing), len(obstacle)))

        on_the_line = np.abs(aside) < _GRAZE_CM
        if not on_the_line.any():
            return depths(aside > 0)
        # A line along an edge passes outside it, whichever side the obstacle is on.
        aside[on_the_line] = 0
        return np.minimum(depths(aside > 0), depths(aside >= 0))
