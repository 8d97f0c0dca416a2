import pytest
from django.urls import reverse

from combat.battles.coach.lessons import LESSONS
from combat.engine.commands import Concede
from combat.engine.scenarios import READY
from combat.models.battles import Battle, Snapshot
from tests.combat.battles.coach.pupils import idle, obedient, sit_through, wayward
from tests.combat.battles.play.driving import play, state_of

LESSON_POINTS = {
    "sighting": ("line of sight", "until a crew sights it", "hits on 5 or more"),
    # A Mastiff's gun, against eight layers: the side has half of the front's armor.
    "flanking": ("First fire", "40 against front armor 64", "set Turret to", "40 against side armor 32"),
    "shelling": ("ranging round", "Get out", "Rifles cannot harm armor", "Fire for effect"),
}


@pytest.mark.parametrize("key", LESSONS)
def test_following_the_coach_wins_and_meets_all_that_the_lesson_is_for(key):
    for seed in "abc":
        state, said = sit_through(LESSONS[key], seed, obedient)
        assert state.outcome.winner == "a"
        heard = " ".join(tip.text for tip in said)
        assert [point for point in LESSON_POINTS[key] if point not in heard] == []


@pytest.mark.parametrize("key", LESSONS)
def test_whatever_has_been_done_the_coach_asks_only_for_what_the_engine_allows(key):
    for seed in "abcd":
        state, said = sit_through(LESSONS[key], seed, wayward)
        assert ("You have won" in said[-1].text) == (state.outcome.winner == "a")
        assert max(len(tip.text.replace("*", "")) for tip in said) <= 175


@pytest.mark.parametrize("key", LESSONS)
def test_a_lesson_is_not_won_by_waiting_and_is_no_ready_scenario(key):
    state, _ = sit_through(LESSONS[key], "a", idle)
    assert (state.outcome.winner, state.outcome.cause) == (None, "time")
    assert key not in READY


def test_the_coach_needs_only_what_the_database_holds(client, db, seeded):
    address = client.post(reverse("battles:lesson", args=["flanking"])).url
    battle = Battle.objects.get()
    assert (state_of(battle).turn, battle.lesson) == (1, "flanking")
    play(battle, Concede("a"), by="a")
    # A new stamp makes the server forget the position, as a restart or a restore does.
    Snapshot.objects.all().delete()
    Battle.objects.update(stamp="restored")
    assert "You conceded this one." in client.get(address).text
    assert client.get(f"{address}again/").url == "/battles/lessons/flanking/"


def test_other_battles_have_no_coach_and_other_lessons_no_page(client, db):
    address = client.post(
        reverse("battles:play"), {"scenario": "crossroads", "side": "a", "level": "recruit"}
    ).url
    assert "coach" not in client.get(address).text
    assert client.post("/battles/lessons/juggling/").status_code == 404
