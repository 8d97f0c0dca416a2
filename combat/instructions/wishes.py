"""What a player leaves to be done while they are away."""

from typing import Final, Literal

from msgspec import Struct

from combat.engine.player.view import View

# The computer's judgement in a player's name: sound, but no reason to stay away.
LEVEL: Final = "regular"

Tracking = Literal["ask", "nearest", "leave"]
Firing = Literal["ask", "at_will", "nearest", "biggest", "soft", "hold"]
Gunnery = Literal["ask", "gunners", "plotted"]
WhenNew = Literal["stop", "halt", "carry_on"]


class Instructions(Struct, frozen=True, omit_defaults=True):
    """The defaults do nothing. They are part of what is stored, so they never change."""

    track: Tracking = "ask"
    fire: Firing = "ask"
    artillery: Gunnery = "ask"
    # Choices that play stops to ask, dice, and the sighting phase of a battle without hidden movement.
    answers: bool = False
    when_new: WhenNew = "stop"
    while_watching: bool = False


# Enough for one visit a turn. Moving and firing stay with the player.
USUAL = Instructions(track="nearest", artillery="gunners", answers=True, when_new="halt")


def covers(instructions: Instructions, view: View, *, plotted: bool) -> bool:
    """Whether they take this phase or question.

    The enemy sees where play stops, so this must never ask what the side has or has sighted.
    """
    if view.waiting:
        return instructions.answers
    return {
        "sighting": instructions.answers,
        "track": instructions.track != "ask",
        "fire": instructions.fire != "ask",
        "move": plotted,
        "artillery": plotted or instructions.artillery != "ask",
    }.get(view.phase.activity, False)


def may_stop(instructions: Instructions, view: View) -> bool:
    """Whether news would keep this phase for the player. Tracking and artillery never wait for it."""
    return instructions.when_new == "stop" and view.phase.activity in ("fire", "move") and not view.waiting


def always_stops(instructions: Instructions, view: View) -> bool:
    """Going on only when there is no news would tell the enemy whether they have been sighted."""
    return view.hidden and may_stop(instructions, view)
