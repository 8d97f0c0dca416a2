"""Map files, in and out."""

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from combat.maps import picture
from combat.maps.choices import map_to_read
from combat.maps.forms import MAX_MAP_BYTES
from combat.models.maps import SavedMap
from combat.rules.terrain import BattleMap, MapRefused, read_map, terrain_of
from combat.rules.terrain.maps import MAP_FORMAT
from hulldown.core import jobs
from hulldown.core.access import browsing, members_only
from hulldown.core.changes import repeatable
from hulldown.core.downloads import attachment
from hulldown.core.files import FileRefused, read_json
from hulldown.core.forms import WholeNumberField
from hulldown.core.models import Member
from hulldown.core.pictures.png import png_reply
from hulldown.core.throttle import rate_limited
from hulldown.core.trouble import trouble
from hulldown.core.uploads import start_import


def read_map_file(data: bytes) -> BattleMap:
    """Raises FileRefused."""
    found = read_json(data, max_bytes=MAX_MAP_BYTES)
    if not isinstance(found, dict) or not str(found.get("format")).startswith("hulldown-map/"):
        raise FileRefused(f'This is not a Hulldown map: its "format" should be "{MAP_FORMAT}".')
    try:
        return read_map(found)
    except MapRefused as refusal:
        raise FileRefused(str(refusal)) from None


def keep_map(owner: Member, battle_map: BattleMap, *, shared: bool = True) -> SavedMap:
    named = battle_map.model_copy(update={"name": battle_map.name or "Unnamed map"})
    return SavedMap.objects.create(owner=owner, name=named.name, text=named.to_json(), shared=shared)


@browsing
@require_safe
def export(request: HttpRequest, key: str) -> HttpResponse:
    found = map_to_read(request, key)
    return attachment(found.text, f"{found.name}.json", "application/json")


@browsing
@require_safe
@never_cache
def export_picture(request: HttpRequest, key: str) -> HttpResponseBase:
    found = map_to_read(request, key)
    table = terrain_of(found.text).map
    finest = picture.finest_scale(table)
    try:
        asked = WholeNumberField(min_value=1, max_value=finest, required=False).clean(
            request.GET.get("scale")
        )
    except ValidationError:
        advice = f"This map can be drawn at 1 to {finest} pixels to the centimeter, in whole numbers."
        return trouble(request, 400, "The picture was not made", advice)
    scale = asked or min(picture.USUAL_SCALE, finest)
    return png_reply(
        request,
        lambda: picture.map_picture(found.text, scale),
        (table.width * scale, table.height * scale),
        f"{found.name}, {scale} px per cm.png",
        pixels_per_cm=scale,
    )


@members_only
@require_POST
@rate_limited("map import", per_minute=20)
@repeatable
def import_map(request: HttpRequest) -> HttpResponse:
    return start_import(request, import_map_file, "map", MAX_MAP_BYTES, back=reverse("maps:new"))


@jobs.job(jobs.SHORT)
def import_map_file(running: jobs.Running) -> jobs.Done:
    assert running.job.owner is not None
    try:
        battle_map = read_map_file(running.upload())
    except FileRefused as refusal:
        raise FileRefused(f"Nothing was imported. {refusal}") from None
    return jobs.Done(keep_map(running.job.owner, battle_map).get_absolute_url())
