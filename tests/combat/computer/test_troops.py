import pytest

from afvdesign.rules.charts import PRINTED
from afvdesign.rules.charts.options import RulesOptions
from afvdesign.rules.design.starters import starter
from combat.engine.commands import Disembark, Embark, Fire, FireSmallArms, FireStrips, SweepLaser
from combat.engine.model.forces import Forces, sheet_from_design
from combat.engine.model.setup import Objective
from combat.engine.model.sheets import Harm
from combat.engine.model.troop_sheets import soft_skinned
from tests.combat.computer.arms import of_kind, orders, play_phase
from tests.combat.engine.artillery_helpers import add, gun, squad
from tests.combat.engine.helpers import designed, start, table, tank, until

TRUCK = soft_skinned("Truck", 8, charts=PRINTED, seats=9)
FARM = {"objectives": (Objective("the farm", (50, 30)),), "turn_limit": 12}
BY_DICE = RulesOptions(small_arms="dice")


def column(at, *, aboard=True, load=None, carrier=TRUCK, enemy=None, enemy_at=(5, 5), harm=None, **fields):
    """The carrier is a1 and its load a2, which stands beside it unless it is aboard."""
    forces = Forces()
    forces.unit(forces.formation("a", "Transport"), carrier, "Truck", position=at, harm=harm or Harm())
    where = {"carrier": "a1"} if aboard else {"position": (at[0] + 0.8, at[1])}
    forces.unit(forces.formation("a", "Rifles"), load or squad(), "Squad", **where)
    add(forces, "b", "Blue", [(enemy or TRUCK, enemy_at)])
    return start(forces, **{"map": table(), "options": BY_DICE, **FARM, **fields})


def test_infantry_with_far_to_go_boards_in_deployment():
    assert of_kind(play_phase(column((50, 90), aboard=False)), Embark) == [Embark(("a2",), "a1")]


def test_a_defender_stays_on_foot():
    assert not of_kind(play_phase(column((50, 90), aboard=False, situation="b_surprised")), Embark)


def test_too_many_men_for_the_seats_walk():
    assert not of_kind(play_phase(column((50, 90), aboard=False, load=squad(12))), Embark)


@pytest.mark.parametrize(("at", "boards"), [((50, 70), True), ((50, 42), False)])
def test_it_boards_on_the_way_only_if_the_objective_is_far(at, boards):
    given = orders(until(column(at, aboard=False), "a_move"))
    assert of_kind(given, Embark) == [Embark(("a2",), "a1")] * boards


@pytest.mark.parametrize(
    ("at", "keys", "leaves"),
    [
        ((50, 70), {}, False),
        ((50, 36), {}, True),
        ((50, 70), {"enemy_at": (50, 55)}, True),
        ((50, 70), {"harm": Harm(immobilized=True)}, True),
    ],
    ids=["on the way", "at the objective", "in contact", "immobilized"],
)
def test_when_riders_get_out(at, keys, leaves):
    given = play_phase(until(column(at, **keys), "a_move"))
    assert of_kind(given, Disembark) == [Disembark(("a2",))] * leaves
    assert not of_kind(given, Embark)


def test_riders_get_out_of_a_carrier_that_has_been_fired_at():
    battle = until(column((50, 70), enemy=tank(), enemy_at=(50, 40)), "a_move")
    assert not of_kind(orders(battle), Disembark)
    until(battle, "b_fire").do(Fire("b1", "a1"))
    assert orders(until(battle, "a_move")) == [Disembark(("a2",))]


@pytest.mark.parametrize("level", ["recruit", "regular"])
def test_a_squad_rides_to_the_objective_and_gets_out_once(level):
    battle, given = column((50, 85), aboard=False, turn_limit=16), []
    given += play_phase(battle, level=level)
    for turn in range(1, 17):
        given += play_phase(until(battle, "a_move", turn), level=level)
    assert [type(order) for order in of_kind(given, Embark | Disembark)] == [Embark, Disembark]
    assert battle.view().objectives[0].holder == "a"


@pytest.mark.parametrize("move_on", [False, True])
def test_a_towed_gun_is_unhitched_so_that_it_can_fire(move_on):
    battle = column((50, 90), load=gun(13), move_on=move_on)
    play_phase(battle)
    play_phase(until(battle, "a_move"))
    assert not battle.view("a").batteries[0].obstacle


@pytest.mark.parametrize(("enemy_at", "fires"), [((50, 52), True), ((50, 45), False)])
@pytest.mark.parametrize("aboard", [False, True])
def test_small_arms_fire_once_at_what_is_within_a_kilometer(aboard, enemy_at, fires):
    battle = column((50, 70), aboard=aboard, enemy=squad(), enemy_at=enemy_at)
    assert play_phase(until(battle, "a_fire")) == [FireSmallArms("a2", "b1")] * fires


@pytest.mark.parametrize("ports", [0, 4])
def test_riders_under_armor_fire_only_through_ports(ports):
    carrier = tank(None, sheet={"passengers": 9, "firing_ports": ports})
    battle = column((50, 70), carrier=carrier, enemy=squad(), enemy_at=(50, 62))
    assert play_phase(until(battle, "a_fire")) == [FireSmallArms("a2", "b1")] * bool(ports)


def test_a_point_defense_laser_sweeps_infantry():
    laser = sheet_from_design(starter("point_defense", 10))
    battle = column((50, 70), aboard=False, carrier=laser, enemy=squad(), enemy_at=(50, 30))
    assert of_kind(play_phase(until(battle, "a_fire")), SweepLaser) == [SweepLaser("a1", "b1")]


@pytest.mark.parametrize(("strips", "fires"), [(1, False), (4, True)])
def test_it_fires_one_mine_strip_at_close_infantry_but_keeps_its_last(strips, fires):
    mined = designed(12, computer=4, mine_strips=strips)
    battle = column((50, 70), aboard=False, carrier=mined, enemy=squad(30), enemy_at=(50, 62))
    assert of_kind(play_phase(until(battle, "a_fire")), FireStrips) == [FireStrips("a1", "b1", 1)] * fires
