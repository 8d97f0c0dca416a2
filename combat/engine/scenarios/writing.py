"""A set-up as a scenario file, as short as a person would write it.

The file has no ids, and nothing that ties a unit to a roster.
"""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import msgspec

from afvdesign.rules.charts import Charts
from combat.engine.model.basics import Side
from combat.engine.model.descriptions import description_of
from combat.engine.model.fitting import design_on, why_not_fit
from combat.engine.model.forces import sheet_from_design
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

_LINE = 110
_DESCRIBED_AS = {"infantry": "infantry", "soft_skinned": "truck", "towed_gun": "gun"}


def write_scenario(setup: Setup) -> bytes:
    return (_laid_out(scenario_to_json(setup), "") + "\n").encode()


def scenario_to_json(setup: Setup) -> dict[str, Any]:
    writer = _Writer(setup.with_own_labels)
    outline = Outline(
        format=keys.FORMAT,
        hidden=None if setup.hidden == bool(setup.map) else setup.hidden,
        rules=json.loads(setup.rules) if setup.rules else None,
        sides=Sides(writer.force("a"), writer.force("b")),
        map=json.loads(setup.map) if setup.map else None,
        **picked(setup, keys.SETTINGS),
    )
    written: dict[str, Any] = json.loads(msgspec.json.encode(_without_defaults(outline)))
    if options := sorted(asdict(setup.options).items() - asdict(setup.charts.options).items()):
        written["options"] = dict(options)
    else:
        written.pop("options", None)
    return written


class _Writer:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.kinds = {key: _kind_of(sheet, setup.charts) for key, sheet in setup.sheets.items()}

    def force(self, side: Side) -> Force:
        setup, guns = self.setup, self.setup.artillery
        batteries = (
            Battery(
                each.name,
                each.guns,
                each.behind_m,
                each.rating,
                self._observers(each.id),
                **_kind_of(each.sheet, setup.charts),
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


def _kind_of(sheet: Sheet, charts: Charts) -> dict[str, Any]:
    """A short description only if it gives exactly these figures again."""
    design = design_on(sheet)
    if sheet.design and design and not why_not_fit(design, charts) and sheet_from_design(design) == sheet:
        return {"design": {key: value for key, value in sheet.design.items() if key != "rules"}}
    kind = description_of(sheet, charts) if sheet.kind in _DESCRIBED_AS else None
    return {_DESCRIBED_AS[sheet.kind]: kind} if kind else {"sheet": sheet}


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
