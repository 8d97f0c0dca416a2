"""The forms that add guns to a set-up, and give them observers, zones and transport."""

import dataclasses
from itertools import count
from typing import Any

from django import forms
from msgspec.structs import asdict, replace

from afvdesign.library.picker import VehicleField
from combat.battles.setup.draft import digest
from combat.battles.setup.fields import NameSelect, number_field, switch, text_field
from combat.battles.setup.unit_forms import AddingForm, ToolForm, UnitsForm, tech_level_field
from combat.engine.model import kinds
from combat.engine.model.artillery import (
    MAX_BATTERIES,
    MAX_GUNS,
    MAX_SKILL,
    MAX_ZONES,
    Battery,
    Observer,
    OffTableBattery,
    Support,
    Zone,
)
from combat.engine.model.basics import MAX_RANGE_M, SIDES, Refused, Side
from combat.engine.model.drafting import formation_in
from combat.engine.model.forces import sheet_from_design
from combat.engine.model.setup import Setup
from combat.engine.model.sheets import Sheet
from combat.engine.queries.setup_checks import (
    MAX_BURST_M,
    MAX_GUN_RANGE_M,
    MAX_ROF,
    overloads,
    why_no_observer,
)
from combat.rules.armory import weapon_name
from combat.rules.artillery.guns import SHELL_NAMES
from combat.rules.marks import house_rule
from hulldown.core.forms import DistanceField, VersionedForm
from hulldown.core.models import Member


def _with(setup: Setup, **fields: Any) -> Setup:
    return replace(setup, artillery=replace(setup.artillery, **fields))


class PieceFields(AddingForm):
    piece = forms.ChoiceField(initial="field_howitzer")
    tech_level = tech_level_field()
    high_explosive = number_field("HE a gun", 0, 10_000, initial=30, required=False)
    flechette = number_field("Flechette", 0, 10_000, required=False)
    icm = number_field("ICM", 0, 10_000, required=False)
    white_phosphorus = number_field("Phosphorus", 0, 10_000, required=False)
    smoke = number_field("Smoke", 0, 10_000, required=False)
    clgm = number_field("CLGM", 0, 10_000, required=False)
    anti_tank_bomblet = number_field("AT bomblet", 0, 10_000, required=False)
    rocket = switch("Rocket howitzer")
    laser_com = switch("Laser-Com unit", "From TL11, counter-battery fire needs one.")
    folded = (*(shell for shell in SHELL_NAMES if shell != "high_explosive"), "rocket", "laser_com")

    def __init__(self, setup: Setup, member: Member, subject: str, data: Any = None) -> None:
        super().__init__(setup, member, subject, data)
        charts, rockets = setup.charts, setup.charts.rockets
        self.offer(
            "piece",
            [
                (key, f"{weapon_name(key, charts)} ({row.range_m / 1000:g} km)")
                for key, row in charts.pieces.items()
            ],
        )
        km = rockets.range_m_per_tech_level / 1000
        reach = f"From TL{rockets.tech_level}. It reaches {km:g} km for each TL"
        self.fields["rocket"].help_text = f"{house_rule(reach, charts.is_house('rockets'))}."

    def sheet(self) -> Sheet:
        values = self.cleaned_data
        load = {shell: values[shell] for shell in SHELL_NAMES if values[shell]}
        return kinds.TowedGun(
            values["piece"], values["tech_level"], load, values["rocket"], values["laser_com"]
        ).sheet(self.setup.charts)


class TowedGunsForm(PieceFields, UnitsForm):
    pass


class OffTableForm(AddingForm):
    count = number_field("Guns", 1, MAX_GUNS, initial=4)
    side = forms.ChoiceField(label="For", widget=NameSelect, initial=SIDES[0])
    name = text_field("Battery’s name", required=False)
    behind_m = DistanceField(label="Behind the table", min_value=0, max_value=MAX_RANGE_M, initial=2000)
    rating = number_field("Efficiency rating", 0, 24, initial=7)
    whose = ("count", "side", "name", "behind_m", "rating")

    def __init__(self, setup: Setup, member: Member, subject: str, data: Any = None) -> None:
        super().__init__(setup, member, subject, data)
        self.offer("side", [(side, setup.side_name(side)) for side in SIDES])

    def applied_to(self, setup: Setup) -> Setup:
        values, others = self.cleaned_data, setup.artillery.batteries
        if len(others) >= MAX_BATTERIES:
            raise Refused(f"A battle has at most {MAX_BATTERIES} batteries off the table.")
        taken = {*setup.name_of, *(each.id for each in others)}
        number = next(n for n in count(1) if f"battery-{n}" not in taken)
        battery = OffTableBattery(
            f"battery-{number}",
            values["name"] or f"{setup.side_name(values['side'])[:60]} Battery {number}",
            values["side"],
            self.sheet(),
            values["count"],
            values["behind_m"],
            values["rating"],
        )
        return _with(setup, batteries=(*others, battery))


class OffTableTowedForm(PieceFields, OffTableForm):
    pass


class OffTableVehicleForm(OffTableForm):
    vehicle = VehicleField()

    def sheet(self) -> Sheet:
        sheet = sheet_from_design(self.cleaned_data["vehicle"].design)
        if sheet.gun is None:
            raise Refused(f"{sheet.name} carries no artillery piece. Design a self-propelled gun first.")
        return sheet


def _units(setup: Setup, side: Side, *wanted: str) -> list[tuple[str, str]]:
    return [
        (unit, f"{setup.name_of[unit]} ({setup.sheet_of[unit].name})")
        for unit in setup.forces[side]
        if not wanted or setup.sheet_of[unit].kind in wanted
    ]


def battery_in(setup: Setup, key: str) -> Battery:
    if key not in setup.batteries:
        raise Refused("That battery is no longer in the battle.")
    return setup.batteries[key]


def _side(key: str) -> Side:
    if key not in SIDES:
        raise Refused("Choose a side.")
    return key


class ObserverForm(ToolForm):
    unit = forms.ChoiceField(
        label="Goes with",
        error_messages={
            "required": "Add some units first.",
            "invalid_choice": "Choose a unit of its own side.",
        },
    )
    skill = number_field(
        "Skill", 0, MAX_SKILL, initial=1, help_text="Each point shifts the fire 50 m a turn."
    )

    def __init__(self, setup: Setup, member: Member, subject: str, data: Any = None) -> None:
        super().__init__(setup, member, subject, data)
        self.battery = battery_in(setup, subject)
        self.about = self.battery.name
        self.offer("unit", _units(setup, self.battery.side))

    def applied_to(self, setup: Setup) -> Setup:
        unit, battery = self.cleaned_data["unit"], self.battery
        if reason := why_no_observer(setup.sheet_of[unit], battery.tech_level):
            raise Refused(f"{setup.name_of[unit]} {reason}.")
        others = (
            each for each in setup.artillery.observers if (each.unit, each.battery) != (unit, battery.id)
        )
        return _with(setup, observers=(*others, Observer(unit, battery.id, self.cleaned_data["skill"])))


class ZoneForm(ToolForm):
    name = text_field("Name", help_text="For example, the crossroads.")

    def __init__(self, setup: Setup, member: Member, subject: str, data: Any = None) -> None:
        super().__init__(setup, member, subject, data)
        self.side = _side(subject)
        self.about = setup.side_name(self.side)

    def applied_to(self, setup: Setup) -> Setup:
        zones, name = setup.artillery.zones, self.cleaned_data["name"]
        if any((each.side, each.name) == (self.side, name) for each in zones):
            raise Refused(f"{self.about} has a zone of that name already.")
        if len(zones) >= MAX_ZONES:
            raise Refused(f"A battle starts with at most {MAX_ZONES} zones.")
        return _with(setup, zones=(*zones, Zone(self.side, name)))


class SupportForm(VersionedForm, ToolForm):
    ranging_vehicles = number_field("Ranging vehicles", 0, 99)
    directors = number_field("Directors", 0, 99)
    director_computer = number_field("Their computer Mk", 4, 9)

    def __init__(self, setup: Setup, member: Member, subject: str, data: Any = None) -> None:
        self.side = _side(subject)
        self.support = setup.artillery.support.get(self.side, Support())
        super().__init__(setup, member, subject, data)
        self.about = setup.side_name(self.side)
        self.initial.update(asdict(self.support))

    def version(self) -> str:
        return digest(self.support)

    def applied_to(self, setup: Setup) -> Setup:
        support = Support(**{name: self.cleaned_data[name] for name in self.base_fields})
        sides = setup.artillery.support | {self.side: support}
        return _with(setup, support={side: each for side, each in sides.items() if each != Support()})


class RideForm(VersionedForm, ToolForm):
    """What each squad or gun of one platoon starts in, or is hitched to."""

    def __init__(self, setup: Setup, member: Member, subject: str, data: Any = None) -> None:
        platoon = formation_in(setup, subject)
        self.riders = [
            setup.unit[unit]
            for unit in setup.members[platoon.id]
            if setup.sheet_of[unit].kind in ("infantry", "towed_gun")
        ]
        super().__init__(setup, member, subject, data)
        self.about = platoon.name
        carriers = [("", "Nothing"), *_units(setup, platoon.side, "vehicle", "soft_skinned")]
        for rider in self.riders:
            self.fields[f"carrier_{rider.id}"] = forms.ChoiceField(
                label=f"{rider.label} starts with", choices=carriers, initial=rider.carrier, required=False
            )

    def version(self) -> str:
        return digest([(rider.id, rider.carrier) for rider in self.riders])

    def applied_to(self, setup: Setup) -> Setup:
        carriers = {rider.id: self.cleaned_data[f"carrier_{rider.id}"] or None for rider in self.riders}
        units = tuple(replace(each, carrier=carriers.get(each.id, each.carrier)) for each in setup.units)
        changed = replace(setup, units=units)
        before = {fault.text for fault in overloads(setup)}
        if faults := sorted({fault.text for fault in overloads(changed)} - before):
            raise Refused(" ".join(faults))
        return changed


class FiguresForm(VersionedForm, ToolForm):
    range_m = DistanceField(label="Range", min_value=1, max_value=MAX_GUN_RANGE_M)
    rof = number_field("Rate of fire", 1, MAX_ROF)
    burst_m = DistanceField(label="HE burst radius", min_value=1, max_value=MAX_BURST_M)

    def __init__(self, setup: Setup, member: Member, subject: str, data: Any = None) -> None:
        self.battery = battery_in(setup, subject)
        super().__init__(setup, member, subject, data)
        self.about = self.battery.name
        self.initial.update(dataclasses.asdict(self.battery.gun))

    def version(self) -> str:
        return digest(self.battery.gun)

    def _changed(self, sheet: Sheet) -> Sheet:
        """Its shells fire directly at the same rate."""
        assert sheet.gun is not None
        rof = self.cleaned_data["rof"]
        weapons = tuple(
            dataclasses.replace(each, rof=rof) if each.main else each for each in sheet.profile.weapons
        )
        profile = dataclasses.replace(sheet.profile, weapons=weapons)
        figures = {name: self.cleaned_data[name] for name in self.base_fields}
        return replace(sheet, gun=dataclasses.replace(sheet.gun, **figures), profile=profile)

    def applied_to(self, setup: Setup) -> Setup:
        battery = self.battery
        if battery.off_table:
            changed = replace(battery.off_table, sheet=self._changed(battery.sheet))
            return _with(
                setup,
                batteries=tuple(changed if b.id == battery.id else b for b in setup.artillery.batteries),
            )
        # Another platoon may share its sheet, so it gets one of its own.
        spare = (key for n in count(1) if (key := f"gun-{n}") not in setup.sheets)
        keys = {key: next(spare) for key in dict.fromkeys(setup.unit[unit].sheet for unit in battery.units)}
        units = tuple(replace(u, sheet=keys[u.sheet]) if u.id in battery.units else u for u in setup.units)
        kept = setup.sheets | {new: self._changed(setup.sheets[old]) for old, new in keys.items()}
        return replace(setup, units=units, sheets={unit.sheet: kept[unit.sheet] for unit in units})
