"""The force builder, for a named force or a challenge's: the shelf to pick from, and each tap's change."""

from typing import Any

from django import forms
from django.db.models import Case, Q, When
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from afvdesign.library.access import NOT_HERE, row_number
from afvdesign.models import Revision
from combat.engine.model.basics import Refused
from combat.forces.tally import MOST_VEHICLES, Limits, bought_line, tally_of, usable_vehicles, why_barred
from combat.models.challenges import Lineup
from hulldown.core.live import LiveForm, live_reply
from hulldown.core.paging import page_of

EDITS = ("more", "fewer", "fill", "drop")
_ON_THE_SHELF = 18


class SearchForm(LiveForm):
    q = forms.CharField(required=False, max_length=100)


def shelf_of(request: HttpRequest, limits: Limits) -> dict[str, Any]:
    """What fits the limits: the viewer's own designs first, then the newest technology and the dearest."""
    form = SearchForm(request.GET)
    found = usable_vehicles(request).matching(form.cleaned_data["q"] if form.is_valid() else "")
    found = found.filter(_may_serve(limits))
    if limits.tech_level:
        found = found.filter(tech_level__lte=limits.tech_level)
    own_first = Case(When(owner_id=request.user.pk or 0, then=0), default=1)
    in_order = found.order_by(own_first, "-tech_level", "-cost", "id").values_list("pk", flat=True)
    page = page_of(request, in_order, _ON_THE_SHELF)
    latest = {each.vehicle_id: each for each in Revision.objects.latest_of(list(page))}
    lines = [(latest[pk].vehicle, bought_line(latest[pk], 1, limits)) for pk in page]
    offers = [(vehicle, line, why_barred(line.design, limits)) for vehicle, line in lines]
    return {"search": form, "page": page, "offers": offers}


def _may_serve(limits: Limits) -> Q:
    """The library knows a vehicle's price and legality only under the rules that it was saved with."""
    as_saved = Q(legal=True) if limits.budget is None else Q(legal=True, cost__lte=limits.budget)
    if limits.charts is None:
        return as_saved
    return as_saved | ~Q(rule_set="") if limits.charts.is_printed else Q()


def is_a_search(request: HttpRequest) -> bool:
    return request.method != "POST" and bool(request.headers.get("HX-Request"))


def search_reply(request: HttpRequest, limits: Limits) -> HttpResponse:
    shelf = shelf_of(request, limits)
    found = render_to_string("combat/forces/shelf.html#found", shelf, request)
    return live_reply(found, shelf["search"], address=f"{request.path}?{shelf['search'].query()}")


def edit(request: HttpRequest, lineup: Lineup, limits: Limits) -> None:
    """The one of `EDITS` that was posted, whose value is a vehicle's id. Raises Refused. It does not save."""
    how = next((each for each in EDITS if each in request.POST), "")
    pk, vehicles = row_number(request.POST.get(how)), usable_vehicles(request)
    if pk is None:
        raise Refused(NOT_HERE)
    numbers: dict[int, int] = dict(lineup.lines)
    number = numbers.get(pk, 0)
    if how in ("fewer", "drop"):
        number = number - 1 if how == "fewer" else 0
    elif (latest := Revision.objects.latest_of(vehicles.filter(pk=pk)).first()) is None:
        raise Refused(NOT_HERE)
    elif (room := MOST_VEHICLES - sum(numbers.values())) <= 0:
        raise Refused(f"A force has at most {MOST_VEHICLES} vehicles.")
    elif how == "more":
        number += 1
    else:
        left = tally_of(lineup, vehicles, limits).left or 0
        price = bought_line(latest, 1, limits).price
        if left < price:
            raise Refused(f"There is not enough left for another {latest.vehicle.name}.")
        number += min(room, left // max(price, 1))
    lineup.lines = [[key, count] for key, count in (numbers | {pk: number}).items() if count > 0]
