"""How long the veteran takes over a phase, and over a whole battle."""

import statistics
import time
from collections import defaultdict
from itertools import count

from benchmarks.harness import Bench, medians
from benchmarks.rule_set import ruled
from combat.balance.playout import playout, steps
from combat.engine.model.setup import Setup
from combat.engine.scenarios import READY
from trials.computer.battles import of_size

FEW, MANY = 15, 150


def _phase_times(setup: Setup, seed: str) -> list[float]:
    """Thinking, and the engine's carrying out of the orders, for each phase. The map is new to it."""
    taken: dict[int, float] = defaultdict(float)
    clock, began = None, time.perf_counter()
    for state in steps(setup, seed):
        now = time.perf_counter()
        if clock is not None:
            taken[clock] += now - began
        clock, began = state.clock, now
    return list(taken.values())


def _slow_phase(each_side: int, battles: int) -> float:
    seeds = [f"speed {number}" for number in range(battles)]
    times = [each for seed in seeds for each in _phase_times(ruled(of_size(seed, each_side)), seed)]
    return statistics.quantiles(times, n=20)[-1]


def run(bench: Bench) -> None:
    browser = bench.browser()
    few, many = _slow_phase(FEW, 8), _slow_phase(MANY, 8)
    [ping] = medians(lambda: browser.get("/ping"), rounds=500)
    bench.report(
        f"The veteran's whole phase, {FEW} vehicles, 95th percentile ÷ /ping", few, ping, at_most=1000
    )
    bench.report(f"The same, {MANY} vehicles ÷ {FEW}", many, few, at_most=15)

    river, seeds = ruled(READY["river"].setup(on_map=True)), count()
    bench.against_ping(
        "A playout of Heron Bridges", lambda: playout(river, str(next(seeds))), at_most=500, rounds=60
    )
