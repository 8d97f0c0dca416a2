"""The computer's turns in a stored battle."""

import re
from datetime import timedelta

import pytest
from django.utils import timezone
from django_tasks_db.models import DBTaskResult
from msgspec.structs import replace

from combat.battles.opponent import standing_in, turns
from combat.battles.opponent.idle import has_nothing_to_decide
from combat.battles.seats import seats_of
from combat.battles.storage import history, store, summons
from combat.computer.advice import Advice
from combat.engine.battle import Battle as InMemory
from combat.engine.commands import Deploy, EndPhase, Fire, Move, Note, RequestUndo, Traverse, Undo
from combat.engine.dice import SeededDice
from combat.engine.log import codec
from combat.engine.model.basics import Refused
from combat.engine.scenarios import READY
from combat.models.battles import Battle
from hulldown.hosting import housekeeping
from tests.combat.battles.play.driving import play, state_of
from tests.support.open_ground import in_the_open


def orders_of(battle, side):
    entries = (codec.load_entry(row.data) for row in battle.entries.order_by("number"))
    return [entry.command for entry in entries if entry.by == side]


def log_of(battle, role):
    battle.refresh_from_db()
    return [line.text for passage in history.passages(battle, role) for line in passage.lines]


def run_next_task():
    task = DBTaskResult.objects.ready().order_by("enqueued_at").first()
    if task:
        task.delete()
        turns.play_a_slice(*task.args_kwargs["args"])
    return task and task.args_kwargs["args"][0]


def run_tasks():
    return list(iter(run_next_task, None))


def test_it_deploys_last_and_is_given_its_own_view_alone(alone, monkeypatch):
    seen, advise = [], turns.advise
    monkeypatch.setattr(
        turns,
        "advise",
        lambda view, level, whim: seen.append((view, level)) or advise(view, level, whim=whim),
    )
    battle = alone(side="b", level="veteran")
    assert orders_of(battle, "a") == []
    play(battle, EndPhase(), by="b")
    assert state_of(battle).phase.side == "b" and battle.computer_due is None
    assert orders_of(battle, "a").count(EndPhase()) == 2
    assert {(view.role, level) for view, level in seen} == {("a", "veteran")}
    assert {unit.side for unit in seen[0][0].units.values()} == {"a"}


@pytest.mark.parametrize(
    "brain",
    [
        lambda view, level, whim: 1 / 0,
        lambda view, level, whim: [Advice(Move(("a1",)), "Not its own.")],
        lambda view, level, whim: [Advice(Note("Again"), "It never ends the phase.")],
    ],
    ids=["raises", "refused", "circles"],
)
def test_a_faulty_brain_is_logged_and_the_battle_goes_on(alone, monkeypatch, caplog, brain):
    monkeypatch.setattr(turns, "advise", brain)
    monkeypatch.setattr(turns, "_MOST_LOOKS_A_UNIT", 0)
    battle = alone()
    play(battle, EndPhase(), by="a")
    assert (state_of(battle).turn, state_of(battle).phase) == (1, "a_move")
    assert f"in battle {battle.pk}" in caplog.text


def test_battles_take_turns_and_a_slice_hands_on_its_orders(alone, queued, monkeypatch):
    monkeypatch.setattr(turns, "SLICE_SECONDS", 0)
    plan = [Deploy(("b1",), (30, 8)), Deploy(("b2",), (36, 8)), EndPhase()]
    monkeypatch.setattr(turns, "advise", lambda view, level, whim: [Advice(order, "") for order in plan])
    first, second = alone(mark=None), alone(mark=None)
    run_tasks()
    for battle in (first, second):
        play(battle, EndPhase(), Note("Hurry up"), by="a")
    assert [task.queue_name for task in DBTaskResult.objects.all()] == ["short", "short"]
    assert run_tasks() == [first.pk, second.pk] * 3
    assert orders_of(first, "b") == orders_of(second, "b") == plan


def test_a_large_battle_stays_off_the_short_queue(alone, queued, monkeypatch):
    monkeypatch.setattr(summons, "SMALL_UNITS", 7)
    battle = alone()
    DBTaskResult.objects.all().delete()
    monkeypatch.setattr(summons, "SMALL_UNITS", 6)
    play(battle, EndPhase(), by="a")
    assert DBTaskResult.objects.get().queue_name == "long"


def test_a_twin_that_gets_in_first_is_not_repeated(alone, queued, monkeypatch, caplog):
    battle, looks = alone(mark=None), []
    plan = [Deploy(("b1",), (30, 8)), EndPhase()]

    def advise(view, level, whim):
        looks.append(view)
        if len(looks) == 1:
            turns.play_a_slice(battle.pk)
        return [Advice(order, "") for order in plan]

    monkeypatch.setattr(turns, "advise", advise)
    play(battle, EndPhase(), by="a")
    run_tasks()
    turns.play_a_slice(battle.pk)
    assert orders_of(battle, "b") == plan and "order failed" not in caplog.text


def test_a_turn_whose_task_is_lost_is_taken_up_again(alone, queued, no_brain):
    battle = alone()
    play(battle, EndPhase(), by="a")
    DBTaskResult.objects.all().delete()
    Battle.objects.update(computer_due=timezone.now() - timedelta(seconds=5))
    store.forget_positions()
    housekeeping.recover_tasks()
    housekeeping.recover_tasks()
    assert DBTaskResult.objects.count() == 1
    run_tasks()
    assert state_of(battle).phase == "a_move"


@pytest.mark.parametrize(("seconds", "waiting"), [(-60, 0), (10, 1)])
def test_a_slice_that_never_ends_is_not_waited_for(alone, queued, seconds, waiting):
    play(alone(), EndPhase(), by="a")
    Battle.objects.update(computer_due=timezone.now() - timedelta(seconds=10))
    DBTaskResult.objects.update(status="RUNNING", started_at=timezone.now() - timedelta(seconds=seconds))
    summons.send_for_the_overdue()
    assert DBTaskResult.objects.ready().count() == waiting


def test_a_position_that_killed_two_workers_is_not_thought_about_again(alone, queued, monkeypatch):
    battle = alone()
    play(battle, EndPhase(), by="a")
    monkeypatch.setattr(turns, "advise", lambda view, level, whim: pytest.fail("It thought."))
    turns.play_a_slice(battle.pk, attempt=3)
    assert orders_of(battle, "b") == [EndPhase()]


def test_the_player_sees_that_it_is_thinking(alone, queued, no_brain, client):
    battle = alone()
    address = seats_of(battle)["a"].get_absolute_url()
    assert "is thinking" not in client.get(address).text
    play(battle, EndPhase(), by="a")
    assert "The computer is thinking" in client.get(address).text
    run_tasks()
    assert "End movement" in client.get(address).text


def test_own_moves_can_be_undone_but_nothing_that_was_seen(alone, no_brain, client):
    battle = alone()
    play(battle, EndPhase(), Traverse(("a1",), turret=45), Undo(), by="a")
    assert state_of(battle).units["a1"].turret == 0
    play(battle, EndPhase(), by="a")
    before = state_of(battle)
    with pytest.raises(Refused):
        play(battle, Undo(), by="a")
    assert "Ask to undo" not in client.get(seats_of(battle)["a"].get_absolute_url()).text
    play(battle, RequestUndo(), by="a")
    assert (state_of(battle).step, state_of(battle).undo_request) == (before.step, None)
    assert log_of(battle, "a")[0] == f"Blue: {turns.NO_UNDO}".replace("Blue", before.setup.b_name)


def test_it_waits_while_a_referee_undoes(member, no_brain):
    battle = store.start_battle(member, READY["crossroads"].setup(on_map=True))
    standing_in.take_over(battle, "b", "regular", "referee")
    play(battle, EndPhase(), by="a")
    play(battle, Undo())
    housekeeping.recover_tasks()
    assert state_of(battle).phase == "deployment"
    Battle.objects.update(
        computer_due=battle.computer_due - summons.PAUSE_AFTER_AN_UNDO - timedelta(seconds=2)
    )
    housekeeping.recover_tasks()
    assert state_of(battle).phase == "a_move"


def test_phases_with_nothing_to_decide_are_ended_for_a_person_but_not_for_a_program(alone, no_brain):
    """Tank destroyers have no turrets to track with."""
    setup = in_the_open("crossroads")
    person, program = alone(side="b", setup=setup), alone(side="b", mark=None, setup=setup)
    for battle in (person, program):
        play(battle, EndPhase(), by="b")
    assert state_of(program).phase == "b_track"
    assert state_of(person).phase == "b_fire" and store.position_of(person).view("b").targets("b1")


def test_the_player_is_told_of_its_whole_turn_with_the_losses_last(alone, monkeypatch, client):
    def fire_at_will(view, level, whim):
        armed = (unit.id for unit in view.units.values() if unit.may_fire)
        return [Advice(Fire(unit, view.targets(unit)[0]), "") for unit in armed][:1]

    monkeypatch.setattr(turns, "advise", fire_at_will)
    battle = alone(setup=in_the_open("crossroads"))
    play(battle, EndPhase(), EndPhase(), by="a")
    lost = [text for text in reversed(log_of(battle, "a")) if re.fullmatch(r"\w+ \d is destroyed.", text)]
    page = client.get(seats_of(battle)["a"].get_absolute_url()).text
    latest = re.findall(r"<p[^>]*>(.*?)</p>", page.partition('class="latest"')[2].partition("</div>")[0])
    assert lost and all(text in latest[-1] for text in lost)
    assert any("fires at" in text for text in latest)


def phases_with_a_choice(setup):
    battle, found = InMemory(setup, SeededDice("choices")), set()
    while battle.state.turn < 2:
        side = battle.view("referee").acting[0]
        if not has_nothing_to_decide(battle.view(side)):
            found.add(str(battle.state.phase))
        battle.do(EndPhase(), by=side)
    return found


def test_a_target_a_turret_to_turn_or_a_battery_is_something_to_decide():
    setup = READY["crossroads"].setup(on_map=True, everyone_sees=True)
    close = tuple(
        replace(unit, position=(25 + int(unit.id[1]) * 3, 24 if unit.id < "b" else 20))
        for unit in setup.units
    )
    assert {"a_fire", "b_fire", "a_track"} <= phases_with_a_choice(replace(setup, units=close))
    assert {"a_artillery", "b_artillery"} <= phases_with_a_choice(READY["combined"].setup(on_map=True))
