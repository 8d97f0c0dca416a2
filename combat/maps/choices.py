"""Finding a map by its key: a ready map's name, or a saved map's number."""

from dataclasses import dataclass
from typing import Any

from django import forms
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest

from combat.models.maps import SavedMap
from combat.rules.terrain import READY_MAPS, ready_map


@dataclass(frozen=True)
class FoundMap:
    text: str
    saved: SavedMap | None = None


def find_map(user: object, key: str) -> FoundMap | None:
    if key in READY_MAPS:
        return FoundMap(ready_map(key).to_json())
    if key.isascii() and key.isdigit() and len(key) < 18:
        saved = SavedMap.objects.visible_to(user).filter(pk=int(key)).first()
        return FoundMap(saved.text, saved) if saved else None
    return None


def map_to_read(request: HttpRequest, key: str) -> FoundMap:
    found = find_map(request.user, key)
    if found is None:
        raise Http404
    return found


def map_to_change(request: HttpRequest, key: str) -> SavedMap:
    saved = map_to_read(request, key).saved
    if saved is None or saved.owner_id != request.user.pk:
        raise PermissionDenied("Only its owner can change this map. Edit a copy instead.")
    return saved


class MapField(forms.ChoiceField):
    """Its value is a map's key; it cleans to the map's text, or to "" for a battle with no map."""

    def __init__(self, user: object, **options: Any) -> None:
        saved = SavedMap.objects.visible_to(user).values_list("pk", "name")
        choices: list[Any] = [
            ("", "No map: miniatures on a real table"),
            ("Ready maps", [(key, ready_map(key).name) for key in READY_MAPS]),
            ("The club's maps", list(saved)),
        ]
        super().__init__(
            choices=[c for c in choices if c[1]], **{"label": "Map", "required": False, **options}
        )
        self._user = user

    def clean(self, value: Any) -> str:
        found = find_map(self._user, super().clean(value))
        return found.text if found else ""
