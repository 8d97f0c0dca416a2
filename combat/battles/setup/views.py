"""The page that sets a battle up. Every change is saved at once."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django.views.decorators.vary import vary_on_headers

from combat.battles.setup import page, rule_set
from combat.battles.setup.draft import Draft, digest, draft_of, keep, saved_last_by, start
from combat.battles.setup.formation_forms import HigherFormationForm
from combat.battles.setup.settings_form import SettingsForm, settings_version
from combat.battles.setup.tools import FIRST_TOOL, TOOLS
from combat.battles.setup.unit_forms import AddingForm, ToolForm
from combat.battles.storage.access import battle_to_referee
from combat.engine.model import drafting
from combat.engine.model.basics import Refused
from combat.engine.model.fitting import under_rules
from combat.engine.model.setup import Setup
from combat.maps import points
from combat.models.battles import Battle
from hulldown.core.access import member_of, members_only
from hulldown.core.changes import change, repeatable
from hulldown.core.live import live_reply
from hulldown.core.models import new_token
from hulldown.core.trouble import trouble

_WORKBENCH = "combat/setup/workbench.html"


def draft_view(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """For a view of `(request, battle, draft)` that only the referee may use, and only before the start."""

    @wraps(view)
    def guarded(request: HttpRequest, pk: int) -> HttpResponse:
        if transaction.get_connection().in_atomic_block:
            # A change waits here for any other, so that it reads what that one wrote.
            list(Battle.objects.select_for_update().filter(pk=pk).values_list("pk"))
        battle, in_place = battle_to_referee(request, pk), bool(request.headers.get("HX-Request"))
        if battle.stage != Battle.Stage.DRAFT:
            if in_place:
                return trouble(request, 410, "This battle has started", "Its set-up can no longer change.")
            return redirect(battle)
        try:
            return view(request, battle, draft_of(battle))
        except Refused as refusal:
            if in_place:
                return trouble(request, 400, "That was not done", str(refusal))
            messages.error(request, str(refusal))
            return redirect("battles:setup", battle.pk)

    return guarded


def _tool_form(request: HttpRequest, setup: Setup, data: QueryDict | None = None) -> tuple[str, ToolForm]:
    key = request.GET.get("tool", FIRST_TOOL)
    if key not in TOOLS:
        raise Http404("The set-up has no such tool.")
    return key, TOOLS[key].form(setup, member_of(request), request.GET.get("of", ""), data)


@members_only
@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
@vary_on_headers("HX-Request")
@change
@draft_view
def setup_page(request: HttpRequest, battle: Battle, draft: Draft) -> HttpResponse:
    """`tool` and `of` in the address say what the workbench shows. A POST is that tool's form."""
    key, form = _tool_form(request, draft.setup, request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            with transaction.atomic():
                changed = replace(draft, setup=form.applied_to(draft.setup))
                keep(battle, changed)
            return _after_tool(request, battle, changed, key, form)
        except Refused as refusal:
            form.add_error(None, str(refusal))
    context, status = page.workbench_context(battle, key, form), 422 if form.is_bound else 200
    if request.headers.get("HX-Request"):
        response = render(request, _WORKBENCH, context, status=status)
        response["HX-Replace-Url"] = context["tool_address"]
        return response
    context |= page.page_context(request, battle, draft) | {"tab": new_token()}
    return render(request, "combat/setup/page.html", context, status=status)


def _after_tool(request: HttpRequest, battle: Battle, draft: Draft, key: str, used: ToolForm) -> HttpResponse:
    """An adding tool stays out for the next platoon. Any other is put away."""
    adding = isinstance(used, AddingForm)
    key = key if adding else FIRST_TOOL
    form = TOOLS[key].form(draft.setup, member_of(request), "")
    context: dict[str, Any] = {}
    if isinstance(used, AddingForm):
        form.initial = {**used.worth_keeping(), **form.initial}
        context["added"] = f"Added {used.number()} × {used.sheet().name}."
    context |= page.workbench_context(battle, key, form)
    if not request.headers.get("HX-Request") or _marks_differ(draft, used.setup):
        return _reload(request, battle)
    workbench = render_to_string(_WORKBENCH, context, request)
    response = HttpResponse(workbench + page.updates(request, battle, draft, forces=True))
    response["HX-Replace-Url"] = context["tool_address"]
    if not adding:
        response["HX-Reswap"] = "innerHTML show:#forces:top"
    return response


def _marks_differ(draft: Draft, before: Setup) -> bool:
    """A zone on a map brings fields of its own to the settings."""
    return bool(before.map) and draft.setup.artillery.zones != before.artillery.zones


def _reload(request: HttpRequest, battle: Battle) -> HttpResponse:
    address = reverse("battles:setup", args=[battle.pk])
    return (
        HttpResponse(headers={"HX-Redirect": address})
        if request.headers.get("HX-Request")
        else redirect(address)
    )


@members_only
@require_POST
@repeatable
@draft_view
def preview(request: HttpRequest, battle: Battle, draft: Draft) -> HttpResponse:
    """A form that is half filled in is not wrong yet, so no field is marked."""
    _, form = _tool_form(request, draft.setup, request.POST)
    return live_reply(render_to_string(f"{_WORKBENCH}#preview", page.preview_context(form), request))


@members_only
@require_POST
@repeatable
@transaction.atomic
@draft_view
def save_settings(request: HttpRequest, battle: Battle, draft: Draft) -> HttpResponse:
    sent, tab = request.POST.copy(), digest(request.POST["tab"]) if "tab" in request.POST else ""
    if saved_last_by(battle, tab):
        # Only its own save has moved the version on, and the reply to that was lost.
        sent["version"] = settings_version(draft)
    form = SettingsForm(draft, member_of(request), sent)
    form.is_valid()
    if form.is_stale:
        return live_reply("", errors={"__all__": form.STALE})
    keep(battle, form.applied(), tab=tab)
    saved = draft_of(battle)
    values = page.parts_drawn(saved) | {"version": settings_version(saved)}
    # A message about a field that has gone with its map or objective would have nowhere to show.
    shown = SettingsForm(saved, member_of(request)).fields
    errors = {name: " ".join(map(str, said)) for name, said in form.errors.items() if name in shown}
    return live_reply(page.updates(request, battle, saved), values=values, errors=errors)


@members_only
@require_POST
@change
@draft_view
def change_forces(request: HttpRequest, battle: Battle, draft: Draft) -> HttpResponse:
    """The buttons on the cards: `organize` a larger formation, or `take_out` something.

    For a vehicle that does not fit the battle's rules, `rebuild` it or `adopt` its own.
    """
    _check_version(request, draft)
    if "take_out" in request.POST:
        setup = drafting.without(draft.setup, *request.POST["take_out"].partition(" ")[::2])
    elif "rebuild" in request.POST:
        setup = rule_set.with_rebuilt(draft.setup, request.POST["rebuild"])
    elif "adopt" in request.POST:
        setup = rule_set.under_rules_of(draft.setup, request.POST["adopt"])
    else:
        side, _, echelon = request.POST.get("organize", "").partition(" ")
        form = HigherFormationForm({"side": side, "echelon": echelon})
        if not form.is_valid():
            raise Refused("Choose a company, battalion or brigade.")
        setup = form.applied_to(draft.setup)
    changed = replace(draft, setup=setup)
    keep(battle, changed)
    if (
        not request.headers.get("HX-Request")
        or _marks_differ(changed, draft.setup)
        or setup.rules != draft.setup.rules
    ):
        return _reload(request, battle)
    return HttpResponse(page.updates(request, battle, changed, forces=True))


@members_only
@require_POST
@change
@draft_view
def swap_sides(request: HttpRequest, battle: Battle, draft: Draft) -> HttpResponse:
    _check_version(request, draft)
    keep(battle, draft.with_sides_swapped())
    return redirect("battles:setup", battle.pk)


@members_only
@require_POST
@change
@draft_view
def choose_rules(request: HttpRequest, battle: Battle, draft: Draft) -> HttpResponse:
    _check_version(request, draft)
    form = rule_set.RuleSetForm(request, draft.setup, request.POST)
    if not form.is_valid():
        raise Refused(" ".join(map(str, form.errors["rules"])))
    keep(battle, replace(draft, setup=under_rules(draft.setup, form.cleaned_data["rules"])))
    return redirect("battles:setup", battle.pk)


@members_only
@require_POST
@change
@draft_view
def start_battle(request: HttpRequest, battle: Battle, draft: Draft) -> HttpResponse:
    _check_version(request, draft)
    chosen = rule_set.RuleSetForm(request, draft.setup, request.POST) if "rules" in request.POST else None
    if chosen and (not chosen.is_valid() or chosen.cleaned_data["rules"] != draft.setup.charts):
        raise Refused("You picked other rules. Pick them again and press Use these rules, or start as it is.")
    start(battle, draft)
    return redirect(battle)


def _check_version(request: HttpRequest, draft: Draft) -> None:
    if request.POST.get("version") != draft.version:
        raise Refused("The set-up was changed in another tab. Look it over as it is now, then try again.")


@members_only
@require_safe
@draft_view
def measure(request: HttpRequest, battle: Battle, draft: Draft) -> HttpResponse:
    if not draft.setup.map:
        raise Http404("This battle has no map.")
    return points.measure(request, draft.setup.terrain)
