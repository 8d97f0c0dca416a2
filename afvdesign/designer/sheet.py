"""The record sheet: one printed page for each vehicle. A page that shows sheets links afvdesign/sheet.css."""

from collections import Counter
from itertools import count
from math import ceil
from typing import NamedTuple

from django.utils.safestring import SafeString

from afvdesign.rules import summary, units
from afvdesign.rules.design import Design
from afvdesign.rules.drawing import draw
from afvdesign.rules.duties import duties
from afvdesign.rules.evaluation import Evaluation, evaluate
from afvdesign.rules.ranges import BAND_THROWS
from afvdesign.rules.worksheet import crew_stations
from hulldown.core.fragments import render_fragment

MAX_BOXES = 80
MAX_PROBLEMS_SHOWN = 4
MAX_NOTES_SHOWN = 700
MAX_LABEL_LENGTH = 60

# A fuller sheet is set in smaller type. These measures follow sheet.css.
TYPE_SIZES_PT = [quarters / 4 for quarters in range(36, 11, -1)]
WIDTH_PT, HEIGHT_PT = 524, 714
LINE_HEIGHT, RULE_PT = 1.25, 0.75
FIXED_LINES = 35
CHARACTER_EM, BLANKS_EM, PARTS_COLUMN_EM, TRACK_LABEL_EM, FIVE_BOXES_EM = 0.6, 18, 28, 16, 5.25


class Track(NamedTuple):
    """Boxes to tick off. Each stands for `per_box` rounds, except that the last stands for `last_box`."""

    name: str
    rounds: int
    boxes: int
    per_box: int
    last_box: int

    @property
    def scale(self) -> str:
        last = f", last {self.last_box:,}" if self.last_box != self.per_box else ""
        return f"{self.per_box:,} a box{last}" if self.per_box > 1 else ""

    @property
    def label(self) -> str:
        return f"{self.name} {self.rounds:,} {self.scale}"


class Part(NamedTuple):
    label: str
    grams: int
    cost: int


def record_sheet(design: Design) -> SafeString:
    evaluation = evaluate(design)
    parts, weapons = _parts(evaluation), summary.weapon_rows(design)
    tracks = [track_for(magazine) for magazine in summary.magazines(design)]
    notes = _shortened(" ".join(design.notes.split()), MAX_NOTES_SHOWN)
    problems = evaluation.problems[:MAX_PROBLEMS_SHOWN]
    warning = " ".join(problem.message for problem in problems)

    def height_in_lines(width: float) -> float:
        """A generous estimate, for a page that is `width` em wide."""

        def wrapped(text: str, room: float) -> int:
            return ceil(len(text) * CHARACTER_EM / room)

        columns = max(int(width // PARTS_COLUMN_EM), 1)
        boxes_in_row = (width - TRACK_LABEL_EM) // FIVE_BOXES_EM * 5
        return (
            FIXED_LINES
            + 1.6 * ceil(len(design.name) * 2.1 / (width - BLANKS_EM))
            + sum(1.2 * wrapped(row.name + row.note, width - 32) for row in weapons)
            + sum(
                1.15 * max(ceil(track.boxes / boxes_in_row), wrapped(track.label, TRACK_LABEL_EM))
                for track in tracks
            )
            + sum(1.1 * wrapped(part.label, width / columns - 14) for part in parts) / columns
            + 1.3 * wrapped(notes + warning, width)
        )

    fitting = (
        size
        for size in TYPE_SIZES_PT
        if height_in_lines(WIDTH_PT / size) * (LINE_HEIGHT * size + RULE_PT) <= HEIGHT_PT
    )
    return render_fragment(
        "afvdesign/designer/sheet.jinja",
        design=design,
        evaluation=evaluation,
        type_size=next(fitting, TYPE_SIZES_PT[-1]),
        headline=summary.headline(evaluation),
        drawing=SafeString(draw(design)),
        speeds=summary.speed_rows(evaluation),
        weapons=weapons,
        band_throws=BAND_THROWS,
        tracks=tracks,
        stations=crew_stations(design),
        duties=duties(design),
        parts=parts,
        problems=problems,
        notes=notes,
        units=units,
    )


def track_for(magazine: summary.Magazine) -> Track:
    """A box for each round or burst, or for a round number of them where there are too many to draw."""
    sizes = (magazine.burst * step * 10**power for power in count() for step in (1, 2, 5))
    per_box = next(size for size in sizes if magazine.rounds <= size * MAX_BOXES)
    boxes = ceil(magazine.rounds / per_box)
    return Track(magazine.name, magazine.rounds, boxes, per_box, magazine.rounds - (boxes - 1) * per_box)


def _parts(evaluation: Evaluation) -> list[Part]:
    """The worksheet, with identical lines taken together."""
    alike = Counter(
        Part(_shortened(line.label, MAX_LABEL_LENGTH), line.grams, line.cost) for line in evaluation.lines
    )
    return [
        Part(part.label if times == 1 else f"{times} × {part.label}", times * part.grams, times * part.cost)
        for part, times in alike.items()
    ]


def _shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"
