"""From a new gun to a battle, as a member does it."""

import re

from playwright.sync_api import expect

from afvdesign.rules.design.examples import example
from combat.balance.ground import on_bare_ground
from combat.balance.opponents import Platoon, with_force
from combat.battles.opponent import trial
from combat.engine.model.forces import sheet_from_design
from combat.models.battles import Battle
from tests.combat.battles.play.driving import catch_up, press, state_of, touch
from tests.support.pages import settle


def add_the_long_gun(page):
    page.goto("/")
    page.locator("#site-menu").get_by_role("link", name="House rules").click()
    page.get_by_role("link", name="Start a rule set").click()
    page.get_by_label("Name").fill("Thursday rules")
    page.get_by_role("button", name="Start the draft").click()
    page.get_by_role("link", name="Add a weapon").click()
    page.get_by_label("Called").fill("Long gun")
    page.get_by_role("button", name="Add it").click()
    # No printed gun has this figure.
    figures = {f"{band} penetration": "36" for band in ("Effective", "Long", "Extreme")}
    for label, text in {"Price": "28,000", "ROF": "3", **figures}.items():
        page.get_by_label(f"Long gun: {label}", exact=True).fill(text)
    page.get_by_role("link", name="Review and save").click()
    expect(page.locator("#differences")).to_contain_text("Effective penetration: 40 → 36")
    page.get_by_label("Make it the club’s default").check()
    page.get_by_role("button", name="Save as revision 1").click()
    expect(page.get_by_text("It is the club’s default.")).to_be_visible()


def build_a_tank(page):
    page.locator("#site-menu").get_by_role("link", name="Design").click()
    expect(page.locator("#rule-set")).to_contain_text("Thursday rules")
    page.get_by_role("button", name="Tank", exact=True).click()
    page.wait_for_url("**fit=1*")
    page.get_by_label("Main weapon", exact=True).select_option("long_gun")
    page.get_by_label("Name", exact=True).fill("Longbow")
    # The way to other rules takes the design as it now stands.
    page.get_by_role("link", name="Change the rules").click()
    expect(page.locator("main")).to_contain_text("These rules have no Long gun")
    page.get_by_role("link", name="Back to the designer").click()
    settle(page)
    expect(page.locator("#worksheet tr", has_text="Long gun").first).to_contain_text("28,000")


def with_a_feeble_opponent(setup, side, *args, **options):
    """Its guns pierce neither front nor side, so the tank lives to fire however well the computer plays."""
    design = example("mastiff").but(
        rules=setup.charts, main_weapon={"type": "light_turret_gun", "rounds": 20}
    )
    return with_force(setup, side, [Platoon("Blue Platoon", sheet_from_design(design), 2)])


def test_a_gun_is_added_and_a_tank_with_it_fights_the_computer(page, sign_in, admin, caplog, monkeypatch):
    monkeypatch.setattr("combat.battles.opponent.pages.new_secret", lambda: "desert")
    # With nothing to hide behind, the two sides meet wherever the computer chooses to go.
    monkeypatch.setattr(trial, "on_generated_ground", lambda setup, seed: on_bare_ground(setup))
    monkeypatch.setattr(trial, "with_opponent", with_a_feeble_opponent)
    sign_in(page, admin)
    add_the_long_gun(page)
    build_a_tank(page)
    page.get_by_role("button", name="Try it in battle").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Longbow on trial")
    size = page.viewport_size
    page.set_viewport_size({"width": 320, "height": 700})
    gun = page.locator(".store span", has_text="Long gun (house)").first
    assert gun.evaluate("name => name.scrollWidth <= name.clientWidth && name.clientWidth > 0")
    page.set_viewport_size(size)
    Battle.objects.update(seed="a long gun", stamp="seeded")
    battle, told = Battle.objects.get(), ""
    while not (state := state_of(battle)).outcome and (state.turn < 2 or "penetration" not in told):
        catch_up(page, battle, "a")
        if state.phase.activity == "fire" and page.locator(".unit.is-ready").count():
            touch(page, ".formation")
            if page.locator("#order").count():
                touch(page, "#main-button")
                told += page.locator("main").inner_text()
            else:
                press(page, "Done")
        if not state_of(battle).outcome:
            touch(page, "[data-ends-phase]")
    assert re.search(r"Red \d fires at Blue \d+ \(Long gun \(house\).* hits.*\n+.*penetration 36 ", told)
    assert "The computer" not in caplog.text
