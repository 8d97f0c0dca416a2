"""The figures for the after-battle report."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from afvdesign.rules.charts.options import readings_in_force
from combat.engine.model.basics import SIDES, Side
from combat.engine.model.sheets import Harm, Sheet, Spent, Status, Store, spent_of
from combat.engine.model.state import Outcome, State
from combat.engine.player.menus import STATUSES
from combat.engine.queries.objectives import holder_of
from combat.engine.queries.ratings import rating_of, strength_and_losses
from combat.rules.morale import Echelon, Morale


class Expended(NamedTuple):
    """Ammunition of one kind. The cost is in whole credits, rounded half up."""

    name: str
    rounds: int
    cost: int


class UnitResult(NamedTuple):
    id: str
    label: str
    reference: str
    platoon: str
    sheet: Sheet
    status: Status
    # All that it carries now, with whatever it brought to the battle.
    harm: Harm
    spent: Spent
    damage: list[str]
    # The rest is for this battle only.
    expended: list[Expended]
    men_killed: int
    repair_hours: int


class FormationResult(NamedTuple):
    name: str
    echelon: Echelon
    rating: int
    # None above a platoon.
    morale: Morale | None
    strength: int
    losses: int


class SideReport(NamedTuple):
    side: Side
    name: str
    units: list[UnitResult]
    formations: list[FormationResult]
    expended: list[Expended]
    ammunition_cost: int
    knocked_out: int
    destroyed: int
    men_killed: int
    repair_hours: int
    objectives: list[str]


class Report(NamedTuple):
    name: str
    turns: int
    # None while the battle goes on.
    outcome: Outcome | None
    sides: list[SideReport]
    # Each open point, with the reading in force.
    rulings: list[tuple[str, str]]


def report(state: State, sides: tuple[Side, ...] = SIDES) -> Report:
    """While a battle with hidden movement lasts, give a player only their own side."""
    setup = state.setup
    reports = [_side(state, side, sides == SIDES) for side in sides]
    rules = [("House rules", setup.charts.name)] * (not setup.charts.is_printed) + readings_in_force(
        setup.options
    )
    return Report(setup.name, state.turn, state.outcome, reports, rules)


def kinds_of(side: SideReport) -> list[list[UnitResult]]:
    """Units with the same sheet together, the costliest kinds first."""
    kinds: dict[Sheet, list[UnitResult]] = {}
    for unit in side.units:
        kinds.setdefault(unit.sheet, []).append(unit)
    return sorted(kinds.values(), key=lambda units: -units[0].sheet.cost * len(units))


def fates_of(units: Sequence[UnitResult]) -> str:
    counts = Counter[str](unit.status for unit in units)
    words = STATUSES | {"waiting": "Never arrived"}
    return ", ".join(
        f"{counts[status]:,} {label.lower()}" for status, label in words.items() if counts[status]
    )


def _bill(used: list[tuple[Store, int]]) -> list[Expended]:
    totals: dict[tuple[str, int], int] = {}
    for store, count in used:
        totals[store.name, store.cost_tenths] = totals.get((store.name, store.cost_tenths), 0) + count
    return [
        Expended(name, count, (count * tenths + 5) // 10)
        for (name, tenths), count in totals.items()
        if count > 0
    ]


def _used(state: State, unit: str) -> list[tuple[Store, int]]:
    now, before = state.units[unit].spent, state.setup.unit[unit].spent
    stores = state.setup.sheet_of[unit].stores
    return [(store, max(spent_of(now, store.key) - spent_of(before, store.key), 0)) for store in stores]


def _unit(state: State, unit: str) -> UnitResult:
    spec, sheet, own = state.setup.unit[unit], state.setup.sheet_of[unit], state.units[unit]
    return UnitResult(
        unit,
        spec.label,
        spec.reference,
        state.setup.name_of[spec.platoon],
        sheet,
        own.status,
        own.harm,
        own.spent,
        own.harm.phrases(sheet),
        _bill(_used(state, unit)),
        max(own.harm.crew_killed - spec.harm.crew_killed, 0),
        0 if own.status == "destroyed" else max(own.harm.repair_hours - spec.harm.repair_hours, 0),
    )


def _side(state: State, side: Side, knows_all: bool) -> SideReport:
    setup = state.setup
    units = [_unit(state, unit) for unit in setup.forces[side]]
    bill = _bill(
        [item for unit in setup.forces[side] for item in _used(state, unit)] + shells_fired(state, side)
    )
    formations = [
        FormationResult(
            spec.name,
            spec.echelon,
            rating_of(state, spec.id).value,
            state.formations[spec.id].morale if spec.echelon == "platoon" else None,
            *strength_and_losses(state, spec.id),
        )
        for spec in setup.formations
        if spec.side == side
    ]
    return SideReport(
        side,
        setup.side_name(side),
        units,
        formations,
        bill,
        sum(line.cost for line in bill),
        sum(unit.status == "knocked_out" for unit in units),
        sum(unit.status == "destroyed" for unit in units),
        sum(unit.men_killed for unit in units),
        sum(unit.repair_hours for unit in units),
        [
            each.name
            for index, each in enumerate(setup.objectives)
            if knows_all and holder_of(state, index) == side
        ],
    )


def shells_fired(state: State, side: Side) -> list[tuple[Store, int]]:
    """For the after-battle bill: whatever is not counted in a unit's own stores."""
    return [
        (store, spent_of(state.battery(battery.id).spent, store.key))
        for battery in state.setup.artillery.batteries
        if battery.side == side
        for store in battery.sheet.stores
    ]
