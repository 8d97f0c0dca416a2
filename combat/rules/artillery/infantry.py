"""Infantry: their anti-tank weapons, and what it takes to carry or to attack them."""

from typing import NamedTuple

from afvdesign.rules import weapons
from combat.rules.armory import bands_of, missile_bands
from combat.rules.profile import Weapon, WeaponKind

SQUAD = 9
# The article gives infantry no speed.
WALKING_KPH = 10
BOARDING_REACH_M = 50
MINE_STRIP_REACH_M = 500
_GRENADE = weapons.SECONDARY_WEAPONS["ram_grenade_launcher"]


class AntiTank(NamedTuple):
    name: str
    kind: WeaponKind
    tech_level: int
    ammunition: weapons.Ammunition | None = None


ANTI_TANK: dict[str, AntiTank] = {
    "tac_missile": AntiTank("Tac missile", "missile", weapons.MISSILE_TECH_LEVEL, weapons.MISSILE),
    "ram_grenade_launcher": AntiTank(
        "RAM HEAP grenade", "automatic", _GRENADE.tech_level, _GRENADE.ammunition
    ),
    "pgmp_12": AntiTank("PGMP-12", "energy", 12),
    "pgmp_13": AntiTank("PGMP-13", "energy", 13),
    "pgmp_14": AntiTank("PGMP-14", "energy", 14),
    "fgmp_14": AntiTank("FGMP-14", "energy", 14),
    "fgmp_15": AntiTank("FGMP-15", "energy", 15),
}


def why_not_weapon(key: str, tech_level: int) -> str:
    row = ANTI_TANK[key]
    return f"The {row.name} needs TL{row.tech_level}." if tech_level < row.tech_level else ""


def anti_tank_weapon(key: str, tech_level: int, count: int, rounds: int) -> Weapon:
    """All of a unit's weapons of one kind. Each fires once in a phase."""
    row = ANTI_TANK[key]
    return Weapon(
        key="main",
        name=f"TL{tech_level} tac missile" if row.kind == "missile" else row.name,
        kind=row.kind,
        tech_level=tech_level,
        rof=count,
        bands=missile_bands(tech_level) if row.kind == "missile" else bands_of(key),
        rounds=rounds if row.ammunition else None,
        round_cost_tenths=row.ammunition.tenth_credits if row.ammunition else 0,
    )


def strips_for(men: int) -> int:
    return -(-men // SQUAD)
