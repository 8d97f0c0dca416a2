"""Chart III: how hard a target is to see, and what helps."""

from bisect import bisect_left
from collections.abc import Collection
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from combat.rules.dice import Modifier, Throw

BAND_ENDS_M = (250, 500, 1500, 3000)
SEARCH_ARC_DEGREES = 45
BUNCHED_WITHIN_M = 100
# The ground that hides a grav vehicle at nap of the earth.
ROUGH_GOING = ("rough", "mountain")

# What a unit's fire gives away: "bright" is an energy weapon or a TL7 missile.
Flash = Literal["none", "plain", "bright"]
# The keys of the modifiers. "referee" is an extra one, on every roll.
SightingModifier = Literal["fired", "bunched", "huge", "alerted", "buttoned", "sensor", "referee"]

FLASHES = {
    "bright": Modifier("fired", 4, "Target fired an energy weapon or a TL7 missile"),
    "plain": Modifier("fired", 2, "Target fired"),
}
BUNCHED = Modifier("bunched", 2, "Two more targets within 100 m of it")
HUGE = Modifier("huge", 1, "Target is very heavy or super heavy")
ALERTED = Modifier("alerted", 1, "Warned by a friend who sees it")
BUTTONED_FRONT = Modifier("buttoned", -2, "Buttoned up, looking ahead")
BUTTONED_FLANK = Modifier("buttoned", -4, "Buttoned up, looking to flank or rear")


class Category(NamedTuple):
    """A row of the sighting chart, and what puts a target in it."""

    number: int
    why: str


class Signature(NamedTuple):
    """All that the chart asks about a target."""

    category: Category
    flash: Flash = "none"
    bunched: bool = False
    huge: bool = False
    active_ir: bool = False
    # The magnetoscope's DM against it: see `magnetic_signature`.
    magnetic: int = 4


@cache
def category(
    *, on_foot: bool, moving: bool, in_cover: bool, popped_up: bool = False, over_rough: bool = False
) -> Category:
    """The target's sighting category by day. `over_rough` is for flight at nap of the earth."""
    doing = f"{'moving' if moving else 'halted'} in {'cover' if in_cover else 'the open'}"
    if on_foot:
        return Category((3 if in_cover else 4) if moving else (1 if in_cover else 3), f"on foot and {doing}")
    if popped_up:
        return Category(2, "popping up")
    if over_rough:
        return Category(4, "flying low over rough ground")
    return Category((4 if in_cover else 5) if moving else (2 if in_cover else 4), doing)


def magnetic_signature(*, vehicle_or_gun: bool, battle_armor: bool, tech_level: int) -> int:
    return 4 if vehicle_or_gun else 2 if battle_armor else 1 if tech_level >= 6 else 0


def range_band(range_m: float) -> int:
    return bisect_left(BAND_ENDS_M, range_m)


def band_name(band: int) -> str:
    if band == len(BAND_ENDS_M):
        return f"over {BAND_ENDS_M[-1]:,} m"
    return f"{BAND_ENDS_M[band - 1] + 1:,}-{BAND_ENDS_M[band]:,} m" if band else f"up to {BAND_ENDS_M[0]} m"


def chart_number(target_category: int, band: int) -> int:
    """The sighting chart. Below 2 is automatic and above 12 impossible, whatever the DMs."""
    return 8 + 2 * band - 2 * target_category


def in_search_arc(bearing: float, centerline: float) -> bool:
    return abs((bearing - centerline + 180) % 360 - 180) <= SEARCH_ARC_DEGREES + 1e-6


def electronic_aid(
    sensors: Collection[str], target: Signature, *, night: bool, obscured: bool
) -> Modifier | None:
    """The best one aid. `obscured` is smoke or poor weather. Active IR switched off is `passive_ir`."""
    if not (night or obscured):
        return None
    aids = []
    if "active_ir" in sensors:
        aids.append(Modifier("sensor", 1 if obscured else 2, "Active infrared"))
    if "active_ir" in sensors or "passive_ir" in sensors:
        if target.active_ir:
            aids.append(Modifier("sensor", 4, "Passive infrared, target using active infrared"))
        else:
            aids.append(Modifier("sensor", 1, "Passive infrared"))
    if "light_intensifier" in sensors:
        aids.append(Modifier("sensor", 2 if obscured else 1, "Light intensifier"))
    if "magnetoscope" in sensors and target.magnetic:
        aids.append(Modifier("sensor", target.magnetic, "Magnetoscope"))
    return max(aids, key=lambda aid: aid.value, default=None)


@lru_cache(maxsize=4096)
def to_sight(
    target: Signature,
    band: int,
    *,
    sensors: tuple[str, ...] = (),
    buttoned: bool = False,
    ahead: bool = True,
    alerted: bool = False,
    night: bool = False,
    obscured: bool = False,
) -> Throw:
    """The throw to sight. Where the chart settles it, no modifier is listed because none counts."""
    row, why = target.category
    if night or obscured:
        row, why = row - 1, f"{row} for {why}, less 1 {'at night' if night else 'in smoke or poor weather'}"
    base, source = chart_number(row, band), f"Category {row} ({why}), range {band_name(band)}"
    if not 2 <= base <= 12:
        return Throw(base, source=source)
    modifiers = (
        FLASHES.get(target.flash),
        BUNCHED if target.bunched else None,
        HUGE if target.huge else None,
        ALERTED if alerted else None,
        (BUTTONED_FRONT if ahead else BUTTONED_FLANK) if buttoned else None,
        electronic_aid(sensors, target, night=night, obscured=obscured),
    )
    return Throw(base, tuple(modifier for modifier in modifiers if modifier), source=source)
