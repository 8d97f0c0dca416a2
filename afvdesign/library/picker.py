"""A form field for choosing one vehicle from a library of any size.

    class DuelForm(forms.Form):
        first = VehicleField()

        def __init__(self, *args, viewer, **kwargs):
            super().__init__(*args, **kwargs)
            offer_vehicles(self, viewer)

`cleaned_data["first"]` is then a `Vehicle` that the viewer may see, and its `design` is the design.
"""

from typing import Any

from django import forms
from django.forms.renderers import BaseRenderer
from django.forms.utils import flatatt
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from afvdesign.library.access import row_number
from afvdesign.models import Vehicle, Viewer
from afvdesign.models.library import VehicleQuerySet
from afvdesign.rules.charts.figures import HOUSE_MARK
from hulldown.core.formats import format_credits

SHORT_LIST = 30


def option_label(vehicle: Vehicle) -> str:
    designer = f", by {vehicle.owner}" if vehicle.owner else ""
    flag = "" if vehicle.legal else ", illegal"
    price = format_credits(vehicle.cost)
    house = f" {HOUSE_MARK} {vehicle.rule_set}" if vehicle.rule_set else ""
    return f"{vehicle.name} (TL{vehicle.tech_level}, {vehicle.tons} t{designer}{flag}), {price}{house}"


class Shelf:
    """What one viewer may choose from. The short list is fetched once, however many fields show it."""

    def __init__(self, vehicles: VehicleQuerySet, viewer_id: int | None = None) -> None:
        self.vehicles = vehicles.select_related("owner")
        self.viewer_id = viewer_id
        self._groups: dict[str, list[Vehicle]] | None = None

    def groups(self) -> dict[str, list[Vehicle]]:
        if self._groups is None:
            newest = self.vehicles.filter(owner__isnull=False).order_by("-updated", "-id")
            mine = newest.filter(owner_id=self.viewer_id) if self.viewer_id else newest.none()
            others = newest.exclude(owner_id=self.viewer_id) if self.viewer_id else newest
            self._groups = {
                "Yours": list(mine[:SHORT_LIST]),
                "Built in": list(self.vehicles.built_in().order_by("tech_level", "sort_name")),
                "Latest from the club": list(others[:SHORT_LIST]),
            }
        return self._groups

    def find(self, value: object) -> Vehicle | None:
        number = row_number(value.pk if isinstance(value, Vehicle) else value)
        return self.vehicles.filter(pk=number).first() if number else None


class VehiclePicker(forms.Widget):
    """A short list to choose from, and a search box that reaches the rest of the library."""

    shelf: Shelf
    empty_label: str

    def render(
        self, name: str, value: Any, attrs: dict[str, Any] | None = None, renderer: BaseRenderer | None = None
    ) -> SafeString:
        groups = self.shelf.groups()
        chosen = row_number(value.pk if isinstance(value, Vehicle) else value)
        listed = any(vehicle.pk == chosen for group in groups.values() for vehicle in group)
        if not listed and (vehicle := self.shelf.find(chosen)):
            groups = {"Chosen": [vehicle], **groups}
        select = self.build_attrs(self.attrs, attrs)
        select["class"] = "form-select" + (" is-invalid" if "is-invalid" in select.get("class", "") else "")
        context = {
            "attrs": flatatt({"name": name, **select}),
            "empty_label": self.empty_label,
            "groups": [
                (title, [(str(vehicle.pk), option_label(vehicle), vehicle.pk == chosen) for vehicle in group])
                for title, group in groups.items()
                if group
            ],
        }
        return render_to_string("afvdesign/library/picker.html", context)


class VehicleField(forms.Field):
    """Cleans to a `Vehicle`. It offers nothing until `offer_vehicles` has named the viewer."""

    widget = VehiclePicker
    default_error_messages = {"gone": "That vehicle is not in the library, or is not shared with you."}

    def __init__(self, *, empty_label: str = "Choose a vehicle", **options: Any) -> None:
        super().__init__(**options)
        self.widget.empty_label = empty_label
        self.widget.shelf = Shelf(Vehicle.objects.none())

    def to_python(self, value: Any) -> Vehicle | None:
        if value in self.empty_values:
            return None
        vehicle = self.widget.shelf.find(value)
        if vehicle is None:
            raise forms.ValidationError(self.error_messages["gone"], code="gone")
        return vehicle


def offer_vehicles(form: forms.BaseForm, viewer: Viewer) -> None:
    """Let every `VehicleField` of the form choose among the vehicles that the viewer may see."""
    shelf = Shelf(Vehicle.objects.visible_to(viewer), viewer.pk)
    for field in form.fields.values():
        if isinstance(field, VehicleField):
            field.widget.shelf = shelf
