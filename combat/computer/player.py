"""What the computer does next."""

from collections.abc import Callable, Collection

from combat.computer import artillery, fire, prompts, surrender, troops, turrets
from combat.computer.advice import Advice
from combat.computer.levels import LEVELS, Judgement, Level
from combat.computer.maneuver import deployment, moves
from combat.computer.situation import Situation
from combat.engine.commands import EndPhase
from combat.engine.player.view import View

Step = Callable[[Situation], list[Advice]]

# For each kind of phase: the steps whose results it must see before it goes on, in order.
_ONE_AT_A_TIME: dict[str, tuple[Step, ...]] = {
    "deployment": (artillery.prepare, troops.before_deploying),
    "move": (surrender.concede, troops.before_moving),
    "fire": (fire.attacks, troops.small_arms),
    "artillery": (artillery.missions,),
}
# And the step after which nothing can change its mind, so that the phase can end at once.
_LAST: dict[str, Step] = {
    "deployment": deployment.deploy,
    "move": moves.moves,
    "track": turrets.track,
    "fire": troops.strips,
}


def advise(
    view: View, level: Level = "veteran", *, only: Collection[str] | None = None, whim: str = ""
) -> list[Advice]:
    """The next orders for the side whose view this is, in a battle on a map; none if it has only to wait.

    Give them in turn and then ask again. Drop the rest if one brings a prompt or ends the battle.
    With `only`, no other units are placed, moved or fired, which is quicker in a large force.
    Each `whim`, kept for a whole battle, makes it choose differently among places that are nearly as good.
    """
    return advise_with(view, LEVELS[level], only, whim)


def advise_with(
    view: View, judgement: Judgement, only: Collection[str] | None = None, whim: str = ""
) -> list[Advice]:
    side = view.role
    if (side != "a" and side != "b") or view.outcome or not view.on_map:
        return []
    situation, activity = Situation(view, side, judgement, only, whim), view.phase.activity
    if (answers := prompts.answers(situation)) or view.waiting or side not in view.acting:
        return answers
    for step in _ONE_AT_A_TIME.get(activity, ()):
        if advice := step(situation):
            return advice
    advice = _LAST[activity](situation) if activity in _LAST else []
    advice += artillery.check_fire(situation, advice)
    return [*advice, Advice(EndPhase(), "Nothing more is worth doing in this phase.")]
