"""The coach on the battle screen: its words above the map, and its mark on it."""

from django.template.loader import render_to_string

from combat.battles.coach.lessons import LESSONS, WAITING, Lesson, coach
from combat.battles.coach.tips import PLAYER, Tip
from combat.battles.opponent.idle import passes_by_itself
from combat.battles.seats import Sitting
from combat.maps.drawing import at, caption
from hulldown.core.svg import element

_DIAMOND = element("path", class_="map-pin", d="M0-24 24 0 0 24-24 0Z")


def lesson_of(sitting: Sitting) -> Lesson | None:
    return LESSONS.get(sitting.battle.lesson) if sitting.role == PLAYER else None


def _tip(lesson: Lesson, sitting: Sitting) -> Tip:
    return WAITING if passes_by_itself(sitting.battle, sitting.view) else coach(lesson, sitting.view)


def draw_words(sitting: Sitting) -> str:
    if not (lesson := lesson_of(sitting)):
        return ""
    return render_to_string("combat/coach/words.html", {"tip": _tip(lesson, sitting)})


def draw_mark(sitting: Sitting) -> str:
    lesson = lesson_of(sitting)
    mark = _tip(lesson, sitting).mark if lesson else None
    words = caption("Coach’s mark", -28)
    return at(mark, _DIAMOND, words, class_="coach-mark", data_at=f"{mark[0]:g},{mark[1]:g}") if mark else ""
