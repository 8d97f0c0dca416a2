"""Deploying and moving, on a table 100 cm square. Blue gives no orders unless a test says so."""

from itertools import combinations
from math import dist

import pytest

from afvdesign.rules.charts import PRINTED
from combat.balance.playout import computer, playout, steps
from combat.computer.player import advise
from combat.engine.commands import Concede, Deploy, Discharge, EndPhase, Move
from combat.engine.model.forces import Forces, discharger_store
from combat.engine.model.setup import Objective
from combat.rules.terrain import Feature, angle_between, bearing
from tests.combat.computer.arms import of_kind, orders, play_phase
from tests.combat.engine.helpers import box, grav, on_map, table, tank, until

IDLE_BLUE = {"a": computer(), "b": lambda view: [EndPhase()]}
HIDEOUT = box("woods", 0, 0, 12, 12)


def set_up(reds, blues, *features, grid=False, **fields):
    """Each unit is a sheet and a place."""
    forces = Forces()
    for side, units in (("a", reds), ("b", blues)):
        platoon = forces.formation(side, side)
        for number, (sheet, place) in enumerate(units, start=1):
            forces.unit(platoon, sheet, f"{side} {number}", position=place)
    return forces.setup("Test", **{"map": table(*features, grid=grid), "hidden": True, **fields})


@pytest.mark.parametrize("grid", [False, True])
def test_it_finds_the_bridge_in_time_and_keeps_its_platoon_together(grid):
    river, road = box("water", 0, 48, 100, 52), Feature(kind="road", points=((60.5, 0), (60.5, 100)))
    reds, goal = [(tank(), (38 + 3 * n, 60)) for n in range(3)], (Objective("the mill", (40, 40)),)
    setup = set_up(
        reds, [(tank(None), (3, 3))], river, road, HIDEOUT, grid=grid, turn_limit=14, objectives=goal
    )
    for state in steps(setup, "bridge", IDLE_BLUE):
        places = [state.units[unit].position for unit in setup.forces["a"]]
        assert max(dist(*pair) for pair in combinations(places, 2)) < 20
    assert (state.outcome.winner, state.outcome.cause) == ("a", "time")
    # The nearest places inside may be taken, which leaves the last to arrive within a move of it.
    _, second, last = sorted(dist(place, (40, 40)) for place in places)
    assert second <= 5 and last <= 5 + 6


def test_a_defender_sets_up_hull_down_facing_the_attack():
    bank = Feature(kind="hull_down", points=((50, 18),), facing=180)
    fields = {"situation": "set_piece", "turn_limit": 10, "objectives": (Objective("the farm", (50, 22)),)}
    battle = on_map(bank, reds=[(50, 90)], blues=[(20, 10)], hidden=True, **fields)
    assert of_kind(play_phase(battle, "b"), Deploy)
    placed = battle.state.units["b1"]
    assert placed.defilade == "hull" and abs(placed.facing - 180) < 30


def test_it_goes_round_to_the_flank_of_what_it_cannot_harm_from_the_front():
    # Armor 70, 52, 35 and 17 against penetration 40, and the enemy never turns.
    setup = set_up(
        [(tank(), (50, 62))], [(tank(None, 70), (50, 40))], hidden=False, everyone_sees=True, turn_limit=10
    )
    assert playout(setup, "flank", IDLE_BLUE).outcome.winner == "a"


@pytest.mark.parametrize("corner", [(8, 8), (50, 6), (92, 8)])
def test_with_no_objective_it_hunts_down_an_enemy_that_hides(corner):
    x, y = corner
    hill = box("hill", x - 6, y + 3, x + 6, y + 8)
    setup = set_up([(grav(), (48, 85)), (grav(), (52, 85))], [(tank(None, 10), corner)], hill)
    assert playout(setup, "hunt", IDLE_BLUE).outcome.winner == "a"


def test_a_grav_tank_pops_up_to_fire_over_a_wood():
    # From 25 m up it sees over 15 m of trees that are this close, and it cannot get round them in one move.
    wood = box("woods", 0, 55, 100, 59, height_m=15)
    slow = grav(sheet={"speeds": {"noe": 10}})
    battle = on_map(
        wood,
        red=slow,
        blue=tank(armor=10),
        reds=[(50, 64)],
        blues=[(50, 40)],
        turn_limit=10,
        objectives=(Objective("the farm", (50, 64)),),
    )
    until(battle, "a_move")
    assert [order.pop_up for order in of_kind(play_phase(battle), Move)] == ["up"]
    assert until(battle, "a_fire").view("a").targets("a1") == ("b1",)


def test_an_outgunned_vehicle_that_cannot_get_away_makes_smoke():
    stuck = tank(
        None, sheet={"speeds": {}, "discharger": "smoke", "stores": [discharger_store("smoke", 2, PRINTED)]}
    )
    battle = until(on_map(red=stuck, hidden=True, turn_limit=10), "a_move")
    assert of_kind(orders(battle), Discharge) and not of_kind(orders(battle, level="recruit"), Discharge)


@pytest.mark.parametrize(
    ("red", "turn_limit", "objective", "concedes"),
    [
        (tank(None), None, None, True),
        (tank(), None, None, False),
        # It can hope to last until the draw, or to reach the objective: 20 cm at 10 cm a turn by road.
        (tank(None), 5, None, False),
        (tank(None), 5, (50, 40), False),
        (tank(None), 1, (50, 40), True),
    ],
)
def test_it_concedes_only_when_nothing_is_left_to_play_for(red, turn_limit, objective, concedes):
    objectives = (Objective("the farm", objective),) if objective else ()
    battle = until(on_map(red=red, hidden=True, turn_limit=turn_limit, objectives=objectives), "a_move")
    assert bool(of_kind(orders(battle), Concede)) == concedes


def test_a_defender_does_not_go_looking_for_an_attacker_that_stays_away():
    ridge, goal = box("hill", 0, 55, 100, 60), (Objective("the farm", (50, 25)),)
    fields = {"situation": "set_piece", "turn_limit": 8, "objectives": goal}
    setup = set_up([(tank(), (50, 90))] * 3, [(tank(), (44 + 4 * n, 15)) for n in range(3)], ridge, **fields)
    for state in steps(setup, "wait", {"a": IDLE_BLUE["b"], "b": computer()}):
        assert all(state.units[unit].position[1] < 40 for unit in setup.forces["b"])
    assert state.outcome.winner == "b"


@pytest.mark.parametrize("sheet", [tank(), grav()], ids=["tracks", "grav"])
def test_crossing_an_enemys_front_it_keeps_enough_of_its_move_to_face_it(sheet):
    # The objective is due east and far off, and the enemy due north. The front ends 18 degrees off the bow.
    goal = (Objective("the farm", (98, 70)),)
    turns = 8 if sheet.grav else 30
    setup = set_up(
        [(sheet, (20, 70))],
        [(tank(armor=200), (35, 30))],
        hidden=False,
        everyone_sees=True,
        turn_limit=turns,
        objectives=goal,
    )
    states = (each.units[setup.forces["a"][0]] for each in steps(setup, "cross", IDLE_BLUE))
    moved = next(own for own in states if own.position[0] > 21)
    assert angle_between(moved.facing, bearing(moved.position, (35, 30))) < 18


def test_it_sets_up_differently_from_battle_to_battle_but_keeps_to_one_whim():
    fields = {"situation": "set_piece", "turn_limit": 10, "objectives": (Objective("the farm", (50, 22)),)}
    seen = on_map(reds=[(50, 90)], blues=[(20, 10)], hidden=True, **fields).view("a")

    def place(whim):
        [order] = of_kind([each.order for each in advise(seen, whim=whim)], Deploy)
        return order.position

    assert place("one") == place("one")
    assert len({place(str(number)) for number in range(8)}) >= 3
