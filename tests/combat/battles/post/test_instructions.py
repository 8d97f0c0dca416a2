"""Standing instructions in a stored battle."""

from datetime import timedelta

import pytest
from django.urls import reverse
from django_tasks_db.models import DBTaskResult

from combat.battles.opponent import standing_in, turns
from combat.battles.seats import seats_of
from combat.battles.storage import lock, store, summons
from combat.engine.commands import AnswerUndo, Fire, RequestUndo, SetOrders, Traverse, Undo
from combat.engine.log import codec
from combat.engine.scenarios import READY
from combat.instructions.wishes import USUAL
from hulldown.hosting import housekeeping
from tests.combat.battles.opponent.conftest import queued  # noqa: F401
from tests.combat.battles.play.driving import play
from tests.combat.battles.post.ground import behind_red
from tests.combat.battles.post.players import Player, begin, opened
from tests.combat.engine.artillery_helpers import squad
from tests.combat.engine.helpers import tank


def by_instructions(player):
    rows = player.battle.entries.filter(key=summons.BY_INSTRUCTIONS).order_by("number")
    return [codec.load_entry(row.data).command for row in rows]


@pytest.mark.parametrize("hidden", [True, False])
def test_with_the_usual_instructions_a_turn_takes_one_visit_from_each(member, clock, hidden):
    setup = READY["combined"].setup(on_map=True, hidden=hidden, turn_limit=3)
    players, visits = begin(member, setup), ""
    clock.run(hours=8)
    while not players[0].view.outcome:
        (player,) = (each for each in players if each.battle.awaited_since(each.side))
        visits += player.side
        player.look()
        while player.side in player.view.acting:
            player.end()
            clock.run(seconds=6)
        clock.run(hours=8)
    # The last is Red's last fire.
    assert visits.removesuffix("a") == "ababab"


def test_without_instructions_nothing_is_done_and_nothing_is_stored(member, clock):
    red, blue = begin(member, behind_red(), instructed="")
    red.end()
    blue.look()
    clock.run(days=1)
    assert blue.view.phase == "b_track" and not blue.battle.deputies.exists()


def test_it_tracks_the_nearest_enemy_and_says_so_until_the_players_next_order(member, clock):
    # Red 1 is 40° off the bow of Blue 1, and so 78° off that of Blue 2.
    red, blue = begin(member, behind_red(facing=320, blues=((50, 60), (43, 60))))
    red.end()
    clock.run(minutes=1)
    assert blue.view.phase == "b_fire"
    assert [unit.state.turret for unit in blue.view.units.values() if unit.side == "b"] == [0, 45]
    said = "Blue 2 turns its turret towards Red 1."
    assert "Done in your name" in blue.look() and said in blue.look() and said not in red.look()
    assert "Done in your name" not in blue.end()
    assert said in blue.client.get(f"{blue.address}instructions/").text


@pytest.mark.parametrize(("priority", "first"), [("nearest", "a1"), ("biggest", "a2"), ("soft", "a3")])
def test_fire_by_priority(member, clock, priority, first):
    reds = [
        (tank(sheet={"size": "light"}), (50, 54)),
        (tank(sheet={"size": "very_heavy"}), (54, 44)),
        (squad(), (47, 53)),
    ]
    red, blue = begin(member, behind_red(reds=reds, everyone_sees=True))
    blue.instruct(fire=priority, when_new="carry_on")
    red.end()
    clock.run(minutes=1)
    assert next(order.target for order in by_instructions(blue) if order.kind == "fire") == first
    assert blue.view.outcome or blue.view.phase == "b_move"


@pytest.mark.parametrize(("fire", "fires"), [("at_will", True), ("hold", False)])
def test_fire_at_will_and_holding_fire(member, clock, fire, fires):
    red, blue = begin(member, behind_red())
    blue.instruct(fire=fire)
    red.end()
    clock.run(hours=4)
    assert any(order.kind == "fire" for order in by_instructions(blue)) == fires
    assert ("Blue 1 fires at Red 1." in [deed.text for deed in blue.papers.journal]) == fires
    assert blue.view.outcome or blue.view.phase == "b_move"


def test_it_stops_for_a_new_sighting_and_stays_stopped_once_the_player_has_looked(member, clock):
    red, blue = begin(member, behind_red(), ready=False)
    blue.end()
    blue.instruct(fire="at_will", when_new="stop")
    red.end()
    red.end()
    clock.run(days=1)
    assert "Your fire was held for you to decide. Red 1 has been sighted." in blue.look()
    clock.run(days=1)
    assert blue.view.phase == "b_fire" and not blue.view.units["b1"].state.attacked_with
    blue.send(post="go")
    clock.run(seconds=3)
    assert any(order.kind == "fire" for order in by_instructions(blue))


@pytest.mark.parametrize("answers", [True, False])
def test_it_answers_a_question_that_comes_in_the_enemys_phase(member, clock, answers):
    red, blue = begin(member, behind_red(reds=[(tank(mine_strips=2, computer=7), (50, 51))]))
    red.instruct(answers=answers)
    red.give(SetOrders(("a1",), mine_strips="ask"))
    red.end()
    clock.run(minutes=1)
    blue.give(Fire("b1", "a1"))
    assert "strips" in red.view.prompt.key
    clock.run(seconds=4)
    assert blue.view.waiting != answers
    assert any(deed.phase == "The enemy’s firing" for deed in red.papers.journal) == answers


def test_gunners_choose_a_mission_unless_told_to_fire_only_what_is_plotted(member, clock):
    for artillery, calls in (("gunners", True), ("plotted", False)):
        red, blue = begin(member, behind_red(guns=4, reds=[(tank(armor=4), (50, 51))]))
        blue.instruct(artillery=artillery, fire="hold", when_new="carry_on")
        red.end()
        clock.run(minutes=1)
        blue.end()
        clock.run(minutes=1)
        red.end()
        clock.run(minutes=10)
        assert red.view.phase == "a_move" and bool(blue.view.batteries[0].mission) == calls


def test_a_player_at_the_screen_keeps_the_phase_until_three_minutes_pass_untouched(member, clock):
    red, blue = begin(member, behind_red())
    red.end()
    blue.keep_up()
    clock.run(seconds=170)
    assert "will take this phase if you leave it for 3 minutes" in blue.look()
    clock.run(seconds=170)
    assert blue.view.phase == "b_track"
    clock.run(seconds=15)
    assert blue.view.phase == "b_fire"


def test_a_page_that_was_only_left_open_keeps_nothing(member, clock):
    red, blue = begin(member, behind_red())
    clock.run(hours=1)
    red.end()
    blue.keep_up()
    clock.run(seconds=6)
    assert blue.view.phase == "b_fire"


def test_a_player_may_have_them_followed_while_watching(member, clock):
    red, blue = begin(member, behind_red())
    blue.instruct(while_watching=True)
    red.end()
    blue.keep_up()
    clock.run(seconds=6)
    assert blue.view.phase == "b_fire"


def test_a_phase_that_the_player_has_begun_is_theirs_to_end(member, clock):
    red, blue = begin(member, behind_red())
    red.end()
    blue.give(Traverse(("b1",), 45))
    clock.run(days=1)
    assert blue.view.phase == "b_track" and by_instructions(blue) == []


def test_they_wait_on_a_request_to_undo_and_leave_a_phase_that_was_taken_back(member, clock):
    red, blue = begin(member, behind_red())
    red.end()
    red.give(RequestUndo())
    clock.run(hours=1)
    assert blue.view.phase == "b_track"
    red.give(AnswerUndo(False))
    clock.run(seconds=6)
    assert blue.view.phase == "b_fire"
    play(blue.battle, Undo())
    clock.run(hours=1)
    assert blue.view.phase == "b_track"


def test_they_go_on_beside_a_computer_that_stands_in(member, clock):
    red, blue = begin(member, behind_red(facing=180))
    standing_in.take_over(red.battle, "a", "recruit", "a")
    clock.run(minutes=1)
    assert blue.view.phase == "b_fire"


def test_each_step_is_a_task_and_a_restart_that_loses_them_all_loses_nothing(member, clock, queued):  # noqa: F811
    red, blue = begin(member, behind_red(facing=320, blues=((50, 60), (43, 60))))
    red.end()
    task = DBTaskResult.objects.latest("run_after")
    assert timedelta(seconds=2.9) < task.run_after - clock.time <= timedelta(seconds=3)
    while blue.view.phase == "b_track":
        DBTaskResult.objects.all().delete()
        store.forget_positions()
        clock.switch_off(days=1)
        housekeeping.recover_tasks()
        turns.play_a_slice(*DBTaskResult.objects.get().args_kwargs["args"])
    assert [order.kind for order in by_instructions(blue)] == ["traverse", "end_phase"]


def test_a_referee_who_plays_can_leave_no_instructions_in_the_opponents_seat(member, clock):
    _, blue = begin(member, behind_red())
    blue.instruct(fire="hold")
    battle = blue.battle
    lock.lock(battle, "a")
    lock.accept(seats_of(battle)["b"], "a browser")
    assert Player(battle, "b").papers.instructions == USUAL


def test_only_a_sides_own_seat_has_instructions(cast):
    battle = cast.battle(refereed=False)
    for role, seat in seats_of(battle).items():
        address = reverse("maps:instructions", args=[seat.token])
        # Whoever may open the seat may instruct it.
        holders = cast.admitted(seat.get_absolute_url()) if role in ("a", "b") else set()
        assert cast.admitted(address) == cast.admitted(address, {"cancel": "yes"}) == holders


def test_bad_instructions_change_nothing_and_keep_the_form(member, clock):
    _, blue = begin(member, behind_red())
    fields = {"track": "leave", "fire": "everything", "artillery": "ask", "when_new": "stop"}
    reply = blue.client.post(f"{blue.address}instructions/", fields)
    assert reply.status_code == 422 and '"leave" selected' in reply.text
    assert blue.papers.instructions == USUAL


def test_a_phase_that_was_hurried_and_then_taken_back_does_not_pass_again(member, clock):
    red, blue = begin(member, behind_red())
    red.end()
    blue.send(post="go")
    clock.run(seconds=3)
    assert blue.view.phase == "b_fire"
    play(blue.battle, Undo())
    clock.run(hours=1)
    assert blue.view.phase == "b_track"


def test_an_older_tab_does_not_replace_newer_instructions(member, clock):
    _, blue = begin(member, behind_red())
    address = f"{blue.address}instructions/"
    older = {"track": "leave", "fire": "ask", "artillery": "ask", "when_new": "stop"}
    older |= opened(blue.client, address)
    blue.instruct(fire="hold")
    assert "changed somewhere else" in blue.client.post(address, older).text
    assert blue.papers.instructions.fire == "hold"
