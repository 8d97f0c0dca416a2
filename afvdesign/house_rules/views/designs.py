"""Putting a design under other rules: in the designer, and in the library."""

from typing import NamedTuple
from urllib.parse import urlencode

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from afvdesign.house_rules.access import NOT_HERE
from afvdesign.house_rules.choosing import (
    PRINTED_LABEL,
    default_revision,
    label_of,
    offered_revisions,
    open_revision,
)
from afvdesign.house_rules.differences import from_the_print
from afvdesign.house_rules.moving import Move, move, newer_revision
from afvdesign.library import saving
from afvdesign.library.access import row_number, vehicle_to_change
from afvdesign.rules.charts import PRINTED
from afvdesign.rules.charts.file import RuleSet
from afvdesign.rules.design import Design
from afvdesign.rules.design.link import from_token, to_token
from hulldown.core.access import member_of, members_only, public
from hulldown.core.changes import change
from hulldown.core.files import FileRefused


class Choice(NamedTuple):
    label: str
    move: Move
    address: str
    is_newer: bool


def _in_the_designer(request: HttpRequest, design: Design) -> str:
    place = {key: request.GET[key] for key in ("fit", "vehicle", "revision") if key in request.GET}
    return f"{reverse('designer:index')}?{urlencode({'d': to_token(design), **place}, errors='replace')}"


@public
@require_safe
def switch(request: HttpRequest) -> HttpResponse:
    """The design in the address under each rule set on offer. Choosing one leads back to the designer."""
    try:
        design = from_token(request.GET.get("d", ""))
    except FileRefused as refusal:
        context = {"heading": "This link cannot be opened", "refusal": refusal}
        return render(request, "afvdesign/designer/refused.html", context, status=400)
    offered = offered_revisions(request)
    newer = newer_revision(design.charts) if offered else None
    printed = PRINTED_LABEL if default_revision(request) else f"{PRINTED_LABEL} (the club’s default)"
    listed = [(label_of(request, each), each.charts, each == newer) for each in offered]
    choices = []
    for label, charts, is_newer in [*listed, (printed, PRINTED, False)]:
        if charts != design.charts:
            moved = move(design, charts)
            choices.append(Choice(label, moved, _in_the_designer(request, moved.design), is_newer))
    page = {
        "design": design,
        "differences": from_the_print(RuleSet(design.charts.name, design.charts)),
        "choices": sorted(choices, key=lambda choice: not choice.is_newer),
        "back": _in_the_designer(request, design),
    }
    return render(request, "afvdesign/house_rules/switch.html", page)


@members_only
@change
@require_POST
def move_vehicle(request: HttpRequest, pk: int) -> HttpResponse:
    """Saves a library vehicle again, under the revision whose effect its owner was shown."""
    vehicle = vehicle_to_change(request, pk)
    revision = open_revision(request, request.POST.get("rules"))
    if revision is None:
        raise Http404(NOT_HERE)
    moved = vehicle.design.under(revision.charts)
    draft = saving.Draft(moved, vehicle.visibility, vehicle.tags, f"Moved to {revision}")
    made_from = row_number(request.POST.get("revision")) or 0
    try:
        saved = saving.revise(vehicle, draft, member_of(request), made_from=made_from)
    except (saving.StaleSave, saving.VehicleGone):
        messages.error(
            request, "Nothing was changed: this vehicle was saved again meanwhile. Here it is now."
        )
    else:
        messages.success(request, f"Saved as revision {saved.version}, under {revision}.")
    return redirect(vehicle)
