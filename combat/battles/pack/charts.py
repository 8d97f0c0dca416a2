"""A small table, as every page of the pack prints them."""

from collections.abc import Sequence
from typing import NamedTuple

from combat.rules.dice import Throw
from combat.rules.terrain import METRES_PER_CM


class Chart(NamedTuple):
    title: str
    head: Sequence[str] = ()
    rows: Sequence[Sequence[object]] = ()
    notes: Sequence[str] = ()
    # Its cells are sentences, and so are set from the left.
    wordy: bool = False


def signed(value: int) -> str:
    return f"{value:+}".replace("-", "−") if value else "0"


def needed(throw: Throw) -> str:
    return "sure" if throw.automatic else "never" if throw.impossible else f"{throw.needs}+"


def on_the_table(metres: float) -> str:
    return f"{metres / METRES_PER_CM:g} cm"
