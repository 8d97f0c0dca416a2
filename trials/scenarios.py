"""python -m trials.scenarios checks that the ready scenarios are even, and measures Surprise me."""

import argparse
import sys

from afvdesign.rules.charts import PRINTED
from afvdesign.rules.charts.terms import MAX_TECH_LEVEL, MIN_TECH_LEVEL
from combat.balance.games import play, play_many, usable_cores
from combat.balance.surprise import surprise
from combat.balance.tally import Tally
from combat.engine.model.basics import SIDES
from combat.engine.scenarios import READY

LEAST_WINS, MOST_WINS, TOO_MANY_DRAWS, LEAST_TURNS = 0.35, 0.65, 0.2, 5
_SIZES = (4, 7, 12)


def misses(tally: Tally, usual_turns: tuple[int, int]) -> list[str]:
    shortest, longest = usual_turns
    met = {
        "uneven": all(LEAST_WINS <= tally.chance_of(side).share <= MOST_WINS for side in SIDES),
        "too often drawn": tally.chance_of(None).share < TOO_MANY_DRAWS,
        "too short": tally.median_turns >= LEAST_TURNS,
        "not as long as listed": shortest <= tally.median_turns <= longest,
    }
    return [fault for fault, is_met in met.items() if not is_met]


def _counts(tally: Tally) -> str:
    wins, (shortest, longest) = tally.wins, tally.usual_turns
    return (
        f"A {wins['a']}, B {wins['b']}, drawn {wins[None]}; "
        f"median {tally.median_turns} turns, usually {shortest} to {longest}"
    )


def _surprises(seed: str, battles: int) -> Tally:
    """Each game is a different battle, at each TL and size in turn."""
    levels = range(MIN_TECH_LEVEL, MAX_TECH_LEVEL + 1)
    setups = (
        surprise(levels[n % len(levels)], _SIZES[n % len(_SIZES)], f"{seed}/{n}", PRINTED)
        for n in range(battles)
    )
    return Tally([play(setup, seed, number) for number, setup in enumerate(setups)])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("keys", nargs="*", help=f"Any of {', '.join(READY)}, surprise. By default, all.")
    parser.add_argument("--battles", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1, help="As for hulldown balance.")
    parser.add_argument("--cores", type=int, default=usable_cores())
    asked, failed = parser.parse_args(), False
    if unknown := {*asked.keys} - {*READY, "surprise"}:
        parser.error(f"There is no such scenario as {min(unknown)}.")
    for key in asked.keys or [*READY, "surprise"]:
        if key == "surprise":
            print(f"{key}: {_counts(_surprises(str(asked.seed), asked.battles))}", flush=True)
            continue
        tally = Tally(play_many(READY[key].setup(on_map=True), str(asked.seed), asked.battles, asked.cores))
        faults = misses(tally, READY[key].usual_turns)
        failed |= bool(faults)
        print(f"{key}: {_counts(tally)}. {', '.join(faults).upper() or 'Met'}", flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
