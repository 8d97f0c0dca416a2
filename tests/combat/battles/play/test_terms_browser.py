"""Words and modifiers explain themselves on the battle screen."""

from playwright.sync_api import expect

from combat.engine.commands import EndPhase
from tests.combat.battles.map_helpers import photograph
from tests.combat.battles.play.driving import play, press, state_of, touch


def test_asking_what_things_mean_keeps_a_half_entered_order(phone, battle, assert_accessible):
    phone.goto(battle.get_absolute_url())
    touch(phone, "#pick-a1")
    touch(phone, "[data-fill]")
    press(phone, "Move")
    while state_of(battle).phase.activity != "fire":
        play(battle, EndPhase())
    phone.goto(battle.get_absolute_url())
    touch(phone, ".unit.is-ready")
    touch(phone, "#pick-a1")
    phone.locator("[name=range_m]").fill("812")
    dialog = phone.get_by_role("dialog")

    press(phone, "Words")
    expect(dialog).to_contain_text("ER: efficiency rating")
    expect(dialog).not_to_contain_text("Meson")
    phone.keyboard.press("Escape")
    expect(dialog).to_have_count(0)

    phone.locator("#preview").get_by_role("link", name="Target moved").first.tap()
    expect(dialog.locator("h3")).to_have_text("Moving in view")
    expect(dialog.get_by_role("link", name="In the rules")).to_have_attribute("href", "/rules/#moved-in-view")
    photograph(phone, "term")
    assert_accessible(phone)
    dialog.get_by_role("button", name="Close").tap()

    phone.locator("#forces").get_by_text("ER", exact=True).first.tap()
    expect(dialog.locator("h3")).to_have_text("ER: efficiency rating")
    dialog.get_by_role("button", name="Close").tap()

    expect(phone.locator("[name=range_m]")).to_have_value("812")
    press(phone, "Resolve")
    expect(phone.locator("#log")).to_contain_text("at 812 m")
    expect(phone.locator("#log a[href='/rules/#moved-in-view']").first).to_be_attached()
