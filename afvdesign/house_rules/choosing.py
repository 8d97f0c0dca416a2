"""The club's default rules, and the one field for choosing others."""

import json
from collections.abc import Iterable
from hashlib import sha256
from typing import Any

from django import forms
from django.http import HttpRequest

from afvdesign.library.access import row_number
from afvdesign.library.picker import PricingField
from afvdesign.library.pricing import AS_SAVED, Pricing
from afvdesign.models import DefaultRules, RulesRevision
from afvdesign.rules.charts import PRINTED, Charts
from afvdesign.rules.charts.file import charts_to_json
from afvdesign.rules.design import Design
from hulldown.core.context import club_of

PRINTED_VALUE, PRINTED_LABEL = "printed", "As printed"
_DEFAULT, _OFFERED = "hulldown.default_rules", "hulldown.offered_rules"


def club_default() -> RulesRevision | None:
    """The revision that an admin chose, or None for the printed rules."""
    return RulesRevision.objects.filter(default_of__isnull=False).first()


def default_revision(request: HttpRequest) -> RulesRevision | None:
    """Read at most once a request. A club that is closed to visitors keeps its rules from them too."""
    if _DEFAULT not in request.META:
        found = club_default()
        is_shown = found and (request.user.is_authenticated or club_of(request).visitors_may_browse)
        request.META[_DEFAULT] = found if is_shown else None
    revision: RulesRevision | None = request.META[_DEFAULT]
    return revision


def default_charts(request: HttpRequest) -> Charts:
    """What a new design or battle starts under."""
    return charts_of(default_revision(request))


def charts_of(revision: RulesRevision | None) -> Charts:
    return revision.charts if revision else PRINTED


def offered_revisions(request: HttpRequest) -> list[RulesRevision]:
    """The club's default and then, for a member, the newest revision of each rule set."""
    if _OFFERED not in request.META:
        default = default_revision(request)
        newest = RulesRevision.objects.on_offer() if request.user.is_authenticated else ()
        request.META[_OFFERED] = [*filter(None, [default]), *(each for each in newest if each != default)]
    return list(request.META[_OFFERED])


def open_revision(request: HttpRequest, pk: object) -> RulesRevision | None:
    """Members may use any revision, and visitors only the club's default."""
    number = row_number(pk)
    offered = next((each for each in offered_revisions(request) if each.pk == number), None)
    if offered or not number or not request.user.is_authenticated:
        return offered
    return RulesRevision.objects.filter(pk=number).first()


def stored_as(charts: Charts) -> RulesRevision | None:
    """The newest revision that these charts are. A design carries its figures, and no row's id."""
    if charts.is_printed:
        return None
    named = RulesRevision.objects.filter(name=charts.name).select_related("house_rules").order_by("-pk")
    # Comparing the files is much quicker than making charts of each.
    wanted = charts_to_json(charts) | {"reasons": None}
    return next((each for each in named if json.loads(each.rules_json) | {"reasons": None} == wanted), None)


def label_of(request: HttpRequest, revision: RulesRevision) -> str:
    return f"{revision} (the club’s default)" if revision == default_revision(request) else str(revision)


class RuleSetField(forms.ChoiceField, PricingField):
    """Cleans to `Charts`, and starts on the club's default.

    A value names one revision for good, so an open form or a shared address keeps its figures after a newer
    save. `carried` are the charts of things in hand, which may come from an older revision or another club.
    """

    default_error_messages = {"invalid_choice": "That rule set is not here, or is for members only."}

    def __init__(self, request: HttpRequest, *, carried: Iterable[Charts] = (), **options: Any) -> None:
        self.request = request
        self._revisions = {str(each.pk): each for each in offered_revisions(request)}
        self._foreign: dict[str, Charts] = {}
        default = default_revision(request)
        usual: dict[str, Any] = {
            "label": "Rules",
            "required": False,
            "initial": str(default.pk) if default else PRINTED_VALUE,
        }
        super().__init__(**(usual | options))
        self._list_choices()
        for charts in carried:
            self.value_of(charts)

    @property
    def has_choice(self) -> bool:
        """False where the printed rules are all that there is, and the field may as well be hidden."""
        return bool(self._revisions or self._foreign)

    def value_of(self, charts: Charts) -> str:
        """The value that selects these charts. They are added to the list if they are not on it."""
        if charts.is_printed:
            return PRINTED_VALUE
        listed = (value for value, revision in self._revisions.items() if revision.charts == charts)
        if value := next(listed, None):
            return value
        if self.request.user.is_authenticated and (revision := stored_as(charts)):
            return self.offer(revision)
        value = f"carried-{sha256(repr(charts).encode()).hexdigest()[:10]}"
        self._foreign[value] = charts
        self._list_choices()
        return value

    def prepare_value(self, value: Any) -> Any:
        return self.value_of(value) if isinstance(value, Charts) else value

    def clean(self, value: Any) -> Charts:
        chosen = str(self.prepare_value(value or self.initial))
        if chosen == PRINTED_VALUE:
            return PRINTED
        if chosen in self._foreign:
            return self._foreign[chosen]
        revision = open_revision(self.request, chosen)
        if revision is None:
            raise forms.ValidationError(self.error_messages["invalid_choice"], code="invalid_choice")
        self.offer(revision)
        return revision.charts

    def pricing(self, value: Any) -> Pricing:
        return Pricing(self.clean(value))

    @property
    def carried(self) -> list[Charts]:
        return list(self._foreign.values())

    def offer(self, revision: RulesRevision) -> str:
        """Puts a revision on the list, and gives its value."""
        self._revisions[str(revision.pk)] = revision
        self._list_choices()
        return str(revision.pk)

    def _list_choices(self) -> None:
        self.choices = [
            (PRINTED_VALUE, PRINTED_LABEL),
            *((value, label_of(self.request, revision)) for value, revision in self._revisions.items()),
            *((value, f"{charts.name} (as carried)") for value, charts in self._foreign.items()),
        ]


class FootingField(RuleSetField):
    """Also offers to leave each design as it was made, which cleans to None."""

    AS_MADE = "made"

    def __init__(self, request: HttpRequest, **options: Any) -> None:
        super().__init__(request, **options)
        if self.initial == PRINTED_VALUE:
            self.initial = self.AS_MADE

    def clean(self, value: Any) -> Any:
        return None if (value or self.initial) == self.AS_MADE else super().clean(value)

    def _list_choices(self) -> None:
        super()._list_choices()
        self.choices = [(self.AS_MADE, "Each as it was made"), *self.choices]  # type: ignore[misc]


class AsPrintedField(forms.BooleanField, PricingField):
    """A design of the printed rules is bought under the club's default, unless this is ticked."""

    club_charts = PRINTED

    def __init__(self) -> None:
        super().__init__(required=False, help_text="A design with house rules always keeps its own.")

    def offer(self, club_charts: Charts) -> None:
        self.club_charts = club_charts
        self.label = f"Buy it as printed, not under {club_charts.name}"

    @property
    def has_choice(self) -> bool:
        return not self.club_charts.is_printed

    def pricing(self, value: Any) -> Pricing:
        """A design that has house rules keeps them, until its owner moves it."""
        return AS_SAVED if self.to_python(value) else Pricing(self.club_charts, keeps_house_rules=True)

    def as_bought(self, design: Design, is_ticked: bool) -> Design:
        return self.pricing(is_ticked).applied_to(design)


def make_default(revision: RulesRevision | None) -> None:
    DefaultRules.objects.update_or_create(pk=DefaultRules.ONLY, defaults={"revision": revision})
