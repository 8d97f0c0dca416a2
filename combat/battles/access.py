"""Fetching a battle for the member who asks."""

from django.http import Http404, HttpRequest

from combat.models.battles import Battle
from hulldown.core.access import member_of


def battle_to_referee(request: HttpRequest, pk: int) -> Battle:
    """The battle, if this member is its referee. To anyone else it does not exist."""
    battle = next(iter(Battle.objects.filter(pk=pk)), None)
    if battle is None or battle.referee_id != member_of(request).pk:
        raise Http404("You are not the referee of such a battle. It may have been handed over.")
    return battle


def started_battle(request: HttpRequest, pk: int) -> Battle:
    battle = battle_to_referee(request, pk)
    if battle.stage == Battle.Stage.DRAFT:
        raise Http404("That battle has not started.")
    return battle
