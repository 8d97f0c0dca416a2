"""The time limit that players agree on beforehand."""

from typing import Any, NamedTuple

from django import forms

from combat.models.battles import Battle

LIMITS = {12: "12 hours", 24: "1 day", 48: "2 days", 72: "3 days", 168: "1 week", 336: "2 weeks"}


class Limit(NamedTuple):
    hours: int
    when_late: str


# A challenge has nobody to end it, so without this the player who stayed could only concede.
ABANDONED = Limit(4 * 7 * 24, Battle.WhenLate.CLAIM)


def limit_in(battle: Battle) -> Limit | None:
    if battle.time_limit_hours:
        return Limit(battle.time_limit_hours, battle.when_late)
    return ABANDONED if battle.from_challenge else None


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


def in_words(hours: int | None, when_late: str, *, is_challenge: bool) -> str:
    if not hours and is_challenge:
        return f"No time limit, but if a turn waits four weeks, {consequence(ABANDONED.when_late)}."
    if not hours:
        return "No time limit."
    limit = LIMITS.get(hours, f"{hours} hours")
    return f"The time limit is {limit} a turn. After that, {consequence(when_late)}."


def stated_for(battle: Battle) -> str:
    return in_words(battle.time_limit_hours, battle.when_late, is_challenge=battle.from_challenge)


def consequence(when_late: str) -> str:
    return Battle.WhenLate(when_late).label.lower()
