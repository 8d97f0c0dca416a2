"""Fetching a battle for the member who asks."""

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest

from combat.battles.storage import lock
from combat.models.battles import Battle
from hulldown.core.access import member_of

LOCKED = (
    "You are playing in this battle, so the referee's view and the battle file are locked until it ends or "
    "your opponent agrees. Ask from the battle's links page."
)


def battle_to_referee(request: HttpRequest, pk: int) -> Battle:
    """The battle, if this member is its referee. To anyone else it does not exist."""
    battle = next(iter(Battle.objects.filter(pk=pk)), None)
    if battle is None or battle.referee_id != member_of(request).pk or battle.stage == Battle.Stage.IMPORTING:
        raise Http404("You are not the referee of such a battle. It may have been handed over.")
    return battle


def started_battle(request: HttpRequest, pk: int) -> Battle:
    """For whatever shows the whole of a battle, which a referee who is playing may not see."""
    battle = battle_to_referee(request, pk)
    if battle.stage == Battle.Stage.DRAFT:
        raise Http404("That battle has not started.")
    if lock.is_locked(battle):
        raise PermissionDenied(LOCKED)
    return battle


def battle_to_read(request: HttpRequest, pk: int) -> Battle:
    """For a report. Its referee reads it at any time, and others once it is over and open to them."""
    others = Battle.objects.open_to(request.user).exclude(referee=member_of(request))
    if battle := others.filter(pk=pk).first():
        return battle
    if not Battle.objects.filter(pk=pk, referee=member_of(request)).exists():
        raise Http404("That battle is not over, or is not open to you.")
    return started_battle(request, pk)


def refuse_if_challenge(battle: Battle) -> None:
    if battle.from_challenge:
        raise PermissionDenied(
            "This battle is a challenge. It belongs to its players, and you only referee it."
        )
