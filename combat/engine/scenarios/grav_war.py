"""The forces of the ready battles in which one side flies, or both."""

from functools import cache

from afvdesign.rules.charts import PRINTED
from combat.engine.model.forces import Forces, stock_sheet
from combat.engine.model.setup import Objective, Setup
from combat.engine.model.troop_sheets import infantry_unit


@cache
def depot() -> Setup:
    forces, tank = Forces(), stock_sheet("bulldog")
    forces.platoon("a", "Night Flight", stock_sheet("owl"), 2, "Owl", cover=True, rating=8)
    forces.platoon("a", "Second Wave", stock_sheet("owl"), 3, "Bat", rating=8, arrives_turn=3)
    forces.platoon("b", "Yard Guard", tank, 4, "Guard", rating=7)
    relief = forces.formation("b", "Relief Troop", rating=8, arrives_turn=3)
    for number, east in enumerate((38, 41, 44), start=1):
        forces.unit(relief, tank, f"Relief {number}", position=(east, 2))
    return forces.setup(
        "",
        "Raiders",
        "Depot Guard",
        situation="b_surprised",
        night=True,
        opening_range_m=1500,
        turn_limit=8,
        objectives=(Objective("the fuel yard", (44, 27)),),
    )


@cache
def sound() -> Setup:
    forces, tank = Forces(), stock_sheet("osprey")
    forces.platoon("a", "Escort Flight", tank, 6, "Osprey", rating=8)
    carriers, marines = forces.formation("a", "Lift Flight"), forces.formation("a", "Marines", rating=9)
    squad = infantry_unit("Marine squad", 11, 8, "tac_missile", charts=PRINTED, rounds=4)
    for number in (1, 2):
        carrier = forces.unit(carriers, stock_sheet("middle-apc"), f"Pelican {number}")
        forces.unit(marines, squad, f"Squad {number}", carrier=carrier)
    forces.platoon("b", "Island Troop", tank, 3, "Tern", cover=True, rating=7)
    team = infantry_unit("Missile team", 11, 4, "tac_missile", charts=PRINTED, rounds=4)
    forces.platoon("b", "Coast Watch", team, 2, "Watch", cover=True, rating=7)
    return forces.setup(
        "",
        "Marines",
        "Islanders",
        situation="set_piece",
        opening_range_m=3500,
        turn_limit=9,
        objectives=(Objective("the airstrip", (55, 38)),),
    )


@cache
def lakes() -> Setup:
    forces = Forces()
    forces.platoon("a", "1st Flight", stock_sheet("lanner"), 3, "Lanner", rating=8)
    forces.platoon("a", "2nd Flight", stock_sheet("lanner"), 3, "Hobby", rating=7, arrives_turn=3)
    forces.platoon("b", "Gun Flight", stock_sheet("saker"), 3, "Saker", rating=8)
    forces.platoon("b", "Search Flight", stock_sheet("cormorant"), 4, "Diver", rating=7)
    objectives = (Objective("the wreck", (70, 90)),)
    return forces.setup("", "Navy", "Corsairs", opening_range_m=4000, turn_limit=9, objectives=objectives)


@cache
def lantern_pass() -> Setup:
    forces = Forces()
    forces.platoon("a", "1st Flight", stock_sheet("kestrel"), 4, "Kestrel", rating=8)
    forces.platoon("a", "2nd Flight", stock_sheet("kestrel"), 3, "Merlin", rating=7, arrives_turn=3)
    forces.platoon("b", "Warden Troop", stock_sheet("warden"), 3, "Warden", rating=8)
    forces.platoon("b", "Shrike Troop", stock_sheet("shrike"), 3, "Shrike", rating=7, arrives_turn=2)
    objectives = (Objective("the pass", (104, 80), 500),)
    return forces.setup(
        "", "Raiders", "Wardens", night=True, opening_range_m=3000, turn_limit=10, objectives=objectives
    )


@cache
def crater() -> Setup:
    forces, tank = Forces(), stock_sheet("phoenix")
    forces.platoon("a", "1st Strike", tank, 4, "Flame", rating=9)
    forces.platoon("a", "2nd Strike", tank, 5, "Spark", rating=8, arrives_turn=2)
    forces.platoon("b", "Gun Flight", stock_sheet("gorgon"), 4, "Gorgon", cover=True, rating=8)
    forces.platoon("b", "Air Guard", stock_sheet("basilisk"), 1, "Basilisk", cover=True, rating=8)
    return forces.setup(
        "",
        "Strike Wing",
        "Household",
        situation="set_piece",
        opening_range_m=4000,
        turn_limit=9,
        objectives=(Objective("the landing field", (70, 48)),),
    )
