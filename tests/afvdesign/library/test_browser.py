import re

from playwright.sync_api import expect

from afvdesign.library import builtin, picker, saving
from afvdesign.library.saving import Draft
from afvdesign.models import Vehicle
from afvdesign.rules.design.file import read_design, write_design
from hulldown.core.models import Invite
from tests.afvdesign.library.helpers import MASTIFF
from tests.conftest import PASSWORD
from tests.support.pages import settle


def rename(page, name):
    page.locator("#design-form [name=name]").fill(name)


def design_as_visitor(page, name):
    page.goto("/design/")
    rename(page, name)
    expect(page).to_have_title(re.compile(name))


def test_a_visitor_signs_in_saves_and_meets_another_tabs_save(page, member, assert_accessible):
    design_as_visitor(page, "Écureuil 🐿")
    page.get_by_role("link", name="Sign in to save").click()
    page.locator("[name=username]").fill("member")
    page.locator("[name=password]").fill(PASSWORD)
    page.keyboard.press("Enter")
    page.get_by_label("Tags").fill("scout")
    page.get_by_role("button", name="Save to the library").click()
    expect(page.get_by_text("Saved to the library.")).to_be_visible()
    vehicle = Vehicle.objects.get()
    assert (vehicle.name, vehicle.tags) == ("Écureuil 🐿", ("scout",))

    # Saving at once after a keystroke saves that keystroke too, and a reload stays on the same vehicle.
    rename(page, "Second")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page).to_have_url(re.compile("revision=2"))
    assert Vehicle.objects.get().name == "Second"
    page.reload()

    saving.revise(vehicle, Draft(MASTIFF), member, made_from=2)
    rename(page, "Stale tab")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("Name: “Mastiff” → “Stale tab”")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Keep both").click()
    expect(page.get_by_text("Saved as a variant")).to_be_visible()
    assert sorted(Vehicle.objects.values_list("name", flat=True)) == ["Mastiff", "Stale tab"]

    page.locator("#design-form [name=tons]").fill("lots")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("Not done: correct the marked field")).to_be_visible()


def test_a_visitor_who_joins_by_invite_still_has_the_design(new_page, admin):
    page = new_page(width=390, insecure=True)
    design_as_visitor(page, "First try")
    page.goto(f"/club/join/{Invite.objects.create().token}/")
    page.locator("[name=username]").fill("Newcomer")
    for box in page.locator("[type=password]").all():
        box.fill(PASSWORD)
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Open that design").click()
    expect(page.locator("#design-form [name=name]")).to_have_value("First try")


def test_browsing_in_place_and_comparing(page, member, sign_in, assert_accessible):
    builtin.load()
    sign_in(page, member)
    page.goto("/library/")
    page.get_by_label("Tick M-1 Abrams").check()
    assert_accessible(page)
    page.get_by_text("Filters", exact=True).click()
    page.get_by_label("Designer").select_option("Built in")
    page.get_by_label("Search", exact=True).press_sequentially("grav tank")
    page.get_by_text("Table", exact=True).click()
    page.get_by_role("link", name="Cost (Cr)").click()
    expect(page).to_have_url(re.compile(r"\?q=grav\+tank&designer=built-in&view=table&sort=cost$"))
    page.reload()
    two = page.locator("tbody a").filter(has_text=re.compile("Harrier|Wyvern"))
    expect(two).to_have_text(["Harrier grav tank", "Wyvern grav tank"])
    expect(page.locator("tbody a").filter(has_not_text="grav")).to_have_count(0)
    page.get_by_label("Tick Wyvern").check()
    assert_accessible(page)
    page.get_by_role("button", name="Compare").click()
    expect(page.locator("thead th a")).to_have_text(["M-1 Abrams", "Wyvern grav tank"])
    page.get_by_label("Only the rows that differ").check()
    expect(page.get_by_role("row", name="Legal")).to_be_hidden()
    expect(page.get_by_role("row", name="Tech level")).to_be_visible()
    assert_accessible(page)


def test_importing_and_printing_on_a_phone(new_page, member, sign_in, assert_accessible):
    page = new_page(width=390)
    sign_in(page, member)

    def fits():
        assert_accessible(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, page.url

    page.goto("/library/import/")
    texts = [write_design(MASTIFF.but(name=name)) for name in ("W" * 120, "<b>Two</b>")] + ["{"]
    files = [{"name": "a.json", "mimeType": "application/json", "buffer": text.encode()} for text in texts]
    page.get_by_label("Design files").set_input_files(files)
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_text("2 of 3 can be imported")).to_be_visible()
    fits()
    page.get_by_role("button", name="Import the ticked").click()
    page.get_by_role("button", name="Tick this page").click()
    fits()
    page.get_by_role("button", name="Print sheets").click()
    expect(page.get_by_role("heading", name="<b>Two</b>")).to_be_visible()
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) == 2
    page.goto(Vehicle.objects.get(name="W" * 120).get_absolute_url())
    fits()


def test_the_pickers_search_reaches_past_its_short_list(page, member, shelve, sign_in, monkeypatch):
    monkeypatch.setattr(picker, "SHORT_LIST", 1)
    oldest, _ = shelve("<i>Oldest</i>"), shelve("Newest")
    sign_in(page, member)
    page.goto("/procurement/")
    page.get_by_label("Search the whole library").fill("oldest")
    page.get_by_role("button", name="<i>Oldest</i>").click()
    expect(page.get_by_label("Vehicle", exact=True)).to_have_value(str(oldest.pk))
    expect(page).to_have_url(f"/procurement/?vehicle={oldest.pk}")


def edit(page, vehicle):
    page.goto(vehicle.get_absolute_url())
    page.get_by_role("link", name=re.compile("Edit the design|Open in the designer")).click()


def test_saved_is_never_said_beside_an_unsaved_change(page, member, shelve, sign_in):
    sign_in(page, member)
    edit(page, shelve())
    status, sharing = page.locator("[data-save-status]"), page.get_by_label("Who can see it")
    rename(page, "Second")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(status).to_have_text("Saved as revision 2.")
    sharing.select_option("private")
    expect(status).to_have_text("There are unsaved changes.")
    rename(page, "Third")
    rename(page, "Second")
    settle(page)
    expect(status).to_have_text("There are unsaved changes.")
    sharing.select_option("club")
    expect(status).to_have_text("Saved.")
    rename(page, "")
    expect(status).to_have_text("There are unsaved changes.")


def test_a_round_trip_from_the_designer_keeps_the_vehicle(page, member, other_member, shelve, sign_in):
    def there_and_back():
        page.get_by_role("link", name="Record sheet").click()
        page.get_by_role("link", name="Open in the designer").click()

    own, theirs = shelve(visibility="private"), shelve("Theirs", owner=other_member)
    sign_in(page, member)
    edit(page, own)
    for number in (2, 3):
        rename(page, f"Mark {number}")
        there_and_back()
        page.get_by_role("button", name="Save", exact=True).click()
        expect(page.get_by_text(f"Saved as revision {number}.")).to_be_visible()
    assert list(Vehicle.objects.filter(owner=member).values_list("name", "visibility")) == [
        ("Mark 3", "private")
    ]

    edit(page, theirs)
    page.get_by_label("Who can see it").select_option("private")
    there_and_back()
    page.get_by_role("button", name="Save as my variant").click()
    expect(page.get_by_text("Saved as a variant of Theirs.")).to_be_visible()
    assert theirs.variants.get().visibility == "private"


def test_the_search_outlasts_a_visit_to_a_vehicle(page):
    builtin.load()
    page.goto("/library/")
    box = page.get_by_label("Search", exact=True)
    box.fill("abrams")
    settle(page)
    # WebKit resets the form on Back.
    page.evaluate("dispatchEvent(new Event('pagehide')); document.getElementById('library-controls').reset()")
    expect(box).to_have_value("abrams")
    for go_back in (page.go_back, page.locator("main").get_by_role("link", name="Library").click):
        page.get_by_role("link", name="M-1 Abrams").click()
        expect(page.get_by_role("heading", level=1)).to_have_text("M-1 Abrams")
        go_back()
        expect(box).to_have_value("abrams")
        expect(page.locator(".library-cards h2")).to_have_text(["M-1 Abrams"])


def test_an_export_names_the_ticked_vehicle_that_it_leaves_out(page, member, other_member, shelve, sign_in):
    shelve("Stays")
    goes = shelve("Goes", owner=other_member)
    sign_in(page, member)
    page.goto("/library/")
    page.get_by_role("button", name="Tick this page").click()
    saving.revise(goes, Draft(MASTIFF.but(name="Nightshade"), "private"), other_member, made_from=1)
    page.get_by_role("button", name="Design files").click()
    expect(page.locator("main [role=alert]")).to_contain_text("not shared with you: Goes.")
    with page.expect_download() as download:
        page.get_by_role("link", name="Export the other 1 vehicle").click()
    assert read_design(download.value.path().read_bytes()).name == "Stays"
    page.get_by_role("link", name="Back to the library").click()
    expect(page.locator("[data-count]")).to_have_text("1 ticked")


def test_four_compared_vehicles_are_all_in_view_on_a_phone(new_page):
    builtin.load()
    page = new_page(width=390)
    page.goto("/library/compare/?" + "&".join(f"id={each.pk}" for each in Vehicle.objects.all()[:4]))
    last_row = page.get_by_role("row", name="Communications")
    last_row.scroll_into_view_if_needed()
    shown = [*page.locator("thead th a").all(), *last_row.locator("td").all()]
    assert len(shown) == 8
    for each in shown:
        expect(each).to_be_in_viewport(ratio=0.9)


def test_a_link_to_a_club_vehicle_leads_a_member_through_signing_in(page, member, shelve):
    address = shelve("Ours").get_absolute_url()
    page.goto(address)
    expect(page.get_by_role("heading", name="Nothing here")).to_be_visible()
    page.get_by_role("link", name="Sign in").click()
    page.locator("[name=username]").fill("member")
    page.locator("[name=password]").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Ours")).to_be_visible()
    assert "Sign in" not in page.request.get("/library/999999/").text()
