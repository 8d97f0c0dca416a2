"""How long it takes one kind of unit to get from spot to spot, round whatever it cannot cross."""

import math
from functools import cached_property, lru_cache

import numpy as np
import shapely
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from combat.computer.maneuver.board import GOINGS, OPEN, Board
from combat.engine.player.cards import UnitView
from combat.engine.player.terms import Point
from combat.rules import movement
from combat.rules.terrain.geometry import grid_path
from combat.rules.terrain.obstacles import Floats, Indexes

_LINK_SPACINGS = 1.8
_SAMPLES = (1 / 6, 1 / 2, 5 / 6)
# The share of a move that a plan counts on. Turning takes the rest.
_USABLE = 0.9
# Spots are too far apart to use up every move. So a unit may make for open ground that is a little out of
# reach, and stop short: one piece of open ground is much like another.
OVERREACH = 1.3
_MOST_HOPS = 90
_STARTS_TRIED = 6
_LONGEST_RUN = 5


class Network:
    """Times are in turns. A unit too slow to reach the next spot in one takes `stride` turns for each hop."""

    def __init__(self, board: Board, speeds: tuple[float, ...]) -> None:
        self.board = board
        impassable = frozenset(going for going, kph in zip(GOINGS, speeds, strict=True) if not kph)
        self._barrier = board.terrain.barrier(impassable)
        pace = np.array([1 / movement.movement_points(kph) if kph else np.inf for kph in speeds])
        self.cm_a_turn = movement.movement_points(speeds[GOINGS.index("cross_country")]) or 1
        self.fastest_cm = movement.movement_points(max(speeds)) or 1
        # For each 45° after the first.
        self.turn_cost = (
            movement.turning_cost(90, grav_kph=max(speeds) * (len(set(speeds)) == 1)) / self.cm_a_turn
        )
        self.stride = math.ceil(1.15 * board.spacing / self.cm_a_turn)
        self.hop_turns = self.stride * _USABLE
        first, second, lengths, goings, lines = _links(board)
        times = lengths * pace[goings].mean(axis=0)
        usable = np.isfinite(times)
        if impassable:
            usable[usable] = ~shapely.intersects(self._barrier, lines[usable])
        count = len(board.spots)
        self.can_stand = np.isfinite(pace[board.goings_at(board.xy)])
        self._graph = csr_array((times[usable], (first[usable], second[usable])), shape=(count, count))
        self.turns_to = lru_cache(maxsize=32)(self._turns_to)
        # A unit that stands still asks the same in every turn.
        self.search = lru_cache(maxsize=32)(self._search)
        self.start_for = lru_cache(maxsize=256)(self._start_for)

    def _turns_to(self, goals: tuple[int, ...]) -> Floats:
        times: Floats = dijkstra(self._graph, indices=goals, min_only=True)
        return times

    @cached_property
    def _hops(self) -> Indexes:
        """A column for each spot, of the runs within a hop. A short column repeats its last run."""
        limits = self.hop_turns * np.where(self.board.shelter == OPEN, OVERREACH, 1)
        within = dijkstra(self._graph, limit=limits.max()) <= limits
        if within.sum() > _MOST_HOPS * len(within):
            # A flyer reaches half the map, so its later moves are planned between the posts alone.
            within &= np.isin(np.arange(len(within)), self.board.posts)
            np.fill_diagonal(within, True)
        rows, columns = np.nonzero(within)
        runs, rows = _in_runs(rows, columns, len(within))
        counts = np.bincount(rows)
        ends = counts.cumsum()
        by_spot: Indexes = runs[np.minimum(ends - counts + np.arange(counts.max())[:, None], ends - 1)]
        return by_spot

    def best_hop(self, values: Floats) -> Floats:
        """For each spot, the greatest of the values within a hop."""
        greatest = np.empty((_LONGEST_RUN, len(values)))
        greatest[0] = values
        for more in range(1, _LONGEST_RUN):
            np.maximum(greatest[more - 1, :-more], values[more:], out=greatest[more, :-more])
        best: Floats = greatest.take(self._hops).max(axis=0)
        return best

    def is_clear(self, start: Point, end: Point) -> bool:
        if self._barrier.is_empty or start == end:
            return True
        path = grid_path([start, end]) if self.board.terrain.map.grid else [start, end]
        return len(path) < 2 or not self._barrier.intersects(shapely.LineString(path))

    def _start_for(self, point: Point) -> int:
        """The nearest spot that it can drive straight to."""
        if (exact := self.board.index_of.get(point)) is not None:
            return exact
        near = self.board.tree.query(point, k=min(_STARTS_TRIED, len(self.board.spots)))[1].tolist()
        return int(next((spot for spot in near if self.is_clear(point, self.board.spots[spot])), near[0]))

    def _search(self, start: int, turns: float) -> tuple[Floats, Indexes]:
        """The time to each spot within so many turns, and the spot before it on the way."""
        found: tuple[Floats, Indexes] = dijkstra(
            self._graph, indices=start, limit=turns, return_predecessors=True
        )
        return found

    def route(self, before: Indexes, end: int) -> list[Point]:
        spots = [end]
        while before[spots[-1]] >= 0:
            spots.append(int(before[spots[-1]]))
        return [self.board.spots[spot] for spot in reversed(spots)]


def _in_runs(rows: Indexes, spots: Indexes, count: int) -> tuple[Indexes, Indexes]:
    """Neighbors are mostly numbered in a run, so they can be looked at together.

    Gives each run's place in a table by length and first spot, and its row.
    """
    order = np.arange(len(spots))
    breaks = (np.diff(spots, prepend=-2) != 1) | (np.diff(rows, prepend=-1) != 0)
    firsts = np.flatnonzero((order - np.maximum.accumulate(order * breaks)) % _LONGEST_RUN == 0)
    return (np.diff(firsts, append=len(spots)) - 1) * count + spots[firsts], rows[firsts]


@lru_cache(maxsize=4)
def _links(board: Board) -> tuple[Indexes, Indexes, Floats, Indexes, np.ndarray]:
    """Between neighboring spots, both ways: the ends, the length, the goings along it, and its shape."""
    pairs = board.tree.query_pairs(_LINK_SPACINGS * board.spacing, output_type="ndarray")
    first, second = np.vstack([pairs, pairs[:, ::-1]]).T
    start, end = board.xy[first], board.xy[second]
    run, corners = end - start, [start, end]
    lengths = np.hypot(*run.T)
    if board.terrain.map.grid:
        diagonal = np.abs(run).min(axis=1)
        corners.insert(1, start + np.sign(run) * diagonal[:, None])
        lengths = np.abs(run).max(axis=1) + diagonal / 2
    goings = np.array([board.goings_at(start + run * share) for share in _SAMPLES])
    return first, second, lengths, goings, np.asarray(shapely.linestrings(np.stack(corners, axis=1)))


_network = lru_cache(maxsize=24)(Network)


def network_for(board: Board, unit: UnitView) -> Network:
    speeds = unit.speeds
    return _network(board, tuple(speeds[going] for going in GOINGS))
