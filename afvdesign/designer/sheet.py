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
BOXES_IN_ROW = 40
MAX_PROBLEMS_SHOWN = 4
MAX_NOTES_SHOWN = 700
MAX_LABEL_LENGTH = 60
LARGEST_TYPE_PT = 9.0
# The page's height, less the drawing, in points; and the height of what every sheet has, in lines of type.
FREE_HEIGHT_PT = 550
FIXED_LINES = 25
LINE_HEIGHT = 1.42


class Track(NamedTuple):
    """Boxes to tick off. Each stands for `per_box` rounds, except that the last stands for `last_box`."""

    name: str
    rounds: int
    boxes: int
    per_box: int
    last_box: int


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
    lines = (
        FIXED_LINES
        + len(design.name) // 30 * 1.6
        + sum(1.1 + 0.8 * bool(row.note and row.bands) for row in weapons)
        + sum(1.1 * ceil(track.boxes / BOXES_IN_ROW) for track in tracks)
        + sum(1 + len(part.label) // 36 for part in parts) / 2
        + len(notes) / 70
        + len(problems)
    )
    return render_fragment(
        "afvdesign/designer/sheet.jinja",
        design=design,
        evaluation=evaluation,
        type_size=min(LARGEST_TYPE_PT, round(FREE_HEIGHT_PT / (lines * LINE_HEIGHT), 1)),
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
