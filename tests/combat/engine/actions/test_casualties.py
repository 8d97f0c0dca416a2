"""Losses to small arms and fragments: always settled, by the referee's word or by the optional dice."""

import pytest

from afvdesign.rules.charts import PRINTED
from afvdesign.rules.charts.options import RulesOptions
from combat.engine.commands import (
    AirAttack,
    Answer,
    ChangeLock,
    Concede,
    EndBattle,
    EndPhase,
    EnterCasualties,
    Fire,
    FireSmallArms,
    Inflict,
    OverrideUnit,
    Undo,
)
from combat.engine.model.forces import Forces
from combat.engine.model.troop_sheets import soft_skinned
from combat.engine.player.report import report
from tests.combat.engine.artillery_helpers import add, logged, refusal, squad
from tests.combat.engine.both_modes import duel, in_both_modes
from tests.combat.engine.helpers import events, start, table, tank, text, unit, until

BY_DICE = RulesOptions(small_arms="dice")
VOLLEY = FireSmallArms("a1", "b1")


def firefight(mode, blue=None, apart_m=300, **keys):
    return duel(mode, red=squad(), blue=blue or squad(), apart_m=apart_m, phase="a_fire", **keys)


@in_both_modes
def test_losses_that_nobody_entered_are_asked_for_before_the_morale_check(mode):
    battle = firefight(mode)
    battle.do(VOLLEY)
    battle.do(EndPhase())
    assert battle.view().prompt.title == "How many men does Blue 1 lose to the small arms of 9 men?"
    step = battle.do(Answer(choice="2"))
    assert [each.formation for each in events(step, "morale_rolled")] == ["b-1"]
    assert report(battle.state).sides[1].men_killed == 2
    assert not battle.view().casualties_due


@in_both_modes
@pytest.mark.parametrize("ending", [EndBattle("a"), Concede("b"), Inflict("a1", effect="destroyed")])
def test_the_battle_does_not_end_with_losses_to_enter(mode, ending):
    battle = firefight(mode)
    battle.do(VOLLEY)
    battle.do(ending)
    assert not battle.state.outcome
    battle.do(Answer(choice="3"))
    assert battle.state.outcome and report(battle.state).sides[1].men_killed == 3


@in_both_modes
def test_losses_entered_already_are_not_asked_for_and_the_question_can_be_left_to_the_dice(mode):
    battle = firefight(mode, rolls={"losses": 7})
    battle.do(VOLLEY)
    battle.do(EnterCasualties("b1", 1))
    until(battle, "a_fire", 2).do(VOLLEY)
    battle.do(EndPhase())
    battle.do(Answer())
    assert battle.state.men_in("b1") == 9 - 1 - 3


@in_both_modes
@pytest.mark.parametrize(
    ("roll", "apart_m", "cover", "armor", "lost"),
    [
        (4, 300, False, False, 0),
        (5, 300, False, False, 1),  # One tenth of 9 shots.
        (7, 300, False, False, 3),
        (12, 300, False, False, 7),
        (7, 800, False, False, 2),  # Three tenths of 5.
        (7, 300, True, False, 1),
        (10, 300, False, True, 2),
    ],
)
def test_the_simple_reading(mode, roll, apart_m, cover, armor, lost):
    battle = firefight(mode, squad(battle_armor=armor), apart_m, options=BY_DICE, rolls={"losses": roll})
    if cover:
        battle.do(OverrideUnit(("b1",), cover=True))
    battle.do(VOLLEY)
    assert battle.state.men_in("b1") == 9 - lost
    assert "(a guess)" in text(battle) and not battle.state.casualties_due


@in_both_modes
def test_under_the_simple_reading_small_arms_have_a_range_and_a_hit_is_five_shots(mode):
    assert "reach 1,000 m" in refusal(firefight(mode, apart_m=1050, options=BY_DICE), VOLLEY)
    rolls = {"1/hit": 12, "losses": 8}
    battle = duel(mode, blue=squad(), phase="a_fire", options=BY_DICE, rolls=rolls)
    battle.do(Fire("a1", "b1"))
    battle.do(AirAttack("b1", 10))
    assert [each.men for each in logged(battle, "casualties_rolled")] == [2, 2]


@pytest.mark.parametrize("hidden", [False, True])
@pytest.mark.parametrize(
    ("lock", "reading", "by_dice"),
    [
        ((), "auto", False),
        (("locked", "taken", "asked", "refused"), "auto", True),
        (("locked", "asked", "agreed"), "auto", False),
        (("locked",), "entered", False),
        ((), "dice", True),
    ],
)
def test_dice_are_the_default_where_two_sides_play_alone(hidden, lock, reading, by_dice):
    battle = firefight("map", hidden=hidden, options=RulesOptions(small_arms=reading), rolls={"losses": 7})
    for change in lock:
        battle.do(ChangeLock(change, "a"))
    battle.do(VOLLEY, "a")
    assert (battle.state.men_in("b1"), bool(battle.state.casualties_due)) == (
        (6, False) if by_dice else (9, True)
    )


def test_an_undo_past_the_referees_taking_a_side_leaves_the_losses_to_the_dice():
    battle = firefight("map", hidden=True, apart_m=1100)
    battle.do(VOLLEY, "a")
    battle.do(ChangeLock("locked", "a"))
    battle.do(Undo())
    assert "Small arms reach 1,000 m" in battle.view("a").why_not(VOLLEY)


@in_both_modes
@pytest.mark.parametrize(
    ("hull", "name", "lost"), [("mesh", "Mesh", 4), ("cloth", "Cloth", 3), ("battle", "Battle Armor", 1)]
)
def test_a_soft_skinned_hull_counts_as_its_class(mode, hull, name, lost):
    # A 9 is 4, 3 and 1 tenths of 9 shots, against 6+, 7+ and 9+.
    truck = soft_skinned("Truck", 8, charts=PRINTED, crew=6, hull=hull)
    battle = firefight(mode, truck, options=BY_DICE, rolls={"losses": 9})
    battle.do(VOLLEY)
    assert battle.state.men_in("b1") == 6 - lost
    battle = firefight(mode, truck)
    battle.do(VOLLEY)
    assert f"a hull that counts as {name}" in battle.view().casualties_due["b1"][0]


@in_both_modes
def test_small_arms_reach_those_who_ride_in_a_truck(mode):
    forces = Forces()
    add(forces, "a", "Red", [(squad(10), (50, 60))])
    add(forces, "b", "Truck", [(soft_skinned("Truck", 8, charts=PRINTED, seats=9), (50, 55))])
    forces.unit(forces.formation("b", "Men"), squad(), "Riders", carrier="b1")
    add(forces, "b", "Rear", [(tank(), (50, 5))])
    keys = {"options": BY_DICE, "opening_range_m": 250, "map": table() if mode == "map" else ""}
    battle = until(start(forces, {"losses": 10}, **keys), "a_fire")
    battle.do(VOLLEY)
    # Nine shots for the nine riders and one for the driver, of which five tenths tell.
    assert (battle.state.men_in("b2"), unit(battle, "b1").status) == (4, "knocked_out")
    assert unit(battle, "b2").in_field
