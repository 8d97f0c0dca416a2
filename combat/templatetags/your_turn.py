"""Whose turn it is, for the menu and the title of every page."""

from typing import Any, NamedTuple

from django import template
from django.db.models import QuerySet
from django.template import Context

from combat.models.battles import Battle
from hulldown.core.models import Member
from hulldown.core.questions import Question

register = template.Library()


class Turns(NamedTuple):
    label: str
    # Of the battle that has waited longest.
    address: str


@Question
def _awaiting(member: Member) -> QuerySet[Any, Any]:
    return Battle.objects.awaiting(member).values("pk")


@register.simple_tag(takes_context=True)
def turns_awaiting(context: Context) -> Turns | None:
    """One query for a member. A battle's own screen leaves itself out, as it keeps up by itself."""
    request = context.get("request")
    if request is None or request.headers.get("HX-Request") or not isinstance(request.user, Member):
        return None
    # The home page has asked already.
    if (waiting := context.get("battles_awaiting")) is None:
        waiting = [row["pk"] for row in _awaiting(request.user)]
    others = [pk for pk in waiting if pk != context.get("battle_on_screen")]
    label = "Your turn" if len(others) == 1 else f"Your turn ({len(others)})"
    return Turns(label, Battle(pk=others[0]).get_play_url()) if others else None
