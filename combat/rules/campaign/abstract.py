"""Armored units in the Abstract Battle System: sizes, the firing matrix and the article's DMs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeVar, get_args

from afvdesign.rules.charts import PRINTED, Charts
from afvdesign.rules.charts.abstract_battle import SIZE_NAMES, SIZES, Size
from afvdesign.rules.charts.ids import CategoryId
from afvdesign.rules.design import Design
from combat.rules.armory import profile_of
from combat.rules.dice import Modifier
from combat.rules.marks import house_rule

T = TypeVar("T")

MEN: dict[Size, int] = dict(zip(SIZES, (1, 4, 9, 19, 41, 127, 452, 635, 1500), strict=True))


class ArmoredSize(NamedTuple):
    unit_numbers: str
    fewest: int
    most: int


ARMORED_SIZES: dict[Size, ArmoredSize] = {
    "platoon": ArmoredSize("0–2", 3, 5),
    "company": ArmoredSize("3–5", 10, 17),
    "battalion": ArmoredSize("6–8", 31, 60),
    "brigade": ArmoredSize("9", 100, 185),
}
LEVELS_GAINED_AGAINST_INFANTRY = 2
PREVALENT_PERCENT = 60

ATTACKING_DM = -2

Armament = Literal["projectile", "laser", "energy"]
Protection = Literal["light", "medium", "heavy"]


class PersonalArmor(NamedTuple):
    name: str
    usually: Protection
    against_lasers: Protection


PERSONAL_ARMOR = {
    "none": PersonalArmor("No armor", "light", "light"),
    "jack": PersonalArmor("Jack", "light", "light"),
    "mesh": PersonalArmor("Mesh", "light", "light"),
    "ablat": PersonalArmor("Ablat", "light", "medium"),
    "reflec": PersonalArmor("Reflec", "light", "heavy"),
    "flak_jacket": PersonalArmor("Flak jacket", "medium", "medium"),
    "cloth": PersonalArmor("Cloth", "medium", "medium"),
    "cloth_reflec": PersonalArmor("Cloth and reflec", "medium", "heavy"),
    "combat_armor": PersonalArmor("Combat armor", "heavy", "heavy"),
    "battle_dress": PersonalArmor("Battle dress", "heavy", "heavy"),
}
_INFANTRY_FIRING_AT: dict[Protection, int] = {"light": 2, "medium": 0, "heavy": -2}
_VEHICLES_FIRING_AT: dict[Protection, int] = {"light": 2, "medium": 1, "heavy": 0}
# The least whole percentage of men with anti-tank weapons that earns each further point.
_ANTI_TANK_STEPS = (10, 15, 20, 25, 50, 51)
_HULL_AGAINST_ARMOR: dict[CategoryId, int] = dict(zip(get_args(CategoryId), (0, 2, 4, 6, 8, 10), strict=True))
_HULL_AGAINST_INFANTRY: dict[CategoryId, int] = dict(
    zip(get_args(CategoryId), (2, 4, 6, 8, 10, 12), strict=True)
)


@dataclass(frozen=True, kw_only=True)
class Infantry:
    strength: int
    tech_level: int
    tactics: int = 0
    # None goes by the strength.
    size: Size | None = None
    armament: Armament = "projectile"
    personal_armor: str = "none"
    anti_tank_percent: int = 0


@dataclass(frozen=True, kw_only=True)
class Armored:
    strength: int
    tech_level: int
    tactics: int = 0
    size: Size | None = None
    armament: Armament = "projectile"
    category: CategoryId = "light"
    computer: int = 0
    mines: bool = False
    # Ablative armor, aerosol or reflective paint.
    anti_laser: bool = False


Force = Infantry | Armored


def armored_size(vehicles: int) -> Size:
    """The nearest row of the table; halfway between two, the smaller."""
    rows = ARMORED_SIZES
    return min(rows, key=lambda size: max(rows[size].fewest - vehicles, vehicles - rows[size].most))


def true_size(force: Force) -> Size:
    if force.size:
        return force.size
    if isinstance(force, Armored):
        return armored_size(force.strength)
    return min(SIZES, key=lambda size: abs(MEN[size] - force.strength))


def matrix_size(force: Force, enemy: Force) -> Size:
    level = SIZES.index(true_size(force))
    if isinstance(force, Armored) and isinstance(enemy, Infantry):
        level += LEVELS_GAINED_AGAINST_INFANTRY
    return SIZES[min(level, len(SIZES) - 1)]


def fire_modifiers(
    firer: Force, target: Force, charts: Charts, *, attacking: bool = False
) -> tuple[Modifier, ...]:
    """Every DM to the firer's die. The matrix comes first, and any other that is 0 is left out."""
    row, column = matrix_size(firer, target), matrix_size(target, firer)
    reason = f"{SIZE_NAMES[row]} firing at {SIZE_NAMES[column].lower()}"
    others = (
        Modifier("attacking", ATTACKING_DM * attacking, "Attacking"),
        *_equipment(firer, target),
        Modifier(
            "tactics", firer.tactics - target.tactics, f"Tactics {firer.tactics} against {target.tactics}"
        ),
        Modifier(
            "tech_level",
            firer.tech_level - target.tech_level,
            f"TL{firer.tech_level} against TL{target.tech_level}",
        ),
    )
    place = SIZES.index(column)
    is_house = charts.is_house(f"firing_matrix.{row}.{place}")
    matrix = Modifier("matrix", charts.firing_matrix[row][place], house_rule(reason, is_house))
    return (matrix, *(modifier for modifier in others if modifier.value))


def _equipment(firer: Force, target: Force) -> Iterator[Modifier]:
    if isinstance(target, Infantry):
        yield _personal_armor(firer, target)
        if isinstance(firer, Armored):
            yield Modifier("own_hull", _HULL_AGAINST_INFANTRY[firer.category], _hulls("Own", firer))
            yield Modifier("own_energy", 2 * (firer.armament == "energy"), "Own plasma or fusion guns")
            yield _anti_tank("enemy", target, -1)
        return
    if isinstance(firer, Infantry):
        yield _anti_tank("own", firer, +1)
        yield Modifier("enemy_hull", -_HULL_AGAINST_INFANTRY[target.category], _hulls("Enemy", target))
    else:
        yield from _armor_against_armor(firer, target)
    if firer.armament == "laser" and target.anti_laser:
        yield Modifier("anti_laser", -8, "Lasers against ablative armor, aerosol or paint")


def _armor_against_armor(firer: Armored, target: Armored) -> Iterator[Modifier]:
    yield Modifier("own_hull", _HULL_AGAINST_ARMOR[firer.category], _hulls("Own", firer))
    yield Modifier("enemy_hull", -_HULL_AGAINST_ARMOR[target.category], _hulls("Enemy", target))
    yield Modifier("own_energy", 2 * (firer.armament == "energy"), "Own plasma or fusion guns")
    yield Modifier("enemy_energy", -2 * (target.armament == "energy"), "Enemy plasma or fusion guns")
    yield Modifier("mines", -6 * (target.mines and firer.armament == "projectile"), "Enemy directional mines")
    yield Modifier(
        "computer", firer.computer - target.computer, f"Computer {firer.computer} against {target.computer}"
    )


def _personal_armor(firer: Force, target: Infantry) -> Modifier:
    worn = PERSONAL_ARMOR[target.personal_armor]
    protection = worn.against_lasers if firer.armament == "laser" else worn.usually
    table = _VEHICLES_FIRING_AT if isinstance(firer, Armored) else _INFANTRY_FIRING_AT
    reason = f"Enemy in {worn.name.lower()}" + ", against lasers" * (protection != worn.usually)
    return Modifier("personal_armor", table[protection], reason)


def _anti_tank(whose: str, infantry: Infantry, sign: int) -> Modifier:
    points = sum(infantry.anti_tank_percent >= step for step in _ANTI_TANK_STEPS)
    reason = f"{whose.title()} anti-tank weapons ({infantry.anti_tank_percent}%)"
    return Modifier(f"{whose}_anti_tank", sign * points, reason)


def _hulls(whose: str, force: Armored) -> str:
    return f"{whose} vehicles {PRINTED.categories[force.category].name}"


def force_of(designs: Sequence[Design], tactics: int = 0) -> Armored:
    """What prevails among these vehicles, of which there is at least one."""
    profiles = {design: profile_of(design) for design in set(designs)}
    fleet = [profiles[design] for design in designs]

    def prevails(holders: Sequence[object]) -> bool:
        return sum(map(bool, holders)) * 100 >= len(fleet) * PREVALENT_PERCENT

    def armed_with(kind: str) -> bool:
        return prevails([any(gun.main and gun.kind == kind for gun in each.weapons) for each in fleet])

    return Armored(
        strength=len(fleet),
        tech_level=_commonest(sorted(each.tech_level for each in fleet)),
        tactics=tactics,
        armament="energy" if armed_with("energy") else "laser" if armed_with("laser") else "projectile",
        category=_commonest(
            [each.charts.category_of(each.tons) for each in sorted(designs, key=lambda each: each.tons)]
        ),
        computer=_commonest(sorted(each.computer for each in fleet)),
        mines=prevails([each.mine_strips for each in fleet]),
        anti_laser=prevails(
            [each.painted or each.aerosol != "none" or each.armor.ablative_layers for each in fleet]
        ),
    )


def _commonest(values: Sequence[T]) -> T:
    """A tie goes to the first."""
    return Counter(values).most_common(1)[0][0]
