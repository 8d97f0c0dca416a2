from playwright.sync_api import expect

from afvdesign.library import saving
from afvdesign.library.saving import Draft
from afvdesign.rules.design.examples import example
from afvdesign.rules.design.link import to_token
from tests.support.pictures import picture_in

M1 = example("m1-abrams")


def test_sharing_from_a_phone_with_no_clipboard_api(new_page, assert_accessible):
    page = new_page(width=390, insecure=True, color_scheme="dark")
    page.goto(f"/design/?d={to_token(M1)}")
    assert page.evaluate("navigator.clipboard") is None
    name, menu = page.locator("#design-form [name=name]"), page.get_by_role("dialog")
    name.fill("Mark Two")
    page.get_by_role("link", name="Share").click()
    expect(menu.get_by_role("img", name="The card of Mark Two")).to_have_js_property("naturalWidth", 1600)
    # The odds against a rival are a live form too, which catches up in its own time.
    page.locator(".rival-slot form select").first.dispatch_event("input")
    assert menu.is_visible()
    assert menu.evaluate("menu => menu.scrollWidth") <= 390
    assert_accessible(page)
    with page.expect_download() as token:
        menu.get_by_role("link", name="Token").click()
    assert token.value.suggested_filename == "Mark Two token.png"
    menu.get_by_role("button", name="Discord").click()
    expect(menu.get_by_role("button", name="Copied")).to_be_visible()

    # Undo changes the design, so the menu must not stay.
    page.keyboard.press("Control+z")
    expect(menu).to_be_hidden()
    page.get_by_role("link", name="Share").click()
    expect(menu.get_by_role("img", name="The card of M-1 Abrams")).to_be_visible()
    menu.get_by_role("button", name="Close").click()

    notes = page.locator("#design-form [name=notes]")
    notes.fill("")
    notes.press("Control+v")
    assert notes.input_value().startswith("```\nMark Two\nTL8, 53 tons")


def test_a_vehicles_page_gives_its_card_or_says_why_not(page, member, sign_in):
    vehicle = saving.create(member, Draft(M1, "private"))
    sign_in(page, member)
    page.goto(vehicle.get_absolute_url())
    page.get_by_role("link", name="Share", exact=True).click()
    with page.expect_download() as card:
        page.get_by_role("link", name="Card").click()
    assert card.value.suggested_filename == "M-1 Abrams.png"
    assert picture_in(card.value.path().read_bytes()).size == (1600, 840)
    page.keyboard.press("Escape")

    saving.set_binned(vehicle, True)
    page.get_by_role("link", name="Share", exact=True).click()
    expect(page.locator("#trouble-banner")).to_contain_text("Nothing here")
    expect(page.get_by_role("dialog")).to_be_hidden()
