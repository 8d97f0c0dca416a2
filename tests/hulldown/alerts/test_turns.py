import io

import pytest
from django.core.management import call_command

from combat.battles.storage import store
from combat.engine.commands import Concede, EndPhase, Note
from combat.models.battles import Battle, Seat
from hulldown.alerts.courier.parcels import Fate, Outcome
from hulldown.alerts.models import Contact, Service, Way
from hulldown.hosting import startup
from tests.support.pages import at


def order(battle, side, command):
    store.play(battle, command, by=side, version=battle.version_for(side))


def play_until_only(battle, side):
    while not battle.awaited_since(side) or (battle.awaited_a_since and battle.awaited_b_since):
        order(battle, "b" if battle.awaited_b_since else "a", EndPhase())


@pytest.fixture
def battle(outbox, cast, anna):
    """It has just become Anna's turn."""
    battle = cast.battle(refereed=False)
    play_until_only(battle, "b")
    play_until_only(battle, "a")
    return battle


def test_a_turn_is_told_once_after_a_few_minutes_though_a_tab_is_open(outbox, battle, cast):
    cast.clients["a"].get(battle.get_play_url())
    token = Seat.objects.get(battle=battle, role="a").token
    assert outbox.after(minutes=2) == (0, 0)
    assert cast.clients["a"].get(at("maps:play", token)).status_code == 200
    assert cast.clients["a"].get(at("maps:poll", token), {"v": battle.version_a}).status_code == 204
    order(battle, "b", Note("Are you there?", public=True))
    assert outbox.after(minutes=1) == (1, 1)
    outbox.start()
    assert [outbox.after(hours=hours) for hours in (0, 2, 30, 24 * 40)] == [(1, 1)] * 4
    assert outbox.posts[0].body == "It is your turn, Anna.\nhttps://club.example.org/"
    body = outbox.letters[0].body
    assert f"https://club.example.org/battles/{battle.pk}/play/\n" in body
    assert not [seat for seat in Seat.objects.all() if seat.token in body]


def test_each_turn_is_told_to_its_own_player(outbox, battle):
    outbox.after(minutes=4)
    for side in "ba":
        play_until_only(battle, side)
        outbox.after(minutes=4)
    assert [post.body.split()[4] for post in outbox.posts] == ["Anna.", "Boris.", "Anna."]
    assert [letter.to for letter in outbox.letters] == ["anna@example.org"] * 2


def test_a_turn_that_is_taken_up_is_told_only_if_it_is_left_for_an_hour(outbox, battle):
    outbox.skip(minutes=1)
    order(battle, "a", EndPhase())
    assert battle.awaited_a_since
    assert [outbox.after(minutes=minutes) for minutes in (5, 50, 6, 120)] == [(0, 0), (0, 0), (1, 1), (1, 1)]


@pytest.mark.parametrize(
    "meanwhile",
    [
        lambda battle: order(battle, "a", EndPhase()),
        lambda battle: play_until_only(battle, "b"),
        lambda battle: order(battle, "b", Concede("b")),
        lambda battle: Battle.objects.update(binned=True),
        lambda battle: Battle.objects.update(player_a=None),
    ],
)
def test_an_alert_that_was_held_up_is_not_sent_once_it_is_untrue(outbox, battle, meanwhile):
    outbox.outcomes = {way: [Outcome(Fate.SERVICE_FAILED, "Down.")] for way in Way}
    assert outbox.after(minutes=4) == (1, 1)
    meanwhile(battle)
    assert outbox.after(minutes=2) == (1, 1)


def test_switching_alerts_on_sends_nothing_old(outbox, battle):
    Service.objects.all().delete()
    outbox.after(minutes=10)
    outbox.start()
    assert outbox.after(minutes=10) == (0, 0)
    play_until_only(battle, "b")
    assert outbox.after(minutes=4) == (0, 1)


def test_a_member_who_asks_for_alerts_again_gets_nothing_old(outbox, battle, cast):
    Contact.objects.update(by_mail=False, in_channel=False)
    assert outbox.after(minutes=10) == (0, 0)
    for choice in ("start_mail", "name_in"):
        cast.clients["a"].post(at("alerts:choose"), {"choice": choice})
    assert outbox.after(minutes=10) == (0, 0)


@pytest.mark.django_db(transaction=True)
def test_a_restore_sends_nothing_again(outbox, battle, tmp_path, monkeypatch, settings):
    settings.SECRET_KEY = settings.SECRET_KEY
    monkeypatch.setattr(startup, "load_builtin_data", lambda: None)
    outbox.outcomes[Way.MAIL] = [Outcome(Fate.SERVICE_FAILED, "Down.")]
    for name in ("before.zip", "held-up.zip"):
        call_command("backup", tmp_path / name, stdout=io.StringIO())
        outbox.after(minutes=4)
    assert outbox.after() == (2, 1)
    for name in ("before.zip", "held-up.zip"):
        call_command("restore", tmp_path / name, "--replace", stdout=io.StringIO())
        outbox.start()
        assert outbox.after(minutes=10) == (2, 1)
    assert Contact.objects.get().address == "anna@example.org"
