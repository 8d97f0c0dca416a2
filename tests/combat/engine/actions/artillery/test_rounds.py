"""Each kind of round, from the call to its effect."""

import pytest

from afvdesign.rules.charts import PRINTED
from combat.engine.commands import CallFire, EndPhase, EnterCasualties, Fire, Move, ReportFall, SetTopCover
from combat.engine.model.troop_sheets import soft_skinned
from combat.engine.player.report import report
from combat.rules import terrain
from tests.combat.engine.artillery_helpers import gun, logged, next_turn, refusal, shoot, squad, status
from tests.combat.engine.helpers import fight, needs, tank, text, until


def east(metres):
    return (50 + metres / 50, 40)


def landed(shell, blues, tech_level=11, **keys):
    """One round on the point 50, 40, a turn after it is called. A far-off tank keeps the battle going."""
    battle = shoot(tech_level, [*blues, (tank(), (5, 5))], ground=(), guns=1, **keys)
    battle.do(CallFire("far", shell, "b1", rounds=1))
    return next_turn(battle)


@pytest.mark.parametrize(
    ("shell", "radius", "penetration", "cost"),
    [("high_explosive", 9, 4, 100), ("flechette", 18, 2, 100), ("icm", 36, 4, 200)],
)
def test_fragmenting_rounds_have_their_radius_penetration_and_price(shell, radius, penetration, cost):
    blues = [(tank(armor=12), east(0)), (squad(), east(radius)), (squad(), east(radius + 1))]
    battle = landed(shell, blues, rolls={"effect": 2})
    (struck,) = logged(battle, "struck")
    assert (struck.aspect, struck.strike.penetration, struck.strike.armor) == ("side", penetration, 6)
    assert list(battle.view().casualties_due) == ["b2"]
    assert report(battle.state).sides[0].ammunition_cost == cost


def test_the_referee_enters_infantry_casualties_and_a_tenth_calls_for_a_check():
    for men, checks in ((2, 0), (3, 1)):
        battle = shoot(11, [squad(30)], guns=1)
        battle.do(CallFire("far", target="b1"))
        next_turn(battle).do(ReportFall(("b1",)))
        assert battle.view().due == ("Casualties to enter for Blue 1.",)
        assert "only 30 men" in refusal(battle, EnterCasualties("b1", 31))
        battle.do(EnterCasualties("b1", men))
        battle.do(EndPhase())
        assert len(logged(battle, "morale_rolled")) == checks


def test_a_vehicle_lost_to_shells_breaks_its_platoon():
    battle = landed(
        "high_explosive",
        [(soft_skinned("Truck", 8, charts=PRINTED), east(0))],
        rolls={"check": 8, "rally": 12},
    )
    assert status(battle, "b1") == ["destroyed"]
    battle.do(EndPhase())
    assert battle.state.formations["b-1"].morale == "broken"


def test_white_phosphorus_kills_the_unprotected_and_drives_out_the_rest():
    blues = [squad(), tank(sheet={"open_topped": True}), tank(), squad(battle_armor=True), squad(), squad()]
    places = [east(metres) for metres in (0, 2, -8, 8, 4, 10)]
    battle = shoot(11, list(zip(blues, places, strict=True)), ground=(), guns=1, rolls={"fire": 7})
    battle.do(SetTopCover(("b5",)))
    battle.do(CallFire("far", "white_phosphorus", "b1", rounds=1))
    next_turn(battle)
    assert status(battle, "b1", "b2", "b3", "b4", "b5", "b6") == ["destroyed", "knocked_out", *["active"] * 4]
    # 9 m of radius and 5 m more, towards Blue's own edge.
    vacated = [battle.state.units[unit].position for unit in ("b3", "b4", "b5")]
    assert vacated[:2] == [(49.84, 39.72), (50.16, 39.72)]
    assert all(terrain.range_m(vacated[2], other) >= 10 for other in (east(0), *vacated[:2]))
    assert until(battle, "b_move", 9).view().clouds
    assert len(logged(battle, "morale_rolled")) == 1
    assert not until(battle, "a_artillery", 9).view().clouds


def test_smoke_lasts_three_full_turns_on_the_map_and_at_the_table():
    battle = landed("smoke", [(tank(), east(0))])
    assert [(cloud.position, cloud.radius_m, cloud.turns_left) for cloud in battle.view().clouds] == [
        ((50, 40), 50, 3)
    ]
    assert until(battle, "b_move", 5).state.clouds
    assert not until(battle, "a_artillery", 5).state.clouds

    battle = shoot(11)
    battle.do(CallFire("far", "smoke", place="the ridge"))
    next_turn(battle).do(ReportFall(("b1",)))
    assert until(battle, "b_move", 5).state.units["b1"].in_smoke
    assert not until(battle, "a_artillery", 5).state.units["b1"].in_smoke


@pytest.mark.parametrize(("tech_level", "penetration"), [(8, 45), (10, 55), (11, 60), (15, 80)])
def test_a_clgm_follows_its_target_and_strikes_top_armor_as_a_missile(tech_level, penetration):
    battle = shoot(
        tech_level,
        [(tank(armor=100), east(0)), (tank(), (5, 5))],
        ground=(),
        guns=1,
        observed=tech_level < 13,
    )
    battle.do(CallFire("far", "clgm", "b1", rounds=1))
    until(battle, "b_move", 2).do(Move(("b1",), path=((50, 43),)))
    (struck,) = logged(until(battle, "a_artillery"), "struck")
    assert (struck.aspect, struck.strike.penetration, struck.strike.armor) == ("top", penetration, 25)
    assert report(battle.state).sides[0].ammunition_cost == 2000


def test_bomblets_hit_the_tops_of_vehicles_in_the_arc_within_a_kilometre():
    places = [(50, 40), (50, 20), (57, 33), (50, 19.9), (57.1, 33), (50, 41)]
    blues = [*((tank(), place) for place in places), (squad(), (50, 39))]
    battle = landed("anti_tank_bomblet", blues, tech_level=8)
    hits = {(each.unit, each.aspect, each.strike.penetration) for each in logged(battle, "struck")}
    assert hits == {(unit, "top", 22) for unit in ("b1", "b2", "b3")}
    assert not battle.view().casualties_due


def test_bomblets_hit_only_the_nearest_ten():
    battle = landed("anti_tank_bomblet", [(tank(), (50, 40 - n)) for n in range(12)])
    assert [each.unit for each in logged(battle, "struck")] == [f"b{n}" for n in range(1, 11)]


def test_rocket_shells_reach_six_kilometres_a_tech_level_at_four_times_the_price():
    rockets = gun(10, rocket=True)
    assert "reaches 60,000 m" in refusal(
        shoot(10, sheet=rockets, opening_range_m=58_001), CallFire("far", target="b1")
    )
    battle = shoot(10, sheet=rockets, opening_range_m=58_000)
    battle.do(CallFire("far", target="b1"))
    assert report(next_turn(battle).state).sides[0].ammunition_cost == 4 * 400
    assert "4 rounds of HE fall on target" in text(battle)


@pytest.mark.parametrize(
    ("sheet", "shell", "reason"),
    [
        (gun(6), "flechette", "flechette rounds need TL7"),
        (gun(6), "icm", "ICM rounds need TL7"),
        (gun(7), "clgm", "CLGM rounds need TL8"),
        (gun(7), "anti_tank_bomblet", "need TL8"),
        (gun(9, "field_howitzer"), "clgm", "medium or heavy howitzer or mass driver"),
        (gun(9, "heavy_mortar"), "anti_tank_bomblet", "medium or heavy howitzer or mass driver"),
        (gun(9, rocket=True), "high_explosive", "rocket shells need TL10"),
        (gun(9, load=0), "smoke", "has no smoke rounds"),
    ],
)
def test_each_round_has_its_limits(sheet, shell, reason):
    mortar = gun(9)

    def keep_the_phase_open(forces):
        forces.platoon("a", "Others", mortar, 1, "Other")

    assert reason in refusal(shoot(0, sheet=sheet, more=keep_the_phase_open), CallFire("far", shell, "b1"))


def test_guided_rounds_are_useless_against_infantry():
    assert "useless" in refusal(shoot(11, [squad()]), CallFire("far", "clgm", "b1"))


def test_a_battery_fires_only_the_shells_that_it_has():
    battle = shoot(11, [tank()], sheet=gun(11, load=1), guns=3)
    battle.do(CallFire("far", target="b1"))
    assert next_turn(battle).view().fall.rounds == 3


@pytest.mark.parametrize(("sheet", "throw"), [(gun(8), 8), (gun(10, rocket=True), 9)])
def test_artillery_fires_directly_at_its_penalty(sheet, throw):
    battle = until(fight(sheet, tank(weapon=None)), "a_fire")
    step = battle.do(Fire("a1", "b1", weapon="shell-clgm"))
    assert needs(step, "a1") == throw
    assert battle.view().batteries[0].shells["clgm"] == 18


def test_mortars_and_bomblets_cannot_fire_directly():
    assert not gun(8, "heavy_mortar").profile.weapons
    assert "shell-anti_tank_bomblet" not in [weapon.key for weapon in gun(8).profile.weapons]
