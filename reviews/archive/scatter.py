"""Rating against "never heard of it": where the dots go, and where their labels fit."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from statistics import fmean
from typing import NamedTuple

from reviews.archive.survey import Line

WELL_RATED = Decimal("6.5")
LITTLE_KNOWN_PCT = Decimal(33)

# The plot is fluid. Labels are laid out for the least width, in pixels, of a phone's plot and a desktop's
# (see archive.css); a wider plot only moves them further apart.
PLOT_WIDTHS = {"narrow": 290, "wide": 640}
PLOT_HEIGHT = 500
DOT_RADIUS = 4
LABEL_HEIGHT = 12
LETTER_WIDTH = 6.6
OUTLIERS_NAMED = 16
FEW_DOTS = 4


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def overlaps(self, other: Box) -> bool:
        return (
            self.left < other.right + 1
            and other.left < self.right + 1
            and self.top < other.bottom
            and other.top < self.bottom
        )


@dataclass(frozen=True, eq=False)
class Dot:
    """The games at one spot. `x` and `y` are percentages of the plot, from its top left."""

    lines: list[Line]
    x: float
    y: float
    # Their places in the list of overlooked games, if they are on it.
    numbers: str

    @property
    def name(self) -> str:
        return ", ".join(line.label for line in self.lines)


@dataclass(frozen=True)
class Label:
    dot: Dot
    text: str
    # From the dot's centre to the label's top left, in pixels.
    dx: float
    dy: float
    box: Box


class Axis(NamedTuple):
    low: int
    high: int
    step: int

    def at(self, value: Decimal | int) -> float:
        return (float(value) - self.low) / (self.high - self.low) * 100

    @property
    def ticks(self) -> range:
        return range(self.low, self.high + 1, self.step)


@dataclass(frozen=True)
class Scatter:
    dots: list[Dot]
    overlooked: list[Line]
    labels: dict[str, list[Label]]
    across: Axis
    up: Axis


def scatter(lines: list[Line]) -> Scatter:
    """Plots the lines that have both figures."""
    spots: dict[tuple[Decimal, Decimal], list[Line]] = defaultdict(list)
    for line in lines:
        if line.rating is not None and line.never_heard_pct is not None:
            spots[line.rating, line.never_heard_pct].append(line)
    ratings = [float(rating) for rating, _ in spots]
    up = Axis(math.floor(min([4, *ratings])), math.ceil(max([8, *ratings])), 1)
    across = Axis(0, math.ceil(max([70, *(float(unknown) for _, unknown in spots)]) / 10) * 10, 10)
    dots: list[Dot] = []
    overlooked: list[Line] = []
    for (rating, unknown), here in sorted(spots.items(), reverse=True):
        numbers = ""
        if rating >= WELL_RATED and unknown >= LITTLE_KNOWN_PCT:
            numbers = ",".join(str(len(overlooked) + place) for place in range(1, len(here) + 1))
            overlooked += here
        dots.append(Dot(here, across.at(unknown), 100 - up.at(rating), numbers))
    labels = {size: _labels(dots, width) for size, width in PLOT_WIDTHS.items()}
    return Scatter(dots, overlooked, labels, across, up)


def _labels(dots: list[Dot], width: int) -> list[Label]:
    """Numbers for the overlooked games first, then names for them and the outliers where there is room."""
    centres = {dot: (dot.x * width / 100, dot.y * PLOT_HEIGHT / 100) for dot in dots}
    placed: dict[Dot, Label] = {}

    def place(dot: Dot, text: str, insist: bool = False) -> None:
        # A name keeps well clear of other dots, or it could be read as theirs.
        clear = DOT_RADIUS if insist else 2 * DOT_RADIUS
        others = (centre for other, centre in centres.items() if other is not dot)
        taken = [Box(x - clear, y - clear, x + clear, y + clear) for x, y in others]
        taken += [label.box for label in placed.values() if label.dot is not dot]
        options = list(_positions(dot, text, centres[dot], width))
        free = (label for label in options if not any(map(label.box.overlaps, taken)))
        if label := next(free, options[0] if insist else None):
            placed[dot] = label

    numbered = [dot for dot in dots if dot.numbers]
    for dot in numbered:
        place(dot, dot.numbers, insist=True)
    if width >= PLOT_WIDTHS["wide"] or len(numbered) <= FEW_DOTS:
        for dot in numbered:
            place(dot, f"{dot.numbers} {dot.name}")
    named = [dot for dot in dots if not dot.numbers and dot.lines[0].name]
    middle = fmean(dot.y for dot in dots) if dots else 0
    for dot in sorted(named, key=lambda dot: -abs(dot.y - middle))[:OUTLIERS_NAMED]:
        place(dot, dot.name)
    return list(placed.values())


def _positions(dot: Dot, text: str, centre: tuple[float, float], width: int) -> Iterator[Label]:
    """Beside, above, below and at the corners of the dot, while inside the plot."""
    length, gap = len(text) * LETTER_WIDTH, DOT_RADIUS + 2
    right, middle, left = gap, -length / 2, -gap - length
    above, level, below = -gap - LABEL_HEIGHT, -LABEL_HEIGHT / 2, gap
    sides = [(right, level), (left, level), (middle, above), (middle, below)]
    corners = [(dx, dy) for dx in (right - 2, left + 2) for dy in (above + 2, below - 2)]
    x, y = centre
    for dx, dy in [*sides, *corners, (-DOT_RADIUS, above), (-DOT_RADIUS, below)]:
        box = Box(x + dx, y + dy, x + dx + length, y + dy + LABEL_HEIGHT)
        if box.left >= 0 and box.right <= width:
            yield Label(dot, text, dx, dy, box)
