"""Designs under a rule set."""

import json
import re
from random import Random

import pytest

from afvdesign.designer.results import render_results
from afvdesign.library.saving import stored_json
from afvdesign.record_sheet import record_sheet
from afvdesign.rules.charts import PRINTED
from afvdesign.rules.charts.figures import figures
from afvdesign.rules.charts.house import COPYABLE, MalformedRules, house_charts
from afvdesign.rules.design import Design, new_design, summary
from afvdesign.rules.design.evaluation import evaluate
from afvdesign.rules.design.examples import example
from afvdesign.rules.design.file import (
    MalformedDesign,
    design_from_json,
    design_to_json,
    read_design,
    write_design,
)
from afvdesign.rules.design.house import house_notes, marked_lines, marks_of, reported
from afvdesign.rules.design.link import from_token, to_token
from afvdesign.rules.design.starters import ROLES, starter
from afvdesign.rules.drawing import draw
from afvdesign.rules.drawing.overhead import draw_overhead
from afvdesign.rules.fixes import find_fixes
from afvdesign.rules.fixes.refit import starter_under
from afvdesign.sharing import texts
from afvdesign.sharing.card import card
from tests.afvdesign.designer.strategies import fullest_design, random_design, random_designs
from tests.support.rule_sets import THURSDAY, THURSDAY_FILE, random_charts

MASTIFF = example("mastiff")
LONG_MASTIFF = MASTIFF.but(rules=THURSDAY, main_weapon={"type": "long_gun", "rounds": 60})


def test_an_empty_rule_set_changes_nothing():
    empty = {"format": "hulldown-rules/1", "name": "Nothing yet", "main_weapons": {}}
    for design in random_designs(40):
        same = design_from_json(design_to_json(design) | {"rules": empty})
        assert same == design and same.charts is PRINTED
        assert (write_design(same), to_token(same)) == (write_design(design), to_token(design))
        assert '"rules"' not in write_design(same) + stored_json(same)


def test_three_rule_sets_side_by_side():
    printed = evaluate(MASTIFF)
    for _ in range(2):
        dearer, longer = evaluate(MASTIFF.under(THURSDAY)), evaluate(LONG_MASTIFF)
        assert (dearer.cost - printed.cost, dearer.used_grams - printed.used_grams) == (5_000, 0)
        # The gun is Cr8,000 and 300 kg more, and each of 60 rounds Cr20.
        assert (longer.cost - printed.cost, longer.used_grams - printed.used_grams) == (9_200, 300_000)
        radios = house_charts("Thursday rules", {}, {"communications.medium_radio.cost": 900})
        with_radio = MASTIFF.but(communications=["medium_radio"])
        assert evaluate(with_radio.under(radios)).cost - evaluate(with_radio).cost == 700
        assert evaluate(MASTIFF) == printed


def test_a_design_carries_its_rules_in_its_file_its_link_and_the_library():
    assert json.loads(write_design(LONG_MASTIFF))["rules"] == THURSDAY_FILE
    assert read_design(write_design(LONG_MASTIFF).encode()) == LONG_MASTIFF
    assert from_token(to_token(LONG_MASTIFF)) == LONG_MASTIFF
    assert Design.model_validate_json(stored_json(LONG_MASTIFF)) == LONG_MASTIFF


def test_the_fullest_design_under_the_fullest_rules_still_fits_in_a_link():
    added = {f"{'w' * 37}_{n:02}": "plasma_a" for n in range(20)}
    charts = max(map(random_charts, range(9, 12)), key=lambda each: len(each.changes))
    values = {path: value for path, value in charts.changes.items() if "added_" not in path}
    design = fullest_design().under(house_charts("戦" * 60, added, values))
    assert len(values) > 500 and from_token(to_token(design)) == design


def test_faults_are_named_within_the_design():
    file = design_to_json(LONG_MASTIFF)
    with pytest.raises(MalformedDesign, match=r"^main_weapon\.type: must be one of"):
        design_from_json(file | {"rules": None})
    with pytest.raises(MalformedDesign, match=r"^rules\.hull\.seat_kg: must be at least 0\.$"):
        design_from_json(file | {"rules": THURSDAY_FILE | {"hull": {"seat_kg": -1}}})


def test_under_charts_that_lack_its_gun_a_design_takes_the_original():
    assert LONG_MASTIFF.weapons_not_in(PRINTED) == ["Long gun"]
    assert LONG_MASTIFF.under(PRINTED) == MASTIFF


@pytest.mark.parametrize("key", COPYABLE)
def test_a_copy_of_a_weapon_behaves_as_the_original(key):
    """The original gives up its name to the copy, so even the words are the same."""
    name, path = PRINTED.weapons[key].name, PRINTED.path_of(key)
    names = {f"{path}.name": "Superseded", f"{path.partition('.')[0]}.copy.name": name}
    charts, rng = house_charts("Copied", {"copy": key}, names), Random(key)

    def copied(design):
        file = json.dumps(design_to_json(design)).replace(f'"type": "{key}"', '"type": "copy"')
        return design_from_json(json.loads(file) | {"rules": charts})

    def fixes(design):
        found = find_fixes(evaluate(design)).values()
        return [[fix.effect for fix in each] for each in found]

    def sheet(design):
        return record_sheet(design).split("</header>")[1].split('<li class="total"')[0].replace("†", "")

    for _ in range(4):
        design = random_design(rng)
        if key in PRINTED.main_weapons:
            design = design.but(main_weapon={"type": key, "rounds": 20, "shells": {"clgm": rng.randrange(2)}})
        if key in PRINTED.secondary_weapons:
            design = design.but(secondary_weapons=[{"type": key, "rounds": 400}])
        copy = copied(design)
        assert copy.weapons_not_in(PRINTED) == [name]
        assert evaluate(copy).as_json() == evaluate(design).as_json()
        assert fixes(copy) == fixes(design)
        assert (draw(copy), draw_overhead(copy)) == (draw(design), draw_overhead(design))
        assert sheet(copy) == sheet(design)


@pytest.mark.parametrize("seed", range(8))
def test_random_rule_sets_crash_nothing_and_their_fixes_work(seed):
    charts, rng = random_charts(seed), Random(seed)
    designs = [random_design(rng, charts) for _ in range(6)]
    for design in designs + [starter_under(role, rng.randint(6, 15), charts) for role in ROLES]:
        evaluation = evaluate(design)
        assert evaluation.footprint.cost_at(design.tons) == evaluation.cost
        assert evaluation.footprint.grams_at(design.tons) == evaluation.used_grams
        for problem, fixes in find_fixes(evaluation).items():
            for fix in fixes:
                after = evaluate(design_from_json(design_to_json(fix.design)))
                assert after.design.charts == charts
                assert not any(problem.is_same_as(left) for left in after.problems)
        assert charts.name in render_results(evaluation, fit=True)
        assert charts.name in record_sheet(design) and draw_overhead(design)
    assert texts.discord_length(texts.discord_text(evaluation, to_token(design))) <= 2000
    assert card(evaluation)


def test_whatever_one_figure_changes_is_marked_and_listed_with_the_printed_one():
    rng, moved = Random(22), 0
    designs = [*(starter(role, level) for role in ROLES for level in (7, 12)), *random_designs(14, seed=5)]
    printed = [(evaluate(design), summary.weapon_rows(design)) for design in designs]
    listed = [each for each in figures(PRINTED).values() if each.kind == "number"]
    of_weapons = [each for each in listed if "_weapons." in each.path]
    in_combat_only = ("to_hit", "firing_matrix", "losses")
    others = [each for each in listed if each not in of_weapons and not each.path.startswith(in_combat_only)]
    for figure in rng.sample(of_weapons, 50) + rng.sample(others, 90):
        step = figure.spec.step if figure.value < figure.spec.high else -figure.spec.step
        try:
            charts = house_charts("One change", {}, {figure.path: figure.value + step})
        except MalformedRules:
            continue
        for before, weapons in printed:
            after = evaluate(before.design.under(charts))
            rows = summary.weapon_rows(after.design)
            if after.as_json() == before.as_json() and [row[:4] for row in rows] == [
                row[:4] for row in weapons
            ]:
                continue
            moved += 1
            assert f"({figure.standing} {figure.in_words(figure.value)})" in str(house_notes(after)), (
                figure.path
            )
            pairs = zip(before.lines, marked_lines(after), strict=True)
            assert all(new.house for old, new in pairs if old[1:3] != new[1:3]), figure.path
            assert all(new.house for old, new in zip(weapons, rows, strict=True) if old[:4] != new[:4])
            marks = marks_of(after)
            assert marks.cost or after.cost == before.cost, figure.path
            assert marks.weight or after.used_grams == before.used_grams, figure.path
            assert marks.armor or after.armor == before.armor, figure.path
    assert moved > 100


def test_a_house_figure_is_shown_beside_what_it_truly_replaces():
    values = {
        "hull.cost_per_ton": 1200,
        "secondary_weapons.autocannon.cost": 15_000,
        "power_plant.secondary_turret_percent": 2,
        "throws.1": 9,
    }
    design = MASTIFF.but(rules=house_charts("Ours", {}, values), secondary_weapons=[{"type": "autocannon"}])
    sheet = record_sheet(design)
    assert "Cr1,200 (printed Cr1,000)" in sheet
    assert "Cr15,000 (second-hand Cr12,000)" in sheet
    assert "2% (guessed 1%)" in sheet
    assert re.findall(r"\w+ \d+\+†?(?=</th>)", sheet) == ["Effective 5+", "Long 9+†", "Extreme 10+"]


def test_only_what_differs_is_marked():
    evaluation = evaluate(MASTIFF.under(THURSDAY))
    assert [line.label for line in marked_lines(evaluation) if line.house] == ["Heavy turret gun"]
    assert marks_of(evaluation) == ("", "†", "", "", "")
    assert list(map(str, house_notes(evaluation))) == ["Heavy turret gun: price Cr25,000 (printed Cr20,000)"]
    assert house_notes(evaluate(example("m1-abrams").under(THURSDAY))) == []
    assert [note.part for note in house_notes(evaluate(LONG_MASTIFF))] == ["Long gun"]


@pytest.mark.parametrize(
    ("fitted", "expected"),
    [
        ({}, ""),
        ({"main_weapon": {"type": "heavy_turret_gun"}}, "throws.1"),
        ({"secondary_weapons": [{"type": "autocannon"}]}, "throws.1"),
        ({"main_weapon": {"type": "chain_gun"}, "fixed_missiles": 1}, "throws.1 missile_ranges.12.range_m"),
        (
            {"main_weapon": {"type": "gun_missile_launcher"}},
            "throws.1 missile_ranges.12.range_m main_weapons.missile_launcher.rof",
        ),
        ({"main_weapon": {"type": "own_launcher"}}, "throws.1 missile_ranges.12.range_m"),
        ({"suspension": "wheels"}, "speeds.wheels.light.road"),
        ({"suspension": "wheels", "tons": 200}, ""),
    ],
)
def test_only_the_house_figures_of_what_is_fitted_are_listed(fitted, expected):
    values = {
        "throws.1": 9,
        "missile_ranges.12.range_m": 1_000,
        "missile_ranges.13.range_m": 1_000,
        "main_weapons.missile_launcher.rof": 3,
        "main_weapons.own_launcher.rof": 4,
        "speeds.wheels.light.road": 5,
        "speeds.wheels.very_heavy.road": 5,
    }
    charts = house_charts("Ours", {"own_launcher": "missile_launcher"}, values)
    design = new_design(name="Bare", tech_level=12, tons=5, suspension="tracks", rules=charts).but(**fitted)
    listed = {figure["path"] for figure in reported(evaluate(design))["house_figures"]}
    assert {path for path in listed if "own_launcher" not in path} == set(expected.split())


def test_a_renamed_launcher_is_listed_for_the_gun_whose_missile_row_it_marks():
    charts = house_charts("Ours", {}, {"main_weapons.missile_launcher.name": "Rack"})
    design = MASTIFF.but(rules=charts, tech_level=9, main_weapon={"type": "gun_missile_launcher"})
    assert [row.house for row in summary.weapon_rows(design)] == [False, True]
    assert [note.part for note in house_notes(evaluate(design))] == ["Rack"]


def test_a_guess_that_the_club_has_replaced_is_no_longer_called_a_guess():
    design = MASTIFF.but(modifications=["ranging_gear"])
    priced = house_charts("Ours", {}, {"modifications.ranging_gear.cost": 9_000})
    rulings = [
        {line.ruling for line in marked_lines(evaluate(each))} for each in (design, design.under(priced))
    ]
    assert rulings[0] - rulings[1] == {"ranging-gear"}


def test_a_starter_does_without_what_the_charts_forbid_at_its_tech_level():
    values = {"main_weapons.hvap_smoothbore.tech_level": 9, "armor.tl8_9.percent": 14}
    tank = starter_under("tank", 8, house_charts("Ours", {}, values))
    assert evaluate(tank).legal and (tank.tech_level, tank.main_weapon.type) == (8, "heavy_turret_gun")
    # Tracks, slope and power take 39% of the hull, so five layers at 14% can never fit.
    assert tank.armor.layers in (3, 4)
