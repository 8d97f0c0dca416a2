"""The forms that change a formation that is in the set-up already."""

from typing import Any

from django import forms
from msgspec.structs import asdict, replace

from combat.battles.setup.draft import digest
from combat.battles.setup.fields import number_field, rating_from, roll_rating_switch, switch, text_field
from combat.battles.setup.unit_forms import ToolForm
from combat.engine.model import drafting
from combat.engine.model.basics import MAX_RATING, SIDES, Side
from combat.engine.model.setup import Setup
from combat.engine.player.menus import DEFILADES, STANDING_ORDERS
from combat.rules.morale import ECHELONS, HAS_PRESERVATION_LEVEL, Echelon
from hulldown.core.forms import VersionedForm
from hulldown.core.models import Member


class HigherFormationForm(forms.Form):
    side = forms.ChoiceField(choices=[(side, side) for side in SIDES])
    echelon = forms.ChoiceField(choices=[(echelon, echelon) for echelon in ECHELONS[1:]])

    def applied_to(self, setup: Setup) -> Setup:
        """Adds it, with the side's unattached formations of lower rank as its parts."""
        side: Side = self.cleaned_data["side"]
        echelon: Echelon = self.cleaned_data["echelon"]
        lower = ECHELONS[: ECHELONS.index(echelon)]
        parts = [f.id for f in setup.formations if f.side == side and not f.parent and f.echelon in lower]
        setup, whole = drafting.add_formation(setup, side, echelon)
        for part in parts:
            setup = drafting.change_formation(setup, part, parent=whole)
        return setup


class FormationForm(VersionedForm, ToolForm):
    """One formation's place in the chain of command and, for a platoon, its units and their orders."""

    name = text_field("Name")
    parent = forms.ChoiceField(label="Part of", required=False)

    def __init__(self, setup: Setup, member: Member, subject: str, data: Any = None) -> None:
        self.formation = formation = drafting.formation_in(setup, subject)
        self.units = [unit for unit in setup.units if unit.platoon == formation.id]
        super().__init__(setup, member, subject, data)
        self.about = formation.name
        self.initial.update(asdict(formation))
        parents = drafting.possible_parents(setup, formation.side, formation.echelon)
        self.offer("parent", [("", "Nothing larger"), *((each.id, each.name) for each in parents)])
        if formation.echelon == "platoon":
            self.fields["headquarters"] = switch("As its headquarters")
            self.fields["rating"] = number_field("Efficiency rating", 0, MAX_RATING)
            self.fields["roll_rating"] = roll_rating_switch()
            self.fields["arrives_turn"] = number_field(
                "Arrives on turn", 1, 10_000, help_text="Later than 1 makes it a reinforcement."
            )
        if formation.echelon in HAS_PRESERVATION_LEVEL:
            self.fields["fights_on"] = switch(
                "Fights on past its preservation level", "Otherwise it withdraws at 40% losses."
            )
        self.own_names = [name for name in self.fields if name not in ("roll_rating", "version")]
        if self.units and not setup.map:
            first = self.units[0]
            self.fields["defilade"] = forms.ChoiceField(label="Starts", choices=DEFILADES.items())
            self.fields["cover"] = switch("Starts in cover")
            self.initial.update(cover=first.cover, defilade=first.defilade)
        self.shown_first = [name for name in self.fields if name != "version"]
        for unit in self.units:
            # Not required: a unit added in another tab is missing from this form.
            self.fields[f"label_{unit.id}"] = text_field(
                setup.sheet_of[unit.id].name, initial=unit.label, required=False
            )
            self.fields[f"remove_{unit.id}"] = switch(f"Remove {unit.label}")
        for key, order in STANDING_ORDERS.items() if self.units else ():
            self.fields[key] = forms.ChoiceField(
                label=order.label,
                choices=order.choices.items(),
                initial=getattr(self.units[0].orders, key),
                required=False,
            )

    def version(self) -> str:
        return digest(self.formation, [(unit.id, unit.label, unit.orders) for unit in self.units])

    def main_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.shown_first]

    def unit_fields(self) -> list[tuple[forms.BoundField, forms.BoundField]]:
        return [(self[f"label_{unit.id}"], self[f"remove_{unit.id}"]) for unit in self.units]

    def more_fields(self) -> list[forms.BoundField]:
        return [self[key] for key in STANDING_ORDERS if key in self.fields]

    def applied_to(self, setup: Setup) -> Setup:
        values = self.cleaned_data
        own = {name: values[name] for name in self.own_names} | {"parent": values["parent"] or None}
        if "rating" in own:
            own["rating"] = rating_from(values)
        starts = {name: values[name] for name in ("cover", "defilade") if name in self.changed_data}
        orders: dict[str, Any] = {
            key: value
            for key, order in STANDING_ORDERS.items()
            for value in order.choices
            if key in self.changed_data and str(value) == values[key]
        }
        changes = {
            unit.id: {
                "label": values[f"label_{unit.id}"] or unit.label,
                "orders": replace(unit.orders, **orders),
                **starts,
            }
            for unit in self.units
        }
        setup = drafting.change_units(drafting.change_formation(setup, self.formation.id, **own), changes)
        return drafting.remove_units(setup, {unit.id for unit in self.units if values[f"remove_{unit.id}"]})
