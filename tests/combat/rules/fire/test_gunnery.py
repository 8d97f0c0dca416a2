"""Chart IV against the printed figures."""

from dataclasses import fields, replace
from typing import get_args

import pytest

from afvdesign.rules.charts import PRINTED
from afvdesign.rules.charts.options import DEFAULT_OPTIONS, OPTIONS, RulesOptions
from afvdesign.rules.design import new_design
from combat.rules.armory import bands_of, profile_of, stat_line
from combat.rules.fire import damage, gunnery
from combat.rules.fire.damage import Strike
from combat.rules.fire.duel import Fighter, aim
from combat.rules.profile import HALTED, Stance

TARGET = stat_line("Target", 10, 40, charts=PRINTED)


def designed(**keys):
    return profile_of(
        new_design(**{"name": "Test", "tech_level": 10, "tons": 40, "suspension": "tracks"} | keys)
    )


def armed(weapon="heavy_turret_gun", tech_level=10, **figures):
    return stat_line("Firer", tech_level, 40, weapon, charts=PRINTED, rounds=400, missiles=4, **figures)


def volley(firer=None, target=TARGET, range_m=500, *, own=HALTED, stance=HALTED, weapon=None, **options):
    shooter = Fighter(firer or armed(), "front", own, weapon)
    return aim(shooter, Fighter(target, "front", stance), range_m, RulesOptions(**options), PRINTED)


@pytest.mark.parametrize(
    ("first", "second", "printed"),
    [
        (3, 5, [(1, 1), (1, 2), (1, 2)]),
        (10, 4, [(2, 1), (3, 1), (2, 1), (3, 1)]),
        (1, 4, [(1, 4)]),
        (4, 1, [(2, 1), (2, 0)]),
        # The example of multiple targets: two shots at each of three, and four at the last.
        (2, 4, [(1, 2), (1, 2)]),
        (4, 4, [(1, 1)] * 4),
    ],
)
def test_the_printed_shot_ratios(first, second, printed):
    assert list(gunnery.impulses(first, second)) == printed


def test_every_shot_is_fired_and_the_first_firer_starts():
    for first in range(21):
        for second in range(21):
            order = [by for by, _ in gunnery.shot_order(first, second)]
            assert (order.count("first"), order.count("second")) == (first, second)
            assert not first or order[0] == "first"


# Range in meters, penetration and any full-automatic DM, for the 5+, 8+ and 10+ bands.
MAIN_CHART = {
    "light_turret_gun": [(500, 20), (1000, 15), (2000, 10)],
    "medium_turret_gun": [(1000, 30), (1500, 25), (3000, 20)],
    "heavy_turret_gun": [(1000, 40), (2000, 35), (4000, 30)],
    "hvap_smoothbore": [(1500, 45), (2500, 40), (5000, 35)],
    "chain_gun": [(1000, 40), (1500, 35), (3000, 30)],
    "mass_driver_gun": [(3000, 50), (5000, 45), (10000, 40)],
    "laser_autocannon": [(1000, 60), (2000, 50), (3000, 40)],
    "plasma_a": [(2000, 45), (3000, 35), (5000, 25)],
    "plasma_b": [(3000, 50), (5000, 45), (8000, 40)],
    "plasma_c": [(5000, 55), (8000, 50), (12000, 45)],
    "fusion_x": [(8000, 70), (12000, 65), (18000, 60)],
    "fusion_y": [(10000, 75), (15000, 70), (21000, 65)],
    "fusion_z": [(15000, 80), (22000, 75), (31000, 70)],
    "meson_accelerator": [(20000, 0), (40000, 0), (50000, 0)],
}
SECONDARY_CHART = {
    "ram_grenade_launcher": [(200, 22), (400, 22), (500, 22)],
    "autocannon": [(2250, 10, 4), (4500, 8, 3), (6000, 4, 1)],
    "vrf_gauss_gun": [(1500, 8, 9), (3000, 6, 6), (4500, 4, 3)],
    "light_machinegun": [(600, 3, 4), (1200, 2, 3), (1800, 1, 2)],
    "pgmp_14": [(450, 12), (900, 8), (1500, 4)],
    "fgmp_15": [(450, 14), (900, 10), (1500, 6)],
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


def assert_row(firer, cells, weapon=None):
    start = 0
    for needs, (limit, penetration, *automatic) in zip((5, 8, 10), cells, strict=False):
        for range_m in (start, limit):
            fire = volley(firer, range_m=range_m, weapon=weapon)
            assert (fire.throw.base, fire.throw.needs) == (needs, needs - sum(automatic))
            assert fire.strikes[0].penetration == penetration
        start = limit + 1
    beyond = volley(firer, range_m=start, weapon=weapon)
    assert (beyond.shots, beyond.silent.endswith(f"reaches only {start - 1:,} m")) == (0, True)


@pytest.mark.parametrize("weapon", MAIN_CHART)
def test_each_cell_for_main_weapons(weapon):
    assert_row(armed(weapon), MAIN_CHART[weapon])


@pytest.mark.parametrize("weapon", SECONDARY_CHART)
def test_each_cell_for_secondary_weapons(weapon):
    firer = designed(secondary_weapons=[{"type": weapon, "rounds": 500}])
    assert_row(firer, SECONDARY_CHART[weapon], "secondary-1")
    assert volley(firer, range_m=100, weapon="secondary-1").shots == 1


@pytest.mark.parametrize(
    ("weapon", "cells"),
    [
        ("pgmp_12", [(300, 10), (600, 8), (975, 4)]),
        ("pgmp_13", SECONDARY_CHART["pgmp_14"]),
        ("fgmp_14", SECONDARY_CHART["fgmp_15"]),
    ],
)
def test_each_cell_for_weapons_that_only_infantry_carry(weapon, cells):
    firer = armed()
    assert_row(replace(firer, weapons=(replace(firer.weapons[0], bands=bands_of(weapon, PRINTED)),)), cells)


@pytest.mark.parametrize("level", MISSILES)
def test_each_cell_for_missiles(level):
    km, penetration = MISSILES[level]
    assert_row(armed("missile_launcher", level), [(1000 * km, penetration)])


GRAV = Stance(altitude="noe")
ALL_SENSORS = ("laser_designator", "tactical_ladar", "doppler_radar", "tactical_radar")
MINED = replace(TARGET, computer=6, mine_strips=4)
JAMMER = replace(TARGET, jammer=True)


@pytest.mark.parametrize(
    ("dm", "case"),
    [
        *[
            (dm, {"stance": Stance(speed_kph=kph)})
            for kph, dm in [(50, 0), (51, -1), (100, -1), (101, -2), (150, -2), (151, -3), (700, -3)]
        ],
        (0, {"own": Stance(speed_kph=120), "stance": Stance(speed_kph=70)}),
        (4, {"firer": armed(computer=4)}),
        (2, {"firer": armed(battle_display=True)}),
        (1, {"firer": armed(sensors=("laser_designator",))}),
        (3, {"firer": armed(sensors=ALL_SENSORS)}),
        (0, {"firer": armed(sensors=ALL_SENSORS), "target": replace(TARGET, painted=True)}),
        (0, {"firer": armed(sensors=ALL_SENSORS), "stance": Stance(aerosol="prismatic")}),
        (3, {"firer": armed(sensors=ALL_SENSORS), "stance": Stance(aerosol="monochromatic")}),
        (
            0,
            {
                "firer": armed(tech_level=8, sensors=("laser_designator",)),
                "stance": Stance(aerosol="monochromatic"),
            },
        ),
        (2 - 1, {"firer": armed(sensors=("doppler_radar",)), "stance": GRAV}),
        (3 + 3 - 1, {"firer": armed(sensors=ALL_SENSORS), "stance": GRAV}),
        (9 - 1, {"firer": armed(sensors=ALL_SENSORS), "stance": GRAV, "aiming_sensors": "all"}),
        (3 - 1, {"firer": armed(sensors=ALL_SENSORS), "stance": GRAV, "aiming_sensors": "best"}),
        (-(3 + 2), {"target": MINED, "stance": Stance(mine_strips=3)}),
        (-(1 + 2), {"firer": armed("missile_launcher"), "target": MINED, "stance": Stance(mine_strips=1)}),
        *[
            (0, {"firer": armed(gun), "target": MINED, "stance": Stance(mine_strips=3)})
            for gun in ("chain_gun", "plasma_a", "laser_autocannon")
        ],
        *[
            (dm, {"firer": armed("missile_launcher", level), "target": JAMMER})
            for level, dm in [(7, -3), (9, -3), (10, -2), (12, -2), (13, -1), (15, -1)]
        ],
        (0, {"target": JAMMER}),
        (0, {"firer": armed("missile_launcher"), "target": JAMMER, "stance": Stance(jamming=False)}),
        (-2, {"stance": Stance(hull_down=True)}),
        (-2, {"stance": Stance(pop_up="up")}),
        (-3, {"stance": Stance(pop_up="up_and_down")}),
        (5, {"stance": Stance(moved_in_view_m=599)}),
        (3, {"stance": Stance(moved_in_view_m=599), "moved_in_view": "capped"}),
        (0, {"stance": Stance(moved_in_view_m=599), "moved_in_view": "off"}),
        (-1, {"stance": Stance(moved_in_view_m=599, altitude="noe")}),
        (-3, {"firer": designed(main_weapon={"type": "field_howitzer", "shells": {"high_explosive": 9}})}),
        (
            -4,
            {"firer": designed(main_weapon={"type": "field_howitzer", "rocket": True, "shells": {"icm": 9}})},
        ),
    ],
)
def test_each_modifier(dm, case):
    throw = volley(**case).throw
    assert throw.needs == 5 - dm
    assert all(modifier.reason and modifier.value for modifier in throw.modifiers)


def test_a_shared_computer_gives_at_least_one():
    firer = armed(computer=5)
    throws = [
        gunnery.to_hit(
            firer, firer.weapons[0], HALTED, TARGET, HALTED, 500, DEFAULT_OPTIONS, PRINTED, targets=n
        )
        for n in (2, 6)
    ]
    assert [throw.needs for throw in throws] == [3, 4]
    assert gunnery.most_targets(firer, firer.weapons[0]) == 4
    assert gunnery.most_targets(replace(firer, tech_level=7), firer.weapons[0]) == 1


def test_lost_sighting_and_the_natural_two():
    fire = aim(Fighter(armed(), lost_sighting=True), Fighter(TARGET), 500, DEFAULT_OPTIONS, PRINTED)
    assert [fire.throw_in(impulse).needs for impulse in (1, 2, 3)] == [7, 6, 5]
    assert volley(armed(computer=9)).throw.ways == 36
    assert volley(armed(computer=9), natural_two="misses").throw.ways == 35


def test_who_cannot_fire_is_told_why():
    assert "cannot elevate" in volley(stance=Stance(altitude="high")).silent
    assert volley(armed(anti_aircraft=True), stance=Stance(altitude="high")).shots == 4
    assert "grounded and halted" in volley(armed("meson_accelerator"), own=Stance(speed_kph=5)).silent
    assert "out of ammunition" in volley(stat_line("Dry", 8, 9, "chain_gun", charts=PRINTED)).silent
    assert "no main weapon" in volley(armed("point_defense_laser")).silent
    assert "no main weapon" in volley(armed("missile_launcher", 6)).silent
    casemate = Fighter(armed(turreted=False), "oblique")
    assert "does not bear" in aim(casemate, Fighter(TARGET), 500, DEFAULT_OPTIONS, PRINTED).silent


def test_shots_follow_ammunition_mounts_and_pop_ups():
    assert volley(stat_line("Low", 8, 9, "heavy_turret_gun", charts=PRINTED, rounds=3)).shots == 3
    assert volley(stat_line("Laser", 9, 9, "laser_autocannon", charts=PRINTED)).shots == 1
    assert volley(designed(main_weapon={"type": "autocannon", "count": 4, "rounds": 35})).shots == 3
    dropping = Stance(pop_up="up_and_down")
    assert [volley(armed(gun, 12), own=dropping).shots for gun in ("plasma_a", "missile_launcher")] == [2, 1]


def test_a_gun_launcher_fires_the_gun_while_it_can():
    loaded, dry = (
        armed("gun_missile_launcher", 12),
        stat_line("Dry", 12, 9, "gun_missile_launcher", charts=PRINTED, missiles=2),
    )
    fired = [volley(loaded, range_m=4000), volley(loaded, range_m=4001), volley(dry)]
    assert [(fire.weapon.kind, fire.shots) for fire in fired] == [("gun", 4), ("missile", 1), ("missile", 1)]


def test_ablative_armor_paint_and_aerosol():
    target, laser = designed(armor={"layers": 3, "ablative_layers": 2}), armed("laser_autocannon", 9)
    assert volley(target=target).strikes == (Strike(40, 32),)
    scrubbing = volley(laser, target)
    assert (scrubbing.strikes, scrubbing.scrub.needs) == ((Strike(60, 70), Strike(60, 50)), 1)
    assert volley(laser, replace(target, painted=True)).strikes[0].fixed == "no_effect"
    assert volley(laser, target, stance=Stance(aerosol="prismatic")).strikes[0].fixed == "no_effect"
    mist = Stance(aerosol="monochromatic")
    assert [volley(armed("laser_autocannon", tl), stance=mist).strikes[0].penetration for tl in (9, 10)] == [
        30,
        60,
    ]


def test_the_effects_chart_and_damage_tables():
    effects = ["no_effect"] * 2 + ["light"] * 4 + ["heavy"] * 4 + ["destroyed"]
    assert [damage.effect_of(Strike(40, 40), roll) for roll in range(2, 13)] == effects
    light = ["secondary_weapon", "exterior_system", "sensor", "turret_damaged", "suspension"]
    assert [damage.damage_of("light", die, DEFAULT_OPTIONS).key for die in range(2, 7)] == light
    heavy = [damage.damage_of("heavy", die, DEFAULT_OPTIONS) for die in range(2, 7)]
    assert [damage.disables("heavy", row, DEFAULT_OPTIONS) for row in heavy] == [
        True,
        False,
        False,
        True,
        True,
    ]
    assert [row.may_crash for row in heavy] == [False, True, True, False, True]
    assert [damage.landing_throw(altitude).needs for altitude in ("noe", "high")] == [7, 9]


@pytest.mark.parametrize("kind", ["gun", "energy"])
def test_an_occupant_lives_when_ten_times_the_roll_is_below_the_armor(kind):
    for armor in range(150):
        for roll in range(2, 13):
            lives = 10 * (roll + 2 * (kind == "energy")) < armor
            assert (roll <= damage.survives_up_to(armor, kind)) == lives


def test_aspects_by_bearing():
    bearings = (0, 18, -19, 36, 37, 153, 154, 180, 350)
    by_hull = ["front", "front", "oblique", "oblique", "side", "side", "rear", "rear", "front"]
    assert [gunnery.aspect_shown(b, DEFAULT_OPTIONS) for b in bearings] == by_hull
    sectors = RulesOptions(aspects="sectors")
    assert [gunnery.aspect_shown(b, sectors) for b in (22, 67, 157, 158)] == [
        "front",
        "oblique",
        "side",
        "rear",
    ]


def test_every_reading_has_a_label_and_the_first_is_the_default():
    for field, option in zip(fields(RulesOptions), OPTIONS, strict=True):
        assert (option.key, tuple(option.readings)) == (field.name, get_args(field.type))
        assert field.default == next(iter(option.readings))


@pytest.mark.parametrize(
    ("suspension", "altitude", "bonus"),
    [
        ("tracks", "grounded", 10),
        ("anti_gravity", "grounded", 0),
        ("anti_gravity", "noe", -1),
        ("anti_gravity", "high", 10),
    ],
)
def test_a_grav_vehicles_move_in_view_counts_only_while_it_cruises(suspension, altitude, bonus):
    target = stat_line("Target", 10, 40, charts=PRINTED, suspension=suspension)
    stance = Stance(altitude=altitude, moved_in_view_m=1000)
    assert volley(replace(armed(), anti_aircraft=True), target, stance=stance).throw.needs == 5 - bonus
