"""What can be done with several vehicles: compare, print and export."""

from operator import attrgetter
from typing import NamedTuple

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from afvdesign.library import transfer
from afvdesign.library.access import row_number
from afvdesign.library.facts import choices_of, doubtful_figures, figures_of, side_by_side
from afvdesign.library.filters import VehicleFilter
from afvdesign.library.lineage import with_credit
from afvdesign.models import Revision, Vehicle
from afvdesign.record_sheet import record_sheet
from afvdesign.rules.design.evaluation import evaluate
from afvdesign.rules.design.file import write_design
from afvdesign.rules.drawing import draw
from hulldown.core.access import browsing
from hulldown.core.downloads import attachment, csv_attachment
from hulldown.core.throttle import rate_limited, refusal_if_over

MAX_COMPARED = 4
MAX_PRINTED = 100


class Ticked(NamedTuple):
    revisions: list[Revision]
    """The latest of each vehicle that the viewer may see, in the order of ticking."""
    left_out: list[int]


def _ticked(request: HttpRequest) -> Ticked:
    numbers = dict.fromkeys(filter(None, map(row_number, request.GET.getlist("id"))))
    vehicles = Vehicle.objects.visible_to(request.user).filter(pk__in=list(numbers))
    found = {revision.vehicle_id: revision for revision in Revision.objects.latest_of(vehicles)}
    return Ticked([found[n] for n in numbers if n in found], [n for n in numbers if n not in found])


def _back(request: HttpRequest, advice: str) -> HttpResponse:
    messages.warning(request, advice)
    return redirect("library:index")


def _short_of(request: HttpRequest, revisions: list[Revision], left_out: list[int]) -> HttpResponse:
    """Says which vehicles are missing, and offers the rest. A download has no page of its own to say it."""
    if not left_out:
        return _back(request, "There are no vehicles to use. Tick some first.")
    context = {"left_out": left_out, "rest": [revision.vehicle_id for revision in revisions]}
    return render(request, "afvdesign/library/left_out.html", context, status=200 if revisions else 404)


@browsing
@require_safe
def compare(request: HttpRequest) -> HttpResponse:
    revisions, left_out = _ticked(request)
    if not revisions:
        return _short_of(request, revisions, left_out)
    if len(revisions) > MAX_COMPARED:
        return _back(request, f"Up to {MAX_COMPARED} vehicles can be compared; {len(revisions)} are ticked.")
    evaluations = [evaluate(revision.design) for revision in revisions]
    context = {
        "columns": [(revision.vehicle, draw(revision.design, labels=False)) for revision in revisions],
        "sections": {
            "Figures": side_by_side([figures_of(evaluation) for evaluation in evaluations]),
            "Design": side_by_side([choices_of(revision.design) for revision in revisions]),
        },
        "doubtful": doubtful_figures(evaluations),
        "left_out": left_out,
    }
    return render(request, "afvdesign/library/compare.html", context)


@browsing
@require_safe
@rate_limited("library print", per_minute=30)
def print_sheets(request: HttpRequest) -> HttpResponse:
    revisions, left_out = _ticked(request)
    if not revisions:
        return _short_of(request, revisions, left_out)
    if len(revisions) > MAX_PRINTED:
        return _back(request, f"Up to {MAX_PRINTED} sheets print at a time; {len(revisions)} are ticked.")
    sheets = [record_sheet(with_credit(revision.design, revision.vehicle)) for revision in revisions]
    return render(request, "afvdesign/library/print.html", {"sheets": sheets, "left_out": left_out})


@browsing
@require_safe
@rate_limited("library export", per_minute=30)
def export(request: HttpRequest) -> HttpResponseBase:
    """The vehicles named by `id` or, with `all`, every one that the list's filters match."""
    if "all" in request.GET:
        if refusal := refusal_if_over(request, "library export of all", per_minute=6):
            return refusal
        matches = VehicleFilter(request.GET, request.user).qs
        latest = Revision.objects.latest_of(matches.order_by()).select_related("vehicle__source__owner")
        found = {revision.vehicle_id: revision for revision in latest}
        ticked = Ticked([found[pk] for pk in matches.values_list("pk", flat=True) if pk in found], [])
    else:
        ticked = _ticked(request)
    revisions = ticked.revisions
    if ticked.left_out or not revisions:
        return _short_of(request, *ticked)
    if request.GET.get("format") == "csv":
        return csv_attachment(transfer.csv_rows(revisions), "vehicles.csv")
    if len(revisions) > transfer.MAX_FILES:
        return _export_in_lots(request, revisions)
    return _design_files(revisions, "vehicles.zip")


def _export_in_lots(request: HttpRequest, revisions: list[Revision]) -> HttpResponse:
    """No zip holds more than can be imported. Lots go oldest first, so that a new vehicle moves no other."""
    lots = Paginator(sorted(revisions, key=attrgetter("vehicle_id")), transfer.MAX_FILES)
    if "lot" not in request.GET:
        return render(request, "afvdesign/library/lots.html", {"lots": lots})
    lot = lots.get_page(request.GET["lot"])
    return _design_files(list(lot), f"vehicles {lot.start_index()}-{lot.end_index()}.zip")


def _design_files(revisions: list[Revision], zip_name: str) -> HttpResponse:
    designs = [with_credit(revision.design, revision.vehicle) for revision in revisions]
    if len(designs) == 1:
        return attachment(write_design(designs[0]), f"{designs[0].name}.json", "application/json")
    return attachment(transfer.zip_of(designs), zip_name, "application/zip")
