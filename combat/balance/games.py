"""The computer's games of a set-up, each reduced to what a tally needs."""

import os
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import lru_cache, partial
from multiprocessing import get_context

from combat.balance.ground import on_generated_ground
from combat.balance.playout import Stalled, steps
from combat.balance.tally import Game
from combat.engine.log import codec
from combat.engine.model.basics import SIDES, Refused
from combat.engine.model.setup import Setup
from combat.engine.model.state import State


class Unfinished(Exception):
    """The computer could not bring a game to its end, which is its own fault."""


def play(setup: Setup, seed: str, number: int, *, pulse: Callable[[], None] = lambda: None) -> Game:
    """It depends on its arguments alone. `pulse` is called after every order, and may raise to end it.

    A table battle has new ground for every game. On a few grounds, their luck would outweigh the dice's, and
    the margin of error would not show it. The sides take turns at each end, since the two are not alike.
    """
    dice, turned = f"{seed}/{number}", not setup.map and number % 2 == 1
    tried = setup if setup.map else on_generated_ground(setup, dice, turned=turned)
    try:
        for state in steps(tried, dice):  # noqa: B007
            pulse()
    except (Refused, Stalled) as fault:
        raise Unfinished(
            f"The computer could not finish game {number + 1} of seed {seed}. {fault}"
        ) from fault
    return _record(state, turned)


def _record(end: State, turned: bool) -> Game:
    assert end.outcome
    setup, height = end.setup, end.setup.terrain.map.height
    lost = {unit: own for unit, own in end.units.items() if own.status in ("knocked_out", "destroyed")}
    a, b = (sum(setup.side_of[unit] == side for unit in lost) for side in SIDES)
    places = (
        (setup.side_of[unit], *own.position)
        for unit, own in lost.items()
        if own.position and setup.sheet_of[unit].kind in ("vehicle", "soft_skinned")
    )
    wrecks = tuple((side, round(x, 1), round(height - y if turned else y, 1)) for side, x, y in places)
    return Game(end.outcome.winner, end.turn, (a, b), wrecks)


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def play_many(setup: Setup, seed: str, count: int, cores: int) -> list[Game]:
    """The same games, in the same order, on any number of cores."""
    one = partial(_play_stored, codec.dump(setup), seed)
    if min(cores, count) == 1:
        return list(map(one, range(count)))
    with ProcessPoolExecutor(min(cores, count), get_context("spawn")) as pool:
        return list(pool.map(one, range(count)))


_opened = lru_cache(maxsize=1)(codec.load_setup)


def _play_stored(text: str, seed: str, number: int) -> Game:
    return play(_opened(text), seed, number)
