"""An order with its reason."""

from typing import NamedTuple

from combat.engine.commands import Command
from combat.rules.profile import Aspect
from hulldown.core.formats import format_distance

FACES: dict[Aspect, str] = {"front": "front", "oblique": "front quarter", "side": "flank", "rear": "rear"}


class Advice(NamedTuple):
    order: Command
    # One sentence, for the player whose order it would be.
    why: str


def roughly(metres: int) -> str:
    """From a kilometre up, to the nearest 100 m."""
    rounded = metres if metres < 1000 else (metres + 50) // 100 * 100
    return "about " * (rounded != metres) + format_distance(rounded)
