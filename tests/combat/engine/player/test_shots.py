from combat.engine.commands import Fire
from combat.engine.events.fire import ShotFired, Struck
from combat.engine.model.state import LastKnown
from combat.engine.player.shots import Shot, shots_in
from combat.rules.dice import Throw
from tests.combat.engine.helpers import on_map, until

RED, BLUE = (50, 60), (50, 40)


def a_hit(firer, target):
    return [ShotFired(firer, target, "main", 1, Throw(7), 9, True), Struck(target, "front", "light")]


def test_an_exchange_is_one_shot_each_way_with_its_worst_result():
    battle = until(on_map(hidden=True, rolls={"b1/a1/main/2/hit": 12, "effect": 12}), "b_fire")
    before = battle.state
    (entry,) = battle.do(Fire("b1", "a1")).entries
    assert battle.state.units["a1"].status == "destroyed"
    for role in ("a", "b", "referee", "spectator"):
        assert set(shots_in(before, entry.events, role)) == {
            Shot(BLUE, RED, "destroyed"),
            Shot(RED, BLUE, "miss"),
        }


def test_a_closed_sheet_keeps_the_effect_of_a_hit():
    state = until(on_map(hidden=True, open_sheets=False), "b_fire").state
    assert shots_in(state, a_hit("b1", "a1"), "a") == [Shot(BLUE, RED, "light")]
    assert shots_in(state, a_hit("b1", "a1"), "b") == [Shot(BLUE, RED, "hit")]


def test_a_firer_that_is_not_seen_has_no_line_even_from_where_it_was():
    state = until(on_map(hidden=True), "b_fire").state.copy()
    state.sees["a1"] = frozenset()
    for last_known in ({}, {"b1": LastKnown(state.turn, state.as_seen("b1"))}):
        state.last_known = last_known
        assert shots_in(state, a_hit("b1", "a1"), "a") == [Shot(None, RED, "light")]
        assert shots_in(state, a_hit("b1", "a1"), "spectator") == []
