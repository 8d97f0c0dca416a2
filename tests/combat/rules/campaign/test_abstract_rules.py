"""Every expected figure is worked by hand from the article's tables and Mercenary's matrix."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from afvdesign.rules.charts import PRINTED
from afvdesign.rules.design.examples import example
from combat.rules.campaign.abstract import (
    SIZES,
    Armored,
    Infantry,
    armored_size,
    fire_modifiers,
    force_of,
    matrix_size,
    true_size,
)
from combat.rules.campaign.abstract_rounds import Combatant, fight, loss_percent


def men(strength=127, tech_level=9, personal_armor="cloth", **figures):
    return Infantry(strength=strength, tech_level=tech_level, personal_armor=personal_armor, **figures)


def tanks(strength=12, tech_level=9, **figures):
    return Armored(strength=strength, tech_level=tech_level, **figures)


def dms(firer, target, **options):
    return {each.key: each.value for each in fire_modifiers(firer, target, PRINTED, **options)}


def total(firer, target, **options):
    return sum(dms(firer, target, **options).values())


def test_armored_sizes_at_their_printed_limits_and_between_them():
    expected = {
        "platoon": (1, 3, 5, 7),
        "company": (8, 10, 17, 24),
        "battalion": (25, 31, 60, 80),
        "brigade": (81, 100, 185, 500),
    }
    for size, counts in expected.items():
        assert [armored_size(count) for count in counts] == [size] * 4


def test_infantry_sizes():
    assert tuple(true_size(men(n)) for n in (1, 4, 9, 19, 40, 127, 452, 635, 1808)) == SIZES
    assert true_size(men(40, size="company")) == "company"


def test_armor_is_two_sizes_larger_only_against_infantry():
    assert [matrix_size(tanks(n), men()) for n in (4, 12, 40, 120)] == [
        "battalion",
        "reinforced",
        "brigade",
        "brigade",
    ]
    assert matrix_size(tanks(4), tanks(4)) == "platoon"


def test_each_cell_of_the_matrix():
    printed = """
        0 -1 -2 -4 -6 -7 -7 -7 -8 | 4 0 -1 -2 -4 -5 -6 -7 -8 | 5 1 0 -1 -2 -4 -5 -6 -7 |
        6 2 1 0 -1 -2 -4 -5 -6 | 7 3 2 1 0 -1 -2 -4 -6 | 8 5 4 2 2 0 -1 -2 -4 |
        9 8 6 4 3 2 0 -1 -2 | 10 10 8 6 5 3 1 0 -1 | 11 11 10 8 7 5 3 2 0"""
    found = [[total(men(size=row), men(size=column)) for column in SIZES] for row in SIZES]
    assert found == [list(map(int, row.split())) for row in printed.split("|")]


@pytest.mark.parametrize(
    ("worn", "rifles", "laser_rifles", "tank_guns", "tank_lasers"),
    [
        ("none", 2, 2, 2, 2),
        ("jack", 2, 2, 2, 2),
        ("mesh", 2, 2, 2, 2),
        ("ablat", 2, 0, 2, 1),
        ("reflec", 2, -2, 2, 0),
        ("flak_jacket", 0, 0, 1, 1),
        ("cloth", 0, 0, 1, 1),
        ("cloth_reflec", 0, -2, 1, 0),
        ("combat_armor", -2, -2, 0, 0),
        ("battle_dress", -2, -2, 0, 0),
    ],
)
def test_personal_armor(worn, rifles, laser_rifles, tank_guns, tank_lasers):
    firers = (men(), men(armament="laser"), tanks(), tanks(armament="laser"))
    found = [dms(firer, men(personal_armor=worn)).get("personal_armor", 0) for firer in firers]
    assert found == [rifles, laser_rifles, tank_guns, tank_lasers]


@pytest.mark.parametrize(
    ("percent", "dm"),
    [(0, 0), (9, 0), (10, 1), (14, 1), (15, 2), (20, 3), (25, 4), (49, 4), (50, 5), (51, 6)],
)
def test_anti_tank_weapons(percent, dm):
    armed = men(anti_tank_percent=percent)
    assert total(armed, tanks()) - total(men(), tanks()) == dm
    assert total(tanks(), armed) - total(tanks(), men()) == -dm
    assert total(armed, men()) == total(men(), armed) == 0


@pytest.mark.parametrize(
    ("category", "against_infantry", "against_armor"),
    [
        ("light", 2, 0),
        ("light_medium", 4, 2),
        ("heavy_medium", 6, 4),
        ("heavy", 8, 6),
        ("very_heavy", 10, 8),
        ("super_heavy", 12, 10),
    ],
)
def test_size_of_vehicles(category, against_infantry, against_armor):
    sized = tanks(category=category)
    assert dms(sized, men())["own_hull"] == -dms(men(), sized)["enemy_hull"] == against_infantry
    assert total(sized, tanks()) == -total(tanks(), sized) == against_armor


def test_plasma_and_fusion_guns_protect_only_against_armor():
    energy = tanks(armament="energy")
    assert (total(energy, tanks()), total(tanks(), energy), total(energy, energy)) == (2, -2, 0)
    assert total(energy, men()) == total(tanks(), men()) + 2
    assert total(men(), energy) == total(men(), tanks())


@pytest.mark.parametrize(
    ("armament", "mines", "anti_laser"), [("projectile", -6, 0), ("laser", 0, -8), ("energy", 0, 0)]
)
def test_mines_and_laser_defenses(armament, mines, anti_laser):
    armor, foot = tanks(armament=armament), men(armament=armament)
    assert total(armor, tanks(mines=True)) - total(armor, tanks()) == mines
    assert total(foot, tanks(mines=True)) == total(foot, tanks())
    for firer in (armor, foot):
        assert total(firer, tanks(anti_laser=True)) - total(firer, tanks()) == anti_laser


@pytest.mark.parametrize(("first", "second"), [(men, men), (men, tanks), (tanks, men), (tanks, tanks)])
def test_differentials_count_once(first, second):
    level = total(first(), second())
    assert total(first(tactics=3), second(tactics=1)) == level + 2
    assert total(first(tech_level=8), second(tech_level=11)) == level - 3
    assert total(first(), second(), attacking=True) == level - 2


def test_computers_count_only_between_vehicles():
    assert total(tanks(computer=5), tanks(computer=2)) == -total(tanks(computer=2), tanks(computer=5)) == 3
    assert total(tanks(computer=5), men()) == total(tanks(), men())


def test_a_tank_platoon_attacks_an_infantry_company():
    armor = tanks(4, 8, category="heavy_medium", tactics=1)
    foot = men(127, 9, anti_tank_percent=20, tactics=2)
    # Battalion at company +2, attacking -2, cloth +1, size +6, anti-tank -3, Tactics -1, TL -1.
    assert total(armor, foot, attacking=True) == 2
    # Company at battalion -1, anti-tank +3, size -6, Tactics +1, TL +1.
    assert total(foot, armor) == -2
    battle = fight(
        Combatant("A", armor, "attacking"), Combatant("B", foot), PRINTED, [(3, 5), (1, 3), (2, 1), (6, 6)]
    )
    # 20%, 10% and 10% of 127 men are 25.4, 38.1 and 50.8; 10%, 5% and 1% of 4 tanks are 0.4, 0.6 and 0.64.
    assert [(a.lost_so_far, b.lost_so_far) for a, b in battle.rounds] == [(25, 0), (38, 1), (51, 1)]
    assert [side.name for side in battle.beaten] == ["B"]


def test_losses_by_total():
    assert [loss_percent(n, PRINTED) for n in range(-3, 11)] == [
        0,
        0,
        1,
        1,
        5,
        5,
        10,
        10,
        20,
        20,
        30,
        40,
        50,
        50,
    ]


def test_preservation_levels():
    assert [Combatant("", men(n)).preservation_level for n in (452, 1808)] == [181, 724]
    assert Combatant("", men(452), preservation_percent=25).preservation_level == 113


def test_a_surprised_side_misses_the_first_round():
    battle = fight(Combatant("A", men(), "surprised"), Combatant("B", men()), PRINTED, [(6, 1), (6, 1)])
    assert [a.percent for a, _ in battle.rounds] == [0, 20]


def test_sides_that_cannot_hurt_each_other_are_at_a_stalemate():
    side = Combatant("A", tanks(armament="laser", anti_laser=True))
    assert fight(side, side, PRINTED, [(6, 6)]).stalemate
    assert not fight(Combatant("A", side.force, referee_dm=1), side, PRINTED).stalemate


def test_a_force_takes_what_prevails():
    abrams, kiyoshi = example("m1-abrams"), example("kiyoshi")
    assert force_of([kiyoshi] * 3 + [abrams] * 2, 2) == Armored(
        strength=5, tech_level=15, tactics=2, armament="energy", category="light", computer=2, anti_laser=True
    )
    assert force_of([kiyoshi, abrams]) == Armored(strength=2, tech_level=8, category="light", computer=2)


@given(
    st.integers(1, 200),
    st.integers(1, 2000),
    st.integers(1, 100),
    st.lists(st.tuples(st.integers(1, 6), st.integers(1, 6)), max_size=30),
)
def test_losses_only_grow_and_the_fight_stops_when_it_is_decided(vehicles, soldiers, percent, dice):
    sides = (
        Combatant("A", tanks(vehicles), "attacking", percent),
        Combatant("B", men(soldiers), "firing", percent),
    )
    battle = fight(*sides, PRINTED, dice)
    for place, strength in enumerate((soldiers, vehicles)):
        losses = [volleys[place].lost_so_far for volleys in battle.rounds]
        assert losses == sorted(losses)
        assert all(lost * 100 < strength * percent for lost in losses[:-1])
        assert battle.losses_inflicted(place) <= strength
    assert battle.over or len(battle.rounds) == len(dice)
