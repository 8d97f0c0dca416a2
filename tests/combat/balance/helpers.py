from random import Random

from afvdesign.rules.charts import PRINTED
from afvdesign.rules.design.examples import example
from combat.balance.tally import Game
from combat.engine.model.forces import Forces, sheet_from_design, sheet_from_profile
from combat.rules.armory import stat_line

ABRAMS = sheet_from_design(example("m1-abrams"))


def tank(armor=30, weapon="heavy_turret_gun", name="", tech_level=8, **figures):
    return sheet_from_profile(
        stat_line(name or f"Tank {armor}", tech_level, armor, weapon, charts=PRINTED, rounds=40, **figures),
        PRINTED,
    )


def battle(red, blue, **fields):
    """Each side is a list of platoons, as (sheet, count)."""
    forces = Forces()
    for side, name, platoons in (("a", "Red", red), ("b", "Blue", blue)):
        for number, (sheet, count) in enumerate(platoons):
            forces.platoon(side, f"{name} platoon {number}", sheet, count, f"{name} {number} /")
    return forces.setup("Trial", "Red", "Blue", **fields)


def true_chance(setup):
    """Red's, in a stand-in for the game: the cube of its numbers counts, and 30% more for each rating."""
    ratings = {each.side: each.rating for each in setup.formations}
    red, blue = (len(setup.forces[side]) ** 3 * 1.3 ** ratings[side] for side in "ab")
    return red / (red + blue)


def stand_in(setup, seed, number, pulse=None):
    red_wins = Random(f"{seed}/{number}").random() < true_chance(setup)
    if red_wins:
        return Game("a", 5 + number % 3, (0, 2), (("b", 20, 12), ("b", 40, 14)))
    return Game("b", 5 + number % 3, (1, 0), (("a", 30, 30),))
