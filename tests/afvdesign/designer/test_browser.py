import re
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from afvdesign.record_sheet import record_sheet
from afvdesign.rules.design.examples import EXAMPLES, example
from afvdesign.rules.design.file import read_design, write_design
from afvdesign.rules.design.link import from_token, to_token
from afvdesign.rules.design.starters import ROLES, starter
from tests.afvdesign.designer.strategies import fullest_design

M1 = example("m1-abrams")
LETTER_HEIGHT_PX = (279.4 - 2 * 12) / 25.4 * 96


def open_design(page, design, path="", more=""):
    page.goto(f"/design/{path}?d={to_token(design)}{more}")


def design_in_address(page):
    expect(page.locator("#design-form[data-state=fresh]")).to_be_attached()
    return from_token(parse_qs(urlsplit(page.evaluate("location.href")).query)["d"][0])


def field(page, label):
    return page.locator("#design-form").get_by_label(label, exact=True)


def test_builds_the_m1_from_a_blank_form(page, assert_accessible):
    page.goto("/design/")
    field(page, "Tech level").select_option("8")
    field(page, "Suspension").select_option("tracks")
    field(page, "Sloping").select_option("very_advanced")
    field(page, "Discharger").select_option("smoke")
    field(page, "Main weapon").select_option("hvap_smoothbore")
    field(page, "Fire control").select_option("2")
    typed = {"Name": "M-1 Abrams", "Tons": "53", "Layers": "5", "Discharger rounds": "10", "Rounds": "40"}
    for label, text in typed.items():
        field(page, label).fill(text)
    for row in range(2):
        page.get_by_role("button", name="Add a secondary weapon").click()
        field(page, "Ammunition").nth(row).fill("400")
    field(page, "Worked from inside").last.check()
    sensors = ("Active IR", "Light intensifier", "Laser designator")
    for label in ("Double power", *sensors, "Medium-range multiband", "Counter-ECM", "NBC shields"):
        page.get_by_label(label).first.check()

    assert design_in_address(page) == M1
    expect(page.locator("#ticker")).to_have_text("53.000 of 53 t Cr2,327,860 Legal")
    # The rival panel follows with a request of its own, and is faded until the reply.
    rival = page.locator(".rival-slot form")
    expect(rival.locator("[name=d]")).to_have_value(page.input_value("#design-token"))
    expect(page.locator("#rival-results:not([data-stale])")).to_be_attached()
    assert_accessible(page)


def test_typing_survives_slow_replies_and_bad_entries(page):
    open_design(page, M1)
    held = []
    page.route("**/design/update/", lambda route: held.append(route), times=1)
    rounds = field(page, "Rounds")
    rounds.fill("1")
    while not held:
        page.wait_for_timeout(20)
    page.keyboard.type(",000")
    held[0].continue_()
    assert design_in_address(page).main_weapon.rounds == 1000
    expect(rounds).to_be_focused()
    expect(rounds).to_have_value("1,000")

    page.keyboard.type("x")
    expect(rounds).to_have_accessible_description(re.compile("whole number"))
    expect(page.locator("#unreadable")).to_contain_text("stale")
    expect(page.locator("#weight")).to_contain_text("72.200")
    page.keyboard.press("Backspace")
    expect(page.locator("#unreadable")).to_be_hidden()
    page.get_by_role("button", name="Undo").click()
    assert design_in_address(page) == M1


def test_fixes_undo_back_and_reload(page):
    open_design(page, M1, more="&keep=me")
    field(page, "Tech level").select_option("7")
    lowered = design_in_address(page)
    assert lowered == M1.but(tech_level=7)
    expect(page.locator("#computer")).to_contain_class("flagged")
    page.get_by_role("button", name="Remove the laser designator: saves Cr5,000").click()
    fixed = design_in_address(page)
    assert fixed == lowered.but(sensors=["active_ir", "light_intensifier"])

    page.go_back()
    expect(page.get_by_label("Laser designator").first).to_be_checked()
    assert design_in_address(page) == lowered
    page.get_by_role("button", name="Undo").click()
    assert design_in_address(page) == fixed
    page.get_by_role("button", name="Undo").click()
    assert design_in_address(page) == lowered
    page.get_by_role("button", name="Redo").click()
    assert design_in_address(page) == fixed

    page.get_by_role("button", name="Remove", exact=True).first.click()
    design_in_address(page)
    page.reload()
    expect(field(page, "Worked from inside")).to_be_checked()
    assert "keep=me" in page.url


def test_on_a_phone_opens_a_file_and_fits_the_hull(new_page, assert_accessible):
    page = new_page(width=390, insecure=True, color_scheme="dark")
    page.goto("/design/")

    def choose(text):
        file = {"name": "design.json", "mimeType": "application/json", "buffer": text.encode("utf-16")}
        page.get_by_label("Open a design file").set_input_files(file)

    choose(write_design(M1).replace('"tons": 53', '"tons": 530'))
    expect(page.locator("#open-refusal")).to_contain_text("tons: must be at most 200")
    with page.expect_navigation():
        choose(write_design(example("mastiff")))
    field(page, "Fit the hull").check()
    expect(field(page, "Tons")).to_have_value("28")
    field(page, "Layers").fill("8")
    expect(page.locator("#no-hull")).to_contain_text("109%")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert_accessible(page)


def test_a_fix_is_one_keystroke_from_the_form(page):
    open_design(page, M1)
    layers = page.locator('[name="armor.layers"]')
    layers.press("ArrowUp")
    expect(page.locator(".verdict")).to_have_text("1 problem")
    for keys in ("Control+Enter", "Enter"):
        page.keyboard.press(keys)
    expect(page.locator(".verdict")).to_have_text("Legal")
    page.keyboard.press("Control+Enter")
    expect(layers).to_be_focused()


def test_a_message_is_not_left_behind_the_totals_on_a_phone(new_page):
    page = new_page(width=390)
    open_design(page, M1)
    layers = page.locator('[name="armor.layers"]')
    box = layers.bounding_box()
    page.set_viewport_size({"width": 390, "height": int(box["y"] + box["height"]) + 90})
    layers.fill("five")
    expect(page.locator(".invalid-feedback")).to_be_visible()
    page.wait_for_function(
        """() => document.querySelector(".invalid-feedback").getBoundingClientRect().bottom
                 <= document.getElementById("ticker").getBoundingClientRect().top"""
    )


def test_the_fullest_design_survives_the_page_and_runs_on_to_more_sheets(page):
    fullest = fullest_design().but(credit=["Ann"])
    open_design(page, fullest)
    field(page, "Passengers").fill("19")
    assert design_in_address(page) == fullest.but(passengers=19)
    page.get_by_role("button", name="Undo").click()
    assert design_in_address(page) == fullest
    open_design(page, fullest, "sheet/")
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) > 1


def test_an_ordinary_design_prints_on_one_sheet(page):
    open_design(page, M1, "sheet/")
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format="Letter"))) == 1
    page.emulate_media(media="print")
    designs = [*map(example, EXAMPLES), *(starter(role, level) for role in ROLES for level in (6, 11, 15))]
    sheets = "".join(map(record_sheet, designs))
    page.evaluate("html => document.querySelector('.record-sheet').outerHTML = html", sheets)
    heights = page.locator(".record-sheet").evaluate_all("sheets => sheets.map(sheet => sheet.offsetHeight)")
    assert max(heights) <= LETTER_HEIGHT_PX


WAYS_OUT = ("Share", "Record sheet", "Find a builder")


def way_out(page, name):
    return page.get_by_role("link", name=name)


@pytest.mark.parametrize("trouble", ["blank name", "lost reply"])
def test_nothing_is_copied_or_opened_from_an_old_design(page, trouble):
    open_design(page, M1)
    downloads = []
    page.on("download", lambda download: downloads.append(download))
    if trouble == "lost reply":
        page.route("**/design/update/", lambda route: route.abort())
    field(page, "Name").fill("" if trouble == "blank name" else "Changed")
    expect(page.locator("#designer")).to_contain_class("stale")
    for name in WAYS_OUT:
        way_out(page, name).dispatch_event("click")
        expect(page.locator("#trouble-banner")).to_contain_text("Not done")
        page.locator("[data-trouble-text]").evaluate("text => text.replaceChildren()")
    assert (urlsplit(page.url).path, downloads) == ("/design/", [])
    expect(page.get_by_role("dialog")).to_be_hidden()

    if trouble == "lost reply":
        page.unroute("**/design/update/")
        page.evaluate("dispatchEvent(new Event('online'))")
        assert design_in_address(page).name == "Changed"
        expect(page.locator("#unanswered")).to_be_hidden()


@pytest.mark.parametrize("name", WAYS_OUT)
def test_a_way_out_waits_for_a_late_reply(new_page, name):
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    open_design(page, M1)
    held = []
    page.route("**/design/update/", lambda route: held.append(route))
    field(page, "Name").fill("Changed")
    way_out(page, name).click()
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    if name == "Share":
        with page.expect_download() as download:
            page.get_by_role("link", name="Design file").click()
        assert read_design(download.value.path().read_bytes()).name == "Changed"
        page.get_by_role("button", name="Copy link").click()
        expect(page.locator("#copy-link")).to_have_text("Copied")
        page.goto("/design/?" + urlsplit(page.evaluate("navigator.clipboard.readText()")).query)
    else:
        page.wait_for_url(lambda url: urlsplit(url).path != "/design/")
    expect(page.locator("main")).to_contain_text("Changed")


def test_a_double_tap_applies_one_fix(new_page):
    page = new_page(width=390, has_touch=True)
    open_design(page, M1.but(tech_level=7))
    fix = page.locator("[data-fix]").first
    fix.scroll_into_view_if_needed()
    box = fix.bounding_box()
    # The second tap lands after the reply has put another fix under the finger, however busy the machine.
    page.evaluate(
        """([x, y]) => {
            const tap = () => document.elementFromPoint(x, y).dispatchEvent(
                new MouseEvent("click", {bubbles: true, detail: 1, clientX: x, clientY: y}));
            const later = window.setTimeout;
            window.setTimeout = (work, ms, ...rest) => later(work, ms === 450 ? 60_000 : ms, ...rest);
            tap();
            return new Promise(done => document.body.addEventListener("design-changed", () => done(tap())));
        }""",
        [box["x"] + 40, box["y"] + 10],
    )
    design_in_address(page)
    page.get_by_role("button", name="Undo").dispatch_event("click")
    assert design_in_address(page) == M1.but(tech_level=7)


def test_the_form_outlasts_the_reset_that_webkit_makes_on_back(page):
    page.goto("/design/")
    field(page, "Name").fill("Kept")
    field(page, "Suspension").select_option("wheels")
    page.get_by_role("button", name="Add a secondary weapon").click()
    field(page, "Ammunition").fill("400")
    before = design_in_address(page)
    page.evaluate("dispatchEvent(new Event('pagehide')); document.getElementById('design-form').reset()")
    field(page, "Passengers").fill("2")
    assert design_in_address(page) == before.but(passengers=2)


def test_the_role_buttons_use_the_forms_tech_level(page):
    page.goto("/design/")
    field(page, "Tech level").select_option("13")
    page.get_by_role("button", name="APC").click()
    expect(field(page, "Name")).to_have_value("TL13 APC")


def test_the_armor_figures_are_in_view_on_a_phone_while_armor_is_edited(new_page):
    page = new_page(width=390, height=420)
    open_design(page, M1)
    for label in ("Discharger rounds", "Layers"):
        field(page, label).evaluate("field => field.scrollIntoView()")
        expect(page.locator("#armor-readout")).to_be_in_viewport(ratio=1)
    field(page, "Layers").fill("4")
    expect(page.locator("#armor-readout")).to_have_text("front 44 · oblique 33 · side 22 · rear 11 · top 11")
    expect(page.locator("#armor-readout")).to_be_in_viewport(ratio=1)
