"""The odds against two independent methods: an icepool model, and every roll through the real resolver."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from random import Random

import pytest

from afvdesign.rules.charts import PRINTED
from afvdesign.rules.charts.options import DEFAULT_OPTIONS, OPTIONS
from afvdesign.rules.design.examples import example
from combat.rules.armory import profile_of, stat_line
from combat.rules.fire.duel import Duel, Fighter, aim, resolve, volleys
from combat.rules.odds import exact as odds
from combat.rules.odds.league import play_league
from combat.rules.profile import Stance
from tests.support.icepool_duel import icepool_odds, icepool_plain_odds
from tests.support.random_duels import any_duel, plain_duel, random_design, random_options

READINGS = [(option.key, reading) for option in OPTIONS for reading in option.readings]


def fractions(duel):
    found = odds.duel_odds(duel)
    return found.first_wins, found.second_wins, found.neither


def enumerated(duel):
    """Tries every total of every roll. Paths that have done the same lasting harm merge between shots."""
    fire, ends = volleys(duel), Counter()
    paths = [((), Fraction(1), 0)]
    while paths:
        merged = {}
        while paths:
            rolls, chance, shots_done = paths.pop()
            script = iter(rolls)
            exchange = resolve(*fire, duel.options, lambda roll, script=script: next(script, None))
            if exchange.waiting is None:
                ends[exchange.winner] += chance
            elif len(exchange.shots) > shots_done:
                key = (len(exchange.shots), lasting_harm(exchange, duel.options))
                rolls, so_far, _ = merged.get(key, (rolls, 0, 0))
                merged[key] = (rolls, so_far + chance, len(exchange.shots))
            else:
                ways = exchange.waiting.ways
                each = chance / sum(ways.values())
                paths += [((*rolls, total), each * weight, shots_done) for total, weight in ways.items()]
        paths = list(merged.values())
    return ends["first"], ends["second"], ends[None]


def lasting_harm(exchange, options):
    harm = Counter()
    for shot in exchange.shots:
        harm[shot.by, "stripped"] += bool(shot.scrubbed) and options.scrubbing == "strips"
        harm[shot.by, "landed"] += bool(shot.landed)
        harm[shot.by, "disarmed"] += shot.weapon_shot_off
    return frozenset((+harm).items())


def in_doubt(rng, weapon=None, **options):
    """A random duel that either side can win."""
    while True:
        duel = any_duel(rng, weapon)
        duel = duel._replace(options=replace(duel.options, **options))
        if all(fractions(duel)[:2]):
            return duel


def test_mastiff_against_an_abrams_oblique():
    duel = Duel(
        Fighter(profile_of(example("mastiff"))),
        Fighter(profile_of(example("m1-abrams")), "oblique"),
        1000,
        DEFAULT_OPTIONS,
        PRINTED,
    )
    # The Mastiff hits on 30 rolls of 36. At -1, it does heavy damage on 10, and 3 faces of 5 then disable.
    assert fractions(duel) == (Fraction(30, 36) * Fraction(10, 36) * Fraction(3, 5), Fraction(31, 36), 0)


@pytest.mark.parametrize(("key", "reading"), READINGS)
def test_three_methods_agree_under_each_option(key, reading):
    rng = Random(f"{key} {reading}")
    weapon = "laser_autocannon" if key == "scrubbing" else None
    duels = [in_doubt(rng, weapon, **{key: reading}) for _ in range(5)]
    for duel in duels:
        assert fractions(duel) == icepool_odds(duel)
    assert fractions(duels[0]) == enumerated(duels[0])


@pytest.mark.parametrize(
    "weapon", [None, "meson_accelerator", "medium_howitzer", "autocannon", "gun_missile_launcher"]
)
def test_icepool_agrees_on_lopsided_duels_too(weapon):
    rng = Random(weapon or "")
    for _ in range(20):
        duel = any_duel(rng, weapon)
        assert fractions(duel) == icepool_odds(duel)


def test_the_benchmarks_quicker_model_computes_the_same_thing():
    rng = Random(2)
    for _ in range(40):
        duel = plain_duel(rng)
        assert fractions(duel) == icepool_plain_odds(duel)


def changing_duels():
    """One for each way that a shot can change the chances of a later one."""
    gun = stat_line("Gun", 8, 40, "heavy_turret_gun", charts=PRINTED, rounds=2)
    flyer = Fighter(replace(gun, suspension="anti_gravity"), stance=Stance(altitude="noe"))
    base = example("mastiff").but(tech_level=9, armor={"layers": 4, "ablative_layers": 2})
    lasers = profile_of(base.but(main_weapon={"type": "laser_autocannon", "count": 3, "rounds": 2}))
    missile = Fighter(
        profile_of(base.but(tech_level=7, armor={"layers": 7}, fixed_missiles=1)), weapon="fixed-1"
    )
    return [
        Duel(Fighter(gun), flyer, 1000, DEFAULT_OPTIONS, PRINTED),
        Duel(Fighter(gun, lost_sighting=True), Fighter(gun), 1000, DEFAULT_OPTIONS, PRINTED),
        Duel(Fighter(gun), missile, 1000, DEFAULT_OPTIONS, PRINTED),
        Duel(
            Fighter(lasers, stance=Stance(hull_down=True)),
            Fighter(lasers, stance=Stance(hull_down=True)),
            1000,
            DEFAULT_OPTIONS,
            PRINTED,
        ),
    ]


@pytest.mark.parametrize("duel", changing_duels(), ids=["landing", "lost sighting", "shot off", "stripping"])
def test_three_methods_agree_where_shots_affect_each_other(duel):
    duel = duel._replace(options=replace(duel.options, scrubbing="strips", effect_roll="1d6"))
    assert fractions(duel) == icepool_odds(duel) == enumerated(duel)


def test_one_shots_effects():
    gun = Fighter(stat_line("Gun", 8, 40, "heavy_turret_gun", charts=PRINTED, rounds=9))
    shot = odds.shot_odds(aim(gun, gun, 1000, DEFAULT_OPTIONS, PRINTED), DEFAULT_OPTIONS)
    hit = Fraction(30, 36)
    assert shot.hit == hit
    assert list(shot.effects.values()) == [hit * Fraction(ways, 36) for ways in (3, 18, 14, 1)]
    assert shot.disables == hit * (Fraction(14, 36) * Fraction(3, 5) + Fraction(1, 36))


def test_a_hidden_sheet_does_not_show_in_the_chance_to_hit():
    firer = Fighter(
        stat_line(
            "Launcher", 10, 10, "missile_launcher", charts=PRINTED, missiles=2, sensors=("tactical_ladar",)
        )
    )
    bare, defended = (
        stat_line("Bare", 12, 10, charts=PRINTED),
        stat_line("Defended", 12, 90, charts=PRINTED, painted=True, jammer=True),
    )
    throws = [
        aim(firer, Fighter(odds.as_seen(target)), 900, DEFAULT_OPTIONS, PRINTED).throw
        for target in (bare, defended)
    ]
    assert throws[0] == throws[1] != aim(firer, Fighter(defended), 900, DEFAULT_OPTIONS, PRINTED).throw


@pytest.mark.parametrize("seed", range(6))
def test_a_league_equals_its_duels(seed):
    rng = Random(seed)
    profiles = [profile_of(random_design(rng, weapon)) for weapon in [None] * 11 + ["laser_autocannon"] * 3]
    profiles += [stat_line("Unarmed", 9, 30, charts=PRINTED), profile_of(example("meson-carrier"))]
    range_m, aspect, options = rng.choice((900, 2400)), rng.choice(("front", "side")), random_options(rng)
    league = play_league(profiles, range_m, aspect, options, PRINTED)
    fighters = [Fighter(profile, aspect) for profile in profiles]
    for i, one in enumerate(fighters):
        chances = [
            (
                fractions(Duel(one, other, range_m, options, PRINTED))[0]
                + fractions(Duel(other, one, range_m, options, PRINTED))[1]
            )
            / 2
            for other in fighters
        ]
        assert [league.chance(i, j) for j in range(len(fighters))] == chances
        assert league.average_win(i) == (sum(chances) - chances[i]) / (len(fighters) - 1)
