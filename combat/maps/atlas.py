"""The pages for saved maps: the list, the generator, the editor, and files in and out."""

import random

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import F
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.text import capfirst
from django.views.decorators.http import require_POST

from combat.maps import points
from combat.maps.choices import map_to_change, map_to_read
from combat.maps.drawing import board_context, draw_terrain, thumbnail
from combat.maps.forms import MAX_MAP_BYTES, ImportMapForm, NewMapForm
from combat.maps.sketches import read_edited_map
from combat.models.maps import SavedMap, SavedScenario
from combat.rules.terrain import READY_MAPS, BattleMap, Kind, MapRefused, compass, ready_map, terrain_of
from combat.rules.terrain.maps import MAX_NAME_LENGTH
from hulldown.core.access import browsing, member_of, members_only
from hulldown.core.downloads import attachment
from hulldown.core.files import FileRefused, read_json
from hulldown.core.trouble import trouble

MAPS_A_PAGE = 18
_DRAW_AN_AREA = "Drag round its edge, or tap each corner and then finish the shape."
_TOOLS = (
    (Kind.ROAD, "Road", "Drag along it, or tap each bend and then finish the shape. It bridges water."),
    (Kind.ROUGH, "Rough", _DRAW_AN_AREA),
    (Kind.WOODS, "Woods", _DRAW_AN_AREA),
    (Kind.HILL, "Hill", _DRAW_AN_AREA),
    (Kind.MOUNTAIN, "Mountain", _DRAW_AN_AREA),
    (Kind.WATER, "Water", _DRAW_AN_AREA),
    (Kind.HULL_DOWN, "Hull down", "Tap where a vehicle can lie hull down."),
    (Kind.ZONE_A, "A's set-up", f"Where Side A may deploy. {_DRAW_AN_AREA}"),
    (Kind.ZONE_B, "B's set-up", f"Where Side B may deploy. {_DRAW_AN_AREA}"),
)


@browsing
def index(request: HttpRequest) -> HttpResponse:
    saved = SavedMap.objects.visible_to(request.user).select_related("owner")
    page = Paginator(saved, MAPS_A_PAGE).get_page(request.GET.get("page"))
    member = request.user.is_authenticated
    context = {
        "page": page,
        "scenarios": SavedScenario.objects.select_related("owner").defer("setup") if member else (),
        "ready": [_card(key, ready_map(key).to_json()) for key in READY_MAPS],
        "cards": [_card(each.pk, each.text, str(each.owner) if each.shared else "private") for each in page],
    }
    return render(request, "combat/maps/index.html", context)


def _card(key: object, map_json: str, note: str = "") -> dict[str, object]:
    battle_map, picture = thumbnail(map_json)
    return {"key": key, "map": battle_map, "thumbnail": picture, "note": note}


@members_only
def new(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return _new_page(request)
    form = NewMapForm(request.POST)
    return _keep(request, form.battle_map()) if form.is_valid() else _new_page(request, form)


@members_only
@require_POST
def import_map(request: HttpRequest) -> HttpResponse:
    form = ImportMapForm(request.POST, request.FILES)
    return _keep(request, form.cleaned_data["file"]) if form.is_valid() else _new_page(request, upload=form)


def _new_page(
    request: HttpRequest, form: NewMapForm | None = None, upload: ImportMapForm | None = None
) -> HttpResponse:
    status = 422 if form or upload else 200
    usual = {"landscape": "farmland", "seed": random.randrange(1000, 10_000), "width": 120, "height": 90}
    form = form or NewMapForm(usual)
    context = {"form": form, "upload": upload or ImportMapForm(), "preview": _preview(form)}
    return render(request, "combat/maps/new.html", context, status=status)


@members_only
def preview(request: HttpRequest) -> HttpResponse:
    return HttpResponse(_preview(NewMapForm(request.GET)))


def _preview(form: NewMapForm) -> SafeString:
    if form.is_valid():
        return thumbnail(form.battle_map().to_json())[1]
    name, errors = next(iter(form.errors.items()))
    return format_html('<p class="empty mb-0">{}: {}</p>', form[name].label, errors[0])


def _keep(request: HttpRequest, battle_map: BattleMap) -> HttpResponse:
    battle_map = _named(battle_map)
    saved = SavedMap.objects.create(owner=member_of(request), name=battle_map.name, text=battle_map.to_json())
    return redirect(saved)


def _named(battle_map: BattleMap) -> BattleMap:
    return battle_map.model_copy(update={"name": battle_map.name or "Unnamed map"})


@browsing
def show(request: HttpRequest, key: str) -> HttpResponse:
    found = map_to_read(request, key)
    context = board_context(found.text, reverse("maps:measure", args=[key])) | {
        "key": key,
        "saved": found.saved,
    }
    if found.saved is None or found.saved.owner_id != request.user.pk:
        return render(request, "combat/maps/map.html", context)
    context |= {
        "document": _document(found.text, found.saved.version),
        "tools": _TOOLS,
        "facings": [(degrees, compass(degrees)) for degrees in range(0, 360, 45)],
    }
    return render(request, "combat/maps/editor.html", context)


def _document(map_json: str, version: int) -> dict[str, object]:
    battle_map = terrain_of(map_json).map
    return {
        "version": version,
        "map": battle_map.model_dump(mode="json", exclude_none=True),
        "labels": [capfirst(feature.label) for feature in battle_map.features],
    }


@members_only
@require_POST
def save(request: HttpRequest, key: str) -> HttpResponse:
    saved = map_to_change(request, key)
    try:
        # The CSRF check has already read a multipart body, and it cannot be read again.
        is_upload = request.content_type == "multipart/form-data"
        sent = None if is_upload else read_json(request.body, max_bytes=MAX_MAP_BYTES)
        if not isinstance(sent, dict) or not isinstance(sent.get("map"), dict):
            raise MapRefused("The editor sent no map. Reload the page.")
        battle_map = _named(read_edited_map(sent["map"]))
    except (FileRefused, MapRefused) as refusal:
        return HttpResponse(str(refusal), status=422, content_type="text/plain; charset=utf-8")
    text, version = battle_map.to_json(), saved.version
    # A save that is sent again because its reply was lost finds its own work, and is not a conflict.
    if text != saved.text:
        unchanged = SavedMap.objects.filter(pk=saved.pk, version=version)
        if sent.get("version") != version or not unchanged.update(
            text=text, name=battle_map.name, version=F("version") + 1
        ):
            return trouble(
                request, 409, "This map was changed in another tab", "Reload to carry on from there."
            )
        version += 1
    return JsonResponse(_document(text, version) | {"svg": draw_terrain(text)})


@browsing
def measure(request: HttpRequest, key: str) -> HttpResponse:
    return points.measure(request, terrain_of(map_to_read(request, key).text))


@browsing
def export(request: HttpRequest, key: str) -> HttpResponse:
    text = map_to_read(request, key).text
    return attachment(text, f"{terrain_of(text).map.name}.json", "application/json")


@members_only
@require_POST
def copy(request: HttpRequest, key: str) -> HttpResponse:
    found = map_to_read(request, key)
    original = terrain_of(found.text).map
    name = f"Copy of {original.name}"[:MAX_NAME_LENGTH].strip()
    text = original.model_copy(update={"name": name}).to_json()
    shared = found.saved is None or found.saved.shared
    return redirect(SavedMap.objects.create(owner=member_of(request), name=name, text=text, shared=shared))


@members_only
@require_POST
def share(request: HttpRequest, key: str) -> HttpResponse:
    saved = map_to_change(request, key)
    saved.shared = request.POST.get("shared") == "yes"
    saved.save(update_fields=["shared"])
    return redirect(saved)


@members_only
@require_POST
def delete(request: HttpRequest, key: str) -> HttpResponse:
    saved = map_to_change(request, key)
    saved.delete()
    messages.success(request, f"Deleted the map {saved.name}.")
    return redirect("maps:index")
