"""The terms of a new challenge."""

from typing import Any

from django import forms
from django.http import HttpRequest

from afvdesign.house_rules.choosing import RuleSetField
from afvdesign.models import Vehicle
from combat.balance.ground import on_generated_ground
from combat.battles.post.terms import TimeLimitFields
from combat.battles.setup.fields import number_field, switch
from combat.challenges import ground
from combat.engine.log import codec
from combat.engine.model.basics import SIDES, Refused, Side
from combat.engine.model.fitting import under_rules
from combat.engine.model.setup import Setup
from combat.engine.scenarios import READY
from combat.forces.forms import USUAL_BUDGET, USUAL_TECH_LEVEL, budget_field, tech_level_field
from combat.forces.tally import Limits
from combat.maps.choices import find_map, map_choices
from combat.models.challenges import Challenge
from combat.models.maps import SavedScenario
from hulldown.core.access import member_of
from hulldown.core.formats import format_credits
from hulldown.core.models import Member

_USUAL_TURNS, _MOST_TURNS = 12, 100
_FOR_A_MAP = ("budget", "tech_level", "turns", "rules")
_GONE = "That is no longer there. Choose another."


class ChallengeForm(TimeLimitFields):
    """Once it is valid, `setup` and `limits` are what `answering.issue` takes."""

    against = forms.ChoiceField(initial=Challenge.To.CLUB.value, error_messages={"invalid_choice": _GONE})
    ground = forms.ChoiceField(label="Battle", initial="map:wells", error_messages={"invalid_choice": _GONE})
    budget = budget_field(initial=f"{USUAL_BUDGET:,}", required=False)
    tech_level = tech_level_field(initial=USUAL_TECH_LEVEL, required=False)
    own_forces = switch(
        "Bring our own forces", "Each side may spend what its force in the scenario is worth."
    )
    ranks = forms.BooleanField(
        label="Count it on the ladder",
        required=False,
        initial=True,
        help_text="If your opponent agrees. The club sees neither the battle nor your designs.",
    )
    side = forms.ChoiceField(
        label="You play", choices={"a": "Side A, which moves first", "b": "Side B"}, initial="a"
    )
    turns = number_field("Turns", 1, _MOST_TURNS, initial=_USUAL_TURNS, required=False)
    referee = forms.ModelChoiceField(
        Member.objects.none(),
        required=False,
        empty_label="None",
        help_text="Only if your opponent agrees. A referee sees both forces.",
    )

    def __init__(self, request: HttpRequest, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.member = member_of(request)
        others = Member.objects.filter(is_active=True).exclude(pk=self.member.pk)
        self.others = {str(each.pk): each for each in others}
        self.fields["referee"].queryset = others  # type: ignore[attr-defined]
        self.fields["against"].choices = [  # type: ignore[attr-defined]
            (Challenge.To.CLUB.value, "Anyone in the club"),
            (Challenge.To.GUEST.value, "A guest, by link"),
            *((key, str(each)) for key, each in self.others.items()),
        ]
        groups = [
            *(
                (title, [(f"map:{key}", f"{name} (map)") for key, name in maps])
                for title, maps in map_choices(self.member)
            ),
            (
                "Ready scenarios",
                [
                    (f"ready:{key}", f"{each.title} (TL{each.tech_level} scenario)")
                    for key, each in READY.items()
                ],
            ),
            (
                "Saved scenarios",
                [(f"saved:{pk}", name) for pk, name in SavedScenario.objects.values_list("pk", "name")],
            ),
        ]
        self.fields["ground"].choices = [group for group in groups if group[1]]  # type: ignore[attr-defined]
        self.fields["rules"] = rules = RuleSetField(request)
        self.has_rules_to_choose = rules.has_choice
        self.limits: dict[Side, Limits] = {}

    def clean(self) -> None:
        values = self.cleaned_data
        if values.get("referee") and values["referee"] == self.others.get(values.get("against", "")):
            self.add_error("referee", "A player cannot be the referee.")
        kind, _, key = values.get("ground", "").partition(":")
        try:
            if kind == "map":
                self._on_a_map(key)
            elif kind:
                # They are hidden, so nothing in them may stand in the way.
                for name in _FOR_A_MAP:
                    self.errors.pop(name, None)
                self._of_a_scenario(kind, key)
        except Refused as refusal:
            self.add_error("ground", str(refusal))

    def _on_a_map(self, key: str) -> None:
        values, found = self.cleaned_data, find_map(self.member, key)
        for name in _FOR_A_MAP:
            if name not in self.errors and not values.get(name):
                self.add_error(name, "A battle on a map needs this.")
        if found is None:
            raise Refused(_GONE)
        if self.errors:
            return
        self.setup = under_rules(ground.on_a_map(found.name, found.text, values["turns"]), values["rules"])
        self.limits = dict.fromkeys(SIDES, Limits(values["budget"], values["tech_level"]))
        usable = Vehicle.objects.visible_to(self.member).filter(
            legal=True, tech_level__lte=values["tech_level"]
        )
        cheapest = usable.order_by("cost").values_list("cost", flat=True).first()
        if self.setup.charts.is_printed and cheapest and cheapest > values["budget"]:
            self.add_error(
                "budget", f"That buys nothing. The cheapest vehicle costs {format_credits(cheapest)}."
            )

    def _of_a_scenario(self, kind: str, key: str) -> None:
        setup = ground.unrefereed(READY[key].setup(on_map=True) if kind == "ready" else _saved(key))
        self.setup, self.limits = (
            ground.emptied(setup) if self.cleaned_data.get("own_forces") else (setup, {})
        )

    def terms(self) -> dict[str, Any]:
        against = self.cleaned_data["against"]
        opponent = self.others.get(against)
        return {"opponent": opponent, "to": Challenge.To.MEMBER if opponent else against, **self.time_limit()}


def _saved(key: str) -> Setup:
    if (saved := SavedScenario.objects.filter(pk=int(key)).first()) is None:
        raise Refused(_GONE)
    setup = codec.load_setup(saved.setup)
    return setup if setup.map else on_generated_ground(setup, key)
