"""A visitor with a phone, and nobody to play against."""

import re

from playwright.sync_api import expect

from afvdesign.rules.design.examples import example
from afvdesign.rules.design.link import to_token
from combat.battles.storage import drafts
from combat.models.battles import Battle
from tests.combat.battles.map_helpers import photograph, tap
from tests.combat.battles.play.driving import catch_up, fits_the_phone, press, settled, state_of, touch


def test_a_visitor_plays_from_the_home_page_to_the_end(new_page, assert_accessible, caplog):
    page = new_page(width=390, has_touch=True, is_mobile=True, insecure=True)
    page.goto("/")
    expect(page.get_by_role("button", name="Play now")).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="Play now").tap()
    expect(page.locator(".map-piece")).to_have_count(3)
    Battle.objects.update(seed="a first game", stamp="seeded")
    battle, volleys = Battle.objects.get(), 0

    while not (state := state_of(battle)).outcome:
        catch_up(page, battle, "b")
        assert state.phase.side != "a" and state.phase != "b_track" and fits_the_phone(page)
        if state.phase.activity == "deployment":
            press(page, "Gun Section")
            tap(page, (32, 13))
            expect(page.locator("#piece-b2")).to_have_attribute("data-at", "32,13")
            press(page, "Done")
        elif state.phase.activity == "fire" and page.locator(".unit.is-ready").count():
            touch(page, ".formation")
            if page.locator("#order").count():
                touch(page, "#main-button")
                volleys += 1
            else:
                press(page, "Done")
        photograph(page, f"alone-{state.turn}-{state.phase}")
        if not state_of(battle).outcome:
            touch(page, "[data-ends-phase]")
    assert volleys
    assert "The computer" not in caplog.text

    catch_up(page, battle, "b")
    expect(page.get_by_role("heading", name=state.outcome.text)).to_be_visible()
    assert_accessible(page)
    page.get_by_role("link", name="Read the report").tap()
    expect(page.locator("main")).to_contain_text("Played against the computer")
    page.get_by_role("link", name="Play again").tap()
    page.get_by_role("button", name="Start the battle").tap()
    expect(page.locator("#phase-bar")).to_contain_text("Before turn 1")
    page.goto("/")
    expect(page.get_by_role("link", name=re.compile("Windmill Crossroads"))).to_have_count(2)


def test_the_design_on_the_screen_is_the_one_that_is_tried(page):
    page.goto(f"/design/?d={to_token(example('mastiff'))}")
    settled(page)
    page.locator("#design-form [name=name]").fill("Lurcher")
    page.get_by_role("button", name="Try it in battle").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Lurcher on trial")
    assert drafts.setup_of(Battle.objects.get()).sheet_of["a1"].name == "Lurcher"
