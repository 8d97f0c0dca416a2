"""The charts as a value, and the rule-set file."""

import json
import pickle
import tomllib
from pathlib import Path

import pytest

from afvdesign.rules.charts import PRINTED
from afvdesign.rules.charts.figures import figures, house_figures
from afvdesign.rules.charts.file import (
    RuleSet,
    charts_from_json,
    charts_to_json,
    read_rule_set,
    rule_set_from_json,
    write_rule_set,
)
from afvdesign.rules.charts.house import MalformedRules, house_charts
from hulldown.core.files import FileRefused
from tests.support.rule_sets import THURSDAY, THURSDAY_FILE, random_charts

ROOT = Path(__file__).parents[3]


def file_of(**charts):
    return {"format": "hulldown-rules/1", "name": "Ours", **charts}


def gun(key="heavy_turret_gun", **changes):
    return {"main_weapons": {key: changes}}


def test_a_new_id_copies_its_original_and_takes_its_own_figures():
    long_gun = THURSDAY.main_weapons["long_gun"]
    assert (long_gun.name, long_gun.grams, long_gun.cost, long_gun.rof) == ("Long gun", 2_800_000, 28_000, 3)
    assert (long_gun.tech_level, long_gun.gunners, long_gun.ammunition) == (6, 2, (20_000, 1_200))
    assert [band[:4] for band in THURSDAY.bands_of("long_gun")] == [
        ("Effective", 5, 1_200, 45),
        ("Long", 8, 2_400, 40),
        ("Extreme", 10, 4_500, 35),
    ]
    assert (THURSDAY.guns["heavy_turret_gun"].cost, PRINTED.guns["heavy_turret_gun"].cost) == (25_000, 20_000)
    assert "long_gun" not in PRINTED.weapons
    assert charts_to_json(THURSDAY) == THURSDAY_FILE


def test_a_copy_follows_the_changes_to_its_original_unless_it_has_its_own():
    weapons = {"twin": {"like": "chain_gun", "rof": 2}, "chain_gun": {"cost": 1, "rof": 5}}
    charts = charts_from_json(file_of(main_weapons=weapons))
    assert (charts.guns["twin"].name, charts.guns["twin"].cost, charts.guns["twin"].rof) == ("Twin", 1, 2)
    assert charts_from_json(charts_to_json(charts)).guns["twin"].rof == 2


def test_one_figure_stands_for_all_three_of_an_energy_gun():
    plasma = charts_from_json(file_of(**gun("plasma_a", kg=900, rof=[1, 2, 3]))).guns["plasma_a"]
    assert [(plasma.grams_at(level), plasma.rof_at(level)) for level in (10, 11, 15)] == [
        (900_000, 1),
        (900_000, 2),
        (900_000, 3),
    ]


def test_figures_equal_to_the_print_are_no_differences():
    assert house_charts("Same", {}, {path: each.value for path, each in figures(PRINTED).items()}) is PRINTED
    assert rule_set_from_json(file_of(**gun(cost=20000.0), sensors={})) == RuleSet("Ours", PRINTED)


def test_charts_are_equal_by_name_and_differences_whatever_the_order_of_keys():
    shuffled = charts_from_json(json.loads(json.dumps(THURSDAY_FILE, sort_keys=True)))
    assert shuffled == THURSDAY and hash(shuffled) == hash(THURSDAY)
    renamed = charts_from_json(THURSDAY_FILE | {"name": "Friday"})
    assert renamed != THURSDAY and renamed.same_figures(THURSDAY) and not THURSDAY.same_figures(PRINTED)
    with pytest.raises(TypeError):
        PRINTED.sensors["active_ir"] = None


@pytest.mark.parametrize("seed", range(6))
def test_a_rule_set_survives_its_file_and_a_worker_process(seed):
    charts = random_charts(seed)
    rule_set = RuleSet(charts.name, charts, {"hull.cost_per_ton": "Steel is dear.", "sensors": "Ünïcode"})
    for copy in (read_rule_set(write_rule_set(rule_set).encode()), pickle.loads(pickle.dumps(rule_set))):
        assert copy == rule_set
        assert copy.charts.weapons == charts.weapons and copy.charts.speeds == charts.speeds
    assert all(figures(charts)[path].value == value for path, value in charts.changes.items())


def test_the_listing_tells_house_figures_and_doubtful_ones():
    (price,) = house_figures(THURSDAY, "main_weapons.heavy_turret_gun")
    assert (price.table, price.row, price.label) == ("Main weapons", "Heavy turret gun", "Price")
    assert (price.in_words(price.value), price.in_words(price.printed)) == ("Cr25,000", "Cr20,000")
    assert THURSDAY.is_house("main_weapons.long_gun.gunners")
    assert not THURSDAY.is_house("main_weapons.heavy_turret_gun.kg") and not THURSDAY.is_house("sensors")
    listed = figures(PRINTED)
    assert listed["power_plant.secondary_turret_percent"].spec.basis == "guess"
    assert listed["main_weapons.mrl.range_m"].spec.basis == "outside"
    assert listed["main_weapons.chain_gun.cost"].spec.basis == ""
    assert len({(each.table, each.row, each.label) for each in listed.values()}) == len(listed)
    files = [*ROOT.glob("afvdesign/rulings/*.toml"), *ROOT.glob("combat/rulings/*.toml")]
    rulings = {ruling["key"] for file in files for ruling in tomllib.loads(file.read_text())["ruling"]}
    assert {each.spec.ruling for each in listed.values()} - {""} <= rulings


HEAVY = "main_weapons.heavy_turret_gun"
IMPOSSIBLE = [
    (gun(kg=-1), f"{HEAVY}.kg: must be at least 0"),
    (gun(kg=0.0001), f"{HEAVY}.kg: must have 3 decimal places at most"),
    (gun(kg=10**400), f"{HEAVY}.kg: must be at most 200,000"),
    (gun(kg=[1, 2, 3]), f"{HEAVY}.kg: must be a number"),
    (gun(cost="25000"), f"{HEAVY}.cost: must be a whole number"),
    (gun(cost=True), f"{HEAVY}.cost: must be a whole number"),
    (gun(cost=None), f"{HEAVY}.cost: must be a whole number"),
    (gun(rof=0), f"{HEAVY}.rof: must be at least 1"),
    (gun(rof=500), f"{HEAVY}.rof: must be at most 20"),
    (gun(round_kg=0), f"{HEAVY}.round_kg: must be at least 0.001"),
    (gun(costs=1), f"{HEAVY}.costs: is not something that a rule set can change (perhaps cost)"),
    (gun(kind="laser"), f"{HEAVY}.kind: is not something"),
    (gun(bands=[[2500, 40], [2000, 35], [4000, 30]]), f"{HEAVY}.bands.0.0: is out of order"),
    (gun(bands=[[1000, 40], [2000, 35], [2000, 30]]), f"{HEAVY}.bands.2.0: is out of order"),
    (gun(bands=[[1000, 40]]), f"{HEAVY}.bands: must be a list of three bands"),
    (gun(bands=[1000, 2000, 4000]), f"{HEAVY}.bands.0: must be a limit in meters and a penetration"),
    (gun(like="chain_gun"), f"{HEAVY}.like: is only for a weapon with a new id"),
    (gun(name="chain GUN"), f"{HEAVY}.name: is the name of another weapon"),
    (gun("long_gun", like="heavy_gun"), "long_gun.like: must be the id of a printed weapon (perhaps heavy_"),
    (gun("long_gun", like=[]), "long_gun.like: must be the id of a printed weapon"),
    (gun("long_gun", like="autocannon"), "long_gun.like: names one of the secondary_weapons"),
    (gun("long_gun", cost=1), "main_weapons.long_gun: is not a printed weapon"),
    (gun("Long.Gun", like="chain_gun"), "main_weapons.Long.Gun: must be an id of up to 40"),
    (gun("none", like="chain_gun"), "main_weapons.none: is an id that is already in use"),
    (gun("autocannon", cost=1), "main_weapons.autocannon: belongs under secondary_weapons"),
    (gun("meson_accelerator", bands=[[50, 1], [60, 0], [70, 0]]), "bands.0.1: must be 0"),
    ({"main_weapons": {f"gun_{n}": {"like": "mrl"} for n in range(21)}}, "may add 20 weapons at most"),
    ({"main_weapons": []}, "main_weapons: must be an object"),
    ({"armor": {"tl6_7": {"percent": 0}}}, "armor.tl6_7.percent: must be at least 1"),
    ({"armor": {"tl6_7": {"cost_per_ton": 150}}}, "cost_per_ton: must be a multiple of 100"),
    ({"categories": {"light": {"max_tons": 45}}}, "categories.light.max_tons: is out of order"),
    ({"suspensions": {"wheels": {"max_tons": 61}}}, "speeds.wheels.heavy.road: must be at least 5"),
    ({"speeds": {"anti_gravity": {"light": {"noe": 900}}}}, "anti_gravity.light.noe: is out of order"),
    ({"losses": {"0": 90}}, "losses.0: is out of order"),
    ({"options": {"effect_roll": "3d6"}}, "options.effect_roll: must be one of 2d6, 1d6"),
    ({"name": " "}, "name: must not be blank"),
    ({"name": "x" * 61}, "name: must be at most 60 characters"),
    ({"format": "hulldown-design/1"}, 'format: must be "hulldown-rules/1"'),
    ({"reasons": {"hull.colour": "Why not"}}, "reasons.hull.colour: is not the path of a figure"),
    ({"reasons": {"hull": "x" * 201}}, "reasons.hull: must be at most 200 characters"),
]


@pytest.mark.parametrize(("charts", "message"), IMPOSSIBLE, ids=[message for _, message in IMPOSSIBLE])
def test_an_impossible_figure_is_refused_with_its_field_named(charts, message):
    with pytest.raises(MalformedRules) as refusal:
        read_rule_set(json.dumps(file_of(**charts)).encode())
    assert message in str(refusal.value)


def test_an_oversized_file_is_refused():
    with pytest.raises(FileRefused, match="larger than the limit"):
        read_rule_set(json.dumps(file_of(name="x" * 2**20)).encode())


def test_the_manual_names_every_key_and_its_example_is_read():
    page = (ROOT / "docs/rules-file.md").read_text()
    keys = {key for path in figures(PRINTED) for key in (path.split(".")[0], path.split(".")[-1])}
    by_rule = {*vars(PRINTED.options)}
    assert {
        key for key in keys - by_rule if not key.lstrip("-").isdigit() and f"`{key}`" not in page
    } == set()
    assert read_rule_set(page.split("```json")[1].split("```")[0].encode()).charts == THURSDAY
