"""The ready scenarios and Surprise me. How even they are is measured by trials/scenarios.py."""

from collections import Counter

import numpy as np
import pytest

from afvdesign.library.builtin import built_in_drafts
from afvdesign.rules.charts import PRINTED
from afvdesign.rules.design.evaluation import evaluate
from afvdesign.rules.design.file import design_from_json
from afvdesign.rules.design.stock import STOCK, stock, tag_of
from combat.balance.surprise import surprise
from combat.engine.model.basics import SIDES
from combat.engine.queries.setup_checks import problems
from combat.engine.scenarios import READY
from combat.engine.scenarios.file import read_scenario
from combat.engine.scenarios.writing import write_scenario
from combat.rules import terrain

SETUPS = {key: scenario.setup(on_map=True) for key, scenario in READY.items()}


def starting_ground(setup, side):
    """A grid over the side's zone, with its edges, and the places that the set-up gives."""
    (zone,) = terrain.zone_features(setup.terrain.map, side)
    xs, ys = zip(*zone.points, strict=True)
    grid = [(x, y) for x in np.linspace(min(xs), max(xs), 21) for y in np.linspace(min(ys), max(ys), 7)]
    return grid + [setup.unit[unit].position for unit in setup.forces[side] if setup.unit[unit].position]


def can_start_in_sight(setup):
    return np.any(terrain.sight_table(setup.terrain, *(starting_ground(setup, side) for side in SIDES)).clear)


@pytest.mark.parametrize("key", READY)
def test_only_in_a_surprise_can_anybody_start_in_the_enemys_sight(key):
    assert can_start_in_sight(SETUPS[key]) == bool(SETUPS[key].ambusher)


def test_they_cover_every_kind_of_fight():
    setups, levels = SETUPS.values(), [scenario.tech_level for scenario in READY.values()]
    assert len(READY) >= 10 and {"crossroads", "river", "pass", "combined"} <= READY.keys()
    assert (min(levels), max(levels)) == (6, 15)
    assert {setup.situation for setup in setups} == {"set_piece", "firefight", "a_surprised", "b_surprised"}
    assert any(setup.night for setup in setups) and any(setup.batteries for setup in setups)
    drives = {sheet.profile.suspension for setup in setups for sheet in setup.sheets.values()}
    assert {"foot", "wheels", "tracks", "air_cushion", "anti_gravity"} <= drives
    briefings = [text for setup in setups for text in setup.secret_briefings.values()]
    assert len(set(briefings)) == 3 * len(READY)


def test_every_vehicle_of_a_scenario_is_in_the_library_under_a_name_of_its_own():
    designs = [draft.design for draft in built_in_drafts().values()]
    assert len({design.name for design in designs}) == len(designs)
    assert not [design.name for design in designs if design.name.startswith("TL")]
    for key, setup in SETUPS.items():
        for sheet in setup.sheets.values():
            assert sheet.profile.tech_level == READY[key].tech_level
            assert sheet.kind != "vehicle" or design_from_json(sheet.design) in designs


@pytest.mark.parametrize("level", range(6, 16))
def test_each_tech_level_has_a_legal_tank_carrier_and_support_vehicle(level):
    keys = [key for key in STOCK if stock(key).tech_level == level]
    assert all(evaluate(stock(key)).legal and stock(key).main_weapon for key in keys)
    by_tag = {tag_of(key): stock(key) for key in keys}
    assert by_tag["tank"].armor.layers > by_tag["apc"].armor.layers >= by_tag["support"].armor.layers
    assert by_tag["apc"].passengers >= 8


@pytest.mark.parametrize(("level", "size"), [(level, (4, 7, 12)[level % 3]) for level in range(6, 16)])
def test_a_surprise_gives_both_sides_the_same_force_and_ground(level, size):
    setup = surprise(level, size, f"seed {level}", PRINTED)
    a, b = (Counter(setup.sheet_of[unit] for unit in setup.forces[side]) for side in SIDES)
    assert a == b and a.total() == size and len(a) > 1
    designs = [design_from_json(sheet.design) for sheet in a]
    assert all(design.tech_level == level and evaluate(design).legal for design in designs)
    assert problems(setup) == [] and not can_start_in_sight(setup)
    assert read_scenario(write_scenario(setup)).map == setup.map
    table = setup.terrain.map
    spots = np.random.default_rng(level).uniform(0, (table.width, table.height), (200, 2))
    here, opposite = (
        [ground.going for ground in setup.terrain.grounds([*map(tuple, each)])]
        for each in (spots, (table.width, table.height) - spots)
    )
    assert here == opposite and len(set(here)) > 1


def test_a_surprise_depends_on_its_seed_alone():
    first, again, other = (surprise(8, 4, seed, PRINTED) for seed in ("one", "one", "two"))
    assert first == again
    assert first.map != other.map and first.sheets != other.sheets
