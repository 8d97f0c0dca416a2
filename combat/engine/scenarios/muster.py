"""Turns a scenario file's sides into a set-up's forces, and remembers which field each record came from."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count
from typing import Any, get_args

import msgspec

from afvdesign.rules.charts import PRINTED, Charts
from afvdesign.rules.charts.file import charts_from_json, charts_to_json
from afvdesign.rules.charts.house import MalformedRules
from afvdesign.rules.charts.ids import SensorId, SuspensionId
from afvdesign.rules.charts.terms import MAX_TECH_LEVEL, MIN_TECH_LEVEL
from afvdesign.rules.design.file import MalformedDesign, design_from_json
from combat.engine.model.artillery import (
    MAX_BATTERIES,
    MAX_ZONES,
    ArtillerySetup,
    Observer,
    OffTableBattery,
    Zone,
)
from combat.engine.model.basics import MAX_FORMATIONS, MAX_UNITS, SIDES, Refused, Side
from combat.engine.model.forces import Forces, sheet_from_design
from combat.engine.model.rule_sets import rules_text
from combat.engine.model.setup import Setup
from combat.engine.model.sheets import MAX_COST_TENTHS, Sheet
from combat.engine.queries.setup_checks import Fault, is_sound, is_sound_gun
from combat.engine.scenarios import outline as keys
from combat.engine.scenarios.outline import Force, Formation, OfAKind, Outline, Platoon, Unit, Watcher
from hulldown.core.files import FileRefused

SIDE_NAMES: dict[Side, str] = {"a": "Red", "b": "Blue"}
_KINDS = OfAKind.__struct_fields__
_NO_KIND = f"It needs one of {', '.join(_KINDS)}."
_LARGEST_FIGURE, _LONGEST_NAME = 10**8, 200


def refusal(field: str, sentence: str) -> FileRefused:
    return FileRefused(f"{field}: {sentence}" if field else sentence)


def picked(record: object, names: Sequence[str]) -> dict[str, Any]:
    return {name: getattr(record, name) for name in names}


def rules_of(outline: Outline) -> Charts:
    if outline.rules is not None:
        try:
            return charts_from_json(outline.rules)
        except MalformedRules as error:
            inner, trouble = error.faults[0]
            raise refusal(f"rules.{inner}".rstrip("."), f"It {trouble}.") from None
    designs = (each.design for each in _kinds_in(outline) if each.design and each.design.get("rules"))
    carried = {json.dumps(design["rules"], sort_keys=True): design["rules"] for design in designs}
    # If it is malformed, that is said at its design.
    with suppress(MalformedRules):
        if len(carried) == 1:
            return charts_from_json(*carried.values())
    return PRINTED


def _kinds_in(outline: Outline) -> Iterator[OfAKind]:
    for force in (outline.sides.a, outline.sides.b):
        yield from force.batteries
        for platoon in _platoons_in(force):
            yield from (platoon, *(platoon.units or ()))


class Muster:
    """Its methods raise FileRefused."""

    def __init__(self, outline: Outline, charts: Charts, most_units: int) -> None:
        self._outline, self._charts, self._forces = outline, charts, Forces()
        self._sides: dict[Side, Force] = {"a": outline.sides.a, "b": outline.sides.b}
        self._names = {
            side: (force.name or "").strip() or SIDE_NAMES[side] for side, force in self._sides.items()
        }
        self._designs: dict[str, Sheet] = {}
        self._fields: dict[object, str] = {side: f"sides.{side}" for side in SIDES}
        self._watchers: list[tuple[str, str, Sequence[Watcher]]] = []
        self._carriers: dict[str, str] = {}
        platoons = [platoon for force in self._sides.values() for platoon in _platoons_in(force)]
        self._check_size(sum(platoon.count or len(platoon.units or ()) for platoon in platoons), most_units)
        self._taken = {_folded(unit.label) for platoon in platoons for unit in platoon.units or ()}

    def setup(self, map_json: str) -> Setup:
        outline, forces = self._outline, self._forces
        for side, force in self._sides.items():
            self._add_parts(side, force, None, f"sides.{side}")
        by_label = {_folded(unit.label): unit.id for unit in forces.units}
        for place, unit in enumerate(forces.units):
            if (label := self._carriers.get(unit.id)) is not None:
                carrier = _labelled(by_label, label, f"{self._fields[unit.id]}.carrier")
                forces.units[place] = msgspec.structs.replace(unit, carrier=carrier)
        self._fields |= {each: f"objectives[{place}]" for place, each in enumerate(outline.objectives)}
        return forces.setup(
            a_name=self._names["a"],
            b_name=self._names["b"],
            side_briefings={side: force.briefing for side, force in self._sides.items() if force.briefing},
            map=map_json,
            rules=rules_text(self._charts),
            hidden=bool(map_json) if outline.hidden is None else outline.hidden,
            artillery=self._artillery(by_label),
            **picked(outline, keys.SETTINGS),
        )

    def field_of(self, fault: Fault) -> str:
        record = self._fields.get(getattr(fault.about, "id", fault.about), "")
        return ".".join(filter(None, (record, fault.field)))

    def _check_size(self, units: int, most_units: int) -> None:
        sides = self._sides.values()
        for what, number, most in (
            ("units", units, min(most_units, MAX_UNITS)),
            ("formations", sum(map(_formations_in, sides)), MAX_FORMATIONS),
            ("batteries off the table", sum(len(force.batteries) for force in sides), MAX_BATTERIES),
            ("zones", sum(len(force.zones) for force in sides), MAX_ZONES),
        ):
            if number > most:
                raise refusal("sides", f"There are {number:,} {what}, and the limit is {most:,}.")

    def _add_parts(self, side: Side, whole: Force | Formation, parent: str | None, field: str) -> None:
        for place, part in enumerate(whole.formations):
            here = f"{field}.formations[{place}]"
            if part.echelon == "platoon":
                raise refusal(f"{here}.echelon", "A platoon is listed under platoons.")
            settings = picked(part, keys.FORMATION_SETTINGS)
            key = self._forces.formation(side, part.name, part.echelon, parent=parent, **settings)
            self._fields[key] = here
            self._add_parts(side, part, key, here)
        for place, platoon in enumerate(whole.platoons):
            self._add_platoon(side, platoon, parent, f"{field}.platoons[{place}]")

    def _add_platoon(self, side: Side, platoon: Platoon, parent: str | None, field: str) -> None:
        if platoon.count is None and platoon.units is None:
            raise refusal(f"{field}.count", "Say how many there are, or list them as units.")
        if platoon.count and platoon.units is not None and platoon.count != len(platoon.units):
            raise refusal(f"{field}.count", f"It is {platoon.count}, but units lists {len(platoon.units)}.")
        number = 1 + sum(each.side == side and each.echelon == "platoon" for each in self._forces.formations)
        name = platoon.name or f"{self._names[side][:60]} Platoon {number}"
        key = self._forces.formation(side, name, parent=parent, **picked(platoon, keys.PLATOON_SETTINGS))
        self._fields[key], usual = field, self._sheet(platoon, field)
        self._watchers.append((key, field, platoon.observers))
        for place, unit in enumerate(platoon.units or [Unit()] * (platoon.count or 0)):
            here = f"{field}.units[{place}]" if platoon.units else field
            if (sheet := self._sheet(unit, here) or usual) is None:
                raise refusal(here, _NO_KIND)
            own = {name: value for name, value in picked(unit, keys.POSTURE).items() if value is not None}
            settings = picked(platoon, keys.POSTURE) | own | picked(unit, keys.UNIT_SETTINGS)
            label = unit.label or self._spare_label(side)
            added = self._forces.unit(key, sheet, label, spent=tuple(sorted(unit.spent.items())), **settings)
            self._fields[added] = here
            self._watchers.append((added, here, unit.observers))
            if unit.carrier is not None:
                self._carriers[added] = unit.carrier

    def _spare_label(self, side: Side) -> str:
        labels = (f"{self._names[side][:60]} {number}" for number in count(1))
        label = next(each for each in labels if _folded(each) not in self._taken)
        self._taken.add(_folded(label))
        return label

    def _sheet(self, described: OfAKind, field: str) -> Sheet | None:
        given = {key: kind for key, kind in picked(described, _KINDS).items() if kind is not None}
        if len(given) > 1:
            raise refusal(field, f"It can have only one of {' and '.join(given)}.")
        if not given:
            return None
        ((key, kind),) = given.items()
        field = f"{field}.{key}"
        try:
            sheet = (
                self._designed(kind)
                if key == "design"
                else _checked(kind)
                if key == "sheet"
                else kind.sheet(self._charts)
            )
        except MalformedDesign as error:
            inner, trouble = error.faults[0]
            raise refusal(f"{field}.{inner}", f"It {trouble}{'.' * (trouble[-1] != '?')}") from None
        except Refused as reason:
            raise refusal(field, str(reason)) from None
        if not is_sound(sheet) or (sheet.gun and not is_sound_gun(sheet, self._charts)):
            raise refusal(field, "Its figures are beyond what a battle allows.")
        self._fields.setdefault(sheet, field)
        return sheet

    def _designed(self, design: dict[str, Any]) -> Sheet:
        """One that carries no rules is under the scenario's. A large force repeats a few designs."""
        if (text := json.dumps(design)) not in self._designs:
            rules = (
                {}
                if "rules" in design or self._charts.is_printed
                else {"rules": charts_to_json(self._charts)}
            )
            self._designs[text] = sheet_from_design(design_from_json(design | rules))
        return self._designs[text]

    def _artillery(self, by_label: dict[str, str]) -> ArtillerySetup:
        batteries: list[OffTableBattery] = []
        zones: list[Zone] = []
        observers: list[Observer] = []
        for side, force in self._sides.items():
            for place, each in enumerate(force.batteries):
                key, field = f"battery-{len(batteries) + 1}", f"sides.{side}.batteries[{place}]"
                sheet = self._sheet(each, field)
                if sheet is None or sheet.gun is None:
                    raise refusal(field, "It needs a gun, or a design that carries an artillery piece.")
                batteries.append(
                    OffTableBattery(key, each.name, side, sheet, each.count, each.behind_m, each.rating)
                )
                self._fields[key] = field
                self._watchers.append((key, field, each.observers))
            for place, area in enumerate(force.zones):
                zones.append(Zone(side, area.name, area.position, area.radius_m))
                self._fields[zones[-1]] = f"sides.{side}.zones[{place}]"
        for battery, field, watchers in self._watchers:
            for place, watcher in enumerate(watchers):
                here = f"{field}.observers[{place}]"
                if len(observers) == MAX_UNITS:
                    raise refusal(here, f"A battle has at most {MAX_UNITS} observers.")
                observers.append(
                    Observer(_labelled(by_label, watcher.unit, f"{here}.unit"), battery, watcher.skill)
                )
                self._fields[observers[-1]] = here
        support = {side: force.support for side, force in self._sides.items() if force.support}
        return ArtillerySetup(tuple(batteries), tuple(observers), tuple(zones), support)


def _platoons_in(whole: Force | Formation) -> Iterator[Platoon]:
    yield from whole.platoons
    for part in whole.formations:
        yield from _platoons_in(part)


def _formations_in(whole: Force | Formation) -> int:
    return len(whole.platoons) + sum(1 + _formations_in(part) for part in whole.formations)


def _folded(label: str) -> str:
    return label.strip().casefold()


def _labelled(by_label: dict[str, str], label: str, field: str) -> str:
    if _folded(label) not in by_label:
        raise refusal(field, f"No unit is labelled {label}.")
    return by_label[_folded(label)]


def _checked(sheet: Sheet) -> Sheet:
    """A sheet that is written out in full has no limits on its profile's own fields."""
    profile = sheet.profile
    if not MIN_TECH_LEVEL <= profile.tech_level <= MAX_TECH_LEVEL:
        raise Refused(f"Its tech level must be from {MIN_TECH_LEVEL} to {MAX_TECH_LEVEL}.")
    if profile.suspension not in (*get_args(SuspensionId), "foot", "towed"):
        raise Refused(f"Its suspension cannot be {profile.suspension[:40]}.")
    if unknown := [each for each in (*profile.sensors, *sheet.pod_sensors) if each not in get_args(SensorId)]:
        raise Refused(f"There is no such sensor as {unknown[0][:40]}.")
    if (
        not _is_modest(msgspec.to_builtins((profile, sheet.stores)))
        or not 0 <= sheet.cost < _LARGEST_FIGURE**2
    ):
        raise Refused("It holds a figure that is too large, or a name that is too long.")
    return sheet


def _is_modest(value: object, key: str = "") -> bool:
    if isinstance(value, dict):
        return all(map(_is_modest, value.values(), value))
    if isinstance(value, list | tuple):
        return all(map(_is_modest, value))
    if isinstance(value, str):
        return len(value) <= _LONGEST_NAME
    most = MAX_COST_TENTHS if key.endswith("cost_tenths") else _LARGEST_FIGURE
    return not isinstance(value, int) or abs(value) <= most
