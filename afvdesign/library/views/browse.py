"""The list, and the look-ups that fill in forms."""

from collections import Counter
from typing import Any

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.html import format_html_join
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers
from django_tables2 import RequestConfig

from afvdesign.library.access import row_number
from afvdesign.library.filters import VehicleFilter
from afvdesign.library.tables import VehicleTable
from afvdesign.library.views.selection import MAX_COMPARED
from afvdesign.models import Revision, Vehicle
from afvdesign.models.library import VehicleQuerySet, split_tags
from afvdesign.rules.design import Design
from afvdesign.rules.drawing import draw
from hulldown.core.access import browsing, member_of
from hulldown.core.live import live_reply
from hulldown.core.paging import page_of

PAGE_SIZE = 24
SUGGESTED_TAGS = 200
_TOOLBAR = ("q", "sort", "view")


@browsing
@require_safe
@vary_on_headers("HX-Request")
def index(request: HttpRequest) -> HttpResponse:
    found = VehicleFilter(request.GET, request.user)
    matches, form, deleted = found.qs, found.form, _just_deleted(request)
    query, page = form.query(), row_number(request.GET.get("page"))
    # The pager and the table's headings make their links from the request's query.
    request.GET = QueryDict(f"{query}&page={page}" if page else query)
    filters = [form[name] for name in form.fields if name not in _TOOLBAR]
    as_table = form.cleaned_data.get("view") == "table"
    listed = _table(request, matches) if as_table else _cards(request, matches)
    context = {"form": form, "query": query, "is_narrowed": any(f.data for f in [form["q"], *filters])}
    results = render_to_string("afvdesign/library/results.html", context | listed, request)
    if request.headers.get("HX-Request"):
        return live_reply(results, form, address=f"{request.path}?{query}")
    context |= {
        "results": results,
        "filters": filters,
        "is_filtered": any(field.data for field in filters),
        "max_compared": MAX_COMPARED,
        "deleted": deleted,
    }
    return render(request, "afvdesign/library/index.html", context)


def _cards(request: HttpRequest, matches: VehicleQuerySet) -> dict[str, Any]:
    page = page_of(request, matches.select_related("owner"), PAGE_SIZE)
    latest = Revision.objects.latest_of([each.pk for each in page]).values_list("vehicle", "design_json")
    drawings = {pk: draw(Design.model_validate_json(text), labels=False) for pk, text in latest}
    return {"page": page, "cards": [(vehicle, drawings[vehicle.pk]) for vehicle in page]}


def _table(request: HttpRequest, matches: VehicleQuerySet) -> dict[str, Any]:
    table = VehicleTable(matches.select_related("owner"))
    RequestConfig(request, paginate={"per_page": PAGE_SIZE}).configure(table)
    return {"page": table.page, "table": table}


def _just_deleted(request: HttpRequest) -> Vehicle | None:
    number = row_number(request.GET.get("deleted"))
    if number is None or not request.user.is_authenticated:
        return None
    return Vehicle.objects.in_bin_of(member_of(request)).filter(pk=number).first()


@browsing
@require_safe
def tags(request: HttpRequest) -> HttpResponse:
    """The commonest tags, as a datalist's options."""
    texts = Vehicle.objects.visible_to(request.user).exclude(tag_text="").values_list("tag_text", flat=True)
    common = Counter(tag for text in texts for tag in split_tags(text)).most_common(SUGGESTED_TAGS)
    return HttpResponse(format_html_join("", '<option value="{}">', ((tag,) for tag, _ in common)))
