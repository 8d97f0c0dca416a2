"""A picker lists each vehicle at the price that its page will use."""

import html
import re

import pytest
from playwright.sync_api import expect

from afvdesign.library import saving
from afvdesign.rules.design.examples import example
from afvdesign.rules.design.link import rules_token, to_token
from combat.rosters import ledger
from tests.afvdesign.house_rules.helpers import as_member, thursday
from tests.combat.battles.setup.drafts import Draft, words
from tests.support.house_rules import stored
from tests.support.pages import at
from tests.support.rule_sets import THURSDAY

pytestmark = pytest.mark.django_db
MASTIFF = example("mastiff")
# Its 35 tons of hull cost Cr200 a ton more, or Cr100 less.
DEARER, CHEAPER = thursday(hull__cost_per_ton=1200), thursday(hull__cost_per_ton=900)
AS_PRINTED, UNDER_DEARER = "Cr566,260", "Cr573,260 † Thursday rules"
UNDER_CHEAPER = "Cr562,760 † Thursday rules"


def shelved(owner, design=MASTIFF):
    return saving.create(owner, saving.Draft(design, "club"))


def listed(client, page, vehicle):
    """Its price in the page's first list, which that list's search box must give too."""
    label = re.search(f'<option value="{vehicle.pk}"[^>]*>{vehicle.name} .*?\\), (.*?)<', page.text)[1]
    finder = html.unescape(re.search(r'hx-get="(/library/search/.*?)"', page.text)[1])
    if follows := re.search(r'data-follows="(\w+)" data-drawn-for="(.*?)"', page.text):
        finder += f"&{follows[1]}={follows[2]}"
    assert words(client.get(f"{finder}&q={vehicle.name}")).endswith(label)
    return label


def test_a_purchase_is_listed_as_it_is_bought(member):
    stored(member, DEARER, default=True)
    client, plain, own = (
        as_member(member),
        shelved(member),
        shelved(member, MASTIFF.but(name="Own", rules=CHEAPER)),
    )
    unit = ledger.create(member, "Hammers", funds=10_000_000)
    for address in (at("procurement:index"), at("procurement:sector"), at("rosters:buy", unit.pk)):
        page, ticked = client.get(address), client.get(address, {"as_printed": "on"})
        assert [listed(client, page, each) for each in (plain, own)] == [UNDER_DEARER, UNDER_CHEAPER]
        assert [listed(client, ticked, each) for each in (plain, own)] == [AS_PRINTED, UNDER_CHEAPER]


def test_the_odds_lab_lists_under_the_rules_chosen(member):
    stored(member, DEARER, default=True)
    client, own = as_member(member), shelved(member, MASTIFF.under(CHEAPER))
    for page in ("index", "quick", "search"):
        assert listed(client, client.get(at(f"odds:{page}")), own) == UNDER_DEARER
        assert listed(client, client.get(at(f"odds:{page}"), {"rules": "printed"}), own) == AS_PRINTED
    assert listed(client, client.get(at("odds:index"), {"rules": "made"}), own) == UNDER_CHEAPER
    assert listed(client, client.get(at("odds:rival_panel"), {"d": to_token(MASTIFF)}), own) == AS_PRINTED


def test_rules_that_only_a_link_carries_price_the_list_too(member):
    client, plain = as_member(member), shelved(member)
    link = {"first_design": to_token(MASTIFF.under(CHEAPER))}
    carried = re.search(r"carried-\w+", client.get(at("odds:index"), link).text)[0]
    assert listed(client, client.get(at("odds:index"), link | {"rules": carried}), plain) == UNDER_CHEAPER


def test_legality_follows_and_a_weapon_that_the_rules_lack_keeps_its_price(member):
    client = as_member(member)
    shelved(member)
    long = shelved(member, MASTIFF.but(name="Long", rules=THURSDAY, main_weapon={"type": "long_gun"}))
    under = rules_token(thursday(main_weapons__heavy_turret_gun__tech_level=7))
    assert "illegal" in client.get(at("find_vehicles"), {"q": "Mastiff", "under": under}).text
    assert f"Cr{long.cost:,} †" in client.get(at("find_vehicles"), {"listed": long.pk, "under": ""}).text


def test_a_set_up_lists_and_previews_a_vehicle_as_rebuilt(member):
    stored(member, DEARER, default=True)
    client, plain = as_member(member), shelved(member)
    draft = Draft(client)
    assert listed(client, draft.page(), plain) == UNDER_DEARER
    chosen = {"add-vehicle": plain.pk, "add-count": 1, "add-platoon": "a", "add-rating": 7}
    preview = words(client.post(at("battles:preview_units", draft.battle.pk), chosen))
    assert "Cr573,260 These are its figures once it is rebuilt" in preview


def test_the_search_keeps_private_designs_and_members_rules_to_their_own(member, other_member, client):
    secret, revision = saving.create(member, saving.Draft(MASTIFF, "private")), stored(member, DEARER)
    address = at("find_vehicles")
    assert "Mastiff" not in as_member(other_member).get(address, {"listed": f"{secret.pk},x"}).text
    for asked in ({"rules": revision.pk}, {"under": "damaged"}):
        assert client.get(address, asked).status_code == 404


def test_the_prices_follow_a_change_of_rules(page, sign_in, member):
    stored(member, DEARER, default=True)
    plain = shelved(member)
    sign_in(page, member)
    page.goto(at("procurement:index"))
    option = page.locator(f'.vehicle-picker option[value="{plain.pk}"]').last
    page.get_by_label("Search the whole library").fill("mastiff")
    expect(page.get_by_role("button", name="Mastiff")).to_contain_text(UNDER_DEARER)
    page.get_by_label("Buy it as printed").check()
    expect(option).to_contain_text(AS_PRINTED)
    expect(page.get_by_role("button", name="Mastiff")).to_contain_text(AS_PRINTED)
    page.goto(at("odds:search"))
    expect(option).to_contain_text(UNDER_DEARER)
    page.get_by_label("Rules", exact=True).select_option("printed")
    expect(option).to_contain_text(AS_PRINTED)
