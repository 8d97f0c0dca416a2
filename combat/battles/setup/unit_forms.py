"""The forms that add vehicles and infantry to a set-up, and what every form of the workbench shares."""

from typing import Any, Self, get_args

from django import forms

from afvdesign.library.picker import VehicleField, offer_vehicles
from afvdesign.rules.charts import PRINTED
from afvdesign.rules.charts.terms import MAX_TECH_LEVEL, MIN_TECH_LEVEL
from combat.battles.setup.fields import (
    NameSelect,
    number_field,
    rating_from,
    roll_rating_switch,
    switch,
    text_field,
)
from combat.engine.model import drafting, forces, kinds
from combat.engine.model.basics import MAX_RATING, MAX_UNITS, SIDES
from combat.engine.model.setup import Setup
from combat.engine.model.sheets import Screen, Sheet
from combat.rules.armory import weapon_name
from combat.rules.artillery import infantry
from combat.rules.profile import ASPECTS
from hulldown.core.models import Member


def tech_level_field() -> forms.Field:
    return number_field("Tech level", MIN_TECH_LEVEL, MAX_TECH_LEVEL, initial=8)


class ToolForm(forms.Form):
    """`subject` is the id of the side, formation or battery that it is about, if any."""

    prefix = "edit"
    # The subject's name, for the heading.
    about = ""
    # Fields that are folded away until they are wanted.
    folded: tuple[str, ...] = ()

    def __init__(self, setup: Setup, member: Member, subject: str, data: Any = None) -> None:
        super().__init__(data)
        self.setup, self.member, self.subject = setup, member, subject
        offer_vehicles(self, member, setup.charts)

    def offer(self, field: str, choices: list[Any]) -> None:
        self.fields[field].choices = choices  # type: ignore[attr-defined]

    def main_fields(self) -> list[forms.BoundField]:
        return [field for field in self.visible_fields() if field.name not in self.folded]

    def more_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.folded]

    def applied_to(self, setup: Setup) -> Setup:
        raise NotImplementedError


class AddingForm(ToolForm):
    """So many of one kind of unit: first what they are, and then whose."""

    prefix = "add"
    whose: tuple[str, ...] = ()

    def sheet(self) -> Sheet:
        raise NotImplementedError

    def number(self) -> int:
        count: int = self.cleaned_data["count"]
        return count

    def main_fields(self) -> list[forms.BoundField]:
        return [field for field in super().main_fields() if field.name not in self.whose]

    def whose_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.whose]

    def as_drawn(self) -> Self:
        """As it would be sent with nothing changed."""
        values = {field.html_name: field.value() for field in self if field.value() is not None}
        return type(self)(self.setup, self.member, self.subject, values)

    def worth_keeping(self) -> dict[str, Any]:
        """The next platoon is often like the last, but for its names."""
        return {name: value for name, value in self.cleaned_data.items() if name not in ("name", "labels")}


class UnitsForm(AddingForm):
    """For the table, as a new platoon or for one that exists."""

    count = number_field("How many", 1, MAX_UNITS, initial=4)
    platoon = forms.ChoiceField(
        label="For",
        widget=NameSelect,
        error_messages={"invalid_choice": "That platoon has been removed. Choose another."},
    )
    name = text_field("Platoon’s name", required=False)
    labels = text_field("Labels", 4000, required=False, help_text="“11” counts on, or use commas.")
    rating = number_field("Efficiency rating", 0, MAX_RATING, initial=7)
    roll_rating = roll_rating_switch()
    whose = ("count", "platoon", "name", "labels", "rating", "roll_rating")

    def __init__(self, setup: Setup, member: Member, subject: str, data: Any = None) -> None:
        super().__init__(setup, member, subject, data)
        platoons = [(each.id, each.name) for each in setup.formations if each.echelon == "platoon"]
        new = ("A new platoon of", [(side, setup.side_name(side)) for side in SIDES])
        self.offer("platoon", [new, ("More for", platoons)] if platoons else [new])
        # The side that has nothing yet is the likelier one to add to.
        if empty := [side for side in SIDES if not setup.forces[side]]:
            self.initial["platoon"] = empty[0]
        self.fields["platoon"].initial = SIDES[0]

    def described(self, kind: type[kinds.StatLine | kinds.Infantry | kinds.Truck], **figures: Any) -> Sheet:
        """The fields are named as the kind's are, but for `figures`."""
        values = self.cleaned_data | {"name": self.cleaned_data["kind"]} | figures
        return kind(**{name: values[name] for name in kind.__struct_fields__}).sheet(self.setup.charts)

    def applied_to(self, setup: Setup) -> Setup:
        values, sheet = self.cleaned_data, self.sheet()
        platoon = values["platoon"]
        if platoon in SIDES:
            rating = rating_from(values)
            setup, platoon = drafting.add_formation(setup, platoon, name=values["name"], rating=rating)
        labels = drafting.labels_from(values["labels"], values["count"])
        return drafting.add_units(setup, platoon, [drafting.Recruit(sheet, label) for label in labels])


class LibraryUnitsForm(UnitsForm):
    vehicle = VehicleField()

    def sheet(self) -> Sheet:
        return forces.sheet_from_design(self.cleaned_data["vehicle"].design)


class StatLineForm(UnitsForm):
    """A vehicle known only by its figures."""

    kind = text_field("Name of the type")
    tech_level = tech_level_field()
    tons = number_field("Tons", 5, 200, initial=40, help_text="Sets its size and speeds.")
    suspension = forms.ChoiceField(
        choices=[(key, row.name) for key, row in PRINTED.suspensions.items()], initial="tracks"
    )
    front = number_field("Front armor", 0, 999)
    oblique = number_field("Oblique", 0, 999, required=False)
    side = number_field("Side", 0, 999, required=False)
    rear = number_field("Rear", 0, 999, required=False)
    top = number_field("Top", 0, 999, required=False)
    weapon = forms.ChoiceField(label="Main weapon", required=False, initial="heavy_turret_gun")
    rounds = number_field("Rounds", 0, 100_000, initial=40)
    missiles = number_field("Missiles", 0, 1000, initial=0)
    computer = number_field("Computer Mk", 0, 9, initial=0)
    crew = number_field("Crew", 1, 20, initial=4)
    mine_strips = number_field("Mine strips", 0, 99, initial=0)
    discharger = forms.ChoiceField(
        choices=[(key, key.capitalize()) for key in get_args(Screen)], initial="none"
    )
    discharger_rounds = number_field("Its rounds", 0, 1000, initial=0)
    sensors = forms.MultipleChoiceField(
        required=False,
        widget=forms.CheckboxSelectMultiple,
        choices=[(key, row.name) for key, row in PRINTED.sensors.items()],
    )
    no_turret = switch("No turret")
    jammer = switch("Counter-ECM unit")
    battle_display = switch("Battle display")
    painted = switch("Reflective paint")
    folded = (
        *("crew", "mine_strips", "discharger", "discharger_rounds"),
        *("no_turret", "jammer", "battle_display", "painted", "sensors"),
    )

    def __init__(self, setup: Setup, member: Member, subject: str, data: Any = None) -> None:
        super().__init__(setup, member, subject, data)
        charts = setup.charts
        guns = [(key, weapon_name(key, charts)) for key in charts.main_weapons if key not in charts.pieces]
        self.offer("weapon", [("", "None"), *guns])

    def sheet(self) -> Sheet:
        values = self.cleaned_data
        armor = kinds.StatedArmor(*(values[aspect] for aspect in ASPECTS))
        return self.described(
            kinds.StatLine,
            armor=armor,
            weapon=values["weapon"] or None,
            turreted=not values["no_turret"],
            sensors=tuple(values["sensors"]),
        )

    def clean(self) -> None:
        suspension, tons = self.cleaned_data.get("suspension"), self.cleaned_data.get("tons")
        if suspension and tons and not forces.usual_speeds(suspension, self.setup.charts, tons):
            self.add_error("tons", "That suspension cannot carry so much.")


class InfantryForm(UnitsForm):
    kind = text_field("Kind of unit", initial="Rifle squad")
    tech_level = tech_level_field()
    men = number_field("Men in each", 1, 200, initial=infantry.SQUAD)
    kph = number_field("Speed (kph)", 5, 200, initial=infantry.WALKING_KPH)
    weapon = forms.ChoiceField(label="Anti-tank weapon", required=False)
    weapons = number_field("Weapons in each", 1, 50, initial=1)
    rounds = number_field("Rounds for them", 0, 10_000, initial=4)
    battle_armor = switch(
        "Combat or battle armor", "Sealed against white phosphorus, and plainer to a magnetoscope."
    )

    def __init__(self, setup: Setup, member: Member, subject: str, data: Any = None) -> None:
        super().__init__(setup, member, subject, data)
        carried = infantry.anti_tank(setup.charts).items()
        self.offer(
            "weapon", [("", "None"), *((key, f"{row.name} (TL{row.tech_level})") for key, row in carried)]
        )

    def sheet(self) -> Sheet:
        return self.described(kinds.Infantry, weapon=self.cleaned_data["weapon"] or None)


class SoftSkinnedForm(UnitsForm):
    kind = text_field("Kind of vehicle", initial="Truck")
    tech_level = tech_level_field()
    crew = number_field("Crew", 1, 20, initial=1)
    seats = number_field("Passengers", 0, 200, initial=infantry.SQUAD)
    suspension = forms.ChoiceField(
        choices=[(key, row.name) for key, row in PRINTED.suspensions.items()], initial="wheels"
    )
    hull = forms.ChoiceField(
        label="Against small arms",
        choices=[(key, f"{row.description} ({row.name})") for key, row in infantry.HULLS.items()],
        initial="mesh",
    )
    closed = switch("Closed body", "Its passengers cannot fire out.")

    def sheet(self) -> Sheet:
        return self.described(kinds.Truck)
