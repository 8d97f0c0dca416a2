"""Seeded random designs and duels, for the odds' tests and benchmarks. The designs need not be legal."""

from random import Random
from typing import Any

from afvdesign.rules.charts import PRINTED
from afvdesign.rules.charts.options import DEFAULT_OPTIONS, OPTIONS, RulesOptions
from afvdesign.rules.design import Design, new_design
from combat.rules.armory import profile_of
from combat.rules.fire.duel import Duel, Fighter
from combat.rules.odds.matchup import GROUND_ASPECTS
from combat.rules.profile import Profile, Stance

RANGES_M = (200, 500, 900, 1_000, 1_001, 1_500, 2_000, 2_400, 3_000, 4_500)


def random_design(rng: Random, weapon: str | None = None) -> Design:
    level = rng.randint(6, 15)
    kinds = ("gun", "launcher", "chain_gun", "laser", "plasma", "fusion")
    weapon = weapon or rng.choice(
        [k for k, w in PRINTED.main_weapons.items() if w.kind in kinds and w.tech_level <= level]
    )
    count = rng.choice((2, 3, 4)) if weapon == "laser_autocannon" else 1
    return new_design(
        name=f"Design {rng.randrange(10**6)}",
        tech_level=level,
        tons=rng.randint(10, 100),
        suspension=rng.choice(("tracks", "air_cushion", "anti_gravity", "anti_gravity")),
        configuration="anti_aircraft" if count > 1 else rng.choice(("turreted",) * 5 + ("non_turreted",)),
        armor={
            "layers": rng.randint(1, 6),
            "ablative_layers": rng.choice((0, 0, 1, 2)),
            "sloping": rng.choice(list(PRINTED.slopings)),
        },
        reflective_paint=rng.random() < 0.15,
        discharger={"type": rng.choice(list(PRINTED.dischargers)), "rounds": 4},
        mine_strips=rng.choice((0, 2)),
        main_weapon={
            "type": weapon,
            "count": count,
            "rounds": rng.choice((1, 3, 40, 40)),
            "missiles": 4,
            "shells": {"clgm": 3, "high_explosive": 10},
        },
        secondary_weapons=[{"type": rng.choice(list(PRINTED.secondary_weapons)), "rounds": 200}],
        fixed_missiles=rng.choice((0, 1)),
        computer=rng.choice((0, 0, 1, 2, 4, 5)),
        sensors=rng.sample(list(PRINTED.sensors), 2),
        communications=["counter_ecm"] * rng.randint(0, 1),
        modifications=["battle_display"] * (rng.random() < 0.2),
    )


def random_options(rng: Random) -> RulesOptions:
    readings: dict[str, Any] = {option.key: rng.choice(list(option.readings)) for option in OPTIONS}
    return RulesOptions(**readings)


def plain_duel(rng: Random) -> Duel:
    """Halted in the open under the default rulings, as the JSON route assumes."""
    first, second = (Fighter(profile_of(random_design(rng)), rng.choice(GROUND_ASPECTS)) for _ in range(2))
    return Duel(first, second, rng.choice(RANGES_M), DEFAULT_OPTIONS, PRINTED)


def any_duel(rng: Random, weapon: str | None = None) -> Duel:
    """With random conditions and rules options too."""
    first, second = (_fighter(rng, profile_of(random_design(rng, weapon))) for _ in range(2))
    return Duel(first, second, rng.choice(RANGES_M), random_options(rng), PRINTED)


def _fighter(rng: Random, profile: Profile) -> Fighter:
    flies = profile.suspension == "anti_gravity"
    stance = Stance(
        speed_kph=rng.choice((0, 0, 50, 51, 120, 160)),
        altitude=rng.choice(("grounded", "noe", "noe", "high")) if flies else "grounded",
        pop_up=rng.choice(("none", "none", "up", "up_and_down"))
        if profile.suspension != "tracks"
        else "none",
        hull_down=profile.turreted and rng.random() < 0.2,
        moved_in_view_m=rng.choice((0, 99, 250, 600)),
        aerosol=profile.aerosol if rng.random() < 0.3 else "none",
        mine_strips=rng.randint(0, profile.mine_strips),
        jamming=rng.random() < 0.8,
    )
    weapon = rng.choice(profile.weapons).key if rng.random() < 0.3 else None
    return Fighter(profile, rng.choice(GROUND_ASPECTS), stance, weapon, rng.random() < 0.2)
