"""Numbered hex maps, from "Deus Ex Machina" by Bruce Webster (The Space Gamer 28)."""

from dataclasses import dataclass
from math import sqrt
from typing import NamedTuple

LARGEST_HALF = 99
MOST_COLUMNS = 2 * LARGEST_HALF - 1

# What both A4 and Letter can print, in millimeters, with a line left for the caption.
PAGE_WIDTH, PAGE_HEIGHT = 184, 240

# In hexes measured across the flats.
CORNER_RADIUS = 1 / sqrt(3)
COLUMN_STEP = 1.5 * CORNER_RADIUS


def most_rows(columns: int) -> int:
    return LARGEST_HALF - columns // 2


class Block(NamedTuple):
    """Some columns and rows of a sheet, counted from 1."""

    columns: range
    rows: range

    @property
    def width(self) -> float:
        return (len(self.columns) - 1) * COLUMN_STEP + 2 * CORNER_RADIUS

    @property
    def height(self) -> float:
        return len(self.rows) + 0.5

    def center(self, column: int, row: int) -> tuple[float, float]:
        """Odd columns hang half a hex lower than even ones."""
        x = (column - self.columns.start) * COLUMN_STEP + CORNER_RADIUS
        return x, row - self.rows.start + 0.5 + column % 2 / 2


@dataclass(frozen=True)
class HexSheet:
    columns: int
    rows: int

    def __post_init__(self) -> None:
        if self.columns < 1 or self.rows < 1:
            raise ValueError("A sheet needs at least one column and one row.")
        if self.rows > most_rows(self.columns):
            raise ValueError(
                f"With {self.columns} columns, two-digit numbers run out after row {most_rows(self.columns)}."
            )

    def number(self, column: int, row: int) -> str:
        return f"{row + (column - 1) // 2:02}{row + self.columns // 2 - column // 2:02}"

    @property
    def corners(self) -> tuple[str, ...]:
        """Upper left, upper right, lower left, lower right."""
        return tuple(self.number(column, row) for row in (1, self.rows) for column in (1, self.columns))

    @property
    def whole(self) -> Block:
        return Block(range(1, self.columns + 1), range(1, self.rows + 1))

    @property
    def fitting_mm(self) -> float:
        """The size of hex at which the sheet just fills one page."""
        return min(PAGE_WIDTH / self.whole.width, PAGE_HEIGHT / self.whole.height)

    def pages(self, hex_mm: int) -> list[Block]:
        """The sheet cut into pages of whole hexes, left to right and then downward."""
        across = int((PAGE_WIDTH / hex_mm - 2 * CORNER_RADIUS) / COLUMN_STEP) + 1
        down = int(PAGE_HEIGHT / hex_mm - 0.5)
        columns, rows = self.whole
        return [
            Block(columns[left : left + across], rows[top : top + down])
            for top in range(0, self.rows, down)
            for left in range(0, self.columns, across)
        ]
