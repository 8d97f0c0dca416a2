from typing import Any

from django import template
from django.http import HttpRequest

from afvdesign.library.access import find_vehicle
from afvdesign.library.views.save import panel_context

register = template.Library()


@register.inclusion_tag("afvdesign/library/save_form.html")
def save_form(request: HttpRequest) -> dict[str, Any]:
    """The form for the vehicle and revision that the designer's address names, if it names any."""
    vehicle = find_vehicle(request, request.GET.get("vehicle"))
    return panel_context(request, vehicle, request.GET.get("revision"))
