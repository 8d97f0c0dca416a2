from fractions import Fraction
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from combat.rules.aids import radiation as rules
from combat.rules.aids.radiation import CAUSES, Cause, Event
from hulldown.core.access import browsing
from hulldown.core.forms import WholeNumberField
from hulldown.core.live_forms import DecimalNumberField, LiveForm, live_response

LINES = range(1, 21)
LAST_EVENT_DAY = 365


def _label(cause: Cause) -> str:
    if cause.unit == "RAD":
        return f"{cause.name}, in RADs"
    return f"{cause.name} ({cause.rads_each:,} per {cause.unit})" if cause.unit else cause.name


def _line_fields(line: int) -> dict[str, forms.Field]:
    """The first line starts as the article's example."""
    choices = [
        ("", "Nothing"),
        ("Exposure", [(key, _label(cause)) for key, cause in CAUSES.items() if cause.kind == "exposure"]),
        (
            "Cures and death",
            [(key, _label(cause)) for key, cause in CAUSES.items() if cause.kind != "exposure"],
        ),
    ]
    cause, amount = ("rads", 600) if line == 1 else (None, None)
    return {
        f"cause{line}": forms.ChoiceField(
            label=f"Event {line}", choices=choices, required=False, initial=cause
        ),
        f"day{line}": WholeNumberField(label="On day", initial=0, min_value=0, max_value=LAST_EVENT_DAY),
        f"amount{line}": DecimalNumberField(
            label="How much", required=False, initial=amount, min_value=0, max_value=100_000, decimal_places=3
        ),
    }


class RadiationForm(LiveForm):
    constitution = WholeNumberField(label="Constitution", required=False, min_value=1, max_value=100)
    size = DecimalNumberField(
        label="Size, in humans", initial=1, min_value=1, max_value=100, decimal_places=2
    )

    def lines(self) -> list[dict[str, Any]]:
        """Each line's fields. Those after the last one in use start hidden."""
        rows = [[self[f"{part}{line}"] for part in ("cause", "day", "amount")] for line in LINES]
        used = [i for i, row in enumerate(rows) if row[0].value() or any(field.errors for field in row)]
        return [{"fields": row, "hidden": i > max(used, default=0)} for i, row in enumerate(rows)]

    def clean(self) -> None:
        self.events: list[Event] = []
        for line in LINES:
            cause = CAUSES.get(self.cleaned_data.get(f"cause{line}", ""))
            if cause is None or {f"day{line}", f"amount{line}"} & set(self.errors):
                continue
            day, amount = self.cleaned_data[f"day{line}"], self.cleaned_data[f"amount{line}"]
            if not cause.unit:
                self.events.append(Event(day, cause))
            elif amount is None:
                self.add_error(f"amount{line}", f"Enter the number of {cause.unit}s.")
            elif cause.unit != "hour" and amount % 1:
                self.add_error(f"amount{line}", f"Enter a whole number of {cause.unit}s.")
            else:
                self.events.append(Event(day, cause, Fraction(amount)))


for _line in LINES:
    RadiationForm.base_fields.update(_line_fields(_line))


@browsing
@require_safe
def radiation(request: HttpRequest) -> HttpResponse:
    form = RadiationForm(request.GET)
    units = {key: cause.unit for key, cause in CAUSES.items()}
    return live_response(request, form, "combat/aids/radiation", lambda: _chart(form), units=units)


def _chart(form: RadiationForm) -> dict[str, Any]:
    size = Fraction(form.cleaned_data["size"])
    course = rules.course_of(form.events, size)
    return {
        **form.cleaned_data,
        "rules": rules,
        "events": form.events,
        "course": course,
        "days": [
            day
            for before, day in zip([None, *course.days], course.days, strict=False)
            if day.rads or day.outcomes or (before and before.rads)
        ],
        "peak": max(day.rads for day in course.days),
    }
