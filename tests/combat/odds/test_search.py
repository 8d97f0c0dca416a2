"""The search against trying every design, through the real evaluator and the real odds."""

from fractions import Fraction
from itertools import combinations, product
from random import Random

import pytest

from afvdesign.rules.charts import PRINTED
from afvdesign.rules.charts.house import house_charts
from afvdesign.rules.charts.options import RulesOptions
from afvdesign.rules.design import Armor, new_design
from afvdesign.rules.design.evaluation import evaluate
from afvdesign.rules.design.examples import example
from afvdesign.rules.design.starters import starter
from combat.rules.armory import profile_of
from combat.rules.fire.duel import Duel, Fighter
from combat.rules.odds.exact import duel_odds
from combat.rules.odds.search.brief import Brief, Findings, Space
from combat.rules.odds.search.obstacles import search
from combat.rules.odds.search.parts import loaded_weapons
from tests.support.random_duels import random_design, random_options
from tests.support.rule_sets import random_charts

MASTIFF, ABRAMS = example("mastiff"), example("m1-abrams")
LASERS = starter("tank", 9).but(main_weapon={"type": "laser_autocannon", "count": 2, "rounds": 9}, computer=0)
MISSILES = MASTIFF.but(tech_level=9, main_weapon={"type": "missile_launcher", "missiles": 4})


def chance(design, brief):
    own, wins = Fighter(profile_of(design), brief.aspect), []
    for rival in brief.rivals:
        other = Fighter(profile_of(rival), brief.aspect)
        if brief.first_fire != "theirs":
            wins.append(duel_odds(Duel(own, other, brief.range_m, brief.options, brief.charts)).first_wins)
        if brief.first_fire != "mine":
            wins.append(duel_odds(Duel(other, own, brief.range_m, brief.options, brief.charts)).second_wins)
    return sum(wins) / len(wins)


def meets_needs(evaluation, brief):
    design, speeds = evaluation.design, evaluation.speeds
    return (
        evaluation.legal
        and evaluation.cost <= (brief.budget or evaluation.cost)
        and design.tons <= brief.heaviest_tons
        and design.passengers == brief.passengers
        and brief.suspension in (None, design.suspension)
        and (speeds.get("noe", speeds.get(brief.terrain)) or 0) >= brief.least_speed_kph
    )


def every_design(brief, space):
    bare = new_design(
        name="Any",
        tech_level=brief.tech_level,
        tons=5,
        suspension="wheels",
        rules=brief.rules,
        passengers=brief.passengers,
    )
    counts = range(
        1, 1 + (brief.charts.configurations.aa_guns if "anti_aircraft" in space.configurations else 1)
    )
    choices = {
        "suspension": space.suspensions,
        "double_power": (False, True),
        "configuration": space.configurations,
        "main_weapon": [
            main for key in space.weapons for n in counts for main in loaded_weapons(key, n, brief)
        ],
        "armor": [
            Armor(layers=layers, ablative_layers=ablative, sloping=sloping)
            for layers, ablative, sloping in product(space.layers, space.ablative_layers, space.slopings)
        ],
        "computer": space.computers,
        "sensors": [s for n in range(len(space.sensors) + 1) for s in combinations(space.sensors, n)],
        "modifications": ((), ("battle_display",)),
        "reflective_paint": (False, True),
        "communications": ((), ("counter_ecm",)),
    }
    for values in product(*choices.values()):
        yield bare.model_copy(update=dict(zip(choices, values, strict=True)))


def front_by_trying_all(brief, space):
    points = []
    for design in every_design(brief, space):
        if not (least := evaluate(design).smallest_tons):
            continue
        # Under house rules a heavier hull may be a faster one, so the lightest of each size is tried too.
        heavier = (
            size.max_tons + 1 for size in brief.charts.categories.values() if least <= size.max_tons < 200
        )
        for tons in (least, *heavier) if brief.rules and brief.least_speed_kph else (least,):
            evaluation = evaluate(design.model_copy(update={"tons": tons}))
            if evaluation.legal and meets_needs(evaluation, brief):
                points.append((evaluation.cost, chance(evaluation.design, brief)))
                break
    front = []
    for cost, wins in sorted(points, key=lambda point: (point[0], -point[1])):
        if wins > (front[-1][1] if front else 0):
            front.append((cost, wins))
    return front


def space(**choices):
    smallest = {
        "suspensions": ("tracks",),
        "configurations": ("turreted",),
        "layers": (0,),
        "ablative_layers": (0,),
        "slopings": ("none",),
        "computers": (0,),
        "sensors": (),
    }
    return Space(**smallest | choices)


CASES = {
    "guns and armor": (
        Brief(tech_level=8, budget=900_000, rivals=(MASTIFF,), range_m=1200),
        space(
            configurations=("turreted", "non_turreted"),
            weapons=("medium_turret_gun", "heavy_turret_gun", "chain_gun"),
            layers=(0, 3, 4, 5),
            slopings=("none", "advanced"),
            sensors=("laser_designator",),
        ),
    ),
    "lasers, missiles and their counters": (
        Brief(
            tech_level=12,
            budget=None,
            rivals=(LASERS, MISSILES),
            range_m=1000,
            options=RulesOptions(scrubbing="strips"),
        ),
        space(
            weapons=("hvap_smoothbore", "missile_launcher"),
            layers=(0, 2, 4),
            ablative_layers=(0, 1, 2),
            computers=(0, 1),
        ),
    ),
    "ablative armor before there is paint": (
        Brief(
            tech_level=10,
            budget=None,
            rivals=(LASERS,),
            range_m=2000,
            options=RulesOptions(scrubbing="strips"),
        ),
        space(
            weapons=("hvap_smoothbore", "missile_launcher"), layers=(0, 1, 2), ablative_layers=(0, 1, 2, 3)
        ),
    ),
    "speed, seats and weight": (
        Brief(
            tech_level=10,
            budget=None,
            rivals=(ABRAMS,),
            range_m=1500,
            aspect="oblique",
            first_fire="theirs",
            least_speed_kph=50,
            passengers=8,
            heaviest_tons=45,
        ),
        space(
            suspensions=("wheels", "tracks", "air_cushion", "anti_gravity"),
            weapons=("hvap_smoothbore", "plasma_a"),
            layers=(2, 5, 6),
            slopings=("none", "very_advanced"),
        ),
    ),
    "light carriages": (
        Brief(
            tech_level=9,
            budget=None,
            rivals=(MASTIFF, ABRAMS),
            range_m=2000,
            aspect="side",
            first_fire="mine",
        ),
        space(
            configurations=("anti_aircraft", "self_propelled"),
            weapons=("chain_gun", "missile_launcher", "medium_howitzer"),
            layers=(1, 2),
        ),
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_the_front_is_the_same_as_trying_every_design(name):
    brief, small = CASES[name]
    expected = front_by_trying_all(brief, small)
    assert len(expected) >= 3
    assert [(point.cost, point.chance) for point in search(brief, small).front] == expected


@pytest.mark.parametrize("seed", range(4))
def test_the_same_for_random_rivals_and_options(seed):
    rng = Random(seed)
    rivals = (random_design(rng), random_design(rng, "laser_autocannon"))
    brief = Brief(
        tech_level=rng.randint(9, 15), budget=None, rivals=rivals, range_m=1000, options=random_options(rng)
    )
    small = space(
        weapons=(rng.choice(("hvap_smoothbore", "gun_missile_launcher")), "laser_autocannon"),
        layers=tuple(rng.sample(range(7), 3)),
        ablative_layers=(0, 2),
        sensors=(rng.choice(("laser_designator", "tactical_ladar")),),
    )
    assert [(p.cost, p.chance) for p in search(brief, small).front] == front_by_trying_all(brief, small)


def under(values, added=None, **terms):
    rules = house_charts("House", added or {}, values)
    return Brief(
        **{"tech_level": 9, "budget": None, "rivals": (MASTIFF,), "range_m": 1000, "rules": rules} | terms
    )


GUN = ("hvap_smoothbore",)
# Each breaks something that holds in print, and that the search might lean on.
HOUSE_CASES = {
    "an added gun, dearer and worse": (
        under(
            {"main_weapons.dud.cost": 90_000, "main_weapons.dud.rof": 2, "main_weapons.gem.cost": 900},
            {"dud": GUN[0], "gem": GUN[0]},
        ),
        space(weapons=("dud", *GUN, "gem"), layers=(0, 4)),
    ),
    "a light hull is the slower": (
        under(
            {"speeds.tracks.light.cross_country": 10, "speeds.tracks.medium.cross_country": 60},
            least_speed_kph=55,
        ),
        space(weapons=GUN, layers=(0, 3, 5)),
    ),
    "a drive's limit within a size": (
        under({"suspensions.tracks.max_tons": 18}, least_speed_kph=5),
        space(weapons=GUN, layers=(0, 2, 4)),
    ),
    "ablative armor is the better": (
        under({"ablative.points": 20}),
        space(weapons=GUN, layers=(0, 1, 2), ablative_layers=(0, 1, 2)),
    ),
    "the cheaper sensor and computer are the better": (
        under(
            {"to_hit.laser_designator": 4, "to_hit.per_computer_mark": -1, "computers.2.cost": 5},
            tech_level=10,
            range_m=3000,
        ),
        space(weapons=GUN, computers=(0, 1, 2), sensors=("laser_designator", "tactical_ladar")),
    ),
    "there are no wheels yet": (
        under({"suspensions.wheels.tech_level": 12}),
        space(weapons=GUN, layers=(0, 4)),
    ),
    "more guns on a mount": (
        under({"configurations.aa_guns": 6, "main_weapons.missile_launcher.rof": 2}),
        space(configurations=("anti_aircraft",), weapons=("missile_launcher",)),
    ),
}


@pytest.mark.parametrize("name", HOUSE_CASES)
def test_the_same_under_house_rules_that_turn_the_charts_round(name):
    brief, small = HOUSE_CASES[name]
    expected = front_by_trying_all(brief, small)
    assert len(expected) >= 2
    assert [(point.cost, point.chance) for point in search(brief, small).front] == expected


def random_search(seed):
    rng, rules = Random(seed), random_charts(seed)
    rivals = tuple(
        random_design(rng, gun).under(rules) for gun in (None, rng.choice((None, "laser_autocannon")))
    )
    terms = {"range_m": rng.choice((400, 1000)), "aspect": "side", "least_speed_kph": rng.choice((0, 40))}
    brief = Brief(
        tech_level=rng.randint(11, 15),
        budget=None,
        rivals=rivals,
        options=rules.options,
        rules=rules,
        **terms,
    )
    added = [key for key in rules.added if key in rules.guns][:1]
    return brief, space(
        suspensions=("tracks", rng.choice(("wheels", "anti_gravity"))),
        weapons=(rng.choice(("hvap_smoothbore", "plasma_a")), *(added or ["missile_launcher"])),
        layers=(0, 2),
        ablative_layers=(0, 2),
        sensors=(rng.choice(("laser_designator", "tactical_ladar")),),
    )


@pytest.mark.parametrize("seed", range(6))
def test_the_same_under_random_rules(seed):
    brief, small = random_search(seed)
    assert [(p.cost, p.chance) for p in search(brief, small).front] == front_by_trying_all(brief, small)


@pytest.mark.parametrize("seed", range(4))
def test_a_full_search_under_random_rules_finds_what_it_claims(seed):
    brief = Brief.model_validate_json(random_search(seed)[0].model_dump_json())
    findings = Findings.model_validate_json(search(brief).model_dump_json())
    assert findings.front or findings.obstacles
    for point in findings.front[::5]:
        evaluation = evaluate(point.design)
        assert point.design.charts == brief.charts != PRINTED and meets_needs(evaluation, brief)
        assert (evaluation.cost, chance(point.design, brief)) == (point.cost, point.chance)


def test_a_rocket_howitzer_is_found_where_house_rules_make_it_the_better_shot():
    brief = under({"to_hit.rocket_howitzer": 0}, tech_level=10)
    howitzers = space(configurations=("self_propelled",), weapons=("medium_howitzer",))
    assert search(brief, howitzers).front[-1].design.main_weapon.rocket


def test_a_full_search_takes_in_an_added_gun():
    brief = under({"main_weapons.gem.cost": 900, "main_weapons.gem.kg": 100}, {"gem": GUN[0]})
    assert "gem" in {point.design.main_weapon.type for point in search(brief).front}


@pytest.mark.parametrize(
    "weapon", ["hvap_smoothbore", "laser_autocannon", "missile_launcher", "medium_howitzer"]
)
def test_a_copy_of_a_gun_gives_the_front_that_the_original_does(weapon):
    brief = under({}, {"copy": weapon}, rivals=(MASTIFF, LASERS), aspect="side")
    printed = brief.model_copy(update={"rules": None})
    fronts = [
        search(*asked).front
        for asked in ((brief, Space(weapons=("copy",))), (printed, Space(weapons=(weapon,))))
    ]
    copied, original = ([(each.cost, each.chance, each.design.tons) for each in front] for front in fronts)
    assert copied == original != []


def test_every_point_of_a_full_search_is_what_it_claims():
    brief = Brief(
        tech_level=15, budget=20_000_000, rivals=(ABRAMS, example("kiyoshi")), range_m=2000, passengers=4
    )
    findings = Findings.model_validate_json(search(brief).model_dump_json())
    assert len(findings.front) > 5
    for point in findings.front:
        evaluation = evaluate(point.design)
        assert meets_needs(evaluation, brief)
        assert (evaluation.cost, evaluation.smallest_tons) == (point.cost, point.design.tons)
        assert point.chance == chance(point.design, brief) > Fraction(0)


@pytest.mark.parametrize(
    ("needs", "said"),
    [
        ({"budget": 10_000, "passengers": 2}, "The obstacle is the budget of Cr10,000. Without it"),
        ({"least_speed_kph": 60}, "The obstacle is the least speed of 60 kph."),
        ({"suspension": "anti_gravity"}, "The obstacle is the choice of anti-gravity."),
        ({"passengers": 300}, "The obstacle is the room for 300 passengers."),
        ({"heaviest_tons": 5, "passengers": 0}, "The obstacle is the heaviest hull of 5 tons."),
        ({"budget": 9, "least_speed_kph": 60}, "the budget of Cr9 together with the least speed of 60 kph"),
        ({"range_m": 9_000}, "no TL6 design can win against the rival at 9,000 m"),
    ],
)
def test_an_empty_front_names_the_obstacle(needs, said):
    findings = search(
        Brief(**{"tech_level": 6, "budget": 10**7, "rivals": (MASTIFF,), "range_m": 1000} | needs)
    )
    assert findings.front == ()
    assert len(findings.obstacles) == 1
    assert said in findings.obstacles[0]
