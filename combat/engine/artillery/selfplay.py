"""What `hulldown selfplay --artillery` adds to a battle."""

from random import Random

from combat.engine.basics import Role
from combat.engine.commands import Command
from combat.engine.setup import Setup
from combat.engine.state import State


def equip(setup: Setup, rng: Random) -> Setup:
    return setup


def move(state: State, rng: Random) -> tuple[Role, Command] | None:
    """An order to try before the ordinary players choose one. It may be refused."""
    return None


def check(state: State) -> None:
    """Raise if one of artillery's own invariants is broken."""
