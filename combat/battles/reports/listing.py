"""A member's battles: the list, the bin and handing over."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from combat.battles.catalogue.listing import scenarios_for
from combat.battles.storage import lock, parties
from combat.battles.storage.access import battle_to_referee, refuse_if_challenge
from combat.engine.log import battle_file
from combat.engine.model.basics import MAX_EVENTS, MAX_UNITS
from combat.models.battles import Battle, Party, new_secret
from hulldown.core.access import browsing, member_of, members_only
from hulldown.core.changes import change
from hulldown.core.models import Member
from hulldown.core.paging import page_of

_BATTLES_ON_A_PAGE = 30


@browsing
@require_safe
def index(request: HttpRequest) -> HttpResponse:
    limits = {"units": MAX_UNITS, "events": MAX_EVENTS, "bytes": battle_file.MAX_BYTES}
    context: dict[str, object] = {
        **scenarios_for(request),
        "limits": limits | {"megabytes": battle_file.MAX_BYTES // 10**6},
    }
    if request.user.is_authenticated:
        member, binned = member_of(request), "bin" in request.GET
        own, handed = Battle.objects.refereed_by(member), Battle.objects.filter(handed_by=member)
        listed = own.filter(binned=True) if binned else Battle.objects.listed_for(member)
        named = Party.objects.filter(member=member, battle__binned=False).exclude(named_for="")
        context |= {
            "page": page_of(request, listed.select_related("player_a", "player_b"), _BATTLES_ON_A_PAGE),
            "named": named.select_related("battle__referee").order_by("-id")[:10],
            "showing_bin": binned,
            "has_bin": own.filter(binned=True).exists(),
            "handed": handed.select_related("referee").order_by("-updated")[:10],
        }
    return render(request, "combat/battles/reports/index.html", context)


@members_only
@require_http_methods(["GET", "HEAD", "POST"])
@change
def hand_over(request: HttpRequest, pk: int) -> HttpResponse:
    battle, giver = battle_to_referee(request, pk), member_of(request)
    refuse_if_challenge(battle)
    # The new referee would be given this one's seat.
    playing = bool(lock.side_played(battle)) and lock.is_locked(battle)
    others = Member.objects.filter(is_active=True).exclude(pk=giver.pk)
    taker = next((member for member in others if str(member.pk) == request.POST.get("to")), None)
    if taker is None or playing:
        context = {
            "battle": battle,
            "others": others,
            "playing": playing,
            "unchosen": request.method == "POST",
        }
        return render(
            request, "combat/battles/reports/hand_over.html", context, status=422 if request.POST else 200
        )
    # The new stamp stops any command of the giver's that is on its way.
    Battle.objects.filter(pk=pk, referee=giver).update(
        referee=taker, handed_by=giver, binned=False, stamp=new_secret(), updated=timezone.now()
    )
    parties.settle(battle)
    messages.success(request, f"{taker} now referees “{battle.name}”.")
    return redirect("battles:index")


@members_only
@require_POST
@change
def take_back(request: HttpRequest, pk: int) -> HttpResponse:
    member = member_of(request)
    handed = Battle.objects.filter(pk=pk, handed_by=member)
    if handed.update(referee=member, handed_by=None, binned=False, stamp=new_secret()):
        parties.settle(Battle.objects.get(pk=pk))
        return redirect("battles:battle", pk)
    messages.error(request, "Its new referee has carried on with that battle. Ask them to hand it back.")
    return redirect("battles:index")


@members_only
@require_POST
@change
def move_to_bin(request: HttpRequest, pk: int) -> HttpResponse:
    battle, binned = battle_to_referee(request, pk), "restore" not in request.POST
    refuse_if_challenge(battle)
    if binned and battle.ranked:
        messages.error(request, "Both players agreed that this battle counts on the ladder, so it stays.")
        return redirect("battles:index")
    Battle.objects.filter(pk=battle.pk).update(binned=binned)
    messages.success(request, f"“{battle.name}” is {'in the bin' if binned else 'back in your list'}.")
    return redirect("battles:index")
