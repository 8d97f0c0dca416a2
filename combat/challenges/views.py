"""The challenges' pages. A member comes with their account, and a guest by a link."""

from django.contrib import messages
from django.db import transaction
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe
from django_htmx.http import HttpResponseClientRefresh

from afvdesign.library.access import row_number
from combat.battles.opponent import visitors
from combat.challenges import answering, guests, page, picking, starting
from combat.challenges.forms import ChallengeForm
from combat.challenges.page import Place
from combat.engine.model.basics import SIDES, Refused
from combat.forces import builder
from combat.models.challenges import Challenge, Force, Pick
from hulldown.core.access import by_link, member_of, members_only
from hulldown.core.changes import change
from hulldown.core.models import Member
from hulldown.core.paging import page_of
from hulldown.core.trouble import trouble

_PAGE_OR_POST = require_http_methods(["GET", "HEAD", "POST"])
_PAGE = "combat/challenges/challenge.html"
_NOT_HERE = "There is no such challenge for you. It may have been withdrawn, or accepted by somebody else."
_ON_A_PAGE = 30


@members_only
@require_safe
@never_cache
def index(request: HttpRequest) -> HttpResponse:
    member = member_of(request)
    waiting = Challenge.objects.waiting_for(member)
    others = Challenge.objects.of(member).filter(battle=None).exclude(pk__in=waiting.values("pk")).for_lists()
    context = {
        "waiting": [(each, each.line_for(member)) for each in waiting[:100]],
        "page": page_of(request, others, _ON_A_PAGE),
    }
    return render(request, "combat/challenges/index.html", context)


@members_only
@_PAGE_OR_POST
@change
def new(request: HttpRequest) -> HttpResponse:
    asked = {name: request.GET[name] for name in ("against", "ground") if name in request.GET}
    own = Force.objects.filter(owner=member_of(request))
    if force := own.filter(pk=row_number(request.GET.get("force")) or 0).first():
        asked |= {"budget": f"{force.budget or 0:,}", "tech_level": str(force.tech_level)}
    form = ChallengeForm(request, request.POST if request.method == "POST" else None, initial=asked)
    if form.is_valid():
        values = form.cleaned_data
        player = answering.Player(form.member, ranks=values["ranks"], names_referee=values["referee"])
        try:
            pick = answering.issue(player, values["side"], form.setup, form.limits, **form.terms())
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            Pick.objects.filter(pk=pick.pk).update(lines=force.lines if force else [])
            return redirect(pick)
    return render(
        request,
        "combat/challenges/new.html",
        {"form": form, "force": force},
        status=422 if form.errors else 200,
    )


@members_only
@_PAGE_OR_POST
@never_cache
@change
def for_member(request: HttpRequest, pk: int) -> HttpResponse:
    member = member_of(request)
    known = Q(challenger=member) | Q(opponent=member) | Q(to=Challenge.To.CLUB)
    if (challenge := Challenge.objects.filter(known, pk=pk).first()) is None:
        raise Http404(_NOT_HERE)
    side = next((side for side in SIDES if challenge.member_at(side) == member), None)
    if side is None and challenge.state != Challenge.State.OPEN:
        return _taken(request)
    if challenge.battle:
        return _go(request, challenge.battle.get_play_url())
    if side and challenge.state in Challenge.CALLED_OFF:
        challenge.picks.filter(side=side).exclude(notice="").update(notice="")
    if side and (side == challenge.side or challenge.state != Challenge.State.OPEN):
        return _serve(request, Place(challenge, challenge.picks.get(side=side), is_theirs=True))
    return _serve(request, _invited_to(challenge))


@by_link
@_PAGE_OR_POST
@never_cache
@change
def invitation(request: HttpRequest, token: str) -> HttpResponse:
    """Only a button accepts it, since chat programs fetch a link to show what it is."""
    if (challenge := Challenge.objects.filter(token=token, to=Challenge.To.GUEST).first()) is None:
        raise Http404(_NOT_HERE)
    if request.user.is_authenticated and request.user.pk in (challenge.challenger_id, challenge.opponent_id):
        return redirect(challenge)
    place = _invited_to(challenge)
    if challenge.state == Challenge.State.OPEN:
        return _serve(request, place)
    if place.pick.guest and place.pick.guest == visitors.known_mark(request):
        return redirect(place.pick)
    return _taken(request)


@by_link
@_PAGE_OR_POST
@never_cache
@change
def for_guest(request: HttpRequest, token: str) -> HttpResponse:
    if (pick := Pick.objects.filter(token=token).exclude(guest="").first()) is None:
        raise Http404(_NOT_HERE)
    challenge = pick.challenge
    if challenge.member_at(pick.side):
        return _go(request, challenge.get_absolute_url())
    if challenge.battle:
        seat = challenge.battle.seats.get(role=pick.side)
        return (
            redirect("maps:players", seat.token)
            if "claim" in request.GET
            else _go(request, seat.get_absolute_url())
        )
    return _serve(request, Place(challenge, pick, is_theirs=True))


def _invited_to(challenge: Challenge) -> Place:
    return Place(challenge, challenge.picks.exclude(side=challenge.side).get(), is_theirs=False)


def _go(request: HttpRequest, address: str) -> HttpResponse:
    """A page that was left open is reloaded, and so goes there whole."""
    return HttpResponseClientRefresh() if request.headers.get("HX-Request") else redirect(address)


def _taken(request: HttpRequest) -> HttpResponse:
    # Nothing was typed, so there is no form to show again.
    request.POST = QueryDict()
    return trouble(
        request,
        410,
        "That challenge is no longer open",
        "Somebody else accepted it first, or it was called off.",
    )


def _serve(request: HttpRequest, place: Place) -> HttpResponse:
    is_htmx, refusal = bool(request.headers.get("HX-Request")), ""
    if is_htmx and "waiting" in request.GET:
        picking_again = place.is_picking and not place.pick.locked
        as_it_was = (
            request.GET["waiting"] == place.challenge.state and place.challenge.is_live and not picking_again
        )
        return HttpResponse(status=204) if as_it_was else HttpResponseClientRefresh()
    if place.is_picking and builder.is_a_search(request):
        return builder.search_reply(request, starting.limits_of(place.pick))
    if request.method == "POST":
        try:
            with transaction.atomic():
                news, onwards = _act(request, place)
        except Refused as reason:
            refusal = str(reason)
            place.challenge.refresh_from_db()
            if not Pick.objects.filter(pk=place.pick.pk).exists():
                return _go(request, request.path)
            place.pick.refresh_from_db()
        else:
            if not is_htmx:
                if news:
                    messages.success(request, news)
                return redirect(onwards)
    context, status = {"refusal": refusal}, 422 if refusal else 200
    if is_htmx and not (place.is_picking and not place.pick.locked):
        return HttpResponseClientRefresh()
    if is_htmx:
        return render(request, f"{_PAGE}#lineup", page.lineup_of(request, place) | context, status=status)
    return render(request, _PAGE, page.context_of(request, place) | context, status=status)


def _act(request: HttpRequest, place: Place) -> tuple[str, str]:
    """What to say, and where to go."""
    challenge, wish = place.challenge, request.POST.get("do")
    member = request.user if isinstance(request.user, Member) else None
    if not place.is_theirs:
        return _answer(request, place, member)
    if wish == "call_off":
        answering.call_off(challenge, place.side)
        if challenge.is_live:
            return "You have backed out, and the challenge is open to the club again.", "challenges:index"
    elif wish == "claim" and member:
        guests.claim(place.pick, member)
    elif wish != "accept":
        return picking.perform(request, place.pick), request.get_full_path()
    return "", request.path


def _answer(request: HttpRequest, place: Place, member: Member | None) -> tuple[str, str]:
    challenge, wish = place.challenge, request.POST.get("do")
    if wish == "accept":
        named = challenge.picks.get(side=challenge.side).names_referee
        player = answering.Player(
            member,
            "" if member else visitors.mark_of(request),
            ranks="ranks" in request.POST,
            names_referee=named if "referee" in request.POST else None,
        )
        return "", answering.accept(challenge, player).get_absolute_url()
    answering.hold(challenge)
    if wish != "call_off" or challenge.to == Challenge.To.CLUB or challenge.state != Challenge.State.OPEN:
        raise Refused("Accept the challenge first.")
    answering.call_off(challenge, place.side)
    return "You have declined the challenge.", "challenges:index" if member else "home"
