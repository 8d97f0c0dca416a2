import pytest
from playwright.sync_api import expect

from afvdesign.rules.charts import PRINTED
from afvdesign.rules.design import MAX_COUNT, new_design
from afvdesign.rules.design.examples import ARTICLE_VEHICLES, example
from afvdesign.rules.design.link import to_token
from combat.learn.first_design import STEPS, bare_hull
from combat.learn.offers import Workbench
from combat.learn.parts import SECTIONS
from tests.support.pages import settle

PLAIN = new_design(name="Plain", tech_level=8, tons=20, suspension="tracks", armor={"layers": 2})


def offer_of(design, section, name, fit=False):
    shelves = SECTIONS[section](Workbench(design, fit=fit))
    return next(offer for _, offers in shelves for offer in offers if offer.name.startswith(name))


@pytest.mark.parametrize(
    ("section", "name", "weight", "price", "effect"),
    [
        # 8% of 20 t, at Cr12,000 a ton. Three layers of 8; 12 + 15 - 24 is 3, which does nothing.
        ("armor", "One more layer", "+1.6 t", "+Cr19,200", "stops every shot of penetration 15"),
        # 2.5 t, 40 rounds of 20 kg and two seats. Cr20,000, and Cr100 a round.
        ("weapons", "Heavy turret gun", "+4.3 t", "+Cr24,000", "40 within 1 km, 35 within 2 km"),
        # 15% + 6% in place of 20% + 8%. Cr3,000 + Cr120,000 in place of Cr6,000 + Cr160,000.
        ("hull", "Wheels", "−1.4 t", "−Cr43,000", "Road 120 kph"),
        ("electronics", "Mk 2", "+1 t", "+Cr900,000", "+2 to hit"),
        ("electronics", "Active IR", "+15 kg", "+Cr3,000", "+2 to sight a vehicle at night, and +1 in smoke"),
    ],
)  # fmt: skip
def test_a_part_is_priced_for_the_design_in_hand(section, name, weight, price, effect):
    offer = offer_of(PLAIN, section, name)
    assert (offer.weight, offer.price, offer.breaks) == (weight, price, ())
    assert effect in offer.effect


def test_a_part_says_what_it_would_do_to_the_hull():
    # 45% of the hull and 1 t fit in 5 t. With 4.3 t more, 5.3 / 0.55 is 9.6.
    assert offer_of(PLAIN, "weapons", "Heavy turret gun", fit=True).room == "The hull becomes 10 tons."
    assert offer_of(PLAIN.but(tons=8), "weapons", "Heavy turret gun").room == "Leaves it 900 kg overweight."


def test_a_part_ahead_of_its_time_says_so_even_in_place_of_another():
    assert "TL12" in offer_of(PLAIN.but(main_weapon={"type": "plasma_a"}), "weapons", "Fusion X").breaks[0]


@pytest.mark.django_db
@pytest.mark.parametrize("section", SECTIONS)
def test_any_design_has_its_parts_listed(client, section):
    full = PLAIN.but(
        tech_level=6,
        tons=200,
        armor={"layers": MAX_COUNT, "ablative_layers": MAX_COUNT},
        **dict.fromkeys(("passengers", "mine_strips", "fixed_missiles"), MAX_COUNT),
    )
    for design in (full, *map(example, ARTICLE_VEHICLES)):
        assert "data-fix" in client.get("/rules/parts/", {"section": section, "d": to_token(design)}).text
    assert client.get("/rules/parts/", {"section": section, "d": "torn"}).status_code == 400


def test_every_way_through_the_first_design_ends_in_an_armed_and_legal_tank():
    designs = [bare_hull(PRINTED)]
    for step in STEPS:
        offered = [step.offers(Workbench(design, fit=True)) for design in designs]
        assert all(len(offers) > 1 for offers in offered)
        designs = [offer.after.design for offers in offered for offer in offers]
    for design in designs:
        finished = Workbench(design, fit=False).now
        assert design.main_weapon and design.armor.layers and finished.legal and not finished.warnings


def test_a_newcomer_designs_a_tank_changes_a_part_and_takes_it_into_battle(new_page, assert_accessible):
    page = new_page(width=390)
    page.goto("/first-design/")
    for choice in ("HVAP smoothbore", "Mk 1 computer", "Wheels", "Medium"):
        page.get_by_role("link", name=choice).click()
    finished = page.url

    page.get_by_role("link", name="Name it").click()
    page.get_by_label("Name", exact=True).fill("Ferret")
    page.locator("[data-parts=electronics]").click()
    part = page.get_by_role("dialog").get_by_role("button", name="Mk 2 computer")
    expect(part).to_contain_text("same weight · +Cr700,000")
    assert_accessible(page)
    part.click()
    settle(page)
    expect(page.get_by_label("Fire control")).to_have_value("2")
    page.get_by_text("Tech level", exact=True).click(position={"x": 10, "y": 10})
    expect(page.get_by_role("dialog")).to_contain_text("TL: tech level")
    page.keyboard.press("Escape")
    expect(page.get_by_label("Name", exact=True)).to_have_value("Ferret")

    page.goto(finished)
    page.get_by_role("button", name="Try it in battle").click()
    expect(page.locator("h1")).to_contain_text("My first tank on trial")
