"""The ready combined-arms battle, for the Heron Bridges map."""

from functools import cache

from afvdesign.rules.charts import PRINTED
from combat.engine.model.artillery import ArtillerySetup, Observer, OffTableBattery, Support, Zone
from combat.engine.model.forces import Forces, stock_sheet
from combat.engine.model.setup import Objective, Setup
from combat.engine.model.troop_sheets import infantry_unit, soft_skinned, towed_gun
from combat.rules.artillery.guns import standard_gun

TECH_LEVEL = 8


def _attackers(forces: Forces) -> tuple[Observer, ...]:
    forces.platoon("a", "Tank Platoon", stock_sheet("aurochs"), 3, "Red", rating=8)
    carriers, rifles = forces.formation("a", "Carrier Section"), forces.formation("a", "Rifle Platoon")
    squad = infantry_unit("Rifle squad", TECH_LEVEL, 9, "ram_grenade_launcher", charts=PRINTED, rounds=8)
    for number in (1, 2):
        carrier = forces.unit(carriers, stock_sheet("packhorse"), f"Carrier {number}")
        forces.unit(rifles, squad, f"Squad {number}", carrier=carrier)
    scout = forces.unit(
        forces.formation("a", "Observation Party", rating=9),
        stock_sheet("whippet"),
        "Hawkeye",
        position=(64, 68),
    )
    guns = forces.formation("a", "Gun Troop")
    for number, place in enumerate(((40, 80), (44, 80)), start=1):
        forces.unit(guns, stock_sheet("bellman"), f"Gun {number}", position=place)
    return (Observer(scout, guns, 3),)


def _defenders(forces: Forces) -> tuple[Observer, ...]:
    forces.platoon("b", "Tank Section", stock_sheet("boar"), 4, "Blue", rating=10)
    teams = forces.formation("b", "Missile Platoon", rating=8)
    team = infantry_unit("Missile team", TECH_LEVEL, 4, "tac_missile", charts=PRINTED, rounds=2)
    for number, place in enumerate(((44, 19), (63, 24.5), (77, 23)), start=1):
        forces.unit(teams, team, f"Team {number}", position=place)
    watch = forces.formation("b", "Observation Post", rating=8)
    post = forces.unit(
        watch, infantry_unit("Observers", TECH_LEVEL, 2, charts=PRINTED), "Lookout", position=(39, 16)
    )
    mortars = forces.formation("b", "Mortar Section")
    mortar = towed_gun(
        standard_gun("heavy_mortar", TECH_LEVEL, PRINTED),
        TECH_LEVEL,
        {"high_explosive": 24, "white_phosphorus": 6, "smoke": 6},
        charts=PRINTED,
    )
    for number, place in enumerate(((37, 6), (41, 6)), start=1):
        forces.unit(mortars, mortar, f"Mortar {number}", position=place)
    forces.unit(
        mortars, soft_skinned("Truck", TECH_LEVEL, charts=PRINTED, seats=8), "Truck", position=(39, 4)
    )
    return Observer(post, mortars, 2), Observer(post, "battery-1", 2)


@cache
def build() -> Setup:
    forces = Forces()
    observers = _attackers(forces) + _defenders(forces)
    howitzer = towed_gun(
        standard_gun("medium_howitzer", TECH_LEVEL, PRINTED),
        TECH_LEVEL,
        {"high_explosive": 20, "icm": 6, "clgm": 1},
        charts=PRINTED,
    )
    artillery = ArtillerySetup(
        (OffTableBattery("battery-1", "Fortress Battery", "b", howitzer, 3, behind_m=3000),),
        observers,
        (Zone("b", "The east bridge", (53, 36)), Zone("a", "Beacon Ridge", (39, 15))),
        {"a": Support(ranging_vehicles=2)},
    )
    return forces.setup(
        "",
        "Task Force",
        "Garrison",
        situation="set_piece",
        opening_range_m=2500,
        turn_limit=14,
        objectives=(Objective("the east bridge", (53, 36), 100),),
        artillery=artillery,
    )
