"""Noting that a player is at the screen, so that their instructions leave the game to them."""

from contextlib import suppress
from typing import Literal

from django.db import Error as DatabaseFailure
from django.utils import timezone

from combat.battles.post import terms
from combat.battles.post.papers import Papers
from combat.battles.seats import Sitting
from combat.instructions import news

# "drawn" is the page keeping up by itself.
Sign = Literal["drawn", "touched", "ordered"]


def papers_of(sitting: Sitting) -> Papers | None:
    """None, and no query, in a battle where nothing acts in this seat's name."""
    battle, role = sitting.battle, sitting.role
    if (role == "a" or role == "b") and (role in battle.instructed or terms.limit_in(battle)):
        return Papers(battle, role)
    return None


def note(sitting: Sitting, sign: Sign) -> None:
    if sitting.view.outcome or not (papers := papers_of(sitting)):
        return
    now = timezone.now()
    columns: dict[str, object] = {"drawn_at": now}
    if sign != "drawn":
        columns |= {"touched_at": now, "in_sight": " ".join(news.in_sight(sitting.view))}
    if sign == "ordered":
        columns |= {"ordered_at": now, "asked_in": ""}
    # A battle can still be looked at when the disk is full.
    with suppress(DatabaseFailure):
        papers.write(**columns)
