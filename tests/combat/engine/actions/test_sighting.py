import pytest

from combat.engine.actions.play import ALL, APP
from combat.engine.commands import (
    Discharge,
    EndPhase,
    Fire,
    Move,
    OverrideContact,
    OverrideUnit,
    RollSighting,
    SetConditions,
    SetOrders,
    SetRange,
    Traverse,
)
from combat.engine.dice import SeededDice
from combat.engine.log.decide import decide
from combat.engine.model.basics import Refused
from combat.engine.queries.sighting import contacts_in_doubt
from combat.rules import sighting
from combat.rules.sighting import Category, Signature
from tests.combat.engine.helpers import designed, events, fight, grav, needs, on_map, shots, tank, text, until

# As printed: categories 1 to 5, at up to 5, 10, 30 and 60 cm and beyond.
PRINTED = ("6 8 10 12 -", "4 6 8 10 12", "2 4 6 8 10", "A 2 4 6 8", "A A 2 4 6")
BANDS_M = ((0, 250), (251, 500), (501, 1500), (1501, 3000), (3001, 40_000))


@pytest.mark.parametrize("category", range(1, 6))
@pytest.mark.parametrize("column", range(5))
def test_each_cell_of_the_chart(category, column):
    cell, row = PRINTED[category - 1].split()[column], Category(category, "")
    for range_m in BANDS_M[column]:
        band = sighting.range_band(range_m)
        plain = sighting.to_sight(Signature(row), band)
        if cell == "A":
            assert sighting.to_sight(Signature(row), band, buttoned=True, ahead=False).automatic
        elif cell == "-":
            assert sighting.to_sight(Signature(row, "bright", bunched=True), band).impossible
        else:
            assert plain.needs == int(cell)


@pytest.mark.parametrize(
    ("on_foot", "moving", "in_cover", "category"),
    [
        (True, False, True, 1),
        (True, False, False, 3),
        (True, True, True, 3),
        (True, True, False, 4),
        (False, False, True, 2),
        (False, False, False, 4),
        (False, True, True, 4),
        (False, True, False, 5),
    ],
)
def test_categories(on_foot, moving, in_cover, category):
    assert sighting.category(on_foot=on_foot, moving=moving, in_cover=in_cover).number == category


def looking(red=None, blue=None, **fields):
    """At 2,000 m a halted vehicle in the open is sighted on 6+."""
    return fight(red, blue, everyone_sees=False, opening_range_m=2000, **fields)


def needed(battle, *commands, observer="a1"):
    for command in commands:
        battle.do(command)
    rolled = events(battle.do(RollSighting("a")), "sighting_rolled")[0]
    attempts = [each for each in rolled.attempts if each.observer == observer]
    return rolled.throws[attempts[0].throw].needs if attempts else None


@pytest.mark.parametrize("seed", "123")
def test_a_sighting_is_the_same_whether_its_dice_are_rolled_together_or_one_by_one(seed):
    battle, dice = looking(reds=4, blues=4), SeededDice(seed)
    battle.do(SetRange("a1", "b1", range_m=100))
    battle.do(OverrideUnit(("b2",), cover=True))
    battle.do(SetRange("a2", "b2", range_m=4000))
    battle.do(OverrideUnit(("a2",), buttoned=True))
    together, singly = (
        decide(battle.state, RollSighting("a"), "referee", dice, answers).events
        for answers in ({}, {ALL: APP})
    )
    assert together == singly
    found = {(each.observer, each.target): (each.roll, each.sighted) for each in together[0].attempts}
    assert found["a1", "b1"] == (0, True)
    assert found["a2", "b2"] == (0, False)
    roll = dice("1/sighting/a3/b4/sight", 2)
    assert found["a3", "b4"] == (roll, roll >= 6)


@pytest.mark.parametrize(("roll", "sighted"), [(5, False), (6, True)])
def test_only_a_sighted_target_can_be_attacked(roll, sighted):
    battle = looking(blues=2, rolls={"a1/b1/sight": roll})
    until(battle, "a_fire")
    if sighted:
        assert shots(battle.do(Fire("a1", "b1")))
    else:
        with pytest.raises(Refused, match="Red 1 has not sighted Blue 1"):
            battle.do(Fire("a1", "b1"))


@pytest.mark.parametrize(
    ("commands", "expected"),
    [
        ([], 6),
        ([OverrideUnit(("b1",), cover=True)], 10),
        ([OverrideUnit(("b1",), defilade="hull")], 10),
        ([OverrideUnit(("b1",), speed_kph=20)], 4),
        ([OverrideUnit(("b1",), speed_kph=20, cover=True)], 6),
        ([OverrideUnit(("b1",), bunched=True)], 4),
        ([OverrideUnit(("b1",), in_smoke=True)], 8),
        ([Discharge(("b1",))], 8),
        ([SetRange("a-1", "b-1", smoke=True)], 8),
        ([OverrideUnit(("a1",), buttoned=True)], 8),
        ([OverrideUnit(("a1",), buttoned=True, turret=270), SetRange("a1", "b1", first_aspect="side")], 10),
        ([OverrideContact(("a2",), ("b1",))], 5),
        ([SetRange("a1", "b1", first_aspect="side")], None),
        ([SetRange("a-1", "b-1", blocked=True)], None),
        ([OverrideUnit(("b1",), defilade="full")], None),
        ([OverrideUnit(("a1",), defilade="full")], None),
    ],
)
def test_what_changes_the_number_needed(commands, expected):
    blue = designed(discharger={"type": "smoke", "rounds": 1})
    assert needed(looking(blue=blue, reds=2), *commands) == expected


def test_size_and_pop_up():
    assert needed(looking(blue=tank(sheet={"size": "very_heavy"}))) == 5
    assert needed(looking(blue=grav()), OverrideUnit(("b1",), altitude="noe")) == 4
    assert needed(looking(blue=grav()), OverrideUnit(("b1",), defilade="full", pop_up="up")) == 10


@pytest.mark.parametrize(
    ("blue", "expected"),
    [
        (tank(), 4),
        (tank("plasma_a", tech_level=10, rounds=0), 2),
        (tank("missile_launcher", tech_level=7, rounds=0, missiles=2), 2),
        (tank("missile_launcher", tech_level=8, rounds=0, missiles=2), 4),
    ],
)
def test_firing_helps_the_enemy_sight_in_the_next_turn_only(blue, expected):
    battle = looking(blue=blue, reds=3, rolls={"a1/b1/sight": 2, "a2/b1/sight": 2, "a3/b1/sight": 2})
    until(battle, "b_fire").do(Fire("b1", "a2"))
    until(battle, "sighting", 2).do(OverrideContact(("a2",), ("b1",), sighted=False))
    assert needed(battle) == expected
    if until(battle, "a_move", 2).state.seen_by("a"):
        battle.do(OverrideContact(("a-1",), ("b1",), sighted=False))
    assert needed(until(battle, "sighting", 3)) == 6


@pytest.mark.parametrize(
    ("sensors", "by_day", "at_night", "in_weather"),
    [
        ((), 6, 8, 8),
        (("active_ir",), 6, 6, 7),
        (("passive_ir",), 6, 7, 7),
        (("light_intensifier",), 6, 7, 6),
        (("magnetoscope",), 6, 4, 4),
        (("active_ir", "light_intensifier", "tactical_radar", "echo_sounder"), 6, 6, 6),
    ],
)
def test_the_best_one_sensor_helps_in_poor_visibility(sensors, by_day, at_night, in_weather):
    red = tank(sensors=sensors)
    assert needed(looking(red)) == by_day
    assert needed(looking(red, night=True)) == at_night
    assert needed(looking(red, poor_weather=True)) == in_weather


def test_active_infrared_shows_up_until_it_is_switched_off():
    red, blue = tank(sensors=("passive_ir",)), tank(sensors=("active_ir",))
    assert needed(looking(red, blue, night=True)) == 4
    assert needed(looking(red, blue, night=True), SetOrders(("b1",), active_ir=False)) == 7


@pytest.mark.parametrize(("battle_armor", "expected"), [(True, 8), (False, 9)])
def test_the_magnetoscope_against_infantry(battle_armor, expected):
    men = tank(None, 0, sheet={"kind": "infantry", "battle_armor": battle_armor})
    assert needed(looking(tank(sensors=("magnetoscope",)), men, night=True)) == expected


def test_a_pod_sights_from_full_defilade_along_its_own_facing():
    red = tank(sensors=("magnetoscope",), sheet={"pod_sensors": ("magnetoscope",)})
    hide = OverrideUnit(("a1",), defilade="full")
    assert needed(looking(red, night=True), hide) == 8 + 2 - 4
    assert needed(looking(red, night=True), hide, OverrideUnit(("a1",), pod=180)) is None
    assert needed(looking(red, night=True), OverrideUnit(("a1",), pod=180)) == 8


def test_three_together_on_a_map_are_easier_to_see():
    def first_throw(spacing):
        battle = on_map(blues=((50, 20), (50 - spacing, 20), (50 + spacing, 20)))
        battle.do(EndPhase())
        return needed(battle)

    assert (first_throw(2), first_throw(2.1)) == (4, 6)


def test_a_target_that_changes_category_must_be_sighted_again():
    battle = until(looking(ratings=(8, 7)), "a_move")
    battle.dice.rolls["b_track/b1/a1/sight"] = 3
    battle.do(Move(("a1",), 100, in_view_m=0))
    until(battle, "b_fire")
    assert "Blue 1 loses sight of Red 1" in text(battle)
    assert shots(battle.do(Fire("b1", "a1")))[0] == "a1", "without its +2, a rating of 7 is slower than 8"


def test_a_first_firer_that_lost_sight_takes_minus_two_then_minus_one():
    battle = until(looking(), "a_move")
    battle.dice.rolls["b_track/b1/a1/sight"] = 3
    battle.do(Move(("a1",), 100, in_view_m=0))
    step = until(battle, "b_fire").do(Fire("b1", "a1"))
    assert [shot.throw.needs for shot in events(step, "shot_fired") if shot.firer == "b1"] == [10, 9, 8, 8]
    assert needs(step, "a1") == 8


def test_there_is_a_second_try_only_if_the_enemy_moved():
    for metres, sighted in ((0, False), (100, True)):
        battle = until(looking(rolls={"sighting/b1/a1/sight": 2}), "a_move")
        battle.do(Move(("a1",), metres))
        until(battle, "b_move")
        assert battle.state.has_sighted("b1", "a1") == sighted


def test_tracking_keeps_a_target_that_leaves_the_arc():
    for track in (False, True):
        battle = until(on_map(reds=((50, 44),), red=grav()), "a_move")
        battle.do(Move(("a1",), path=((60, 42),)))
        until(battle, "b_track")
        if track:
            battle.do(Traverse(("b1",), turret=270))
        battle.do(EndPhase())
        assert battle.state.has_sighted("b1", "a1") == track


def test_rolls_that_cannot_matter_are_skipped_with_the_reason():
    battle = fight(everyone_sees=False, opening_range_m=200, real_dice=("sighting",))
    battle.do(RollSighting())
    assert battle.state.phase == "a_move"
    assert "automatic and so not rolled" in text(battle)


@pytest.mark.parametrize(("pop_up", "needs_to_hit"), [("up", 10), ("up_and_down", 11)])
def test_popping_up_from_full_defilade_gives_both_sides_a_look_before_the_next_fire_phase(
    pop_up, needs_to_hit
):
    battle = looking(grav())
    battle.do(OverrideUnit(("a1",), defilade="full"))
    assert not until(battle, "a_move").state.sees
    battle.do(Move(("a1",), pop_up=pop_up))
    assert until(battle, "b_fire", 1).state.sees == {"a1": {"b1"}, "b1": {"a1"}}
    # Long range is 8+, with -2 for a pop-up and -3 for a pop-up and drop.
    assert needs(battle.do(Fire("b1", "a1")), "b1") == needs_to_hit
    assert not until(battle, "b_move", 2).state.sees


@pytest.mark.parametrize("ordered", [False, True])
@pytest.mark.parametrize("roll", [5, 6])
def test_halting_calls_for_a_new_roll_whether_or_not_it_is_ordered(ordered, roll):
    # Halted in the open is category 4, which at 2,000 m needs 6+.
    battle = until(looking(), "a_move")
    battle.do(Move(("a1",), 100))
    until(battle, "a_move", 2).dice.rolls["sight"] = roll
    if ordered:
        battle.do(Move(("a1",), buttoned=True))
    assert until(battle, "b_move").state.has_sighted("b1", "a1") == (roll == 6)


@pytest.mark.parametrize(("roll", "night", "kept"), [(7, False, False), (8, False, True), (2, True, True)])
def test_smoke_made_in_the_movement_phase_calls_for_a_new_roll_unless_it_is_dark_already(roll, night, kept):
    # Halted in the open is category 4, and 3 in smoke, which at 2,000 m needs 8+.
    battle = until(looking(designed(discharger={"type": "smoke", "rounds": 1}), night=night), "a_move")
    battle.dice.rolls["b_track/b1/a1/sight"] = roll
    battle.do(Discharge(("a1",)))
    assert until(battle, "b_fire").state.has_sighted("b1", "a1") == kept


@pytest.mark.parametrize(
    ("change", "doubted"),
    [
        # Halted in the open at 2,000 m needs 6+.
        (SetRange("a1", "b1", range_m=3000), set()),
        (SetRange("a1", "b1", range_m=1500), set()),
        (SetRange("a1", "b1", range_m=3001), {"a1"}),
        (SetRange("a1", "b1", smoke=True), {"a1"}),
        (OverrideUnit(("a2",), cover=True), {"a2"}),
        (SetConditions(night=True), {"a1", "a2"}),
    ],
)
def test_only_a_contact_whose_number_has_grown_is_in_doubt(change, doubted):
    battle = until(looking(reds=2), "a_move")
    battle.do(change)
    assert contacts_in_doubt(battle.state, "b").get("b1", set()) == doubted


def test_an_impossible_contact_is_in_doubt_though_it_is_no_harder_than_it_was():
    # Halted in cover at night is category 1, which cannot be seen beyond 3,000 m.
    battle = fight(reds=2, everyone_sees=False, night=True, opening_range_m=4000)
    battle.do(OverrideUnit(("a1",), cover=True))
    until(battle, "a_move").do(OverrideContact(("b1",), ("a1",)))
    battle.do(SetRange("a2", "b1", range_m=3900))
    assert contacts_in_doubt(battle.state, "b") == {"b1": {"a1"}}


def test_a_side_that_has_sighted_nobody_cannot_track():
    battle = until(looking(rolls={"b1/a1/sight": 2}), "a_move")
    battle.do(Move(("a1",), 100))
    with pytest.raises(Refused, match="Blue has sighted no enemy"):
        until(battle, "b_track").do(Traverse(("b1",), turret=45))
    battle.do(OverrideContact(("b1",), ("a1",)))
    assert events(battle.do(Traverse(("b1",), turret=45)), "traversed")


def test_the_referee_overrides_sighting_modifiers_one_by_one():
    def overruled(*values):
        # 6+, with +1 for a very heavy target and -2 for being buttoned up.
        battle = looking(blue=tank(sheet={"size": "very_heavy"}), reds=2)
        battle.do(OverrideUnit(("a-1",), buttoned=True))
        for key, value in values:
            battle.do(OverrideUnit(("a1",), sighting_modifier=key, sighting_value=value))
        rolled = events(battle.do(RollSighting("a")), "sighting_rolled")[0]
        return [rolled.throws[attempt.throw].needs for attempt in rolled.attempts]

    assert overruled() == [7, 7]
    assert overruled(("buttoned", 0)) == [5, 7]
    assert overruled(("buttoned", -1), ("huge", 3), ("referee", -4)) == [8, 7]
    assert overruled(("fired", 4)) == [7, 7], "the target has not fired"
    assert overruled(("buttoned", 0), ("buttoned", None)) == [7, 7]


def test_the_log_tells_a_new_contact_from_one_that_more_units_now_share():
    battle = until(looking(reds=2, blues=2), "a_move")
    battle.do(OverrideContact(("a2",), ("b2",), sighted=False))
    log = text(until(battle, "a_move", 2))
    assert log.count("Sighted by Red: Blue 1 and Blue 2.") == 1 and "More of Red now see Blue" in log
