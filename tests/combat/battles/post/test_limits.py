"""Time limits."""

import pytest
from django.urls import reverse

from combat.battles.post import limits
from combat.battles.seats import seats_of
from combat.battles.storage import lock, summons, transfer
from combat.engine.commands import Move, Note, RequestUndo, Undo
from combat.engine.scenarios import READY
from hulldown.alerts import services
from hulldown.alerts.models import Alert, Occasion, Service
from tests.combat.battles.post.ground import behind_red
from tests.combat.battles.post.players import Player, begin, opened

CLAIM = {"time_limit_hours": 24, "when_late": "claim"}


def test_the_win_can_be_claimed_only_once_the_time_is_up_and_only_by_the_opponent(member, clock):
    red, blue = begin(member, behind_red(), **CLAIM)
    clock.run_the_server(hours=20, minutes=30)
    assert "You have 3 hours left" in red.look() and "Red has 3 hours left" in blue.look()
    # Neither fiddling nor asking to undo winds the clock back.
    for order in (Move(("a1",)), Undo(), Note("Soon"), RequestUndo()):
        red.give(order)
    clock.run_the_server(hours=3, minutes=28)
    assert "not out of time" in blue.send(post="claim", status=422)
    clock.run_the_server(minutes=3)
    red.send(post="claim", status=422)
    assert "Claim the win" in blue.look() and "Claim the win" not in red.look()
    blue.send(post="claim")
    assert (
        red.view.outcome.winner == "b" and red.log[-1] == "The time limit ran out for Red: victory to Blue."
    )
    copy = transfer.import_battle(member, transfer.export_battle(red.battle))
    assert copy.standing == red.log[-1]


def test_a_late_player_who_plays_before_the_claim_is_safe(member, clock):
    red, blue = begin(member, behind_red(), **CLAIM)
    clock.run_the_server(days=2)
    red.end()
    blue.send(post="claim", status=422)


def test_nobody_claims_when_both_are_late_to_deploy(member, clock):
    red, blue = begin(member, behind_red(), ready=False, **CLAIM)
    clock.run_the_server(days=2)
    red.send(post="claim", status=422)
    blue.end()
    blue.send(post="claim")
    assert red.view.outcome.winner == "b"


def test_the_computer_takes_one_turn_and_the_player_then_has_the_next(member, clock):
    red, blue = begin(member, READY["crossroads"].setup(on_map=True), time_limit_hours=24)
    clock.run_the_server(hours=23)
    assert red.view.phase == "a_move"
    clock.run_the_server(hours=2)
    clock.run(minutes=1)
    said = "The time limit has run out for Red, so the computer takes its turn, as a regular."
    assert [line for line in blue.log if "time limit" in line] == [
        said.replace("Red", red.view.side_names["a"])
    ]
    assert blue.view.phase == "b_fire" and red.battle.entries.filter(key=summons.BY_COMPUTER).count() > 1
    assert "Done in your name" in red.look()
    blue.end()
    blue.end()
    clock.run_the_server(hours=23)
    assert red.view.phase == "a_fire"


@pytest.mark.parametrize(("used", "left"), [(2, 22), (23, 12)])
@pytest.mark.parametrize("when_late", ["claim", "computer"])
def test_a_week_with_the_server_off_forfeits_nobody(member, clock, used, left, when_late):
    red, blue = begin(member, behind_red(), time_limit_hours=24, when_late=when_late)
    clock.run_the_server(hours=used)
    clock.switch_off(weeks=1)
    blue.send(post="claim", status=422)
    clock.run_the_server(hours=left, minutes=-2)
    assert not limits.may_claim(blue.battle, "b") and not red.battle.late
    clock.run_the_server(minutes=4)
    assert limits.may_claim(blue.battle, "b") or "time limit has run out" in " ".join(red.log)


def test_one_reminder_goes_when_a_quarter_is_left(member, other_member, clock):
    Service.objects.create(way="channel", on_since=clock.now())
    red, _ = begin(member, behind_red(), player_a=other_member, **CLAIM)
    reminders = Alert.objects.filter(occasion=Occasion.TIME_SHORT)
    clock.run_the_server(hours=17, minutes=58)
    assert not reminders.exists()
    for _ in range(3):
        clock.run_the_server(minutes=30)
    alert = reminders.get()
    assert (alert.member, alert.path) == (other_member, red.battle.get_play_url())
    assert alert.text.startswith("You have 5 hours left") and limits.is_still_waiting(*alert.only_while[1:])
    red.end()
    assert not limits.is_still_waiting(*alert.only_while[1:])


@pytest.mark.parametrize(("hours_lost", "restored", "told"), [(17, True, 0), (15, True, 1), (170, False, 1)])
def test_a_restore_repeats_no_reminder_that_may_have_gone(member, clock, hours_lost, restored, told):
    """The backup is made after 2 hours, and the reminder falls due after 18."""
    Service.objects.create(way="channel", on_since=clock.now())
    begin(member, behind_red(), player_a=member, **CLAIM)
    clock.run_the_server(hours=2)
    clock.switch_off(hours=hours_lost)
    if restored:
        services.forget_the_unsent()
        Service.objects.create(way="channel", on_since=clock.now())
    clock.run_the_server(hours=16, minutes=30)
    assert Alert.objects.filter(occasion=Occasion.TIME_SHORT).count() == told


def test_only_the_referee_sets_it_and_the_clocks_then_start_again(cast, clock):
    battle = cast.battle()
    address = reverse("maps:time_limit", args=[battle.pk])
    assert cast.admitted(address) == cast.admitted(address, CLAIM) == {"referee"}
    assert cast.admitted(reverse("maps:time_limit", args=[cast.battle(refereed=False).pk])) == set()
    red, blue = Player(battle, "a"), Player(battle, "b")
    blue.end()
    clock.run_the_server(days=5)
    assert cast.clients["referee"].post(address, {"time_limit_hours": "-1"}).status_code == 422
    cast.clients["referee"].post(address, CLAIM | opened(cast.clients["referee"], address))
    said = "Referee: The time limit is 1 day a turn. After that, the opponent may claim the win."
    assert red.log[-1] == blue.log[-1] == said
    clock.run_the_server(hours=23)
    blue.send(post="claim", status=422)


def test_a_referee_who_plays_cannot_change_it_or_run_down_an_empty_seat(client, member, clock):
    red, _ = begin(member, behind_red(), **CLAIM)
    red.end()
    battle = red.battle
    lock.lock(battle, "a")
    clock.run_the_server(days=3)
    assert not limits.may_claim(red.battle, "a")
    lock.accept(seats_of(battle)["b"], "a browser")
    clock.run_the_server(hours=23)
    assert not limits.may_claim(red.battle, "a")
    client.force_login(member)
    reply = client.post(reverse("maps:time_limit", args=[battle.pk]), {"time_limit_hours": 12})
    assert reply.status_code == 422 and red.battle.time_limit_hours == 24


def test_a_refereed_battle_with_no_limit_waits_for_ever(member, clock):
    _, blue = begin(member, behind_red())
    clock.run_the_server(weeks=9)
    blue.send(post="claim", status=422)
