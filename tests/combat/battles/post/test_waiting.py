from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection
from msgspec.structs import replace

from combat.battles.opponent import standing_in, turns
from combat.battles.seats import seats_of
from combat.battles.storage import lock, store, transfer
from combat.battles.storage.signals import outcome_changed
from combat.engine.commands import AnswerUndo, Concede, EndBattle, EndPhase, Note, RequestUndo, Undo
from combat.engine.scenarios import READY
from combat.models.battles import Battle


def give(battle, by, command):
    store.play(battle, command, by=by, version=battle.version_for(by))


def awaited(battle):
    stored = Battle.objects.get(pk=battle.pk)
    assert all(stored.awaited_since(side) == battle.awaited_since(side) for side in "ab")
    return "".join(side for side in "ab" if stored.awaited_since(side))


def test_it_follows_the_phases_and_a_run_of_phases_is_one_turn(cast):
    battle = cast.battle()
    assert awaited(battle) == "ab"
    give(battle, "a", EndPhase())
    assert awaited(battle) == "b"
    give(battle, "b", EndPhase())
    give(battle, "a", EndPhase())
    since = battle.awaited_b_since
    for command in (EndPhase(), Note("Hello", public=True), EndPhase()):
        give(battle, "b", command)
        assert (awaited(battle), battle.awaited_b_since) == ("b", since)
    assert list(Battle.objects.awaiting(cast.b).values_list("pk", "waiting_since")) == [(battle.pk, since)]
    assert not any(Battle.objects.awaiting(member) for member in (cast.a, cast.referee, cast.admin))
    give(battle, "b", EndPhase())
    assert awaited(battle) == "a"
    give(battle, "referee", Undo())
    assert awaited(battle) == "b" and battle.awaited_b_since > since
    give(battle, "a", Concede("a"))
    assert awaited(battle) == ""


def test_a_request_to_undo_calls_the_opponent_without_using_up_their_next_turn(cast):
    battle = cast.battle()
    give(battle, "referee", EndPhase())
    give(battle, "a", EndPhase())
    give(battle, "b", EndPhase())
    give(battle, "b", RequestUndo())
    assert awaited(battle) == "ab"
    asked = battle.awaited_a_since
    give(battle, "b", EndPhase())
    give(battle, "b", EndPhase())
    assert battle.awaited_a_since > asked
    give(battle, "a", AnswerUndo(False))
    assert awaited(battle) == "a"


def test_nobody_is_awaited_at_a_table_against_the_computer_or_in_its_seat(cast, monkeypatch):
    monkeypatch.setattr(turns, "play_a_slice", lambda *args, **kwargs: None)
    assert awaited(store.start_battle(cast.a, READY["crossroads"].setup())) == ""
    solo = store.start_battle(cast.a, READY["crossroads"].setup(on_map=True))
    lock.play_alone(solo, "a", "recruit")
    assert awaited(solo) == ""
    battle = cast.battle()
    standing_in.take_over(battle, "b", "recruit", "b")
    assert awaited(battle) == "a"
    standing_in.hand_back(battle, "b", "b")
    assert awaited(battle) == "ab"


def test_an_imported_battle_and_a_referee_who_plays_are_awaited(cast):
    battle = cast.battle()
    give(battle, "referee", EndPhase())
    copy = transfer.import_battle(cast.other, transfer.export_battle(battle))
    assert awaited(copy) == "a"
    lock.lock(copy, "a")
    assert list(Battle.objects.awaiting(cast.other)) == [copy]
    assert cast.clients["other"].get(copy.get_play_url()).url == seats_of(copy)["a"].get_absolute_url()


@pytest.mark.parametrize(
    "changes", [{}, {"situation": "a_surprised"}, {"hidden": False, "real_dice": ("sighting",)}]
)
def test_the_upgrade_finds_whom_a_battle_in_progress_waits_for(cast, changes):
    upgrade = import_module("combat.migrations.0011_play_by_post").find_the_awaited
    battle = store.start_battle(cast.referee, replace(READY["crossroads"].setup(on_map=True), **changes))
    for _ in range(10):
        side = awaited(battle)[0]
        view = store.position_of(battle).view(side)
        give(battle, side, view.offer("answer" if view.waiting else "end_phase").order)
        give(battle, side, Note("A word"))
        Battle.objects.update(awaited_a_since=None, awaited_b_since=None)
        upgrade(apps, SimpleNamespace(connection=connection))
        found = Battle.objects.get()
        assert all(bool(found.awaited_since(each)) == bool(battle.awaited_since(each)) for each in "ab")
        battle = found


def test_the_signal_tells_of_each_end_and_its_undoing(cast):
    battle, heard = cast.battle(), []

    def listen(battle, state, **others):
        heard.append((battle.stage, state.outcome and state.outcome.winner))

    outcome_changed.connect(listen)
    try:
        for command in (EndPhase(), EndBattle("b"), Note("Well played"), Undo()):
            give(battle, "referee", command)
    finally:
        outcome_changed.disconnect(listen)
    assert heard == [("over", "b"), ("playing", None)]


def test_the_address_without_a_token_leads_each_player_to_their_own_seat(cast):
    battle = cast.battle()
    assert cast.admitted(battle.get_play_url()) == {"a", "b"}
    for side in "ab":
        assert cast.clients[side].get(battle.get_play_url()).url == seats_of(battle)[side].get_absolute_url()
    battle.seats.filter(role="a").update(open=False)
    assert cast.admitted(battle.get_play_url()) == {"b"}
