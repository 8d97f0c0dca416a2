"""Where vehicles die, as marks for a map. Wrecks that lie close together share one mark."""

import math
from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean

from markupsafe import Markup

from combat.balance.tally import Game
from combat.engine.model.basics import Point, Side
from combat.rules.terrain import BattleMap
from hulldown.core.svg import element

_CELLS_ALONG_THE_MAP = 22
# The wrecks that make a mark as large as its cell, until some cell has more.
_FULL_CELL = 6


def draw_wrecks(table: BattleMap, games: Iterable[Game]) -> Markup:
    """Side A's are discs and Side B's are squares. A mark's area is in proportion to its wrecks."""
    cell = max(table.width, table.height) / _CELLS_ALONG_THE_MAP
    heaps: dict[tuple[Side, float, float], list[Point]] = defaultdict(list)
    for game in games:
        for side, x, y in game.wrecks:
            heaps[side, x // cell, y // cell].append((x, y))
    full = max([_FULL_CELL, *map(len, heaps.values())])
    largest_first = sorted(heaps.items(), key=lambda heap: -len(heap[1]))
    marks = (_mark(key[0], heap, 0.6 * cell * math.sqrt(len(heap) / full)) for key, heap in largest_first)
    return element("g", marks, class_="map-wrecks")


def _mark(side: Side, heap: list[Point], radius: float) -> Markup:
    x, y = (fmean(axis) for axis in zip(*heap, strict=True))
    if side == "a":
        return element("circle", cx=x, cy=y, r=radius, class_="side-a")
    edge = radius * math.sqrt(math.pi)
    return element("rect", x=x - edge / 2, y=y - edge / 2, width=edge, height=edge, class_="side-b")
