from typing import Any

from django import forms

from combat.engine.model.basics import SIDES
from combat.engine.model.setup import Setup
from combat.engine.scenarios import READY

LEVELS = {
    "recruit": "Recruit: rash, and fires at what is nearest",
    "regular": "Regular: uses cover, and weighs the odds",
    "veteran": "Veteran: patient, and knows every trick",
}


class LevelForm(forms.Form):
    level = forms.ChoiceField(
        label="The computer plays as a", choices=LEVELS, widget=forms.RadioSelect, initial="regular"
    )


class AgainForm(LevelForm):
    side = forms.ChoiceField(label="You play", widget=forms.RadioSelect)
    field_order = ["side", "level"]

    def __init__(self, setup: Setup, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["side"].choices = {side: setup.side_name(side) for side in SIDES}  # type: ignore[attr-defined]


class PlayForm(LevelForm):
    scenario = forms.ChoiceField(
        label="Battle",
        choices={key: f"{each.title} (TL{each.tech_level}). {each.blurb}" for key, each in READY.items()},
        widget=forms.RadioSelect,
    )
    side = forms.ChoiceField(
        label="You play", choices={"a": "The attacker", "b": "The defender"}, widget=forms.RadioSelect
    )
    field_order = ["scenario", "side", "level"]


# The defender fires first and has no turrets to track with. A beginner who attacks can lose without a shot.
FIRST_GAME = {"scenario": "crossroads", "side": "b", "level": "recruit"}
