"""An order with its reason."""

from typing import NamedTuple

from combat.engine.commands import Command
from combat.rules.profile import Aspect

FACES: dict[Aspect, str] = {"front": "front", "oblique": "front quarter", "side": "flank", "rear": "rear"}


class Advice(NamedTuple):
    order: Command
    # One sentence, for the player whose order it would be.
    why: str
