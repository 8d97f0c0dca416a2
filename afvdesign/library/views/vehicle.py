"""One vehicle: its figures, its lineage, its history and the bin."""

from itertools import zip_longest
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from afvdesign.library import saving
from afvdesign.library.access import revision_of, row_number, vehicle_to_change, vehicle_to_read
from afvdesign.library.changes import changes_between, difference
from afvdesign.library.facts import choices_of, doubtful_figures, figures_of
from afvdesign.library.lineage import ancestors
from afvdesign.library.saving import Draft
from afvdesign.library.views.sharing import link_preview
from afvdesign.models import Vehicle
from afvdesign.rules.design.evaluation import evaluate
from afvdesign.rules.design.examples import misprint_of
from afvdesign.rules.design.link import to_token
from afvdesign.rules.drawing import draw
from hulldown.core.access import browsing, member_of, members_only
from hulldown.core.changes import change
from hulldown.core.paging import page_of

REVISIONS_A_PAGE = 20
BINNED_A_PAGE = 50
VARIANTS_SHOWN = 50


def _numbers(request: HttpRequest, vehicle: Vehicle) -> list[int]:
    """Of the revisions that the viewer may see, the newest first."""
    revisions = vehicle.revisions.saved_for(request.user).filter(number__lte=vehicle.version)
    return list(revisions.order_by("-number").values_list("number", flat=True))


def _history(request: HttpRequest, vehicle: Vehicle) -> dict[str, Any]:
    numbers = _numbers(request, vehicle)
    page = page_of(request, numbers, REVISIONS_A_PAGE)
    # One more than the page holds, for its last entry to be compared with.
    wanted = numbers[page.start_index() - 1 : page.end_index() + 1]
    revisions = list(vehicle.revisions.filter(number__in=wanted).select_related("author").order_by("-number"))
    entries = [
        (revision, changes_between(Draft.of(earlier), Draft.of(revision)) if earlier else [])
        for revision, earlier in zip_longest(revisions[:REVISIONS_A_PAGE], revisions[1:])
    ]
    return {"history": entries, "page": page, "numbers": numbers}


@browsing
@require_safe
def show(request: HttpRequest, pk: int) -> HttpResponse:
    vehicle = vehicle_to_read(request, pk)
    design = vehicle.design
    evaluation = evaluate(design)
    opening = {"d": to_token(design), "vehicle": vehicle.pk, "revision": vehicle.version}
    variants = Vehicle.objects.visible_to(request.user).filter(source=vehicle).select_related("owner")
    context = {
        "vehicle": vehicle,
        "may_change": vehicle.editable_by(request.user),
        "evaluation": evaluation,
        "drawing": draw(design),
        "preview": link_preview(request, vehicle, evaluation),
        "doubtful": doubtful_figures([evaluation]),
        "misprint": misprint_of(design),
        "tables": {"Figures": figures_of(evaluation), "Design": choices_of(design)},
        "designer_url": f"{reverse('designer:index')}?{urlencode(opening)}",
        "design_token": opening["d"],
        "ancestors": ancestors(vehicle, request.user),
        "variants": variants.order_by("-updated")[:VARIANTS_SHOWN],
    }
    return render(request, "afvdesign/library/vehicle.html", context | _history(request, vehicle))


@browsing
@require_safe
def changes(request: HttpRequest, pk: int) -> HttpResponse:
    vehicle = vehicle_to_read(request, pk)
    numbers = _numbers(request, vehicle)
    after = revision_of(request, vehicle, request.GET.get("to") or vehicle.version)
    previous = next((number for number in numbers if number < after.number), after.number)
    before = revision_of(request, vehicle, request.GET.get("from") or previous)
    context = {
        "vehicle": vehicle,
        "may_change": vehicle.editable_by(request.user),
        "before": before,
        "after": after,
        "sides": [(revision, draw(revision.design)) for revision in (before, after)],
        "difference": difference(Draft.of(before), Draft.of(after)),
        "numbers": numbers,
    }
    return render(request, "afvdesign/library/changes.html", context)


@members_only
@change
@require_POST
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    vehicle = vehicle_to_change(request, pk)
    saving.set_binned(vehicle, True)
    return redirect(f"{reverse('library:index')}?deleted={vehicle.pk}")


@members_only
@change
@require_POST
def undelete(request: HttpRequest, pk: int) -> HttpResponse:
    vehicle = Vehicle.objects.in_bin_of(member_of(request)).filter(pk=row_number(pk) or 0).first()
    # A second click finds it already out of the bin.
    vehicle = vehicle or vehicle_to_change(request, pk)
    saving.set_binned(vehicle, False)
    messages.success(request, f"{vehicle} is back in the library.")
    return redirect(vehicle)


@members_only
@require_safe
def bin_page(request: HttpRequest) -> HttpResponse:
    binned = Vehicle.objects.in_bin_of(member_of(request)).select_related("owner").order_by("-updated", "-id")
    page = page_of(request, binned, BINNED_A_PAGE)
    return render(request, "afvdesign/library/bin.html", {"page": page})
