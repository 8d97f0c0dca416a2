"""What comes of one kind of unit meeting another, for every case at once.

A case is a range, the shelter that each has from the other, the aspect that the enemy shows, how far
its turret is turned away, and whether it is on the unit's flank. These figures rank thousands of spots, so
they are rounder than the exact odds by which a target is chosen.
"""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from afvdesign.rules.charts import Charts
from afvdesign.rules.charts.options import RulesOptions
from combat.computer.maneuver.board import COVER, HULL_DOWN, OPEN
from combat.rules import sighting, terrain
from combat.rules.dice import ways_at_least
from combat.rules.fire import damage, gunnery
from combat.rules.odds.exact import HIT_WAYS, disabling_ways
from combat.rules.odds.matchup import GROUND_ASPECTS
from combat.rules.profile import HALTED, Aspect, Profile
from combat.rules.terrain.obstacles import Flags, Floats, Indexes

RANGES_M = (250, 500, 750, 1000, 1500, 2000, 2500, 3000, 4000, 5000, 6000, 8000, 12_000, 18_000, 100_000)
_RANGES_CM = np.array(RANGES_M) / terrain.METRES_PER_CM
_SHELTERS = (OPEN, COVER, HULL_DOWN)
# Degrees off the enemy's turret: in its arc, within a turn of it, and behind it.
WATCH_LIMITS = (48, 100, 180)
_SHAPE = (len(RANGES_M), len(_SHELTERS), len(_SHELTERS), len(GROUND_ASPECTS), 2 * len(WATCH_LIMITS))
CASES = int(np.prod(_SHAPE))
# A table's columns: the chances in a turn of being lost and of scoring, for a unit that is halted, that
# moves, and that has given itself away; and the chance of sighting.
LOSS, GAIN, LOSS_MOVING, GAIN_MOVING, LOSS_SPOTTED, GAIN_SPOTTED, SIGHTS = range(7)

# How often a unit shows each aspect: to an unseen enemy, to one that it can face, and to one on its flank.
_TO_UNSEEN, _TO_FRONT, _TO_FLANK = (0.45, 0.3, 0.25, 0), (0.7, 0.22, 0.08, 0), (0.05, 0.2, 0.65, 0.1)
_OWN_ASPECTS = np.repeat([[_TO_UNSEEN, _TO_FLANK], [_TO_FRONT, _TO_FLANK]], len(WATCH_LIMITS), axis=1)
# How often an enemy will be facing it, by WATCH_LIMITS: one that is unseen, and one that is known.
_WATCHED = np.tile([[0.9, 0.55, 0.3], [1, 0.45, 0.2]], 2)
_LOOKING_THAT_WAY, _LOOKS_IN_A_TURN = 0.8, 1.6
# A usual move has 200 m of it in view.
_HUNDREDS_IN_VIEW = 2
_WORTH_ATTACKING = 0.8
_CHANCE = np.array([ways_at_least(needs) / 36 for needs in range(14)])


class Light(NamedTuple):
    night: bool
    poor_weather: bool
    everyone_sees: bool


@dataclass(frozen=True, eq=False)
class Kind:
    """Any of these profiles, with equal chances. `kind_of` gives equal ones the same object, a cheap key."""

    profiles: tuple[Profile, ...]
    on_foot: bool


_kind = lru_cache(maxsize=512)(Kind)


@lru_cache(maxsize=512)
def kind_of(profiles: tuple[Profile, ...], on_foot: bool = False) -> Kind:
    return _kind(tuple(map(_steady, profiles)), on_foot)


def _steady(profile: Profile) -> Profile:
    """The same while its ammunition only dwindles, so that its tables can be kept."""
    weapons = (
        replace(each, rounds=min(each.rounds, each.rof * each.rounds_per_shot)) if each.rounds else each
        for each in profile.weapons
    )
    return replace(profile, weapons=tuple(weapons))


def step_of(range_cm: Floats) -> Indexes:
    return np.minimum(np.searchsorted(_RANGES_CM, range_cm), len(RANGES_M) - 1)


def case_of(range_cm: Floats, own: Indexes, theirs: Indexes, aspect: Indexes, watch: Indexes) -> Indexes:
    case = step_of(range_cm)
    for size, index in zip(_SHAPE[1:], (own, theirs, aspect, watch), strict=True):
        case = case * size + index
    return case


def on_the_flank(cases: Indexes, flanked: Flags) -> Indexes:
    return cases + len(WATCH_LIMITS) * flanked


def aspect_in(case: int) -> Aspect:
    return GROUND_ASPECTS[np.unravel_index(case, _SHAPE)[3]]


def hull_down_case(case: int) -> int:
    """The same case, with the unit itself hull down."""
    step, _, *rest = np.unravel_index(case, _SHAPE)
    return int(np.ravel_multi_index((step, HULL_DOWN, *rest), _SHAPE))


@lru_cache(maxsize=256)
def _gunnery(
    firer: Profile, target: Profile, options: RulesOptions, charts: Charts
) -> tuple[Indexes, Floats, Floats]:
    """By range and aspect, for its best weapon: the number to hit, a hit's chance to disable, the shots."""
    shape = (len(RANGES_M), len(GROUND_ASPECTS))
    needs, kills, shots, best = np.full(shape, 13), np.zeros(shape), np.ones(shape), np.zeros(shape)
    for weapon in firer.weapons:
        count, near = gunnery.shots_available(weapon, HALTED, weapon.rounds), 0
        for band in weapon.bands if count else ():
            throw = gunnery.to_hit(firer, weapon, HALTED, target, HALTED, band.max_m, options, charts)
            assert throw is not None
            steps = slice(near, near := int(np.searchsorted(RANGES_M, band.max_m, side="right")))
            for column, aspect in enumerate(GROUND_ASPECTS):
                strike = damage.strike(weapon, band.max_m, target, HALTED, aspect)
                kill = disabling_ways(strike, options) / HIT_WAYS
                chance = 1 - (1 - kill * max(throw.ways, 1) / 36) ** count
                better = best[steps, column] < chance
                for figures, figure in ((needs, throw.needs), (kills, kill), (shots, count), (best, chance)):
                    figures[steps, column][better] = figure
    return needs, kills, shots


@lru_cache(maxsize=256)
def sight_chances(sensors: tuple[str, ...], on_foot: bool, moving: bool, light: Light, dm: int = 0) -> Floats:
    """By range and the target's shelter."""

    def chance(range_m: int, shelter: int) -> float:
        category = sighting.category(on_foot=on_foot, moving=moving, in_cover=shelter != OPEN)
        throw = sighting.to_sight(
            sighting.Signature(category),
            sighting.range_band(range_m),
            sensors=sensors,
            night=light.night,
            obscured=light.poor_weather,
        )
        return 1 if light.everyone_sees else ways_at_least(throw.needs - dm * (2 <= throw.base <= 12)) / 36

    return np.array([[chance(range_m, shelter) for shelter in _SHELTERS] for range_m in RANGES_M])


def _shot_chances(
    firer: Profile, target: Profile, moved: bool, options: RulesOptions, charts: Charts
) -> tuple[Floats, Floats]:
    """By range, the target's shelter and its aspect: one shot's chance to disable it, and the shots."""
    needs, kills, shots = _gunnery(firer, target, options, charts)
    flies = target.suspension == "anti_gravity"
    dm = np.full(
        len(_SHELTERS),
        _HUNDREDS_IN_VIEW
        * charts.to_hit.per_100_m_in_view
        * (moved and not flies and options.moved_in_view != "off"),
    )
    dm[HULL_DOWN] += charts.to_hit.hull_down * target.turreted
    hits = _CHANCE[np.clip(needs[:, None, :] - dm[None, :, None], 0, 13)]
    return hits * kills[:, None, :], np.broadcast_to(shots[:, None, :], hits.shape)


def _exchange(
    first: Floats, first_shots: Floats, second: Floats, second_shots: Floats
) -> tuple[Floats, Floats]:
    """Each side's chance to disable the other, with their shots spread evenly over the impulses."""
    impulses = np.maximum(np.minimum(first_shots, second_shots), np.minimum(first_shots, 2))
    one, other = 1 - (1 - first) ** (first_shots / impulses), 1 - (1 - second) ** (second_shots / impulses)
    neither = (1 - one) * (1 - other)
    reached = (1 - neither**impulses) / np.maximum(1 - neither, 1e-9)
    return one * reached, (1 - one) * other * reached


@lru_cache(maxsize=512)
def table(
    own: Kind, enemy: Kind, options: RulesOptions, charts: Charts, light: Light, *, moving: bool, known: bool
) -> Floats:
    """By case and column. An unseen enemy that is `moving` comes into view, and so is fired on first."""
    found, watched = np.zeros((*_SHAPE, SIGHTS + 1)), _WATCHED[int(known)]
    [mine], aspects = own.profiles, _OWN_ASPECTS[int(known)].T
    for theirs in enemy.profiles:
        # The axes are range, own shelter, their shelter, their aspect, and own aspect or else the rest.
        attack = [each[:, None, :, :, None] for each in _shot_chances(mine, theirs, moving, options, charts)]
        unanswered = 1 - (1 - attack[0]) ** attack[1]
        sees = sight_chances(mine.sensors, enemy.on_foot, moving, light, 2 * known)[:, None, :, None, None]
        sees = np.maximum(sees, 0.6 * (sees > 0)) if known else sees * _LOOKING_THAT_WAY
        for loss, gain in ((LOSS, GAIN), (LOSS_MOVING, GAIN_MOVING), (LOSS_SPOTTED, GAIN_SPOTTED)):
            moved, dm = loss == LOSS_MOVING, 4 if loss == LOSS_SPOTTED else known
            reply = [
                each[:, :, None, None, :] for each in _shot_chances(theirs, mine, moved, options, charts)
            ]
            wins_first, loses_first = (each @ aspects for each in _exchange(*attack, *reply))
            loses_second, wins_second = (each @ aspects for each in _exchange(*reply, *attack))
            wins_first, loses_first = watched * wins_first + (1 - watched) * unanswered, watched * loses_first
            seen = sight_chances(theirs.sensors, own.on_foot, moved, light, dm)[:, :, None, None, None]
            # One that stays put is looked for as the turn begins, and again by any enemy that moves.
            seen = watched * (1 - (1 - seen) ** (1 if moved else _LOOKS_IN_A_TURN))
            opens = sees * (wins_first > _WORTH_ATTACKING * loses_first)
            if moving and not known:
                attacks, is_attacked = opens, seen * (1 - opens * wins_first)
            else:
                attacks, is_attacked = opens * (1 - seen * (loses_second + wins_second)), seen
            found[..., loss] += attacks * loses_first + is_attacked * loses_second
            found[..., gain] += attacks * wins_first + is_attacked * wins_second
        found[..., SIGHTS] += sees
    return found.reshape(CASES, -1) / len(enemy.profiles)


def first_fire_chance(own: Kind, enemy: Kind, options: RulesOptions, charts: Charts, case: int) -> float:
    """That a phase of its fire at a halted enemy disables it, if there is no reply."""
    step, _, shelter, aspect, _ = np.unravel_index(case, _SHAPE)
    volleys = (_shot_chances(own.profiles[0], theirs, False, options, charts) for theirs in enemy.profiles)
    return float(np.mean([(1 - (1 - each) ** shots)[step, shelter, aspect] for each, shots in volleys]))
