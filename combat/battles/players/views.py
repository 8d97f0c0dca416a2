"""The Players page, reached with an account or by a side's link."""

from typing import NamedTuple

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from combat.battles.players import acts
from combat.battles.players.asker import Asker
from combat.battles.seats import Sitting, seated
from combat.battles.storage import store
from combat.engine.model.basics import SIDES, Refused, Side
from combat.models.battles import Battle, Party, Seat
from hulldown.core.access import members_only
from hulldown.core.changes import change
from hulldown.core.models import Member

_PAGE_OR_POST = require_http_methods(["GET", "HEAD", "POST"])
_NO_PART = "You have no part in such a battle."


class Place(NamedTuple):
    side: Side
    name: str
    player: Member | None
    computer: str


def places_of(battle: Battle) -> list[Place]:
    setup, players = store.position_of(battle).state.setup, {"a": battle.player_a, "b": battle.player_b}
    return [Place(side, setup.side_name(side), players[side], battle.computer_at(side)) for side in SIDES]


@members_only
@_PAGE_OR_POST
@never_cache
@change
def for_member(request: HttpRequest, pk: int) -> HttpResponse:
    battle = Battle.objects.filter(pk=pk, stage__in=[Battle.Stage.PLAYING, Battle.Stage.OVER]).first()
    if battle is None or not (asker := Asker.of(request, battle)).has_a_part:
        raise Http404(_NO_PART)
    return _act(request, asker) if request.method == "POST" else _page(request, asker)


@seated
@_PAGE_OR_POST
@change
def for_seat(request: HttpRequest, sitting: Sitting) -> HttpResponse:
    if sitting.role not in SIDES:
        raise Http404(_NO_PART)
    asker = Asker.of(request, sitting.battle, sitting)
    return _act(request, asker) if request.method == "POST" else _page(request, asker)


def _act(request: HttpRequest, asker: Asker) -> HttpResponse:
    try:
        # Asked afresh, since what it may do is worked out once the battle is held.
        messages.success(request, acts.perform(Asker(asker.battle, asker.member, asker.seat), request.POST))
    except Refused as refusal:
        asker.battle.refresh_from_db()
        return _page(request, Asker(asker.battle, asker.member, asker.seat), str(refusal))
    after = Asker(asker.battle, asker.member, asker.seat)
    if not after.has_a_part:
        return redirect("battles:index")
    if "from_report" in request.POST:
        return (
            redirect("maps:report", asker.seat.token)
            if asker.seat
            else redirect(asker.battle.get_report_url())
        )
    return redirect(after.address)


def _page(request: HttpRequest, asker: Asker, refusal: str = "") -> HttpResponse:
    battle = asker.battle
    named = {
        each.named_for: each.member for each in Party.objects.filter(battle=battle).exclude(named_for="")
    }
    wishes = {seat.role: seat.names_referee for seat in Seat.objects.filter(battle=battle, role__in=SIDES)}
    members = Member.objects.filter(is_active=True)
    context = {
        "battle": battle,
        "asker": asker,
        "refusal": refusal,
        "places": [(place, named.get(place.side)) for place in places_of(battle)],
        # A guest is shown no list of the club's members.
        "members": members if asker.member else (),
        "own_wish": wishes.pop(asker.side or "", None),
        "their_wish": next(filter(None, wishes.values()), None),
    }
    return render(request, "combat/battles/players/page.html", context, status=422 if refusal else 200)
