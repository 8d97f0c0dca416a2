"""A set-up as a scenario file, as short as a person would write it.

The file has no ids, and nothing that ties a unit to a roster.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict
from typing import Any, get_args

import msgspec

from afvdesign.rules.charts.ids import ShellId
from afvdesign.rules.charts.options import DEFAULT_OPTIONS
from afvdesign.rules.design.file import MalformedDesign, design_from_json
from combat.engine.model.basics import Refused, Side
from combat.engine.model.forces import sheet_from_design
from combat.engine.model.kinds import Infantry, TowedGun, Truck
from combat.engine.model.setup import FormationSpec, Setup, UnitSpec
from combat.engine.model.sheets import Sheet
from combat.engine.scenarios import outline as keys
from combat.engine.scenarios.muster import picked
from combat.engine.scenarios.outline import (
    Area,
    Battery,
    Force,
    Formation,
    Outline,
    Platoon,
    Sides,
    Unit,
    Watcher,
)
from combat.rules.artillery.guns import store_key
from combat.rules.artillery.infantry import ANTI_TANK

_LINE = 110


def write_scenario(setup: Setup) -> bytes:
    return (_laid_out(scenario_to_json(setup), "") + "\n").encode()


def scenario_to_json(setup: Setup) -> dict[str, Any]:
    writer = _Writer(setup.with_own_labels)
    outline = Outline(
        format=keys.FORMAT,
        hidden=None if setup.hidden == bool(setup.map) else setup.hidden,
        sides=Sides(writer.force("a"), writer.force("b")),
        map=json.loads(setup.map) if setup.map else None,
        **picked(setup, keys.SETTINGS),
    )
    written: dict[str, Any] = json.loads(msgspec.json.encode(_without_defaults(outline)))
    if "options" in written:
        written["options"] = dict(sorted(written["options"].items() - asdict(DEFAULT_OPTIONS).items()))
    return written


class _Writer:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.kinds = {key: _kind_of(sheet) for key, sheet in setup.sheets.items()}

    def force(self, side: Side) -> Force:
        setup, guns = self.setup, self.setup.artillery
        batteries = (
            Battery(
                each.name,
                each.guns,
                each.behind_m,
                each.rating,
                self._observers(each.id),
                **_kind_of(each.sheet),
            )
            for each in guns.batteries
            if each.side == side
        )
        return Force(
            setup.side_name(side),
            setup.side_briefings.get(side, ""),
            **self._parts([each for each in setup.formations if each.side == side and each.parent is None]),
            batteries=tuple(batteries),
            zones=tuple(
                Area(each.name, each.position, each.radius_m) for each in guns.zones if each.side == side
            ),
            support=guns.support.get(side),
        )

    def _parts(self, parts: Sequence[FormationSpec]) -> dict[str, Any]:
        return {
            "formations": tuple(self._formation(each) for each in parts if each.echelon != "platoon"),
            "platoons": tuple(self._platoon(each) for each in parts if each.echelon == "platoon"),
        }

    def _formation(self, spec: FormationSpec) -> Formation:
        parts = self._parts(self.setup.parts[spec.id])
        return Formation(spec.name, spec.echelon, **picked(spec, keys.FORMATION_SETTINGS), **parts)

    def _platoon(self, spec: FormationSpec) -> Platoon:
        units = [self.setup.unit[key] for key in self.setup.members[spec.id]]
        return Platoon(
            spec.name,
            units=tuple(self._unit(unit, units[0]) for unit in units),
            observers=self._observers(spec.id),
            **picked(spec, keys.PLATOON_SETTINGS),
            **(picked(units[0], keys.POSTURE) | self.kinds[units[0].sheet] if units else {}),
        )

    def _unit(self, unit: UnitSpec, first: UnitSpec) -> Unit:
        return Unit(
            unit.label,
            spent=dict(unit.spent),
            carrier=unit.carrier and self.setup.name_of[unit.carrier],
            observers=self._observers(unit.id),
            **picked(unit, keys.UNIT_SETTINGS),
            **{name: own for name, own in picked(unit, keys.POSTURE).items() if own != getattr(first, name)},
            **(self.kinds[unit.sheet] if unit.sheet != first.sheet else {}),
        )

    def _observers(self, battery: str) -> tuple[Watcher, ...]:
        observers = self.setup.artillery.observers
        return tuple(
            Watcher(self.setup.name_of[each.unit], each.skill)
            for each in observers
            if each.battery == battery
        )


def _kind_of(sheet: Sheet) -> dict[str, Any]:
    """A short description only if it gives exactly these figures again."""
    with suppress(MalformedDesign):
        if sheet.design and sheet_from_design(design_from_json(sheet.design)) == sheet:
            return {"design": sheet.design}
    for key, kind in _descriptions(sheet):
        with suppress(Refused, msgspec.ValidationError):
            if msgspec.convert(msgspec.to_builtins(kind), type(kind)).sheet() == sheet:
                return {key: kind}
    return {"sheet": sheet}


def _descriptions(sheet: Sheet) -> Iterator[tuple[str, Infantry | Truck | TowedGun]]:
    name, level, weapons = sheet.name, sheet.profile.tech_level, sheet.profile.weapons
    if sheet.kind == "infantry":
        troops = Infantry(
            name, level, sheet.crew, battle_armor=sheet.battle_armor, kph=sheet.speeds.get("road", 0)
        )
        yield "infantry", troops
        for key in ANTI_TANK if weapons else ():
            rounds = troops.rounds if weapons[0].rounds is None else weapons[0].rounds
            yield (
                "infantry",
                msgspec.structs.replace(troops, weapon=key, weapons=weapons[0].rof, rounds=rounds),
            )
    elif sheet.kind == "soft_skinned":
        drive: Any = sheet.profile.suspension
        yield (
            "truck",
            Truck(name, level, drive, sheet.crew, sheet.passengers, not sheet.open_topped, sheet.hull),
        )
    elif sheet.kind == "towed_gun" and sheet.gun:
        shells = {shell: load for shell in get_args(ShellId) if (load := sheet.load(store_key(shell)))}
        yield "gun", TowedGun(sheet.gun.piece, level, shells, sheet.gun.rocket, sheet.laser_com)


def _without_defaults(value: Any) -> Any:
    """msgspec leaves out only what is the default itself, and not what equals it."""
    if isinstance(value, tuple):
        return [*map(_without_defaults, value)]
    if not isinstance(value, msgspec.Struct):
        return value
    return {
        field.name: _without_defaults(item)
        for field in msgspec.structs.fields(value)
        if (item := getattr(value, field.name)) != field.default
        and (item or field.default_factory is msgspec.NODEFAULT)
    }


def _laid_out(value: Any, indent: str) -> str:
    """On one line wherever that fits, and always for a list of numbers or points."""
    line = json.dumps(value, ensure_ascii=False)
    if len(indent + line) <= _LINE or not isinstance(value, dict | list) or '"' not in line:
        return line
    deeper = indent + "  "
    if isinstance(value, list):
        items = [_laid_out(item, deeper) for item in value]
    else:
        items = [
            f"{json.dumps(key, ensure_ascii=False)}: {_laid_out(item, deeper)}" for key, item in value.items()
        ]
    return f"{line[0]}\n{deeper}" + f",\n{deeper}".join(items) + f"\n{indent}{line[-1]}"
