"""The links, the lock, the replay and the list, in a browser."""

import pytest
from playwright.sync_api import expect

from combat.battles.seats import seats_of
from combat.battles.storage import store
from combat.engine.commands import Concede, Deploy, EndPhase, Note
from combat.models.battles import Battle
from tests.combat.battles.map_helpers import photograph
from tests.combat.battles.play.driving import catch_up, fits_the_phone, play, press, settled
from tests.support.open_ground import in_the_open


def submit(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).first.press("Enter")


@pytest.fixture
def online(member):
    return store.start_battle(member, in_the_open("crossroads"))


def test_a_referee_plays_invites_an_opponent_and_asks_to_look(
    new_page, sign_in, member, online, assert_accessible
):
    referee, guest = new_page(width=390), new_page(width=390)
    sign_in(referee, member)
    referee.goto(online.get_absolute_url())
    photograph(referee, "who-plays")
    submit(referee, "I play Red")
    photograph(referee, "who-plays-locked")
    assert fits_the_phone(referee)
    assert_accessible(referee)

    guest.goto(referee.get_by_label("Link for Blue").input_value())
    photograph(guest, "invitation")
    submit(guest, "Take the seat")
    expect(guest.locator("#pick-b1")).to_be_attached()
    referee.goto(online.get_absolute_url())
    expect(referee.locator("main")).to_contain_text("Only your opponent has this side’s link")
    submit(referee, "Ask to open the referee’s view")
    catch_up(guest, online, "b")
    photograph(guest, "asked-to-unlock")
    guest.locator("form.request button[value=yes]").dispatch_event("click")
    expect(guest.locator("form.request")).to_have_count(0)
    referee.goto(online.get_absolute_url())
    expect(referee.locator("#log")).to_contain_text("Blue agrees, and the referee's view is open")


@pytest.mark.parametrize("width", [390, 1280])
def test_the_replay_steps_on_and_changes_its_point_of_view(new_page, online, width, assert_accessible):
    play(online, Deploy(("a1",), (10, 45)), Note("Good luck", public=True), by="a")
    play(online, Deploy(("b1",), (30, 5)), EndPhase(), Concede("b"))
    page = new_page(width=width)
    page.goto(seats_of(online)["b"].get_absolute_url() + "replay/")
    frame, red = page.locator("#frame"), page.locator(".map-svg #piece-a1")
    expect(frame).to_contain_text("Step 1 of 4")
    expect(frame).to_contain_text("Red: Good luck")
    expect(page.locator(".map-svg #piece-b1")).to_be_visible()
    expect(red).to_have_count(0)
    press(page, "Next")
    expect(frame).to_contain_text("deploys at 30, 5")
    page.get_by_text("Referee", exact=True).click()
    expect(frame).to_contain_text("Step 3 of 5")
    expect(red).to_have_attribute("data-at", "10,45")
    photograph(page, f"replay-{width}")
    assert_accessible(page)
    press(page, "Play")
    expect(frame).to_contain_text("Conceded by Blue", timeout=20_000)
    expect(page.get_by_role("button", name="Play")).to_have_attribute("aria-pressed", "false")
    assert fits_the_phone(page)


def test_a_battle_is_downloaded_from_its_report_and_imported_from_the_list(page, sign_in, member, battle):
    sign_in(page, member)
    page.goto(f"{battle.get_absolute_url()}report/")
    with page.expect_download() as download:
        page.get_by_text("Download the battle").click()
    page.goto("/battles/")
    photograph(page, "battles")
    page.get_by_label("Battle file").set_input_files(download.value.path())
    submit(page, "Import")
    expect(page.locator("#pick-a1")).to_be_visible()
    settled(page)
    assert page.url.endswith(Battle.objects.exclude(pk=battle.pk).get().get_absolute_url())
