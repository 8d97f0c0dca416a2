"""Declaring every target before any fire, and a defender that splits its reply."""

import pytest

from afvdesign.rules.charts.options import RulesOptions
from combat.engine.commands import Answer, DeclareFire, EndPhase, Fire, OverrideFormation, SetOrders, Undo
from tests.combat.engine.artillery_helpers import refusal
from tests.combat.engine.both_modes import in_both_modes
from tests.combat.engine.helpers import events, fight, needs, on_map, shots, tank, text, until

ALL_FIRST = RulesOptions(declaring="all_first")
KILL = {"hit": 12, "effect": 12}


def three_on_two(mode, blue=None, **keys):
    """Red's fire phase, with everybody in sight at under 1,000 m."""
    if mode == "table":
        return until(fight(blue=blue, reds=3, blues=2, opening_range_m=900, **keys), "a_fire")
    places = {"reds": [(47, 58), (50, 58), (53, 58)], "blues": [(50, 40), (53, 40)]}
    return until(on_map(blue=blue, everyone_sees=True, **places, **keys), "a_fire")


@in_both_modes
def test_nothing_is_resolved_until_all_is_declared_and_an_attack_on_a_dead_target_lapses(mode):
    battle = three_on_two(mode, options=ALL_FIRST, rolls=KILL)
    assert not shots(battle.do(Fire("a1", "b1"), "a"))
    assert "nothing left to fire" in refusal(battle, Fire("a1", "b2"), "a")
    battle.do(DeclareFire((Fire("a2", "b1"),)), "a")
    assert "2 declared attacks to resolve as the phase ends." in battle.view("a").due
    step = battle.do(EndPhase(), "a")
    assert shots(step) == ["a1"] and [each.firer for each in events(step, "attack_lapsed")] == ["a2"]
    assert battle.state.units["b2"].active and battle.state.turn == 2 and not battle.state.declared


@in_both_modes
def test_a_declaration_can_be_taken_back_and_the_referees_modifier_holds(mode):
    battle = three_on_two(mode, options=ALL_FIRST)
    battle.do(Fire("a1", "b1"), "a")
    battle.do(Undo(), "a")
    battle.do(Fire("a1", "b2", modifier=-2))
    assert needs(battle.do(EndPhase(), "a"), "a1") == 7


def test_with_hidden_movement_the_enemy_learns_nothing_of_a_declaration():
    battle = three_on_two("map", options=ALL_FIRST, hidden=True)
    assert battle.do(Fire("a1", "b1"), "a").changed == {"referee", "a"}
    assert "declares an attack" in text(battle, "a")


def outdrawn(mode, wish, computer=4, rating=10, **keys):
    """Blue 1, of ROF 4, is attacked by three. Its rating of 10 beats 7 + 2."""
    battle = three_on_two(mode, tank(computer=computer, tech_level=10), **keys)
    battle.do(OverrideFormation("b-1", rating=rating))
    if wish:
        battle.do(SetOrders(("b1",), split_reply=wish))
    return battle, battle.do(DeclareFire(tuple(Fire(key, "b1") for key in ("a1", "a2", "a3"))))


def replies(step):
    return [shot.target for shot in events(step, "shot_fired") if shot.firer == "b1"]


@in_both_modes
def test_a_defender_with_first_fire_splits_its_shots_and_its_computer(mode):
    _, step = outdrawn(mode, "yes")
    assert replies(step) == ["a1", "a2", "a3", "a3"]
    # Its one shot against four is A1, B4. A Mk 4 computer shared by three gives +1.
    assert shots(step)[:5] == ["b1", "a1", "a1", "a1", "a1"]
    assert needs(step, "b1") == 5 - 1


@in_both_modes
def test_it_splits_among_no_more_than_its_computer_allows_and_spare_shots_are_lost(mode):
    assert replies(outdrawn(mode, "yes", computer=2)[1]) == ["a1", "a1", "a2", "a2"]
    assert replies(outdrawn(mode, "yes", computer=2, rolls=KILL)[1]) == ["a1", "a2"]


@in_both_modes
@pytest.mark.parametrize(("wish", "keys"), [(None, {}), ("yes", {"rating": 9}), ("yes", {"computer": 1})])
def test_without_orders_first_fire_or_a_computer_it_answers_the_first_attacker(mode, wish, keys):
    assert replies(outdrawn(mode, wish, rolls={"effect": 2}, **keys)[1]) == ["a1"] * 4


@in_both_modes
def test_it_can_ask(mode):
    battle, _ = outdrawn(mode, "ask")
    assert battle.view("b").prompt.title.startswith("Blue 1 has first fire against Red 1, Red 2 and Red 3")
    assert replies(battle.do(Answer(choice="yes"), "b")) == ["a1", "a2", "a3", "a3"]
