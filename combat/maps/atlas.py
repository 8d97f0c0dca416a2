"""The pages for saved maps: the list, the generator, and what is done with a map as a whole."""

import random

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from combat.maps import points
from combat.maps.choices import map_to_change, map_to_read
from combat.maps.drawing import board_context, thumbnail
from combat.maps.editor import editor_page
from combat.maps.files import keep_map
from combat.maps.forms import MAX_MAP_BYTES, NewMapForm
from combat.models.maps import SavedMap, SavedScenario
from combat.rules.terrain import READY_MAPS, BattleMap, read_map, ready_map, terrain_of
from combat.rules.terrain.maps import MAX_NAME_LENGTH
from hulldown.core.access import browsing, member_of, members_only
from hulldown.core.changes import change, repeatable
from hulldown.core.live import live_page
from hulldown.core.paging import page_of

MAPS_A_PAGE = 18


@browsing
@require_safe
def index(request: HttpRequest) -> HttpResponse:
    page = page_of(request, SavedMap.objects.visible_to(request.user).select_related("owner"), MAPS_A_PAGE)
    context = {
        "page": page,
        "ready": [_card(key, ready_map(key).to_json()) for key in READY_MAPS],
        "cards": [_card(each.pk, each.text, str(each.owner) if each.shared else "private") for each in page],
        "scenarios": SavedScenario.objects.only("name") if request.user.is_authenticated else (),
    }
    return render(request, "combat/maps/index.html", context)


def _card(key: object, map_json: str, note: str = "") -> dict[str, object]:
    battle_map, picture = thumbnail(map_json)
    return {"key": key, "map": battle_map, "thumbnail": picture, "note": note}


@members_only
@require_http_methods(["GET", "HEAD", "POST"])
@repeatable
def new(request: HttpRequest) -> HttpResponse:
    posted = request.method == "POST"
    if not posted and not request.GET:
        return redirect(f"{request.path}?seed={random.randrange(1000, 10_000)}")
    form = NewMapForm(request.POST if posted else request.GET)
    if posted and form.is_valid():
        return _keep(request, form.battle_map())
    return live_page(
        request,
        form,
        "combat/maps/new.html",
        lambda: {"picture": thumbnail(form.battle_map().to_json())[1]},
        max_bytes=MAX_MAP_BYTES,
    )


@change
def _keep(request: HttpRequest, battle_map: BattleMap, shared: bool = True) -> HttpResponse:
    """Only the writing is the change, so that nobody waits while a large map is made or read."""
    return redirect(keep_map(member_of(request), battle_map, shared=shared))


@browsing
@require_safe
@never_cache
def show(request: HttpRequest, key: str) -> HttpResponse:
    found, measure_url = map_to_read(request, key), reverse("maps:measure", args=[key])
    if found.saved and found.saved.owner_id == request.user.pk:
        return editor_page(request, found.saved, measure_url)
    context = board_context(found.text, measure_url) | {"key": key, "saved": found.saved}
    return render(request, "combat/maps/map.html", context)


@browsing
@require_safe
def measure(request: HttpRequest, key: str) -> HttpResponse:
    return points.measure(request, terrain_of(map_to_read(request, key).text))


@members_only
@require_POST
@repeatable
def copy(request: HttpRequest, key: str) -> HttpResponse:
    found = map_to_read(request, key)
    name = f"Copy of {found.name}"[:MAX_NAME_LENGTH].strip()
    renamed = read_map(found.text).model_copy(update={"name": name})
    return _keep(request, renamed, found.saved is None or found.saved.shared)


@members_only
@require_POST
@change
def share(request: HttpRequest, key: str) -> HttpResponse:
    saved = map_to_change(request, key)
    saved.shared = request.POST.get("shared") == "yes"
    saved.save(update_fields=["shared"])
    return redirect(saved)


@members_only
@require_POST
@change
def delete(request: HttpRequest, key: str) -> HttpResponse:
    saved = map_to_change(request, key)
    saved.delete()
    messages.success(request, f"Deleted the map {saved.name}.")
    return redirect("maps:index")
