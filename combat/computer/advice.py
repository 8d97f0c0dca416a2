"""An order with its reason."""

from typing import NamedTuple

from combat.engine.commands import Command


class Advice(NamedTuple):
    order: Command
    # One sentence, for the player whose order it would be.
    why: str
