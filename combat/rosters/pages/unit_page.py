"""What a unit's page shows."""

from typing import Any, NamedTuple

from django.template.loader import render_to_string
from markupsafe import Markup

from afvdesign.rules.drawing import draw
from combat.engine.model.sheets import spent_of
from combat.models.rosters import LedgerEntry, Roster
from combat.rosters import contracts, ledger, marching, passing_time, supply, workshop
from combat.rosters.pages.forms import NeedsForm
from combat.rosters.unit import Unit, Vehicle, by_platoon
from combat.rules.campaign import upkeep

RECENT_ENTRIES = 8


class Row(NamedTuple):
    vehicle: Vehicle
    design: str
    standing: str
    # "good", "caution", "bad" or "away".
    tone: str
    damage: str
    stores: list[tuple[str, int, int]]


def row_of(unit: Unit, vehicle: Vehicle) -> Row:
    sheet = unit.sheet_of(vehicle)
    if vehicle.state == "wreck":
        return Row(vehicle, sheet.name, "Wreck", "bad", "", [])
    damage = ", ".join(["hull needs work"] * vehicle.knocked_out + vehicle.harm.phrases(sheet))
    stores = [(each.name, each.load - spent_of(vehicle.spent, each.key), each.load) for each in sheet.stores]
    return Row(vehicle, sheet.name, *_standing(unit, vehicle, bool(damage)), damage, stores)


def _platoons(unit: Unit) -> list[tuple[str, list[tuple[Row, str]]]]:
    """Each vehicle's row, with its condition. Most share theirs with many others, so each is drawn once."""
    conditions: dict[object, str] = {}

    def with_condition(row: Row) -> tuple[Row, str]:
        shown = (row.standing, row.damage, *row.stores)
        if shown not in conditions:
            conditions[shown] = render_to_string("combat/rosters/condition.html", {"row": row})
        return row, conditions[shown]

    return [
        (name, [with_condition(row_of(unit, vehicle)) for vehicle in vehicles])
        for name, vehicles in by_platoon(unit.vehicles).items()
    ]


def _drawings(unit: Unit) -> list[tuple[int, Markup]]:
    """Each design once, for its vehicles' rows to refer to."""
    examples = {vehicle.design: vehicle for vehicle in unit.vehicles}
    return [(place, Markup(draw(unit.design_of(each), labels=False))) for place, each in examples.items()]


def _standing(unit: Unit, vehicle: Vehicle, damaged: bool) -> tuple[str, str]:
    if vehicle.state == "on_order":
        return f"Due on day {vehicle.ready_day:,}", "away"
    if vehicle.state == "in_workshop":
        return f"In the workshop until day {vehicle.ready_day:,}", "away"
    if vehicle.sortie:
        return "In battle", "away"
    if vehicle.deadlined or not unit.is_crewed(vehicle):
        return "Deadlined" if vehicle.deadlined else "No crew", "bad"
    return (
        ("Damaged", "caution") if damaged else ("Ready to recover" if vehicle.recovery else "Ready", "good")
    )


def needs_context(unit: Unit, form: NeedsForm) -> dict[str, Any]:
    km, rate = form.cleaned_data["km"], form.cleaned_data["rate"]
    march = marching.march_of(unit, km) if km else None
    return {
        "march": march,
        "fuel": march and marching.fuel_text(march.fuel_kg),
        "carried": marching.fuel_text(unit.fuel_kg),
        "tows": [pair for pair in marching.tows(unit) if pair[1]],
        "obstacles": march and marching.obstacles(unit, march),
        "rate": rate,
        "hire": rate and upkeep.least_hire_price(rate),
    }


def _sorties(roster: Roster, unit: Unit) -> dict[str, list[LedgerEntry]]:
    """Battles that vehicles are away in, and those that have changed since they came back."""
    sent = ledger.entries_of(roster).filter(in_effect=True, sortie__in=unit.sorties).select_related("battle")
    latest = {
        entry.sortie: entry for entry in ledger.homecomings_of(roster).select_related("battle").reverse()
    }
    return {
        "sorties": list(sent),
        "reopened": [entry for entry in latest.values() if ledger.changed_since(entry, entry.battle)],
    }


def _repairs(unit: Unit) -> list[tuple[Vehicle, list[workshop.Job], str]]:
    towers = marching.recovery_vehicles(unit)
    return [
        (vehicle, workshop.jobs_on(unit, vehicle), workshop.fetching(unit, vehicle, towers)[0])
        for vehicle in workshop.awaiting_repair(unit)
    ]


def unit_context(roster: Roster) -> dict[str, Any]:
    unit = ledger.unit_of(roster)
    shortages, heaps = supply.shortages(unit), workshop.heaps(unit)
    entries = ledger.entries_of(roster)
    return {
        "roster": roster,
        "unit": unit,
        "fit": len(unit.fit),
        "home": roster.get_absolute_url(),
        "platoons": _platoons(unit),
        "drawings": _drawings(unit),
        "shortages": shortages,
        "resupply_bill": sum(line.cost for line in shortages),
        "crew_wanted": supply.crew_wanted(unit),
        "repairs": _repairs(unit),
        "teams": unit.staff.mechanics // upkeep.MECHANICS_IN_A_TEAM,
        "heaps": heaps,
        "recovered": sum(heap.recovered for heap in heaps),
        "wait": passing_time.days_to_wait(unit),
        "entries": entries[:RECENT_ENTRIES],
        "latest": entries.filter(in_effect=True, parent__gt=0).first(),
        "redoable": ledger.redoable(roster),
        **_sorties(roster, unit),
        "losses": contracts.losses(unit),
        "carried": marching.fuel_text(unit.fuel_kg),
    }
