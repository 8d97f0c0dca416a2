"""Edits to a battle's set-up. Each takes a `Setup` and returns a new one, or raises `Refused`."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

from msgspec.structs import replace

from combat.engine.model.basics import ENEMY, MAX_FORMATIONS, MAX_UNITS, Refused, Side
from combat.engine.model.setup import FormationSpec, Setup, UnitSpec
from combat.engine.model.sheets import UNHARMED, Harm, Sheet, Spent
from combat.rules.morale import ECHELONS, Echelon

_TRAILING_NUMBER = re.compile(r"(.*?)([0-9]{1,6})")


@dataclass(frozen=True)
class Recruit:
    """A unit about to join a platoon. Without a label it takes its side's next one."""

    sheet: Sheet
    label: str = ""
    harm: Harm = UNHARMED
    spent: Spent = ()
    reference: str = ""


def blank_setup(name: str = "New battle") -> Setup:
    return Setup(name=name, a_name="Red", b_name="Blue", sheets={}, formations=(), units=())


def add_formation(
    setup: Setup, side: Side, echelon: Echelon = "platoon", name: str = "", **fields: Any
) -> tuple[Setup, str]:
    """The set-up with an empty formation added, and its id. `fields` are `FormationSpec`'s."""
    if len(setup.formations) >= MAX_FORMATIONS:
        raise Refused(f"A battle holds at most {MAX_FORMATIONS:,} formations.")
    taken = {formation.name for formation in setup.formations}
    names = (f"{setup.side_name(side)[:60]} {_ordinal(number)} {echelon.title()}" for number in count(1))
    formation = FormationSpec(
        id=next(_unused_ids("f", setup.formation)),
        name=name or next(name for name in names if name not in taken),
        side=side,
        echelon=echelon,
        **fields,
    )
    _check_parent(setup, formation)
    return replace(setup, formations=(*setup.formations, formation)), formation.id


def add_units(setup: Setup, platoon: str, recruits: Sequence[Recruit]) -> Setup:
    if len(setup.units) + len(recruits) > MAX_UNITS:
        raise Refused(f"A battle holds at most {MAX_UNITS} units, and this one has {len(setup.units)}.")
    side = formation_in(setup, platoon).side
    sheets, units = dict(setup.sheets), list(setup.units)
    ids = _unused_ids("u", setup.unit)
    taken = {unit.label for unit in units} | {recruit.label for recruit in recruits}
    spare_labels = (label for n in count(1) if (label := f"{setup.side_name(side)[:60]} {n}") not in taken)
    for recruit in recruits:
        key = next((key for key, sheet in sheets.items() if sheet == recruit.sheet), None)
        key = key or next(_unused_ids("s", sheets))
        sheets[key] = recruit.sheet
        units.append(
            UnitSpec(
                id=next(ids),
                label=recruit.label or next(spare_labels),
                platoon=platoon,
                sheet=key,
                harm=recruit.harm,
                spent=recruit.spent,
                reference=recruit.reference,
            )
        )
    return replace(setup, sheets=sheets, units=tuple(units))


def labels_from(typed: str, how_many: int) -> list[str]:
    """Labels as typed with commas between. If they run short, the last is counted on: 11, 12, 13."""
    labels = [label for part in typed.split(",") if (label := part.strip())]
    if not labels:
        return [""] * how_many
    if len(labels) > how_many:
        raise Refused(f"There are {len(labels)} labels for {how_many}.")
    if len(labels) < how_many and not _TRAILING_NUMBER.fullmatch(labels[-1]):
        labels[-1] += " 1"
    while len(labels) < how_many and (match := _TRAILING_NUMBER.fullmatch(labels[-1])):
        labels.append(f"{match[1]}{int(match[2]) + 1:0{len(match[2])}}")
    return labels + [""] * (how_many - len(labels))


def formation_in(setup: Setup, formation_id: str) -> FormationSpec:
    if formation_id not in setup.formation:
        raise Refused("That formation is no longer in the battle.")
    return setup.formation[formation_id]


def change_formation(setup: Setup, formation_id: str, **fields: Any) -> Setup:
    changed = replace(formation_in(setup, formation_id), **fields)
    _check_parent(setup, changed)
    return replace(setup, formations=tuple(changed if f.id == formation_id else f for f in setup.formations))


def change_units(setup: Setup, changes: Mapping[str, Mapping[str, Any]]) -> Setup:
    return replace(setup, units=tuple(replace(unit, **changes.get(unit.id, {})) for unit in setup.units))


def remove_units(setup: Setup, unit_ids: Collection[str]) -> Setup:
    units = tuple(
        replace(unit, carrier=None) if unit.carrier in unit_ids else unit
        for unit in setup.units
        if unit.id not in unit_ids
    )
    used = {unit.sheet for unit in units}
    sheets = {key: sheet for key, sheet in setup.sheets.items() if key in used}
    return pruned(replace(setup, units=units, sheets=sheets))


def remove_formation(setup: Setup, formation_id: str) -> Setup:
    """A platoon takes its units with it. The parts of a higher formation pass to its parent."""
    gone = formation_in(setup, formation_id)
    setup = remove_units(setup, {unit.id for unit in setup.units if unit.platoon == gone.id})
    formations = tuple(
        replace(formation, parent=gone.parent, headquarters=False)
        if formation.parent == gone.id
        else formation
        for formation in setup.formations
        if formation is not gone
    )
    return replace(setup, formations=formations)


def rename_side(setup: Setup, side: Side, name: str) -> Setup:
    """Labels and formations that were named after the side follow it: Red 1 becomes Zhodani 1."""
    automatic = re.compile(re.escape(setup.side_name(side)) + r"( [0-9]{1,4}(?:[a-z]{2} [A-Z][a-z]{1,8})?)")

    def renamed(old: str, owner: str) -> str:
        match = automatic.fullmatch(old)
        return name + match[1] if match and setup.side_of[owner] == side else old

    return replace(
        setup,
        formations=tuple(replace(f, name=renamed(f.name, f.id)) for f in setup.formations),
        units=tuple(replace(unit, label=renamed(unit.label, unit.id)) for unit in setup.units),
        **{f"{side}_name": name},
    )


def without(setup: Setup, kind: str, key: str) -> Setup:
    """`key` is a formation's or battery's id, an observer's "unit battery", or a zone's "side name"."""
    if kind == "formation":
        return remove_formation(setup, key)
    spec, gone = setup.artillery, (kind, key)
    kept = replace(
        spec,
        batteries=tuple(each for each in spec.batteries if ("battery", each.id) != gone),
        observers=tuple(
            each for each in spec.observers if ("observer", f"{each.unit} {each.battery}") != gone
        ),
        zones=tuple(each for each in spec.zones if ("zone", f"{each.side} {each.name}") != gone),
    )
    return pruned(replace(setup, artillery=kept))


def without_side(setup: Setup, side: Side) -> Setup:
    """Without anything of this side's, on the table or off it."""
    spec = setup.artillery
    kept = replace(
        spec,
        batteries=tuple(each for each in spec.batteries if each.side != side),
        zones=tuple(each for each in spec.zones if each.side != side),
        support={owner: support for owner, support in spec.support.items() if owner != side},
    )
    setup = remove_units(replace(setup, artillery=kept), set(setup.forces[side]))
    return replace(setup, formations=tuple(each for each in setup.formations if each.side != side))


def swap_sides(setup: Setup) -> Setup:
    """Side B becomes Side A. A surprised force stays so, and each takes the other's zone on a map."""
    situation = setup.situation
    if setup.ambusher:
        situation = "a_surprised" if setup.ambusher == "a" else "b_surprised"
    units = tuple(replace(unit, position=None, facing=None) for unit in setup.units)
    formations = tuple(replace(formation, side=ENEMY[formation.side]) for formation in setup.formations)
    return swapped(
        replace(
            setup,
            a_name=setup.b_name,
            b_name=setup.a_name,
            formations=formations,
            units=units,
            situation=situation,
            side_briefings={ENEMY[side]: text for side, text in setup.side_briefings.items()},
        )
    )


def possible_parents(setup: Setup, side: Side, echelon: Echelon) -> list[FormationSpec]:
    higher = ECHELONS[ECHELONS.index(echelon) + 1 :]
    return [
        formation for formation in setup.formations if formation.side == side and formation.echelon in higher
    ]


def order_of_battle(setup: Setup, side: Side) -> Iterator[tuple[int, FormationSpec]]:
    """A side's formations, each followed by its parts, with its depth."""

    def walk(formations: Iterable[FormationSpec], depth: int) -> Iterator[tuple[int, FormationSpec]]:
        for formation in formations:
            yield depth, formation
            yield from walk(setup.parts[formation.id], depth + 1)

    return walk((f for f in setup.formations if f.side == side and f.parent is None), 0)


def _check_parent(setup: Setup, formation: FormationSpec) -> None:
    if formation.parent is None:
        if formation.headquarters:
            raise Refused("A headquarters needs a company, battalion or brigade to command.")
    elif formation_in(setup, formation.parent) not in possible_parents(
        setup, formation.side, formation.echelon
    ):
        raise Refused(f"A {formation.echelon} can only be part of a larger formation on its own side.")


def _unused_ids(prefix: str, taken: Collection[str]) -> Iterator[str]:
    return (key for number in count(1) if (key := f"{prefix}{number}") not in taken)


def _ordinal(number: int) -> str:
    suffix = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{suffix}"


def pruned(setup: Setup) -> Setup:
    """Without the observers whose unit or battery has been removed."""
    kept = tuple(
        observer
        for observer in setup.artillery.observers
        if observer.unit in setup.unit and observer.battery in setup.batteries
    )
    return replace(setup, artillery=replace(setup.artillery, observers=kept))


def swapped(setup: Setup) -> Setup:
    """With all that is off the table given to the other side, for when the sides change places."""
    spec = setup.artillery
    changed = replace(
        spec,
        batteries=tuple(replace(battery, side=ENEMY[battery.side]) for battery in spec.batteries),
        zones=tuple(replace(zone, side=ENEMY[zone.side]) for zone in spec.zones),
        support={ENEMY[side]: support for side, support in spec.support.items()},
    )
    return replace(setup, artillery=changed)
