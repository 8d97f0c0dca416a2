"""Where one figure is unlike the rest of its column: fixed, guessed, second-hand or more tightly limited."""

import re
from dataclasses import replace
from functools import lru_cache
from typing import Any

from afvdesign.rules.charts.arms import Weapon
from afvdesign.rules.charts.spec import Spec
from afvdesign.rules.charts.terms import MAX_TONS, MIN_TECH_LEVEL, MISSILE_TECH_LEVEL

# These define the rest, or are never used. Tracks stay at TL6 so that every TL has a suspension.
_FIXED = re.compile(
    r"categories\.super_heavy\..*|slopings\.none\..*|aspects\.front|dischargers\.smoke\.kg"
    r"|modifications\.streamlining\.(kg|cost)|suspensions\.tracks\.tech_level"
)
_MAX_ROCKETS_A_TURN = 200


def _guess(ruling: str) -> dict[str, Any]:
    return {"ruling": ruling, "basis": "guess"}


def _outside(ruling: str) -> dict[str, Any]:
    return {"ruling": ruling, "basis": "outside"}


_BY_PATH: dict[str, dict[str, Any]] = {
    r"speeds\.(wheels\.medium|air_cushion\.\w+)\.mountain": _guess("mountains"),
    r"speeds\.anti_gravity\..*": {"low": 5},
    r"categories\.very_heavy\.max_tons": {"high": MAX_TONS - 1},
    r"power_plant\.secondary_turret_percent": _guess("secondary-turret-power"),
    r"modifications\.ranging_gear\.cost": _guess("ranging-gear"),
    r"shells\.clgm\.tech_level": {"low": MISSILE_TECH_LEVEL},
    r"to_hit\.per_100_m_in_view": _guess("moved-in-view"),
    r"firing_matrix\..*": _outside("abstract-matrix"),
    r"losses\..*": _outside("abstract-matrix"),
    r"options\.effect_roll": _guess("effect-roll"),
    r"options\.damage_die": _guess("damage-die"),
    r"options\.aspects": _guess("aspects"),
    r"options\.moved_in_view": _guess("moved-in-view"),
    r"options\.aiming_sensors": _guess("aiming-sensors"),
    r"options\.disabled_by": _guess("disabled"),
    r"options\.return_fire": _guess("return-fire"),
    r"options\.scrubbing": _guess("scrubbing"),
    r"options\.declaring": _guess("declaring"),
    r"options\.small_arms": _guess("losses-by-dice"),
}


@lru_cache(maxsize=4096)
def _at(path: str) -> dict[str, Any] | None:
    if _FIXED.fullmatch(path):
        return None
    found = next((each for pattern, each in _BY_PATH.items() if re.fullmatch(pattern, path)), {})
    # Only artillery is older than the first vehicles.
    is_part = path.endswith(".tech_level") and not path.startswith("main_weapons.")
    return {"low": MIN_TECH_LEVEL} | found if is_part else found


def of_figure(path: str, spec: Spec) -> Spec | None:
    """None if it cannot be changed."""
    particular = _at(path)
    return replace(spec, **particular) if particular else None if particular is None else spec


def of_weapon(weapon: Weapon, field: str, spec: Spec) -> Spec | None:
    """None if this weapon has no such figure."""
    if not _has(weapon, field):
        return None
    particular: dict[str, Any] = {}
    if weapon.kind == "artillery":
        particular = (
            _guess("self-propelled")
            if field in ("gunners", "power_percent")
            else _outside("artillery-figures")
        )
        if field == "round_cost":
            particular["places"] = 0
        elif field == "rof" and weapon.family == "mrl":
            particular["high"] = _MAX_ROCKETS_A_TURN
    elif weapon.kind == "point_defense" and field in ("tech_level", "cost", "gunners"):
        particular = _guess("point-defense")
    elif weapon.mounts and field == "gunners":
        particular = _guess("aa-mounts")
    elif weapon.mounts and field == "burst":
        particular = _outside("burst-sizes")
    elif weapon.mounts and field not in ("bands", "auto_fire"):
        particular = _outside("secondary-figures")
    return replace(spec, **particular) if particular and field != "name" else spec


def _has(weapon: Weapon, field: str) -> bool:
    is_light = weapon.kind == "light"
    if is_light and not weapon.mounts:
        return field in ("tech_level", "bands")
    match field:
        case "rof":
            # Point defense has its own rule of so many pulses a turn.
            return not is_light and weapon.kind != "point_defense"
        case "power_percent":
            return not is_light
        case "gunners":
            return not is_light or weapon.on_aa_mount
        case "tracking_kg":
            return weapon.kind == "point_defense"
        case "round_kg" | "round_cost":
            return bool(weapon.round_kg)
        case "burst":
            return is_light and bool(weapon.round_kg)
        case "range_m" | "burst_radius_m":
            return weapon.kind == "artillery"
    return True
