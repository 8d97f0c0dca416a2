import pytest
from msgspec.structs import replace

from combat.balance.playout import Stalled, playout
from combat.computer.player import advise
from combat.engine.battle import Battle
from combat.engine.dice import SeededDice
from combat.engine.queries.readiness import acting
from combat.engine.scenarios import READY
from trials.computer.__main__ import play


@pytest.mark.parametrize("number", range(8))
def test_any_kind_of_battle_ends_with_no_order_refused(number):
    assert play(f"test/{number}").state.outcome


def test_a_playout_is_the_same_battle_as_one_with_a_log():
    setup = READY["crossroads"].setup(on_map=True)
    battle = Battle(setup, SeededDice("same"))
    while not battle.state.outcome:
        side = acting(battle.state)[0]
        for advice in advise(battle.view(side), whim="same"):
            assert advice.why.endswith(".")
            battle.do(advice.order, side)
    assert any(event.kind == "shot_fired" for entry in battle.entries for event in entry.events)
    logged = replace(battle.state, entries=0, step=0, events=0, referee_plays=True)
    assert playout(setup, "same") == logged


def test_a_player_that_gives_no_order_is_a_stall():
    with pytest.raises(Stalled):
        playout(READY["crossroads"].setup(on_map=True), "1", dict.fromkeys("ab", lambda view: []))
