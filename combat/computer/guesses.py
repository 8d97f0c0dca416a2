"""What an enemy with a closed record sheet is taken to be."""

from dataclasses import replace
from functools import cache, lru_cache

from afvdesign.rules import charts
from afvdesign.rules.design.starters import FIRST_TECH_LEVEL, Role, starter
from combat.engine.player.terms import Sheet
from combat.rules.armory import profile_of, stat_line
from combat.rules.artillery import infantry
from combat.rules.profile import Profile

_FIRST_MISSILE_LEVEL = 7


@cache
def _stock(role: Role, tech_level: int) -> Profile:
    return profile_of(starter(role, max(tech_level, FIRST_TECH_LEVEL[role])))


@lru_cache(maxsize=64)
def vehicles_like(own: tuple[Sheet, ...]) -> tuple[Profile, ...]:
    """A stock tank of the side's own TL, its own best vehicle, and something thinly armored."""
    level = max(sheet.profile.tech_level for sheet in own)
    level = min(max(level, charts.MIN_TECH_LEVEL), charts.MAX_TECH_LEVEL)
    tank = _stock("tank", level)
    armed = (sheet.profile for sheet in own if sheet.kind == "vehicle" and sheet.profile.weapons)
    best = max(armed, key=lambda profile: profile.armor.at("front"), default=tank)
    return tank, best, replace(tank, armor=_stock("apc", level).armor)


@cache
def unarmored(on_foot: bool, tech_level: int) -> tuple[Profile, ...]:
    bare = stat_line("", tech_level, 0)
    if not on_foot or tech_level < _FIRST_MISSILE_LEVEL:
        return (bare,)
    missile = infantry.anti_tank_weapon("tac_missile", tech_level, 1, 4)
    return bare, replace(bare, weapons=(missile,))
