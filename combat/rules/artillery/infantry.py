"""Infantry: their anti-tank weapons, and what it takes to carry or to attack them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate, pairwise, product
from typing import Literal, NamedTuple

from afvdesign.rules.charts import Charts
from afvdesign.rules.charts.arms import Ammunition
from afvdesign.rules.charts.terms import MISSILE_TECH_LEVEL
from combat.rules.armory import bands_of, is_house_weapon, missile
from combat.rules.dice import Modifier, Throw
from combat.rules.marks import house_name
from combat.rules.profile import Weapon, WeaponKind

SQUAD = 9
# The article gives infantry no speed.
WALKING_KPH = 10
BOARDING_REACH_M = 50
# From any of the squares around the carrier.
BOARDING_REACH_ON_A_GRID_M = 75
MINE_STRIP_REACH_M = 500
# The heaviest piece that a crew of four can carry.
MOST_CARRIED_KG = 100
# The article leaves small arms to another book, so these and `loss_throw` are guesses.
SMALL_ARMS_FULL_EFFECT_M = 500
SMALL_ARMS_REACH_M = 1000
SHOTS_IN_A_HIT = 5
TAC_MISSILE = "tac_missile"
_CARRIED_BY_HAND = ("ram_grenade_launcher", "pgmp_12", "pgmp_13", "pgmp_14", "fgmp_14", "fgmp_15")


HullClass = Literal["mesh", "cloth", "battle"]


class Hull(NamedTuple):
    """The personal armor that a soft-skinned hull counts as."""

    name: str
    description: str
    dm: int


HULLS: dict[HullClass, Hull] = {
    "mesh": Hull("Mesh", "An ordinary truck or car", -1),
    "cloth": Hull("Cloth", "Sturdy or splinterproof", -2),
    "battle": Hull("Battle Armor", "Pressurized", -4),
}


class AntiTank(NamedTuple):
    name: str
    kind: WeaponKind
    tech_level: int
    ammunition: Ammunition | None


@lru_cache(maxsize=64)
def anti_tank(charts: Charts) -> Mapping[str, AntiTank]:
    """What infantry may carry, copies of those weapons included."""
    found = {TAC_MISSILE: AntiTank("Tac missile", "missile", MISSILE_TECH_LEVEL, charts.missile.ammunition)}
    for original, (key, row) in product(_CARRIED_BY_HAND, charts.weapons.items()):
        if charts.original_of(key) == original:
            name = house_name(
                "RAM HEAP grenade" if key == "ram_grenade_launcher" else row.name,
                is_house_weapon(key, charts),
            )
            found[key] = AntiTank(
                name, "automatic" if row.ammunition else "energy", row.tech_level, row.ammunition
            )
    return found


def why_not_weapon(key: str, tech_level: int, charts: Charts) -> str:
    row = anti_tank(charts)[key]
    return f"The {row.name} needs TL{row.tech_level}." if tech_level < row.tech_level else ""


def anti_tank_weapon(key: str, tech_level: int, count: int, rounds: int, charts: Charts) -> Weapon:
    """All of a unit's weapons of one kind. Each fires once in a phase, and none is a main weapon."""
    if key == TAC_MISSILE:
        return replace(missile("main", tech_level, count, rounds, charts), main=False)
    row = anti_tank(charts)[key]
    return Weapon(
        key="main",
        name=row.name,
        kind=row.kind,
        tech_level=tech_level,
        rof=count,
        bands=bands_of(key, charts),
        rounds=rounds if row.ammunition else None,
        main=False,
        round_cost_tenths=row.ammunition.tenth_credits if row.ammunition else 0,
    )


def strips_for(men: int) -> int:
    return -(-men // SQUAD)


def effective_shots(shots: int, range_m: int) -> int:
    """What so many small arms count for at a range: all, or half rounded up."""
    return shots if range_m <= SMALL_ARMS_FULL_EFFECT_M else -(-shots // 2)


def shared_out(shots: int, men: Sequence[int]) -> list[int]:
    """Among groups in proportion to their men. The first groups have what is rounded up."""
    up_to = [-(-shots * so_far // sum(men)) for so_far in accumulate(men, initial=0)]
    return [after - before for before, after in pairwise(up_to)]


def loss_throw(*, in_cover: bool, battle_armor: bool, hull: HullClass | None) -> Throw:
    modifiers = []
    if in_cover:
        modifiers.append(Modifier("cover", -2, "In cover"))
    if battle_armor:
        modifiers.append(Modifier("armor", -4, "Combat armor or battle dress"))
    if hull:
        modifiers.append(Modifier("hull", HULLS[hull].dm, f"A hull that counts as {HULLS[hull].name}"))
    return Throw(5, tuple(modifiers), source="Small arms and fragments (a guess)")


def men_lost(shots: int, throw: Throw, roll: int) -> int:
    """A bare success makes one shot in ten fell a man, and each point over it another. A half rounds up."""
    tenths = max(roll - throw.needs + 1, 0)
    return (shots * tenths + 5) // 10
