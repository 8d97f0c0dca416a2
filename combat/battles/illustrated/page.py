"""The page, from the top: the result, the map, the moments that decided it, and the two forces."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from markupsafe import Markup

from combat.battles.illustrated import forces
from combat.battles.illustrated.final_map import final_map
from combat.engine.log.course import Route
from combat.engine.model.state import State
from combat.engine.player.knowledge import known_to
from combat.engine.player.report import Report, kinds_of, report
from combat.engine.player.view import view
from combat.rules.terrain import METRES_PER_CM, terrain_of
from hulldown.core.formats import format_distance
from hulldown.core.pictures.canvas import INK, MUTED, PANEL, RULE, SIGNAL, block, canvas, placed
from hulldown.core.pictures.lettering import legible, line_of, wrapped
from hulldown.core.svg import element
from hulldown.core.text import counted

# A4, at four units and eight pixels to the millimeter.
PAGE_PIXELS = (1680, 2376)
PIXELS_PER_CM = 80
_WIDTH, _HEIGHT = 840, 1188
_MARGIN, _GUTTER = 40, 30
_ROOM = _WIDTH - 2 * _MARGIN
_FOOT = _HEIGHT - 62
_MAP_HEIGHTS = (340, 600)
_UNDER_THE_MAP = 30


class Section(NamedTuple):
    """Drawn from the origin."""

    height: float
    parts: list[Markup]


def illustrated_report(
    state: State, byline: str, moments: Sequence[tuple[int, str]] = (), routes: Sequence[Route] = ()
) -> str:
    """It tells everything, so the battle must be over. Each moment is a turn and what happened in it."""
    found = report(known_to(state, "referee"))
    heading, told = _heading(found), _moments(moments)
    room = _FOOT - _MARGIN - heading.height - told.height
    most_kinds = max(len(kinds_of(side)) for side in found.sides)
    wanted = forces.HEADING_HEIGHT + (forces.LOWEST_ROW + 12) * most_kinds + _UNDER_THE_MAP
    ground = _map(state, routes, min(max(room - wanted, _MAP_HEIGHTS[0]), _MAP_HEIGHTS[1]))
    sections = [heading, ground, told, _forces(found, most_kinds, room - ground.height)]
    return canvas(_WIDTH, _HEIGHT, block(0, 0, _WIDTH, _HEIGHT, PANEL), _stacked(sections), _footer(byline))


def _stacked(sections: list[Section]) -> Iterator[Markup]:
    top: float = _MARGIN
    for section in sections:
        yield element("g", section.parts, transform=f"translate({_MARGIN} {top:.1f})")
        top += section.height


def _heading(found: Report) -> Section:
    assert found.outcome
    result = wrapped(found.outcome.text, 18, _ROOM, 3)
    eyebrow = f"After-battle report · {counted(found.turns, 'turn')}".upper()
    parts = [
        line_of(eyebrow, 0, 12, 13, _ROOM, bold=True, fill=SIGNAL),
        line_of(legible(found.name, otherwise="A battle"), 0, 50, 36, _ROOM, smallest=20, bold=True),
        block(0, 64, _ROOM, 3, INK),
        *(line_of(line, 0, 92 + 23 * place, 18, _ROOM) for place, line in enumerate(result)),
    ]
    return Section(86 + 23 * len(result), parts)


def _map(state: State, routes: Sequence[Route], tallest: float) -> Section:
    if not state.setup.map:
        return Section(8, [])
    table = terrain_of(state.setup.map).map
    cm_per_px = max(table.width / _ROOM, table.height / tallest)
    width, height = table.width / cm_per_px, table.height / cm_per_px
    left = (_ROOM - width) / 2
    size = " by ".join(format_distance(cm * METRES_PER_CM) for cm in (table.width, table.height))
    caption = f"The field at the end, {size}. Lines are routes, and a cross is a loss. Side B is hollow."
    parts = [
        placed(final_map(state.setup.map, view(state, "referee"), cm_per_px, routes), left, 0, width, height),
        element("rect", x=left, width=width, height=height, fill="none", stroke=MUTED),
        line_of(caption, _ROOM / 2, height + 16, 12, _ROOM, fill=MUTED, anchor="middle"),
    ]
    return Section(height + _UNDER_THE_MAP, parts)


def _moments(moments: Sequence[tuple[int, str]]) -> Section:
    if not moments:
        return Section(0, [])
    parts, y = [line_of("WHAT DECIDED IT", 0, 14, 13, _ROOM, bold=True, fill=SIGNAL)], 34
    for turn, text in moments:
        parts.append(line_of(f"Turn {turn:,}", 0, y, 14, 64, smallest=11, bold=True))
        for line in wrapped(text, 14, _ROOM - 68, 2):
            parts.append(line_of(line, 68, y, 14, _ROOM - 68))
            y += 18
    return Section(y - 4, parts)


def _forces(found: Report, most_kinds: int, height: float) -> Section:
    assert found.outcome
    width, row = (_ROOM - _GUTTER) / 2, forces.row_height(most_kinds, height)
    columns = [
        element(
            "g",
            forces.draw_side(
                side, won=side.side == found.outcome.winner, width=width, height=height, row=row
            ),
            transform=f"translate({place * (width + _GUTTER):g} 0)",
        )
        for place, side in enumerate(found.sides)
    ]
    return Section(height, columns)


def _footer(byline: str) -> Iterator[Markup]:
    yield block(_MARGIN, _FOOT + 6, _ROOM, 1, RULE)
    yield line_of(byline, _MARGIN, _FOOT + 24, 12, _ROOM - 100, fill=MUTED)
    yield line_of("HULLDOWN", _WIDTH - _MARGIN, _FOOT + 24, 13, 100, bold=True, fill=SIGNAL, anchor="end")
