"""The battle screen, at the table and on a map, and the requests that it makes.

Every request's query says which version the page shows (`v`) and what it has picked, so the server keeps
nothing about a page.
"""

from collections.abc import Callable
from functools import cache, partial, wraps

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect

from combat.battles.coach import slot
from combat.battles.drawing.key import draw_key
from combat.battles.drawing.pieces import draw_pieces
from combat.battles.drawing.silhouettes import draw_symbols
from combat.battles.play import advice, by_post, counsel, log, moves, plotting, previews, updates
from combat.battles.play.dock import draw_dock
from combat.battles.play.forms import goal_in, measure_of, read_order
from combat.battles.play.forms.fields import Measure
from combat.battles.play.selection import Asked, whole_number_in
from combat.battles.post import presence
from combat.battles.seats import Sitting, referee_sitting, seated
from combat.battles.storage import store
from combat.battles.storage.access import battle_to_referee
from combat.engine.commands import Command, Deploy, HoldObjective
from combat.engine.model.basics import SIDES, Point, Refused
from combat.maps import points
from combat.maps.drawing import board_context
from combat.models.battles import Battle
from combat.rules.terrain import METRES_PER_CM, Cloud
from hulldown.core.access import members_only
from hulldown.core.changes import change_key, repeatable
from hulldown.core.live import live_reply

MOVED_ON = "The battle moved on just before that arrived, so nothing was changed. Check it and try again."


def _or_plotting(view: Callable[[HttpRequest, Sitting], HttpResponse]) -> Callable[..., HttpResponse]:
    """For a view that also serves the addresses for plotting ahead."""

    @wraps(view)
    def either(request: HttpRequest, sitting: Sitting) -> HttpResponse:
        try:
            asked = plotting.as_asked(request, sitting)
        except plotting.NothingToPlot:
            back = sitting.seat.get_absolute_url()
            return HttpResponseClientRedirect(back) if request.headers.get("HX-Request") else redirect(back)
        return view(request, asked)

    return either


@members_only
@require_safe
@never_cache
def referees_page(request: HttpRequest, pk: int) -> HttpResponse:
    battle = battle_to_referee(request, pk)
    if battle.stage == Battle.Stage.DRAFT:
        return redirect("battles:setup", pk)
    if battle.on_map:
        return redirect("maps:referee", pk)
    return _page(request, referee_sitting(request, pk))


@seated
@require_safe
@_or_plotting
def page(request: HttpRequest, sitting: Sitting) -> HttpResponse:
    presence.note(sitting, "touched")
    return _page(request, sitting)


def _page(request: HttpRequest, sitting: Sitting) -> HttpResponse:
    view, address = sitting.view, plotting.address_of(sitting)
    passages, more = sitting.log(count=log.PAGE)
    dock = draw_dock(sitting, Asked.read(request.GET, view), _measure(request), next(iter(passages), None))
    context: dict[str, object] = {
        "view": view,
        "who": sitting.title,
        "battle_on_screen": sitting.battle.pk,
        "address": address,
        "bar": updates.draw_bar(sitting),
        "dock": dock,
        "coach": slot.draw_words(sitting),
        "columns": [(side, view.side_names[side], updates.draw_cards(view, side)) for side in SIDES],
        "log": log.draw_log(passages, more=more),
    }
    if view.on_map:
        context |= board_context(view.map_json, f"{address}measure/") | {"counters_key": draw_key()}
        context |= {"pieces": draw_pieces(view), "outlook": dock.outlook, "plans": dock.plans}
    else:
        context["symbols"] = draw_symbols(view)
    return render(request, "combat/play/screen.html", context)


@seated
@require_safe
@_or_plotting
def panel(request: HttpRequest, sitting: Sitting) -> HttpResponse:
    """The dock for what is picked, with whatever has changed."""
    keeping_up = whole_number_in(request.GET.get("v")) != sitting.version
    presence.note(sitting, "drawn" if keeping_up else "touched")
    return _update(request, sitting, Asked.read(request.GET, sitting.view), request.GET.get("shown"))


@seated
@repeatable
@require_POST
@_or_plotting
def order(request: HttpRequest, sitting: Sitting) -> HttpResponse:
    version, command, had = whole_number_in(request.GET.get("v")), None, sitting.version
    try:
        if wish := request.POST.get(by_post.POST):
            problem = by_post.carry_out(sitting, wish, version)
            return _update(request, sitting, Asked(), refusal=problem)
        if wish := request.POST.get(advice.ADVICE):
            advice.carry_out(sitting, wish, Asked.read(request.GET, sitting.view), version)
        else:
            command = _routed(sitting, read_order(request.POST), goal_in(request.POST), version)
            sitting.play(command, version=version, key=change_key(request))
            counsel.note_given(sitting, version, command)
    except store.Stale:
        asked = Asked.read(request.GET, sitting.view)
        return _update(request, sitting, asked, request.GET.get("shown"), MOVED_ON, status=409)
    except Refused as refusal:
        return HttpResponse(updates.refusal_swap(str(refusal)), status=422)
    if sitting.version != had:
        presence.note(sitting, "ordered")
    if command and request.GET.get("panel") == advice.ADVICE and advice.goes_on(sitting, command):
        return _update(request, sitting, Asked(panel=advice.ADVICE))
    # These are often given several times over. Any other order is the end of that pick.
    carries_on = isinstance(command, Deploy | HoldObjective)
    return _update(request, sitting, Asked.read(request.GET, sitting.view) if carries_on else Asked())


def _routed(sitting: Sitting, command: Command, goal: Point | None, version: int) -> Command:
    """As the battle stood for the page, so that an order which is sent twice is the same order."""
    news = sitting.since(version) if goal and version != sitting.version else None
    return moves.routed(news.before if news else sitting.view, command, goal)


def _update(
    request: HttpRequest,
    sitting: Sitting,
    asked: Asked,
    shown: str | None = None,
    refusal: str = "",
    status: int = 200,
) -> HttpResponse:
    version = whole_number_in(request.GET.get("v"))
    news, is_behind = sitting.since(version), version != sitting.version
    read_log = cache(partial(sitting.log, count=log.PAGE if is_behind else 1))
    swaps = list(updates.news_of(sitting, news, read_log)) if is_behind else []
    passages = news.passages if news and news.passages and not news.rewound else read_log().passages
    dock = draw_dock(sitting, asked, _measure(request), next(iter(passages), None), refusal)
    return HttpResponse(
        "".join([*swaps, *updates.dock_swaps(dock, shown, sitting.view.on_map)]), status=status
    )


@seated
@repeatable
@require_POST
@_or_plotting
def preview(request: HttpRequest, sitting: Sitting) -> HttpResponse:
    presence.note(sitting, "touched")
    try:
        shown = previews.preview_of(
            sitting, read_order(request.POST), measure_of(request.POST.get("measure")), goal_in(request.POST)
        )
    except Refused as refusal:
        shown = previews.problem(str(refusal))
    plans = (
        f"<template><svg>{updates.plan_swap(shown.drawing)}</svg></template>" if sitting.view.on_map else ""
    )
    return live_reply(shown.words + shown.barred + plans)


@seated
@require_safe
def more_of_the_log(request: HttpRequest, sitting: Sitting) -> HttpResponse:
    """The passages after the first `skip`, or with `whole` all of the next one."""
    if whole_number_in(request.GET.get("v")) != sitting.version:
        return HttpResponse(status=204)
    skip, whole = max(whole_number_in(request.GET.get("skip")), 0), "whole" in request.GET
    passages, more = sitting.log(skip, 1 if whole else log.LATER_PAGE)
    return HttpResponse(log.draw_log(passages, more=more and not whole, whole=whole))


@seated
@require_safe
def measure(request: HttpRequest, sitting: Sitting) -> HttpResponse:
    view = sitting.view
    if view.terrain is None:
        return HttpResponse("This battle has no map.", status=422)
    clouds = [Cloud(*each.position, each.screen, each.radius_m / METRES_PER_CM) for each in view.clouds]
    return points.measure(request, view.terrain, clouds)


def _measure(request: HttpRequest) -> Measure:
    return measure_of(request.COOKIES.get("measure"))
