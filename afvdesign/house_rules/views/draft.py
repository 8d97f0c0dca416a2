"""A member's draft: its charts, its weapons, and saving or discarding it."""

from collections import Counter
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from afvdesign.house_rules import drafts
from afvdesign.house_rules.access import revision_to_read, rules_to_change
from afvdesign.house_rules.chart_form import ChartForm
from afvdesign.house_rules.choosing import default_revision, make_default
from afvdesign.house_rules.differences import differences
from afvdesign.house_rules.editing import renamed, without_weapon
from afvdesign.house_rules.forms import CopyWeaponForm, DraftForm, SaveForm
from afvdesign.house_rules.grids import grids_of
from afvdesign.house_rules.places import CHARTS, chart_of, find_chart, page_of_weapon
from hulldown.core.access import member_of, members_only
from hulldown.core.changes import change, repeatable
from hulldown.core.live import live_reply
from hulldown.core.rulings import sections

_READ_OR_POST = require_http_methods(["GET", "HEAD", "POST"])


def _draft(request: HttpRequest, pk: int) -> drafts.Draft:
    house_rules = rules_to_change(request, pk)
    if request.method == "POST":
        house_rules = drafts.locked(house_rules)
    return drafts.current(house_rules, member_of(request))


def _page(
    request: HttpRequest, name: str, draft: drafts.Draft, status: int = 200, **more: Any
) -> HttpResponse:
    charts = draft.rule_set.charts
    changed = Counter(chart_of(charts, path) for path in charts.changes)
    context = {
        "draft": draft,
        "house_rules": draft.house_rules,
        "charts": [(each, changed[each]) for each in CHARTS],
        "added": [page_of_weapon(charts, weapon) for weapon in charts.added],
    }
    return render(request, f"afvdesign/house_rules/{name}.html", context | more, status=status)


@members_only
@require_safe
@never_cache
def overview(request: HttpRequest, pk: int) -> HttpResponse:
    draft = _draft(request, pk)
    return _page(
        request, "draft", draft, form=DraftForm(draft), differences=differences(draft.saved, draft.to_save)
    )


@members_only
@repeatable  # A repeat finds its figures already in the draft.
@_READ_OR_POST
@never_cache
def chart(request: HttpRequest, pk: int, key: str) -> HttpResponse:
    if request.method == "POST":
        return _keep_chart(request, pk, key)
    draft = _draft(request, pk)
    form = _chart_form(draft, key)
    about = {figure.spec.ruling for figure in form.figures.values()}
    rulings = [ruling for section in sections() for ruling in section.rulings if ruling.key in about]
    return _page(
        request,
        "chart",
        draft,
        chart=form.chart,
        form=form,
        grids=grids_of(form),
        rulings=rulings,
        sought=next((ruling for ruling in rulings if ruling.key == request.GET.get("ruling")), None),
    )


def _chart_form(draft: drafts.Draft, key: str, data: QueryDict | None = None) -> ChartForm:
    found = find_chart(draft.rule_set.charts, key)
    if found is None:
        raise Http404("This draft has no such chart or weapon.")
    return ChartForm(draft.rule_set, found, data)


@transaction.atomic
def _keep_chart(request: HttpRequest, pk: int, key: str) -> HttpResponse:
    draft = _draft(request, pk)
    form = _chart_form(draft, key, request.POST)
    form.full_clean()
    if form.edited != draft.rule_set:
        drafts.keep(draft, form.edited)
    return live_reply("", form, values=form.corrections())


@members_only
@change
@_READ_OR_POST
def add_weapon(request: HttpRequest, pk: int) -> HttpResponse:
    draft = _draft(request, pk)
    form = CopyWeaponForm(draft.rule_set, request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return _page(request, "add_weapon", draft, 422 if form.is_bound else 200, form=form)
    drafts.keep(draft, form.edited)
    return redirect("house_rules:chart", pk, page_of_weapon(form.edited.charts, form.weapon).key)


@members_only
@change
@require_POST
def remove_weapon(request: HttpRequest, pk: int) -> HttpResponse:
    draft, weapon = _draft(request, pk), request.POST.get("weapon", "")
    charts = draft.rule_set.charts
    if weapon in charts.added:
        drafts.keep(draft, without_weapon(draft.rule_set, weapon))
        messages.success(request, f"{charts.weapons[weapon].name} is no longer in the draft.")
    return redirect("house_rules:draft", pk)


@members_only
@change
@require_POST
def restore(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    """Makes an earlier revision the draft. The rule set keeps its name."""
    draft, earlier = _draft(request, pk), revision_to_read(request, pk, number)
    if draft.has_changes:
        messages.error(request, "Nothing was changed. Save or discard this draft first.")
        return redirect("house_rules:draft", pk)
    drafts.keep(draft, renamed(earlier.rule_set, draft.house_rules.name))
    return redirect("house_rules:save", pk)


@members_only
@change
@require_POST
def discard(request: HttpRequest, pk: int) -> HttpResponse:
    draft = _draft(request, pk)
    if not DraftForm(draft, request.POST).is_valid():
        messages.error(request, "Nothing was discarded: the draft has changed since. Here it is now.")
        return redirect("house_rules:draft", pk)
    drafts.discard(draft)
    messages.success(request, "The draft is discarded.")
    return redirect(draft.house_rules if draft.latest else "house_rules:index")


@members_only
@change
@_READ_OR_POST
@never_cache
def save(request: HttpRequest, pk: int) -> HttpResponse:
    """Shows the changes and what they would do, and then saves them as a revision."""
    draft, default = _draft(request, pk), default_revision(request)
    is_default = default is not None and default.house_rules_id == draft.house_rules.pk
    # Saving on top of a revision that no admin has chosen would bring its changes in unseen.
    follows_default = is_default and default == draft.latest
    form = SaveForm(draft, request.POST if request.method == "POST" else None, is_default=follows_default)
    if form.is_valid():
        try:
            saved = drafts.save(draft, form.cleaned_data["name"], form.cleaned_data["comment"])
        except drafts.Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            news = f"Saved as revision {saved.number}."
            if form.cleaned_data.get("make_default"):
                make_default(saved)
                news += " It is the club’s default."
            messages.success(request, news)
            return redirect(draft.house_rules)
    began = draft.clashes_since
    return _page(
        request,
        "save",
        draft,
        200 if not form.is_bound else 409 if form.is_stale else 422,
        form=form,
        default=default if is_default else None,
        differences=differences(draft.saved, draft.to_save),
        meanwhile=differences(began.rule_set, draft.saved) if began else [],
    )
