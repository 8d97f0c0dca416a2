"""The small forms around a rule set: starting one, adding a weapon and saving."""

from typing import Any

from django import forms
from django.http import HttpRequest, QueryDict

from afvdesign.house_rules import drafts
from afvdesign.house_rules.chart_form import LineField
from afvdesign.house_rules.choosing import PRINTED_VALUE, RuleSetField, open_revision
from afvdesign.house_rules.editing import as_printed, renamed, with_copy
from afvdesign.models import RulesRevision
from afvdesign.rules.charts import PRINTED
from afvdesign.rules.charts.figures import figures
from afvdesign.rules.charts.file import RuleSet
from afvdesign.rules.charts.house import MAX_ADDED_WEAPONS, MAX_NAME_LENGTH, MalformedRules
from hulldown.core.forms import VersionedForm
from hulldown.core.text import fold

_MAX_WEAPON_NAME = int(figures(PRINTED)["main_weapons.chain_gun.name"].spec.high)


class StartForm(forms.Form):
    name = LineField(max_length=MAX_NAME_LENGTH, widget=forms.TextInput({"placeholder": "Thursday rules"}))

    def __init__(self, request: HttpRequest, data: QueryDict | None, *, source: RulesRevision | None) -> None:
        super().__init__(data)
        self.request = request
        self.fields["rules"] = field = RuleSetField(request, label="Start from")
        if source:
            field.initial = field.offer(source)
        if not field.has_choice:
            field.widget = forms.HiddenInput()

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if drafts.is_name_taken(name):
            raise forms.ValidationError(drafts.NAME_TAKEN)
        return name

    def rule_set(self) -> RuleSet:
        """A copy keeps its original's reasons, which the charts alone do not hold."""
        name, source = self.cleaned_data["name"], self.data.get("rules") or self.fields["rules"].initial
        revision = None if source == PRINTED_VALUE else open_revision(self.request, source)
        return renamed(revision.rule_set, name) if revision else as_printed(name)


class CopyWeaponForm(forms.Form):
    like = forms.ChoiceField(label="A copy of", initial="heavy_turret_gun")
    name = LineField(
        label="Called", max_length=_MAX_WEAPON_NAME, widget=forms.TextInput({"placeholder": "Long gun"})
    )

    def __init__(self, rule_set: RuleSet, data: QueryDict | None = None) -> None:
        super().__init__(data)
        self.rule_set, charts = rule_set, rule_set.charts
        groups = {
            "Main weapons": charts.guns,
            "Secondary weapons": charts.secondary_weapons,
            "Artillery": charts.pieces,
        }
        self.fields["like"].choices = {  # type: ignore[attr-defined]
            title: {key: weapon.name for key, weapon in weapons.items()} for title, weapons in groups.items()
        }

    def clean(self) -> None:
        if len(self.rule_set.charts.added) >= MAX_ADDED_WEAPONS:
            raise forms.ValidationError(f"A rule set may add {MAX_ADDED_WEAPONS} weapons. Remove one first.")
        if not self.errors:
            try:
                self.edited, self.weapon = with_copy(self.rule_set, **self.cleaned_data)
            except MalformedRules as refusal:
                self.add_error("name", f"This {refusal.faults[0][1]}.")


class DraftForm(VersionedForm, forms.Form):
    """For doing something to a whole draft, as the page showed it."""

    STALE = (
        "Nothing was saved: the draft or the rule set has changed since this page was opened. Here it is now."
    )

    def __init__(self, draft: drafts.Draft, data: QueryDict | None = None, **options: Any) -> None:
        self.draft = draft
        super().__init__(data, **options)

    def version(self) -> str:
        return self.draft.version


class SaveForm(DraftForm):
    name = LineField(max_length=MAX_NAME_LENGTH)
    comment = LineField(label="A line for the history", max_length=200, required=False)
    make_default = forms.BooleanField(label="Make it the club’s default", required=False)

    def __init__(self, draft: drafts.Draft, data: QueryDict | None, *, is_default: bool) -> None:
        super().__init__(draft, data, initial={"name": draft.rule_set.name, "make_default": is_default})
        if not draft.author.is_admin:
            del self.fields["make_default"]

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if fold(name) != self.draft.house_rules.name_key and drafts.is_name_taken(name):
            raise forms.ValidationError(drafts.NAME_TAKEN)
        return name
