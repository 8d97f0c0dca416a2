from afvdesign.rules.charts.options import RulesOptions
from combat.engine.commands import Answer, EndPhase, Fire, FireSmallArms
from combat.engine.model.forces import Forces
from tests.combat.computer.arms import orders
from tests.combat.engine.artillery_helpers import add, squad
from tests.combat.engine.helpers import on_map, start, table, until


def test_it_has_the_app_roll_its_dice_and_leaves_the_enemy_to_roll_theirs():
    battle = until(on_map(real_dice=("hit",), everyone_sees=True), "a_fire")
    battle.do(Fire("a1", "b1"), "a")
    rolled = []
    while prompt := battle.view().prompt:
        other = "b" if prompt.side == "a" else "a"
        assert orders(battle, prompt.side) == [Answer()]
        assert orders(battle, other) == []
        battle.do(Answer(), prompt.side)
        rolled.append(prompt.side)
    assert sorted(rolled) == ["a"] * 4 + ["b"] * 4


def test_casualties_that_are_to_be_entered_are_left_to_the_dice():
    forces = Forces()
    add(forces, "a", "Red", [(squad(), (50, 60))])
    add(forces, "b", "Blue", [(squad(), (50, 55))])
    battle = start(forces, {"losses": 7}, map=table(), options=RulesOptions(small_arms="entered"))
    until(battle, "b_fire").do(FireSmallArms("b1", "a1"), "b")
    battle.do(EndPhase(), "b")
    [answer] = orders(battle)
    battle.do(answer, "a")
    # Nine men who roll 7 fell three.
    assert battle.state.men_in("a1") == 6
