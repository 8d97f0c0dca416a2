"""Two vehicles at every range and aspect, and the guns that threaten one."""

from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from afvdesign.rules.charts import Charts
from afvdesign.rules.charts.options import RulesOptions
from afvdesign.rules.design import MainWeapon
from combat.rules import armory
from combat.rules.fire import damage
from combat.rules.fire.duel import Duel, Fighter, aim
from combat.rules.fire.shots import Volley
from combat.rules.odds import exact as odds
from combat.rules.odds.exact import Odds
from combat.rules.profile import HALTED, Aspect, Profile, Weapon
from hulldown.core.formats import format_distance

GROUND_ASPECTS: tuple[Aspect, ...] = ("front", "oblique", "side", "rear")
NEARBY_TECH_LEVELS = 2


class Stretch(NamedTuple):
    """Ranges above `near_m`, up to and including `far_m`, over which nothing changes."""

    near_m: int
    far_m: int


def stretches(*fighters: Fighter) -> list[Stretch]:
    """From 0 to the longest reach, cut wherever a band of any weapon in use ends."""
    edges = {0}
    for fighter in fighters:
        for weapon in fighter.profile.weapons:
            if weapon.key == fighter.weapon or (fighter.weapon is None and weapon.main):
                bands = weapon.bands + weapon.scrub_bands
                edges.update(band.max_m for band in bands if band.max_m <= weapon.max_range_m)
    ordered = sorted(edges)
    return list(map(Stretch, ordered, ordered[1:]))


def odds_by_range(duel: Duel, *, second_fires_first: bool = False) -> list[tuple[Stretch, Odds]]:
    """The odds over each stretch, always from the side of `duel.first`."""
    first, second = duel.first, duel.second
    if not second_fires_first:
        return [(s, odds.duel_odds(duel._replace(range_m=s.far_m))) for s in stretches(first, second)]
    turned = odds_by_range(duel._replace(first=second, second=first))
    return [(stretch, its.turned()) for stretch, its in turned]


Danger = dict[Aspect, list[tuple[Stretch, Fraction]]]


def danger(firer: Fighter, target: Fighter, options: RulesOptions, charts: Charts) -> Danger:
    """The chance that one phase of unanswered fire disables the target. The firer faces it."""
    facing = firer._replace(aspect="front")

    def chance(aspect: Aspect, range_m: int) -> Fraction:
        volley = aim(facing, target._replace(aspect=aspect), range_m, options, charts)
        return odds.exchange_odds(volley, Volley(), options).first_wins

    return {aspect: [(s, chance(aspect, s.far_m)) for s in stretches(firer)] for aspect in GROUND_ASPECTS}


def reach(chances: list[tuple[Stretch, Fraction]]) -> str:
    """The ranges at which there is any chance, in words; empty if there is none."""
    spans: list[Stretch] = []
    for stretch, chance in chances:
        if chance:
            joined = spans and spans[-1].far_m == stretch.near_m
            spans.append(Stretch(spans.pop().near_m if joined else stretch.near_m, stretch.far_m))
    return " and ".join(
        f"from {format_distance(near)} to {format_distance(far)}"
        if near
        else f"out to {format_distance(far)}"
        for near, far in spans
    )


def conclusion(first_name: str, to_second: Danger, second_name: str, to_first: Danger) -> str:
    """Who can disable whom from the front, and what whoever cannot must do instead."""
    one, other = reach(to_second["front"]), reach(to_first["front"])
    if one and other:
        if one == other:
            return f"Each can disable the other from the front, {one}."
        return f"Each can disable the other from the front: {first_name} {one}, {second_name} {other}."
    if one or other:
        able, unable, dangers = (
            (first_name, second_name, to_first) if one else (second_name, first_name, to_second)
        )
        return (
            f"Only {able} can disable the other from the front, {one or other}. {_way_round(unable, dangers)}"
        )
    if not any(map(reach, [*to_first.values(), *to_second.values()])):
        return "Neither can disable the other from any direction."
    ways_round = f"{_way_round(first_name, to_second)} {_way_round(second_name, to_first)}"
    return f"Neither can disable the other from the front. {ways_round}"


def _way_round(name: str, dangers: Danger) -> str:
    for aspect, chances in dangers.items():
        if ranges_in_words := reach(chances):
            shot = "an oblique" if aspect == "oblique" else f"a {aspect}"
            return f"{name} needs {shot} shot, {ranges_in_words}."
    return f"{name} cannot do it from any direction."


class Threat(NamedTuple):
    """For each aspect: the longest range at which a hit can disable, and a hit's chance there; or None."""

    weapon: Weapon
    reaches: list[tuple[int, Fraction] | None]


def threats(target: Profile, options: RulesOptions, charts: Charts) -> list[Threat]:
    """The turret weapons and missiles introduced within NEARBY_TECH_LEVELS of the target's own."""

    def farthest(weapon: Weapon, aspect: Aspect) -> tuple[int, Fraction] | None:
        for band in reversed(weapon.bands):
            if ways := odds.disabling_ways(
                damage.strike(weapon, band.max_m, target, HALTED, aspect), options
            ):
                return band.max_m, Fraction(ways, odds.HIT_WAYS)
        return None

    return [
        Threat(weapon, [farthest(weapon, aspect) for aspect in GROUND_ASPECTS])
        for weapon in _all_guns(charts)
        if abs(weapon.tech_level - target.tech_level) <= NEARBY_TECH_LEVELS
    ]


@lru_cache(maxsize=16)
def _all_guns(charts: Charts) -> list[Weapon]:
    guns = [
        weapon
        for key, chart in charts.main_weapons.items()
        # As printed, the gun that also fires missiles shoots as the heavy turret gun does.
        if chart.kind != "light" and (not chart.fires_missiles or armory.is_house_weapon(key, charts))
        for weapon in armory.main_weapons(MainWeapon(type=key), chart.tech_level, charts)
        if weapon.kind != "missile"
    ]
    missiles = [armory.missile("main", level, 1, 0, charts) for level in charts.missile_ranges]
    return sorted([*guns, *missiles], key=lambda weapon: weapon.tech_level)
