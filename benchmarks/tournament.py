"""The veteran against simpler players, on generated maps and forces, with each battle fought both ways."""

import math
import statistics
from concurrent.futures import ProcessPoolExecutor

from benchmarks.harness import Bench
from benchmarks.rule_set import ruled
from combat.balance.playout import computer, playout
from combat.engine.model.basics import ENEMY, SIDES
from trials.computer.battles import generated
from trials.computer.rivals import RIVALS

# No figure of the computer's was chosen by looking at battles with this in their seeds.
SEED = "held out"
SET_UPS = 200
TARGETS = {"random": 0.9, "sitter": 0.8, "driver": 0.8, "recruit": 0.65, "regular": 0.5}


def _shares(number: int) -> dict[str, float]:
    """The veteran's share of the points in a pair of battles against each rival. A draw is half."""
    seed = f"{SEED} {number}"
    setup, shares = ruled(generated(seed)), dict.fromkeys(TARGETS, 0.0)
    for rival in TARGETS:
        for side in SIDES:
            players = {side: computer(whim=seed), ENEMY[side]: RIVALS[rival](seed)}
            outcome = playout(setup, f"{seed} {side}", players).outcome
            assert outcome is not None
            shares[rival] += {side: 0.5, None: 0.25}.get(outcome.winner, 0)
    return shares


def run(bench: Bench) -> None:
    with ProcessPoolExecutor() as pool:
        pairs = list(pool.map(_shares, range(SET_UPS)))
    for rival, target in TARGETS.items():
        shares = [pair[rival] for pair in pairs]
        # The two battles of a pair are not independent, so the pairs are what is counted.
        share, margin = statistics.fmean(shares), 1.96 * statistics.stdev(shares) / math.sqrt(len(shares))
        label = f"The veteran's share of the points against the {rival}"
        verdict = "met   " if share >= target else "MISSED"
        print(f"{verdict} {share:8.1%} ≥ {target:4.0%}  {label} (± {margin:.1%})")
        if share < target:
            bench.missed.append(label)
