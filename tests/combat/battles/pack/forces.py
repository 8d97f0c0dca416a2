"""The plainest and the fullest of units."""

from afvdesign.rules.charts import PRINTED
from combat.engine.model.forces import Forces, sheet_from_profile
from combat.engine.model.setup import Objective
from combat.engine.model.sheets import Harm
from combat.engine.model.troop_sheets import infantry_unit
from combat.engine.scenarios.ready import sheet_of
from combat.rules.armory import stat_line


def loaded_tank(name="Leviathan"):
    return sheet_of(
        name,
        14,
        "anti_gravity",
        armor={"layers": 5, "ablative_layers": 2, "sloping": "advanced"},
        main_weapon={"type": "laser_autocannon", "rounds": 900},
        secondary_weapons=[{"type": "light_machinegun", "rounds": 5000}] * 4,
        fixed_missiles=4,
        computer=6,
        mine_strips=6,
        reflective_paint=True,
        modifications=["battle_display"],
        sensors=["tactical_ladar", "laser_designator", "tactical_radar", "doppler_radar", "active_ir"],
        pod_sensors=["magnetoscope"],
        discharger={"type": "prismatic", "rounds": 12},
        communications=["long_radio", "counter_ecm", "laser_com"],
    )


def fullest():
    forces, tank = Forces(), loaded_tank("The <b>very</b> long name of a tank " + "W" * 20)
    platoon = forces.formation("a", "Long & loud " * 10)
    forces.unit(platoon, tank, "W" * 120)
    forces.unit(platoon, tank, "W" * 12)
    forces.unit(platoon, tank, "Worn", harm=Harm(sensors_lost=("tactical_ladar",)), spent=(("main", 450),))
    plain = forces.formation("b", "Plain")
    forces.unit(plain, infantry_unit("Horde", 6, 1000, charts=PRINTED), "Horde")
    for number in range(18):
        forces.unit(
            plain, sheet_from_profile(stat_line("Box", 6, 0, charts=PRINTED), PRINTED), f"Box {number}"
        )
    return forces.setup(
        "Battle " * 17,
        "A" * 60,
        "B b " * 15,
        briefing="M" * 2000,
        side_briefings={"a": "\n".join(f"Order {number}." for number in range(80))},
        objectives=(Objective("o" * 120),),
    )
