"""Battles that start in one click, at the table or on a map."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from msgspec.structs import replace

from afvdesign.rules.design import new_design
from afvdesign.rules.design.examples import example
from afvdesign.rules.design.hull import fit_hull
from combat.engine.model.forces import Forces, sheet_from_design
from combat.engine.model.setup import Objective, Setup
from combat.engine.model.sheets import Sheet
from combat.engine.scenarios import briefings, combined_arms
from combat.engine.scenarios.briefings import Briefings
from combat.rules.terrain import ready_map


class Scenario(NamedTuple):
    key: str
    title: str
    tech_level: int
    blurb: str
    # A key of `terrain.READY_MAPS`.
    map: str
    build: Callable[[], Setup]
    briefings: Briefings

    def setup(self, *, on_map: bool = False, **changes: Any) -> Setup:
        """On the map it has hidden movement. `changes` are fields of `Setup`."""
        ground = {"map": ready_map(self.map).to_json(), "hidden": True} if on_map else {}
        words = {
            "name": self.title,
            "briefing": self.blurb,
            "side_briefings": {"a": self.briefings.a, "b": self.briefings.b},
            "referee_briefing": self.briefings.referee,
        }
        return replace(self.build(), **{**words, **ground, **changes})


def sheet_of(name: str, tech_level: int, suspension: str, **keys: Any) -> Sheet:
    """A design on its smallest hull."""
    design = new_design(name=name, tech_level=tech_level, tons=60, suspension=suspension, **keys)
    return sheet_from_design(fit_hull(design) or design)


@cache
def _crossroads() -> Setup:
    hunter = sheet_of(
        "Badger tank destroyer",
        6,
        "tracks",
        configuration="non_turreted",
        armor={"layers": 4},
        main_weapon={"type": "heavy_turret_gun", "rounds": 40},
        discharger={"type": "smoke", "rounds": 4},
        communications=["short_radio"],
    )
    forces = Forces()
    forces.platoon("a", "1st Troop", sheet_from_design(example("mastiff")), 4, "Red", rating=7)
    forces.platoon("b", "Gun Section", hunter, 3, "Blue", cover=True, rating=8)
    objectives = (Objective("the crossroads", (31, 22)),)
    return forces.setup(
        "", "Red", "Blue", situation="set_piece", opening_range_m=1400, turn_limit=10, objectives=objectives
    )


@cache
def _river() -> Setup:
    tank = sheet_of(
        "Boar battle tank",
        8,
        "tracks",
        armor={"layers": 4, "sloping": "advanced"},
        main_weapon={"type": "hvap_smoothbore", "rounds": 40},
        secondary_weapons=[{"type": "light_machinegun", "rounds": 500}],
        computer=1,
        sensors=["passive_ir", "laser_designator"],
        discharger={"type": "smoke", "rounds": 6},
        communications=["medium_radio"],
    )
    launcher = sheet_of(
        "Hornet missile car",
        8,
        "wheels",
        armor={"layers": 2},
        main_weapon={"type": "missile_launcher", "missiles": 10},
        sensors=["light_intensifier"],
        communications=["medium_radio"],
    )
    abrams, forces = sheet_from_design(example("m1-abrams")), Forces()
    company = forces.formation("a", "Sabre Company", "company")
    forces.platoon("a", "Company HQ", abrams, 1, "Sabre", parent=company, headquarters=True)
    forces.platoon("a", "1st Platoon", abrams, 3, "Red", parent=company, rating=7)
    forces.platoon("a", "2nd Platoon", abrams, 3, "White", parent=company, rating=6)
    forces.platoon("b", "Bridge Guard", tank, 4, "Boar", cover=True, rating=8)
    forces.platoon("b", "Missile Troop", launcher, 3, "Hornet", cover=True, rating=7)
    forces.platoon("b", "Reserve", tank, 4, "Tusk", rating=7, arrives_turn=3)
    objectives = (Objective("the east bridge", (53, 36)), Objective("the west bridge", (23, 39)))
    return forces.setup(
        "",
        "Sabre",
        "River Guard",
        situation="set_piece",
        opening_range_m=2500,
        turn_limit=12,
        objectives=objectives,
    )


@cache
def _pass() -> Setup:
    gunship = sheet_of(
        "Kestrel grav tank",
        13,
        "anti_gravity",
        armor={"layers": 5, "sloping": "advanced"},
        main_weapon={"type": "fusion_x"},
        computer=4,
        mine_strips=2,
        sensors=["tactical_ladar", "active_ir"],
        discharger={"type": "prismatic", "rounds": 6},
        communications=["long_radio", "counter_ecm"],
    )
    hunter = sheet_of(
        "Shrike missile sled",
        13,
        "anti_gravity",
        armor={"layers": 4},
        main_weapon={"type": "missile_launcher", "missiles": 12},
        computer=3,
        pod_sensors=["tactical_radar", "magnetoscope"],
        communications=["long_radio"],
    )
    warden = sheet_of(
        "Warden grav tank",
        13,
        "anti_gravity",
        armor={"layers": 5, "sloping": "very_advanced"},
        main_weapon={"type": "fusion_x"},
        computer=3,
        reflective_paint=True,
        sensors=["tactical_radar", "light_intensifier"],
        communications=["long_radio"],
    )
    forces = Forces()
    forces.platoon("a", "1st Flight", gunship, 3, "Kestrel", rating=8)
    forces.platoon("a", "2nd Flight", gunship, 3, "Merlin", rating=7)
    forces.platoon("b", "Warden Troop", warden, 3, "Warden", rating=8)
    forces.platoon("b", "Shrike Troop", hunter, 3, "Shrike", rating=7)
    objectives = (Objective("the pass", (104, 80), 500),)
    return forces.setup(
        "", "Raiders", "Wardens", night=True, opening_range_m=3000, turn_limit=10, objectives=objectives
    )


READY = {
    scenario.key: scenario
    for scenario in (
        Scenario(
            "crossroads",
            "Windmill Crossroads",
            6,
            "Four Mastiff tanks must take a crossroads from three tank destroyers. A good first game.",
            "crossroads",
            _crossroads,
            briefings.CROSSROADS,
        ),
        Scenario(
            "river",
            "Heron Bridges",
            8,
            "A company of M-1s forces a river held by tanks and missiles. A reserve arrives on turn 3.",
            "river",
            _river,
            briefings.RIVER,
        ),
        Scenario(
            "pass",
            "Lantern Pass",
            13,
            "Grav tanks with fusion guns meet by night between two mountains.",
            "pass",
            _pass,
            briefings.PASS,
        ),
        Scenario(
            "combined",
            "Guns on the Heron",
            8,
            "Tanks, riflemen and self-propelled guns attack a bridge that is covered by missile teams, "
            "mortars and a fortress battery.",
            "river",
            combined_arms.build,
            briefings.COMBINED,
        ),
    )
}
