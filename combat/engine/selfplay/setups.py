"""Random battles, with vehicles that between them carry every kind of gear."""

from functools import cache, lru_cache, partial
from random import Random
from typing import Any

from msgspec.structs import replace

from afvdesign.rules.charts import Charts
from afvdesign.rules.charts.options import OPTIONS, RulesOptions
from combat.engine.model.basics import ROLL_KINDS, SIDES, Side
from combat.engine.model.forces import Forces, sheet_from_profile
from combat.engine.model.rule_sets import rules_text
from combat.engine.model.setup import SITUATIONS, Mode, Objective, Setup, StandingOrders
from combat.engine.model.sheets import Sheet
from combat.engine.scenarios.ready import sheet_of
from combat.rules.armory import stat_line
from combat.rules.terrain import generate_map

_MAPS = 6
_MAP_SIDE_CM = 40
_MACHINEGUN = {"type": "light_machinegun", "rounds": 100}
_AUTOCANNON = {"type": "autocannon", "mount": "secondary_turret", "rounds": 100}


def newest_like(weapon: str, charts: Charts) -> str:
    """A copy of the weapon if the rules add one, so that added weapons get their share of the play."""
    return next(key for key in reversed(charts.weapons) if charts.original_of(key) == weapon)


@lru_cache(maxsize=8)
def _rifle_squad(charts: Charts) -> Sheet:
    return sheet_from_profile(
        stat_line("Rifle squad", 7, 0, charts=charts),
        charts,
        kind="infantry",
        crew=9,
        speeds={"road": 5, "cross_country": 5, "rough": 5},
    )


def _built(
    charts: Charts, name: str, level: int, suspension: str, layers: int, weapon: str, **keys: Any
) -> Sheet:
    load = {"missiles": 6} if weapon == "missile_launcher" else {"rounds": 14} if level < 10 else {}
    main = {"type": newest_like(weapon, charts), **load, **keys.pop("main", {})}
    armor = {"layers": layers, "ablative_layers": keys.pop("ablative", 0)}
    keys.setdefault("communications", ["medium_radio", "counter_ecm"])
    return sheet_of(name, level, suspension, armor=armor, main_weapon=main, rules=charts, **keys)


@lru_cache(maxsize=24)
def _motor_pool(tech_level: int, charts: Charts) -> tuple[Sheet, ...]:
    vehicle = partial(_built, charts)
    if tech_level == 7:
        smoke = {"type": "smoke", "rounds": 3}
        return (
            vehicle(
                "Tank", 7, "tracks", 5, "heavy_turret_gun", discharger=smoke, secondary_weapons=[_MACHINEGUN]
            ),
            vehicle("Assault gun", 7, "tracks", 4, "medium_turret_gun", configuration="non_turreted"),
            vehicle(
                "Car", 7, "wheels", 4, "gun_missile_launcher", main={"missiles": 3}, sensors=["active_ir"]
            ),
        )
    if tech_level == 9:
        spray = {"type": "monochromatic", "rounds": 3}
        return (
            vehicle("Laser hover", 9, "air_cushion", 4, "laser_autocannon", ablative=2, computer=2),
            vehicle("Gun tank", 9, "tracks", 4, "hvap_smoothbore", ablative=2, computer=3, discharger=spray),
            vehicle(
                "Flak car", 9, "wheels", 1, "chain_gun", configuration="anti_aircraft", main={"count": 2}
            ),
            vehicle("Scout", 9, "tracks", 5, "chain_gun", fixed_missiles=2, sensors=["laser_designator"]),
        )
    pod = {"pod_sensors": ["tactical_radar", "magnetoscope"], "communications": ["laser_com"]}
    return (
        vehicle("Grav tank", 12, "anti_gravity", 4, "plasma_b", computer=4, mine_strips=3, **pod),
        vehicle("Grav gun", 12, "anti_gravity", 4, "mass_driver_gun", main={"rounds": 30}, computer=1),
        vehicle("Sled", 12, "anti_gravity", 5, "missile_launcher", secondary_weapons=[_AUTOCANNON]),
    )


@cache
def _map(number: int) -> str:
    table = generate_map(number, _MAP_SIDE_CM, _MAP_SIDE_CM)
    return table.model_copy(update={"grid": number % 3 == 0}).to_json()


def _add_side(rng: Random, forces: Forces, side: Side, pool: tuple[Sheet, ...], charts: Charts) -> None:
    parent = None
    if rng.random() < 0.6:
        top = None
        if rng.random() < 0.6:
            top = forces.formation(
                side, f"{side.upper()} Battalion", "battalion", fights_on=rng.random() < 0.5
            )
        parent = forces.formation(side, f"{side.upper()} Company", "company", parent=top)
        forces.platoon(
            side, f"{side.upper()} HQ", pool[0], 1, f"{side.upper()} HQ", parent=parent, headquarters=True
        )
    for number in range(1, rng.randint(1, 3) + 1):
        name = f"{side.upper()}{number}"
        arrives = 2 if number > 1 and rng.random() < 0.3 else 1
        fields: dict[str, Any] = {"parent": parent, "rating": rng.randint(3, 9), "arrives_turn": arrives}
        forces.platoon(side, f"Platoon {name}", rng.choice(pool), rng.randint(2, 3), name, **fields)
    if rng.random() < 0.2:
        forces.platoon(
            side, f"{side.upper()} Rifles", _rifle_squad(charts), 2, f"{side.upper()} Squad", parent=parent
        )


def random_setup(rng: Random, mode: Mode, charts: Charts) -> Setup:
    level, forces, on_map = rng.choice((7, 9, 12)), Forces(), mode == "map"
    for side in SIDES:
        _add_side(rng, forces, side, _motor_pool(level, charts), charts)
    readings: dict[str, Any] = {
        each.key: rng.choice(list(each.readings)) for each in OPTIONS if rng.random() < 0.3
    }
    watchful = StandingOrders(split_reply=rng.choice(("yes", "ask")))
    forces.units = [replace(unit, orders=watchful) if rng.random() < 0.7 else unit for unit in forces.units]
    return forces.setup(
        "Self-play",
        map=_map(rng.randrange(_MAPS)) if on_map else "",
        hidden=on_map and rng.random() < 0.8,
        open_sheets=rng.random() < 0.3,
        everyone_sees=rng.random() < 0.15,
        situation=rng.choice(list(SITUATIONS)),
        move_on=rng.random() < 0.3,
        night=rng.random() < 0.25,
        poor_weather=rng.random() < 0.15,
        opening_range_m=rng.choice((600, 1200, 2400)),
        turn_limit=rng.randint(3, 8),
        objectives=(Objective("the middle", (_MAP_SIDE_CM / 2, _MAP_SIDE_CM / 2) if on_map else None, 500),),
        options=RulesOptions(**vars(charts.options) | readings),
        rules=rules_text(charts),
        real_dice=tuple(kind for kind in ROLL_KINDS if rng.random() < 0.15),
    )
