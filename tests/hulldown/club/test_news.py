import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from afvdesign.library import builtin, saving
from afvdesign.models import Vehicle
from benchmarks.club import fill
from combat.battles.opponent.trial import trial_of
from combat.models.battles import Battle, Party
from combat.models.challenges import Challenge
from combat.models.comments import Comment
from hulldown.club.news import front_page
from hulldown.core.models import Club
from reviews.surveys import polling
from tests.support import voting
from tests.support.club import fought, review, revise, saved, survey, tank
from tests.support.pages import at

MEMBERS = {"a", "b", "referee", "other", "admin"}


def titles(client, address):
    return re.findall(r'stretched-link" href="[^"]*">([^<]*)', client.get(address).text)


def waiting(client):
    section = client.get(at("home")).text.partition('id="waiting"')[2].partition("</section>")[0]
    return re.findall(r'href="([^"]*)"', section)


def age(vehicle, **time):
    Vehicle.objects.filter(pk=vehicle.pk).update(updated=timezone.now() - timedelta(**time))


def test_who_may_open_each_page(cast):
    assert cast.admitted(at("club:news")) == MEMBERS | {"visitor"}
    for address in (at("club:ladder"), at("club:members"), cast.a.get_absolute_url()):
        assert cast.admitted(address) == MEMBERS
    assert cast.admitted(at("club:member", 10**30)) == set()
    Club.objects.create(pk=Club.ONLY, visitors_may_browse=False)
    assert cast.admitted(at("club:news")) == MEMBERS
    assert cast.admitted(at("home")) == MEMBERS | {"visitor"}


def test_each_viewer_gets_their_own_news_newest_first(cast):
    builtin.load()
    saved(cast.a, "Public", "public"), saved(cast.a, "Club's"), saved(cast.a, "Private", "private")
    fought(cast.referee, "b", player_a=cast.a, player_b=cast.b)
    review(cast.b, "Ogre"), survey("Best of the year"), survey("Draft", opened=False)
    for address in (at("home"), at("club:news")):
        found = {role: titles(client, address) for role, client in cast.clients.items()}
        assert found["a"] == ["Best of the year", "Ogre", "A skirmish", "Club&#x27;s", "Public"]
        assert found["admin"] == found["other"] == ["Best of the year", "Ogre", "Club&#x27;s", "Public"]
        assert found["visitor"] == ["Best of the year", "Ogre", "Public"]
    assert re.search(r">Boris</a>\s+beat\s+<a[^>]*>Anna<", cast.clients["a"].get(at("home")).text)
    assert titles(cast.clients["a"], cast.b.get_absolute_url()) == ["Ogre", "A skirmish"]
    assert titles(cast.clients["a"], at("club:news") + "?kind=review") == ["Ogre"]
    visitors = cast.clients["visitor"].get(at("home")).text
    assert "Play now" in visitors
    assert cast.a.get_absolute_url() not in visitors


def test_what_is_made_private_binned_or_hidden_leaves_at_once(cast):
    one, two, written = saved(cast.a, "One"), saved(cast.a, "Two"), review(cast.b, "Ogre")
    battle = fought(cast.referee, all_agree=True)
    assert len(titles(cast.clients["admin"], at("home"))) == 4
    revise(one, visibility="private"), saving.set_binned(two, True)
    cast.clients["admin"].post(at("club_reviews:hide", written.pk), {"hidden": "yes"})
    cast.clients["referee"].post(at("battles:bin", battle.pk))
    assert titles(cast.clients["admin"], at("home")) == titles(cast.clients["admin"], at("club:news")) == []


def test_a_quiet_week_shows_the_latest(cast):
    old, fresh = saved(cast.a, "Old"), saved(cast.a, "Fresh")
    age(old, days=7, hours=1), age(fresh, days=6, hours=23)
    assert [[card.title for card in cards] for cards in front_page(cast.other)] == [["Fresh"], ["Old"]]
    age(fresh, days=400)
    assert titles(cast.clients["other"], at("home")) == ["Old", "Fresh"]
    assert "This week" not in cast.clients["other"].get(at("home")).text


def test_the_pages_of_news_hold_everything_once_even_at_one_instant(cast):
    now = timezone.now()
    for number in range(15):
        saved(cast.a, f"Tank {number}"), review(cast.b, f"Game {number}", published_at=now)
    Vehicle.objects.update(updated=now)
    pages = [titles(cast.clients["other"], f"{at('club:news')}?kind=&page={page}") for page in (1, 2)]
    assert ([len(page) for page in pages], len({*pages[0], *pages[1]})) == ([24, 6], 30)


def test_what_waits_comes_first_and_only_for_whom_it_waits(cast):
    battle, poll = cast.battle(refereed=False), survey("Best of the year")
    challenge = Challenge.objects.create(challenger=cast.b, opponent=cast.a, to="member", own_forces=False)
    saved(cast.a, "Hound")
    voting.cast(poll.lines.get(), cast.b, "7")
    found = {role: waiting(client) for role, client in cast.clients.items()}
    assert found["a"] == [battle.get_play_url(), challenge.get_absolute_url(), poll.get_absolute_url()]
    assert found["b"] == [battle.get_play_url()]
    assert found["referee"] == found["other"] == found["admin"] == [poll.get_absolute_url()]
    assert found["visitor"] == []
    page = cast.clients["a"].get(at("home")).text
    assert page.index('id="waiting"') < page.index('id="news"')


def test_a_closed_survey_tells_its_winner(cast):
    poll = survey("Best")
    for member in (cast.a, cast.b, cast.other, cast.admin, cast.referee):
        voting.cast(poll.lines.get(), member, "7")
    polling.close_survey(poll)
    assert "Closed, with 5 ballots. First in Games: Game of Best." in cast.clients["a"].get(at("home")).text


def test_the_home_page_makes_as_many_queries_over_10000_events_as_over_100(cast):
    counts = []
    for events in (100, 9_900):
        fill(events, [cast.a, cast.b, cast.other])
        with CaptureQueriesContext(connection) as queries:
            assert len(titles(cast.clients["a"], at("home"))) >= 8
        counts.append(len(queries))
    assert counts[0] == counts[1] <= 14


def test_a_battle_that_waits_for_the_enemy_is_there_to_carry_on(cast):
    battle = cast.battle()
    Battle.objects.update(awaited_a_since=None)
    pages = {role: reply.text for role, reply in cast.replies(at("home")).items()}
    assert (waiting(cast.clients["a"]), pages["a"].count(f'"{battle.get_play_url()}"')) == ([], 1)
    assert "Against Anna" in pages["b"]
    assert f'"{battle.get_absolute_url()}"' in pages["referee"]
    assert {role for role, page in pages.items() if battle.name in page} == {"a", "b", "referee"}


def test_an_expired_challenge_takes_no_live_ones_place(cast):
    terms = {"challenger": cast.b, "opponent": cast.a, "to": "member", "own_forces": False}
    live = Challenge.objects.create(name="The ridge", **terms)
    for _ in range(6):
        Challenge.objects.create(expires=timezone.now(), **terms)
    assert waiting(cast.clients["a"]) == [live.get_absolute_url()]
    assert "Boris challenges you to The ridge" in cast.clients["a"].get(at("home")).text


def test_a_member_whom_a_referee_names_as_a_player_is_asked_at_home(cast):
    battle = fought(cast.referee)
    Party.objects.create(battle=battle, member=cast.a, named_for="a")
    address = at("battles:players", battle.pk)
    assert {role for role, client in cast.clients.items() if address in waiting(client)} == {"a"}
    cast.clients["a"].post(address, {"do": "confirm"})
    assert waiting(cast.clients["a"]) == []


def test_a_trial_that_is_opened_to_the_club_names_no_private_design_in_the_news(cast):
    vehicle = saved(cast.a, "Fang", "private")
    battle = fought(cast.a, solo=True, player_a=cast.a)
    Battle.objects.update(name=trial_of(tank("Fang"), "seed").name)
    Comment.objects.create(author=cast.a, battle=battle, text="Ouch.")
    assert titles(cast.clients["a"], at("home")) == ["On Fang on trial", "Fang on trial"]
    Battle.objects.update(all_agree=True)
    for address in (at("home"), at("club:news"), cast.a.get_absolute_url()):
        assert titles(cast.clients["other"], address) == ["On A design on trial", "A design on trial"]
        assert "Fang" not in cast.clients["admin"].get(address).text
    revise(vehicle, visibility="club")
    assert titles(cast.clients["other"], at("home")) == ["Fang", "On Fang on trial", "Fang on trial"]


@pytest.mark.parametrize("view", ["cards", "table"])
def test_a_designers_name_in_the_library_leads_members_to_their_page(cast, view):
    saved(cast.a, "Hound", "public")
    pages = cast.replies(f"{at('library:index')}?view={view}")
    link = f'<a href="/members/{cast.a.pk}/">Anna</a>'
    assert {role for role, reply in pages.items() if link in reply.text} == MEMBERS
    assert ("library-table" in pages["visitor"].text) == (view == "table")
