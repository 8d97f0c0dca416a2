"""The coach on the battle screen: its words above the map, and its ring on it."""

from django.template.loader import render_to_string

from combat.battles.coach.lessons import LESSONS, Lesson, coach
from combat.battles.coach.tips import PLAYER
from combat.battles.seats import Sitting
from combat.maps.drawing import at
from hulldown.core.svg import element

_RING = element("path", class_="map-pin", d="M-18 0a18 18 0 1 0 36 0a18 18 0 1 0-36 0")


def lesson_of(sitting: Sitting) -> Lesson | None:
    return LESSONS.get(sitting.battle.lesson) if sitting.role == PLAYER else None


def draw_words(sitting: Sitting) -> str:
    if not (lesson := lesson_of(sitting)):
        return ""
    return render_to_string("combat/coach/words.html", {"tip": coach(lesson, sitting.view)})


def draw_mark(sitting: Sitting) -> str:
    lesson = lesson_of(sitting)
    mark = coach(lesson, sitting.view).mark if lesson else None
    return at(mark, _RING, class_="coach-mark", data_at=f"{mark[0]:g},{mark[1]:g}") if mark else ""
