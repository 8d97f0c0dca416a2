"""Record sheets for what the designer does not build: towed guns, infantry and soft-skinned vehicles."""

from collections.abc import Mapping

from afvdesign.rules.charts import Charts
from afvdesign.rules.charts.ids import ShellId
from afvdesign.rules.charts.terms import MIN_TONS
from afvdesign.rules.charts.units import KG
from afvdesign.rules.design import MainWeapon, Shells
from combat.engine.model.forces import sheet_from_profile, usual_speeds
from combat.engine.model.sheets import Sheet, Store
from combat.rules.armory import main_weapons
from combat.rules.artillery import infantry
from combat.rules.artillery.guns import Gun, shell_stores
from combat.rules.movement import Going
from combat.rules.profile import Armor, Faces, Profile

_NO_ARMOR = Armor.plain(Faces(0, 0, 0, 0, 0))
_GUN_CREW = 4


def _walking(kph: int) -> dict[Going, int]:
    return {"road": kph, "cross_country": kph, "rough": kph, "mountain": kph}


def towed_gun(
    gun: Gun, tech_level: int, shells: Mapping[ShellId, int], *, charts: Charts, laser_com: bool = False
) -> Sheet:
    """`shells` is the load for one gun. A light piece is carried, and moves as infantry do."""
    piece, load = charts.pieces[gun.piece], {shell: count for shell, count in shells.items() if count}
    main = MainWeapon(type=gun.piece, shells=Shells.model_validate(load), rocket=gun.rocket)
    profile = Profile(
        gun.name, tech_level, _NO_ARMOR, main_weapons(main, tech_level, charts), "towed", turreted=False
    )
    return sheet_from_profile(
        profile,
        charts,
        kind="towed_gun",
        gun=gun,
        stores=[Store(*store) for store in shell_stores(main, charts)],
        speeds=_walking(infantry.WALKING_KPH) if piece.grams <= infantry.MOST_CARRIED_KG * KG else {},
        crew=_GUN_CREW,
        turret_crew=0,
        open_topped=True,
        laser_com=laser_com,
        cost=piece.cost * (100 + charts.rockets.extra_cost_percent * gun.rocket) // 100,
    )


def infantry_unit(
    name: str,
    tech_level: int,
    men: int,
    weapon: str | None = None,
    *,
    charts: Charts,
    weapons: int = 1,
    rounds: int = 0,
    battle_armor: bool = False,
    kph: int = infantry.WALKING_KPH,
) -> Sheet:
    """`weapon` is a key of `infantry.anti_tank`, and `rounds` is for all of them together."""
    armed = (infantry.anti_tank_weapon(weapon, tech_level, weapons, rounds, charts),) if weapon else ()
    return sheet_from_profile(
        Profile(name, tech_level, _NO_ARMOR, armed, "foot"),
        charts,
        kind="infantry",
        speeds=_walking(kph),
        crew=men,
        turret_crew=0,
        open_topped=True,
        battle_armor=battle_armor,
    )


def soft_skinned(
    name: str,
    tech_level: int,
    suspension: str = "wheels",
    *,
    charts: Charts,
    crew: int = 1,
    seats: int = 0,
    open_topped: bool = True,
    hull: infantry.HullClass = "mesh",
) -> Sheet:
    """It moves as a Light hull does."""
    return sheet_from_profile(
        Profile(name, tech_level, _NO_ARMOR, suspension=suspension),
        charts,
        kind="soft_skinned",
        speeds=usual_speeds(suspension, charts, MIN_TONS),
        crew=crew,
        turret_crew=0,
        passengers=seats,
        open_topped=open_topped,
        hull=hull,
    )
