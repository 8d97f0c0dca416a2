import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from combat.battles.opponent.forms import FIRST_GAME
from combat.battles.storage import lock, store, summons
from combat.engine.commands import Concede, EndPhase, SetOrders, Undo
from combat.engine.scenarios import READY
from combat.models.battles import Battle
from combat.records.ladder import against_the_computer, ladder
from combat.records.rating import Game, gain, standings
from hulldown.core.models import Member
from tests.support.club import begin, fought, give
from tests.support.pages import at


def test_ratings_by_hand():
    # 1 beats 2, level: 32 x 1/2 = 16.                                        1016, 984
    # 1 beats 2, 32 ahead: expected 1/(1 + 10^-0.08) = .546; 32 x .454 = 14.5.  1031, 969
    # 3 draws with 1, 31 behind: expected .4555; 32 x .0445 = 1.4.            1001, 1030
    # 2 beats 1, 61 behind: expected .413; 32 x .587 = 18.8.                  988, 1011
    found = standings([Game(1, 2, "a"), Game(2, 1, "b"), Game(3, 1, ""), Game(1, 2, "b")])
    figures = {
        who: (each.rating, each.won, each.drawn, each.lost, each.change) for who, each in found.items()
    }
    assert figures == {1: (1011, 2, 1, 1, -19), 2: (988, 1, 0, 2, 19), 3: (1001, 0, 1, 0, 1)}
    # 400 ahead is ten to one: 32/11 = 2.9, and 320/11 = 29.1.
    assert (gain(1400, 1000, 1), gain(1000, 1400, 1)) == (3, 29)


@settings(max_examples=30)
@given(st.lists(st.tuples(st.permutations(range(4)), st.sampled_from(["a", "b", ""])), max_size=30))
def test_no_points_are_made_or_lost_and_the_side_played_does_not_matter(played):
    found = standings(Game(*who[:2], winner) for who, winner in played)
    assert sum(each.rating for each in found.values()) == 1000 * len(found)
    swapped = {"a": "b", "b": "a", "": ""}
    assert standings(Game(who[1], who[0], swapped[winner]) for who, winner in played) == found


def ranked(cast, **fields):
    return {"player_a": cast.a, "player_b": cast.b, "ranked": True} | fields


def rungs():
    return [(rung.place, str(rung.member), rung.standing.rating) for rung in ladder()]


def test_a_result_counts_until_it_is_undone(cast):
    battle = fought(cast.referee, "b", **ranked(cast))
    assert rungs() == [(1, "Boris", 1016), (2, "Anna", 984)]
    assert "1,016" in cast.clients["other"].get(at("club:ladder")).text
    assert "2nd</a>, at 984" in cast.clients["other"].get(cast.a.get_absolute_url()).text
    give(battle, Undo())
    assert rungs() == []


def test_games_count_in_the_order_that_they_ended(cast):
    long = begin(cast.referee, **ranked(cast))
    fought(cast.referee, "a", **ranked(cast))
    give(long, Concede("a"))
    # Boris wins from 32 behind: 32 x .546 = 17.5 less a little.
    assert rungs() == [(1, "Boris", 1001), (2, "Anna", 999)]


def test_equals_share_a_place_and_the_suspended_have_none(cast):
    fought(cast.referee, "a", **ranked(cast))
    fought(cast.referee, "a", **ranked(cast, player_a=cast.other, player_b=cast.admin))
    Member.objects.filter(pk=cast.b.pk).update(is_active=False)
    assert rungs() == [(1, "Anna", 1016), (1, "Otto", 1016), (3, "Ada", 984)]


def test_what_does_not_count(cast):
    for fields in (
        {"ranked": False},
        {"binned": True},
        {"player_b": None},
        {"player_b": cast.a},
        {"lesson": "flanking"},
        {"kept_private": True},
    ):
        fought(cast.referee, "a", **ranked(cast, **fields))
        assert rungs() == [], fields


@pytest.mark.parametrize(
    ("by_computer", "by_hand", "loser", "counts"),
    [(3, 1, "b", False), (1, 3, "b", True), (3, 0, "a", True)],
)
def test_a_stand_in_wins_no_points_and_saves_none(cast, by_computer, by_hand, loser, counts):
    battle = begin(cast.referee, READY["crossroads"].setup(on_map=True), **ranked(cast))
    for number, key in enumerate([summons.BY_COMPUTER] * by_computer + [""] * by_hand):
        assert store.try_to_play(battle, SetOrders(("a1",), mine_strips=number + 2), "a", key=key)
    give(battle, Concede(loser), by=loser)
    assert bool(rungs()) == counts


def test_games_against_the_computer_are_kept_apart_by_level(cast, monkeypatch):
    monkeypatch.setattr(summons, "send", lambda *_: None)

    def solo(side, level, loser, **fields):
        battle = begin(cast.a, READY["crossroads"].setup(on_map=True), **{f"player_{side}": cast.a}, **fields)
        lock.play_alone(give(battle, EndPhase()), side, level)
        return give(battle, Concede(loser), by=loser)

    Battle.objects.filter(pk=solo("a", "recruit", "b").pk).update(ranked=True, all_agree=True)
    solo("b", "veteran", "a")
    solo("b", "veteran", "b")
    solo("a", "regular", "b", lesson="flanking")
    assert Battle.objects.filter(stage="over").count() == 4
    assert against_the_computer(cast.a) == {cast.a: [(1, 0, 0), (0, 0, 0), (1, 0, 1)]}
    assert against_the_computer(cast.admin) == {cast.a: [(1, 0, 0), (0, 0, 0), (0, 0, 0)]}
    assert rungs() == []
    assert "1–0–1" in cast.clients["a"].get(at("club:ladder")).text


def test_play_now_is_counted_for_whoever_pressed_it(cast):
    cast.clients["a"].post(at("battles:play"), FIRST_GAME)
    side = FIRST_GAME["side"]
    give(Battle.objects.get(), Concede(side), by=side)
    assert against_the_computer(cast.a) == {cast.a: [(0, 0, 1), (0, 0, 0), (0, 0, 0)]}
    assert "The computer (recruit) beat" in " ".join(cast.clients["a"].get(at("home")).text.split())
    assert against_the_computer(cast.b) == {}
