"""A form field for choosing one vehicle from a library of any size.

    class DuelForm(forms.Form):
        first = VehicleField()

        def __init__(self, *args, viewer, **kwargs):
            super().__init__(*args, **kwargs)
            offer_vehicles(self, viewer)

`cleaned_data["first"]` is then a `Vehicle` that the viewer may see, and its `design` is the design.
Each is listed at the price that it will have on the page, which may work it out under other rules.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django import forms
from django.forms.renderers import BaseRenderer
from django.forms.utils import flatatt
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from afvdesign.library.access import row_number
from afvdesign.library.pricing import AS_SAVED, Price, Pricing
from afvdesign.models import Vehicle, Viewer
from afvdesign.models.library import VehicleQuerySet
from afvdesign.rules.charts import Charts
from afvdesign.rules.charts.figures import marked_with
from afvdesign.rules.design.link import rules_token
from hulldown.core.formats import format_credits

SHORT_LIST = 30


def labels_of(vehicles: Sequence[Vehicle], pricing: Pricing) -> dict[int, str]:
    prices = pricing.prices(vehicles)
    return {vehicle.pk: _label(vehicle, prices[vehicle.pk]) for vehicle in vehicles}


def _label(vehicle: Vehicle, price: Price) -> str:
    designer = f", by {vehicle.owner}" if vehicle.owner else ""
    flag = "" if price.legal else ", illegal"
    cost = marked_with(format_credits(price.cost), price.rule_set)
    return f"{vehicle.name} (TL{vehicle.tech_level}, {vehicle.tons} t{designer}{flag}), {cost}"


class PricingField(forms.Field):
    """A field that decides the rules under which its form's vehicles are worked out. Pickers follow it."""

    def pricing(self, value: Any) -> Pricing:
        """Raises ValidationError."""
        raise NotImplementedError

    @property
    def carried(self) -> list[Charts]:
        """Any choices that its value alone would not tell another page."""
        return []


class Terms(NamedTuple):
    pricing: Pricing
    query: str = ""
    """What the picker's own requests must say to be priced alike."""
    follows: str = ""
    """The name of a field whose value they add."""
    value: str = ""
    """That field's, as the page was drawn."""


class Shelf:
    """What one viewer may choose from. The short list is fetched once, however many fields show it."""

    def __init__(
        self,
        vehicles: VehicleQuerySet,
        viewer_id: int | None = None,
        priced_by: forms.BaseForm | Charts | None = None,
    ) -> None:
        self.vehicles = vehicles.select_related("owner")
        self.viewer_id, self.priced_by = viewer_id, priced_by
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

    @cached_property
    def terms(self) -> Terms:
        if isinstance(self.priced_by, Charts):
            return Terms(Pricing(self.priced_by), urlencode({"under": rules_token(self.priced_by)}))
        for bound in self.priced_by or ():
            if isinstance(field := bound.field, PricingField):
                query = urlencode([("carried", rules_token(charts)) for charts in field.carried])
                try:
                    pricing = field.pricing(bound.value())
                except forms.ValidationError:
                    pricing = AS_SAVED
                return Terms(pricing, query, bound.html_name, str(bound.value() or ""))
        return Terms(AS_SAVED)

    @cached_property
    def labels(self) -> dict[int, str]:
        return labels_of([each for group in self.groups().values() for each in group], self.terms.pricing)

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
        groups, labels, terms = self.shelf.groups(), self.shelf.labels, self.shelf.terms
        chosen = row_number(value.pk if isinstance(value, Vehicle) else value)
        if chosen not in labels and (vehicle := self.shelf.find(chosen)):
            groups, labels = {"Chosen": [vehicle], **groups}, labels | labels_of([vehicle], terms.pricing)
        select = self.build_attrs(self.attrs, attrs)
        select["class"] = "form-select" + (" is-invalid" if "is-invalid" in select.get("class", "") else "")
        context = {
            "attrs": flatatt({"name": name, **select}),
            "empty_label": self.empty_label,
            "terms": terms,
            "groups": [
                (title, [(str(vehicle.pk), labels[vehicle.pk], vehicle.pk == chosen) for vehicle in group])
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


def offer_vehicles(form: forms.BaseForm, viewer: Viewer, under: Charts | None = None) -> None:
    """Let every `VehicleField` of the form choose among the vehicles that the viewer may see.

    They are priced `under` these charts, or else as the form's `PricingField` says, or else as saved.
    """
    shelf = Shelf(Vehicle.objects.visible_to(viewer), viewer.pk, under or form)
    for field in form.fields.values():
        if isinstance(field, VehicleField):
            field.widget.shelf = shelf
