from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from combat.rules.aids.without_warning import FEWEST_PLAYERS, leaders, schedule
from hulldown.core.access import browsing
from hulldown.core.forms import WholeNumberField
from hulldown.core.live_forms import LiveForm, live_response

MOST_PLAYERS = 30
LONGEST_NAME = 30
_PLAYERS = range(1, MOST_PLAYERS + 1)
_KILLS = {f"{alien}-{human}": (alien, human) for alien in _PLAYERS for human in _PLAYERS}


class KillsField(forms.Field):
    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> set[tuple[int, int]]:
        return {_KILLS[key] for key in value or () if key in _KILLS}


class WithoutWarningForm(LiveForm):
    players = WholeNumberField(
        label="Players", initial=FEWEST_PLAYERS, min_value=FEWEST_PLAYERS, max_value=MOST_PLAYERS
    )
    names = forms.CharField(
        label="Names, one to a line",
        required=False,
        strip=False,
        max_length=1000,
        widget=forms.Textarea({"rows": 5}),
        help_text="More names than players adds players.",
    )
    three_attacks = forms.BooleanField(label="Stop after three attacks, however many play", required=False)
    kill = KillsField(required=False)
    drawn_in_result = ("kill",)

    def clean_names(self) -> list[str]:
        names = [name.strip() for name in self.cleaned_data["names"].splitlines() if name.strip()]
        if len(names) > MOST_PLAYERS:
            raise forms.ValidationError(f"The sheet has room for {MOST_PLAYERS} players.")
        if any(len(name) > LONGEST_NAME for name in names):
            raise forms.ValidationError(f"Keep each name to {LONGEST_NAME} letters.")
        return names


@browsing
@require_safe
def without_warning(request: HttpRequest) -> HttpResponse:
    form = WithoutWarningForm(request.GET)

    def sheet() -> dict[str, Any]:
        asked = form.cleaned_data
        players = max(asked["players"], len(asked["names"]))
        names = {number: f"Player {number}" for number in range(1, players + 1)} | dict(
            enumerate(asked["names"], 1)
        )
        rounds = schedule(players, everyone_attacks=not asked["three_attacks"])
        return {
            "rounds": rounds,
            "names": names,
            "kills": asked["kill"],
            "leaders": leaders(rounds, asked["kill"]),
        }

    return live_response(request, form, "combat/aids/without_warning", sheet)
