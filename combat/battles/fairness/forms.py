from typing import Any

from django import forms

from afvdesign.rules.charts.terms import MAX_TECH_LEVEL, MIN_TECH_LEVEL, TECH_LEVELS
from combat.engine.model.basics import ENEMY, SIDES
from combat.engine.model.setup import Setup


class OpponentForm(forms.Form):
    side = forms.ChoiceField(label="For", error_messages={"invalid_choice": "That side has nobody to face."})
    tech_level = forms.TypedChoiceField(
        label="Tech level", coerce=int, choices=[(level, f"TL{level}") for level in TECH_LEVELS]
    )

    def __init__(self, setup: Setup, data: Any = None) -> None:
        self.sides = [side for side in reversed(SIDES) if setup.forces[ENEMY[side]]]
        self.replaces = all(setup.forces.values())
        facing = setup.forces[ENEMY[self.sides[0]]] if self.sides else ()
        best = max((setup.sheet_of[unit].profile.tech_level for unit in facing), default=0)
        level = min(max(best, MIN_TECH_LEVEL), MAX_TECH_LEVEL)
        super().__init__(data, initial={"tech_level": level})
        self.fields["side"].choices = [(side, setup.side_name(side)) for side in self.sides]  # type: ignore[attr-defined]
