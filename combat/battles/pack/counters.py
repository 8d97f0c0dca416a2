"""Counters to cut out."""

from functools import lru_cache
from typing import NamedTuple

from markupsafe import Markup

from afvdesign.rules.design.file import MalformedDesign, design_from_json
from afvdesign.rules.drawing.overhead import draw_overhead
from combat.battles.drawing.pieces import HULLS
from combat.engine.model.basics import Side
from combat.engine.model.sheets import Sheet
from combat.engine.player.view import View
from hulldown.core.svg import element

_IN_A_ROW = 8
# Two lines of the widest letters.
_LONGEST_LABEL = 12
_SKETCHES = {
    "infantry": "M-11-7h22V7h-22zM-11-7 11 7M11-7-11 7",
    "towed_gun": "M0-13V3M-6 12 0 3l6 9M-6 1H6M-8-2h2v6h-2zM6-2h2v6H6z",
    "soft_skinned": "M-5-12H5v7H-5zM-6-4H6v16H-6z",
}


class Counter(NamedTuple):
    mark: str
    picture: Markup


def marks_of(view: View, side: Side) -> dict[str, str]:
    """What each unit's counter says: its label, or if that will not fit, a number that the roster gives."""
    units = [unit for unit in view.units.values() if unit.side == side]
    return {
        unit.id: unit.label if len(unit.label) <= _LONGEST_LABEL else f"{side.upper()} #{number}"
        for number, unit in enumerate(units, start=1)
    }


def in_rows(view: View, side: Side) -> list[list[Counter]]:
    sheets = ((mark, view.units[unit].sheet) for unit, mark in marks_of(view, side).items())
    counters = [Counter(mark, _from_above(sheet)) for mark, sheet in sheets if sheet]
    return [counters[first : first + _IN_A_ROW] for first in range(0, len(counters), _IN_A_ROW)]


@lru_cache(maxsize=64)
def _from_above(sheet: Sheet) -> Markup:
    if sheet.design is not None:
        try:
            return Markup(draw_overhead(design_from_json(sheet.design)))
        except MalformedDesign:
            pass
    outline = element("path", d=_SKETCHES.get(sheet.kind, HULLS["a"]), fill="none", stroke="currentColor")
    return element("svg", outline, viewBox="-15 -15 30 30", aria_hidden="true")
