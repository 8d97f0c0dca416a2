"""A sector's worlds, placed on Traveller's grid: even columns hang half a hex low."""

from collections.abc import Iterable
from typing import NamedTuple

from afvdesign.rules.sectors import COLUMNS, ROWS, SUBSECTOR_COLUMNS, SUBSECTOR_ROWS, JudgedWorld

# Whole numbers that are within one per cent of a regular hexagon.
RADIUS, COLUMN_STEP, ROW_STEP = 16, 24, 28


class Marker(NamedTuple):
    x: int
    y: int
    judged: JudgedWorld


class SectorMap(NamedTuple):
    width: int
    height: int
    markers: list[Marker]
    columns: list[tuple[int, int]]
    rows: list[tuple[int, int]]
    borders: str


def center(column: int, row: int) -> tuple[int, int]:
    return RADIUS + (column - 1) * COLUMN_STEP, row * ROW_STEP - column % 2 * ROW_STEP // 2


def sector_map(judged: Iterable[JudgedWorld]) -> SectorMap:
    """Where worlds share a hex, the first is drawn."""
    markers: dict[str, Marker] = {}
    for each in judged:
        if each.world.on_map and each.world.hex not in markers:
            markers[each.world.hex] = Marker(*center(each.world.column, each.world.row), each)
    width, height = center(COLUMNS, ROWS)[0] + RADIUS, center(COLUMNS, ROWS)[1] + ROW_STEP // 2
    down = [
        f"M{center(n, 1)[0] + COLUMN_STEP // 2} 0V{height}"
        for n in range(SUBSECTOR_COLUMNS, COLUMNS, SUBSECTOR_COLUMNS)
    ]
    across = [
        f"M0 {n * ROW_STEP + ROW_STEP // 4}H{width}" for n in range(SUBSECTOR_ROWS, ROWS, SUBSECTOR_ROWS)
    ]
    return SectorMap(
        width,
        height,
        # Builders go on top, so that nothing covers their names.
        sorted(markers.values(), key=lambda marker: marker.judged.verdict.can_build is True),
        [(column, center(column, 1)[0]) for column in range(1, COLUMNS + 1)],
        [(row, center(1, row)[1]) for row in range(1, ROWS + 1)],
        "".join(down + across),
    )
