"""When instructions act. The enemy can time them, so nothing here may ask what a side has or has seen."""

from datetime import datetime, timedelta
from math import ceil

from combat.engine.player.view import View
from combat.instructions.wishes import Instructions
from combat.models.battles import Battle
from combat.models.post import Deputy

# Every phase takes this long, whether there is much to do in it or nothing.
BEAT = timedelta(seconds=2)
# A player who is at the screen keeps the phase for this long after each touch.
LEFT_TO_THE_PLAYER = timedelta(minutes=3)
# After this long without a touch, the page has only been left open.
ATTENTION_LASTS = timedelta(minutes=30)


def begins(battle: Battle, row: Deputy, instructions: Instructions, opened: datetime) -> datetime:
    """`opened` is when an open page has had time to show the phase."""
    if row.drawn_at and is_watching(battle, row) and not instructions.while_watching:
        return max(opened, row.drawn_at + LEFT_TO_THE_PLAYER)
    return opened


def keeps_the_move(battle: Battle, row: Deputy, instructions: Instructions, view: View) -> bool:
    """Standing fast would cost a player who is here their move. So it waits, with news or without."""
    may_halt = instructions.when_new == "halt" and view.phase.activity == "move" and not view.waiting
    if not may_halt or instructions.while_watching:
        return False
    return is_watching(battle, row) or (instructions.fire == "ask" and _has_just_played(battle, row))


def _has_just_played(battle: Battle, row: Deputy) -> bool:
    """A phone shows nothing while its player looks away, as Side A may between firing and moving."""
    opened, ordered = battle.wait_began, row.ordered_at
    return bool(opened and ordered and opened - ordered < LEFT_TO_THE_PLAYER)


def is_watching(battle: Battle, row: Deputy) -> bool:
    if not (row.drawn_at and row.touched_at and battle.wait_began):
        return False
    return row.drawn_at >= battle.wait_began and row.drawn_at - row.touched_at < ATTENTION_LASTS


def ends(began: datetime, finished: datetime) -> datetime:
    """On the next whole beat, so that the time taken to think does not show."""
    return began + BEAT * max(ceil((finished - began) / BEAT), 1) if BEAT else began
