"""The lessons in their order, and what the coach says at any moment of one."""

from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from combat.battles.coach import flanking, shelling, sighting
from combat.battles.coach.tips import PLAYER, Tip
from combat.engine.model.setup import Setup
from combat.engine.player.view import View

WAITING = Tip("The sides take turns to move and to fire. Wait for the computer.")


class Lesson(NamedTuple):
    key: str
    number: int
    title: str
    blurb: str
    build: Callable[[], Setup]
    # For the player's own phases.
    tip: Callable[[View], Tip]
    # True however the battle went.
    moral: str

    def setup(self) -> Setup:
        name = f"Lesson {self.number}: {self.title}"
        return replace(self.build(), name=name, briefing=self.blurb, hidden=True)

    @property
    def following(self) -> "Lesson | None":
        return next((each for each in LESSONS.values() if each.number == self.number + 1), None)


LESSONS = {
    lesson.key: lesson
    for lesson in (
        Lesson(
            "sighting",
            1,
            "Moving and sighting",
            "Take two tanks round a hill, find the radio car that is hiding in a wood, and knock it out.",
            sighting.setup,
            sighting.tip,
            "You can shoot only what you have sighted, and whatever halts in cover is hard to see.",
        ),
        Lesson(
            "flanking",
            2,
            "Armor, flanks and first fire",
            "An assault gun that your tanks cannot hurt from the front is blocking the road. Knock it out.",
            flanking.setup,
            flanking.tip,
            "Keep your front to the enemy, and go for their sides.",
        ),
        Lesson(
            "shelling",
            3,
            "Artillery and infantry",
            "Bring your howitzers down on a garrison, while a rifle squad clears the sentries from the road.",
            shelling.setup,
            shelling.tip,
            "These guns take three turns, so call them early. In a real battle you first place your units, "
            "and the enemy moves.",
        ),
    )
}


def coach(lesson: Lesson, view: View) -> Tip:
    if view.outcome:
        return Tip(f"{_verdict(view)} {lesson.moral}")
    if view.prompt:
        return Tip("The battle has stopped for a choice of yours. Answer it to go on.")
    if view.waiting or view.role not in view.acting:
        return WAITING
    return lesson.tip(view)


def _verdict(view: View) -> str:
    assert view.outcome
    if view.outcome.winner == PLAYER:
        return "You have won."
    if view.outcome.cause == "time":
        return "Time ran out with the enemy still in the field."
    return (
        "You conceded this one."
        if view.outcome.cause == "conceded"
        else "You have nothing left that will fight."
    )
