"""Random battles, stopped before each order."""

from random import Random

from msgspec.structs import replace

from afvdesign.rules.charts import PRINTED
from combat.engine.battle import Battle
from combat.engine.dice import SeededDice
from combat.engine.selfplay.guns_and_troops import equip
from combat.engine.selfplay.run import offered_order
from combat.engine.selfplay.setups import random_setup


def moments(seed, mode, *, guns=False, most=120, **fields):
    """Yields the battle, and the order that is about to be given, with its giver."""
    rng = Random(seed)
    setup = replace(random_setup(rng, mode, PRINTED), **fields)
    battle = Battle(equip(setup, rng) if guns else setup, SeededDice(str(seed)))
    for _ in range(most):
        if battle.state.outcome:
            return
        order, by = offered_order(rng, battle)
        yield battle, order, by
        battle.do(order, by)
