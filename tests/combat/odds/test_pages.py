import html
import re
from urllib.parse import urlsplit

import pytest

from afvdesign.library import saving
from afvdesign.library.saving import Draft
from afvdesign.rules.charts import PRINTED
from afvdesign.rules.charts.options import DEFAULT_OPTIONS
from afvdesign.rules.design.evaluation import evaluate
from afvdesign.rules.design.examples import example
from afvdesign.rules.design.link import from_token, to_token
from combat.models.odds import DesignSearch
from combat.odds import league, waiting
from combat.rules.armory import profile_of, stat_line
from combat.rules.fire.duel import Fighter
from combat.rules.odds import matchup
from hulldown.core import jobs
from hulldown.core.formats import format_percent
from hulldown.core.models import Club, Job

MASTIFF = example("mastiff")


def words(response):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", response.content.decode())).split())


@pytest.fixture
def duel(shelf):
    return {"first": shelf["mastiff"].pk, "second": shelf["m1-abrams"].pk, "second_aspect": "oblique"}


@pytest.fixture
def secret(member, shelf):
    return saving.create(member, Draft(MASTIFF.but(name="Secret <b>weapon</b>"), "private"))


@pytest.mark.parametrize(
    ("armor", "sentence"),
    [
        ((36, 36), "Each can disable the other from the front, out to 2 km."),
        ((30, 44), "Each can disable the other from the front: A out to 1 km, B out to 4 km."),
        (
            (30, 55),
            "Only B can disable the other from the front, out to 4 km. A needs an oblique shot, out to 1 km.",
        ),
        (
            (80, 200),
            "Neither can disable the other from the front. A cannot do it from any direction. "
            "B needs a side shot, out to 1 km.",
        ),
        ((200, 200), "Neither can disable the other from any direction."),
    ],
)
def test_the_conclusion(armor, sentence):
    # A heavy gun penetrates 40, 35 and 30, and can disable armor up to 4 points thicker.
    a, b = (
        Fighter(stat_line("Any", 8, front, "heavy_turret_gun", charts=PRINTED, rounds=9)) for front in armor
    )
    dangers = matchup.danger(a, b, DEFAULT_OPTIONS, PRINTED), matchup.danger(b, a, DEFAULT_OPTIONS, PRINTED)
    assert matchup.conclusion("A", dangers[0], "B", dangers[1]) == sentence


def test_which_guns_penetrate_the_abrams():
    found = {
        gun.name: row
        for gun, row in matchup.threats(profile_of(example("m1-abrams")), DEFAULT_OPTIONS, PRINTED)
    }
    ranges = {name: [reach and reach[0] for reach in row] for name, row in found.items()}
    assert ranges["Heavy turret gun"] == [None, 1000, 4000, 4000]
    assert ranges["Laser/autocannon"] == [1000, 3000, 3000, 3000]
    assert ranges["TL10 tac missile"] == [4000] * 4
    assert "Plasma B gun" not in ranges


def test_the_matchup_shows_exact_odds_and_reasons(client, duel):
    page = words(client.get("/odds/", duel))
    assert "14% Mastiff 5/36" in page
    assert "86% M-1 Abrams 31/36" in page
    assert "+2 Mk 2 computer" in page
    assert "Only M-1 Abrams can disable the other from the front, out to 5 km." in page


def test_a_private_design_is_shared_only_by_its_owners_link(client, member, secret, duel):
    query = duel | {"first": secret.pk}
    assert "is not shared with you" in words(client.get("/odds/", query))
    for path in ("/odds/league/", "/odds/search/", "/odds/quick/", "/odds/rival/"):
        assert "Secret" not in words(
            client.get(path, {"first": secret.pk, "rival": secret.pk, "rival_1": secret.pk})
        )
    client.force_login(member)
    own = client.get("/odds/", query).content.decode()
    assert "<b>weapon" not in own
    plain, chosen = (urlsplit(html.unescape(link)) for link in re.findall(r'data-copy="([^"]+)"', own))
    client.logout()
    assert "is not shared with you" in words(client.get(f"{plain.path}?{plain.query}"))
    assert "14% Secret <b>weapon</b> 5/36" in words(client.get(f"{chosen.path}?{chosen.query}"))


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("/odds/from-designer/", "Unsaved"),
        ("/odds/", "Secret <b>weapon</b>"),
        ("/odds/quick/", "Secret <b>weapon</b>"),
    ],
)
def test_a_members_own_work_stays_out_of_the_address_bar(client, member, other_member, secret, path, name):
    token = to_token(MASTIFF.but(name=name, tons=36))
    client.force_login(member)
    address = client.get(path, {"first_design": token}).url
    page = client.get(address)
    assert name in words(page)
    assert token not in address + "".join(re.findall(r'href="([^"]+)"', page.text))
    pasted = client.get("/odds/", {"first_design": to_token(secret.design)}, headers={"HX-Request": "true"})
    assert "first_design=private-" in pasted["HX-Replace-Url"]
    client.force_login(other_member)
    assert "leaves out a private design" in words(client.get(address))


def test_a_closed_library_leaves_visitors_their_own_designs(client, duel):
    Club.objects.update_or_create(pk=1, defaults={"visitors_may_browse": False})
    assert "Abrams" not in words(client.get("/odds/", duel))
    assert client.get("/odds/league/").status_code == 302
    link = f"http://club.test/design/?d={to_token(MASTIFF)}"
    assert "Mastiff #2" in words(client.get("/odds/quick/", {"first_design": link, "second_design": link}))
    assert "Which guns penetrate it" in words(client.get("/odds/rival/", {"d": to_token(MASTIFF)}))


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"range_m": "far"}, "Range (m or km):"),
        ({"range_m": "9" * 5000}, "Range (m or km):"),
        ({"first": "\0"}, "not in the library"),
        ({"first_weapon": "\0"}, "Weapon:"),
        ({"first_design": "1abc"}, "The link is damaged"),
        ({"first_altitude": "noe"}, "Altitude: Mastiff: only grav vehicles fly."),
        ({"first_mine_strips": "2"}, "it carries no mine strips"),
        ({"effect_roll": "9d6"}, "Effect roll:"),
        (
            {"first_design": to_token(MASTIFF.but(main_weapon={"type": "plasma_a", "count": 99}))},
            "a duel allows 10",
        ),
        (
            {
                "first_design": to_token(MASTIFF.but(main_weapon=None)),
                "second_design": to_token(MASTIFF.but(main_weapon=None)),
            },
            "Cannot fire",
        ),
    ],
)
def test_a_duel_that_cannot_be_fought_says_why(client, duel, changes, said):
    for path in ("/odds/", "/odds/quick/"):
        assert said in words(client.get(path, duel | changes))


@pytest.mark.parametrize(
    ("dice", "said"),
    [
        ({"rolls": ""}, "Roll 2D6 to hit: needs 5+"),
        ({"rolls": "", "roll": "13"}, "“13” is not a total from 2 to 12."),
        ({"rolls": "", "roll": "7-9"}, "is not a total from 2 to 12."),
        ({"rolls": "7"}, "Roll 2D6 for its effect (-1 will be added)"),
        ({"rolls": "7-9", "roll": "1"}, "Roll a 1 again."),
        ({"rolls": "7-9-5"}, "each occupant lives on a 2D6 roll of 4 or less"),
        ({"rolls": "7-9-5"}, "Mastiff wins: M-1 Abrams is disabled."),
        ({"rolls": "7-5-6"}, "immobilized, with 1D6 hours"),
        ({"rolls": "4"}, "It cannot miss, so there is no roll to hit."),
        ({"rolls": "4-x-9"}, "M-1 Abrams wins: Mastiff is destroyed."),
    ],
)
def test_real_dice(client, duel, dice, said):
    assert said in words(client.get("/odds/quick/", duel | dice))


def test_the_apps_dice_stay_put_when_the_page_is_reloaded(client, duel):
    first, again = (words(client.get("/odds/quick/", duel | {"seed": "abc"})) for _ in range(2))
    assert first == again
    assert " wins: " in first


def test_the_league_ranks_outright_and_for_the_money(client, shelf):
    page = words(client.get("/odds/league/"))
    outright, money = page.partition("Outright")[2].split("For the money")
    # The Abrams always beats the Mastiff. It beats Kiyoshi only by firing first and rolling 3+: 35/72.
    assert "1. M-1 Abrams TL8 74.3% 25.7%" in outright
    assert re.findall(r"\d\. (M-1|Kiyoshi|Mastiff)", money) == ["Mastiff", "M-1", "Kiyoshi"]
    assert "needs two designs" in words(client.get("/odds/league/", {"lowest": 15}))


def test_too_big_a_league_is_refused(client, shelf, monkeypatch):
    monkeypatch.setattr(league, "MAX_LEAGUE", 2)
    assert "3 designs match, and a league holds 2" in words(client.get("/odds/league/"))
    assert "Outright" in words(client.get("/odds/league/", {"highest": 8}))


def start_search(client, shelf, **changes):
    return client.post("/odds/search/", {"tech_level": 7, "rival_1": shelf["mastiff"].pk} | changes)


def test_a_search_is_a_job_that_anyone_with_its_address_can_watch(client, member, shelf, idle_worker):
    client.force_login(member)
    first, second = start_search(client, shelf).url, start_search(client, shelf, budget="1,000").url
    client.logout()
    assert "Waiting its turn" in words(client.get(second))
    assert [client.get(job.get_absolute_url()).status_code for job in Job.objects.all()] == [200, 200]
    idle_worker()
    tokens = set(re.findall(r'href="/design/\?d=([^"&]+)', client.get(first).text))
    assert len(tokens) > 2
    assert all(evaluate(from_token(token)).legal for token in tokens)
    assert "The obstacle is the budget of Cr1,000." in words(client.get(second))


def test_a_double_tap_is_one_search(client, shelf):
    assert len({start_search(client, shelf, change_key="k")["Location"] for _ in range(2)}) == 1
    assert DesignSearch.objects.count() == Job.objects.count() == 1


def test_a_search_needs_a_rival_and_keeps_the_form(client, shelf):
    reply = start_search(client, shelf, rival_1="", budget="123,456")
    assert (reply.status_code, DesignSearch.objects.count()) == (422, 0)
    assert "Choose at least one rival." in words(reply)
    assert 'value="123,456"' in reply.content.decode()


def test_the_queue_is_bounded(client, shelf, idle_worker, monkeypatch):
    monkeypatch.setattr(waiting, "MAX_WAITING", 1)
    start_search(client, shelf)
    assert "already waiting" in words(start_search(client, shelf))


def test_a_search_that_was_cut_off_says_so_and_can_be_run_again(client, shelf, idle_worker):
    address = start_search(client, shelf).url
    jobs.fail(Job.objects.get(), jobs.CUT_OFF)
    assert "It was cut off" in words(client.get(address))
    assert "Waiting its turn" in words(client.get(address))
    idle_worker()
    assert "The best that the budget buys" in words(client.get(address))


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("findings", "said"),
    [
        ("", "The best that the budget buys"),
        ('{"format":"hulldown-search/1","front":[],"combinations":7,"obstacles":["Mud."]}', "Mud."),
    ],
)
def test_a_stored_search_opens_with_no_job_whether_it_had_finished_or_not(client, findings, said):
    brief = f'{{"tech_level":7,"budget":900000,"rivals":[{MASTIFF.model_dump_json()}],"range_m":1000}}'
    stored = DesignSearch.objects.create(brief=brief, findings=findings)
    assert said in words(client.get(f"/odds/search/{stored.token}/"))


@pytest.mark.parametrize("terms", [{}, {"aspect": "side", "first_fire": "theirs", "effect_roll": "1d6"}])
def test_the_designers_panel_gives_the_chance_that_a_search_promised(client, shelf, terms):
    found = client.get(start_search(client, shelf, rival_2=shelf["m1-abrams"].pk, **terms).url)
    shelf["mastiff"].delete()
    for point, _, address, _ in found.context["best_first"]:
        panel = client.get(f"/odds/rival/?{urlsplit(address).query}")
        assert f"it wins {format_percent(point.chance, 2)} : against Mastiff, M-1" in words(panel)


def test_a_big_league_is_a_job_that_is_played_again_when_a_design_is_added(
    client, member, shelf, idle_worker, monkeypatch
):
    at_once = words(client.get("/odds/league/"))
    monkeypatch.setattr(league, "MAX_AT_ONCE", 2)
    for _ in range(2):
        assert "Waiting its turn" in words(client.get("/odds/league/"))
    idle_worker()
    assert (words(client.get("/odds/league/")), Job.objects.count()) == (at_once, 1)
    saving.create(member, Draft(MASTIFF.but(name="Pup"), "public"))
    assert "Waiting its turn" in words(client.get("/odds/league/"))
