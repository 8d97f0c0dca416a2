"""A member's named forces, which nobody else sees."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from combat.engine.model.basics import Refused
from combat.forces import builder
from combat.forces.forms import ChangeForceForm, ForceForm
from combat.forces.tally import Limits, tally_of, usable_vehicles
from combat.models.challenges import Force
from hulldown.core.access import member_of, members_only
from hulldown.core.changes import change
from hulldown.core.paging import page_of

_PAGE_OR_POST = require_http_methods(["GET", "HEAD", "POST"])
_FORCES_ON_A_PAGE = 12


def _own_force(request: HttpRequest, pk: int) -> Force:
    own = Force.objects.filter(pk=pk, owner=member_of(request))
    if force := (own.select_for_update() if request.method == "POST" else own).first():
        return force
    raise Http404("You have no such force.")


def _limits(force: Force) -> Limits:
    return Limits(force.budget, force.tech_level)


@members_only
@_PAGE_OR_POST
@never_cache
@change
def index(request: HttpRequest) -> HttpResponse:
    member, form = member_of(request), ForceForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        return redirect(Force.objects.create(owner=member, **form.cleaned_data))
    page, vehicles = (
        page_of(request, Force.objects.filter(owner=member), _FORCES_ON_A_PAGE),
        usable_vehicles(request),
    )
    forces = [(force, tally_of(force, vehicles, _limits(force))) for force in page]
    context = {"form": form, "page": page, "forces": forces}
    return render(request, "combat/forces/index.html", context, status=422 if form.errors else 200)


@members_only
@_PAGE_OR_POST
@never_cache
@change
def force_page(request: HttpRequest, pk: int) -> HttpResponse:
    force, refusal = _own_force(request, pk), ""
    if builder.is_a_search(request):
        return builder.search_reply(request, _limits(force))
    stored = {"name": force.name, "budget": f"{force.budget or 0:,}", "tech_level": force.tech_level}
    form = ChangeForceForm(request.POST if "version" in request.POST else None, initial=stored)
    if form.is_valid():
        values = {name: form.cleaned_data[name] for name in ForceForm.base_fields}
        Force.objects.filter(pk=pk).update(updated=timezone.now(), **values)
        return redirect(force)
    if request.method == "POST" and not form.is_bound:
        try:
            builder.edit(request, force, _limits(force))
            Force.objects.filter(pk=pk).update(updated=timezone.now(), lines=force.lines)
            if not request.headers.get("HX-Request"):
                return redirect(force)
        except Refused as reason:
            refusal = str(reason)
    tally, status = (
        tally_of(force, usable_vehicles(request), _limits(force)),
        422 if refusal or form.errors else 200,
    )
    context = {"force": force, "form": form, "tally": tally, "refusal": refusal, "editable": True}
    if request.headers.get("HX-Request"):
        return render(request, "combat/forces/force.html#lineup", context, status=status)
    return render(
        request, "combat/forces/force.html", context | builder.shelf_of(request, tally.limits), status=status
    )


@members_only
@require_POST
@change
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    force = _own_force(request, pk)
    force.delete()
    messages.success(request, f"Deleted the force {force.name}.")
    return redirect("forces:index")
