"""A design on one card: its drawing, and the figures that matter. Positions are in a card of 1,200 by 630."""

from collections.abc import Iterator

from markupsafe import Markup

from afvdesign.rules.charts import Charts
from afvdesign.rules.charts.figures import HOUSE_MARK
from afvdesign.rules.design import summary
from afvdesign.rules.design.evaluation import Evaluation
from afvdesign.rules.design.house import mark, marked_lines, marked_throws, marks_of
from afvdesign.rules.drawing import draw
from hulldown.core.formats import format_credits
from hulldown.core.pictures.canvas import INK, MUTED, PANEL, PAPER, RULE, SIGNAL, block, canvas, placed
from hulldown.core.pictures.lettering import legible, line_of, width_of
from hulldown.core.text import counted

CARD_PIXELS = (1600, 840)
_WIDTH, _HEIGHT = 1200, 630
_LEFT, _RIGHT = 40, 1160
_SIDEBAR = 936
_WEAPON_ROWS, _ROW_HEIGHT = 4, 33
_ROF, _FIRST_BAND, _BAND_WIDTH = 520, 590, 195
_DOUBT = "*"


def card(evaluation: Evaluation) -> str:
    weapons = summary.weapon_rows(evaluation.design)
    # A design with few weapons leaves more room for its drawing.
    table_top = 590 - 28 - _ROW_HEIGHT * min(max(len(weapons), 1), _WEAPON_ROWS)
    return canvas(
        _WIDTH,
        _HEIGHT,
        block(0, 0, _WIDTH, _HEIGHT, PAPER),
        _heading(evaluation),
        placed(draw(evaluation.design), _LEFT, 128, _SIDEBAR - _LEFT - 30, table_top - 144),
        _sidebar(evaluation, 134, table_top - 150),
        _weapons(weapons, evaluation.design.charts, table_top),
        _footer(evaluation, weapons),
    )


def _heading(evaluation: Evaluation) -> Iterator[Markup]:
    design = evaluation.design
    name = legible(design.name, otherwise=f"TL{design.tech_level} vehicle")
    room = (_RIGHT if evaluation.legal else _SIDEBAR - 24) - _LEFT
    yield block(0, 0, _WIDTH, 116, INK) + block(0, 116, _WIDTH, 6, SIGNAL)
    yield line_of(name, _LEFT, 62, 50, room, smallest=30, bold=True, fill=PANEL)
    yield line_of(summary.headline(evaluation), _LEFT, 98, 24, room, smallest=18, fill=RULE)
    if not evaluation.legal:
        middle, problems = (_SIDEBAR + _WIDTH) / 2, counted(len(evaluation.problems), "problem")
        yield block(_SIDEBAR, 0, _WIDTH - _SIDEBAR, 118, SIGNAL)
        yield line_of("ILLEGAL", middle, 62, 44, 240, bold=True, fill=PANEL, anchor="middle")
        yield line_of(problems, middle, 98, 24, 240, fill=PANEL, anchor="middle")


def _sidebar(evaluation: Evaluation, top: int, height: int) -> Iterator[Markup]:
    room, carried = _RIGHT - _SIDEBAR, evaluation.design.passengers
    marks = marks_of(evaluation)
    totals = {
        "COST": format_credits(evaluation.cost)
        + marks.cost
        + (_DOUBT if _cost_is_doubtful(evaluation) else ""),
        "CREW": f"{evaluation.crew:,}{marks.crew}" + (f" + {carried:,} carried" if carried else ""),
    }
    y = top + (height - 280) / 2
    for label, value in totals.items():
        yield line_of(label, _SIDEBAR, y + 20, 17, room, fill=MUTED)
        yield line_of(value, _SIDEBAR, y + 53, 33, room, smallest=14, bold=True)
        y += 70
    yield line_of("SPEED, KPH", _SIDEBAR, y + 20, 17, room, fill=MUTED)
    speeds = [
        (row.name + mark(row.house), f"{row.kph:,}") for row in summary.speed_rows(evaluation) if row.kph
    ]
    for place, (name, kph) in enumerate(speeds or [("Cannot move", "")]):
        yield line_of(name, _SIDEBAR, y + 49 + 28 * place, 22, room)
        yield line_of(kph, _RIGHT, y + 49 + 28 * place, 24, room, bold=True, anchor="end")


def _weapons(rows: list[summary.WeaponRow], charts: Charts, top: int) -> Iterator[Markup]:
    yield block(_LEFT, top + 22, _RIGHT - _LEFT, 2, INK)
    if not rows:
        yield line_of("Unarmed", _LEFT, top + 50, 23, _ROF, bold=True)
        return
    shown = rows if len(rows) <= _WEAPON_ROWS else rows[: _WEAPON_ROWS - 1]
    has_bands = any(row.bands for row in shown)
    yield line_of(
        "WEAPONS AND PENETRATION" if has_bands else "WEAPONS", _LEFT, top + 15, 17, _ROF, fill=MUTED
    )
    yield line_of("ROF", _ROF, top + 15, 17, 80, fill=MUTED, anchor="middle")
    for column, (band, needs) in enumerate(marked_throws(charts) if has_bands else ()):
        x = _FIRST_BAND + _BAND_WIDTH * column
        yield line_of(
            f"{band.upper()} {needs}",
            x,
            top + 15,
            17,
            _BAND_WIDTH,
            fill=MUTED,
        )
    for place, row in enumerate(shown):
        yield from _weapon(row, top + 50 + _ROW_HEIGHT * place, is_first=place == 0)
    if rest := [row.name for row in rows[len(shown) :]]:
        y = top + 50 + _ROW_HEIGHT * len(shown)
        yield line_of(f"And {len(rest)} more: {', '.join(rest)}", _LEFT, y, 21, _RIGHT - _LEFT, fill=MUTED)


def _weapon(row: summary.WeaponRow, y: int, *, is_first: bool) -> Iterator[Markup]:
    name = row.name + mark(row.house) + (_DOUBT if row.ruling else "")
    yield line_of(name, _LEFT, y, 23, _ROF - _LEFT - 50, smallest=15, bold=is_first)
    yield line_of(f"{row.rof:,}", _ROF, y, 23, 80, smallest=15, anchor="middle")
    for column, (penetration, reach) in enumerate(row.bands):
        x, taken = _FIRST_BAND + _BAND_WIDTH * column, width_of(f"{penetration} ", 23, bold=True)
        yield line_of(penetration, x, y, 23, _BAND_WIDTH, bold=True)
        yield line_of(f"to {reach}", x + taken, y, 21, _BAND_WIDTH - taken, fill=MUTED)
    if not row.bands:
        yield line_of(row.note, _FIRST_BAND, y, 21, _RIGHT - _FIRST_BAND, smallest=15)


def _cost_is_doubtful(evaluation: Evaluation) -> bool:
    return any(line.ruling for line in marked_lines(evaluation))


def _footer(evaluation: Evaluation, weapons: list[summary.WeaponRow]) -> Iterator[Markup]:
    design = evaluation.design
    has_doubt = _cost_is_doubtful(evaluation) or any(row.ruling for row in weapons)
    notes = [
        f"Armor against lasers {'/'.join(map(str, evaluation.armor_vs_laser))}"
        if evaluation.armor_vs_laser != evaluation.armor
        else "",
        f"{HOUSE_MARK} House figures" if design.rules else "",
        f"{_DOUBT} Guessed or second-hand in part" if has_doubt else "",
        f"By {', '.join(design.credit)}" if design.credit else "",
    ]
    yield block(_LEFT, 594, _RIGHT - _LEFT, 1, RULE)
    yield line_of("  ·  ".join(filter(None, notes)), _LEFT, 618, 17, _RIGHT - _LEFT - 140, fill=MUTED)
    yield line_of("HULLDOWN", _RIGHT, 618, 19, 130, bold=True, fill=SIGNAL, anchor="end")
