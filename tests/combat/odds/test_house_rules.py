"""The footing on which the odds lab sets designs of different rule sets, and the reference under one."""

import pytest

from afvdesign.library import saving
from afvdesign.rules.charts import PRINTED
from afvdesign.rules.charts.house import house_charts
from afvdesign.rules.design.examples import example
from afvdesign.rules.design.file import design_to_json
from afvdesign.rules.design.link import rules_token, to_token
from afvdesign.rules.fixes.refit import starter_under
from combat.learn.charts import charts_by_title
from combat.learn.parts import SECTIONS
from combat.models.odds import DesignSearch
from combat.rules.odds.footing import all_under, as_made
from combat.rules.odds.search.brief import Brief
from tests.combat.battles.setup.drafts import words
from tests.support.house_rules import stored
from tests.support.pages import at
from tests.support.rule_sets import THURSDAY, random_charts

TANK = example("mastiff").but(
    name="Tank",
    main_weapon={"type": "heavy_turret_gun", "rounds": 20},
    computer=0,
    sensors=[],
    modifications=["battle_display"],
)
TARGET = TANK.but(name="Target", main_weapon=None, armor={"layers": 0})
KEEN = house_charts(
    "Keen",
    {},
    {"to_hit.battle_display": 1, "main_weapons.heavy_turret_gun.rof": 1, "options.effect_roll": "1d6"},
)
OTHER = house_charts("Other", {}, {"to_hit.battle_display": -2})


def duel(client, first, second, **more):
    query = {"first_design": to_token(first), "second_design": to_token(second), "range_m": 500}
    return client.get(at("odds:index"), query | more)


# One shot that needs 5, less the battle display, and destroys what it hits.
@pytest.mark.parametrize(("rules", "wins"), [(KEEN, "11/12"), (PRINTED, "11/12"), (OTHER, "35/36")])
def test_each_keeps_its_figures_and_two_house_sets_fall_back_on_the_printed_modifiers(
    client, db, rules, wins
):
    sides = {"first": design_to_json(TANK.under(KEEN)), "second": design_to_json(TARGET.under(rules))}
    body = sides | {"range_m": 500, "first_aspect": "front", "second_aspect": "front"}
    assert (
        client.post("/api/v1/duels/odds", body, content_type="application/json").json()["first_wins"] == wins
    )


def test_the_match_up_states_its_footing_and_takes_the_rule_sets_options(client, db):
    page = duel(client, TANK.under(KEEN), TARGET)
    assert "Tank under “Keen”; Target under the printed rules" in words(page)
    assert "Battle display (house rule)" in words(page) and "Heavy turret gun (house)" in words(page)
    assert page.context["form"].duel.options.effect_roll == "1d6"
    assert (
        duel(client, TANK.under(KEEN), TARGET, effect_roll="2d6").context["form"].duel.options.effect_roll
        == "2d6"
    )
    assert 'id="footing"' not in duel(client, TANK, TARGET).text


def test_under_the_clubs_default_both_are_worked_out_afresh_and_the_link_carries_it(client, member):
    revision = stored(member, KEEN, default=True)
    page = duel(client, TANK, TARGET)
    assert "Tank was made under the printed rules, and is worked out afresh." in words(page)
    fought, link = (
        page.context["form"].duel,
        at("odds:index") + "?" + page.context["form"].shared_query(with_private=False),
    )
    assert (fought.first.profile.weapons[0].rof, fought.charts) == (1, KEEN)
    assert f"rules={revision.pk}" in page.context["form"].query()
    stored(member, OTHER, default=True)
    assert client.get(link).context["form"].duel == fought


def test_the_league_and_the_search_are_under_one_rule_set(client, member, shelf, idle_worker):
    long_gun = TANK.but(name="Long", rules=THURSDAY, main_weapon={"type": "long_gun", "rounds": 9})
    tank, _ = (saving.create(member, saving.Draft(design, "public")) for design in (TANK, long_gun))
    assert "Long is left out: there is no Long gun under the printed rules" in words(
        client.get(at("odds:league"))
    )
    stored(member, THURSDAY, default=True)
    page = client.get(at("odds:league"))
    costs = {each.vehicle.name: each.cost for each in page.context["standings"]}
    assert "Long" in costs and costs["Tank"] == tank.cost + 5_000
    client.post(at("odds:search"), {"rival_1": tank.pk})
    brief = Brief.model_validate_json(DesignSearch.objects.get().brief)
    assert brief.charts == brief.rivals[0].charts == THURSDAY


def test_the_abstract_battle_is_under_the_clubs_default(client, member):
    stored(member, house_charts("Bloody", {}, {"losses.9": 75}), default=True)
    assert "75†" in words(client.get(at("rosters:abstract")))
    assert "75" not in words(client.get(at("rosters:abstract"), {"rules": "printed"}))


def test_the_reference_shows_the_clubs_rules_or_those_of_its_address(client, member):
    stored(member, THURSDAY, default=True)
    usual, printed, keen = (
        words(client.get(at("learn:rules"), {"rules": rules})) for rules in ("", "printed", rules_token(KEEN))
    )
    assert "Heavy turret gun 6 2.5 Cr25,000† 4" in usual and "Long gun† 6 2.8 Cr28,000 3" in usual
    assert "†" not in printed and "Long gun" not in printed
    assert "A battle display adds 1 (house rule) more" in keen and "Long gun" not in keen
    assert "?rules=printed#" in client.get(at("learn:terms")).text
    assert client.get(at("learn:rules"), {"rules": "nonsense"}).status_code == 400


def test_the_parts_on_offer_are_those_of_the_designs_rules(client, db):
    page = words(client.get(at("learn:parts"), {"section": "weapons", "d": to_token(TANK.under(THURSDAY))}))
    assert "Long gun, 40 rounds (house)" in page and "Penetration 45 within 1.2 km" in page
    assert "Medium turret gun, 40 rounds (house)" not in page


@pytest.mark.parametrize("seed", range(3))
def test_random_rules_never_break_the_reference_or_the_parts(client, db, seed):
    charts = random_charts(seed)
    assert list(charts_by_title(charts)) == list(charts_by_title(PRINTED))
    design = to_token(starter_under("tank", 9 + seed, charts))
    for section in SECTIONS:
        assert client.get(at("learn:parts"), {"section": section, "d": design}).status_code == 200
    assert client.get(at("learn:rules"), {"rules": rules_token(charts)}).status_code == 200


def test_the_footing_tells_revisions_apart_and_names_what_becomes_illegal():
    heavier = house_charts("Keen", {}, {"main_weapons.heavy_turret_gun.kg": 30_000})
    assert all_under(heavier, [example("mastiff").under(KEEN)]).words.endswith(
        "another revision of “Keen”, and is worked out afresh. That makes Mastiff illegal."
    )
    assert "Tank under “Keen”; Target under another revision of “Keen”" in (
        as_made([TANK.under(KEEN), TARGET.under(heavier)]).words
    )


def test_a_house_price_is_marked_in_the_league_and_the_search(client, member):
    stored(member, house_charts("Cheap", {}, {"main_weapons.heavy_turret_gun.cost": 1}), default=True)
    tank, unchanged = (
        saving.create(member, saving.Draft(design, "public"))
        for design in (TANK, TANK.but(main_weapon={"type": "light_turret_gun", "rounds": 20}))
    )
    league = words(client.get(at("odds:league")))
    assert f"{tank.cost - 19_999:,}†" in league and f"{unchanged.cost:,} " in league
    page = client.post(at("odds:search"), {"rival_1": tank.pk, "tech_level": 6}, follow=True)
    heavy = [each for each in page.context["best_first"] if "Heavy turret gun" in each.summary]
    assert heavy and all(f"{each.point.cost:,}†" in words(page) for each in heavy)


def test_a_house_throw_and_house_armor_are_marked_in_a_duel(client, db):
    ours = house_charts("Ours", {}, {"throws.0": 6, "armor.tl6_7.points": 7})
    armored = TANK.but(name="Armored", rules=ours, armor={"layers": 2})
    page = words(duel(client, armored, TANK.but(armor={"layers": 2})))
    assert "6+ At this range (house rule)" in page
    assert "against armor 14 (house):" in page and "against armor 12:" in page
    assert "range (house rule)" not in words(duel(client, armored, armored, range_m=1500))
