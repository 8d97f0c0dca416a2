"""The forces of the ready battles on wheels, tracks and air cushions."""

from functools import cache

from afvdesign.rules.charts import PRINTED
from afvdesign.rules.design.examples import example
from combat.engine.model.forces import Forces, sheet_from_design, stock_sheet
from combat.engine.model.setup import Objective, Setup
from combat.engine.model.troop_sheets import infantry_unit


@cache
def crossroads() -> Setup:
    forces = Forces()
    forces.platoon("a", "1st Troop", stock_sheet("mastiff"), 4, "Red", rating=7)
    forces.platoon("b", "Gun Section", stock_sheet("badger-destroyer"), 3, "Blue", cover=True, rating=10)
    objectives = (Objective("the crossroads", (31, 22)),)
    return forces.setup(
        "", "Red", "Blue", situation="set_piece", opening_range_m=1400, turn_limit=13, objectives=objectives
    )


@cache
def ambush() -> Setup:
    forces, tank = Forces(), stock_sheet("low-tank")
    forces.platoon("a", "Vanguard", tank, 3, "Van", rating=8)
    forces.platoon("a", "Main Body", tank, 4, "Main", rating=7, arrives_turn=2)
    forces.platoon("b", "Car Troop", stock_sheet("polecat"), 5, "Polecat", cover=True, rating=8)
    team = infantry_unit("Missile team", 7, 4, "tac_missile", charts=PRINTED, rounds=3)
    forces.platoon("b", "Foresters", team, 3, "Team", cover=True, rating=8)
    return forces.setup(
        "",
        "Column",
        "Partisans",
        situation="a_surprised",
        opening_range_m=1000,
        turn_limit=9,
        objectives=(Objective("the junction", (31.5, 24)),),
    )


@cache
def river() -> Setup:
    abrams, tank, forces = sheet_from_design(example("m1-abrams")), stock_sheet("boar"), Forces()
    company = forces.formation("a", "Sabre Company", "company")
    forces.platoon("a", "Company HQ", abrams, 1, "Sabre", parent=company, headquarters=True)
    forces.platoon("a", "1st Platoon", abrams, 3, "Red", parent=company, rating=7)
    forces.platoon("a", "2nd Platoon", abrams, 3, "White", parent=company, rating=6)
    forces.platoon("b", "Bridge Guard", tank, 5, "Boar", cover=True, rating=8)
    forces.platoon("b", "Missile Troop", stock_sheet("hornet-car"), 3, "Hornet", cover=True, rating=7)
    forces.platoon("b", "Reserve", tank, 3, "Tusk", rating=7, arrives_turn=3)
    objectives = (Objective("the east bridge", (53, 36)), Objective("the west bridge", (23, 39)))
    return forces.setup(
        "",
        "Sabre",
        "River Guard",
        situation="set_piece",
        opening_range_m=2500,
        turn_limit=16,
        objectives=objectives,
    )


@cache
def wells() -> Setup:
    forces = Forces()
    forces.platoon("a", "1st Lance", stock_sheet("sirocco"), 3, "Gust", rating=8)
    forces.platoon("a", "2nd Lance", stock_sheet("sirocco"), 2, "Gale", rating=8)
    forces.platoon("b", "1st Troop", stock_sheet("oryx"), 4, "Horn", rating=7)
    forces.platoon("b", "2nd Troop", stock_sheet("oryx"), 3, "Hoof", rating=7)
    objectives = (
        Objective("the west well", (25, 44)),
        Objective("the palm well", (45, 45)),
        Objective("the east well", (65, 46)),
    )
    return forces.setup("", "Nomads", "Legion", opening_range_m=3000, turn_limit=13, objectives=objectives)
