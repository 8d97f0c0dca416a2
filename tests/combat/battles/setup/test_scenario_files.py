"""Downloading a scenario, and importing one."""

import json

from django.test import Client
from django.urls import reverse
from playwright.sync_api import expect

from combat.battles.storage import drafts, lock, store
from combat.engine.scenarios import READY
from combat.models.battles import Battle
from combat.models.maps import SavedScenario


def test_a_file_goes_only_to_those_who_could_open_the_set_up(referee, member, admin):
    draft, other = drafts.create(member, READY["river"].setup()), Client()
    other.force_login(admin)
    own = reverse("maps:export_setup", args=[draft.pk])
    assert (referee.get(own).json()["name"], other.get(own).status_code) == ("Heron Bridges", 404)

    referee.post(reverse("maps:keep_scenario", args=[draft.pk]))
    shared = reverse("maps:export_scenario", args=[SavedScenario.objects.get().pk])
    assert (other.get(shared).content, Client().get(shared).status_code) == (referee.get(own).content, 302)

    played = store.start_battle(member, READY["crossroads"].setup(on_map=True))
    lock.lock(played, "a")
    assert referee.get(reverse("maps:export_setup", args=[played.pk])).status_code == 403
    assert referee.get(reverse("maps:export_ready_scenario", args=["none"])).status_code == 404


def test_a_ready_scenario_is_downloaded_spoilt_mended_and_started(new_page, sign_in, member, tmp_path):
    page, path = new_page(width=390), tmp_path / "mine.json"
    sign_in(page, member)
    page.goto(reverse("battles:index"))
    with page.expect_download() as download:
        page.get_by_role("link", name="Download Windmill Crossroads").click()
    assert download.value.suggested_filename == "Windmill Crossroads.scenario.json"
    scenario = json.loads(download.value.path().read_bytes())

    def import_with(rating):
        scenario["sides"]["b"]["platoons"][0]["rating"] = rating
        path.write_text(json.dumps(scenario))
        page.goto(reverse("battles:index"))
        page.get_by_label("Scenario file").set_input_files(path)
        page.get_by_role("button", name="Open", exact=True).click()

    import_with(99)
    expect(page.locator("body")).to_contain_text("sides.b.platoons[0].rating: it must be at most 30.")
    assert not Battle.objects.exists()
    import_with(11)
    page.get_by_role("button", name="Start the battle").first.click()
    expect(page.get_by_text("Who plays").first).to_be_visible()
    assert [each.rating for each in drafts.setup_of(Battle.objects.get()).formations] == [7, 11]
    assert not SavedScenario.objects.exists()
