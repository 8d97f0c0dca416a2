"""A set-up's one rule set, and the pages that a battle under house rules leads to."""

import re

import pytest
from playwright.sync_api import expect

from afvdesign.library import saving
from afvdesign.rules.charts import PRINTED
from afvdesign.rules.charts.file import charts_from_json
from afvdesign.rules.charts.house import house_charts
from afvdesign.rules.design.examples import example
from afvdesign.rules.design.link import to_token
from combat.battles.storage import drafts
from combat.models.battles import Battle
from tests.combat.battles.setup.drafts import Draft, words
from tests.support.house_rules import stored
from tests.support.pages import at
from tests.support.rule_sets import THURSDAY_FILE

CLUB = charts_from_json(THURSDAY_FILE | {"to_hit": {"hull_down": -3}, "options": {"effect_roll": "1d6"}})
GUN_TANK = example("mastiff").but(name="Gun tank", main_weapon={"type": "heavy_turret_gun", "rounds": 20})
LONG_TANK = GUN_TANK.but(name="Long tank", rules=CLUB, main_weapon={"type": "long_gun", "rounds": 10})


def saved(member, design):
    return saving.create(member, saving.Draft(design, "public"))


def button(draft, name):
    return re.search(f'name="{name}" value="(\\w+)"', draft.page().text)[1]


def test_a_set_up_starts_under_the_clubs_default_and_a_ready_scenario_does_not(referee, member):
    stored(member, CLUB, default=True)
    draft = Draft(referee)
    assert (draft.setup.charts, draft.setup.options.effect_roll) == (CLUB, "1d6")
    assert "Long gun (house)" in words(draft.page(tool="stat-line"))
    ready = Draft(referee, at("battles:scenario", "crossroads"), how="edit")
    assert ready.setup.charts == PRINTED


def test_without_house_rules_there_is_nothing_to_choose(draft):
    assert "Fought under" not in words(draft.page())


def test_a_misfit_is_named_and_stops_the_start_until_it_is_rebuilt(referee, member):
    stored(member, CLUB, default=True)
    draft, vehicle = Draft(referee), saved(member, GUN_TANK)
    added = draft.add("vehicles", vehicle=vehicle.pk)
    assert f"its price (Cr{vehicle.cost + 5_000:,}, not Cr{vehicle.cost:,}) differs." in words(added)
    draft.add(platoon="b", weapon="long_gun")
    assert "Gun tank does not fit" in words(draft.start())
    assert "house price" in words(draft.press("change_forces", rebuild=button(draft, "rebuild")))
    assert "House rules: Thursday rules" in words(draft.start())
    vehicle.refresh_from_db()
    assert vehicle.design == GUN_TANK


def test_a_newer_revision_changes_neither_a_set_up_nor_its_pack(referee, member):
    stored(member, CLUB, default=True)
    draft = Draft(referee)
    for side in "ab":
        draft.add(platoon=side, weapon="long_gun")
    stored(member, house_charts(CLUB.name, {}, {"to_hit.hull_down": -9}), default=True)
    assert draft.setup.charts == CLUB
    pack = words(referee.get(at("battles:pack", draft.battle.pk)))
    assert "Target hull down −3†" in pack and "† A house figure, from “Thursday rules”." in pack
    # Effective range is 5+, and 8+ against a target that is hull down.
    assert "Long gun (house)" in pack and "1,200 m 24 cm 45 5+ 0 5+ 8+† 6+ 5+" in pack


def test_the_referee_chooses_other_rules_and_nobody_else_can(referee, member, cast):
    revision, draft = stored(member, CLUB), Draft(referee)
    assert "not here" in words(draft.press("choose_rules", rules="999"))
    assert "press Use these rules" in words(draft.press("start", rules=revision.pk))
    assert cast.admitted(at("battles:choose_rules", draft.battle.pk), {"rules": revision.pk}) == set()
    assert draft.setup.charts == PRINTED
    draft.press("choose_rules", rules=revision.pk)
    assert draft.setup.charts == CLUB


def test_a_trial_and_a_surprise_are_under_house_rules(referee, member):
    design = example("m1-abrams").but(rules=CLUB, main_weapon={"type": "long_gun", "rounds": 20})
    referee.post(at("battles:try_design"), {"d": to_token(design)})
    stored(member, CLUB, default=True)
    referee.post(at("battles:surprise"), {"tech_level": 8, "size": 4, "level": "recruit", "set_up": "1"})
    setups = [drafts.setup_of(battle) for battle in Battle.objects.all()]
    assert [(each.charts, each.options.effect_roll) for each in setups] == [(CLUB, "1d6")] * 2


@pytest.mark.browser
def test_from_a_vehicle_of_other_rules_to_a_battle_under_them(new_page, sign_in, member, assert_accessible):
    page, long_tank, gun_tank = new_page(width=390), saved(member, LONG_TANK), saved(member, GUN_TANK)
    sign_in(page, member)
    page.goto(at("battles:new"))
    page.locator("main").get_by_role("button").first.click()
    for vehicle in (long_tank, gun_tank):
        page.locator("[name=add-vehicle]").select_option(str(vehicle.pk))
        page.locator("#workbench").get_by_role("button", name="Add them").click()
        expect(page.locator("#forces")).to_contain_text(f"4 × {vehicle.name}")
    expect(page.locator("#misfits")).to_contain_text("there is no Long gun")
    assert_accessible(page)
    page.get_by_role("button", name="Fight under “Thursday rules”").click()
    page.get_by_role("button", name="Rebuild it: Gun tank").click()
    expect(page.locator("#misfits")).to_have_count(0)
    page.locator("#start-battle").click()
    with page.expect_popup() as reference:
        page.locator("#house-rules").click()
    expect(reference.value.locator("#hull-down")).to_contain_text("−3 (house rule)")


def test_two_revisions_of_one_rule_set_are_told_apart(referee, member):
    stored(member, house_charts(CLUB.name, {}, {"main_weapons.heavy_turret_gun.cost": 1}), default=True)
    said = words(Draft(referee).add("vehicles", vehicle=saved(member, GUN_TANK.under(CLUB)).pk))
    assert "It was made under another revision of “Thursday rules”. Under this one its price" in said
    assert "Fight under its revision" in said


def test_a_game_with_the_computer_says_when_it_is_not_under_the_clubs_default(referee, member):
    assert "fought under" not in words(referee.get("/battles/play/"))
    stored(member, CLUB, default=True)
    assert "fought under the printed rules, not the club’s default" in words(referee.get("/battles/play/"))
