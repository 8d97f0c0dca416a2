import re

from django.test import Client
from django.urls import reverse
from playwright.sync_api import expect

from combat.battles.storage import drafts
from combat.engine.scenarios import READY
from combat.models.battles import Battle
from combat.models.maps import SavedScenario


def test_a_saved_table_scenario_is_listed_and_played_on_generated_ground(referee, member):
    draft = drafts.create(member, READY["wells"].setup(name="Our <wells>"))
    referee.post(reverse("maps:keep_scenario", args=[draft.pk]))
    address = reverse("maps:play_scenario", args=[SavedScenario.objects.get().pk])
    listed = referee.get(reverse("battles:index")).text
    assert "Our &lt;wells&gt;" in listed and address in listed
    assert "wells&gt;" not in Client().get(reverse("battles:index")).text
    assert Client().post(address, {"side": "a", "level": "recruit"}).status_code == 401
    assert referee.post(address, {"side": "b", "level": "recruit"}).status_code == 302
    battle = Battle.objects.get(stage="playing")
    assert battle.computer_at("a") == "recruit"
    assert all(each.position for each in drafts.setup_of(battle).objectives)


def test_only_a_member_sets_up_a_surprise_and_only_of_what_is_offered(referee):
    address, chosen = reverse("battles:surprise"), {"tech_level": 12, "size": 7, "level": "regular"}
    assert Client().post(address, chosen | {"set_up": 1}).status_code == 401
    for wrong in ({"tech_level": 16}, {"size": 500}):
        assert referee.post(address, chosen | wrong).status_code == 422
    assert not Battle.objects.exists()
    referee.post(address, chosen | {"set_up": 1})
    setup = drafts.setup_of(Battle.objects.get(stage="draft"))
    assert [sheet.profile.tech_level for sheet in setup.sheet_of.values()] == [12] * 14


def test_a_visitor_picks_a_scenario_and_then_a_surprise_on_a_phone(new_page, member):
    page = new_page(width=390)
    page.goto(reverse("battles:index"))
    card = page.get_by_role("form", name="Charcoal Road")
    expect(card).to_contain_text("TL7 · Ambush · Infantry")
    expect(card.locator("svg.vehicle-drawing")).to_have_count(2)
    card.get_by_role("link", name="Play the computer").click()
    expect(page.get_by_label("Partisans: firing first")).to_be_checked()
    page.get_by_role("button", name="Start the battle").click()
    page.wait_for_url(re.compile("/maps/play/"))
    assert Battle.objects.get().name == "Charcoal Road"

    page.goto(reverse("battles:index"))
    page.get_by_role("link", name="Surprise me").click()
    page.get_by_role("button", name="Play the computer").click()
    page.wait_for_url(re.compile("/maps/play/"))
    assert Battle.objects.latest("pk").name == "Chance meeting at TL8"
