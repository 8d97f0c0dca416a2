import pytest
from msgspec.structs import replace

from afvdesign.rules.charts import PRINTED
from afvdesign.rules.design.evaluation import evaluate
from afvdesign.rules.design.file import design_from_json
from afvdesign.rules.design.starters import starter
from combat.balance import ground
from combat.balance.harm import who_hurts_whom
from combat.balance.opponents import matched_force, with_opponent
from combat.engine.model.artillery import Zone
from combat.engine.model.forces import sheet_from_design
from combat.engine.model.setup import Objective
from combat.engine.queries.setup_checks import problems
from combat.engine.scenarios import READY
from combat.rules.terrain import forward_bearing, in_zone, zone_features
from tests.combat.balance.helpers import ABRAMS, battle, tank


def size(force):
    return sum(platoon.count for platoon in force)


@pytest.mark.parametrize("tech_level", range(6, 16))
def test_every_design_is_legal_and_of_that_tl_and_the_force_is_mixed(tech_level):
    force = matched_force([ABRAMS] * 12, tech_level, "seed", charts=PRINTED)
    designs = [design_from_json(platoon.sheet.design) for platoon in force]
    assert all(evaluate(design).legal and design.tech_level == tech_level for design in designs)
    assert len({design.name.split(" ", 1)[1] for design in designs}) >= 2
    assert all(1 <= platoon.count <= 5 for platoon in force)
    assert size(force) <= 20


@pytest.mark.parametrize("tech_level", range(6, 16))
def test_it_makes_no_stalemate_against_a_tank_that_its_own_gun_cannot_pierce(tech_level):
    setup = battle([(sheet_from_design(starter("tank", tech_level)), 4)], [])
    assert not any(who_hurts_whom(with_opponent(setup, "b", tech_level, seed)).is_stalemate for seed in "abc")


def test_the_seed_decides_the_force():
    forces = [matched_force([ABRAMS] * 4, 9, seed, charts=PRINTED) for seed in "aabcde"]
    assert forces[0] == forces[1]
    assert len({tuple(platoon.sheet.profile.armor for platoon in force) for force in forces}) > 1


def test_it_grows_with_the_enemy_and_with_the_strength_asked_for():
    small, large = (size(matched_force([tank()] * count, 6, "seed", charts=PRINTED)) for count in (3, 9))
    assert 2 * small <= large <= 4 * small
    assert size(matched_force([tank()] * 3, 6, "seed", charts=PRINTED, strength=3)) > small
    assert size(matched_force([tank()] * 9, 6, "seed", charts=PRINTED, most=2)) == 2


def test_it_replaces_all_of_one_side_and_none_of_the_other():
    before = READY["combined"].setup(on_map=True)
    after = with_opponent(before, "b", 8, "seed")
    assert problems(after) == []
    assert [after.unit[unit] for unit in after.forces["a"]] == [before.unit[u] for u in before.forces["a"]]
    assert {battery.side for battery in before.batteries.values()} == {"a", "b"}
    assert {battery.side for battery in after.batteries.values()} == {"a"}
    assert all(after.sheet_of[unit].design for unit in after.forces["b"])


@pytest.mark.parametrize(("asked", "gap_cm"), [(0, 4), (1500, 30), (2510, 50), (100_000, 160)])
def test_generated_ground_puts_the_opening_range_between_the_zones(asked, gap_cm):
    setup = battle([(tank(), 1)], [(tank(), 1)], opening_range_m=asked)
    table = ground.on_generated_ground(setup, "seed").terrain.map
    south, north = ([y for _, y in zone_features(table, side)[0].points] for side in "AB")
    assert min(south) - max(north) == gap_cm


@pytest.mark.parametrize("number", range(4))
def test_objectives_lie_at_the_defenders_front_or_else_midway(number):
    setup = battle([(tank(), 1)], [(tank(), 1)], objectives=tuple(Objective(str(n)) for n in range(9)))
    setup = replace(setup, artillery=replace(setup.artillery, zones=(Zone("b", "the road"),)))
    meeting, attack = (
        ground.on_generated_ground(replace(setup, situation=situation), str(number), turned=number % 2)
        for situation in ("firefight", "set_piece")
    )
    assert problems(meeting) == problems(attack) == []
    assert forward_bearing(meeting.terrain, "a") == (0, 180)[number % 2]
    assert {each.position[1] for each in meeting.objectives} == {meeting.terrain.map.height / 2}
    assert all(in_zone(attack.terrain, "b", each.position) for each in attack.objectives)
    assert all(attack.terrain.ground(each.position).going != "water" for each in attack.objectives)
