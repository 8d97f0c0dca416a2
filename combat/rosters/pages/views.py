"""The pages of a standing unit."""

from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from afvdesign.house_rules.choosing import default_charts
from afvdesign.rules.design.evaluation import evaluate
from afvdesign.rules.drawing import draw
from combat.battles.storage.access import battle_to_referee
from combat.engine.model.basics import Refused, Side
from combat.engine.model.fitting import house_figures
from combat.models.rosters import Roster
from combat.rosters import contracts, ledger
from combat.rosters.pages import actions, unit_page
from combat.rosters.pages.access import own_roster
from combat.rosters.pages.forms import (
    VEHICLE_FORMS,
    ChangeForm,
    ContractForm,
    NeedsForm,
    NoteForm,
    PayForm,
    PurchaseForm,
    RaiseForm,
    StaffForm,
)
from combat.rosters.unit import Unit, by_platoon
from hulldown.core.access import browsing, member_of, members_only
from hulldown.core.changes import change
from hulldown.core.downloads import csv_attachment
from hulldown.core.live import live_page, live_reply
from hulldown.core.paging import page_of

LEDGER_PAGE = 50


def _render(request: HttpRequest, name: str, context: dict[str, Any], status: int = 200) -> HttpResponse:
    return render(request, f"combat/rosters/{name}.html", context, status=status)


def _form_data(request: HttpRequest) -> Any:
    return request.POST if request.method == "POST" else None


def _recorded(request: HttpRequest, roster: Roster, form: ChangeForm) -> bool:
    """A refusal becomes one of the form's errors, and the form can then be sent again as it is."""
    if not form.is_valid():
        return False
    try:
        entry = ledger.record(roster, actions.number_in(request, "version"), form.change)
    except Refused as refusal:
        form.add_error(None, str(refusal))
        roster.refresh_from_db()
        return False
    messages.success(request, actions.news_of(roster, entry))
    return True


@browsing
@require_safe
def index(request: HttpRequest) -> HttpResponse:
    return _index(request, RaiseForm())


def _index(request: HttpRequest, form: RaiseForm) -> HttpResponse:
    rosters = list(Roster.objects.filter(owner_id=request.user.pk or 0).order_by("-updated", "-id"))
    context = {
        "form": form,
        "standing": [roster for roster in rosters if not roster.disbanded],
        "disbanded": [roster for roster in rosters if roster.disbanded],
    }
    return _render(request, "index", context, 422 if form.errors else 200)


@require_POST
@members_only
@change
def raise_unit(request: HttpRequest) -> HttpResponse:
    form, owner = RaiseForm(request.POST), member_of(request)
    if form.is_valid():
        name = form.cleaned_data["name"]
        if not Roster.objects.filter(owner=owner, name=name, disbanded=False).exists():
            return redirect(ledger.create(owner, name, funds=form.cleaned_data["funds"] or 0))
        form.add_error("name", "You already have a unit of that name.")
    return _index(request, form)


@members_only
@require_safe
@never_cache
def show_unit(request: HttpRequest, pk: int) -> HttpResponse:
    return _render(request, "unit", unit_page.unit_context(own_roster(request, pk)))


@members_only
@require_safe
@never_cache
def needs(request: HttpRequest, pk: int) -> HttpResponse:
    roster, form = own_roster(request, pk), NeedsForm(request.GET)
    return live_page(
        request,
        form,
        "combat/rosters/needs.html",
        lambda: {"roster": roster, **unit_page.needs_context(ledger.unit_of(roster), form)},
        roster=roster,
    )


@require_POST
@members_only
@change
def act(request: HttpRequest, pk: int) -> HttpResponse:
    roster = own_roster(request, pk)
    try:
        news, status = actions.perform(request, roster), 200
    except Refused as refusal:
        news, status = str(refusal), 409 if isinstance(refusal, ledger.Stale) else 422
    if not request.headers.get("HX-Request"):
        (messages.success if status == 200 else messages.error)(request, news)
        back = request.POST.get("back", "")
        return redirect(back if back.startswith("/units/") and back.isprintable() else roster)
    roster.refresh_from_db()
    context = unit_page.unit_context(roster) | {"news": news, "refused": status != 200}
    return _render(request, "unit_body", context, status)


@require_POST
@members_only
@change
def send_to_battle(request: HttpRequest) -> HttpResponse:
    """`unit` is a roster's id and its version, so that one menu can offer several."""
    pk, _, version = request.POST.get("unit", "").partition(":")
    roster = own_roster(request, pk)
    draft = (
        battle_to_referee(request, actions.number_in(request, "battle")) if "battle" in request.POST else None
    )
    side: Side = "b" if request.POST.get("side") == "b" else "a"
    try:
        if version != str(roster.version):
            raise ledger.Stale
        return redirect(ledger.send_to_battle(roster, roster.version, side, draft))
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect(draft or roster)


@members_only
@change
def buy(request: HttpRequest, pk: int) -> HttpResponse:
    """The address holds the form, so that the price is the same after a reload or Back."""
    roster = own_roster(request, pk)
    unit = ledger.unit_of(roster)
    platoons = list(by_platoon(unit.vehicles))
    usual = {
        name: "" if field.initial is None else field.initial
        for name, field in PurchaseForm.base_fields.items()
    }
    usual["platoon"] = f"Platoon {len(platoons) + 1}"
    asked = {name: request.GET.get(name, value) for name, value in usual.items()}
    form = PurchaseForm(
        _form_data(request) or asked, viewer=member_of(request), club_charts=default_charts(request)
    )
    form.fields["platoon"].widget.attrs["list"] = "platoons"
    if request.method == "POST":
        if _recorded(request, roster, form):
            return redirect(roster)
    else:
        form.fields["vehicle"].required = False
    price = render_to_string("combat/rosters/buy.html#price", _price(unit, form))
    if request.method != "POST" and request.headers.get("HX-Request"):
        query = urlencode({name: value for name, value in asked.items() if value != str(usual[name])})
        return live_reply(price, form, address=f"{request.path}?{query}")
    context = {"roster": roster, "form": form, "platoons": platoons, "price": price}
    return _render(request, "buy", context, _status(form) if request.method == "POST" else 200)


def _price(unit: Unit, form: PurchaseForm) -> dict[str, Any]:
    """What buying would enter in the ledger."""
    context: dict[str, Any] = {"form": form, "unit": unit}
    if not form.is_valid() or not (vehicle := form.cleaned_data["vehicle"]):
        return context
    try:
        made = form.change(unit)
    except Refused as refusal:
        form.add_error(None, str(refusal))
        return context
    context |= {"change": made, "vehicle": vehicle, "bought": evaluate(form.design)}
    context["drawing"] = draw(form.design, labels=False)
    return context | {"paid": -made.credits, "funds": unit.funds + made.credits}


@members_only
@change
@never_cache
def contract(request: HttpRequest, pk: int) -> HttpResponse:
    roster, sent = own_roster(request, pk), request.POST.get("form", "")
    unit = ledger.unit_of(roster)
    agreed = {"pay": f"{unit.contract.pay:,}"} if unit.contract else {}
    forms = {
        "sign": ContractForm(request.POST if sent == "sign" else None, prefix="sign"),
        "paid": PayForm(request.POST if sent == "paid" else None, prefix="paid", initial=agreed),
    }
    if sent in forms and _recorded(request, roster, forms[sent]):
        return redirect("rosters:contract", roster.pk)
    context = {"roster": roster, "unit": unit, "forms": forms, "losses": contracts.losses(unit)}
    return _render(request, "contract", context, 422 if sent in forms else 200)


def _status(form: ChangeForm) -> int:
    return 422 if form.errors else 200


@members_only
@change
def people(request: HttpRequest, pk: int) -> HttpResponse:
    roster = own_roster(request, pk)
    form = StaffForm(_form_data(request), initial=StaffForm.initial_for(ledger.unit_of(roster)))
    if (form.is_bound and not form.has_changed()) or _recorded(request, roster, form):
        return redirect(roster)
    return _render(request, "people", {"roster": roster, "form": form}, _status(form))


@require_POST
@members_only
@change
def disband(request: HttpRequest, pk: int) -> HttpResponse:
    roster, disbanded = own_roster(request, pk), "restore" not in request.POST
    Roster.objects.filter(pk=roster.pk).update(disbanded=disbanded)
    return redirect("rosters:index") if disbanded else redirect(roster)


@members_only
@change
def vehicle_page(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    roster = own_roster(request, pk)
    unit, sent = ledger.unit_of(roster), request.POST.get("form")
    try:
        vehicle = unit.vehicle(number)
    except Refused as refusal:
        raise Http404(str(refusal)) from None
    forms = {
        key: kind(request.POST if key == sent else None, vehicle, prefix=key)
        for key, kind in VEHICLE_FORMS.items()
    }
    if sent in forms and _recorded(request, roster, forms[sent]):
        return redirect(roster)
    context = {
        "roster": roster,
        "row": unit_page.row_of(unit, vehicle),
        "drawing": draw(unit.design_of(vehicle)),
        "rules": (rules := unit.design_of(vehicle).rules),
        "house_figures": rules and house_figures(unit.sheet_of(vehicle), rules),
        "forms": forms,
    }
    return _render(request, "vehicle", context, 422 if sent in forms else 200)


@members_only
@change
def ledger_page(request: HttpRequest, pk: int) -> HttpResponse:
    roster, form = own_roster(request, pk), NoteForm(_form_data(request))
    if _recorded(request, roster, form):
        return redirect("rosters:ledger", roster.pk)
    entries = page_of(request, ledger.entries_of(roster), LEDGER_PAGE)
    return _render(request, "ledger", {"roster": roster, "form": form, "page": entries}, _status(form))


@members_only
@require_safe
def ledger_csv(request: HttpRequest, pk: int) -> HttpResponse:
    roster, funds = own_roster(request, pk), 0
    rows: list[tuple[object, ...]] = [("Entry", "Day", "What happened", "Credits", "Funds", "Working")]
    for entry in ledger.entries_of(roster).filter(in_effect=True).reverse():
        funds += entry.credits
        rows.append((entry.number, entry.day, entry.text, entry.credits, funds, entry.working))
    return csv_attachment(rows, f"{roster.name} ledger.csv")
