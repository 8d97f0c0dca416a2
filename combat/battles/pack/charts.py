"""A small table, as every page of the pack prints them."""

from collections.abc import Sequence
from itertools import chain, repeat
from typing import Any, NamedTuple

from afvdesign.rules.charts import Charts
from afvdesign.rules.charts.figures import HOUSE_MARK
from combat.rules.dice import Throw
from combat.rules.marks import rules_name, unmarked
from combat.rules.terrain import METRES_PER_CM


class Chart(NamedTuple):
    title: str
    head: Sequence[str] = ()
    rows: Sequence[Sequence[object]] = ()
    notes: Sequence[str] = ()
    # Its cells are sentences, and so are set from the left.
    wordy: bool = False


def marked(chart: Chart, printed: Chart, charts: Charts) -> Chart:
    """With a dagger on whatever is not as it is in the same chart made from the print."""
    if chart == printed:
        return chart
    by_name = {row[0]: row for row in printed.rows}
    same_rows = len(chart.rows) == len(printed.rows)
    rows = [
        marked_cells(row, printed.rows[place] if same_rows else by_name.get(row[0], (None, *row[1:])))
        for place, row in enumerate(chart.rows)
    ]
    notes = [note if note in printed.notes else f"{unmarked(note)}{HOUSE_MARK}" for note in chart.notes]
    key = f"{HOUSE_MARK} A house figure, from {rules_name(charts)}."
    return chart._replace(head=marked_cells(chart.head, printed.head), rows=rows, notes=[*notes, key])


def marked_cells(cells: Sequence[Any], printed: Sequence[object]) -> list[Any]:
    plain = [unmarked(cell) if isinstance(cell, str) else cell for cell in cells]
    return [
        cell if cell == was else f"{cell}{HOUSE_MARK}"
        for cell, was in zip(plain, chain(printed, repeat(None)), strict=False)
    ]


def signed(value: int) -> str:
    return f"{value:+}".replace("-", "−") if value else "0"


def needed(throw: Throw) -> str:
    return "sure" if throw.automatic else "never" if throw.impossible else f"{throw.needs}+"


def on_the_table(metres: float) -> str:
    return f"{metres / METRES_PER_CM:g} cm"
