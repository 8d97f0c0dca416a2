"""What an enemy with a closed record sheet is taken to be."""

from collections.abc import Iterable
from dataclasses import astuple, replace
from functools import lru_cache
from typing import NamedTuple

from afvdesign.rules.charts import Charts
from afvdesign.rules.charts.terms import MAX_TECH_LEVEL, MIN_TECH_LEVEL, MISSILE_TECH_LEVEL
from afvdesign.rules.design.starters import FIRST_TECH_LEVEL, Role, starter
from combat.engine.player.terms import Sheet
from combat.rules.armory import profile_of, stat_line
from combat.rules.artillery import infantry
from combat.rules.profile import Armor, Faces, Profile


@lru_cache(maxsize=256)
def _stock(role: Role, tech_level: int, charts: Charts) -> Profile:
    return profile_of(starter(role, max(tech_level, FIRST_TECH_LEVEL[role])).under(charts))


class Vehicles(NamedTuple):
    """Each is a few profiles with equal chances: for a light hull, a heavier one, and one not yet seen."""

    light: tuple[Profile, ...]
    heavier: tuple[Profile, ...]
    unseen: tuple[Profile, ...]


@lru_cache(maxsize=64)
def vehicles_like(own: tuple[Sheet, ...], charts: Charts) -> Vehicles:
    """From the stock vehicles of the side's own TL, and its own best."""
    level = max(sheet.profile.tech_level for sheet in own)
    level = min(max(level, MIN_TECH_LEVEL), MAX_TECH_LEVEL)
    tank, carrier, scout = (
        _stock("tank", level, charts),
        _stock("apc", level, charts),
        _stock("scout", level, charts),
    )
    light_tank, lighter_tank = replace(tank, armor=carrier.armor), replace(tank, armor=_thinner(tank.armor))
    armed = [sheet for sheet in own if sheet.kind == "vehicle" and sheet.profile.weapons]

    def best(sheets: Iterable[Sheet], otherwise: Profile) -> Profile:
        profiles = (sheet.profile for sheet in sheets)
        return max(profiles, key=lambda profile: profile.armor.at("front"), default=otherwise)

    return Vehicles(
        (light_tank, best((sheet for sheet in armed if sheet.size == "light"), carrier), scout),
        (tank, best((sheet for sheet in armed if sheet.size != "light"), tank), lighter_tank),
        (tank, best(armed, tank), light_tank),
    )


def _thinner(armor: Armor) -> Armor:
    return Armor.plain(Faces(*(points * 2 // 3 for points in astuple(armor.normal[0]))))


@lru_cache(maxsize=256)
def unarmored(on_foot: bool, tech_level: int, charts: Charts) -> tuple[Profile, ...]:
    bare = stat_line("", tech_level, 0, charts=charts)
    if not on_foot or tech_level < MISSILE_TECH_LEVEL:
        return (bare,)
    missile = infantry.anti_tank_weapon("tac_missile", tech_level, 1, 4, charts)
    return bare, replace(bare, weapons=(missile,))
