"""The scenario file: what it holds, and what it refuses."""

import copy
import dataclasses
import json
import re
from pathlib import Path
from random import Random

import msgspec
import pytest
from msgspec.structs import replace

from afvdesign.rules.charts import PRINTED
from combat.engine.battle import Battle
from combat.engine.dice import SeededDice
from combat.engine.model.artillery import Observer
from combat.engine.model.disguise import disguised
from combat.engine.model.setup import Setup
from combat.engine.model.sheets import Harm
from combat.engine.scenarios import READY, outline
from combat.engine.scenarios.file import MAX_BYTES, read_scenario, scenario_from_json
from combat.engine.scenarios.writing import scenario_to_json, write_scenario
from combat.engine.selfplay import guns_and_troops
from combat.engine.selfplay.setups import random_setup
from hulldown.core.files import FileRefused

MANUAL = (Path(__file__).parents[3] / "docs/scenario-file.md").read_text(encoding="utf-8")
EXAMPLE = json.loads(re.search(r"```json\n(.*?)```", MANUAL, re.DOTALL)[1])


def without_ids(setup):
    """All that a set-up holds, with names in place of its ids."""
    guns, name = setup.artillery, {None: None, **setup.name_of}
    name |= {each.id: each.name for each in guns.batteries}
    return (
        replace(setup, sheets={}, formations=(), units=(), artillery=None),
        {each.name: replace(each, id="", parent=name[each.parent]) for each in setup.formations},
        {
            each.label: replace(
                each,
                id="",
                platoon=name[each.platoon],
                carrier=name[each.carrier],
                sheet=setup.sheets[each.sheet],
            )
            for each in setup.units
        },
        {each.name: replace(each, id="") for each in guns.batteries},
        sorted((name[each.unit], name[each.battery], each.skill) for each in guns.observers),
        set(guns.zones),
        guns.support,
    )


def changed(*edits):
    """The manual's example, with a value for each dotted path; ... takes the key out."""
    scenario = copy.deepcopy(EXAMPLE)
    for path, value in zip(edits[::2], edits[1::2], strict=True):
        *way, last = (int(part) if part.isdigit() else part for part in path.split("."))
        record = scenario
        for part in way:
            record = record[part]
        if value is ...:
            del record[last]
        else:
            record[last] = value
    return scenario


def test_the_manuals_example_is_the_battle_that_it_describes():
    setup = scenario_from_json(EXAMPLE)
    assert [unit.label for unit in setup.units] == ["Red 1", "Red 2", "Red 3", "Bess", "Ash", "Elm"]
    assert (setup.hidden, setup.turn_limit, setup.side_briefings) == (True, 10, {"a": "Take it."})
    assert (setup.unit["b2"].carrier, setup.unit["b3"].position, setup.sheet_of["b2"].crew) == (
        "b1",
        (30, 5),
        9,
    )
    assert setup.artillery.observers == (Observer("b3", "battery-1", 2),)
    assert (setup.batteries["battery-1"].guns, setup.formation["b-2"].rating) == (2, 5)
    assert Battle(setup, SeededDice("any")).state.phase == "deployment"
    assert scenario_from_json(changed("map", ...)).mode == "table"
    assert scenario_from_json(changed("map", "river")).terrain.map.name == "Heron Bridges"


def test_a_stat_line_takes_what_is_stated():
    line = {"name": "T-55", "tech_level": 6, "armor": {"front": 30, "rear": 4}, "weapon": "heavy_turret_gun"}
    setup = scenario_from_json(changed("sides.a.platoons.0", {"count": 1, "stat_line": line}))
    sheet = setup.sheet_of["a1"]
    assert (sheet.profile.armor.at("front"), sheet.profile.armor.at("rear"), sheet.load("main")) == (
        30,
        4,
        40,
    )
    assert read_scenario(write_scenario(setup)) == setup


@pytest.mark.parametrize("on_map", [False, True])
@pytest.mark.parametrize("key", READY)
def test_a_ready_scenario_comes_back_the_same_and_needs_no_sheet_written_out(key, on_map):
    setup = READY[key].setup(on_map=on_map)
    file = write_scenario(setup)
    assert without_ids(read_scenario(file)) == without_ids(setup)
    assert any(unit.carrier for unit in setup.units) or read_scenario(file) == setup
    assert b'"sheet"' not in file


def test_random_set_ups_come_back_the_same():
    for seed in range(40):
        rng = Random(seed)
        setup = guns_and_troops.equip(random_setup(rng, "map" if seed % 2 else "table", PRINTED), rng)
        again = read_scenario(write_scenario(setup), unfinished=True)
        assert without_ids(again) == without_ids(setup), seed


def test_the_file_has_a_key_for_every_field_of_a_set_up():
    rearranged = {"a_name", "b_name", "side_briefings", "sheets", "formations", "units", "artillery"}
    assert set(Setup.__struct_fields__) == {*outline.SETTINGS, *rearranged, "map", "hidden", "rules"}
    assert {each.name: each.default for each in msgspec.structs.fields(outline.Outline)}.items() >= {
        each.name: each.default for each in msgspec.structs.fields(Setup) if each.name in outline.SETTINGS
    }.items()


def test_damage_and_changed_figures_are_kept_but_not_ties_to_a_roster_or_disguises():
    setup = READY["combined"].setup(on_map=True)
    worn = replace(setup.units[1], harm=Harm(immobilized=True), spent=(("main", 3),), cover=True, facing=0)
    key, sheet = next((key, sheet) for key, sheet in setup.sheets.items() if sheet.gun and sheet.design)
    setup = replace(
        setup,
        units=(setup.units[0], worn, *setup.units[2:]),
        sheets=setup.sheets | {key: replace(sheet, gun=dataclasses.replace(sheet.gun, range_m=1234))},
        secret_forces=True,
    )
    tied = replace(setup, units=tuple(replace(unit, reference="roster 7") for unit in setup.units))
    assert without_ids(read_scenario(write_scenario(disguised(tied, "seed")))) == without_ids(setup)


@pytest.mark.parametrize(
    ("edits", "message"),
    [
        (("format", "hulldown-map/1"), "format: This is not a scenario file"),
        (("format", "hulldown-scenario/2"), "format: This file is in the format hulldown-scenario/2"),
        (("name", ...), "The key name is missing"),
        (("turn_limit", 0), "turn_limit: it must be at least 1"),
        (("options", {"efect_roll": "1d6"}), "options: There is no such key as efect_roll"),
        (("map.width", 5), "map: Width"),
        (("map", "atlantis"), "map: It must be a map file's object, or one of crossroads"),
        (("map", ..., "hidden", True), "hidden: Hidden movement needs a map"),
        (("real_dice", ["morale"]), "real_dice: Real dice would give secrets away"),
        (("objectives.0.position", [35, 99]), "objectives[0].position: the middle is off the map"),
        (("objectives.0.position", ...), "objectives[0].position: An objective needs a place"),
        (("objectives.0.name", " "), "objectives[0].name: Give each objective a name of its own"),
        (("objectives", [{"name": "it", "position": [x, 9]} for x in (1, 2)]), "objectives[1].name: Give"),
        (("sides.a.platoons", []), "sides.a.platoons: Red has no units"),
        (("sides.a.platoons.0.count", "many"), "sides.a.platoons[0].count: it must be a whole number"),
        (("sides.a.platoons.0.count", ...), "sides.a.platoons[0].count: Say how many"),
        (("sides.a.platoons.0.count", 498), "sides: There are 501 units, and the limit is 500"),
        (("sides.a.platoons.0.design", ...), "sides.a.platoons[0]: It needs one of design, stat_line"),
        (("sides.a.platoons.0.design.tons", 1), "sides.a.platoons[0].design.tons: It must be at least 5"),
        (("sides.a.platoons.0.headquarters", True), "sides.a.platoons[0].headquarters: First can be"),
        (("sides.a.platoons.0.observers", [{"unit": "Red 1"}]), "sides.a.platoons[0].observers[0].unit: A "),
        (("sides.b.platoons.0.count", 2), "sides.b.platoons[0].count: It is 2, but units lists 1"),
        (("sides.b.platoons.0.design", {}), "sides.b.platoons[0]: It can have only one of design and truck"),
        (("sides.b.platoons.0.truck.seats", 2), "sides.b.platoons[0].units[0]: Bess "),
        (("sides.b.platoons.0.units.0.reference", "7"), "units[0]: there is no such key as reference"),
        (
            ("sides.b.platoons.1.infantry.tech_level", 6),
            "sides.b.platoons[1].infantry: The Tac missile needs",
        ),
        (("sides.b.platoons.1.units.0.label", "bess"), "sides.b.platoons[1].units[0].label: Two units"),
        (("sides.b.platoons.1.units.0.carrier", "Bes"), MANUAL.splitlines()[-1].strip()),
        (("sides.b.batteries.0.gun.piece", "chain_gun"), "sides.b.batteries[0].gun: That is not allowed"),
        (("sides.b.zones", [{"name": "Ford", "position": [-1, 0]}]), "sides.b.zones[0].position: The pre"),
    ],
)
def test_a_bad_file_is_refused_with_its_field_named(edits, message):
    with pytest.raises(FileRefused, match=re.escape(message)):
        scenario_from_json(changed(*edits))


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [("tech_level", 99, "tech level"), ("computer", 10**30, "too large"), ("jamer", True, "no such key")],
)
def test_a_sheet_that_is_written_out_is_checked_too(key, value, message):
    sheet = json.loads(msgspec.json.encode(scenario_from_json(EXAMPLE).sheet_of["a1"]))
    sheet["profile"][key] = value
    with pytest.raises(FileRefused, match=rf"sides\.a\.platoons\[0\]\.sheet.*{message}"):
        scenario_from_json(changed("sides.a.platoons.0", {"count": 1, "sheet": sheet}))


def test_an_unfinished_scenario_is_read_only_if_that_is_allowed_and_must_still_be_sound():
    lacking = ("sides.a.platoons", [{"name": "Empty", "units": []}], "objectives.0.position", ...)
    setup = scenario_from_json(changed(*lacking), unfinished=True)
    assert (setup.forces["a"], setup.objectives[0].position) == ((), None)
    assert scenario_from_json(scenario_to_json(setup), unfinished=True) == setup
    with pytest.raises(FileRefused, match="off the map"):
        scenario_from_json(changed("objectives.0.position", [99, 0]), unfinished=True)


def test_limits_and_encodings():
    text = json.dumps(changed("name", "Rencontre à midi"), ensure_ascii=False)
    assert {read_scenario(text.encode(each)).name for each in ("utf-8-sig", "utf-16", "cp1252")} == {
        "Rencontre à midi"
    }
    with pytest.raises(FileRefused, match="limit of 8 MB"):
        read_scenario(b" " * (MAX_BYTES + 1))
    with pytest.raises(FileRefused, match="There are 6 units, and the limit is 5"):
        scenario_from_json(EXAMPLE, most_units=5)
