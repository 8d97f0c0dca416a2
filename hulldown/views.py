from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRefresh

from hulldown.core.access import by_link, public
from hulldown.core.models import Job
from hulldown.core.rulings import sections


@public
@require_safe
def ping(request: HttpRequest) -> HttpResponse:
    return HttpResponse()


@public
@require_safe
def rulings(request: HttpRequest) -> HttpResponse:
    return render(request, "hulldown/rulings.html", {"sections": sections()})


@by_link
@require_safe
@never_cache
def job(request: HttpRequest, token: str) -> HttpResponse:
    found = get_object_or_404(Job, Q(owner=None) | Q(owner=request.user.pk), token=token)
    if request.headers.get("HX-Request"):
        # A reload, unlike a redirect, leaves no step behind for Back to fall into.
        if found.is_over:
            return HttpResponseClientRefresh()
        return render(request, "hulldown/job_progress.html", {"job": found})
    if found.state != Job.State.DONE:
        return render(request, "hulldown/job.html", {"job": found})
    if found.note:
        messages.success(request, found.note)
    return redirect(found.address)
