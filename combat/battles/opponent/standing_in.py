"""The computer takes an absent player's seat, and hands it back. The log says who asked."""

from datetime import timedelta

from django.utils import timezone

from combat.battles.storage import lock, store
from combat.engine.model.basics import ENEMY, Refused, Role, Side
from combat.engine.player.view import View
from combat.models.battles import Battle

# How long a referee who plays must wait, so that nobody loses a battle by going to bed.
ABSENCE = timedelta(days=1)


def is_rivals(battle: Battle, side: Side, by: Role) -> bool:
    """Whether the referee is asking for the seat of the person whom they play against."""
    return by == "referee" and lock.side_played(battle) == ENEMY[side] and lock.invitation_was_taken(battle)


def why_not(battle: Battle, side: Side, by: Role) -> str:
    """Why this role may not give the seat to the computer or, if it has it, hand it back."""
    if by not in ("referee", side):
        return "That is for the side's own player, or the referee."
    if battle.stage != Battle.Stage.PLAYING:
        return "The battle is over."
    if not battle.on_map:
        return "The computer plays only on a map."
    if battle.computer_at(ENEMY[side]):
        return "The computer plays the other side already."
    if battle.computer_at(side):
        if battle.solo and lock.side_played(battle):
            return "This battle is against the computer, which keeps its side to the end."
        return "Its player can take it back, from their own link." if is_rivals(battle, side, by) else ""
    if is_rivals(battle, side, by):
        view = store.position_of(battle).view(ENEMY[side])
        if not _waits_for_the_enemy(view) or timezone.now() - battle.updated < ABSENCE:
            return "As you are their opponent, you may ask once the battle has waited a whole day for them."
    return ""


def _waits_for_the_enemy(view: View) -> bool:
    return view.prompt is None if view.waiting else view.role not in view.acting


def take_over(battle: Battle, side: Side, level: str, by: Role) -> None:
    # Nobody gets to choose a weak opponent in place of their own.
    level = "veteran" if is_rivals(battle, side, by) else level

    def plan() -> lock.Plan | None:
        if battle.computer_at(side):
            return None
        if reason := why_not(battle, side, by):
            raise Refused(reason)
        return "absent" if by == "referee" else "left", lambda: lock.seat_computer(battle, side, level)

    lock.change(battle, plan, side, level)


def hand_back(battle: Battle, side: Side, by: Role) -> None:
    def plan() -> lock.Plan | None:
        if not battle.computer_at(side):
            return None
        if reason := why_not(battle, side, by):
            raise Refused(reason)
        return "handed_back" if by == "referee" else "returned", lambda: lock.seat_computer(battle, side, "")

    lock.change(battle, plan, side)
