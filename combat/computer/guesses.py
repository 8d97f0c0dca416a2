"""What an enemy with a closed record sheet is taken to be."""

from collections.abc import Iterable
from dataclasses import astuple, replace
from functools import cache, lru_cache
from typing import NamedTuple

from afvdesign.rules import charts
from afvdesign.rules.design.starters import FIRST_TECH_LEVEL, Role, starter
from combat.engine.player.terms import Sheet
from combat.rules.armory import profile_of, stat_line
from combat.rules.artillery import infantry
from combat.rules.profile import Armor, Faces, Profile

_FIRST_MISSILE_LEVEL = 7


@cache
def _stock(role: Role, tech_level: int) -> Profile:
    return profile_of(starter(role, max(tech_level, FIRST_TECH_LEVEL[role])))


class Vehicles(NamedTuple):
    """Each is a few profiles with equal chances: for a light hull, a heavier one, and one not yet seen."""

    light: tuple[Profile, ...]
    heavier: tuple[Profile, ...]
    unseen: tuple[Profile, ...]


@lru_cache(maxsize=64)
def vehicles_like(own: tuple[Sheet, ...]) -> Vehicles:
    """From the stock vehicles of the side's own TL, and its own best."""
    level = max(sheet.profile.tech_level for sheet in own)
    level = min(max(level, charts.MIN_TECH_LEVEL), charts.MAX_TECH_LEVEL)
    tank, carrier, scout = _stock("tank", level), _stock("apc", level), _stock("scout", level)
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


@cache
def unarmored(on_foot: bool, tech_level: int) -> tuple[Profile, ...]:
    bare = stat_line("", tech_level, 0)
    if not on_foot or tech_level < _FIRST_MISSILE_LEVEL:
        return (bare,)
    missile = infantry.anti_tank_weapon("tac_missile", tech_level, 1, 4)
    return bare, replace(bare, weapons=(missile,))
