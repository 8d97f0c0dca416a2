"""The map editor's page and its autosave, which carries only what has changed, both ways."""

import json
from hashlib import sha256
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.text import capfirst
from django.views.decorators.http import require_POST

from combat.maps import drawing
from combat.maps.choices import map_to_change
from combat.maps.editing import Edition
from combat.maps.forms import EditorForm
from combat.models.maps import SavedMap
from combat.rules.terrain import Feature, Kind, MapRefused, compass
from hulldown.core.access import members_only
from hulldown.core.changes import repeatable
from hulldown.core.live import live_reply
from hulldown.core.models import new_token

_STALE = "Not saved: this map was changed in another tab. Reload the page to carry on from there."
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


def editor_page(request: HttpRequest, saved: SavedMap, measure_url: str) -> HttpResponse:
    edition = Edition.of(saved.text, saved.feature_numbers)
    state = {"version": saved.version, "tab": new_token(), "drawn_table": _table_digest(edition)}
    context = {
        "key": saved.pk,
        "saved": saved,
        "map": edition.map,
        "terrain": drawing.in_order(
            [*drawing.table_layers(edition.map), *_layers(edition, edition.features)]
        ),
        "measure_url": measure_url,
        "kinds": list(Kind),
        "form": EditorForm(initial=dict(edition.map) | state),
        "features": {number: _described(feature) for number, feature in edition.features.items()},
        "tools": _TOOLS,
        "facings": [(degrees, compass(degrees)) for degrees in range(0, 360, 45)],
    }
    return render(request, "combat/maps/editor.html", context)


@members_only
@require_POST
@repeatable
def save(request: HttpRequest, key: str) -> HttpResponse:
    saved, form = map_to_change(request, key), EditorForm(request.POST)
    form.is_valid()
    if any(field.errors for field in form.hidden_fields()):
        return live_reply(
            "", errors={"__all__": "Not saved: the editor sent a garbled change. Reload the page."}
        )
    sent = form.cleaned_data
    # If this tab saved last, only the reply was lost.
    if sent["version"] != saved.version and sent["tab"] != saved.last_edit:
        return live_reply("", errors={"__all__": _STALE})
    edition = Edition.of(saved.text, saved.feature_numbers)
    edition.change_features(sent["features"])
    edition.change_table(**{name: sent[name] for name in ("name", "grid") if name in sent})
    for side in ("width", "height"):
        try:
            edition.change_table(**{side: sent.get(side, getattr(edition.map, side))})
        except MapRefused as refusal:
            form.add_error(side, str(refusal))
    if not _store(saved, edition, sent["tab"]):
        return live_reply("", errors={"__all__": _STALE})
    values = {"version": saved.version, "drawn_table": _table_digest(edition)}
    return live_reply(_answer(saved, edition, sent), form, values=values)


def _store(saved: SavedMap, edition: Edition, tab: str) -> bool:
    """Checking a large map is slow, so it is done before the row is locked. False if another save got in."""
    text, numbers = edition.map.to_json(), list(edition.features)
    if text == saved.text and numbers == (saved.feature_numbers or list(range(len(numbers)))):
        return True
    unchanged = SavedMap.objects.filter(pk=saved.pk, version=saved.version)
    saved.version += 1
    return bool(
        unchanged.update(
            text=text, name=edition.map.name, feature_numbers=numbers, version=saved.version, last_edit=tab
        )
    )


def _answer(saved: SavedMap, edition: Edition, sent: dict[str, Any]) -> str:
    """What each feature that was sent has become, with its drawing."""
    kept = {number: edition.features[number] for number in sent["features"] if number in edition.features}
    redraws_table = sent["drawn_table"] != _table_digest(edition)
    layers = [*(drawing.table_layers(edition.map) if redraws_table else ()), *_layers(edition, kept)]
    answer = {
        "stamp": sent["stamp"],
        "features": {number: kept.get(number) and _described(kept[number]) for number in sent["features"]},
        "refusals": edition.refusals,
        "name": edition.map.name,
        "size": [edition.map.width, edition.map.height] if redraws_table else None,
    }
    sizes = ""
    if redraws_table:
        offered = render_to_string(
            "combat/maps/picture_menu.html#scales", {"map": edition.map, "key": saved.pk}
        )
        sizes = format_html('<div hx-swap-oob="innerHTML:#map-pictures">{}</div>', offered)
    return format_html(
        '<svg data-answer="{}">{}</svg><div hx-swap-oob="innerHTML:#map-size">{}</div>{}',
        json.dumps(answer),
        drawing.in_order(layers),
        render_to_string("combat/maps/board.html#size", {"map": edition.map}),
        sizes,
    )


def _layers(edition: Edition, features: dict[int, Feature]) -> list[drawing.Layer]:
    return [
        layer
        for number, each in features.items()
        for layer in drawing.feature_layers(edition.map, number, each)
    ]


def _described(feature: Feature) -> dict[str, Any]:
    return feature.model_dump(mode="json", exclude_defaults=True) | {"label": capfirst(feature.label)}


def _table_digest(edition: Edition) -> str:
    table, kinds = edition.map, {feature.kind for feature in edition.features.values()}
    shown = (table.width, table.height, table.grid, Kind.ZONE_A in kinds, Kind.ZONE_B in kinds)
    return sha256(repr(shown).encode()).hexdigest()[:12]
