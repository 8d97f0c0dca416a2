"""Who may open a finished battle."""

import pytest
from django.contrib.auth.models import AnonymousUser

from combat.battles.seats import seats_of
from combat.battles.storage import lock, store
from combat.battles.storage.transfer import export_battle, import_battle
from combat.engine.commands import Concede, EndBattle, Note, Undo
from combat.engine.scenarios import READY
from combat.models.battles import Battle, Party
from combat.rosters import ledger
from tests.combat.rosters.helpers import bought, change, fought, play
from tests.conftest import PASSWORD
from tests.support.pages import at, hidden_fields
from tests.support.roles import NAMES


def readers(cast, battle):
    assert not Battle.objects.open_to(AnonymousUser())
    return {role for role in NAMES if battle in Battle.objects.open_to(getattr(cast, role))}


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, {"a", "b", "referee"}),
        ({"all_agree": True}, set(NAMES)),
        ({"all_agree": True, "binned": True}, {"a", "b", "referee"}),
    ],
)
def test_a_battle_is_open_only_once_it_is_over(cast, fields, expected):
    battle = cast.battle()
    Battle.objects.update(**fields)
    assert readers(cast, battle) == set()
    assert cast.admitted(at("battles:report", battle.pk)) == {"referee"}
    assert list(Battle.objects.played_by(cast.b)) == [battle]
    assert not Battle.objects.played_by(cast.referee)
    play(battle, EndBattle("a"))
    assert readers(cast, battle) == expected


def test_it_is_open_to_the_owner_of_a_unit_and_not_to_somebody_who_is_only_named(cast):
    battle = cast.battle()
    play(battle, EndBattle("a"))
    Party.objects.create(battle=battle, member=cast.other, sent_units=True)
    Party.objects.create(battle=battle, member=cast.admin, named_for="a")
    assert readers(cast, battle) == {"a", "b", "referee", "other"}


def act(cast, role, battle, do, **fields):
    return cast.clients[role].post(at("battles:players", battle.pk), {"do": do, **fields}).status_code


def test_the_club_sees_it_while_all_agree(cast):
    battle = cast.battle()
    play(battle, Note("My own plan"), EndBattle("a"))
    pages = [
        at(f"battles:{name}", battle.pk) for name in ("report", "illustrated", "replay", "measure_report")
    ]
    assert cast.admitted(at("battles:players", battle.pk), {"do": "agree"}) == {"a", "b", "referee"}
    for role in ("a", "b", "referee"):
        assert cast.admitted(pages[0]) == {"a", "b", "referee"}
        act(cast, role, battle, "agree")
    assert [cast.admitted(page) for page in pages] == [set(NAMES)] * 4
    assert cast.admitted(at("battles:players", battle.pk)) == {"a", "b", "referee"}
    assert cast.admitted(at("battles:export", battle.pk)) == {"referee"}
    for page in (f"{pages[0]}?log", f"{pages[2]}?seen_by=referee"):
        replies = cast.replies(page)
        assert [role for role in replies if "My own plan" in replies[role].text] == ["referee"]
        assert not any(seat.token in replies["other"].text for seat in seats_of(battle).values())
    act(cast, "b", battle, "withdraw")
    assert [cast.admitted(page) for page in pages] == [{"a", "b", "referee"}] * 4


def test_the_owner_of_a_unit_reads_the_report_and_has_a_say_but_not_in_a_copy(cast):
    roster = ledger.create(cast.other, "Hammers")
    change(roster, bought)
    battle = fought(roster)
    cast.clients["other"].post(at("battles:hand_over", battle.pk), {"to": cast.referee.pk})
    act(cast, "referee", battle, "agree")
    assert cast.admitted(battle.get_report_url()) == {"referee", "other"}
    assert "Bring them back" in cast.clients["other"].get(battle.get_report_url()).text
    assert readers(cast, import_battle(cast.referee, export_battle(battle))) == {"referee"}
    act(cast, "other", battle, "agree")
    assert readers(cast, battle) == set(NAMES)


def test_a_table_battle_names_its_players_only_with_their_say(cast):
    battle = store.start_battle(cast.referee, READY["crossroads"].setup())
    play(battle, EndBattle("a"))
    assert act(cast, "referee", battle, "name_players", a=cast.a.pk, b=cast.a.pk) == 422
    act(cast, "referee", battle, "name_players", a=cast.a.pk, b=cast.other.pk)
    act(cast, "referee", battle, "agree")
    assert readers(cast, battle) == {"referee"} and not Battle.objects.played_by(cast.a)
    assert "names you as a player" in cast.clients["a"].get(at("battles:index")).text
    assert act(cast, "other", battle, "name_players", b=cast.other.pk) == 422
    act(cast, "other", battle, "deny")
    act(cast, "referee", battle, "name_players", a=cast.a.pk, b=cast.b.pk)
    for role in "ab":
        act(cast, role, battle, "confirm")
    assert readers(cast, battle) == {"a", "b", "referee"}
    for role, do in (("a", "rank"), ("a", "unrank"), ("b", "rank"), ("a", "rank")):
        assert not Battle.objects.filter(ranked=True)
        act(cast, role, battle, do)
    assert [act(cast, "b", battle, do) for do in ("unrank", "leave")] == [422, 422]
    cast.clients["referee"].post(at("battles:bin", battle.pk))
    assert Battle.objects.get(binned=False).ranked and readers(cast, battle) == {"a", "b", "referee"}
    play(battle, Undo(), EndBattle("b"))
    assert not Battle.objects.get().ranked


def test_each_player_is_told_whose_word_is_still_needed(cast):
    battle = store.start_battle(cast.referee, READY["crossroads"].setup())
    Battle.objects.update(player_a=cast.a, player_b=cast.b)
    battle.refresh_from_db()
    play(battle, EndBattle("a"))

    def says(role, do):
        return cast.clients[role].post(at("battles:players", battle.pk), {"do": do}, follow=True).text

    last_word = "Your opponent would count it on the ladder"
    assert last_word not in says("referee", "agree") + says("b", "withdraw")
    assert "It stays private until the others agree, so ask Boris." in says("a", "agree")
    assert "once your opponent chooses that too" in says("a", "rank")
    page = says("b", "agree")
    assert last_word in page and "It stays private" not in page
    assert "You both agree, so it counts" in says("b", "rank")


def test_a_seat_is_claimed_from_its_link_and_lost_with_it(cast):
    battle = store.start_battle(cast.referee, READY["crossroads"].setup(on_map=True))
    page = {role: at("maps:players", seat.token) for role, seat in seats_of(battle).items()}
    claims = cast.replies(page["a"], {"do": "claim"})
    assert {role for role in claims if claims[role].status_code == 302} == {"a", "b", "other", "admin"}
    assert not cast.admitted(page["spectator"]) and not cast.admitted(page["referee"])
    cast.clients["a"].post(page["a"], {"do": "claim"})
    assert cast.clients["a"].post(page["b"], {"do": "claim"}).status_code == 422
    for do in ("claim", "agree", "leave"):
        assert cast.clients["other"].post(page["a"], {"do": do}).status_code == 422
    assert battle.get_play_url() in cast.clients["a"].get(at("battles:index")).text
    cast.clients["referee"].post(at("maps:change_seat", battle.pk, "a"), {"open": "no"})
    assert not Battle.objects.played_by(cast.a)


def test_a_referee_who_plays_and_the_member_whom_they_invite_hold_their_seats(cast):
    battle = store.start_battle(cast.referee, READY["crossroads"].setup(on_map=True))
    lock.lock(battle, "b")
    lock.ask_to_open(battle)
    assert battle.player_b is None
    lock.lock(battle, "a")
    cast.clients["b"].post(at("maps:invitation", seats_of(battle)["b"].invitation))
    assert Battle.objects.values_list("player_a", "player_b").get() == (cast.referee.pk, cast.b.pk)
    assert not cast.admitted(battle.get_report_url()) and not cast.admitted(at("battles:replay", battle.pk))


def test_a_battle_against_the_computer_is_its_players_and_has_a_rematch(cast, member):
    game, visitor = {"side": "b", "level": "recruit"}, cast.clients["visitor"]
    seat = visitor.post(at("battles:play"), game).url
    visitor.post(at("members:sign_in"), {"username": "member", "password": PASSWORD})
    cast.clients["a"].post(at("battles:play"), game)
    assert list(Battle.objects.order_by("pk").values_list("player_a", "player_b")) == [
        (None, member.pk),
        (None, cast.a.pk),
    ]
    battle = Battle.objects.earliest("pk")
    store.play(battle, Concede("b"), by="b", version=battle.version_b)
    visitor.post(f"{seat}again/", hidden_fields(visitor.get(f"{seat}report/")))
    assert Battle.objects.values_list("player_a", "computer_b").latest("pk") == (member.pk, "recruit")
