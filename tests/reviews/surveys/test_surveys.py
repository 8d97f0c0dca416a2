import csv
import io
import re
from functools import cache

import pytest
from django.core import serializers
from django.urls import reverse

from reviews.archive import joins
from reviews.models.archive import Game
from reviews.models.surveys import BallotBox, ClubSurvey
from reviews.surveys import polling
from tests.support.pages import hidden_fields
from tests.support.voting import cast


def at(name, survey):
    return reverse(f"club_reviews:{name}", args=[survey.pk])


@pytest.fixture
def browser_of(survey, client_of):
    """Each member's first browser, which has been to the ballot."""

    @cache
    def browser_of(member):
        client = client_of(member)
        client.get(at("ballot", survey))
        return client

    return browser_of


@pytest.fixture
def vote(survey, browser_of):
    def vote(member, title, choice, client=None):
        answer = {"line": survey.lines.get(title=title).key, "choice": choice}
        return (client or browser_of(member)).post(at("answer", survey), answer)

    return vote


def ballots():
    return list(BallotBox.objects.get().ballots.values())


def build(client, survey, **values):
    fields = hidden_fields(client.get(at("build", survey))) | {"title": survey.title}
    return client.post(at("build", survey), fields | values, follow=True)


@pytest.fixture
def closed(survey, django_user_model):
    ballots = {"Ogre": "8867X", "Melee": "9NNX", "Nova Raiders": "X5XN"}
    voters = [django_user_model.objects.create_user(f"voter {number}") for number in range(5)]
    for title, choices in ballots.items():
        for voter, choice in zip(voters, choices, strict=False):
            cast(survey.lines.get(title=title), voter, choice)
    polling.close_survey(survey)
    return survey


def test_one_ballot_each_and_the_last_answer_stands(vote, member):
    for choice in "37X":
        assert "1 of 3 answered" in vote(member, "Ogre", choice).text
    assert ballots() == ["X.."]
    assert [vote(member, "Ogre", bad).status_code for bad in ("0", "10", "12", "\0")] == [400] * 4
    vote(member, "Ogre", "")
    assert ballots() == ClubSurvey.objects.get().voters == []


def test_a_second_browser_gets_no_second_ballot_but_can_fetch_the_first(
    survey, vote, browser_of, client_of, member
):
    phone, address = client_of(member), at("ballot", survey)
    phone.get(address)
    vote(member, "Ogre", "7")
    refused = vote(member, "Ogre", "1", phone)
    assert refused.status_code == 403 and "another browser" in refused.text
    assert "You have voted, and your ballot counts" in phone.get(address).text
    for wrong in ("2222-3333-4444-5555", "a\0", "x" * 500):
        assert phone.post(address, {"key": wrong}).status_code == 422
    key = browser_of(member).get(address).context["key"]
    assert (
        'value="7" checked'
        in phone.post(address, {"key": f" {key.lower().replace('-', ' ')}"}, follow=True).text
    )
    vote(member, "Melee", "2", phone)
    assert ballots() == ["72."]


def test_a_key_is_of_no_use_to_another_member_even_in_the_same_browser(
    survey, vote, browser_of, member, other_member
):
    vote(member, "Ogre", "7")
    shared, address = browser_of(member), at("ballot", survey)
    key = shared.get(address).context["key"]
    shared.force_login(other_member)
    assert " checked" not in shared.get(address).text
    assert "opens no ballot of yours" in shared.post(address, {"key": key}).text
    vote(other_member, "Ogre", "3", shared)
    shared.force_login(member)
    assert 'value="7" checked' in shared.get(address).text
    assert sorted(ballots()) == ["3..", "7.."]


def test_an_answer_without_a_key_is_refused(vote, client_of, member):
    assert vote(member, "Ogre", "7", client_of(member)).status_code == 403 and ballots() == []


@pytest.mark.parametrize("section", ["", "Mine alone", "Firms"])
def test_a_red_herring_never_stands_out_by_its_place(ogre, section):
    survey = ClubSurvey.objects.create(title="Poll")
    polling.plant_red_herring(survey, "Nova Raiders", section=section)
    survey.lines.create(section="Firms", title="Metagaming")
    polling.add_games(survey, [ogre], "Tanks")
    assert {
        name: [(line.title, line.publisher) for line in lines]
        for name, lines in polling.sections_of(survey).items()
    } == {"Firms": [("Metagaming", "")], "Tanks": [("Nova Raiders", "Metagaming"), ("Ogre", "Metagaming")]}


def test_a_red_herring_looks_like_any_other_line(survey, client_of, member):
    page = client_of(member).get(at("ballot", survey)).text
    lines = re.findall(r'<form class="ballot-line".*?</form>', page, re.DOTALL)
    assert [re.search("<strong>(.*?)<", line)[1] for line in lines] == ["Melee", "Nova Raiders", "Ogre"]
    herring, real = (re.sub("[0-9a-f]{16}|Nova Raiders|Ogre", "", line) for line in lines[1:])
    assert herring == real


def test_nobody_sees_answers_or_totals_while_it_is_open(survey, vote, browser_of, client_of, member, admin):
    vote(member, "Ogre", "7")
    assert " checked" in browser_of(member).get(at("ballot", survey)).text
    assert " checked" not in client_of(admin).get(at("ballot", survey)).text
    for name in ("results", "then_and_now", "export"):
        assert client_of(admin).get(at(name, survey)).url == at("ballot", survey)
    assert joins.club_ratings() == {}


def test_results(client, closed, ogre):
    page = client.get(at("results", closed)).text
    # Ogre: 8, 8, 6, 7 has mean 7.25, deviation √(2.75/3), and score (29 + 25) / 9.
    assert "4 ratings · spread 1.0 · 20% never heard of it · score 6.00" in page
    assert "Mean </span>7.3" in page and "0 0 0 0 0 1 1 2 0" in page
    assert page.index(">Ogre<") < page.index(">Melee<")
    assert "1 of 5 fell for a red herring" in page
    assert joins.club_ratings()[ogre.pk] == (7.25, 4)
    assert "Winter poll" in client.get(ogre.get_absolute_url()).text


def test_results_and_their_export_are_narrowed_to_a_section(client, ogre, melee):
    def exported(query):
        text = client.get(at("export", survey) + query).content.decode("utf-8-sig")
        return {row["title"]: row["red_herring"] for row in csv.DictReader(io.StringIO(text))}

    survey = ClubSurvey.objects.create(title="Poll")
    polling.add_games(survey, [ogre], "Tanks")
    polling.add_games(survey, [melee], "Swords")
    polling.plant_red_herring(survey, "Nova Raiders", section="Tanks")
    polling.open_survey(survey)
    polling.close_survey(survey)
    page = client.get(at("results", survey) + "?section=Tanks").text
    assert ">Ogre<" in page and ">Melee<" not in page
    assert exported("?section=Tanks") == {"Ogre": ""}
    assert exported("") == {"Ogre": "", "Melee": "", "Nova Raiders": "yes"}


def test_closing_leaves_nothing_that_points_at_a_voter(client, closed):
    assert not BallotBox.objects.exists() and ClubSurvey.objects.get().voters == []
    kept = serializers.serialize("json", [closed, *closed.lines.all(), *closed.results.all()])
    assert "member" not in kept
    assert "voter" not in client.get(at("results", closed)).text + client.get(at("export", closed)).text


def test_an_answer_after_closing_is_refused(survey, vote, member):
    vote(member, "Ogre", "7")
    polling.close_survey(survey)
    refused = vote(member, "Ogre", "1")
    assert refused.status_code == 403 and "has closed" in refused.text


def test_closing_twice_does_not_wipe_the_results(closed, client_of, admin):
    for name in ("close_survey", "build"):
        assert "has closed" in client_of(admin).post(at(name, closed), follow=True).text
    assert (ClubSurvey.objects.get().ballots_cast, closed.results.count()) == (5, 3)


def test_then_and_now_shows_a_lost_rating_as_lost(client, closed, table_1979):
    page = client.get(at("then_and_now", closed)).text
    assert "7.5 → 7.3" in page and "−0.2" in page and "10% then, 20% now" in page
    assert "lost → 9.0" in page and "6.0–7.5" in page


def test_export_has_totals_and_no_formula(client, member, table_1979, ogre):
    survey = ClubSurvey.objects.create(title="Poll")
    polling.add_games(survey, [ogre, Game.objects.create(title="=SUM(A1)")], "@home")
    polling.open_survey(survey)
    cast(survey.lines.get(game=ogre), member, "8")
    polling.close_survey(survey)
    first, second = csv.DictReader(io.StringIO(client.get(at("export", survey)).content.decode("utf-8-sig")))
    assert [first[key] for key in ("title", "mean", "gave_8", "rating_1979")] == ["Ogre", "8.00", "1", "7.5"]
    assert (second["section"], second["title"], second["mean"]) == ("'@home", "'=SUM(A1)", "")


def test_building_a_ballot(client_of, admin, member, table_1979, ogre):
    client = client_of(admin)
    client.post(reverse("club_reviews:new_survey"), {"title": "Poll"})
    survey = ClubSurvey.objects.get()
    assert client_of(member).get(at("ballot", survey)).status_code == 404
    assert "at least one real game" in build(client, survey, then="open").text
    for _ in range(2):
        build(client, survey, tables="tactical")
        build(client, survey, games=ogre.slug)
    assert sorted(survey.lines.values_list("title", "red_herring")) == [
        ("Melee", False),
        ("Moon Mice", True),
        ("Ogre", False),
    ]
    assert "is a real game" in build(client, survey, herring="ogre").text
    client.post(at("drop_line", survey), {"drop": survey.lines.get(title="Melee").key})
    build(client, survey, then="open")
    assert "ballot is fixed" in build(client, survey, herring="Late").text
    assert client.post(at("drop_line", survey), {"drop": survey.lines.first().key}).status_code == 403
    assert survey.lines.count() == 2


@pytest.mark.parametrize(
    "button",
    [{"then": "open"}, {"then": "copy"}, {"then": "add_game"}, {"herring": "Nova"}, {"title": "New"}],
)
def test_no_button_drops_the_ticked_games(client_of, admin, ogre, button):
    survey = ClubSurvey.objects.create(title="Poll")
    build(client_of(admin), survey, games=ogre.slug, **button)
    assert survey.lines.filter(game=ogre).exists()


def test_a_refused_button_leaves_the_games_ticked(client_of, admin, ogre):
    survey = ClubSurvey.objects.create(title="Poll")
    assert 'value="ogre" checked' in build(client_of(admin), survey, games=ogre.slug, herring="Ogre").text


def test_a_missing_game_is_added_on_the_way_back_to_the_draft(client_of, admin):
    client, survey = client_of(admin), ClubSurvey.objects.create(title="Poll")
    address, _ = build(client, survey, then="add_game").redirect_chain[-1]
    assert client.post(address, {"title": "Rivets", "kind": "board_game"}).url == at("build", survey)


def test_a_double_tap_makes_one_survey_and_closes_it_once(client_of, admin, survey):
    client, new = client_of(admin), reverse("club_reviews:new_survey")
    form = hidden_fields(client.get(new)) | {"title": "Twice"}
    assert client.post(new, form)["Location"] == client.post(new, form)["Location"]
    assert ClubSurvey.objects.filter(title="Twice").count() == 1
    for _ in range(2):
        client.post(at("close_survey", survey), form)
    page = client.get(at("results", survey)).text
    assert page.count("ballots are counted") == 1 and "has closed" not in page


def test_only_admins_run_surveys_and_only_members_vote(survey, client, client_of, member, admin, vote):
    for name in ("build", "drop_line", "close_survey", "delete_survey"):
        assert [each.post(at(name, survey)).status_code for each in (client_of(member), client)] == [403, 401]
    assert client.post(at("answer", survey)).status_code == 401
    vote(member, "Ogre", "5")
    client_of(admin).post(at("delete_survey", survey))
    assert not ClubSurvey.objects.exists() and not BallotBox.objects.exists()


def test_long_results_are_paged_without_losing_a_line(client, db):
    survey = ClubSurvey.objects.create(title="Poll")
    polling.add_games(survey, [Game.objects.create(title=f"Game {number:02}") for number in range(53)])
    polling.open_survey(survey)
    polling.close_survey(survey)
    pages = "".join(client.get(at("results", survey), {"page": page}).text for page in ("x", 2))
    assert re.findall(r">Game (\d+)<", pages) == [f"{number:02}" for number in range(53)]


@pytest.mark.parametrize("odd", ["", "a\0b", "9" * 30, "²", "x" * 5000])
def test_odd_input_is_refused_and_adds_nothing(client_of, admin, table_1979, odd):
    client, survey = client_of(admin), ClubSurvey.objects.create(title="Poll")
    for field in ("games", "tables"):
        assert build(client, survey, **{field: odd}).status_code == 422
    assert client.post(at("drop_line", survey), {"drop": odd}).status_code == 200
    assert client.post(at("answer", survey), {"line": odd}).status_code == 404
    assert client.post(reverse("club_reviews:write"), {"game": odd, "featured": odd}).status_code == 422
    assert not survey.lines.exists()


def test_then_and_now_follows_cells_supplied_from_paper(client, closed, table_1979):
    table_1979.rows.get(rank=2).delete()
    assert "Melee" not in client.get(at("then_and_now", closed)).text
    table_1979.rows.get(rank=3).supplied_cells.create(column="name", value="MELEE")
    assert "6.0 → 9.0" in client.get(at("then_and_now", closed)).text


def test_results_are_sorted_searched_and_exported_as_shown(client, closed, table_1979):
    def titles(route, **query):
        rows = csv.DictReader(io.StringIO(client.get(at(route, closed), query).content.decode("utf-8-sig")))
        return [row["title"] for row in rows]

    assert titles("export") == ["Ogre", "Melee", "Nova Raiders"]
    assert titles("export", sort="-mean")[:2] == titles("then_and_now_csv", sort="title") == ["Melee", "Ogre"]
    assert titles("export", q="orge") == ["Ogre"]
    assert re.findall(">(Melee|Ogre)</a>", client.get(at("results", closed), {"sort": "-mean"}).text) == [
        "Melee",
        "Ogre",
    ]
