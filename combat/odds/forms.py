"""What the odds lab's pages share: choosing a vehicle, a range and the rules options."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qs, parse_qsl

from django import forms
from django.http import HttpRequest, QueryDict

from afvdesign.house_rules.choosing import RuleSetField, default_charts
from afvdesign.library.picker import offer_vehicles
from afvdesign.models import Vehicle
from afvdesign.rules.charts import Charts
from afvdesign.rules.charts.options import OPTIONS, RulesOptions
from afvdesign.rules.design import Design
from afvdesign.rules.design.link import from_token
from combat.odds import private_designs
from combat.odds.conditions import MAX_RANGE_M
from combat.rules.odds.matchup import GROUND_ASPECTS
from hulldown.core.context import club_of
from hulldown.core.files import FileRefused
from hulldown.core.forms import DistanceField
from hulldown.core.live import LiveForm

ASPECT_CHOICES = [(aspect, aspect.capitalize()) for aspect in GROUND_ASPECTS]
# A duel has one firer on each side.
DUEL_OPTIONS = [option for option in OPTIONS if option.in_duels]


def library_is_open(request: HttpRequest) -> bool:
    """A club can close its library to visitors, who may still duel designs of their own."""
    return request.user.is_authenticated or club_of(request).visitors_may_browse


def built_in_id(request: HttpRequest, key: str) -> str:
    """A built-in vehicle as a picker's value, so that a page can open on a worked example."""
    found = Vehicle.objects.visible_to(request.user).filter(builtin_key=key).values_list("pk", flat=True)
    return str(found.first() or "") if library_is_open(request) else ""


def range_field() -> DistanceField:
    return DistanceField(label="Range (m or km)", min_value=0, max_value=MAX_RANGE_M, initial=1000)


def choice_field(label: str, choices: Mapping[Any, str] | list[Any]) -> forms.ChoiceField:
    """The first choice is the default."""
    field = forms.ChoiceField(label=label, choices=choices)
    field.initial = next(iter(dict(choices)))
    return field


class DesignLinkField(forms.CharField):
    """A designer's link, just its token, or the handle of a design that is held. Cleans to a `Design`."""

    held: Mapping[str, str] = {}

    def clean(self, value: Any) -> Design | None:
        text = super().clean(value)
        if not text:
            return None
        if private_designs.is_handle(text):
            if text not in self.held:
                raise forms.ValidationError("This link leaves out a private design. Ask its owner for it.")
            text = self.held[text]
        query = parse_qs(text.partition("?")[2].partition("#")[0])
        try:
            return from_token(query["d"][0] if "d" in query else text)
        except FileRefused as refusal:
            raise forms.ValidationError(str(refusal)) from None


class LabForm(LiveForm):
    """With the rule set and its options, and with pickers that offer what the viewer may see."""

    data: QueryDict
    rules_field_class = RuleSetField
    under_its_design = False
    """The rules are those of the design in hand, and not chosen from the list."""

    def __init__(self, request: HttpRequest, query: QueryDict, **options: Any) -> None:
        super().__init__(query, **options)
        self.request = request
        carried = self.carried()
        if library_is_open(request):
            offer_vehicles(self, request.user, carried[0] if carried and self.under_its_design else None)
        self.fields["rules"] = self.rules_field = self.rules_field_class(request, carried=carried)
        self.data.setdefault("rules", self.rules_field.initial)
        # The club's default goes into the address, which then keeps its figures if the default changes.
        if default_charts(request).is_printed:
            self.defaults["rules"] = self.rules_field.initial
        if self.rules_field.has_choice:
            self._leave_options_to_the_rules(query)

    def carried(self) -> list[Charts]:
        """The house rules of the designs that the address holds."""
        found = []
        for name, field in self.fields.items():
            if isinstance(field, DesignLinkField):
                field.held = private_designs.held(self.request)
                with suppress(forms.ValidationError):
                    if design := field.clean(self.data.get(name)):
                        found.append(design.charts)
        return found

    def _leave_options_to_the_rules(self, query: QueryDict) -> None:
        for option in DUEL_OPTIONS:
            choices = {"": "As the rules have it", **option.readings}
            self.fields[option.key] = forms.ChoiceField(label=option.label, choices=choices, required=False)
            self.defaults[option.key], self.data[option.key] = "", query.get(option.key, "")

    @property
    def option_fields(self) -> list[forms.BoundField]:
        return [self[option.key] for option in DUEL_OPTIONS]

    def options_under(self, charts: Charts) -> RulesOptions:
        chosen = {option.key: value for option in DUEL_OPTIONS if (value := self.cleaned_data[option.key])}
        return RulesOptions(**vars(charts.options) | chosen)

    @property
    def changed_options(self) -> dict[str, str]:
        changed = self.changes
        return {option.key: changed[option.key] for option in DUEL_OPTIONS if option.key in changed}

    @property
    def changes(self) -> dict[str, str]:
        """The fields that are not at their defaults."""
        return dict(parse_qsl(super().query(), keep_blank_values=True))


LabForm.base_fields.update(
    {option.key: choice_field(option.label, option.readings) for option in DUEL_OPTIONS}
)
