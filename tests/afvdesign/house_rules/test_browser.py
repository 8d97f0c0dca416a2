import re

from playwright.sync_api import expect

from afvdesign.models import HouseRules
from tests.afvdesign.house_rules.helpers import as_member, draft_of, start
from tests.support.pages import at, settle


def test_a_second_hand_figure_is_replaced_from_its_ruling_on_a_phone(new_page, sign_in, member):
    page = new_page(390)
    sign_in(page, member)
    page.goto(at("rulings"))
    page.locator("#burst-sizes").get_by_role("link", name="Use our own").click()
    page.get_by_label("Name").fill("From the book")
    page.get_by_role("button", name="Start the draft").click()
    box = page.get_by_label("Light machinegun: Rounds in a burst")
    reason, status = page.get_by_label("Reason for Light machinegun"), page.locator("[data-live-status]")
    expect(box).to_be_focused()
    expect(box).to_be_in_viewport()
    expect(reason).to_be_hidden()

    page.keyboard.type("0")
    expect(box).to_have_accessible_description("Enter at least 1.")
    expect(status).to_have_text("Not saved")
    page.get_by_label("Autocannon: Price", exact=True).fill("13k")
    page.get_by_role("link", name="Review and save").click()
    expect(page.locator("#trouble-banner")).to_contain_text("correct the marked field")
    page.get_by_role("button", name="Show why").click()
    page.keyboard.type("5")
    expect(box.locator("xpath=..")).to_contain_text("second-hand 10")
    reason.fill("Book 4")
    settle(page)
    assert page.evaluate("document.documentElement.scrollWidth") == 390

    page.get_by_role("link", name="Review and save").click()
    expect(page.locator("#differences")).to_contain_text(
        re.compile(r"Rounds in a burst: 10 \(second-hand\) → 5\s+Book 4")
    )
    expect(page.locator("#effect")).to_contain_text("None of the 0 designs")
    assert draft_of(member, HouseRules.objects.get().pk).charts.changes == {
        "secondary_weapons.light_machinegun.burst": 5,
        "secondary_weapons.autocannon.cost": 13_000,
    }


def test_a_reload_straight_after_typing_shows_what_was_typed(new_page, sign_in, member):
    page = new_page(390)
    sign_in(page, member)
    pk = start(as_member(member))
    page.goto(at("house_rules:chart", pk, "to-hit"))
    box = page.get_by_label("Doppler radar").first

    box.fill("0.5")
    expect(page.get_by_role("button", name="Show why")).to_be_visible()
    assert page.locator(".rules-bar").evaluate(
        "bar => bar.offsetHeight < 75 && bar.scrollWidth <= bar.clientWidth"
    )

    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 5"))
    box.fill("5")
    # The pause after typing never ends, so only leaving can send it.
    with page.expect_response(lambda reply: reply.request.method == "POST"):
        page.evaluate("dispatchEvent(new Event('beforeunload'))")
    page.reload()
    expect(box).to_have_value("+5")
