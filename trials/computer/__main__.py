"""python -m trials.computer has the computer play both sides of every kind of map battle."""

import argparse
import sys
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from random import Random

from msgspec.structs import replace

from afvdesign.rules.charts import PRINTED
from combat.balance.limits import LONGEST_TURNS
from combat.balance.playout import Stalled, computer, playout
from combat.computer.levels import LEVELS
from combat.computer.player import advise
from combat.engine.battle import Battle
from combat.engine.dice import SeededDice
from combat.engine.model.basics import SIDES
from combat.engine.model.disguise import disguised
from combat.engine.model.setup import Setup
from combat.engine.model.state import State
from combat.engine.scenarios import READY
from combat.engine.selfplay.guns_and_troops import equip
from combat.engine.selfplay.setups import random_setup
from trials.computer.battles import generated

_MOST_ORDERS = 20_000


def any_kind(seed: str) -> Setup:
    """Self-play's set-ups have every rules option, situation and kind of gear, and real dice."""
    rng = Random(seed)
    kind = rng.random()
    if kind < 0.05:
        return READY[rng.choice(list(READY))].setup(on_map=True)
    setup = generated(seed) if kind < 0.2 else random_setup(rng, "map", PRINTED)
    if rng.random() < 0.4:
        setup = equip(setup, rng)
    if rng.random() < 0.1:
        setup = replace(setup, objectives=(), turn_limit=LONGEST_TURNS)
    return disguised(setup, seed) if setup.hidden and rng.random() < 0.3 else setup


def play(seed: str) -> Battle:
    """With the whole log kept, as in a club's battle. Raises Refused or Stalled."""
    battle, rng = Battle(any_kind(seed), SeededDice(seed)), Random(seed)
    levels = {side: rng.choice(list(LEVELS)) for side in SIDES}
    while not battle.state.outcome:
        before = battle.state.entries
        for side in SIDES:
            for advice in advise(battle.view(side), levels[side], whim=seed):
                battle.do(advice.order, side)
                if battle.state.pending or battle.state.outcome:
                    break
        if battle.state.entries == before or before > _MOST_ORDERS:
            raise Stalled(f"Nobody ends {battle.state.phase} in turn {battle.state.turn}.")
    return battle


def play_without_log(seed: str) -> State:
    rng = Random(seed)
    return playout(any_kind(seed), seed, {side: computer(rng.choice(list(LEVELS)), seed) for side in SIDES})


def _ending(seed: str) -> str:
    """The log is most of the work, and only with it does play stop to ask. So one battle in three has it."""
    try:
        logged = Random(f"{seed}/log").random() < 1 / 3
        outcome = (play(seed).state if logged else play_without_log(seed)).outcome
    except Exception:
        print(f"Battle {seed}: {traceback.format_exc(limit=-3)}", flush=True)
        return "failed"
    assert outcome is not None
    return outcome.cause


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--battles", type=int, default=1000)
    parser.add_argument("--seed", default="1")
    asked = parser.parse_args()
    with ProcessPoolExecutor() as pool:
        endings = Counter(pool.map(_ending, (f"{asked.seed}/{number}" for number in range(asked.battles))))
    verdict = "MISSED" if endings["failed"] else "met   "
    print(f"{verdict}  No refused order, stall or crash in {asked.battles:,} battles: {dict(endings)}")
    sys.exit(bool(endings["failed"]))


if __name__ == "__main__":
    main()
