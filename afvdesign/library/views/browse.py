"""The list, and the look-ups that fill in forms."""

from collections import Counter
from functools import lru_cache

from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.html import format_html_join
from django.utils.safestring import SafeString
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from afvdesign.library import filters, listing
from afvdesign.library.access import row_number
from afvdesign.library.filters import Query
from afvdesign.library.paging import page_of
from afvdesign.library.picker import option_label
from afvdesign.library.views.selection import MAX_COMPARED
from afvdesign.models import Vehicle, Viewer
from afvdesign.models.library import split_tags
from hulldown.core.access import browsing, member_of
from hulldown.core.fragments import render_fragment
from hulldown.core.models import Member

Choices = tuple[tuple[str, str], ...]

SEARCH_RESULTS = 8
SUGGESTED_TAGS = 200


@browsing
@require_safe
@vary_on_headers("HX-Request")
def index(request: HttpRequest) -> HttpResponse:
    listing.refresh_stale()
    query = Query.read(request.GET.dict())
    page = page_of(query, request.user)
    results = render_fragment(
        "afvdesign/library/results.jinja",
        query=query,
        page=page,
        split_tags=split_tags,
        suspensions=filters.SUSPENSION_NAMES,
        weapons=filters.WEAPON_NAMES,
    )
    if request.headers.get("HX-Request") and not request.headers.get("HX-History-Restore-Request"):
        address = reverse("library:index") + query.address(page=page.number if page.number > 1 else "")
        # Turning a page is a step for Back to undo; each letter of a search is not.
        header = "HX-Push-Url" if "page" in request.GET else "HX-Replace-Url"
        return HttpResponse(results, headers={header: address.rstrip("?")})
    body = render_fragment(
        "afvdesign/library/index.jinja",
        results=results,
        member_id=request.user.pk,
        max_compared=MAX_COMPARED,
        query=query,
        filters=filters.FILTERS,
        sorts=tuple(filters.SORTS.items()),
        # The form asks for the members' names when its filters are in view, unless one is chosen.
        designers=_designers(request.user) if "designer" in query.typed else (),
        options=_options,
    )
    context = {"body": body, "deleted": _just_deleted(request)}
    return render(request, "afvdesign/library/index.html", context)


def _just_deleted(request: HttpRequest) -> Vehicle | None:
    number = row_number(request.GET.get("deleted"))
    if number is None or not request.user.is_authenticated:
        return None
    return Vehicle.objects.in_bin_of(member_of(request)).filter(pk=number).first()


@lru_cache(maxsize=256)
def _options(choices: Choices, chosen: str) -> SafeString:
    rows = ((value, " selected" if value == chosen else "", label) for value, label in choices)
    return format_html_join("", '<option value="{}"{}>{}</option>', rows)


def _designers(viewer: Viewer) -> Choices:
    """Only members with something that the viewer may see, or the list would hint at private work."""
    has_work = Exists(Vehicle.objects.visible_to(viewer).filter(owner=OuterRef("pk")))
    members = {str(pk): name for pk, name in Member.objects.filter(has_work).values_list("pk", "username")}
    me = {str(viewer.pk): "Me"} if viewer.is_authenticated else {}
    return tuple({**me, filters.BUILT_IN: "Built in", **members, **me}.items())


@browsing
@require_safe
def designers(request: HttpRequest) -> HttpResponse:
    return HttpResponse(_options((("", "Any"), *_designers(request.user)), ""))


@browsing
@require_safe
def tags(request: HttpRequest) -> HttpResponse:
    """The commonest tags, as a datalist's options."""
    texts = Vehicle.objects.visible_to(request.user).exclude(tag_text="").values_list("tag_text", flat=True)
    common = Counter(tag for text in texts for tag in split_tags(text)).most_common(SUGGESTED_TAGS)
    return HttpResponse(format_html_join("", '<option value="{}">', ((tag,) for tag, _ in common)))


@browsing
@require_safe
def search(request: HttpRequest) -> HttpResponse:
    """What the vehicle picker's search box asks."""
    found = Vehicle.objects.visible_to(request.user).matching(request.GET.get("q", "")[:200])
    vehicles = list(found.select_related("owner").order_by("sort_name", "id")[: SEARCH_RESULTS + 1])
    listed = [{"id": vehicle.pk, "label": option_label(vehicle)} for vehicle in vehicles[:SEARCH_RESULTS]]
    return JsonResponse({"vehicles": listed, "more": len(vehicles) > SEARCH_RESULTS})
