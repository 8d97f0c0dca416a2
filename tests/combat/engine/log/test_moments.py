"""The moments that decided a battle."""

from pathlib import Path

import pytest

from combat.engine.battle import Battle
from combat.engine.commands import Concede, EndBattle, EndPhase, Fire, Inflict, Move, OverrideUnit, Undo
from combat.engine.log.moments import TELLING_EVENTS, moments
from combat.engine.model.setup import Objective
from tests.combat.engine.helpers import fight, on_map, until

KILLS = {"effect": 12}


def told(battle):
    """As the site reads it: only the entries that can matter."""
    entries = [each for each in battle.in_effect() if any(e.kind in TELLING_EVENTS for e in each.events)]
    return [(each.turn, each.text) for each in moments(battle.state, entries, battle)]


def test_a_flank_shot_and_a_long_shot_are_told_with_the_logs_own_figures():
    battle = until(
        fight(reds=3, blues=4, rolls={"a1/b1/main/1/hit": 12, "a2/b2/main/1/hit": 12, **KILLS}), "a_fire"
    )
    battle.do(Fire("a1", "b1", 800, "side", reply=False))
    until(battle, "a_fire", turn=2)
    step = battle.do(Fire("a2", "b2", 900, "rear", reply=False, modifier=-6))
    assert told(battle) == []
    battle.do(Concede("b"))
    # The chart gives 5+ at this range, and the referee made it 6 harder.
    assert told(battle) == [
        (1, "Red 1 destroys Blue 1 from the flank at 800 m. That leaves 3 units a side in the fight."),
        (
            2,
            "Red 2 destroys Blue 2 from behind at 900 m with a shot that needed 11+. "
            "That leaves Red with 3 units against 2.",
        ),
    ]
    assert moments(battle.state, battle.in_effect(), battle)[1].entry == step.entries[-1].number


def test_the_largest_swings_to_the_winner_are_chosen_and_not_the_mopping_up():
    battle = fight(reds=5, blues=5)
    for unit in ("a1", "b1", "b2", "b3", "b4", "b5"):
        battle.do(Inflict(unit, effect="destroyed"))
    # Red's share by the square law: 16/41, 1/2, 16/25, 4/5, 16/17, 1. The steps are .11, .14, .16, .14, .06.
    assert [text.split(" is ")[0] for _, text in told(battle)] == ["Blue 2", "Blue 3", "Blue 4"]


def test_what_was_undone_or_overruled_is_not_told():
    battle = fight(reds=3, blues=3)
    battle.do(Inflict("b1", effect="destroyed"))
    battle.do(Undo())
    battle.do(Inflict("b2", effect="destroyed"))
    battle.do(OverrideUnit(("b2",), status="active"))
    battle.do(EndBattle("a"))
    assert told(battle) == []


def test_a_platoon_that_breaks():
    battle = until(
        fight(reds=3, blues=3, rolls={"a1/b1/main/1/hit": 12, "check": 12, "rally": 12, **KILLS}), "a_fire"
    )
    battle.do(Fire("a1", "b1", aspect="side", reply=False))
    battle.do(EndPhase())
    battle.do(Concede("b"))
    assert told(battle)[-1] == (1, "Blues breaks. That leaves Red with 3 units against 2.")


@pytest.mark.parametrize(
    ("start", "sentence"),
    [
        ((50, 58), "Red takes the ford with Red 1, and keeps it."),
        ((50, 54), "As time runs out, Red still holds the ford with Red 1."),
    ],
)
def test_an_objective_when_time_runs_out(start, sentence):
    battle = on_map(
        reds=(start,), blues=((5, 5),), turn_limit=5, objectives=(Objective("the ford", (50, 52)),)
    )
    until(battle, "a_move", turn=5).do(Move(("a1",), path=((50, 53),)))
    while not battle.state.outcome:
        battle.do(EndPhase())
    assert told(battle) == [(5, sentence)]


@pytest.mark.parametrize("name", ["battle-table.json", "battle-map.json"])
def test_a_battle_from_the_first_release_has_moments_that_its_log_bears_out(name):
    battle = Battle.from_file((Path(__file__).parents[3] / "old_data/1" / name).read_bytes())
    found = moments(battle.state, battle.in_effect(), battle)
    assert len(found) == 3
    for moment in (each for each in found if "the middle" not in each.text):
        lost = [event.unit for event in battle.entry(moment.entry).events if event.kind == "unit_lost"]
        assert battle.setup.name_of[lost[0]] in moment.text
        assert battle.state_after(moment.entry).turn == moment.turn
