"""Who may give the computer a side, and who may take it back."""

from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from combat.battles.seats import seats_of
from combat.battles.storage import lock, store
from combat.engine.commands import EndPhase
from combat.engine.scenarios import READY
from combat.models.battles import Battle
from tests.combat.battles.opponent.test_turns import log_of
from tests.combat.battles.play.driving import play, state_of

pytestmark = pytest.mark.usefixtures("no_brain")


@pytest.fixture
def online(member):
    return store.start_battle(member, READY["crossroads"].setup(on_map=True, a_name="Red", b_name="Blue"))


def by_link(battle, side, **form):
    reply = Client().post(reverse("maps:own_seat", args=[seats_of(battle)[side].token]), form)
    battle.refresh_from_db()
    return reply


def by_referee(referee, battle, side, **form):
    reply = referee.post(reverse("maps:stand_in", args=[battle.pk, side]), form, follow=True)
    battle.refresh_from_db()
    return reply


def test_a_player_leaves_and_comes_back(online, client):
    play(online, EndPhase(), by="b")
    by_link(online, "a", level="regular")
    assert state_of(online).phase.side == "b"
    assert "The player of Red asks the computer to take over. It plays as a regular." in log_of(online, "b")
    seat = seats_of(online)["a"]
    assert "The computer is playing your side" in client.get(seat.get_absolute_url()).text
    order = {"version": online.version_a, "order": {"kind": "concede", "side": "a"}}
    refusal = client.post(f"/api/v1/seats/{seat.token}/orders", order, "application/json")
    assert (refusal.status_code, "Take it back first" in refusal.text) == (422, True)

    by_link(online, "b", level="regular")
    assert online.computer_b == ""
    by_link(online, "a", hand_back="yes")
    assert log_of(online, "b")[0] == "The player of Red takes over from the computer."
    while state_of(online).phase.side == "b":
        play(online, EndPhase(), by="b")
    assert (state_of(online).phase.side, online.computer_due) == ("a", None)


def test_only_the_referee_and_the_side_itself_may_ask(online, referee, other_member):
    stranger = Client()
    stranger.force_login(other_member)
    assert by_referee(stranger, online, "b", level="recruit").status_code == 404
    assert by_link(online, "spectator", level="recruit").status_code == 404
    assert by_referee(referee, online, "b", level="genius").status_code == 422
    assert not online.has_computer
    by_referee(referee, online, "b", level="recruit")
    assert log_of(online, "a")[0] == "The referee asks the computer to take over Blue. It plays as a recruit."
    by_referee(referee, online, "b", hand_back="yes")
    assert not online.has_computer


def test_an_opponent_must_wait_a_day_and_gets_the_veteran(online, referee):
    def a_day_passes():
        Battle.objects.update(updated=timezone.now() - timedelta(hours=25))

    lock.lock(online, "a")
    lock.accept(seats_of(online)["b"], "a browser")
    a_day_passes()
    assert "waited a whole day" in by_referee(referee, online, "b", level="recruit").text
    play(online, EndPhase(), by="a")
    assert "waited a whole day" in by_referee(referee, online, "b", level="recruit").text
    a_day_passes()
    by_referee(referee, online, "b", level="recruit")
    assert online.computer_b == "veteran"

    by_referee(referee, online, "b", hand_back="yes")
    referee.post(reverse("maps:change_lock", args=[online.pk]), {"lock": "open"})
    online.refresh_from_db()
    assert (online.computer_b, lock.is_locked(online), online.unlock_asked) == ("veteran", True, False)
    by_link(online, "b", hand_back="yes")
    assert online.computer_b == ""


def test_when_nobody_comes_the_computer_plays_at_once_and_the_invitation_stands(online, referee):
    lock.lock(online, "a")
    by_referee(referee, online, "b", level="recruit")
    assert online.computer_b == "recruit"
    Client().post(reverse("maps:invitation", args=[seats_of(online)["b"].invitation]))
    by_link(online, "b", hand_back="yes")
    assert online.computer_b == ""
