"""What the vehicle picker asks: a search of the library, or its own list again under other rules."""

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.views.decorators.http import require_safe

from afvdesign.house_rules.access import NOT_HERE
from afvdesign.house_rules.choosing import AsPrintedField, FootingField, default_charts
from afvdesign.library.access import row_number
from afvdesign.library.picker import labels_of
from afvdesign.library.pricing import AS_SAVED, Pricing
from afvdesign.models import Vehicle
from afvdesign.rules.design.link import charts_from_token
from hulldown.core.access import browsing
from hulldown.core.files import FileRefused

SEARCH_RESULTS = 8
_MOST_LISTED = 300
_MOST_CARRIED = 2


@browsing
@require_safe
def search(request: HttpRequest) -> HttpResponse:
    visible = Vehicle.objects.visible_to(request.user).select_related("owner")
    words, more = request.GET.get("q", "")[:200].strip(), False
    if words:
        vehicles = list(visible.matching(words).order_by("sort_name", "id")[: SEARCH_RESULTS + 1])
        vehicles, more = vehicles[:SEARCH_RESULTS], len(vehicles) > SEARCH_RESULTS
    else:
        listed = request.GET.get("listed", "").split(",")[:_MOST_LISTED]
        vehicles = list(visible.filter(pk__in=list(filter(None, map(row_number, listed)))))
    try:
        found = labels_of(vehicles, _pricing(request))
    except (FileRefused, forms.ValidationError):
        raise Http404(NOT_HERE) from None
    context = {"words": words, "found": found.items(), "more": more}
    return HttpResponse(render_to_string("afvdesign/library/picker.html#found", context))


def _pricing(request: HttpRequest) -> Pricing:
    """As the page's own field would have it. `under` is for a page whose rules are settled."""
    asked = request.GET
    if "under" in asked:
        return Pricing(charts_from_token(asked["under"]))
    if "rules" in asked:
        carried = [charts_from_token(token) for token in asked.getlist("carried")[:_MOST_CARRIED]]
        return FootingField(request, carried=carried).pricing(asked["rules"])
    if "as_printed" in asked:
        field = AsPrintedField()
        field.offer(default_charts(request))
        return field.pricing(asked["as_printed"])
    return AS_SAVED
