"""Who plays a battle on a map: its links, the lock of a referee who plays, and the opponent's invitation."""

from typing import NamedTuple

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from combat.battles.seats import Sitting, dead_link, seated, title_of
from combat.battles.storage import lock, parties, store
from combat.battles.storage.access import battle_to_referee, refuse_if_challenge
from combat.engine.model.basics import ENEMY, ROLES, SIDES, Refused
from combat.models.battles import Battle, Seat, new_secret
from hulldown.core.access import by_link, members_only
from hulldown.core.changes import change, repeatable
from hulldown.core.links import qr_code, shareable_url
from hulldown.core.models import new_token
from hulldown.core.trouble import trouble

# It marks the browser that accepts an invitation, which can then use it again to find its seat.
_INVITED_COOKIE = "invited"
_A_YEAR = 365 * 24 * 3600
_USED = (
    "It works once. If you used it, open it in that browser, or copy the battle's address from there. "
    "If you did not, somebody else has your seat."
)


class Card(NamedTuple):
    """One seat on the page. `standing` is "open", "revoked", "invited", "taken" or "computer"."""

    role: str
    title: str
    standing: str
    # The seat's own link, or its invitation. A seat that the referee's opponent has taken shows neither.
    path: str = ""
    url: str = ""
    qr_code: str = ""
    # The level at which the computer plays it.
    computer: str = ""


def _battle_on_a_map(request: HttpRequest, pk: int) -> Battle:
    battle = battle_to_referee(request, pk)
    if not battle.on_map or battle.stage == Battle.Stage.DRAFT:
        raise Http404("Only a battle on a map that has started has links.")
    return battle


@members_only
@require_safe
def referees_view(request: HttpRequest, pk: int) -> HttpResponse:
    """The first visit goes to the links, so that a referee who means to play sees nothing by accident."""
    battle = _battle_on_a_map(request, pk)
    if battle.solo and battle.referee_plays:
        return redirect(battle.seats.get(role=battle.referee_plays))
    seat = None if lock.is_locked(battle) else battle.seats.filter(role="referee").first()
    return redirect(seat) if seat else redirect("maps:links", pk)


@members_only
@require_safe
@never_cache
def links(request: HttpRequest, pk: int) -> HttpResponse:
    battle = _battle_on_a_map(request, pk)
    if battle.from_challenge:
        return redirect("battles:players", pk)
    locked, side = lock.is_locked(battle), lock.side_played(battle)
    seats, position = lock.seats_of(battle), store.position_of(battle)
    public, cards = position.view("spectator"), []
    for role in ROLES[1:]:
        seat, title = seats[role], title_of(role, public)
        if side and role == ENEMY[side] and battle.solo:
            standing, path = "computer", ""
        elif side and role == ENEMY[side]:
            standing = "taken" if seat.taken_by else "invited"
            path = "" if seat.taken_by else reverse("maps:invitation", args=[seat.invitation])
        else:
            standing, path = ("open", seat.get_absolute_url()) if seat.open else ("revoked", "")
        url = path and shareable_url(request, path)
        cards.append(Card(role, title, standing, path, url, url and qr_code(url), battle.computer_at(role)))
    context = {
        "battle": battle,
        "cards": cards,
        "any_url": shareable_url(request, request.path),
        "locked": locked,
        "own": next((card for card in cards if card.role == side), None),
        "opponent": next((card for card in cards if side and card.role == ENEMY[side]), None),
        "referees_path": "" if locked else seats["referee"].get_absolute_url(),
        "hidden_movement": position.state.setup.hidden,
    }
    return render(request, "combat/battles/reports/links.html", context)


@members_only
@require_POST
@change
def change_seat(request: HttpRequest, pk: int, role: str) -> HttpResponse:
    """Revoke a link, or make a new one in place of one that was revoked."""
    battle, opening = _battle_on_a_map(request, pk), request.POST.get("open") == "yes"
    refuse_if_challenge(battle)
    if role not in ROLES[1:]:
        raise Http404("There is no such seat.")
    lock.seats_of(battle)
    side = lock.side_played(Battle.objects.select_for_update().get(pk=pk))
    if side and role == ENEMY[side]:
        messages.error(request, "While you play, your opponent's seat is theirs alone.")
    else:
        fresh = {"token": new_token()} if opening else {}
        seat = battle.seats.filter(role=role, open=not opening)
        changed = seat.update(open=opening, invitation=None, taken_by="", **fresh)
        # A finished battle stays its player's, with a link or without.
        if changed and role in SIDES and battle.stage == Battle.Stage.PLAYING and role != side:
            parties.seat(battle, "a" if role == "a" else "b", None)
    return redirect("maps:links", pk)


@members_only
@require_POST
@change
def change_lock(request: HttpRequest, pk: int) -> HttpResponse:
    battle, wish = _battle_on_a_map(request, pk), request.POST.get("lock")
    refuse_if_challenge(battle)
    try:
        if side := next((side for side in SIDES if wish == side), None):
            lock.lock(battle, side)
        elif wish == "invite":
            lock.invite_again(battle)
        elif wish == "open":
            lock.ask_to_open(battle)
        elif wish == "withdraw":
            lock.answer(battle, "withdrawn")
        else:
            raise Refused("Choose a side to play, or what to do with the lock.")
    except Refused as refusal:
        messages.error(request, str(refusal))
    return redirect("maps:links", pk)


@seated
@require_POST
@repeatable
def answer_unlock(request: HttpRequest, sitting: Sitting) -> HttpResponse:
    if sitting.plays_the_referee:
        try:
            lock.answer(sitting.battle, "agreed" if request.POST.get("agree") == "yes" else "refused")
        except Refused as refusal:
            return trouble(request, 422, "Nothing was changed", str(refusal))
    elif sitting.battle.referee_plays:
        return trouble(request, 403, "Nothing was changed", "That is for the referee's opponent to answer.")
    return HttpResponse(status=204) if request.headers.get("HX-Request") else redirect(sitting.seat)


@by_link
@require_http_methods(["GET", "HEAD", "POST"])
@repeatable
@never_cache
def invitation(request: HttpRequest, token: str) -> HttpResponse:
    """Only a button takes the seat, since chat programs fetch a link to show what it is."""
    seat = Seat.objects.select_related("battle").filter(invitation=token, battle__binned=False).first()
    if seat is None:
        return dead_link(request)
    mark = request.COOKIES.get(_INVITED_COOKIE, "")
    browser = mark if len(mark) == len(new_secret()) and mark.isalnum() else new_secret()
    if request.method == "POST":
        try:
            lock.accept(seat, browser, request.user.pk)
        except Refused as refusal:
            return trouble(request, 422, "The seat was not taken", str(refusal))
    if seat.taken_by and seat.taken_by != browser:
        return trouble(request, 410, "This invitation has been used", _USED)
    response: HttpResponse = redirect(seat)
    if not seat.taken_by:
        side = store.position_of(seat.battle).state.setup.side_name("a" if seat.role == "a" else "b")
        context = {"name": seat.battle.name, "referee": seat.battle.referee, "side": side}
        response = render(request, "combat/battles/reports/invitation.html", context)
    response.set_cookie(
        _INVITED_COOKIE,
        browser,
        _A_YEAR,
        path=request.path,
        secure=request.is_secure(),
        httponly=True,
        samesite="Lax",
    )
    return response
