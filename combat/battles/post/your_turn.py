"""The way from "Your turn" to the map."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from combat.battles.seats import dead_link, seats_of
from combat.engine.model.basics import SIDES
from combat.models.battles import Battle
from hulldown.core.access import member_of, members_only


@members_only
@require_safe
@never_cache
def own_map(request: HttpRequest, pk: int) -> HttpResponse:
    """An address with no secret in it, so it can go in a mail or the club's channel."""
    member = member_of(request)
    battle = Battle.objects.filter(pk=pk, on_map=True, stage__in=["playing", "over"]).first()
    sides = [side for side in SIDES if battle and battle.person_id_at(side) == member.pk]
    if battle is None or not sides:
        raise Http404("You do not play in such a battle.")
    seat = seats_of(battle)[next(filter(battle.awaited_since, sides), sides[0])]
    return redirect(seat) if seat.open and not battle.binned else dead_link(request)
