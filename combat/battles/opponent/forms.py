from typing import Any

from django import forms

from afvdesign.rules.charts.terms import MAX_TECH_LEVEL, MIN_TECH_LEVEL
from combat.engine.model.basics import SIDES, Side
from combat.engine.model.setup import Setup

LEVELS = {
    "recruit": "Recruit: rash, and fires at what is nearest",
    "regular": "Regular: uses cover, and weighs the odds",
    "veteran": "Veteran: patient, and knows every trick",
}


class LevelForm(forms.Form):
    level = forms.ChoiceField(
        label="The computer plays as a", choices=LEVELS, widget=forms.RadioSelect, initial="regular"
    )


class SideForm(LevelForm):
    side = forms.ChoiceField(label="You play", widget=forms.RadioSelect)
    field_order = ["side", "level"]

    def __init__(self, setup: Setup, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["side"].choices = {side: _described(setup, side) for side in SIDES}  # type: ignore[attr-defined]


def _described(setup: Setup, side: Side) -> str:
    name = setup.side_name(side)
    if setup.ambusher:
        return f"{name}: {'firing first' if side == setup.ambusher else 'taken by surprise'}"
    if setup.defender:
        return f"{name}: {'defending' if side == setup.defender else 'attacking'}"
    return name


class SurpriseForm(LevelForm):
    tech_level = forms.TypedChoiceField(
        choices={level: f"TL{level}" for level in range(MIN_TECH_LEVEL, MAX_TECH_LEVEL + 1)},
        coerce=int,
        initial=8,
    )
    size = forms.TypedChoiceField(
        choices={4: "Small: 4 vehicles a side", 7: "Medium: 7 a side", 12: "Large: 12 a side"},
        coerce=int,
        widget=forms.RadioSelect,
        initial=4,
    )
    field_order = ["tech_level", "size", "level"]


# The defender fires first and has no turrets to track with. A beginner who attacks can lose without a shot.
FIRST_GAME = {"scenario": "crossroads", "side": "b", "level": "recruit"}
