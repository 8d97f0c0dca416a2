"""Who can knock out whom by direct fire, from which aspect and range, and whether that makes a stalemate."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from afvdesign.rules.charts import Charts
from afvdesign.rules.charts.options import RulesOptions
from combat.balance.kinds import commonest_first, loaded_weapons, sheets_of
from combat.engine.model.basics import ENEMY, SIDES, Side
from combat.engine.model.setup import Setup
from combat.engine.model.sheets import Sheet
from combat.rules.fire import damage, gunnery
from combat.rules.fire.duel import Fighter
from combat.rules.odds import matchup
from combat.rules.odds.exact import disabling_ways
from combat.rules.odds.matchup import GROUND_ASPECTS, Stretch
from combat.rules.profile import HALTED, Aspect, Band, Profile, Weapon

# The table has the commonest kinds on each side. The warnings take in every kind.
MOST_KINDS_SHOWN = 6
_MOST_KINDS_NAMED = 3
_SHOTS = {"oblique": "an oblique", "side": "a side", "rear": "a rear"}
# Weapons that pierce alike, each with the unit that aims it.
_Mountings = list[tuple[Profile, Weapon]]


class Pairing(NamedTuple):
    firer: Sheet
    target: Sheet
    # For each of GROUND_ASPECTS, such as "out to 1.5 km". Empty if it cannot be done.
    reaches: tuple[str, ...]


class Threats(NamedTuple):
    """What one side can do to the other."""

    side: Side
    firer_name: str
    target_name: str
    rows: list[Pairing]
    # Pairings of rarer kinds, which have no row.
    left_out: int


class HarmTable(NamedTuple):
    sides: list[Threats]
    warnings: list[str]
    is_stalemate: bool


class _Prospects(NamedTuple):
    """For each kind of target that matters: the first aspect at which anything of a side's knocks it out."""

    name: str
    openings: list[tuple[Sheet, Aspect | None]]

    @property
    def best(self) -> Aspect | None:
        found = {aspect for _, aspect in self.openings}
        return next((aspect for aspect in GROUND_ASPECTS if aspect in found), None)

    @property
    def is_stopped(self) -> bool:
        return bool(self.openings) and self.best != "front"


def who_hurts_whom(setup: Setup) -> HarmTable:
    """It gives both forces away, so it is for the referee. It is empty until each side has units."""
    if not all(setup.forces.values()):
        return HarmTable([], [], is_stalemate=False)
    kinds = {side: [sheet for sheet, _ in commonest_first(sheets_of(setup, side))] for side in SIDES}
    # Riflemen fall to small arms, which have no aspect or penetration.
    targets = {side: [each for each in kinds[ENEMY[side]] if each.kind != "infantry"] for side in SIDES}
    prospects = [_prospects(setup, side, kinds[side], targets[side]) for side in SIDES]
    is_stalemate = all(each.is_stopped for each in prospects)
    warnings = (
        [_stalemate(prospects)] if is_stalemate else [said for each in prospects for said in _handicaps(each)]
    )
    return HarmTable([_threats(setup, s, kinds[s], targets[s]) for s in SIDES], warnings, is_stalemate)


def best_aspect(
    firers: Sequence[Sheet], targets: Sequence[Sheet], options: RulesOptions, charts: Charts
) -> Aspect | None:
    """The aspect nearest the front at which any of the firers can knock out any of the targets."""
    guns, matter = _distinct_guns(firers), _those_that_matter(list(set(targets)))
    return _Prospects("", [(each, _opening(guns, each.profile, options, charts)) for each in matter]).best


def _threats(setup: Setup, side: Side, own: list[Sheet], targets: list[Sheet]) -> Threats:
    firers = [each for each in own if loaded_weapons(each.profile)]
    rows = [
        Pairing(firer, target, _reaches(firer.profile, target.profile, setup.options, setup.charts))
        for firer in firers[:MOST_KINDS_SHOWN]
        for target in targets[:MOST_KINDS_SHOWN]
    ]
    left_out = len(firers) * len(targets) - len(rows)
    return Threats(side, setup.side_name(side), setup.side_name(ENEMY[side]), rows, left_out)


@lru_cache(maxsize=2048)
def _reaches(firer: Profile, target: Profile, options: RulesOptions, charts: Charts) -> tuple[str, ...]:
    """With whichever weapon will do it."""
    dangers = [_danger(firer, weapon, target, options, charts) for weapon in loaded_weapons(firer)]
    return tuple(
        matchup.reach(_joined([at for each in dangers for at, chance in each.get(aspect, ()) if chance]))
        for aspect in GROUND_ASPECTS
    )


def _joined(stretches: list[Stretch]) -> list[tuple[Stretch, Fraction]]:
    edges = sorted({edge for stretch in stretches for edge in stretch})
    return [
        (Stretch(near, far), Fraction(any(each.near_m <= near < each.far_m for each in stretches)))
        for near, far in pairwise(edges)
    ]


def _danger(
    firer: Profile, weapon: Weapon, target: Profile, options: RulesOptions, charts: Charts
) -> matchup.Danger:
    best = _best_first(weapon)[0]
    if not any(_may_pierce(weapon, best, target, aspect, options) for aspect in GROUND_ASPECTS):
        return {}
    # Only whether there is a chance matters, and more shots add one only by scrubbing more layers away.
    shots = min(weapon.rof, max(target.armor.ablative_layers, 1) if weapon.scrub_bands else 1)
    armed = replace(firer, weapons=(replace(weapon, rof=shots),))
    return matchup.danger(Fighter(armed, weapon=weapon.key), Fighter(target), options, charts)


def _best_first(weapon: Weapon) -> list[Band]:
    return sorted(weapon.bands, key=lambda band: -band.penetration)


def _may_pierce(weapon: Weapon, band: Band, target: Profile, aspect: Aspect, options: RulesOptions) -> bool:
    """Far quicker than the odds, as it leaves out the throw to hit."""
    scrubbed = min(weapon.rof, weapon.rounds or 0) if weapon.scrub_bands else 0
    hit = damage.strike(weapon, band.max_m, target, HALTED, aspect, layers_lost=scrubbed)
    return disabling_ways(hit, options) > 0


def _distinct_guns(firers: Sequence[Sheet]) -> list[_Mountings]:
    alike: dict[object, _Mountings] = {}
    for each in firers:
        for gun in loaded_weapons(each.profile):
            alike.setdefault((gun.kind, gun.bands, gun.kind == "laser" and gun), []).append(
                (each.profile, gun)
            )
    return list(alike.values())


def _opening(guns: list[_Mountings], target: Profile, options: RulesOptions, charts: Charts) -> Aspect | None:
    def may_knock_out(mountings: _Mountings, aspect: Aspect) -> bool:
        _, weapon = mountings[0]
        for band in _best_first(weapon):
            if not _may_pierce(weapon, band, target, aspect, options):
                break
            # A house throw or modifier may be beyond the dice.
            for firer, gun in mountings:
                throw = gunnery.to_hit(firer, gun, HALTED, target, HALTED, band.max_m, options, charts)
                if throw and not throw.impossible:
                    return True
        return False

    return next((at for at in GROUND_ASPECTS if any(may_knock_out(each, at) for each in guns)), None)


def _those_that_matter(targets: Sequence[Sheet]) -> Sequence[Sheet]:
    """That a truck can be shot does not break a stalemate between tanks."""
    return [each for each in targets if each.kind == "vehicle"] or targets


def _prospects(setup: Setup, side: Side, own: list[Sheet], targets: list[Sheet]) -> _Prospects:
    guns = _distinct_guns(own)
    openings = [
        (each, _opening(guns, each.profile, setup.options, setup.charts))
        for each in _those_that_matter(targets)
    ]
    if any(each.kind == "infantry" for each in own):
        # Small arms deal with what has no armor.
        openings = [(each, at if each.kind == "vehicle" else "front") for each, at in openings]
    return _Prospects(setup.side_name(side), openings)


def _stalemate(prospects: list[_Prospects]) -> str:
    if not any(each.best for each in prospects):
        return "Stalemate: neither side can knock out the other’s vehicles from any direction."
    ways_round = " ".join(map(_way_round, prospects))
    return f"Likely stalemate: neither side can knock out the other’s vehicles from the front. {ways_round}"


def _way_round(own: _Prospects) -> str:
    if own.best is None:
        return f"{own.name} cannot do it from any direction."
    return f"{own.name} needs {_SHOTS[own.best]} shot."


def _handicaps(own: _Prospects) -> Iterator[str]:
    if own.is_stopped:
        whose = f"{own.name} cannot knock out the other side’s vehicles"
        if own.best is None:
            yield f"{whose} from any direction."
            return
        yield f"{whose} from the front, and needs {_SHOTS[own.best]} shot."
    elif frontal := [each for each, aspect in own.openings if aspect not in ("front", None)]:
        yield f"{own.name} has nothing that can knock out {_named(frontal)} from the front."
    if immune := [each for each, aspect in own.openings if aspect is None]:
        yield f"{own.name} has nothing that can knock out {_named(immune)} from any direction."


def _named(sheets: list[Sheet]) -> str:
    names = list(dict.fromkeys(f"the {each.name}" for each in sheets))
    if len(names) > _MOST_KINDS_NAMED + 1:
        names[_MOST_KINDS_NAMED:] = [f"{len(names) - _MOST_KINDS_NAMED} other kinds"]
    return " or ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
