"""The medium howitzer's HE reaches 9 m, its ICM 36 m, and its bomblets 1 km in a 90° arc."""

import pytest
from msgspec.structs import replace

from afvdesign.rules.charts import PRINTED
from afvdesign.rules.charts.options import RulesOptions
from afvdesign.rules.design.examples import example
from afvdesign.rules.design.starters import starter
from combat.computer.advice import Advice
from combat.computer.artillery import check_fire
from combat.computer.levels import LEVELS
from combat.computer.situation import Situation
from combat.engine.commands import (
    AbortMission,
    AdjustFire,
    CallFire,
    CounterBattery,
    FireForEffect,
    FireMeson,
    Move,
    RegisterZone,
    SetDefense,
)
from combat.engine.model.artillery import OffTableBattery, Support
from combat.engine.model.forces import Forces, sheet_from_design
from combat.engine.model.setup import Objective
from combat.engine.model.troop_sheets import soft_skinned, towed_gun
from combat.rules.artillery.guns import standard_gun
from tests.combat.computer.arms import of_kind, orders, play_phase, with_guns
from tests.combat.engine.artillery_helpers import add, next_turn, squad, status
from tests.combat.engine.helpers import box, start, table, tank, until

TRUCK = soft_skinned("Truck", 8, charts=PRINTED)
BY_DICE = RulesOptions(small_arms="dice")


def howitzer(tech_level, **shells):
    return towed_gun(
        standard_gun("medium_howitzer", tech_level, PRINTED),
        tech_level,
        shells,
        charts=PRINTED,
        laser_com=True,
    )


def friend_at(place):
    return lambda forces: add(forces, "a", "Friend", [(TRUCK, place)])


def test_it_registers_three_zones_beginning_with_the_objective():
    bridge = Objective("the bridge", (30, 50))
    battle = with_guns(7, [(tank(), (50, 10))], phase="deployment", objectives=(bridge,), turn_limit=8)
    zones = of_kind(play_phase(battle), RegisterZone)
    assert [zone.point for zone in zones] == [(30, 50), (30, 40), (30, 30)]


def test_guns_that_need_no_ranging_round_register_nothing():
    battle = with_guns(11, [(tank(), (50, 10))], phase="deployment")
    assert not of_kind(play_phase(battle), RegisterZone)


def test_energy_guns_are_told_to_fire_at_shells_without_asking():
    def escorts(forces):
        add(forces, "a", "Energy", [replace(sheet_from_design(starter("tank", 12)), laser_com=True)])

    support = {"support": {"a": Support(directors=1, director_computer=9)}}
    battle = with_guns(12, [(tank(), (50, 10))], phase="deployment", more=escorts, artillery=support)
    assert of_kind(play_phase(battle), SetDefense) == [SetDefense("a", massed="best")]


def ranging_on_a_squad():
    """A 9 is two under 11, so the round is 100 m long, which skill 2 puts right in one adjustment."""
    sheet, rolls = howitzer(7, high_explosive=20, white_phosphorus=8), {"ranging": 9, "way": 1, "losses": 2}
    return with_guns(7, [(squad(), (50, 30)), (tank(), (90, 5))], sheet=sheet, rolls=rolls, options=BY_DICE)


@pytest.mark.parametrize("level", LEVELS)
def test_it_ranges_in_adjusts_and_fires_for_effect(level):
    battle = ranging_on_a_squad()
    turns = [play_phase(battle, level=level)]
    turns += [play_phase(next_turn(battle), level=level) for _ in range(2)]
    assert [type(turn[0]) for turn in turns] == [CallFire, AdjustFire, FireForEffect]
    assert turns[2][0].shell == "white_phosphorus"
    assert not battle.state.units["b1"].active


def test_it_gives_up_ranging_on_a_target_that_has_driven_away():
    battle = with_guns(7, [(TRUCK, (50, 30))], rolls={"ranging": 9, "way": 1}, skill=1)
    assert of_kind(play_phase(battle), CallFire)
    until(battle, "b_move").do(Move(("b1",), path=((50, 35),)))
    assert play_phase(until(battle, "a_artillery"))[0] == AbortMission("far")


@pytest.mark.parametrize("tech_level", [9, 11, 13])
def test_it_wastes_no_shell_on_armor_that_it_cannot_harm(tech_level):
    sheet = howitzer(tech_level, high_explosive=20)
    assert play_phase(with_guns(tech_level, [(tank(), (50, 30))], sheet=sheet)) == []


@pytest.mark.parametrize("tech_level", [8, 9, 11, 13])
def test_it_keeps_guided_rounds_for_the_tank(tech_level):
    sheet = howitzer(tech_level, high_explosive=20, clgm=2)
    battle = with_guns(tech_level, [(tank(), (50, 30)), (squad(), (20, 30))], sheet=sheet, skill=1)
    [call] = play_phase(battle)
    assert (call.shell, call.target) == ("clgm", "b1")


def test_it_picks_the_shell_that_covers_a_bunch():
    bunch = [(TRUCK, (20, 30)), (TRUCK, (50, 30)), (TRUCK, (50.6, 30)), (TRUCK, (49.4, 30))]
    battle = with_guns(11, bunch, sheet=howitzer(11, high_explosive=20, icm=20))
    [call] = play_phase(battle)
    assert (call.shell, call.target) == ("icm", "b2")
    assert status(next_turn(battle), "b1", "b2", "b3", "b4") == ["active", *["destroyed"] * 3]


@pytest.mark.parametrize(("level", "target", "rounds"), [("recruit", "b1", 2), ("regular", "b2", 1)])
def test_only_a_recruit_plots_whole_volleys_on_a_moving_target(level, target, rounds):
    sheet = howitzer(11, high_explosive=20)
    battle = with_guns(11, [(TRUCK, (20, 30)), (TRUCK, (50, 30))], sheet=sheet, phase="b_move")
    battle.do(Move(("b1",), path=((20, 34),)))
    [call] = play_phase(until(battle, "a_artillery"), level=level)
    assert (call.target, call.rounds) == (target, rounds)


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize(("friend", "fires"), [((50, 20), False), ((50, 45), True)])
def test_no_bomblets_fall_on_its_own_troops_beyond_the_target(level, friend, fires):
    sheet = howitzer(13, anti_tank_bomblet=4)
    battle = with_guns(13, [(tank(), (50, 30))], sheet=sheet, more=friend_at(friend))
    assert bool(play_phase(battle, level=level)) is fires


@pytest.mark.parametrize(("end", "stops"), [((50, 20), True), ((70, 30), False)])
def test_it_calls_off_a_volley_that_its_own_troops_are_about_to_drive_under(end, stops):
    sheet = howitzer(13, anti_tank_bomblet=4)
    battle = with_guns(13, [(tank(), (50, 30))], sheet=sheet, more=friend_at((68, 25)))
    battle.do(CallFire("far", "anti_tank_bomblet", "b1"))
    situation = Situation(until(battle, "a_move").view("a"), "a", LEVELS["recruit"])
    advice = check_fire(situation, [Advice(Move(("a2",), path=(end,)), "")])
    assert [each.order for each in advice] == [AbortMission("far")] * stops


def test_it_saves_the_shells_once_its_target_has_left_the_plotted_point():
    battle = with_guns(11, [(TRUCK, (50, 30))], sheet=howitzer(11, high_explosive=20), observer=tank())
    play_phase(battle)
    until(battle, "b_move").do(Move(("b1",), path=((50, 34),)))
    assert AbortMission("far") in play_phase(until(battle, "a_fire"))


def test_it_calls_nothing_that_would_land_after_the_last_turn():
    assert play_phase(with_guns(11, [(TRUCK, (50, 30))], turn_limit=1)) == []


@pytest.mark.parametrize(("level", "fires"), [("regular", False), ("veteran", True)])
def test_a_veteran_shells_a_last_known_position(level, fires):
    fields = {"hidden": True, "everyone_sees": False, "observer": tank()}
    sheet, wood = howitzer(13, icm=20), box("woods", 40, 50, 49, 58)
    battle = with_guns(13, [(squad(), (50, 45))], sheet=sheet, ground=(wood,), **fields)
    until(battle, "a_move").do(Move(("a1",), path=((46, 60),)))
    assert until(battle, "a_artillery").view("a").units["b1"].age is not None
    assert [order.target or order.point for order in play_phase(battle, level=level)] == ["b1"] * fires


def under_fire():
    """Side B's battery fires at the start of its artillery phase in turn 2."""
    theirs = OffTableBattery("theirs", "Theirs", "b", howitzer(13, high_explosive=9), 2)
    sheet = howitzer(13, high_explosive=20)
    battle = with_guns(13, [(tank(), (50, 30))], sheet=sheet, artillery={"batteries": (theirs,)})
    until(battle, "b_artillery").do(CallFire("theirs", point=(10, 50)))
    return until(battle, "a_artillery", 3)


def test_it_silences_a_battery_that_it_has_heard():
    battle = under_fire()
    [order] = play_phase(battle)
    assert (type(order), order.target) == (CounterBattery, "theirs")
    assert next_turn(battle).state.battery("theirs").guns_lost == 2


def test_it_leaves_alone_a_battery_that_has_long_been_silent():
    assert play_phase(until(under_fire(), "a_artillery", 6)) == []


def test_a_meson_gun_passes_over_an_enemy_that_is_beside_a_friend():
    forces = Forces()
    add(forces, "a", "Meson", [(sheet_from_design(example("meson-carrier")), (50, 70)), (TRUCK, (50.8, 50))])
    add(forces, "b", "Blue", [(tank(), (50, 50)), (tank(), (50, 30))])
    battle = until(start(forces, map=table()), "a_artillery")
    assert orders(battle) == [FireMeson("a1", "b2")]
    assert len(play_phase(battle)) == 1
