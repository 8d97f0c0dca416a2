from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from afvdesign.library.access import row_number
from combat.battles.opponent import visitors
from combat.battles.opponent.forms import FIRST_GAME
from combat.computer.levels import LEVELS
from combat.records import rating
from combat.records.ladder import against_the_computer, ladder
from hulldown.club.kinds import KINDS
from hulldown.club.news import front_page, news_page
from hulldown.club.waiting import to_carry_on, waiting_for
from hulldown.core.access import browsing, member_of, members_only, public
from hulldown.core.context import club_of
from hulldown.core.models import Member
from hulldown.core.paging import page_of
from hulldown.members.links import club_has_admin


@public
@require_safe
def home(request: HttpRequest) -> HttpResponse:
    context: dict[str, Any] = {"has_admin": club_has_admin, "first_game": FIRST_GAME}
    if isinstance(request.user, Member):
        context["news"] = front_page(request.user)
        context["errands"] = errands = waiting_for(request.user)
        context["battles_awaiting"] = [each.battle for each in errands if each.battle]
        context["battles"] = to_carry_on(request.user)
    else:
        context |= {"visitors_seats": visitors.seats_of(request), "days_kept": visitors.KEPT.days}
        context["news"] = club_of(request).visitors_may_browse and front_page(request.user)
    return render(request, "hulldown/home.html", context)


def _news(request: HttpRequest, kinds: list[str], by: Member | None = None) -> dict[str, Any]:
    only = request.GET.get("kind", "")
    only = only if only in kinds else ""
    page, cards = news_page(request, only, by)
    tabs = [("", "All"), *((key, KINDS[key].label) for key in kinds)]
    return {"page": page, "cards": cards, "only": only, "tabs": tabs}


@browsing
@require_safe
def news(request: HttpRequest) -> HttpResponse:
    kinds = list(KINDS) if request.user.is_authenticated else ["design", "review", "survey"]
    return render(request, "hulldown/club/news.html", _news(request, kinds))


@members_only
@require_safe
def members(request: HttpRequest) -> HttpResponse:
    page = page_of(request, Member.objects.filter(is_active=True), 120)
    return render(request, "hulldown/club/members.html", {"page": page})


@members_only
@require_safe
def member(request: HttpRequest, pk: int) -> HttpResponse:
    shown = get_object_or_404(Member, pk=row_number(pk) or 0)
    scores = against_the_computer(member_of(request)).get(shown, ())
    context = {
        "member": shown,
        "rung": next((rung for rung in ladder() if rung.member == shown), None),
        "scores": [(level, score) for level, score in zip(LEVELS, scores, strict=False) if any(score)],
        **_news(request, [key for key in KINDS if key != "survey"], shown),
    }
    return render(request, "hulldown/club/member.html", context)


@members_only
@require_safe
def ladder_page(request: HttpRequest) -> HttpResponse:
    context = {
        "rungs": ladder(),
        "levels": list(LEVELS),
        "computer": against_the_computer(member_of(request)),
        "start": rating.START,
        "most": rating.MOST_A_GAME,
        "even": rating.gain(0, 0, 1),
        "upset": rating.gain(0, 200, 1),
        "expected": rating.gain(200, 0, 1),
    }
    return render(request, "hulldown/club/ladder.html", context)
