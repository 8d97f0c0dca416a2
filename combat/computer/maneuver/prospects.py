"""What each spot risks and offers a unit, from known enemies and those that are reckoned with."""

import math
from collections import defaultdict
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array, csr_array

from combat.computer.maneuver import meetings
from combat.computer.maneuver.board import COVER, HULL_DOWN, OPEN, Board, apart_degrees, bearings, board_of
from combat.computer.maneuver.meetings import Kind, Light
from combat.computer.maneuver.reckoning import Crowd, Reckoning
from combat.computer.maneuver.threats import Threats
from combat.computer.situation import Situation, place
from combat.engine.player.cards import UnitView
from combat.engine.player.terms import ENEMY, Point, Side
from combat.rules import movement, terrain
from combat.rules.fire.gunnery import ASPECT_LIMITS
from combat.rules.terrain.ground import HULL_DOWN_HALF_ARC
from combat.rules.terrain.obstacles import Flags, Floats, Indexes

_TURNS_AHEAD = 4
# An enemy fires at one unit at a time, and can be knocked out only once. So each column's chances are divided
# by this power of the side's numbers.
_SHARING = np.full(meetings.SIGHTS + 1, 0.5)
_SHARING[[meetings.LOSS_MOVING, meetings.LOSS_SPOTTED]] = 0.42, 0.9
# In this turn its fire is shared only among those that can come to grips with it, in so much of a move.
_OF_A_MOVE, _WHEN_ALL_CAN, _FOR_BEING_FEW = 0.8, 0.75, 0.6
_LOSSES = [meetings.LOSS, meetings.LOSS_MOVING, meetings.LOSS_SPOTTED]
_MOST_ENEMIES_WEIGHED = 30
# An unseen enemy faces roughly forwards, so these are wider than the real aspects.
_UNSEEN_ASPECT_LIMITS = (45, 100, 180)
# A defender gives nothing for the chance of finding an enemy that is not coming to it.
_NO_SALLY = np.ones(meetings.SIGHTS + 1)
_NO_SALLY[[meetings.GAIN, meetings.GAIN_MOVING, meetings.GAIN_SPOTTED, meetings.SIGHTS]] = 0
_FLANK_COSINE = np.cos(np.radians(35))
_SEARCH_LEG_CM = 50
_LEAST_HEED = 0.1


# For each kind of known enemy, halted or moving: how many each spot meets in each case.
Tallies = dict[tuple[Kind, bool], csr_array]


class Outlook(NamedTuple):
    """By spot and by the columns of `meetings.table`."""

    now: Floats
    later: Floats


class _Enemies(NamedTuple):
    """Each has an entry for every enemy. The bearings are from north."""

    xy: Floats
    facing: Floats
    turret: Floats
    shelter: Indexes
    bank: Floats


def _cases(board: Board, enemies: _Enemies, limits: tuple[float, ...]) -> Indexes:
    """By enemy and spot."""
    xy, facing, turret, shelter, bank = enemies
    east, south = board.xy[:, 0] - xy[:, :1], board.xy[:, 1] - xy[:, 1:]
    outward = bearings(east, south)

    def sheltered(kind: Indexes, faces: Floats, towards: Floats) -> Indexes:
        return np.where(
            (kind == HULL_DOWN) & (apart_degrees(faces, towards) > HULL_DOWN_HALF_ARC), COVER, kind
        )

    return meetings.case_of(
        np.hypot(east, south),
        sheltered(board.shelter, board.bank, outward + 180),
        sheltered(shelter[:, None], bank[:, None], outward),
        np.searchsorted(limits, apart_degrees(outward, facing[:, None])),
        np.searchsorted(meetings.WATCH_LIMITS, apart_degrees(outward, turret[:, None])),
    )


@lru_cache(maxsize=8)
def _lines_to_posts(board: Board, enemy: Side) -> tuple[csc_array, Indexes, Indexes]:
    """A row for each case that a spot meets: the posts in it, the case, and where each spot's rows begin."""
    posts, facing = (
        board.posts,
        np.full(len(board.posts), float(terrain.forward_bearing(board.terrain, enemy))),
    )
    unseen = _Enemies(board.xy[posts], facing, facing, board.shelter[posts], board.bank[posts])
    cases = _cases(board, unseen, _UNSEEN_ASPECT_LIMITS)
    spot, post = np.nonzero(board.sees_posts)
    met, row = np.unique(spot * meetings.CASES + cases[post, spot], return_inverse=True)
    members = csc_array((np.ones(len(row)), (row, post)), shape=(len(met), len(posts)))
    starts = np.searchsorted(met // meetings.CASES, np.arange(len(board.spots) + 1))
    return members, (met % meetings.CASES).astype(np.int32), starts.astype(np.int32)


class Prospects:
    def __init__(self, situation: Situation) -> None:
        view, conditions = situation.view, situation.view.conditions
        self.situation = situation
        self.board = board_of(
            situation.terrain, tuple(each.position for each in view.objectives if each.position)
        )
        self.light = Light(conditions.night, conditions.poor_weather, conditions.everyone_sees)
        self.reckoning = Reckoning(situation, self.board, self.light)
        # Among very many, each of a sample stands for several.
        every = len(situation.enemies) // _MOST_ENEMIES_WEIGHED + 1
        self.enemies = situation.enemies[::every]
        self.weights = np.array([every * self.reckoning.presence[enemy.id] for enemy in self.enemies])
        self.enemy_xy = np.array([place(enemy) for enemy in self.enemies], dtype=float).reshape(-1, 2)
        self.exposed = self.board.seen_from([enemy.eye for enemy in self.enemies])
        self._kinds: dict[str, Kind] = {}
        self._outlooks: dict[Kind, Outlook] = {}

    @cached_property
    def crowd(self) -> Crowd:
        return self.reckoning.crowd(0)

    @cached_property
    def cases(self) -> Indexes:
        """By known enemy and spot."""
        states = [enemy.state for enemy in self.enemies]
        shelter = [HULL_DOWN if own.defilade == "hull" else COVER if own.cover else OPEN for own in states]
        banks = self.board.bank[self.board.nearest([place(enemy) for enemy in self.enemies])]
        limits = ASPECT_LIMITS[self.situation.view.options.aspects]
        facing = np.array([own.facing for own in states], dtype=float)
        turret = facing + [own.turret for own in states]
        known = _Enemies(self.enemy_xy, facing, turret, np.array(shelter, dtype=np.intp), banks)
        return meetings.on_the_flank(_cases(self.board, known, limits), self._flanking())

    def _flanking(self) -> Flags:
        """By known enemy and spot: whether it lies well away from the middle of those that see the spot."""
        offsets = self.enemy_xy.view(complex) - self.board.xy.view(complex).T
        away = np.maximum(np.abs(offsets), 0.1)
        facing = (offsets / away * self.exposed * self.weights[:, None] / (away + 15)).sum(axis=0)
        flanking: Flags = (offsets * facing.conj()).real < _FLANK_COSINE * away * np.abs(facing)
        return flanking

    @cached_property
    def enemy_kinds(self) -> list[Kind]:
        return [self.kind_of(enemy) for enemy in self.enemies]

    @cached_property
    def _known(self) -> Tallies:
        return self._tallies_of_known(self.weights)

    @cached_property
    def _known_to_fear(self) -> Tallies:
        """The same, with more weight for an enemy that few units could engage in this turn."""
        own = self.situation.own[:: len(self.situation.own) // _MOST_ENEMIES_WEIGHED + 1]
        within_a_move = [
            self.board.distances(place(unit))
            <= max(_OF_A_MOVE * movement.movement_points(unit.speeds["cross_country"]), self.board.spacing)
            for unit in own
        ]
        engaging = sum(self.exposed[:, spots].any(axis=1) for spots in within_a_move)
        alone = (max(len(own), 1) / np.maximum(engaging, 1)) ** _FOR_BEING_FEW
        return self._tallies_of_known(self.weights * _WHEN_ALL_CAN * alone)

    def _tallies_of_known(self, weights: Floats) -> Tallies:
        groups = defaultdict(list)
        for index, (enemy, kind) in enumerate(zip(self.enemies, self.enemy_kinds, strict=True)):
            groups[kind, enemy.state.travel.speed_kph > 0].append(index)
        return {
            group: self._tally(
                (self.exposed[rows] * weights[rows, None]).T.ravel(),
                self.cases[rows].T.ravel(),
                np.arange(len(self.board.spots) + 1) * len(rows),
            )
            for group, rows in groups.items()
        }

    @cached_property
    def _reckoned(self) -> list[tuple[csr_array, csr_array]]:
        """The same for those that wait unseen and those that are coming: now, and some turns on."""
        members, cases, starts = _lines_to_posts(self.board, ENEMY[self.situation.side])
        heed = self.situation.judgement.foresight
        return [
            (
                self._tally(members @ (heed * waiting), cases, starts),
                self._tally(members @ (heed * coming), cases, starts),
            )
            for waiting, coming in (self.crowd, self.reckoning.crowd(_TURNS_AHEAD))
        ]

    @cached_property
    def _typical(self) -> Kind:
        return meetings.kind_of(self.situation.typical_enemy)

    def _tally(self, counts: Floats, cases: Indexes, starts: Indexes) -> csr_array:
        return csr_array((counts, cases, starts), shape=(len(self.board.spots), meetings.CASES))

    def kind_of(self, unit: UnitView) -> Kind:
        if unit.id not in self._kinds:
            self._kinds[unit.id] = meetings.kind_of(self.situation.profiles_of(unit), unit.kind == "infantry")
        return self._kinds[unit.id]

    def table(self, own: Kind, enemy: Kind, *, moving: bool, known: bool) -> Floats:
        view = self.situation.view
        return meetings.table(own, enemy, view.options, view.charts, self.light, moving=moving, known=known)

    def _meeting(self, own: Kind, known: Tallies) -> Floats:
        found = np.zeros((len(self.board.spots), len(_SHARING)))
        for (kind, moving), tally in known.items():
            found += tally @ self.table(own, kind, moving=moving, known=True)
        return found * self.situation.judgement.fieldcraft

    def outlook(self, own: Kind) -> Outlook:
        if (found := self._outlooks.get(own)) is None:
            now = (later := self._meeting(own, self._known)).copy()
            now[:, _LOSSES] = self._meeting(own, self._known_to_fear)[:, _LOSSES]
            halted, moving = (
                self.table(own, self._typical, moving=each, known=False) for each in (False, True)
            )
            if self.situation.can_wait:
                halted = halted * _NO_SALLY
            sums = (
                known + waiting @ halted + coming @ moving
                for known, (waiting, coming) in zip((now, later), self._reckoned, strict=True)
            )
            sharing = max(len(self.situation.own), 1) ** _SHARING
            found = self._outlooks[own] = Outlook(*(-np.expm1(-each / sharing) for each in sums))
        return found

    @cached_property
    def threats(self) -> Threats:
        heed = max(self.situation.judgement.foresight, _LEAST_HEED)
        unseen = heed * (self.crowd.waiting + self.crowd.coming)
        return Threats(self.board, self.situation.side, self.enemy_xy, self.exposed, 3 * self.weights, unseen)

    def most_likely_enemy(self, near: Point) -> Point:
        """Where to go looking. It keeps no note of where it has been, so it guesses afresh now and then."""
        if self.enemies and self.weights.max() > 0.3:
            away = np.hypot(*(self.enemy_xy - near).T)
            return place(self.enemies[int((self.weights / (away + 10)).argmax())])
        reckoning = self.reckoning
        spell = self.situation.view.turn // math.ceil(_SEARCH_LEG_CM / reckoning.pace)
        fancy = np.random.default_rng(spell).exponential(size=len(reckoning.xy)) ** -0.5
        return self.board.spots[int(self.board.posts[(self.crowd.waiting**2 * fancy).argmax()])]
