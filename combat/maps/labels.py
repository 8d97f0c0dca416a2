"""Moves every word in a picture of a map off the others and the counters, and in from the edges.

static/combat/maps/labels.js does the same on a page, where the view keeps changing.
"""

import re
from collections.abc import Iterator
from math import cos, pi, sin
from typing import NamedTuple
from xml.etree import ElementTree

import shapely
from markupsafe import Markup

from combat.rules.terrain import BattleMap, Point
from hulldown.core.pictures.lettering import width_of
from hulldown.core.svg import element, number, points

# By class, the most needed first: the size of the letters, and whether they are bold.
_LETTERING = {
    "map-short": (10, True),
    "map-pin": (11, False),
    "map-zone-name": (11, True),
    "map-name": (11, False),
}
_RING_PX, _RINGS = 8, 20
# Where there are more labels than this, those with no room close by are left out.
_MANY, _FEW_RINGS = 150, 2
# Below, above and beside first.
_BEARINGS = [step * pi / 8 for step in (0, 8, 4, 12, 2, 14, 6, 10, 1, 15, 7, 9, 3, 13, 5, 11)]
_CELL_PX = 48

Box = tuple[float, float, float, float]


class _Label(NamedTuple):
    kind: str
    words: str
    # In pixels: what it names, and where its middle was drawn from there.
    spot: Point
    offset: Point
    ink: str


class _Room:
    def __init__(self, width: float, height: float) -> None:
        self._size = width, height
        self._cells: dict[tuple[int, int], list[Box]] = {}

    def _under(self, box: Box) -> Iterator[list[Box]]:
        left, top, right, bottom = (int(edge // _CELL_PX) for edge in box)
        for x in range(left, right + 1):
            for y in range(top, bottom + 1):
                yield self._cells.setdefault((x, y), [])

    def take(self, box: Box) -> None:
        for cell in self._under(box):
            cell.append(box)

    def fits(self, box: Box) -> bool:
        left, top, right, bottom = box
        if min(left, top) < 0 or right > self._size[0] or bottom > self._size[1]:
            return False
        near = (other for cell in self._under(box) for other in cell)
        return not any(
            left < each[2] and each[0] < right and top < each[3] and each[1] < bottom for each in near
        )


def with_labels_apart(
    drawing: Markup, table: BattleMap, px: float, counter_px: float, hidden: set[str]
) -> Markup:
    """`px` is a pixel in centimeters. Whatever has one of the `hidden` classes is taken out."""
    # XML has no place for control characters, which a name may hold.
    root = ElementTree.fromstring(re.sub(r"[\x00-\x1f\ufffe\uffff]", " ", f"<g>{drawing}</g>"))
    labels = sorted(
        _taken_from(root, (0, 0), "", px, hidden), key=lambda each: [*_LETTERING].index(each.kind)
    )
    width, height = table.width / px, table.height / px
    room = _Room(width, height)
    for x, y in (label.spot for label in labels if label.kind == "map-short"):
        room.take((x - counter_px, y - counter_px, x + counter_px, y + counter_px))
    leaders, words = [], []
    for label in labels:
        size, bold = _LETTERING[label.kind]
        half = (width_of(label.words, size, bold=bold) / 2 + 2, size * 0.6)
        clear = counter_px if label.kind == "map-short" else 0
        places = _places(label, half, (width, height), clear, _FEW_RINGS if len(labels) > _MANY else _RINGS)
        for (x, y), is_far in places:
            if room.fits(box := (x - half[0], y - half[1], x + half[0], y + half[1])):
                room.take(box)
                lettering = {"font_size": size, "font_weight": "bold" if bold else None}
                words.append(
                    element("text", label.words, x=x, y=y + size * 0.35, class_=label.ink, **lettering)
                )
                if is_far:
                    line = shapely.shortest_line(shapely.Point(label.spot), shapely.box(*box))
                    leaders.append(element("polyline", class_="map-leaders", points=points(line.coords)))
                break
    scale = f"scale({px:.6f})"
    rest = Markup(ElementTree.tostring(root, encoding="unicode"))
    return rest + element("g", leaders, words, transform=scale, stroke_width=number(0.75))


def _taken_from(
    group: ElementTree.Element, spot: Point, ink: str, px: float, hidden: set[str]
) -> Iterator[_Label]:
    for child in list(group):
        classes = child.get("class", "").split()
        own_ink = next((name for name in classes if name.startswith(("side-", "map-zone_"))), ink)
        if child.tag == "text" or hidden.intersection(classes):
            group.remove(child)
        if hidden.intersection(classes):
            continue
        if child.tag != "text":
            moved = re.match(r"translate\((.+?),(.+?)\)", child.get("transform", ""))
            there = (float(moved[1]) / px, float(moved[2]) / px) if moved else spot
            yield from _taken_from(child, there, own_ink, px, hidden)
        elif kinds := [name for name in classes if name in _LETTERING]:
            offset = (float(child.get("x", 0)), float(child.get("y", 0)) - 4)
            yield _Label(kinds[-1], child.text or "", spot, offset, f"{own_ink} {kinds[-1]}-words".strip())


def _places(
    label: _Label, half: Point, size: Point, clear: float, rings: int
) -> Iterator[tuple[Point, bool]]:
    """Where its middle might go, the best first, and whether it then needs a line to what it names."""
    x, y = label.spot
    if not clear:
        east = label.offset[0] + (half[0] if label.kind == "map-zone-name" else 0)
        inside = (
            min(max(x + east, half[0]), size[0] - half[0] - 0.1),
            min(max(y + label.offset[1], half[1]), size[1] - half[1] - 0.1),
        )
        yield inside, False
    for ring in range(rings):
        away = clear + 0.1 + ring * _RING_PX
        for bearing in _BEARINGS:
            edge = 1 / max(abs(sin(bearing)), abs(cos(bearing)))
            middle = (x + sin(bearing) * edge * (away + half[0]), y + cos(bearing) * edge * (away + half[1]))
            yield middle, ring > (0 if clear else 1)
