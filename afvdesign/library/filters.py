"""The list's search, filters and order, read from its address."""

from typing import Any

import django_filters
from django import forms
from django.db.models import Exists, OuterRef, QuerySet
from django.http import QueryDict

from afvdesign.library.tags import as_tag
from afvdesign.models import Vehicle, Viewer
from afvdesign.models.library import SUSPENSION_NAMES, VehicleQuerySet, join_tags
from afvdesign.rules.charts import PRINTED, terms
from afvdesign.rules.charts.figures import HOUSE_MARK
from hulldown.core.forms import CreditsField, WholeNumberField
from hulldown.core.live import LiveForm
from hulldown.core.models import Member
from hulldown.core.questions import Question

BUILT_IN = "built-in"
UNARMED = "none"
SORTS = {
    "-updated": "Newest first",
    "updated": "Oldest first",
    "name": "Name, A to Z",
    "-name": "Name, Z to A",
    "tl": "Lowest TL",
    "-tl": "Highest TL",
    "tons": "Lightest",
    "-tons": "Heaviest",
    "cost": "Cheapest",
    "-cost": "Dearest",
    "-armor": "Thickest armor",
    "armor": "Thinnest armor",
}
_FEW = 50
_SORT_COLUMNS = {"name": "sort_name", "tl": "tech_level", "armor": "front_armor"}
_TECH_LEVELS = {str(level): f"TL{level}" for level in terms.TECH_LEVELS}
_WEAPONS = {key: weapon.name for key, weapon in PRINTED.main_weapons.items()}
_SIZES = {
    key: f"{size.name} ({PRINTED.min_tons_of(key)}–{size.max_tons} t)"
    for key, size in PRINTED.categories.items()
}


class WholeNumberFilter(django_filters.Filter):  # type: ignore[misc]
    field_class = WholeNumberField


class CreditsFilter(django_filters.Filter):  # type: ignore[misc]
    field_class = CreditsField


def _choice(label: str, options: dict[Any, str], column: str, **more: Any) -> django_filters.ChoiceFilter:
    messages = {"invalid_choice": "That is not one of the choices."}
    widget = forms.Select({"class": "form-select form-select-sm"})
    more = {"empty_label": "Any", "error_messages": messages, "widget": widget} | more
    # A list of choices would be copied, item by item, twice for each request.
    return django_filters.ChoiceFilter(column, label=label, choices=options.items, **more)


class VehicleFilter(django_filters.FilterSet):  # type: ignore[misc]
    """A filter that cannot be read is left out, and its message is on the form."""

    q = django_filters.CharFilter(label="Search", method="search", max_length=200)
    tl_min = _choice("TL from", _TECH_LEVELS, "tech_level", lookup_expr="gte")
    tl_max = _choice("TL up to", _TECH_LEVELS, "tech_level", lookup_expr="lte")
    size = _choice("Size", _SIZES, "category")
    suspension = _choice("Suspension", SUSPENSION_NAMES, "suspension")
    weapon = _choice("Main weapon", {}, "weapon", method="armed_with")
    legal = _choice("Legality", {"yes": "Legal", "no": "Illegal"}, "legal", method="by_legality")
    rules = _choice(
        "Rules", {"printed": "As printed", "house": "House rules"}, "rule_set", method="made_under"
    )
    cost_min = CreditsFilter("cost", "gte", label="Cost from (Cr)", min_value=0)
    cost_max = CreditsFilter("cost", "lte", label="Cost up to (Cr)", min_value=0)
    armor_min = WholeNumberFilter("front_armor", "gte", label="Front armor from", min_value=0)
    armor_max = WholeNumberFilter("front_armor", "lte", label="Front armor up to", min_value=0)
    designer = _choice("Designer", {}, "owner", method="designed_by")
    tag = django_filters.CharFilter(label="Tag", method="tagged", max_length=200)
    sort = _choice(
        "Order",
        SORTS,
        "updated",
        method="in_order",
        empty_label=None,
        initial="-updated",
        widget=forms.Select({"class": "form-select", "aria-label": "Order"}),
    )
    view = _choice("Show as", {"table": "Table"}, "id", method="unchanged", widget=forms.RadioSelect)

    class Meta:
        form = LiveForm

    def __init__(self, query: QueryDict, viewer: Viewer) -> None:
        super().__init__(query, Vehicle.objects.visible_to(viewer).order_by("-updated", "-id"))
        self.data = query
        self.filters["designer"].extra["choices"] = _designers(viewer).items
        weapons = {UNARMED: "None", **_WEAPONS, **_added_weapons(viewer)}
        self.filters["weapon"].extra["choices"] = weapons.items

    def filter_queryset(self, vehicles: VehicleQuerySet) -> VehicleQuerySet:
        """A rare word means reading every row, so that is done once for both the count and the page."""
        found: VehicleQuerySet = super().filter_queryset(vehicles)
        if not self.form.cleaned_data.get("q"):
            return found
        first = list(found.order_by().values_list("pk", flat=True)[: _FEW + 1])
        if len(first) > _FEW:
            return found
        return Vehicle.objects.filter(pk__in=first).order_by(*found.query.order_by)

    def search(self, vehicles: VehicleQuerySet, _: str, words: str) -> VehicleQuerySet:
        return vehicles.matching(words)

    def armed_with(self, vehicles: VehicleQuerySet, _: str, weapon: str) -> VehicleQuerySet:
        return vehicles.filter(weapon="" if weapon == UNARMED else weapon)

    def by_legality(self, vehicles: VehicleQuerySet, _: str, answer: str) -> VehicleQuerySet:
        return vehicles.filter(legal=answer == "yes")

    def made_under(self, vehicles: VehicleQuerySet, _: str, rules: str) -> VehicleQuerySet:
        return vehicles.filter(rule_set="") if rules == "printed" else vehicles.exclude(rule_set="")

    def designed_by(self, vehicles: VehicleQuerySet, _: str, designer: str) -> VehicleQuerySet:
        return vehicles.filter(owner=None if designer == BUILT_IN else int(designer))

    def tagged(self, vehicles: VehicleQuerySet, _: str, tag: str) -> VehicleQuerySet:
        return vehicles.filter(tag_text__contains=join_tags((as_tag(tag),)))

    def in_order(self, vehicles: VehicleQuerySet, _: str, sort: str) -> VehicleQuerySet:
        key = sort.lstrip("-")
        direction = sort.removesuffix(key)
        return vehicles.order_by(direction + _SORT_COLUMNS.get(key, key), direction + "id")

    def unchanged(self, vehicles: VehicleQuerySet, *_: str) -> VehicleQuerySet:
        return vehicles


def _added_weapons(viewer: Viewer) -> dict[str, str]:
    """Those that a design in sight is armed with, whichever rule set or club they come from."""
    added = set(Vehicle.objects.order_by().values_list("weapon", flat=True).distinct()) - {"", *_WEAPONS}
    if not added:
        return {}
    armed = Vehicle.objects.visible_to(viewer).filter(weapon__in=added)
    names = armed.order_by("weapon_name").values_list("weapon", "weapon_name").distinct()
    return {key: f"{name} {HOUSE_MARK}" for key, name in names}


def _designers(viewer: Viewer) -> dict[str, str]:
    members = {str(row["pk"]): row["username"] for row in _members_with_work(viewer)}
    me = {str(viewer.pk): "Me"} if viewer.is_authenticated else {}
    return {**me, BUILT_IN: "Built in", **members, **me}


@Question
def _members_with_work(viewer: Viewer) -> QuerySet[Any, Any]:
    """Only work that the viewer may see, or the list would hint at private designs."""
    has_work = Exists(Vehicle.objects.visible_to(viewer).filter(owner=OuterRef("pk")))
    return Member.objects.filter(has_work).values("pk", "username")
