"""Buying, selling and supplying a unit's vehicles. Each function returns a `Change` or raises `Refused`."""

from collections import Counter
from collections.abc import Sequence
from itertools import count, groupby, islice
from math import ceil
from typing import Literal, NamedTuple

from msgspec.structs import replace

from afvdesign.rules.charts.figures import HOUSE_MARK
from afvdesign.rules.charts.units import round_half_up
from afvdesign.rules.design import Design
from afvdesign.rules.design.house import house_pricing
from afvdesign.rules.worlds.quotes import DAYS_IN_MONTH, DOWN_PAYMENT_PERCENT, Quote
from combat.engine.model.basics import MAX_UNITS, Refused
from combat.engine.model.sheets import spent_of
from combat.rosters.contracts import leaving_unharmed
from combat.rosters.unit import HEADQUARTERS, MAX_LABEL, Change, Debt, Instalment, Unit, Vehicle
from combat.rules.armory import why_too_big
from combat.rules.campaign import finance
from combat.rules.campaign.abstract import ARMORED_SIZES
from hulldown.core.formats import format_credits
from hulldown.core.text import counted

MAX_DESIGNS = 100
_PLATOON = 4
# Keeps every sum within what a database column holds.
MAX_CREDITS = 10**14

Payment = Literal["cash", "credit", "starship", "earnings"]


class Shortage(NamedTuple):
    name: str
    rounds: int
    cost_tenths: int

    @property
    def cost(self) -> int:
        return round_half_up(self.rounds * self.cost_tenths, 10)

    @property
    def price(self) -> str:
        credits, tenths = divmod(self.cost_tenths, 10)
        return format_credits(credits) + (f".{tenths}" if tenths else "")


def buy(
    unit: Unit,
    design: Design,
    order: Quote,
    platoon: str,
    labels: Sequence[str] = (),
    *,
    from_factory: bool = False,
    payment: Payment = "cash",
    share_percent: int = 0,
) -> Change:
    """Vehicles without a label take the next free numbers. A debt is due after the terms' months."""
    if len(unit.vehicles) + order.count > MAX_UNITS:
        raise Refused(f"A unit holds at most {MAX_UNITS} vehicles, and this one has {len(unit.vehicles)}.")
    if reason := why_too_big(design):
        raise Refused(f"{design.name} cannot go into battle: {reason}.")
    if order.price > MAX_CREDITS:
        raise Refused(f"An order can cost at most {format_credits(MAX_CREDITS)}.")
    design_file = design.but(notes="").model_dump_json(exclude_defaults=True)
    designs = tuple(dict.fromkeys((*unit.designs, design_file)))
    if len(designs) > MAX_DESIGNS:
        raise Refused(f"A unit can buy at most {MAX_DESIGNS} different designs.")
    platoons = _platoons(unit, platoon, order.count)
    bought = [
        Vehicle(
            unit.vehicles_bought + place + 1,
            label,
            platoons[place * len(platoons) // order.count],
            designs.index(design_file),
            order.unit_price,
        )
        for place, label in enumerate(_labels(unit, labels, order.count))
    ]
    working = [f"{order.count:,} × {format_credits(order.unit_price)} = {format_credits(order.price)}."]
    if rules := house_pricing(design):
        working.append(f"{HOUSE_MARK} Priced under {rules}.")
    if from_factory:
        days = [unit.day + day for day in order.delivery_days]
        bought = [
            replace(new, state="on_order", ready_day=day) for new, day in zip(bought, days, strict=True)
        ]
        working.append(f"Due on day {days[0]:,}" + f", the last on day {days[-1]:,}" * (len(days) > 1) + ".")
    after = replace(
        unit,
        designs=designs,
        vehicles=(*unit.vehicles, *bought),
        vehicles_bought=unit.vehicles_bought + order.count,
    )
    name = f"{order.count:,} × {design.name}"
    if payment == "earnings":
        due_day = unit.day + order.terms.months * DAYS_IN_MONTH
        debt = Debt(name, order.balance, share_percent, due_day, tuple(vehicle.id for vehicle in bought))
        after, terms = _with_debt(after, debt)
    elif payment != "cash":
        after, terms = _with_instalments(after, order, payment)
    if payment != "cash":
        working.append(f"{DOWN_PAYMENT_PERCENT}% down is {format_credits(order.down_payment)}. Then {terms}.")
    whom = platoon if len(platoons) == 1 else f"{len(platoons)} platoons, {platoons[0]} to {platoons[-1]}"
    text = f"{'Ordered' if from_factory else 'Bought'} {name} for {whom}."
    return Change(after, text, tuple(working), -(order.price if payment == "cash" else order.down_payment))


def _with_debt(unit: Unit, debt: Debt) -> tuple[Unit, str]:
    pledged = sum(each.share_percent for each in unit.debts)
    if pledged + debt.share_percent > 100:
        raise Refused(f"{pledged}% of the unit's pay is already signed over, which leaves {100 - pledged}%.")
    owed = format_credits(debt.owed)
    terms = f"{debt.share_percent}% of each mission's pay, to clear {owed} by day {debt.due_day:,}"
    return replace(unit, debts=(*unit.debts, debt)), terms


def _with_instalments(unit: Unit, order: Quote, payment: Payment) -> tuple[Unit, str]:
    if payment == "starship":
        sums = [finance.starship_instalment(order.balance)] * finance.STARSHIP_MONTHS
    else:
        sums = [each.payment for each in order.instalments()]
    instalments, day = (
        [each for each in unit.instalments if each.days_after(unit.day)],
        unit.day + DAYS_IN_MONTH,
    )
    for credits, run in groupby(sums):
        instalments.append(Instalment(day, credits, times=len(list(run))))
        day += instalments[-1].times * DAYS_IN_MONTH
    terms = f"{counted(len(sums), 'monthly instalment')} from {format_credits(sums[0])}"
    return replace(unit, instalments=tuple(instalments)), f"{terms}, {format_credits(sum(sums))} in all"


def _platoons(unit: Unit, typed: str, vehicles: int) -> list[str]:
    """A company's worth for a new platoon makes several, numbered on from the name that was typed."""
    taken = {vehicle.platoon.casefold() for vehicle in unit.vehicles}
    if vehicles < ARMORED_SIZES["company"].fewest or typed.casefold() in (*taken, *HEADQUARTERS):
        return [typed]
    stem, _, last = typed.rpartition(" ")
    stem, first = (stem, int(last)) if last.isdecimal() else (typed, 1)
    names = (f"{stem[: MAX_LABEL - len(str(number)) - 1]} {number}".lstrip() for number in count(first))
    return list(islice((name for name in names if name.casefold() not in taken), ceil(vehicles / _PLATOON)))


def _labels(unit: Unit, typed: Sequence[str], how_many: int) -> list[str]:
    taken = {vehicle.label.casefold() for vehicle in unit.vehicles}
    labels = [label for label in typed if label]
    for label in labels:
        if label.casefold() in taken:
            raise Refused(f"Two vehicles would be labelled {label}.")
        taken.add(label.casefold())
    stem = unit.name.split()[0][:20]
    spare = (label for n in count(1) if (label := f"{stem} {n}").casefold() not in taken)
    return labels + [next(spare) for _ in range(how_many - len(labels))]


def at_home(unit: Unit, number: int) -> Vehicle:
    vehicle = unit.vehicle(number)
    if vehicle.sortie:
        raise Refused(f"{vehicle.label} is in a battle. Bring it back first.")
    return vehicle


def reassign(unit: Unit, number: int, label: str, platoon: str, *, recovery: bool = False) -> Change:
    vehicle = unit.vehicle(number)
    _labels(unit.with_vehicles(without=[vehicle]), [label], 1)
    if recovery != vehicle.recovery:
        at_home(unit, number)
    after = unit.with_vehicles([replace(vehicle, label=label, platoon=platoon, recovery=recovery)])
    role = "" if recovery == vehicle.recovery else f", a {'recovery' if recovery else 'fighting'} vehicle"
    return Change(after, f"{vehicle.label} of {vehicle.platoon} is now {label} of {platoon}{role}.")


def dispose_of(unit: Unit, number: int, price: int) -> Change:
    vehicle = at_home(unit, number)
    text = f"{'Sold' if price else 'Struck off'} {vehicle.label} ({unit.design_of(vehicle).name})."
    after = leaving_unharmed(unit, {number}) if price else unit
    return Change(after.with_vehicles(without=[vehicle]), text, credits=price)


def _suppliable(unit: Unit) -> list[Vehicle]:
    return [vehicle for vehicle in unit.held if not vehicle.sortie]


def shortages(unit: Unit) -> list[Shortage]:
    """What it takes to fill every magazine, at the prices that the designs were charged."""
    totals = Counter[tuple[str, int]]()
    for vehicle in _suppliable(unit):
        for store in unit.sheet_of(vehicle).stores:
            totals[store.name, store.cost_tenths] += spent_of(vehicle.spent, store.key)
    return [Shortage(name, rounds, tenths) for (name, tenths), rounds in totals.items() if rounds]


def resupply(unit: Unit) -> Change:
    bill = shortages(unit)
    if not bill:
        raise Refused("Every magazine is full.")
    filled = [replace(vehicle, spent=()) for vehicle in _suppliable(unit) if vehicle.spent]
    return Change(
        unit.with_vehicles(filled),
        f"Resupplied {counted(len(filled), 'vehicle')}.",
        tuple(f"{line.name}: {line.rounds:,} × {line.price} = {format_credits(line.cost)}." for line in bill),
        -sum(line.cost for line in bill),
    )


def crew_wanted(unit: Unit) -> int:
    return sum(vehicle.harm.crew_killed for vehicle in _suppliable(unit))


def replace_crews(unit: Unit) -> Change:
    if not (wanted := crew_wanted(unit)):
        raise Refused("Every crew is at full strength.")
    crewed = [replace(vehicle, harm=replace(vehicle.harm, crew_killed=0)) for vehicle in _suppliable(unit)]
    return Change(unit.with_vehicles(crewed), f"Took on {counted(wanted, 'crewman', 'crewmen')}.")
