import pytest

from afvdesign.rules.charts.options import RulesOptions
from combat.engine.commands import (
    Adjustment,
    Answer,
    DeclareFire,
    Discharge,
    Fire,
    Move,
    OverrideUnit,
    SetOrders,
    Target,
)
from combat.engine.model.basics import Refused
from combat.rules.terrain import Feature
from tests.combat.engine.helpers import (
    box,
    designed,
    events,
    fight,
    grav,
    needs,
    on_map,
    shots,
    tank,
    text,
    unit,
    until,
)

MISSILE = {"weapon": "missile_launcher", "rounds": 0, "missiles": 5}
LASER = {"weapon": "laser_autocannon", "rounds": 5, "tech_level": 9}
KILL = {"hit": 12, "effect": 12}


def blue_fires(red=None, blue=None, *before, order=None, **fields):
    battle = until(fight(red, blue, **fields), "b_fire")
    for command in before:
        battle.do(command)
    return battle, battle.do(order or Fire("b1", "a1"))


def with_shots(count):
    return tank("mass_driver_gun", tech_level=12, rounds=count)


@pytest.mark.parametrize(
    ("first", "second", "order"),
    [(3, 5, "AB ABB ABB"), (10, 4, "AAB AAAB AAB AAAB"), (1, 4, "ABBBB"), (4, 1, "AAB AA")],
)
def test_the_printed_shot_ratios(first, second, order):
    _, step = blue_fires(with_shots(second), with_shots(first))
    assert "".join({"b1": "A", "a1": "B"}[firer] for firer in shots(step)) == order.replace(" ", "")


def test_the_printed_example_of_four_targets():
    battle = until(fight(blue=tank("mass_driver_gun", tech_level=12, computer=4), reds=4), "b_fire")
    step = battle.do(Fire("b1", "a1", shots=2, more=(Target("a2", 2), Target("a3", 2), Target("a4"))))
    expected = [firer for red in ("a1", "a2", "a3") for firer in ("b1", red, red) * 2] + ["b1", "a4"] * 4
    assert shots(step) == expected
    assert needs(step, "b1") == 4, "a Mk 4 computer shared between four targets gives +1"


def test_splitting_fire_has_limits_and_loses_the_shots_left_for_a_dead_target():
    split = Fire("b1", "a1", more=(Target("a2"),))
    for blue in (tank(computer=1), tank(computer=4, tech_level=7)):
        with pytest.raises(Refused, match="only 1 target"):
            blue_fires(None, blue, order=split, reds=2)
    battle, step = blue_fires(
        None, tank(computer=2), order=split, reds=3, rolls={"b1/a1/main/1/hit": 12, "effect": 12}
    )
    assert shots(step) == ["b1", "b1", "a2", "a2", "b1", "a2", "a2"]
    assert battle.state.left("b1", "main") == 37
    _, step = blue_fires(None, tank(computer=2), order=split, reds=2, ratings=(12, 7))
    assert events(step, "attack_lapsed") and shots(step) == ["a1", "b1"] * 4


@pytest.mark.parametrize(("red_rating", "first"), [(8, "b1"), (9, "b1"), (10, "a1")])
def test_first_fire_goes_by_rating_with_two_for_the_phase_and_ties_to_the_attacker(red_rating, first):
    assert shots(blue_fires(ratings=(red_rating, 7))[1])[0] == first


def test_a_target_that_had_not_sighted_its_attacker_fires_second_and_then_sees_it():
    battle, step = blue_fires(ratings=(12, 2), everyone_sees=False, rolls={"a1/b1/sight": 2})
    assert shots(step)[:2] == ["b1", "a1"] and battle.state.has_sighted("a1", "b1")


@pytest.mark.parametrize(("range_m", "expected"), [(1000, 5), (1001, 8), (2000, 8), (2001, 10), (4000, 10)])
def test_range_bands(range_m, expected):
    assert needs(blue_fires(tank(armor=20), opening_range_m=range_m)[1], "b1") == expected


def red(**fields):
    return OverrideUnit(("a1",), **fields)


@pytest.mark.parametrize(
    ("target", "firer", "before", "expected"),
    [
        (tank(), tank(), [red(speed_kph=50)], 5),
        (tank(), tank(), [red(speed_kph=51)], 6),
        (tank(), tank(), [red(speed_kph=101)], 7),
        (tank(), tank(), [red(speed_kph=151)], 8),
        (tank(), tank(), [red(speed_kph=151), OverrideUnit(("b1",), speed_kph=120)], 5),
        (tank(), tank(computer=2), [], 3),
        (tank(), tank(battle_display=True), [], 3),
        (tank(), tank(sensors=("laser_designator",)), [], 4),
        (tank(), tank(sensors=("tactical_ladar", "laser_designator")), [], 2),
        (tank(painted=True), tank(sensors=("tactical_ladar",)), [], 5),
        (
            tank(aerosol="prismatic", aerosol_rounds=1),
            tank(sensors=("tactical_ladar",)),
            [Discharge(("a1",))],
            5,
        ),
        (grav(), tank(sensors=("tactical_radar",)), [], 5),
        (grav(), tank(sensors=("tactical_radar",)), [red(altitude="noe")], 3),
        (grav(), tank(sensors=("doppler_radar",)), [red(altitude="noe")], 4),
        (grav(), tank(), [red(altitude="noe", in_view_m=300)], 6),
        (tank(), tank(), [red(in_view_m=299)], 3),
        (tank(), tank(), [red(defilade="hull")], 7),
        (grav(), tank(), [red(pop_up="up")], 7),
        (grav(), tank(), [red(pop_up="up_and_down", defilade="hull")], 8),
        (tank(jammer=True), tank(**MISSILE, tech_level=9), [], 8),
        (tank(jammer=True), tank(**MISSILE, tech_level=12), [], 7),
        (tank(jammer=True), tank(**MISSILE, tech_level=13), [], 6),
        (tank(jammer=True), tank(**MISSILE), [SetOrders(("a1",), jamming=False)], 5),
        (tank(jammer=True), tank(), [], 5),
        (tank(computer=5, mine_strips=3), tank(), [], 7),
        (tank(computer=5, mine_strips=3), tank(), [SetOrders(("a1",), mine_strips=9)], 9),
        (tank(computer=5, mine_strips=3), tank("chain_gun"), [], 5),
    ],
)
def test_each_modifier_decides_whether_a_shot_hits(target, firer, before, expected):
    for roll in {max(expected - 1, 2), expected}:
        rolls = {"b1/a1/main/1/hit": roll, "effect": 12}
        battle = until(fight(target, firer, rolls=rolls, reds=2), "b_fire")
        for command in before:
            battle.do(command)
        step = battle.do(Fire("b1", "a1", shots=1, reply=False))
        assert needs(step, "b1") == expected
        assert unit(battle, "a1").active == (roll < expected)


def test_a_move_counts_until_the_next_movement_phase():
    battle = fight(tank(suspension="wheels"))
    battle.do(Move(("a1",), 600, "road", in_view_m=200))
    assert needs(until(battle, "b_fire").do(Fire("b1", "a1")), "b1") == 5 + 1 - 2
    assert needs(until(battle, "b_fire", 2).do(Fire("b1", "a1")), "b1") == 5


def test_ammunition_limits_the_rate_of_fire_and_runs_out():
    battle, step = blue_fires(None, tank(rounds=6))
    assert shots(step).count("b1") == 4
    assert shots(until(battle, "a_fire").do(Fire("a1", "b1"))).count("b1") == 2
    with pytest.raises(Refused, match="nothing left to fire"):
        until(battle, "b_fire").do(Fire("b1", "a1"))


def test_popping_up_and_dropping_halves_the_rate_of_fire():
    assert shots(blue_fires(grav(), None, red(pop_up="up_and_down"))[1]).count("a1") == 2


@pytest.mark.parametrize(("reading", "replies"), [("shared", 0), ("full", 4)])
def test_several_firers_on_one_target(reading, replies):
    battle, _ = blue_fires(blues=2, options=RulesOptions(return_fire=reading))
    assert shots(battle.do(Fire("b2", "a1"))).count("a1") == replies


def test_each_weapon_attacks_once_and_a_secondary_fires_one_burst():
    blue = designed(
        main_weapon={"type": "heavy_turret_gun", "rounds": 20},
        secondary_weapons=[{"type": "light_machinegun", "rounds": 100}],
    )
    battle, _ = blue_fires(None, blue)
    with pytest.raises(Refused, match="fired already"):
        battle.do(Fire("b1", "a1", weapon="main"))
    step = battle.do(Fire("b1", "a1"))
    assert [shot.weapon for shot in events(step, "shot_fired")] == ["secondary-1"]
    assert battle.state.left("b1", "secondary-1") == 90
    assert "penetration 2 cannot harm armor 36" in text(battle)


def test_a_gun_launcher_fires_a_missile_beyond_the_guns_reach_and_keeps_to_one_mode():
    launcher = tank("gun_missile_launcher", tech_level=12, missiles=3)
    battle, step = blue_fires(
        launcher, tank("fusion_x", tech_level=12, rounds=0), opening_range_m=5000, blues=2
    )
    assert [shot.weapon for shot in events(step, "shot_fired") if shot.firer == "a1"] == ["missile"]
    assert "a1" not in shots(battle.do(Fire("b2", "a1", range_m=500)))


def test_only_anti_aircraft_and_secondary_weapons_reach_a_high_flyer():
    with pytest.raises(Refused, match="cannot elevate"):
        blue_fires(grav(), tank(), red(altitude="high"))
    assert "b1" in shots(blue_fires(grav(), tank("chain_gun", anti_aircraft=True), red(altitude="high"))[1])
    gauss = designed(10, secondary_weapons=[{"type": "vrf_gauss_gun", "rounds": 500}])
    assert "b1" in shots(blue_fires(grav(armor=8), gauss, red(altitude="high"))[1])


def test_a_gun_without_a_turret_replies_only_to_its_front():
    assert "a1" in shots(blue_fires(tank(turreted=False))[1])
    assert "a1" not in shots(blue_fires(tank(turreted=False), order=Fire("b1", "a1", aspect="oblique"))[1])


def struck(step):
    return [(hit.strike.penetration, hit.strike.armor) for hit in events(step, "struck")]


def test_aerosol_is_fired_by_standing_order_against_a_laser_and_lasts_four_turns():
    target = tank(aerosol="monochromatic", aerosol_rounds=2)
    battle, step = blue_fires(target, tank(**LASER), rolls={"b1/a1/main/1/hit": 12})
    assert struck(step) == [(30, 36)]
    for turn, sprays_left in ((4, 1), (5, 0)):
        until(battle, "b_fire", turn).do(Fire("b1", "a1"))
        assert battle.state.left("a1", "discharger") == sprays_left


def test_aerosol_lasts_one_turn_for_a_vehicle_that_moves():
    battle = fight(tank(aerosol="prismatic", aerosol_rounds=2))
    battle.do(Discharge(("a1",)))
    battle.do(Move(("a1",), 100))
    assert unit(until(battle, "a_fire"), "a1").screen == "prismatic"
    assert unit(until(battle, "a_move", 2), "a1").screen == "none"


@pytest.mark.parametrize("target", [tank(painted=True), tank(aerosol="prismatic", aerosol_rounds=1)])
def test_paint_and_prismatic_aerosol_defeat_a_laser(target):
    battle, _ = blue_fires(target, tank(**LASER), rolls={"b1/a1/main/1/hit": 12, "effect": 12})
    assert unit(battle, "a1").active and "defeats the laser" in text(battle)


@pytest.mark.parametrize(("reading", "next_time"), [("discounts", 64), ("strips", 48)])
def test_scrubbing_ablative_armor(reading, next_time):
    target = designed(armor={"layers": 4, "ablative_layers": 2})
    rolls = {"scrub": 12, "b1/a1/main/1/hit": 12, "effect": 2}
    battle = until(
        fight(target, tank(**LASER), rolls=rolls, options=RulesOptions(scrubbing=reading)), "b_fire"
    )
    battle.do(SetOrders(("a1",), return_fire=False))
    # Four layers of 8, and two ablative ones worth 16 each against a laser.
    step = battle.do(Fire("b1", "a1", range_m=1500))
    assert struck(step) == [(50, 48)] and battle.state.left("b1", "main") == 4
    until(battle, "b_fire", 2).do(SetOrders(("b1",), scrubbing=False))
    assert struck(battle.do(Fire("b1", "a1", range_m=1000))) == [(60, next_time)]


def test_choices_are_asked_only_when_the_standing_order_says_so():
    battle = until(fight(tank(computer=4, mine_strips=3), reds=2), "b_fire")
    battle.do(SetOrders(("a1",), mine_strips="ask"))
    battle.do(Fire("b1", "a1"))
    prompt = battle.view().prompt
    assert (prompt.side, [option.key for option in prompt.options]) == ("a", ["1", "2", "3", "0"])
    with pytest.raises(Refused, match="not one of the choices"):
        battle.do(Answer(choice="4"))
    assert needs(battle.do(Answer(choice="2")), "b1") == 7
    assert battle.state.left("a1", "mine-strips") == 1


@pytest.mark.parametrize(("order", "status", "left"), [("no", "knocked_out", 39), ("yes", "destroyed", 38)])
def test_firing_on_at_a_disabled_target(order, status, left):
    rolls = {"hit": 12, "1/effect": 4, "damage": 6, "2/effect": 12}
    battle, _ = blue_fires(
        None, None, SetOrders(("b1",), fire_on_at_disabled=order, jamming=False), rolls=rolls, reds=2
    )
    assert (unit(battle, "a1").status, battle.state.left("b1", "main")) == (status, left)


def test_a_declared_attack_lapses_when_its_target_is_gone():
    attacks = DeclareFire((Fire("b1", "a1"), Fire("b2", "a1")))
    battle, step = blue_fires(order=attacks, reds=2, blues=2, rolls=KILL)
    assert shots(step) == ["b1"] and "Blue 2's attack on Red 1 lapses" in text(battle)


def test_the_referee_overrides_modifiers_first_fire_and_reply_and_the_log_marks_it():
    order = Fire(
        "b1", "a1", modifier=-1, reason="Dust", adjustments=(Adjustment("hull_down", 0),), first="target"
    )
    battle, step = blue_fires(None, None, red(defilade="hull"), order=order)
    assert (needs(step, "b1"), shots(step)[0]) == (6, "a1")
    assert any(line.tone == "override" and "Dust" in line.text for line in battle.lines())
    with pytest.raises(Refused, match="Only the referee"):
        until(fight(), "b_fire").do(order, "b")


def test_the_surprised_side_takes_a_free_round_without_reply():
    battle = fight(situation="a_surprised", everyone_sees=False)
    assert (battle.state.turn, battle.state.phase) == (0, "free_round")
    with pytest.raises(Refused, match="own fire phase"):
        battle.do(Fire("a1", "b1"))
    assert shots(battle.do(Fire("b1", "a1"))) == ["b1"] * 4


def test_the_map_supplies_range_aspect_arcs_banks_and_distance_in_view():
    bank = Feature(kind="hull_down", points=((50, 40),), facing=180)
    wood = box("woods", 51.2, 44, 60, 56, name="Crow Wood")
    battle = until(on_map(bank, wood, reds=((54, 60), (70, 40), (57, 60)), everyone_sees=True), "a_move")
    battle.do(Move(("a1",), path=((50, 60),)))
    seen = until(battle, "b_fire").view("b").preview_fire(Fire("b1", "a1"))
    assert (seen.range_m, seen.aspect, seen.firer_aspect, seen.sight) == (1000, "side", "front", "clear")
    # The wood's corner hides all but the last 1.5 cm of the 4 cm moved.
    assert seen.throw.needs == 5 and seen.no_reply_reason == "its turret does not bear"
    with pytest.raises(Refused, match="turret does not bear"):
        battle.do(Fire("b1", "a2"))
    with pytest.raises(Refused, match="blocked by Crow Wood"):
        battle.do(Fire("b1", "a3"))
    until(battle, "a_fire")
    forced = [battle.view().preview_fire(Fire(firer, "b1", force=True)) for firer in ("a1", "a2")]
    assert [each.throw.needs for each in forced] == [7, 7]
    battle.do(OverrideUnit(("a2",), position=(50, 20)))
    assert battle.view().preview_fire(Fire("a2", "b1", force=True)).throw.needs == 5


def test_the_preview_gives_the_attackers_odds_whoever_fires_first():
    # One shot each, hitting on 5+ (5/6), and every hit kills.
    sure = tank(**MISSILE, armor=10)
    for ratings, chance in (((7, 7), 30), ((12, 7), 5)):
        battle = until(fight(sure, sure, ratings=ratings), "b_fire")
        assert battle.view().preview_fire(Fire("b1", "a1")).odds.first_wins * 36 == chance


@pytest.mark.parametrize(
    ("internal", "buttoned", "fires"), [(False, False, True), (False, True, False), (True, True, True)]
)
def test_a_roof_weapon_needs_an_open_hatch_unless_it_is_worked_from_inside(internal, buttoned, fires):
    blue = designed(secondary_weapons=[{"type": "light_machinegun", "rounds": 100, "internal": internal}])
    battle = until(fight(blue=blue), "b_fire")
    battle.do(OverrideUnit(("b1",), buttoned=buttoned, cover=True))
    assert battle.view().units["b1"].may_fire == fires
    if fires:
        assert "b1" in shots(battle.do(Fire("b1", "a1")))
    else:
        with pytest.raises(Refused, match="nothing left to fire"):
            battle.do(Fire("b1", "a1"))
