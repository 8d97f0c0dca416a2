"""One chart as a form that saves to the draft as it is typed in.

It writes only the boxes that were changed in this tab, so two tabs can work on one draft.
"""

import json
from collections.abc import Mapping
from contextlib import suppress
from decimal import Decimal
from typing import Any

from django import forms
from django.http import QueryDict

from afvdesign.house_rules.editing import with_entries
from afvdesign.house_rules.places import Chart, chart_of, figures_on, is_under, row_of
from afvdesign.rules.charts import PRINTED
from afvdesign.rules.charts.figures import Figure, figures
from afvdesign.rules.charts.file import MAX_REASON_LENGTH, RuleSet
from afvdesign.rules.charts.house import MalformedRules, text_trouble
from afvdesign.rules.charts.spec import Fault, Value
from hulldown.core.forms import CreditsField, DecimalNumberField, DistanceField, WholeNumberField

WHY, WAS = "why.", "was."
_NOT_THIS_PAGE = "Not saved: the draft has been changed in another tab. Reload this page to see it."


class LineField(forms.CharField):
    """A name or a reason: one line of text."""

    def to_python(self, value: Any) -> str:
        text = " ".join((super().to_python(value) or "").split())
        if text and (trouble := text_trouble(text, self.max_length or 0)):
            raise forms.ValidationError(f"This {trouble}.")
        return text


def in_box(figure: Figure, value: Value) -> str:
    """As it would be typed. "2,500" could be read as two and a half where decimals are allowed."""
    if isinstance(value, str) or figure.spec.places:
        return str(value)
    return f"{value:+}" if value and figure.spec.low < 0 else f"{value:,}"


class MeasureField(DecimalNumberField):
    """Takes its own unit too, as copied from a book: "5.5 kg", "Cr1.2"."""

    unit = ""

    def to_python(self, value: Any) -> Decimal | None:  # type: ignore[override]
        bare = (value or "").strip().lower().removeprefix(self.unit.lower()).removesuffix(self.unit.lower())
        return super().to_python(bare or value)


def _field_for(figure: Figure) -> forms.Field:
    spec = figure.spec
    field: forms.Field
    if figure.kind == "choice":
        field = forms.ChoiceField(choices=spec.choices, required=False)
    elif figure.kind == "text":
        field = LineField(max_length=int(spec.high), required=False)
    else:
        whole = {"Cr": CreditsField, "m": DistanceField}.get(spec.unit, WholeNumberField)
        number = MeasureField if spec.places else whole
        field = number(min_value=Decimal(str(spec.low)), max_value=Decimal(str(spec.high)), required=False)
        if isinstance(field, MeasureField):
            field.unit = spec.unit
        if spec.unit == "m":
            field.widget.attrs["inputmode"] = "numeric"
    field.label = f"{figure.row}: {figure.label}" if figure.row else figure.label
    field.widget.attrs |= {
        "class": f"form-{'select' if figure.kind == 'choice' else 'control'} form-control-sm",
        "aria-label": field.label,
    }
    if figure.kind != "choice" and not figure.names_a_copy:
        field.widget.attrs["placeholder"] = in_box(figure, figure.printed)
    return field


def _as_printed(name: str) -> Value | None:
    """What a box holds with no house rules. An added weapon's hold nothing."""
    printed = figures(PRINTED).get(name)
    return "" if name.startswith(WHY) else printed.value if printed else None


class ChartForm(forms.Form):
    seen = forms.CharField(widget=forms.HiddenInput, required=False, strip=False)
    """The boxes that were not as printed when this tab last heard from the server."""

    def __init__(self, rule_set: RuleSet, chart: Chart, data: QueryDict | None = None) -> None:
        super().__init__(data, auto_id="%s", use_required_attribute=False)
        self.rule_set, self.chart = rule_set, chart
        self.figures = {figure.path: figure for figure in figures_on(rule_set.charts, chart)}
        self.reasons = self._reasons_by_row()
        for path, figure in self.figures.items():
            self.fields[path] = _field_for(figure)
        for keys in self.reasons.values():
            for key in keys:
                self.fields[WHY + key] = LineField(max_length=MAX_REASON_LENGTH, required=False)
                self.fields[WHY + key].widget.attrs["class"] = "form-control form-control-sm"
        self.stored = self._boxes(rule_set)
        self.initial = {name: self._written(name, value) for name, value in self.stored.items()}
        self.initial["seen"] = self._as_seen(self.stored)
        self.edited = rule_set
        self.held_back: set[str] = set()

    def _reasons_by_row(self) -> dict[str, list[str]]:
        """A file may also give a reason for one figure or a whole chart, which goes with its first row."""
        rows = {row_of(path): [row_of(path)] for path in self.figures}
        every_row = set(map(row_of, figures(self.rule_set.charts)))
        for key in sorted(self.rule_set.reasons.keys() - every_row):
            if path := next((path for path in self.figures if is_under(path, key)), None):
                rows[row_of(path)].append(key)
        return rows

    def _boxes(self, rule_set: RuleSet) -> dict[str, Value]:
        listed = figures(rule_set.charts)
        reasons = {WHY + key: rule_set.reasons.get(key, "") for keys in self.reasons.values() for key in keys}
        return {path: listed[path].value for path in self.figures} | reasons

    def _written(self, name: str, value: Value) -> str:
        return in_box(self.figures[name], value) if name in self.figures else str(value)

    @staticmethod
    def _as_seen(boxes: Mapping[str, Value | None]) -> str:
        return json.dumps({name: value for name, value in boxes.items() if value != _as_printed(name)})

    def _typed(self) -> dict[str, Value]:
        """An empty box is the printed figure."""
        typed = {}
        for name in self.stored:
            if name in self.data and name in self.cleaned_data:
                value = self.cleaned_data[name]
                if value in (None, "") and name in self.figures and not self.figures[name].names_a_copy:
                    value = self.figures[name].printed
                typed[name] = float(value) if isinstance(value, Decimal) else value
        return typed

    def clean(self) -> None:
        """Whatever is sound goes into `edited`, even while another row is at fault."""
        self.seen_before, changed = self._read_seen(), {}
        for name, value in self._typed().items():
            before, now = self.seen_before[name], self.stored[name]
            if value in (before, now):
                continue
            if now == before:
                changed[name] = value
            else:
                theirs = self._written(name, now)
                self.add_error(name, f"This has just been made “{theirs}” elsewhere. Enter that, or reload.")
        reasons = {name.removeprefix(WHY): str(why) for name, why in changed.items() if name.startswith(WHY)}
        values = {name: value for name, value in changed.items() if name in self.figures}
        while True:
            try:
                self.edited = with_entries(self.rule_set, values, reasons)
                return
            except MalformedRules as refusal:
                rows = {row_of(self._put_at_its_box(fault, list(values))) for fault in refusal.faults}
            at_fault = [name for name in values if row_of(name) in rows] or list(values)
            self.held_back.update(at_fault)
            values = {name: value for name, value in values.items() if name not in at_fault}

    def _read_seen(self) -> dict[str, Value | None]:
        seen = None
        with suppress(ValueError, RecursionError):
            seen = json.loads(self.cleaned_data.get("seen", ""))
        # A weapon that this tab shows may have been removed.
        if not isinstance(seen, dict) or any(
            name not in self.stored for name in seen if not name.startswith(WHY)
        ):
            raise forms.ValidationError(_NOT_THIS_PAGE)
        return {name: seen.get(name, _as_printed(name)) for name in self.stored}

    def _put_at_its_box(self, fault: Fault, changed: list[str]) -> str:
        """Or, if that is on another chart, at a box that brought it about. Gives the box's name."""
        box, trouble = fault
        message = f"This {trouble}."
        if box not in self.figures:
            charts = self.rule_set.charts
            figure, chart = figures(charts)[box], chart_of(charts, box)
            message = f"First go to “{chart.title}”. There, {figure.row}, {figure.label} {trouble}."
            # Nearly always a suspension or a size that now takes in a hull with no speeds.
            keys = set(box.split("."))
            box = max(changed, key=lambda name: (name.endswith("max_tons"), len(keys & set(name.split(".")))))
        if box not in self.errors:
            self.add_error(box, message)
        return box

    def note_on(self, figure: Figure) -> str:
        """What stands beside a changed figure."""
        if figure.value == figure.printed or figure.names_a_copy:
            return ""
        written = (
            figure.in_words(figure.printed) if figure.kind == "choice" else in_box(figure, figure.printed)
        )
        return f"{figure.standing} {written}"

    def corrections(self) -> dict[str, str]:
        """For the page, once `edited` is kept: the notes, and any box that has changed by another hand."""
        if self.non_field_errors():
            return {}
        boxes, listed = self._boxes(self.edited), figures(self.edited.charts)
        taken = {name: value for name, value in self._typed().items() if name not in self.held_back}
        behind = {name: self._written(name, boxes[name]) for name in taken if taken[name] != boxes[name]}
        notes = {WAS + path: self.note_on(listed[path]) for path in self.figures}
        seen = self.seen_before | {name: boxes[name] for name in taken}
        return behind | notes | {"seen": self._as_seen(seen)}
