"""One side of an abstract battle, as a form."""

from dataclasses import asdict
from typing import Any

from django import forms
from django.http import HttpRequest, QueryDict

from afvdesign.house_rules.choosing import RuleSetField
from afvdesign.rules.charts import PRINTED
from afvdesign.rules.charts.abstract_battle import SIZE_NAMES
from afvdesign.rules.charts.terms import MAX_COMPUTER
from combat.battles.setup.fields import number_field, switch, text_field
from combat.rosters.pages.forms import MAX_SKILL, MAX_TECH_LEVEL
from combat.rosters.unit import Unit
from combat.rules.campaign.abstract import PERSONAL_ARMOR, Armored, Infantry, force_of
from combat.rules.campaign.abstract_rounds import Combatant, Posture
from combat.rules.morale import PRESERVATION_PERCENT

SITUATIONS: dict[str, tuple[str, Posture, Posture]] = {
    "firefight": ("Firefight", "firing", "firing"),
    "a_attacks": ("Side A attacks", "attacking", "firing"),
    "b_attacks": ("Side B attacks", "firing", "attacking"),
    "a_surprised": ("Side A is surprised", "surprised", "firing"),
    "b_surprised": ("Side B is surprised", "firing", "surprised"),
}
_SHARED = ("strength", "tech_level", "tactics", "armament")
_ONLY = {
    "armor": ("category", "computer", "mines", "anti_laser"),
    "infantry": ("personal_armor", "anti_tank_percent"),
}
_USUAL = {
    "kind": "armor",
    "strength": 12,
    "tech_level": 9,
    "tactics": 1,
    "armament": "projectile",
    "category": "light_medium",
    "computer": 2,
    "personal_armor": "cloth",
    "anti_tank_percent": 10,
    "preservation": PRESERVATION_PERCENT,
}
OPENING = {
    "a": _USUAL | {"name": "Red"},
    "b": _USUAL | {"name": "Blue", "kind": "infantry", "strength": 452, "anti_tank_percent": 20},
}


class SideForm(forms.Form):
    name = text_field("Name", 60, required=False)
    kind = forms.ChoiceField(label="Arm", choices=[("armor", "Armor"), ("infantry", "Infantry")])
    strength = number_field("Vehicles or men", 1, 100_000)
    size = forms.ChoiceField(choices=[("", "By strength"), *SIZE_NAMES.items()], required=False)
    tech_level = number_field("Tech level", 0, MAX_TECH_LEVEL)
    tactics = number_field("Leader's Tactics", 0, MAX_SKILL, required=False)
    armament = forms.ChoiceField(
        label="Main weapons",
        choices=[("projectile", "Projectiles"), ("laser", "Lasers"), ("energy", "Plasma, fusion")],
    )
    category = forms.ChoiceField(
        label="Vehicle size", choices=[(key, each.name) for key, each in PRINTED.categories.items()]
    )
    computer = number_field("Computer", 0, MAX_COMPUTER, required=False)
    mines = switch("Directional mines")
    anti_laser = switch("Ablative armor, aerosol or paint")
    personal_armor = forms.ChoiceField(choices=[(key, each.name) for key, each in PERSONAL_ARMOR.items()])
    anti_tank_percent = number_field("Anti-tank men (%)", 0, 100, required=False)
    preservation = number_field("Preservation (%)", 1, 100)
    referee_dm = number_field("Referee's DM", -30, 30, required=False)

    def clean(self) -> None:
        """The other arm's fields are out of sight, so they cannot be wrong."""
        for name in _ONLY["armor" if self.cleaned_data.get("kind") == "infantry" else "infantry"]:
            self.errors.pop(name, None)

    def combatant(self, posture: Posture) -> Combatant:
        given = self.cleaned_data
        figures = {name: 0 if given[name] is None else given[name] for name in _SHARED + _ONLY[given["kind"]]}
        arm: Any = Armored if given["kind"] == "armor" else Infantry
        return Combatant(
            given["name"] or f"Side {str(self.prefix).upper()}",
            arm(size=given["size"] or None, **figures),
            posture,
            given["preservation"],
            given["referee_dm"] or 0,
        )


class RulesForm(forms.Form):
    def __init__(self, request: HttpRequest, data: QueryDict) -> None:
        """Where there is a choice, it is written into `data`, so that the page's address keeps it."""
        super().__init__(data)
        self.fields["rules"] = self.field = RuleSetField(request)
        if self.field.has_choice:
            data.setdefault("rules", self.field.initial)


def figures_of(unit: Unit) -> dict[str, Any]:
    """For a unit that has vehicles fit to fight."""
    force = force_of([unit.design_of(vehicle) for vehicle in unit.fit], unit.staff.tactics)
    return asdict(force) | {"name": unit.name, "kind": "armor"}
