"""The record sheet. What does not fit one page runs on to another. Its page links afvdesign/sheet.css."""

from collections import Counter
from collections.abc import Iterable
from itertools import count
from math import ceil
from typing import NamedTuple

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from afvdesign.rules.design import Design, summary
from afvdesign.rules.design.duties import duties
from afvdesign.rules.design.evaluation import evaluate
from afvdesign.rules.design.house import house_notes, marked_lines, marked_throws, marks_of
from afvdesign.rules.design.worksheet import Line, crew_stations
from afvdesign.rules.drawing import draw

MOST_AMMUNITION_BOXES = 80
MOST_DAMAGE_BOXES = 20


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


class Loss(NamedTuple):
    """A line of a damage table, and how many times the vehicle can suffer it."""

    roll: str
    name: str
    times: int = 1

    @property
    def has_boxes(self) -> bool:
        return self.times <= MOST_DAMAGE_BOXES


class Part(NamedTuple):
    label: str
    grams: int
    cost: int
    house: bool


def record_sheet(design: Design) -> SafeString:
    evaluation = evaluate(design)
    context = {
        "design": design,
        "evaluation": evaluation,
        "headline": summary.headline(evaluation),
        "drawing": draw(design),
        "speeds": summary.speed_rows(evaluation),
        "weapons": summary.weapon_rows(design),
        "band_throws": marked_throws(design.charts),
        "tracks": [track_for(magazine) for magazine in summary.magazines(design)],
        "damage": _damage_tables(design),
        "duties": duties(design),
        "parts": _parts(marked_lines(evaluation)),
        "marks": marks_of(evaluation),
        "house_notes": house_notes(evaluation),
    }
    return render_to_string("afvdesign/record_sheet.html", context)


def track_for(magazine: summary.Magazine) -> Track:
    """A box for each round or burst, or for a round number of them where there are too many to draw."""
    sizes = (magazine.burst * step * 10**power for power in count() for step in (1, 2, 5))
    per_box = next(size for size in sizes if magazine.rounds <= size * MOST_AMMUNITION_BOXES)
    boxes = ceil(magazine.rounds / per_box)
    return Track(magazine.name, magazine.rounds, boxes, per_box, magazine.rounds - (boxes - 1) * per_box)


def _damage_tables(design: Design) -> dict[str, list[Loss]]:
    has_turret = design.configuration != "non_turreted"
    slowed = "immobile" if design.suspension in ("wheels", "tracks") else "half speed"
    passengers = [Loss("", f"Passengers {design.passengers:,}", design.passengers)]
    return {
        "Light damage": [
            Loss("2", "Secondary weapon", len(design.secondary_weapons) + design.fixed_missiles),
            Loss("3", "Exterior system", 3),
            Loss("4", "Sensor", len(design.sensors) + bool(design.pod_sensors)),
            Loss("5", "Turret traverse halved") if has_turret else Loss("5", "No effect", 0),
            Loss("6", f"Suspension: {slowed}"),
        ],
        "Heavy damage": [
            Loss("2", "Main turret destroyed" if has_turret else "Main weapon destroyed"),
            Loss("3–4", "Suspension wrecked"),
            Loss("5", "Fighting compartment"),
            Loss("6", "Power plant"),
            Loss("", "Destroyed"),
        ],
        "Casualties": [
            *(Loss("", station.capitalize()) for station in crew_stations(design)),
            *(passengers if design.passengers else ()),
        ],
    }


def _parts(lines: Iterable[Line]) -> list[Part]:
    """The worksheet, with identical lines taken together."""
    alike = Counter(Part(line.label, line.grams, line.cost, line.house) for line in lines)
    return [
        Part(
            part.label if times == 1 else f"{times} × {part.label}",
            times * part.grams,
            times * part.cost,
            part.house,
        )
        for part, times in alike.items()
    ]
