from datetime import timedelta
from fractions import Fraction
from typing import Any
from urllib.parse import parse_qsl, urlencode

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from afvdesign.house_rules.choosing import default_charts
from afvdesign.models import KeptSector
from afvdesign.procurement.forms import MAX_WORLD_NAME, OrderForm, SectorFileForm, SectorForm
from afvdesign.procurement.kept_sectors import keep_sector, kept_for, visitor_token, worlds_of
from afvdesign.procurement.sector_map import draw_sector
from afvdesign.rules.charts import PRINTED
from afvdesign.rules.design import Design
from afvdesign.rules.design.evaluation import evaluate
from afvdesign.rules.design.house import marks_of
from afvdesign.rules.worlds import CLIENTS, judge_world, quotes
from afvdesign.rules.worlds.sectors import JudgedWorld, judge_sector
from hulldown.core import jobs
from hulldown.core.access import browsing
from hulldown.core.changes import repeatable
from hulldown.core.live import live_page
from hulldown.core.throttle import refusal_if_over

SECTORS_A_MINUTE = 60


@browsing
@require_safe
def index(request: HttpRequest) -> HttpResponse:
    form = OrderForm(request.GET, viewer=request.user, club_charts=default_charts(request))
    return live_page(request, form, "afvdesign/procurement/order.html", lambda: _order(form))


@browsing
@repeatable
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def sector(request: HttpRequest) -> HttpResponseBase:
    if request.method == "POST":
        return refusal_if_over(request, "sector", SECTORS_A_MINUTE) or _take_file(request)
    kept = kept_for(request).order_by("pk").last()
    parts = list(kept.parts.order_by("pk").values_list("title", flat=True)) if kept else []
    form = SectorForm(request.GET, viewer=request.user, club_charts=default_charts(request), parts=parts)
    return live_page(
        request,
        form,
        "afvdesign/procurement/sector.html",
        lambda: _sector(form, kept) if kept else {},
        upload=SectorFileForm(),
        has_parts=len(parts) > 1,
    )


def _take_file(request: HttpRequest) -> HttpResponse:
    form, back = SectorFileForm(request.POST, request.FILES), request.get_full_path()
    if not form.is_valid():
        messages.error(request, str(form.errors["file"][0]))
        return redirect(back)
    file = form.cleaned_data["file"]
    arguments = {"name": file.name, "visitor": visitor_token(request)}
    return redirect(
        jobs.start(request, keep_sector, f"Reading {file.name}", back=back, upload=file, **arguments)
    )


@browsing
@repeatable
@require_POST
def forget_sector(request: HttpRequest) -> HttpResponse:
    kept_for(request).delete()
    messages.success(request, "Your sector file has been forgotten.")
    return redirect(f"{reverse('procurement:sector')}?{request.GET.urlencode()}")


def _order(form: OrderForm) -> dict[str, Any]:
    asked, design = form.cleaned_data, form.design
    client = CLIENTS[asked["client"]]
    verdict = asked["uwp"] and judge_world(
        asked["uwp"],
        way_station=asked["way_station"],
        client=client,
        design_tech_level=design.tech_level if design else None,
        higher_world_in_subsector=not asked["best_in_subsector"],
    )
    context = {**asked, "design": design, "client": client, "clients": CLIENTS.values(), "verdict": verdict}
    return context | (_quote(design, asked) if design else {})


def _quote(design: Design, asked: dict[str, Any]) -> dict[str, Any]:
    order = quotes.quote(design, asked["count"], quotes.Terms(asked["months"], Fraction(asked["interest"])))
    ordered, instalments = asked["ordered"], order.instalments()
    weeks = f"{float(order.build_weeks):.3f}".rstrip("0").rstrip(".")
    deliveries = [(day, ordered and str(ordered + timedelta(day))) for day in order.delivery_days]
    first_and_last = {"First ready": deliveries[0], "Last ready": deliveries[-1]}
    evaluation = evaluate(design)
    interest_paid = sum(instalment.interest for instalment in instalments)
    return {
        "quote": order,
        "rules": quotes,
        "ordered": ordered and str(ordered),
        "interest": f"{asked['interest'].normalize():f}",
        "problems": evaluation.problems,
        "house_mark": marks_of(evaluation).cost,
        "printed_price": design.rules
        and not design.weapons_not_in(PRINTED)
        and evaluate(design.under(PRINTED)).cost,
        "instalments": instalments,
        "interest_paid": interest_paid,
        "whole_cost": order.price + interest_paid,
        "missions": asked["mission_pay"] and order.missions_to_pay(asked["mission_pay"], asked["share"]),
        "weeks": weeks if Fraction(weeks) == order.build_weeks else f"about {weeks}",
        "deliveries": deliveries,
        "ready": first_and_last if order.count > 1 else {"Ready": deliveries[0]},
    }


def _sector(form: SectorForm, kept: KeptSector) -> dict[str, Any]:
    title = form.cleaned_data["part"]
    part = (kept.parts.filter(title=title) if title else kept.parts).order_by("pk").first()
    if part is None:
        return {}
    design, client = form.design, CLIENTS[form.cleaned_data["client"]]
    judged = judge_sector(worlds_of(part), client, design.tech_level if design else None)
    groups: dict[str, list[JudgedWorld]] = {"can": [], "unknown": [], "cannot": []}
    for each in sorted(judged, key=lambda each: each.world.hex):
        groups[each.verdict.outcome].append(each)
    order = dict(parse_qsl(form.query(), keep_blank_values=True))
    return {
        "file": kept,
        "world_count": len(judged),
        "design": design,
        "client": client,
        "unshown_notes": kept.unreadable + kept.in_doubt - len(kept.notes),
        "builders": [(each, _order_query(order, each)) for each in groups["can"]],
        "others": {"Too little is known": groups["unknown"], "Cannot build, and why": groups["cannot"]},
        "any_unknown": bool(groups["unknown"]),
        "map": draw_sector(each for group in groups.values() for each in group),
    }


def _order_query(order: dict[str, str], each: JudgedWorld) -> str:
    """The same order, placed at this world."""
    world = {
        "uwp": each.world.uwp.code,
        "world": f"{each.world.name[: MAX_WORLD_NAME - 5]} {each.world.hex}".strip(),
        "way_station": "on" if each.world.way_station else "",
        "best_in_subsector": "" if each.higher_world_in_subsector else "on",
    }
    kept = {name: value for name, value in order.items() if name not in world}
    return urlencode(kept | {name: value for name, value in world.items() if value})
