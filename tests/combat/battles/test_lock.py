"""A referee who plays cannot see the other side, and private notes stay private."""

import re

import pytest
from django.test import Client
from django.urls import reverse

from combat.battles.seats import seats_of, sitting_at, version_at
from combat.battles.storage import drafts, lock, store, transfer
from combat.engine.commands import (
    AirAttack,
    AnswerUndo,
    ChangeLock,
    Concede,
    Correct,
    EndPhase,
    Fire,
    Note,
    Redo,
    RequestUndo,
    Resume,
    Undo,
)
from combat.engine.model.basics import Refused
from combat.engine.scenarios import READY
from combat.models.battles import Battle
from tests.combat.engine.helpers import on_map


@pytest.fixture
def battle(member, client):
    client.force_login(member)
    return store.start_battle(member, READY["crossroads"].setup(on_map=True))


def at(battle, role):
    return sitting_at(seats_of(battle)[role].token)


def give(battle, role, command):
    sitting = at(battle, role)
    sitting.play(command, version=sitting.version)
    battle.refresh_from_db()


def told(battle, role="spectator"):
    return [line.text for passage in reversed(at(battle, role).log().passages) for line in passage.lines]


def change_lock(client, battle, wish):
    return client.post(reverse("maps:change_lock", args=[battle.pk]), {"lock": wish}, follow=True).text


def invitation_in(page):
    return re.search(r"/maps/invitations/[\w-]+/", page)[0]


def secret_pages(battle):
    seat = seats_of(battle)["referee"].get_absolute_url()
    own = [reverse(f"battles:{name}", args=[battle.pk]) for name in ("battle", "report", "export")]
    return [
        *own,
        f"{own[0]}?table",
        *(seat + page for page in ("", "replay/", "reports/", "reports/download/")),
    ]


def is_shut_out(client, battle):
    replies = [client.get(page, follow=True) for page in secret_pages(battle)]
    shut = [reply.status_code == 403 or reply.request["PATH_INFO"].endswith("/links/") for reply in replies]
    assert all(shut) or not any(shut), shut
    assert (version_at(seats_of(battle)["referee"].token) is None) == all(shut)
    return all(shut)


@pytest.fixture
def opponent(client, battle):
    """The referee plays Red, and this browser has accepted the invitation to play Blue."""
    guest = Client()
    guest.post(invitation_in(change_lock(client, battle, "a")))
    battle.refresh_from_db()
    return guest


def test_the_opponents_seat_goes_by_an_invitation_that_works_once(client, battle):
    seen, seed = seats_of(battle)["b"].get_absolute_url(), battle.seed
    invitation = invitation_in(change_lock(client, battle, "a"))
    assert client.get(seen).status_code == 404 and Battle.objects.get().seed != seed
    guest, preview = Client(), Client()
    assert "Take the seat" in preview.get(invitation).text and "Take the seat" in guest.get(invitation).text
    seat = guest.post(invitation).url
    assert guest.post(invitation).url == guest.get(invitation).url == seat != seen
    assert Client().get(seat).status_code == 200
    assert [each.post(invitation).status_code for each in (client, preview)] == [410, 410]
    assert seat not in client.get(reverse("maps:links", args=[battle.pk])).text
    assert told(battle)[-1] == "The invitation to play Blue has been used."


def test_the_list_offers_no_report_or_handing_over_while_they_are_locked(client, battle):
    def offered():
        page = client.get(reverse("battles:index")).text
        return [reverse(f"battles:{name}", args=[battle.pk]) in page for name in ("report", "hand_over")]

    assert offered() == [True, True]
    Client().post(invitation_in(change_lock(client, battle, "a")))
    assert offered() == [False, False]
    give(battle, "a", Concede("a"))
    assert offered() == [True, True]


def test_a_new_invitation_ends_the_old_one_until_the_seat_is_taken(client, battle):
    first = invitation_in(change_lock(client, battle, "a"))
    second = invitation_in(change_lock(client, battle, "invite"))
    assert Client().post(first).status_code == 404
    seat = Client().post(second).url
    assert "has their seat" in change_lock(client, battle, "invite")
    assert "other side already" in change_lock(client, battle, "b")
    for state in ("no", "yes"):
        client.post(reverse("maps:change_seat", args=[battle.pk, "b"]), {"open": state})
    assert seats_of(battle)["b"].get_absolute_url() == seat and Client().get(seat).status_code == 200


def test_the_view_and_the_file_are_locked_until_the_opponent_agrees(client, battle, opponent, other_member):
    def answer(role, agree):
        return opponent.post(
            reverse("maps:answer_unlock", args=[seats_of(battle)[role].token]), {"agree": agree}
        )

    assert (
        client.post(reverse("maps:change_seat", args=[battle.pk, "referee"]), {"open": "yes"}).status_code
        == 404
    )
    assert client.post(reverse("maps:keep_scenario", args=[battle.pk])).status_code == 403
    assert (
        client.post(reverse("battles:hand_over", args=[battle.pk]), {"to": other_member.pk}).status_code
        == 422
    )
    answer("b", "yes")
    change_lock(client, battle, "open")
    assert at(battle, "b").asked_to_unlock and not at(battle, "a").asked_to_unlock
    assert [answer(role, "yes").status_code for role in ("a", "spectator")] == [403, 403]
    answer("b", "no")
    assert is_shut_out(client, battle)
    for wish in ("open", "withdraw", "open"):
        change_lock(client, battle, wish)
    answer("b", "yes")
    assert not is_shut_out(client, battle)
    asked = "The referee asks Blue to let the referee's view be opened."
    assert told(battle, "b")[-6:] == [
        asked,
        "Blue refuses to let the referee's view be opened.",
        asked,
        "The referee no longer asks to open the referee's view.",
        asked,
        "Blue agrees, and the referee's view is open. It shows everything.",
    ]


@pytest.mark.parametrize("loser", ["a", "b"])
def test_a_referee_who_has_looked_after_the_end_cannot_take_it_back_alone(client, battle, opponent, loser):
    theirs = seats_of(battle)["b"].get_absolute_url()
    give(battle, "a", EndPhase())
    give(battle, loser, Concede(loser))
    assert not is_shut_out(client, battle)
    give(battle, "a", RequestUndo())
    step = at(battle, "referee").view.step
    for order in (Undo(), Undo(to=1), Redo(), Correct(step), Resume(), AnswerUndo(True)):
        with pytest.raises(Refused, match="unless your opponent agrees"):
            give(battle, "referee", order)
    for order in (Undo(), AnswerUndo(True)):
        with pytest.raises(Refused):
            give(battle, "a", order)
    screen = client.get(seats_of(battle)["referee"].get_absolute_url()).text
    assert not re.search(">(Undo|Correct|Go back to here|Allow it)<", screen)
    # Nor can they answer for the opponent, whose link stays secret and cannot be replaced.
    client.post(reverse("maps:change_seat", args=[battle.pk, "b"]), {"open": "no"})
    assert theirs not in client.get(reverse("maps:links", args=[battle.pk])).text
    assert "free to look at everything" in opponent.get(theirs).text
    give(battle, "b", AnswerUndo(True))
    assert battle.stage == "playing" and version_at(seats_of(battle)["referee"].token) is None
    assert is_shut_out(client, battle) and told(battle, "b")[-1].startswith("The referee plays Red.")
    assert "The battle is over, so the referee's view is open." in told(battle, "b")


def test_after_the_end_the_opponent_can_give_the_referee_back_their_powers(client, battle, opponent):
    give(battle, "a", Concede("a"))
    change_lock(client, battle, "open")
    lock.answer(at(battle, "b").battle, "agreed")
    give(battle, "referee", Undo())
    assert battle.stage == "playing" and not is_shut_out(client, battle)


def test_with_no_opponent_to_ask_the_end_opens_the_lock_for_good(client, battle, opponent):
    give(battle, "a", Concede("a"))
    copy = transfer.import_battle(battle.referee, transfer.export_battle(battle))
    assert not is_shut_out(client, copy)
    give(copy, "referee", Undo())
    change_lock(client, copy, "a")
    give(copy, "a", Concede("a"))
    give(copy, "referee", Undo())
    assert copy.stage == "playing" and not is_shut_out(client, copy)


def test_a_former_opponent_loses_the_side_that_the_referee_takes_next(client, battle, opponent):
    theirs = seats_of(battle)["b"].get_absolute_url()
    change_lock(client, battle, "open")
    lock.answer(at(battle, "b").battle, "agreed")
    change_lock(client, battle, "b")
    assert opponent.get(theirs).status_code == 404


def test_the_lock_is_logged_while_a_roll_waits_and_real_dice_stay_ticked(client, member):
    client.force_login(member)
    battle = store.start_battle(member, on_map(real_dice=("hit", "effect"), everyone_sees=True).setup)
    while at(battle, "referee").view.phase != "b_fire":
        give(battle, "referee", EndPhase())
    give(battle, "b", Fire("b1", "a1"))
    prompt = at(battle, "b").view.prompt
    Client().post(invitation_in(change_lock(client, battle, "a")))
    assert "The referee plays Red." in told(battle)[-2]
    assert (at(battle, "b").view.prompt, at(battle, "b").view.conditions.real_dice) == (
        prompt,
        ("hit", "effect"),
    )


def test_a_question_for_the_referee_alone_does_not_outlast_the_lock(member):
    battle = store.start_battle(member, on_map(real_dice=("artillery",)).setup)
    give(battle, "referee", AirAttack("a1", 0, 8))
    assert at(battle, "a").view.waiting
    lock.lock(battle, "a")
    assert not at(battle, "a").view.waiting


def test_nobody_can_write_a_change_of_the_lock_as_an_order(battle):
    with pytest.raises(Refused):
        give(battle, "referee", ChangeLock("locked", "a"))


def everything_shown(browser, battle, role):
    seat = seats_of(battle)[role].get_absolute_url()
    frames = [f"replay/?seen_by={who}&step={step}" for who in ("referee", "a", "b") for step in (1, 2)]
    return " ".join(browser.get(seat + page).text for page in ("", "reports/", "report/", *frames))


def test_private_notes_stay_private_after_the_battle(client, battle):
    for role, note in (
        ("a", Note("Red's plan")),
        ("referee", Note("A twist")),
        ("b", Note("Hello", public=True)),
    ):
        give(battle, role, note)
    give(battle, "b", Concede("b"))
    found = {}
    for role in ("referee", "a", "b", "spectator"):
        seat = seats_of(battle)[role].get_absolute_url()
        shown = everything_shown(client, battle, role)
        found[role] = [word for word in ("s plan", "A twist", "Hello") if word in shown]
        assert "Hello" in client.get(f"{seat}replay/?seen_by=referee").text
    assert found == {
        "referee": ["s plan", "A twist", "Hello"],
        "a": ["s plan", "Hello"],
        "b": ["Hello"],
        "spectator": ["Hello"],
    }


def test_a_referee_who_played_never_reads_the_opponents_notes(client, battle, opponent):
    give(battle, "b", Note("Hold the mill"))
    give(battle, "b", Concede("b"))
    file = transfer.export_battle(battle)
    assert "Hold the mill" not in everything_shown(client, battle, "referee") + file.decode()
    assert "Blue: Hold the mill" in told(battle, "b")
    assert transfer.import_battle(battle.referee, file).stage == "over"


def test_a_battle_will_not_start_with_ticks_for_real_dice_that_it_cannot_honor(member):
    draft = drafts.create(member, READY["crossroads"].setup(on_map=True, real_dice=("sighting",)))
    with pytest.raises(Refused, match="Real dice would give secrets away for: Sighting"):
        store.start(draft)


def test_forces_of_your_own_are_disguised_and_a_ready_scenarios_are_not(member):
    own, ready = (
        drafts.create(member, setup)
        for setup in (on_map(hidden=True).setup, READY["river"].setup(on_map=True))
    )
    for battle in (own, ready):
        store.start(battle)
    assert ["a1" in drafts.setup_of(battle).unit for battle in (own, ready)] == [False, True]


def test_the_referees_open_page_is_told_of_the_lock_and_not_to_ask_the_referee(client, battle):
    referees, opponents = (seats_of(battle)[role].get_absolute_url() for role in ("referee", "b"))
    change_lock(client, battle, "a")
    told_referee, told_opponent = (client.get(f"{seat}poll/?v=1") for seat in (referees, opponents))
    assert (told_referee.status_code, told_opponent.status_code) == (404, 404)
    assert "view is locked" in told_referee.text and "Ask the referee" not in told_referee.text
    assert "Ask the referee" in told_opponent.text
