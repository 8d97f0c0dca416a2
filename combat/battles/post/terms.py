"""The time limit that players agree on beforehand."""

from typing import Any

from django import forms

from combat.models.battles import Battle

LIMITS = {12: "12 hours", 24: "1 day", 48: "2 days", 72: "3 days", 168: "1 week", 336: "2 weeks"}


class TimeLimitFields(forms.Form):
    """Mix it into a form. Its cleaned values go into the fields of `Battle` that have the same names."""

    time_limit_hours = forms.TypedChoiceField(
        label="Time limit",
        choices=[("", "None"), *LIMITS.items()],
        coerce=int,
        empty_value=None,
        required=False,
        help_text="For each time that play waits for you. You are reminded when a quarter of it is left.",
    )
    when_late = forms.TypedChoiceField(
        label="When it runs out",
        choices=Battle.WhenLate.choices,
        empty_value=Battle.WhenLate.COMPUTER.value,
        required=False,
    )

    def time_limit(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in ("time_limit_hours", "when_late")}


def in_words(hours: int | None, when_late: str) -> str:
    if not hours:
        return "No time limit."
    limit = LIMITS.get(hours, f"{hours} hours")
    return f"The time limit is {limit} a turn. After that, {consequence(when_late)}."


def consequence(when_late: str) -> str:
    return Battle.WhenLate(when_late).label.lower()
