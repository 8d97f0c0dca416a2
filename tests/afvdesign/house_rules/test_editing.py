"""Typing on the charts of a draft."""

import pytest

from afvdesign.house_rules.places import CHARTS, rulings_with_figures
from afvdesign.models import HouseRules
from afvdesign.rules.charts import PRINTED
from afvdesign.rules.charts.figures import figures
from hulldown.core.rulings import sections
from tests.afvdesign.house_rules.helpers import GUN, Tab, as_member, draft_of, save, start
from tests.support.house_rules import stored
from tests.support.pages import at
from tests.support.rule_sets import THURSDAY, random_charts

pytestmark = pytest.mark.django_db


@pytest.fixture
def mine(member):
    return as_member(member)


@pytest.fixture
def pk(mine):
    return start(mine)


def add(client, pk, like, name):
    return client.post(at("house_rules:add_weapon", pk), {"like": like, "name": name})


@pytest.mark.parametrize("seed", [3, 5])
def test_any_rule_set_can_be_typed_in_from_the_boxes_that_show_it(mine, member, seed):
    charts = random_charts(seed)
    source = stored(member, charts)
    copy = start(mine, "Copy", rules=source.pk)
    shown = {}
    for chart in CHARTS:
        tab = Tab(mine, copy, chart.key)
        boxes = {name: text for name, text in tab.boxes.items() if name in figures(charts)}
        assert not boxes.keys() & shown.keys()
        shown |= boxes
        assert tab.type({}) == {}
    assert shown.keys() == figures(charts).keys()
    for path, figure in figures(charts).items():
        assert figure.value == (
            float(shown[path].replace(",", "")) if figure.kind == "number" else shown[path]
        )
    assert draft_of(member, copy).charts.same_figures(charts)


def test_the_manuals_rule_set_is_made_on_the_pages(mine, member, pk):
    tab = Tab(mine, pk, "main-weapons")
    assert tab.type({f"{GUN}.cost": "Cr25k", f"why.{GUN}": " Too  cheap "}) == {}
    assert tab.notes == {f"{GUN}.cost": "printed 20,000"}
    assert add(mine, pk, "heavy_turret_gun", "Long gun").url == at("house_rules:chart", pk, "weapon-long_gun")
    typed = {"kg": "2800", "cost": "28,000", "rof": "3", "round_cost": "120", "bands.0.0": "1.2 km"}
    typed |= {
        "bands.0.1": "45",
        "bands.1.0": "2400",
        "bands.1.1": "40",
        "bands.2.0": "4500",
        "bands.2.1": "35",
    }
    tab = Tab(mine, pk, "weapon-long_gun")
    assert tab.type({f"main_weapons.long_gun.{key}": text for key, text in typed.items()}) == {}
    assert tab.notes["main_weapons.long_gun.rof"] == "original 4"
    assert save(mine, pk).status_code == 302
    saved = HouseRules.objects.get().latest().rule_set
    assert (saved.charts, saved.reasons) == (THURSDAY, {GUN: "Too cheap"})


@pytest.mark.parametrize(
    ("chart", "box", "text", "said"),
    [
        ("main-weapons", f"{GUN}.kg", "-5", "Enter at least 0."),
        ("main-weapons", f"{GUN}.kg", "1.00001", "3 decimal places"),
        ("main-weapons", f"{GUN}.cost", "9" * 12, "Enter at most Cr1,000,000,000."),
        ("main-weapons", f"{GUN}.rof", "lots", "Enter a whole number"),
        ("main-weapons", f"{GUN}.name", "chain GUN", "the name of another weapon"),
        ("main-weapons", f"why.{GUN}", "x" * 201, "at most 200 characters"),
        ("main-weapons", f"why.{GUN}", "a\x01b", "control characters"),
        ("ranges", f"{GUN}.bands.1.0", "900", "more than 1,000 m"),
        ("suspension", "suspensions.wheels.max_tons", "100", "First go to “Speeds”"),
        ("options", "options.effect_roll", "3d6", "valid choice"),
    ],
)
def test_an_impossible_figure_is_refused_at_its_box(mine, member, pk, chart, box, text, said):
    errors = Tab(mine, pk, chart).type({box: text})
    assert list(errors) == [box] and said in errors[box]
    assert draft_of(member, pk).charts is PRINTED


def test_other_rows_are_kept_beside_a_fault_and_its_own_row_once_it_is_mended(mine, member, pk):
    tab = Tab(mine, pk, "ranges")
    assert tab.type({f"{GUN}.bands.0.0": "2500", f"{GUN}.bands.0.1": "44"})
    assert len(tab.type({"missile_ranges.7.penetration": "41", "missile_ranges.8.penetration": "x"})) == 2
    assert draft_of(member, pk).charts.changes == {"missile_ranges.7.penetration": 41}
    assert tab.type({f"{GUN}.bands.1.0": "3000", "missile_ranges.8.penetration": "46"}) == {}
    assert draft_of(member, pk).charts.weapons["heavy_turret_gun"].bands == (
        (2500, 44),
        (3000, 35),
        (4000, 30),
    )


def test_an_emptied_box_is_the_printed_figure_and_its_reason_is_not_saved(mine, member, pk):
    tab = Tab(mine, pk, "power")
    tab.type(
        {"power_plant.secondary_turret_percent": "2", "why.power_plant.secondary_turret_percent": "Ours"}
    )
    assert tab.notes == {"power_plant.secondary_turret_percent": "guessed 1"}
    tab.type({"power_plant.secondary_turret_percent": ""})
    assert (tab.notes, tab.boxes["power_plant.secondary_turret_percent"]) == ({}, "")
    save(mine, pk)
    saved = HouseRules.objects.get().latest().rule_set
    assert (saved.charts, saved.reasons) == (PRINTED, {})


def test_two_tabs_keep_each_others_figures(mine, member, pk):
    first, second = (Tab(mine, pk, "computers") for _ in range(2))
    assert first.type({"computers.1.cost": "111"}) == second.type({"computers.2.cost": "222"}) == {}
    assert second.boxes["computers.1.cost"] == "111"
    assert "“222”" in first.type({"computers.2.cost": "333"})["computers.2.cost"]
    assert draft_of(member, pk).charts.changes == {"computers.1.cost": 111, "computers.2.cost": 222}


def test_a_copy_follows_its_original_on_the_page_until_it_is_given_its_own_figure(mine, member, pk):
    add(mine, pk, "heavy_turret_gun", "Twin")
    tab, twin = Tab(mine, pk, "main-weapons"), "main_weapons.twin.cost"
    tab.type({f"{GUN}.cost": "21000"})
    assert tab.boxes[twin] == "21,000"
    assert tab.type({twin: "500"}) == tab.type({f"{GUN}.cost": "22000"}) == {}
    assert draft_of(member, pk).charts.weapons["twin"].cost == 500


def test_a_tab_that_shows_a_removed_weapon_says_that_it_is_not_saved(mine, member, pk):
    add(mine, pk, "autocannon", "Pom-pom")
    tab = Tab(mine, pk, "secondary-weapons")
    tab.type({"why.secondary_weapons.pom_pom": "Fun"})
    mine.post(at("house_rules:remove_weapon", pk), {"weapon": "pom_pom"})
    assert "Reload" in tab.type({"secondary_weapons.pom_pom.cost": "1"})["__all__"]
    assert (draft_of(member, pk).charts, draft_of(member, pk).reasons) == (PRINTED, {})


@pytest.mark.parametrize("name", ["88 mm", "None", "大砲", "Mrl!", "<b>Bertha</b>"])
def test_a_weapon_can_be_called_anything(mine, member, pk, name):
    page = mine.get(add(mine, pk, "field_howitzer", name).url)
    charts = draft_of(member, pk).charts
    assert [charts.weapons[key].name for key in charts.added] == [name]
    assert page.status_code == 200 and "<b>Bertha" not in page.text


def test_a_copy_of_a_copy_has_its_figures(mine, member):
    pk = stored(member, THURSDAY).house_rules_id
    add(mine, pk, "long_gun", "Longer gun")
    longer = draft_of(member, pk).charts.weapons["longer_gun"]
    assert (longer.like, longer.cost, longer.bands[2]) == ("heavy_turret_gun", 28_000, (4500, 35))


def test_a_weapon_is_refused_with_its_name_kept(mine, pk):
    refused = add(mine, pk, "chain_gun", "Plasma A gun")
    assert refused.status_code == 422 and 'value="Plasma A gun"' in refused.text
    assert "name of another weapon" in refused.context["form"].errors["name"][0]
    assert all(add(mine, pk, "chain_gun", f"Gun {n}").status_code == 302 for n in range(20))
    assert "may add 20 weapons" in add(mine, pk, "chain_gun", "One more").text


def test_use_our_own_leads_from_each_doubtful_figures_ruling_to_its_box(mine, pk):
    bases = {ruling.key: ruling.basis for section in sections() for ruling in section.rulings}
    keys = rulings_with_figures().keys()
    assert keys >= {"secondary-figures", "artillery-figures", "abstract-matrix", "mountains", "ranging-gear"}
    assert {bases[key] for key in keys} == {"guess", "outside"}
    rulings, reference = (mine.get(at(name)).text for name in ("rulings", "learn:rules"))
    assert rulings.count(">Use our own<") == len(keys)
    assert at("house_rules:our_own", "artillery-figures") in reference
    pages = {}
    for key in keys:
        address, _, box = mine.get(at("house_rules:our_own", key)).url.partition("#")
        chart = address.partition("?")[0]
        assert f'id="{box}"' in (pages.get(chart) or pages.setdefault(chart, mine.get(address).text))
        assert figures(PRINTED)[box].spec.ruling == key
    assert mine.get(at("house_rules:our_own", "line-of-sight")).status_code == 404


def test_use_our_own_starts_a_copy_of_the_default_for_a_member_with_no_rule_set(mine, member, admin):
    stored(admin, THURSDAY, default=True, reasons={GUN: "Too cheap"})
    address = at("house_rules:our_own", "ranging-gear")
    assert mine.get(address).status_code == 200
    assert mine.post(address, {"name": "Mine"}).url.endswith("#modifications.ranging_gear.cost")
    copy = draft_of(member, HouseRules.objects.get(owner=member).pk)
    assert copy.charts.same_figures(THURSDAY) and (copy.charts.name, copy.reasons) == (
        "Mine",
        {GUN: "Too cheap"},
    )


def test_a_figure_may_be_typed_with_its_own_unit_and_no_other(mine, member, pk):
    gun = "secondary_weapons.light_machinegun"
    Tab(mine, pk, "secondary-weapons").type(
        {f"{gun}.kg": "6.5 Kg", f"{gun}.round_cost": "Cr1.5", f"{gun}.round_kg": "30 g"}
    )
    read = draft_of(member, pk).charts.weapons["light_machinegun"]
    assert (read.kg, read.round_cost, read.round_kg) == (6.5, 1.5, 0.025)


def test_the_losses_of_an_abstract_battle_are_reached_from_their_own_ruling(mine, pk):
    page = mine.get(at("house_rules:our_own", "abstract-matrix"), follow=True).text
    assert 'name="losses.9"' in page and 'name="firing_matrix.platoon.0"' in page
