"""Four properties of every form, on every page in the one list of pages.

1. After any run of changes a live page equals its address loaded afresh, and no other field has changed.
2. Nothing is copied, printed or downloaded while the results are behind the form.
3. A request that is sent twice does its work once, and an older tab does not overwrite a newer save.
4. Leaving a page and coming back keeps your place.

FORM_SEED=N tries other runs of changes.
"""

import os
import re
from random import Random
from urllib.parse import urlsplit

import pytest
from django.conf import settings
from django.db import connection
from django.urls import resolve
from playwright.sync_api import TimeoutError as Timeout
from playwright.sync_api import expect

from tests.support.every_page import AREAS, founder
from tests.support.forms import (
    FIELDS,
    database_put_back,
    edit,
    open_page,
    stored_rows,
    unfold,
    usable_fields,
    values_on,
)
from tests.support.pages import at, settle

pytestmark = pytest.mark.skipif(connection.vendor != "sqlite", reason="copies the database between forms")

CHANGES_IN_A_RUN = 6
LIVE_FORMS = "main form[data-live]"
USES_RESULTS = "[data-needs-fresh], [data-copy], [data-print], a[data-keep-query]"
POSTING_BUTTONS = (
    "main :is(form:is([method=post], [hx-post]):not([data-live]) button:not([type=button]), "
    "button:is([hx-post], [formmethod=post])):enabled"
)
# A page without these has no such button, and is not worth opening to look for one.
MAY_POST = re.compile(r"""method=["']?post|hx-post|hx-trigger="(load|every)""", re.IGNORECASE)
WATCH_EXPORTS = """
    window.exported = [];
    window.print = () => exported.push("printed");
    document.execCommand = () => exported.push("copied");
    if (navigator.clipboard) navigator.clipboard.writeText = async () => exported.push("copied");
"""
_RESULTS = """() => [...document.querySelectorAll("form[data-live=shows]")].map(form => {
    const results = document.querySelector(form.getAttribute("hx-target")).cloneNode(true);
    for (const unseen of results.querySelectorAll("script, textarea, .invalid-feedback")) unseen.remove();
    return results.textContent.replace(/\\s+/g, "");
})"""


@pytest.fixture(params=AREAS)
def area(request, page, client, sign_in):
    """The area's pages, in a browser that is signed in as the admin."""
    admin = founder(client)
    sign_in(page, admin)
    page.on("dialog", lambda dialog: dialog.accept())
    module = AREAS[request.param]
    module.addresses = module.pages(client, admin)
    sources = {a: client.get(a, follow=True).text.partition("<main")[2] for a in module.addresses}
    module.live_addresses = [a for a, source in sources.items() if "data-live=" in source]
    module.posting_addresses = [a for a, source in sources.items() if MAY_POST.search(source)]
    return module


def route_of(address):
    return resolve(urlsplit(address).path).view_name


def seeded(address):
    return Random(f"{route_of(address)} {os.environ.get('FORM_SEED', '')}")


def shown(page):
    return values_on(page), page.evaluate(_RESULTS)


def difference(one, other):
    (fields, results), (other_fields, other_results) = one, other
    if fields != other_fields:
        return {
            n: (fields.get(n), other_fields.get(n))
            for n in fields | other_fields
            if fields.get(n) != other_fields.get(n)
        }
    first, second = "".join(results), "".join(other_results)
    start = next((i for i, (a, b) in enumerate(zip(first, second, strict=False)) if a != b), 0)
    return first != second and (first[start : start + 80], second[start : start + 80])


def make_changes(page, address, follows, faults):
    """Leaves every form valid. `follows` maps a field to those that the user expects it to change."""
    random = seeded(address)
    for _ in range(CHANGES_IN_A_RUN):
        fields = usable_fields(page.locator(LIVE_FORMS))
        if not fields:
            return
        before, was_at = values_on(page), page.url
        name = edit(random.choice(fields), random)
        settle(page)
        after = values_on(page)
        allowed = [found for field, found in follows.items() if re.fullmatch(field, name)]
        faults += [
            f"{address}: changing {name} changed {other} from {before[other]} to {after.get(other)}"
            for other in before
            if other != name
            and before[other] != after.get(other)
            and page.locator(f'[name="{other}"]').count()
            and not any(re.fullmatch(pattern, other) for pattern in allowed)
        ]
        if page.locator("[data-state=invalid]").count():
            open_page(page, was_at)


def test_a_live_page_equals_itself_loaded_afresh_and_after_back(area, page):
    faults = []
    for address in area.live_addresses:
        open_page(page, address)
        make_changes(page, address, getattr(area, "FOLLOWS", {}).get(route_of(address), {}), faults)
        live, was_at = shown(page), page.url
        # Any other page will do, and the footer's own are long ones.
        way_out = page.locator(".site-footer a").first
        way_out.evaluate("(link, address) => link.href = address", at("aids:index"))
        way_out.click()
        page.wait_for_url(at("aids:index"))
        page.go_back()
        unfold(page)
        if found := difference(live, shown(page)):
            faults.append(f"{address} differs after Back: {found}")
        page.goto("about:blank")
        open_page(page, was_at)
        if found := difference(live, shown(page)):
            faults.append(f"{address} differs when loaded afresh as {was_at}: {found}")
    assert not faults, "\n".join(faults)


def test_nothing_uses_results_that_are_behind_the_form(area, page):
    page.add_init_script(WATCH_EXPORTS)
    page.on("download", lambda download: pytest.fail(f"{download.url} was downloaded"))
    for address in area.live_addresses:
        open_page(page, address)
        fields = usable_fields(
            page.locator(LIVE_FORMS),
            f":is({FIELDS}):not([type=radio], [data-not-live] *, [data-not-live])[name]",
        )
        if not fields:
            continue
        was_at = page.url
        page.route("**", lambda route: route.abort())
        edit(fields[0], seeded(address))
        expect(page.locator("[data-state=lost]").first, address).to_be_attached()
        expect(
            page.get_by_text(re.compile(r"^\s*Saved\.?\s*$")).locator("visible=true"), address
        ).to_have_count(0)
        for control in page.locator(USES_RESULTS).locator("visible=true").all()[:8]:
            if control.get_attribute("data-needs-fresh"):
                continue
            page.locator("[data-trouble-text]").evaluate("text => text.replaceChildren()")
            control.evaluate("control => control.click()")
            expect(page.locator("#trouble-banner"), address).to_be_visible()
            expect(page.locator("#trouble-banner"), address).to_contain_text(
                re.compile("Not done|No connection")
            )
        assert (page.evaluate("exported"), page.url) == ([], was_at)
        page.unroute("**")
        page.evaluate("dispatchEvent(new Event('online'))")
        expect(page.locator("[data-state=lost], [data-state=waiting]"), address).to_have_count(0)


def each_kind_of_button(page, addresses):
    """One of each, with its page open: the later rows of a list have buttons like the first's."""
    tried = set()
    describe = """buttons => buttons.map(b => b.checkVisibility() && [
        b.getAttribute("hx-post") ?? b.getAttribute("formaction") ?? b.form.getAttribute("hx-post")
            ?? b.form.getAttribute("action") ?? "",
        b.name, b.value.replace(/[0-9]+/g, ""),
    ])"""
    for address in addresses:
        open_page(page, address)
        for place, found in enumerate(page.locator(POSTING_BUTTONS).evaluate_all(describe)):
            kind = found and (route_of(found[0] if found[0].startswith("/") else address), *found[1:])
            if kind and kind not in tried:
                tried.add(kind)
                # Putting the database back leaves the page.
                if page.url == "about:blank":
                    open_page(page, address)
                yield address, place


def form_of(button):
    return button.locator("xpath=ancestor::form")


def fill_in_blanks(button, random):
    for field in usable_fields(form_of(button), f":is({FIELDS})[required]"):
        if field.get_attribute("type") == "password":
            field.fill("tracks and turrets")
        elif not field.input_value():
            edit(field, random)


def press(page, button):
    """Gives the reply, or None if the page itself would not send the form."""
    settle(page)
    try:
        with page.expect_response(lambda reply: reply.request.method == "POST", timeout=4000) as reply:
            button.evaluate("button => button.click()")
    except Timeout:
        return None
    return reply.value


def press_and_arrive(page, button):
    """Going elsewhere while the reply's page is still loading can hang the browser."""
    page.evaluate("document.documentElement.dataset.pressed = ''")
    reply = press(page, button)
    if reply and reply.request.is_navigation_request() and "content-disposition" not in reply.headers:
        expect(page.locator("html[data-pressed]")).to_have_count(0)
        page.wait_for_load_state()


def test_a_request_that_is_sent_twice_does_its_work_once(area, page):
    faults, replies = [], []

    def send_twice(route):
        if route.request.method != "POST" or replies:
            return route.fallback()
        # As when the first reply is lost, the second request comes with the cookies of the first.
        headers = route.request.all_headers()
        for _ in range(2):
            reply = route.fetch(max_redirects=0, headers=headers)
            rows = stored_rows()
            for member in rows["core_member"]:
                del member["last_login"]
            replies.append((reply.status, reply.headers.get("location"), rows))
        return route.fulfill(response=reply)

    for address, place in each_kind_of_button(page, area.posting_addresses):
        with database_put_back(page):
            button = page.locator(POSTING_BUTTONS).nth(place)
            label = f"{address}, {button.text_content().strip()!r}"
            fill_in_blanks(button, seeded(address))
            settle(page)
            replies.clear()
            page.route("**", send_twice)
            press(page, button)
            page.unroute_all(behavior="wait")
        # A new password ends the old session on purpose, so its repeat is asked to sign in.
        if replies and route_of(address) != "members:account":
            (*first, rows), (*second, rows_after) = replies
            if first != second:
                faults.append(f"{label} answered {first} and then {second}")
            faults += [f"{label} changed {table} again" for table in rows if rows[table] != rows_after[table]]
    assert not faults, "\n".join(faults)


def test_an_older_tab_does_not_overwrite_a_newer_save(area, page):
    faults, words = [], ":is(input[type=text], textarea)[name]"
    older = page.context.new_page()
    older.on("dialog", lambda dialog: dialog.accept())
    for address, place in each_kind_of_button(page, area.posting_addresses):
        button = page.locator(POSTING_BUTTONS).nth(place)
        stored = [f for f in usable_fields(form_of(button), words) if re.match(r"\D", f.input_value())]
        if not stored:
            continue
        name = stored[0].get_attribute("name")
        with database_put_back(page):
            open_page(older, address)
            stored[0].fill("Newer")
            press_and_arrive(page, button)
            page.goto("about:blank")
            open_page(page, address)
            if values_on(page).get(name) != ["Newer"]:
                continue
            press_and_arrive(older, older.locator(POSTING_BUTTONS).nth(place))
            page.reload()
            if values_on(page).get(name) != ["Newer"]:
                faults.append(f"{address}: an older tab overwrote {name}")
    assert not faults, "\n".join(faults)


def test_no_template_has_a_way_of_its_own():
    """Otherwise the tests above would pass over its forms."""
    own_way = re.compile(r'{% csrf_token %}|hx-trigger="[^"]*\b(input|keyup|change)\b')
    # Neither has results to keep in step: one looks vehicles up, and the other sends a chosen file.
    not_live_forms = ("afvdesign/library/picker.html", "afvdesign/designer/start.html")
    everything = (settings.ASSET_ROOT / "templates").rglob("*.*")
    templates = [path for path in everything if not path.as_posix().endswith(not_live_forms)]
    assert [t.name for t in templates if t.suffix != ".html" or own_way.search(t.read_text("utf-8"))] == []
