"""A guest, from the link to an account."""

from dataclasses import replace

import pytest
from django.test import Client

from afvdesign.library import builtin, saving
from combat.models.battles import Battle
from combat.models.challenges import Challenge
from hulldown.core.models import Club, Invite, Member
from tests.combat.challenges.helpers import add, battle_of, concede, guest_of, lock, token
from tests.conftest import PASSWORD
from tests.support.pages import at
from tests.support.roles import EVERYBODY


def begin(cast, challenge, guest, own):
    for client, address in ((cast.clients["a"], challenge.get_absolute_url()), (guest, own)):
        add(client, address, mastiff=1)
        lock(client, address)
    return battle_of(challenge)


def test_the_link_works_once_and_the_challenger_never_learns_the_guests_own(cast, anna):
    challenge, guest, own = guest_of(cast, ranks="on")
    link = at("challenges:invitation", challenge.token)
    assert guest.get(link).url == own
    assert cast.admitted(link) == cast.admitted(link, {"do": "accept"}) == {"a"}
    assert own.split("/")[-2] not in anna.get(link, follow=True).text
    assert cast.admitted(own) == set(EVERYBODY)
    battle = begin(cast, challenge, guest, own)
    assert guest.get(own, follow=True).redirect_chain[-1][0] == at("maps:play", token(battle, "b"))
    assert (battle.player_b, battle.ranked, battle.all_agree) == (None, False, False)
    for page in (battle.get_play_url(), at("battles:players", battle.pk)):
        assert token(battle, "b") not in anna.get(page, follow=True).text


@pytest.mark.parametrize("may_browse", [True, False])
def test_a_guest_picks_from_what_a_visitor_may_use(cast, may_browse):
    Club.objects.create(pk=Club.ONLY, visitors_may_browse=may_browse)
    drafts = builtin.built_in_drafts()
    public = saving.create(cast.other, drafts["boar"])
    clubs = saving.create(cast.other, replace(drafts["ram"], visibility="club"))
    _, guest, own = guest_of(cast)
    page = guest.get(own).text
    assert ("Mastiff" in page, "Boar" in page, "Ram battle" in page) == (True, may_browse, False)
    assert [guest.post(own, {"more": each.pk}).status_code == 302 for each in (public, clubs)] == [
        may_browse,
        False,
    ]


@pytest.mark.parametrize("has_started", [False, True])
def test_joining_claims_the_side(cast, has_started):
    challenge, guest, own = guest_of(cast)
    battle = begin(cast, challenge, guest, own) if has_started else None
    form = {"username": "Greta", "password": PASSWORD, "password_again": PASSWORD}
    assert (
        guest.post(at("members:invited", Invite.objects.create().token), form, follow=True).status_code == 200
    )
    greta = Member.objects.get(username="Greta")
    battle = battle or begin(cast, challenge, guest, challenge.get_absolute_url())
    assert list(Battle.objects.played_by(greta)) == [battle]
    for address in (own, at("maps:play", token(battle, "b"))):
        assert "sign-in" in Client().get(address, follow=True).redirect_chain[-1][0]


@pytest.mark.parametrize("has_started", [False, True])
def test_a_member_who_signs_in_at_the_guests_browser_is_asked_first(cast, member, has_started):
    challenge, guest, own = guest_of(cast)
    if has_started:
        begin(cast, challenge, guest, own)
    page = guest.post(at("members:sign_in"), {"username": "member", "password": PASSWORD}, follow=True)
    assert (
        "is mine" in page.text and not Battle.objects.played_by(member) and not Challenge.objects.of(member)
    )
    address = page.redirect_chain[-1][0]
    assert cast.clients["a"].post(address, {"do": "claim"}).status_code == 422
    guest.post(address, {"do": "claim"})
    assert (Battle.objects.played_by if has_started else Challenge.objects.of)(member).count() == 1


def test_the_club_sees_it_only_if_the_guest_agrees_and_their_account_is_asked_again(cast, anna):
    challenge, guest, own = guest_of(cast)
    concede(battle := begin(cast, challenge, guest, own))
    players = at("maps:players", token(battle, "b"))
    assert "Otto" not in guest.get(players).text
    anna.post(at("battles:players", battle.pk), {"do": "agree"})
    assert not Battle.objects.open_to(cast.other)
    guest.post(players, {"do": "agree"})
    assert Battle.objects.open_to(cast.other)
    cast.clients["other"].post(players, {"do": "claim"})
    assert not Battle.objects.open_to(cast.admin)


@pytest.mark.parametrize("guest_first", [False, True])
def test_a_rematch_with_a_guest(cast, anna, guest_first):
    challenge, guest, _ = guest_of(cast, ground="ready:crossroads")
    concede(battle := battle_of(challenge))
    taps = [
        (anna, at("challenges:rematch", battle.pk)),
        (guest, at("challenges:guests_rematch", token(battle, "b"))),
    ]
    assert not cast.admitted(at("challenges:guests_rematch", token(battle, "a")), {})
    for client, address in reversed(taps) if guest_first else taps:
        client.post(address)
    second = Battle.objects.latest("pk")
    assert (second.player_a, second.player_b) == (None, cast.a)
    assert guest.post(taps[1][1], follow=True).redirect_chain[-1][0] == at("maps:play", token(second, "a"))


def test_a_rematch_that_another_guest_took_is_closed_to_the_first(cast, anna):
    challenge, guest, _ = guest_of(cast, ground="ready:crossroads")
    concede(battle := battle_of(challenge))
    anna.post(at("challenges:rematch", battle.pk))
    Client().post(at("challenges:invitation", Challenge.objects.latest("pk").token), {"do": "accept"})
    assert guest.post(at("challenges:guests_rematch", token(battle, "b"))).status_code == 422
