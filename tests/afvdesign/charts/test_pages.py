"""A design from another club, with no stored rule set, on the pages that show designs."""

import csv
import io

from django.test import Client
from playwright.sync_api import expect

from afvdesign.designer.values import to_values
from afvdesign.library import saving
from afvdesign.library.changes import changes_between
from afvdesign.library.saving import Draft
from afvdesign.rules.charts.file import charts_from_json
from afvdesign.rules.charts.house import house_charts
from afvdesign.rules.design.evaluation import evaluate
from afvdesign.rules.design.file import read_design, write_design
from afvdesign.rules.design.link import rules_token, to_token
from tests.afvdesign.charts.test_designs import LONG_MASTIFF, MASTIFF
from tests.afvdesign.designer.test_browser import design_in_address, field
from tests.support.house_rules import stored
from tests.support.rule_sets import THURSDAY, THURSDAY_FILE


def test_an_added_gun_is_picked_in_the_designer(page, assert_accessible):
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(f"/design/?rules={rules_token(THURSDAY)}")
    page.locator("#start-tl").select_option("6")
    page.get_by_role("button", name="Tank", exact=True).click()
    expect(page.locator("#house-figures")).to_contain_text("price Cr25,000 (printed Cr20,000)")
    field(page, "Main weapon").select_option(label="Long gun †")
    expect(page.locator("#performance")).to_contain_text("45 to 1.2 km")
    expect(page.locator("#house-figures")).to_contain_text("copied from the heavy turret gun")
    field(page, "Layers").fill("9")
    page.locator("[data-fix]").last.click()
    design = design_in_address(page)
    assert (design.charts, design.main_weapon.type) == (THURSDAY, "long_gun")
    assert_accessible(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.get_by_role("link", name="Record sheet").click()
    expect(page.locator(".record-sheet header")).to_contain_text("† Thursday rules")


def test_damaged_rules_get_a_message(client, db):
    reply = client.post("/design/update/", to_values(LONG_MASTIFF) | {"rules": "1abc"})
    assert "The house rules on this page cannot be read" in reply.text
    for address in ("/design/?rules=1abc", "/design/start/?tl=8&role=tank&rules=1abc"):
        assert client.get(address).status_code == 400


def test_the_json_route_lists_the_house_figures(client):
    file = write_design(MASTIFF.under(THURSDAY))
    reply = client.post("/api/v1/designs/evaluate", file, content_type="application/json").json()
    assert (reply["cost"], reply["rules"]) == (evaluate(MASTIFF).cost + 5_000, "Thursday rules")
    assert reply["house_figures"] == [
        {"path": "main_weapons.heavy_turret_gun.cost", "value": 25_000, "printed": 20_000}
    ]


def test_the_library_lists_finds_compares_and_exports_it(member):
    client = Client()
    client.force_login(member)
    plain = saving.create(member, Draft(MASTIFF.but(name="Plain")))
    long = saving.create(member, Draft(LONG_MASTIFF.but(name="Lanky")))
    for query in ("rules=house", "q=long+gun+thursday", "rules=house&view=table"):
        listed = client.get(f"/library/?{query}").text
        assert "Long gun" in listed and "†&nbsp;Thursday rules" in listed and "Plain" not in listed
    assert "Lanky" not in client.get("/library/?rules=printed").text
    assert "ROF 3 (original 4)" in client.get(long.get_absolute_url()).text

    both = f"id={plain.pk}&id={long.pk}"
    rows = {row.label: row for row in client.get(f"/library/compare/?{both}").context["sections"]["Figures"]}
    assert rows["Rate of fire"].cells == [("4",), ("3†",)] and not rows["Crew"].differs
    table = csv.DictReader(io.StringIO(client.get(f"/library/export/?{both}&format=csv").getvalue().decode()))
    assert [row["House rules"] for row in table] == ["", "Thursday rules"]
    assert b"House rules" not in client.get(f"/library/export/?id={plain.pk}&format=csv").getvalue()
    assert read_design(client.get(f"/library/export/?id={long.pk}").getvalue()).charts == THURSDAY


def test_the_history_tells_of_a_change_of_rules():
    def told(before, after):
        return dict(changes_between(Draft(MASTIFF.under(before)), Draft(MASTIFF.under(after))))

    assert told(MASTIFF.charts, THURSDAY) == {
        "Rules": "none → Thursday rules",
        "House figures": "added Heavy turret gun: price Cr25,000 (printed Cr20,000)",
    }
    revised = charts_from_json(THURSDAY_FILE | {"paint": {"cost_per_ton": 1}})
    assert told(THURSDAY, revised) == {"Rules": "another revision, with the same figures for this vehicle"}


def test_a_quote_has_the_house_price_and_the_printed_one(client, db):
    quote = client.get(f"/procurement/?d={to_token(MASTIFF.under(THURSDAY))}").text
    printed = evaluate(MASTIFF).cost
    assert f"Cr{printed + 5_000:,}" in quote and f"each would cost Cr{printed:,}" in quote


def test_a_printed_design_is_quoted_under_the_clubs_default_unless_it_is_left_as_it_is(client, member):
    def price(design, **more):
        return client.get("/procurement/", {"d": to_token(design), **more}).context["quote"].price

    printed = evaluate(MASTIFF).cost
    assert 'name="as_printed"' not in client.get("/procurement/").text
    stored(member, house_charts("Dear", {}, {"main_weapons.heavy_turret_gun.cost": 35_000}), default=True)
    assert "not under Dear" in client.get("/procurement/").text
    assert (price(MASTIFF), price(MASTIFF, as_printed="on")) == (printed + 15_000, printed)
    assert price(MASTIFF.under(THURSDAY)) == printed + 5_000


def test_the_weapon_filter_has_the_added_guns_of_designs_that_are_in_sight(client, member):
    saving.create(member, Draft(MASTIFF.but(name="Plain")))
    saving.create(member, Draft(LONG_MASTIFF.but(name="Lanky"), "private"))
    assert "Long gun" not in client.get("/library/").text
    client.force_login(member)
    listed = client.get("/library/?weapon=long_gun").text
    assert "Long gun †</option>" in listed and "Lanky" in listed and "Plain" not in listed
