"""One side's column: its losses, and each kind of unit with its drawing and what became of it."""

from collections.abc import Iterator, Sequence

from markupsafe import Markup

from combat.battles.setup.pictures import picture_of
from combat.engine.player.report import SideReport, UnitResult, fates_of, kinds_of
from hulldown.core.formats import format_credits
from hulldown.core.pictures.canvas import MUTED, RULE, block, placed
from hulldown.core.pictures.lettering import legible, line_of, wrapped
from hulldown.core.text import counted

HEADING_HEIGHT = 104
LOWEST_ROW = 54
_ROW_BESIDE, _ROW_ABOVE = 78, 190


def row_height(most_kinds: int, room: float) -> float:
    """The same for both sides, so that their rows line up."""
    each = (room - HEADING_HEIGHT) / max(most_kinds, 1)
    return _ROW_ABOVE if each >= _ROW_ABOVE else max(min(each, _ROW_BESIDE), LOWEST_ROW)


def draw_side(side: SideReport, *, won: bool, width: float, height: float, row: float) -> Iterator[Markup]:
    """From the origin. Kinds that do not fit are counted together in the last row."""
    yield from _heading(side, won, width)
    kinds, places = kinds_of(side), int((height - HEADING_HEIGHT + 0.01) // row)
    shown = kinds if len(kinds) <= places else kinds[: places - 1]
    for place, units in enumerate(shown):
        yield from _kind(units, HEADING_HEIGHT + row * place, width, row)
    if rest := [unit for units in kinds[len(shown) :] for unit in units]:
        top = HEADING_HEIGHT + row * len(shown)
        yield block(0, top, width, 1, RULE)
        yield from _words(f"And {counted(len(rest), 'other unit')}", rest, 0, top + 18, width)


def _heading(side: SideReport, won: bool, width: float) -> Iterator[Markup]:
    color, letter = f"var(--hd-side-{side.side})", f"Side {side.side.upper()}"
    name = legible(side.name, otherwise=letter)
    title = name if name == letter else f"{letter}: {name}"
    yield line_of(title, 0, 18, 18, width - 70 * won, smallest=13, bold=True, fill=color)
    if won:
        yield line_of("VICTOR", width, 18, 14, 70, bold=True, anchor="end")
    yield block(0, 26, width, 3, color)
    totals = (
        ("Destroyed", f"{side.destroyed:,}", 0.21),
        ("Knocked out", f"{side.knocked_out:,}", 0.24),
        ("Men killed", f"{side.men_killed:,}", 0.21),
        ("Ammunition", format_credits(side.ammunition_cost), 0.34),
    )
    x = 0.0
    for label, value, share in totals:
        yield line_of(label, x, 48, 12, share * width, fill=MUTED)
        yield line_of(value, x, 72, 21, share * width - 4, smallest=11, bold=True)
        x += share * width
    if side.objectives:
        yield line_of(f"Holds {', '.join(side.objectives)}.", 0, 94, 13, width)


def _kind(units: list[UnitResult], top: float, width: float, row: float) -> Iterator[Markup]:
    sheet = units[0].sheet
    title = f"{len(units):,} × {legible(sheet.name, otherwise=sheet.kind.replace('_', ' '))}"
    yield block(0, top, width, 1, RULE)
    if row >= _ROW_ABOVE:
        yield placed(picture_of(sheet), 0, top + 4, width * 0.82, row - 56)
        yield from _words(title, units, 0, top + row - 34, width)
    else:
        across = (row - 6) * 410 / 184
        yield placed(picture_of(sheet), 0, top + 3, across, row - 6)
        yield from _words(title, units, across + 10, top + row / 2 - 9, width - across - 10)


def _words(title: str, units: Sequence[UnitResult], x: float, y: float, room: float) -> Iterator[Markup]:
    yield line_of(title, x, y, 15, room, smallest=12, bold=True)
    lines = wrapped(fates_of(units), 12.5, room, 2)
    for place, line in enumerate(lines):
        yield line_of(line, x, y + 16 + 14 * place, 12.5, room)
