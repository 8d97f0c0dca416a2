"""One battle played to its end by the real engine, with no log kept."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from msgspec.structs import replace

from combat.balance.limits import LONGEST_TURNS
from combat.computer.levels import Level
from combat.computer.player import advise
from combat.engine.actions.play import APP, CHOICES
from combat.engine.commands import Begin, Command
from combat.engine.dice import SeededDice
from combat.engine.log.decide import carried_out, initial_state
from combat.engine.model.basics import SIDES, Side
from combat.engine.model.setup import Setup
from combat.engine.model.state import State
from combat.engine.player.view import View, view
from combat.engine.queries.readiness import acting

_MOST_ASKINGS_IN_A_PHASE = 2000

Player = Callable[[View], Sequence[Command]]


class Stalled(Exception):
    pass


def computer(level: Level = "veteran", whim: str = "") -> Player:
    return partial(_orders, level, whim)


def _orders(level: Level, whim: str, seen: View) -> list[Command]:
    return [advice.order for advice in advise(seen, level, whim=whim)]


def steps(setup: Setup, seed: str, players: Mapping[Side, Player] | None = None) -> Iterator[State]:
    """The state after each order. The app makes every roll, and every choice that would stop play."""
    players = players or dict.fromkeys(SIDES, computer(whim=seed))
    if setup.turn_limit is None:
        setup = replace(setup, turn_limit=LONGEST_TURNS, objectives=())
    dice, answers = SeededDice(seed), {CHOICES: APP}
    state = initial_state(replace(setup, real_dice=()))
    state.referee_plays = True
    yield (state := carried_out(state, Begin(), "referee", dice, answers))
    clock, askings = state.clock, 0
    while not state.outcome:
        clock, askings = state.clock, askings + 1 if state.clock == clock else 0
        side = acting(state)[0]
        if askings > _MOST_ASKINGS_IN_A_PHASE or not (orders := players[side](view(state, side))):
            raise Stalled(f"Side {side} does not end {state.phase} in turn {state.turn}.")
        for order in orders:
            yield (state := carried_out(state, order, side, dice, answers))
            if state.outcome:
                break


def playout(setup: Setup, seed: str, players: Mapping[Side, Player] | None = None) -> State:
    """How it ends. The set-up needs a map. Raises Refused or Stalled, which would be the players' fault."""
    return deque(steps(setup, seed, players), maxlen=1).pop()
