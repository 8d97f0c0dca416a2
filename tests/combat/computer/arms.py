"""The computer at the head of Side A in small battles. Its guns are off the table and fire north."""

from combat.computer.player import advise
from combat.engine.commands import EndPhase
from tests.combat.engine.artillery_helpers import shoot


def orders(battle, side="a", level="veteran"):
    return [advice.order for advice in advise(battle.view(side), level)]


def play_phase(battle, side="a", level="veteran"):
    """Give the computer's orders, short of ending the phase. Returns them."""
    given = []
    for _ in range(50):
        for order in orders(battle, side, level):
            if isinstance(order, EndPhase):
                return given
            battle.do(order, side)
            given.append(order)
    raise AssertionError(f"it never ends the phase: {given[-3:]}")


def of_kind(given, kind):
    return [order for order in given if isinstance(order, kind)]


def with_guns(tech_level, blues, **keys):
    """Its observer is at (50, 60), and it is Side A's artillery phase in turn 1."""
    return shoot(tech_level, blues, **{"ground": (), "observed": tech_level < 13, **keys})
