"""The set-up of a duel, for the match-up and the quick exchange."""

from dataclasses import replace
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django import forms
from django.http import HttpRequest

from afvdesign.house_rules.choosing import FootingField
from afvdesign.library.picker import VehicleField
from afvdesign.models.library import Visibility
from afvdesign.rules.design import Design
from afvdesign.rules.design.house import armor_mark
from afvdesign.rules.design.link import to_token
from combat.odds import private_designs
from combat.odds.conditions import MAX_MOVE_M, MAX_SPEED_KPH, Conditions, fighter_of
from combat.odds.forms import (
    ASPECT_CHOICES,
    DesignLinkField,
    LabForm,
    built_in_id,
    choice_field,
    range_field,
)
from combat.rules.fire.duel import Duel, Fighter
from combat.rules.odds.footing import all_under, as_made
from hulldown.core.forms import DistanceField, WholeNumberField

SIDES = {"first": "Fires first", "second": "Replies"}
_EXAMPLES = {"first": "m1-abrams", "second": "kiyoshi"}
USUAL_WEAPON = ("", "Main weapon")


def _condition_fields(side: str) -> dict[str, forms.Field]:
    def number(label: str, most: int) -> WholeNumberField:
        return WholeNumberField(label=label, min_value=0, max_value=most, required=False)

    def tick(label: str) -> forms.BooleanField:
        return forms.BooleanField(label=label, required=False)

    fields = {
        "weapon": forms.CharField(
            label="Weapon", required=False, widget=forms.Select(choices=[USUAL_WEAPON])
        ),
        "speed_kph": number("Speed (kph)", MAX_SPEED_KPH),
        "moved_in_view_m": DistanceField(
            label="Moved in view (m)", min_value=0, max_value=MAX_MOVE_M, required=False
        ),
        "altitude": choice_field(
            "Altitude", {"grounded": "On the ground", "noe": "Nap of the earth", "high": "Cruising"}
        ),
        "pop_up": choice_field("Pop-up", {"none": "None", "up": "Up", "up_and_down": "Up and down"}),
        "mine_strips": number("Mine strips fired", 1_000),
        "hull_down": tick("Hull down"),
        "aerosol": tick("Aerosol sprayed"),
        "jammer_off": tick("Jammer off"),
    }
    return fields | ({"lost_sighting": tick("Lost sight of its target")} if side == "first" else {})


_CONDITIONS = {side: tuple(_condition_fields(side)) for side in SIDES}


class SideFields(NamedTuple):
    vehicle: forms.BoundField
    link: forms.BoundField
    aspect: forms.BoundField
    conditions: list[forms.BoundField]
    has_conditions: bool


class DuelForm(LabForm):
    """A side is a library vehicle or a designer's link. When valid with both chosen, it sets `duel`."""

    range_m = range_field()
    rules_field_class = FootingField

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request, request.GET)
        self.duel: Duel | None = None
        self.designs: dict[str, Design] = {}
        self.footing = as_made([])
        self.private_sides: list[str] = []
        for side, example in _EXAMPLES.items():
            if self.data.get(f"{side}_design", "").strip():
                self.data[side] = ""
            elif side not in self.data:
                self.data[side] = built_in_id(request, example)
        self.full_clean()

    @property
    def sides(self) -> list[SideFields]:
        changed = self.changes
        return [
            SideFields(
                self[side],
                self[f"{side}_design"],
                self[f"{side}_aspect"],
                [self[f"{side}_{name}"] for name in names],
                any(f"{side}_{name}" in changed for name in (*names, "design")),
            )
            for side, names in _CONDITIONS.items()
        ]

    def clean(self) -> None:
        made = {side: design for side in SIDES if (design := self._design(side))}
        chosen, designs = self.cleaned_data.get("rules"), list(made.values())
        self.footing = all_under(chosen, designs) if chosen else as_made(designs)
        self.designs, charts = dict(zip(made, self.footing.designs, strict=True)), self.footing.charts
        first, second = (self._fighter(side) for side in SIDES)
        if first and second and not self.errors:
            if first.profile.name == second.profile.name:
                first, second = _numbered(first, 1), _numbered(second, 2)
            self.duel = Duel(first, second, self.cleaned_data["range_m"], self.options_under(charts), charts)

    @property
    def set_up(self) -> dict[str, str]:
        """For an address. An empty side is named, or it would be the example."""
        changed = self.changes
        return {side: "" for side in SIDES if f"{side}_design" not in changed} | changed

    @property
    def house_armor(self) -> list[bool]:
        """For each side's fire, whether its target's armor rests on a house figure."""
        return [bool(armor_mark(self.designs[side])) for side in reversed(SIDES)]

    def query(self) -> str:
        return urlencode(self.set_up)

    def shared_query(self, *, with_private: bool) -> str:
        """With the designs themselves, so that it works for anyone and outlives changes to the library."""
        carried = [side for side in SIDES if with_private or side not in self.private_sides]
        query = {name: value for name, value in self.set_up.items() if name not in carried}
        if (
            "rules" in query
            and len(carried) == len(SIDES)
            and as_made(self.footing.designs).charts == self.footing.charts
        ):
            # The designs carry the rules with them, to those who may not open this club's rule sets.
            query["rules"] = FootingField.AS_MADE
        return urlencode(query | {f"{side}_design": to_token(self.designs[side]) for side in carried})

    def swapped_query(self) -> str:
        def swapped(name: str) -> str:
            side, _, _ = name.partition("_")
            return {"first": "second", "second": "first"}.get(side, side) + name.removeprefix(side)

        pairs = ((swapped(name), value) for name, value in self.set_up.items())
        return urlencode({name: value for name, value in pairs if name in self.fields})

    def _design(self, side: str) -> Design | None:
        link = f"{side}_design"
        design: Design | None = self.cleaned_data.get(link)
        if design:
            is_handle = private_designs.is_handle(self.data.get(link, "").strip())
            if is_handle or private_designs.is_own_private(self.request, design):
                self.data[link] = private_designs.hold(self.request, design)
                self.private_sides.append(side)
        elif vehicle := self.cleaned_data.get(side):
            design = vehicle.design
            if vehicle.visibility == Visibility.PRIVATE:
                self.private_sides.append(side)
        return design

    def _fighter(self, side: str) -> Fighter | None:
        cleaned, design = self.cleaned_data, self.designs.get(side)
        given: dict[str, Any] = {
            name: value for name in _CONDITIONS[side] if (value := cleaned.get(f"{side}_{name}"))
        }
        weapon, jamming = given.pop("weapon", None), not given.pop("jammer_off", False)
        if not design:
            self._offer_weapons(side, {}, weapon)
            return None
        aspect = cleaned.get(f"{side}_aspect", "front")
        fighter, problems = fighter_of(design, aspect, Conditions(jamming=jamming, **given))
        offered = {gun.key: gun.name for gun in fighter.profile.weapons}
        self._offer_weapons(side, offered, weapon)
        if weapon and weapon not in offered:
            problems["weapon"] = "it has no such weapon, so choose another"
        for name, problem in problems.items():
            self.add_error(f"{side}_{name}" if name else side, f"{design.name}: {problem}.")
        return fighter._replace(weapon=weapon)

    def _offer_weapons(self, side: str, offered: dict[str, str], chosen: str | None) -> None:
        """A weapon chosen for another vehicle stays chosen until the user says otherwise."""
        lacking = [(chosen, "One that it lacks")] if chosen and chosen not in offered else []
        self.fields[f"{side}_weapon"].widget.choices = [USUAL_WEAPON, *offered.items(), *lacking]


for _side, _label in SIDES.items():
    DuelForm.base_fields.update(
        {
            _side: VehicleField(label=_label, required=False, empty_label="Choose one, or paste a link"),
            f"{_side}_design": DesignLinkField(label="Designer link", required=False),
            f"{_side}_aspect": choice_field("Showing its", ASPECT_CHOICES),
            **{f"{_side}_{name}": field for name, field in _condition_fields(_side).items()},
        }
    )


def _numbered(fighter: Fighter, number: int) -> Fighter:
    return fighter._replace(profile=replace(fighter.profile, name=f"{fighter.profile.name} #{number}"))
