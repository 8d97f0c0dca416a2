from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from hulldown.core.access import browsing


@browsing
@require_safe
def index(request: HttpRequest) -> HttpResponse:
    return render(request, "combat/aids/index.html")
