"""A force's name and limits."""

from typing import Any

from django import forms

from afvdesign.rules.charts.terms import MAX_TECH_LEVEL, MIN_TECH_LEVEL
from combat.battles.setup.fields import text_field
from hulldown.core.forms import CreditsField, VersionedForm

MOST_CREDITS = 10**12
USUAL_BUDGET, USUAL_TECH_LEVEL = 3_000_000, 8


def budget_field(**options: Any) -> CreditsField:
    return CreditsField(label="Budget (Cr)", min_value=1, max_value=MOST_CREDITS, **options)


def tech_level_field(**options: Any) -> forms.TypedChoiceField:
    levels = [(str(level), f"TL{level}") for level in range(MIN_TECH_LEVEL, MAX_TECH_LEVEL + 1)]
    return forms.TypedChoiceField(label="Highest TL", choices=levels, coerce=int, **options)


class ForceForm(forms.Form):
    name = text_field("Name", 60)
    budget = budget_field(initial=f"{USUAL_BUDGET:,}")
    tech_level = tech_level_field(initial=USUAL_TECH_LEVEL)


class ChangeForceForm(VersionedForm, ForceForm):
    pass
