"""A force as so many of each kind of unit, and the weapons that each kind brings."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from msgspec import structs

from combat.engine.model.basics import Side
from combat.engine.model.setup import Setup, UnitSpec
from combat.engine.model.sheets import Sheet, spent_of
from combat.rules.fire.gunnery import shots_available
from combat.rules.profile import HALTED, Profile, Weapon
from hulldown.core.text import counted

_MOST_KINDS_NAMED = 6


def sheets_of(setup: Setup, side: Side) -> list[Sheet]:
    """One for each unit, without the weapons that it has lost or emptied in earlier battles."""
    return [_as_it_comes(setup.sheet_of[unit], setup.unit[unit]) for unit in setup.forces[side]]


def _as_it_comes(sheet: Sheet, unit: UnitSpec) -> Sheet:
    fitted = sheet.profile.weapons
    left = tuple(each for each in fitted if _is_left(each, unit))
    return sheet if left == fitted else structs.replace(sheet, profile=replace(sheet.profile, weapons=left))


def _is_left(weapon: Weapon, unit: UnitSpec) -> bool:
    spent = spent_of(unit.spent, weapon.key)
    is_emptied = spent and not shots_available(weapon, HALTED, (weapon.rounds or 0) - spent)
    return weapon.key not in unit.harm.weapons_lost and not is_emptied


def commonest_first(sheets: Iterable[Sheet]) -> list[tuple[Sheet, int]]:
    return Counter(sheets).most_common()


def force_in_words(setup: Setup, side: Side) -> str:
    kinds = Counter(setup.sheet_of[unit].name for unit in setup.forces[side]).most_common()
    named = [f"{count} × {name}" for name, count in kinds[:_MOST_KINDS_NAMED]]
    others = sum(count for _, count in kinds[_MOST_KINDS_NAMED:])
    return ", ".join(named) + f" and {counted(others, 'other')}" * bool(others)


def loaded_weapons(profile: Profile) -> list[Weapon]:
    return [each for each in profile.weapons if each.bands and shots_available(each, HALTED, each.rounds) > 0]
