"""The main journeys in WebKit, which resets forms on Back."""

import pytest

from afvdesign.library import builtin as built_in_vehicles
from afvdesign.models import Revision
from combat.battles.seats import seats_of
from combat.battles.storage import store
from combat.engine.commands import EndPhase
from combat.engine.scenarios import READY
from combat.models.battles import Battle
from reviews.models.archive import Game
from reviews.models.surveys import ClubSurvey
from reviews.surveys import polling
from tests.combat.rosters.helpers import play
from tests.support.open_ground import in_the_open
from tests.support.pages import at

# Selenium's own WebKit class uses an argument that Selenium has deprecated.
pytestmark = pytest.mark.filterwarnings("ignore:setting remote_server_addr")


def test_a_design_survives_back_and_is_saved_and_printed(webkit, member):
    webkit.sign_in(member)
    webkit.goto(at("designer:index"))
    webkit.fill("name", "Terrier")
    webkit.fill("tons", "42")
    webkit.leave_and_come_back()
    assert (webkit.value("name"), webkit.value("tons")) == ("Terrier", "42")

    webkit.fill("armor.layers", "3")
    webkit.tap("#save-button")
    design = webkit.until(Revision.objects.first).design
    assert (design.name, design.tons, design.armor.layers) == ("Terrier", 42, 3)
    webkit.tap("a", "Share")
    webkit.tap("dialog button", "Discord")
    webkit.shows("Copied", "dialog")
    webkit.tap("dialog button", "Close")
    webkit.tap("a", "Record sheet")
    webkit.shows("Open in the designer")
    webkit.shows("Terrier")


def test_a_library_search_survives_back(webkit):
    built_in_vehicles.load()
    webkit.goto(at("library:index"))
    webkit.fill("q", "kiyoshi")
    webkit.leave_and_come_back()
    found = webkit.find("#library-results").text
    assert webkit.value("q") == "kiyoshi" and "Kiyoshi" in found and "Abrams" not in found


def test_odds_follow_the_range_and_survive_back(webkit):
    built_in_vehicles.load()
    webkit.goto(at("odds:index"))
    at_first = webkit.find("#odds-results").text
    webkit.fill("range_m", "2000")
    webkit.settle()
    assert webkit.find("#odds-results").text != at_first
    webkit.fill("range_m", "1 km")
    webkit.leave_and_come_back()
    assert (webkit.value("range_m"), webkit.find("#odds-results").text) == ("1 km", at_first)


def test_a_ballot_survives_back_and_is_counted(webkit, member):
    survey = ClubSurvey.objects.create(title="Winter")
    polling.add_games(survey, [Game.objects.create(title="Ogre")])
    polling.open_survey(survey)
    webkit.sign_in(member)
    webkit.goto(at("club_reviews:ballot", survey.pk))
    webkit.tap(".ballot-choices label", "7")
    webkit.leave_and_come_back()
    assert webkit.find("[name=choice]:checked").get_property("value") == "7"
    webkit.shows("1 of 1 answered")


def test_a_referee_settles_an_exchange_and_the_order_survives_back(webkit, member):
    battle = store.start_battle(member, READY["crossroads"].setup())
    Battle.objects.update(seed="a first evening")
    webkit.sign_in(member)
    webkit.goto(battle.get_absolute_url())
    webkit.tap("button", "Roll sighting")
    webkit.tap("button", "End movement")
    webkit.tap("[data-activity=fire] .unit.is-ready")
    webkit.tap(".unit.is-target")
    webkit.shows("needs 8+", "#preview")
    webkit.leave_and_come_back()
    webkit.tap("button", "Resolve")
    webkit.shows("at 1,400 m", "#log")


def test_a_player_moves_on_the_map(webkit, member):
    battle = store.start_battle(member, in_the_open("crossroads"))
    play(battle, EndPhase())
    webkit.goto(seats_of(battle)["a"].get_absolute_url())
    before = webkit.find("#piece-a1").get_attribute("data-at")
    webkit.drag("#piece-a1", 0, -30)
    webkit.shows(" m", "#preview")
    webkit.settle()
    webkit.tap("#dock button", "Move")
    webkit.until(lambda: webkit.find("#piece-a1").get_attribute("data-at") != before)
