import random

import pytest

from combat.battles.storage import history, store, transfer
from combat.engine import battle as in_memory
from combat.engine.commands import Deploy, EndPhase, Fire, Move, Note, Redo, SetConditions, Undo
from combat.engine.dice import SeededDice
from combat.engine.log import codec
from combat.engine.model.basics import Refused
from combat.engine.scenarios import READY
from combat.models.battles import Battle, LogEntry, Snapshot


def play(battle, command, by="referee"):
    return store.play(battle, command, by=by, version=battle.version_for(by))


def stored_lines(battle, role="referee"):
    return [
        line for passage in reversed(list(history.passages(battle, role, page=7))) for line in passage.lines
    ]


def wander(battle, steps):
    """Plays the same seeded commands, undo included, on the stored battle and on the engine's own."""
    twin = in_memory.Battle(store.position_of(battle).state.setup, SeededDice(battle.seed))
    chance = random.Random(4)
    for _ in range(steps):
        a, b = f"a{chance.randint(1, 4)}", f"b{chance.randint(1, 3)}"
        commands = [
            EndPhase(),
            Note("x"),
            Note("y"),
            Fire(a, b),
            Fire(b, a),
            Move((a,), 100),
            Undo(2),
            Redo(),
        ]
        command = chance.choice(commands)
        try:
            twin.do(command)
        except Refused:
            with pytest.raises(Refused):
                play(battle, command)
        else:
            play(battle, command)
    return twin


def test_the_stored_battle_matches_the_engines_with_or_without_its_caches(battle):
    twin = wander(battle, 220)
    assert Snapshot.objects.count() >= 2
    assert stored_lines(battle) == twin.lines()
    for spoil in (lambda: None, lambda: Snapshot.objects.update(data="{"), Snapshot.objects.all().delete):
        spoil()
        store.forget_positions()
        assert store.position_of(Battle.objects.get()).state == twin.state


def test_a_repeated_command_changes_nothing(battle):
    version, other_tab = battle.version_referee, Battle.objects.get()
    store.play(battle, EndPhase(), by="referee", version=version)
    # The other tab's row was read before the first command, as in a race between two threads.
    for row in (battle, other_tab):
        with pytest.raises(store.Stale):
            store.play(row, EndPhase(), by="referee", version=version)
    assert LogEntry.objects.count() == version + 1


def test_a_failure_while_saving_leaves_nothing_behind(battle, monkeypatch):
    before = store.position_of(battle).state
    monkeypatch.setattr(LogEntry.objects, "bulk_create", lambda *args, **kwargs: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        play(battle, EndPhase())
    assert store.position_of(Battle.objects.get()).state == before
    assert LogEntry.objects.count() == Battle.objects.get().version_referee == 1


def test_secret_deployments_do_not_collide_or_move_the_enemys_version(member):
    battle = store.start_battle(member, READY["crossroads"].setup(on_map=True))
    seen_by_b = Battle.objects.get()
    play(battle, Deploy(("a1",), (31, 60)), by="a")
    assert (battle.version_b, battle.version_spectator) == (seen_by_b.version_b, seen_by_b.version_spectator)
    play(seen_by_b, Deploy(("b1",), (31, 6)), by="b")
    after = store.position_of(Battle.objects.get()).state.units
    assert (after["a1"].position, after["b1"].position) == ((31, 60), (31, 6))


def test_old_snapshots_are_thinned_and_any_step_can_still_be_reached(battle, monkeypatch):
    monkeypatch.setattr(history, "SNAPSHOT_EVERY", 2)
    monkeypatch.setattr(history, "RECENT_SNAPSHOTS", 2)
    for _ in range(29):
        play(battle, SetConditions(night=battle.version_referee % 2 == 1))
    assert sorted(Snapshot.objects.values_list("number", flat=True)) == [22, 28, 30]
    play(battle, Undo(to=5))
    assert list(
        battle.entries.filter(in_effect=True).order_by("number").values_list("number", flat=True)
    ) == [1, 2, 3, 4, 5, 31]


def test_a_full_log_refuses_more_but_can_be_undone(battle):
    play(battle, EndPhase())
    battle.events_logged = 200_000
    with pytest.raises(Refused, match="limit of 200,000 events"):
        play(battle, EndPhase())
    assert play(battle, Undo()).step.state.step == 1


def test_an_imported_battle_is_the_same_and_rolls_the_same(battle, other_member):
    wander(battle, 90)
    copy = transfer.import_battle(other_member, transfer.export_battle(battle))
    assert stored_lines(copy) == stored_lines(battle)
    assert transfer.export_battle(copy) == transfer.export_battle(battle)
    assert (copy.standing, copy.events_logged) == (battle.standing, battle.events_logged)
    steps = [
        play(each, Undo(3)).step.entries + play(each, EndPhase()).step.entries for each in (battle, copy)
    ]
    assert list(map(codec.dump, steps[0])) == list(map(codec.dump, steps[1]))
