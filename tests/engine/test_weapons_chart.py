"""Every cell of the article's weapons chart, as a battle applies it."""

from dataclasses import replace

import pytest

from combat.engine.basics import Refused
from combat.engine.commands import Fire
from combat.engine.forces import sheet_from_profile
from combat.rules.armory import bands_of
from tests.engine.helpers import events, fight, tank, until

# Each band's limit in metres, with its penetration and any DM for automatic fire.
MAIN = {
    "light_turret_gun": ((500, 20), (1000, 15), (2000, 10)),
    "medium_turret_gun": ((1000, 30), (1500, 25), (3000, 20)),
    "heavy_turret_gun": ((1000, 40), (2000, 35), (4000, 30)),
    "hvap_smoothbore": ((1500, 45), (2500, 40), (5000, 35)),
    "chain_gun": ((1000, 40), (1500, 35), (3000, 30)),
    "mass_driver_gun": ((3000, 50), (5000, 45), (10_000, 40)),
    "laser_autocannon": ((1000, 60), (2000, 50), (3000, 40)),
    "plasma_a": ((2000, 45), (3000, 35), (5000, 25)),
    "plasma_b": ((3000, 50), (5000, 45), (8000, 40)),
    "plasma_c": ((5000, 55), (8000, 50), (12_000, 45)),
    "fusion_x": ((8000, 70), (12_000, 65), (18_000, 60)),
    "fusion_y": ((10_000, 75), (15_000, 70), (21_000, 65)),
    "fusion_z": ((15_000, 80), (22_000, 75), (31_000, 70)),
}
LIGHT = {
    "ram_grenade_launcher": ((200, 22), (400, 22), (500, 22)),
    "autocannon": ((2250, 10, 4), (4500, 8, 3), (6000, 4, 1)),
    "vrf_gauss_gun": ((1500, 8, 9), (3000, 6, 6), (4500, 4, 3)),
    "light_machinegun": ((600, 3, 4), (1200, 2, 3), (1800, 1, 2)),
    "pgmp_12": ((300, 10), (600, 8), (975, 4)),
    "pgmp_14": ((450, 12), (900, 8), (1500, 4)),
    "fgmp_15": ((450, 14), (900, 10), (1500, 6)),
}
MISSILES = {
    7: (3, 40),
    8: (3, 45),
    9: (3, 50),
    10: (4, 55),
    11: (4, 60),
    12: (6, 65),
    13: (8, 70),
    14: (10, 75),
    15: (12, 80),
}


def check_row(sheet, cells):
    nearest = 0
    for needs, (limit, penetration, *automatic) in zip((5, 8, 10), cells, strict=False):
        for range_m in (nearest, limit):
            battle = until(fight(tank(None, 0), sheet, rolls={"hit": 12}), "b_fire")
            step = battle.do(Fire("b1", "a1", range_m, shots=1))
            assert events(step, "shot_fired")[0].throw.needs == needs - sum(automatic)
            assert events(step, "struck")[0].strike.penetration == penetration
        nearest = limit + 1
    with pytest.raises(Refused, match="reaches only"):
        until(fight(blue=sheet), "b_fire").do(Fire("b1", "a1", nearest))


@pytest.mark.parametrize("weapon", MAIN)
def test_main_weapons(weapon):
    check_row(tank(weapon, tech_level=15), MAIN[weapon])


@pytest.mark.parametrize("weapon", LIGHT)
def test_light_weapons(weapon):
    profile = tank().profile
    mounted = replace(profile.weapons[0], bands=bands_of(weapon))
    check_row(sheet_from_profile(replace(profile, weapons=(mounted,))), LIGHT[weapon])


@pytest.mark.parametrize("level", MISSILES)
def test_missiles(level):
    km, penetration = MISSILES[level]
    check_row(tank("missile_launcher", tech_level=level, rounds=0, missiles=1), [(km * 1000, penetration)])
