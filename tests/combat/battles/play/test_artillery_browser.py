"""A TL7 mission, called, adjusted and landed through the pages."""

import re

from msgspec.structs import replace
from playwright.sync_api import expect

from combat.battles.seats import seats_of
from combat.battles.storage import store
from combat.engine.commands import EndPhase
from tests.combat.battles.map_helpers import photograph, tap
from tests.combat.battles.play.driving import press, touch
from tests.combat.engine.artillery_helpers import shoot, squad
from tests.combat.engine.helpers import grav, tank


def go_to_artillery(page):
    for _ in range(12):
        touch(page, "#main-button")
        if page.locator("#phase-bar .current").inner_text() == "Arty A":
            return
    raise AssertionError("never reached the artillery phase")


def test_a_tl7_mission_at_the_table_with_real_dice(new_page, sign_in, member, assert_accessible):
    setup = replace(shoot(7, [tank(armor=8), tank()]).setup, real_dice=("artillery", "effect"))
    battle, page = store.start_battle(member, setup), new_page(width=390)
    sign_in(page, member)
    page.goto(battle.get_absolute_url())
    go_to_artillery(page)
    photograph(page, "artillery-phase")
    press(page, "Call fire")
    assert_accessible(page)
    photograph(page, "artillery-call")
    page.get_by_label("Rounds a gun").fill("3")
    press(page, "Call fire")
    expect(page.locator("#refusal")).to_contain_text("at most 2 rounds")
    page.get_by_label("Rounds a gun").fill("2")
    press(page, "Call fire")
    expect(page.locator("#dock")).to_contain_text("needs 11+")
    press(page, "9")
    press(page, "1")
    expect(page.locator("#dock h2")).to_contain_text("The ranging round falls 100 m long")
    assert_accessible(page)
    photograph(page, "artillery")
    press(page, "Confirm")
    expect(page.locator("#dock")).to_contain_text("Far: adjust next turn")

    go_to_artillery(page)
    press(page, "Adjust")
    page.get_by_label("Add, or − to drop").fill("-100")
    press(page, "Adjust")
    expect(page.locator("#dock h2")).to_contain_text("falls on target")
    expect(page.get_by_label("Blue 1")).to_be_checked()
    press(page, "Confirm")
    press(page, "2")
    page.get_by_role("button", name="End artillery").wait_for()

    go_to_artillery(page)
    press(page, "Fire for effect")
    photograph(page, "artillery-effect")
    press(page, "Fire for effect")
    expect(page.locator("#dock h2")).to_contain_text("4 rounds of HE fall on target")
    press(page, "Confirm")
    press(page, "12")
    expect(page.locator("#dock")).to_contain_text("Blue 1 is destroyed")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_player_picks_a_point_on_the_map_and_the_enemy_sees_no_mission(member, new_page, assert_accessible):
    battle = store.start_battle(member, shoot(11, ground=(), hidden=True).setup)
    for _ in range(20):
        battle.refresh_from_db()
        if store.position_of(battle).state.phase == "a_artillery":
            break
        store.play(battle, EndPhase(), by="referee", version=battle.version_referee)
    links = {seat.role: seat.get_absolute_url() for seat in seats_of(battle).values()}
    red, blue = new_page(), new_page(width=390)
    red.goto(links["a"])
    press(red, "Call fire")
    tap(red, (20, 30))
    expect(red.get_by_label("Target", exact=True)).to_have_value("")
    touch(red, "#pick-b1")
    expect(red.get_by_label("Or tap a point")).to_have_value("")
    tap(red, (30, 30))
    assert_accessible(red)
    press(red, "Call fire")
    expect(red.locator(".map-mission")).to_have_count(1)
    expect(red.locator("#dock")).to_contain_text("HE on the point")
    photograph(red, "artillery-map")
    blue.goto(links["b"])
    expect(blue.locator("#phase-bar")).to_be_visible()
    assert "Far" not in blue.content()


def test_a_choice_is_struck_out_while_the_rest_of_the_form_rules_it_out(new_page, sign_in, member):
    eye = grav(sensors=("laser_designator",))
    setup = shoot(9, [tank(), squad()], observer=eye).setup
    battle, page = store.start_battle(member, setup), new_page(width=390)
    sign_in(page, member)
    page.goto(battle.get_absolute_url())
    go_to_artillery(page)
    press(page, "Call fire")
    guided, men = page.locator("option[value=clgm]"), page.locator("[name=target] option[value=b2]")
    page.locator("[name=target]").select_option("b2")
    expect(guided).to_be_disabled()
    page.locator("[name=target]").select_option("b1")
    expect(guided).to_be_enabled()
    page.locator("[name=shell]").select_option("clgm")
    expect(men).to_be_disabled()
    expect(men).to_have_attribute("label", re.compile("^Blue 2: ."))
    press(page, "Cancel")

    touch(page, "#main-button")
    touch(page, "[data-pick=a1]")
    page.locator("#order summary").click()
    pop_up = page.locator("[name=pop_up] option[value=up]")
    expect(pop_up).to_be_enabled()
    page.locator("#order label", has_text="Cruising").click()
    expect(pop_up).to_be_disabled()
    page.locator("#order label", has_text="NOE").click()
    page.locator("[name=pop_up]").select_option("up")
    expect(page.locator("[name=altitude][value=high]")).to_be_disabled()
    photograph(page, "struck-out")
