"""A standing unit as a plain value. The ledger stores it, so its field names are a file format."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Literal

import msgspec
from msgspec.structs import replace

from afvdesign.rules.design import Design
from afvdesign.rules.design.house import house_pricing
from afvdesign.rules.worlds.quotes import DAYS_IN_MONTH
from combat.engine.model.basics import Refused, Value
from combat.engine.model.forces import sheet_from_design
from combat.engine.model.sheets import UNHARMED, Harm, Sheet, Spent

FORMAT: Literal["hulldown-unit/1"] = "hulldown-unit/1"
MAX_LABEL = 40
# A platoon with one of these names leads the whole unit.
HEADQUARTERS = ("hq", "headquarters")


class Vehicle(Value, frozen=True):
    id: int
    label: str
    platoon: str
    # A place in `Unit.designs`.
    design: int
    price: int
    state: Literal["on_order", "in_service", "in_workshop", "wreck"] = "in_service"
    # The day of its delivery or of the end of its repairs, and the team that makes those.
    ready_day: int = 0
    team: int = 0
    harm: Harm = UNHARMED
    spent: Spent = ()
    # Its hull needs work before it can fight again, whatever else is wrong with it.
    knocked_out: bool = False
    # The sortie that it is away on. Results come back only to a vehicle that is still on theirs.
    sortie: str = ""
    # It picks up vehicles that cannot move, and stays out of battles.
    recovery: bool = False
    # For a fusion plant.
    km_on_charge: int = 0

    @property
    def held(self) -> bool:
        """Delivered, and not a wreck."""
        return self.state in ("in_service", "in_workshop")

    @property
    def at_hand(self) -> bool:
        return self.state == "in_service" and not self.sortie

    @property
    def stranded(self) -> bool:
        return self.knocked_out or self.harm.immobilized or self.harm.power_lost

    @property
    def deadlined(self) -> bool:
        return self.stranded or self.harm.turret_destroyed


class Staff(Value, frozen=True):
    """The unit's people. Every team of two mechanics has the same skills."""

    rating: int = 7
    tactics: int = 0
    mechanics: int = 2
    mechanical: tuple[int, int] = (1, 1)
    electronic: tuple[int, int] = (1, 1)
    # Everybody who is neither crew nor mechanic.
    others: int = 0
    # What it adds to a repair if the team must go out to the vehicle.
    call_out_days: int = 0


class Instalment(Value, frozen=True):
    """A sum that falls due on a day, and again each month until it has been paid `times` times."""

    day: int
    credits: int
    times: int = 1

    def days_after(self, today: int) -> range:
        days = range(self.day, self.day + self.times * DAYS_IN_MONTH, DAYS_IN_MONTH)
        return days[max(0, (today - self.day) // DAYS_IN_MONTH + 1) :]


class Debt(Value, frozen=True):
    """What is still owed for vehicles that are paid for from a share of each mission's pay."""

    name: str
    owed: int
    share_percent: int
    due_day: int
    vehicles: tuple[int, ...]

    @property
    def id(self) -> int:
        return self.vehicles[0]


class Contract(Value, frozen=True):
    """A mercenary mission, and the vehicles that the unit began it with."""

    name: str
    pay: int
    bonded: bool
    vehicles: tuple[int, ...]


class Unit(Value, frozen=True):
    format: Literal["hulldown-unit/1"]
    name: str
    staff: Staff = Staff()
    # Design files, copied when bought. Later edits in the library do not reach them.
    designs: tuple[str, ...] = ()
    vehicles: tuple[Vehicle, ...] = ()
    vehicles_bought: int = 0
    day: int = 0
    active_service: bool = True
    wear: int = 0
    funds: int = 0
    instalments: tuple[Instalment, ...] = ()
    debts: tuple[Debt, ...] = ()
    contract: Contract | None = None
    fuel_kg: int = 0

    def design_of(self, vehicle: Vehicle) -> Design:
        return _built(self.designs[vehicle.design])[0]

    def sheet_of(self, vehicle: Vehicle) -> Sheet:
        return _built(self.designs[vehicle.design])[1]

    def vehicle(self, number: int) -> Vehicle:
        found = next((vehicle for vehicle in self.vehicles if vehicle.id == number), None)
        if found is None:
            raise Refused("That vehicle is no longer in the unit.")
        return found

    def is_crewed(self, vehicle: Vehicle) -> bool:
        return vehicle.harm.crew_killed < self.sheet_of(vehicle).crew

    def is_fit(self, vehicle: Vehicle) -> bool:
        """Whether it can go into a battle, with whatever lesser damage it has."""
        return vehicle.at_hand and not vehicle.deadlined and not vehicle.recovery and self.is_crewed(vehicle)

    def away_on(self, sortie: str) -> list[Vehicle]:
        return [vehicle for vehicle in self.vehicles if sortie and vehicle.sortie == sortie]

    @property
    def sorties(self) -> set[str]:
        return {vehicle.sortie for vehicle in self.vehicles if vehicle.sortie}

    @property
    def fit(self) -> list[Vehicle]:
        return [vehicle for vehicle in self.vehicles if self.is_fit(vehicle)]

    @property
    def held(self) -> list[Vehicle]:
        return [vehicle for vehicle in self.vehicles if vehicle.held]

    @property
    def value(self) -> int:
        return sum(vehicle.price for vehicle in self.held)

    @property
    def priced_under(self) -> list[str]:
        """The rule sets whose own figures are in its value."""
        kinds = {vehicle.design for vehicle in self.held}
        return sorted({house_pricing(_built(self.designs[kind])[0]) for kind in kinds} - {""})

    @property
    def value_on_order(self) -> int:
        return sum(vehicle.price for vehicle in self.vehicles if vehicle.state == "on_order")

    @property
    def owed(self) -> int:
        monthly = sum(each.credits * len(each.days_after(self.day)) for each in self.instalments)
        return monthly + sum(debt.owed for debt in self.debts)

    def due_on(self, day: int) -> int:
        return sum(each.credits for each in self.instalments if day in each.days_after(self.day))

    @property
    def next_instalment(self) -> Instalment | None:
        days = [day for each in self.instalments for day in each.days_after(self.day)[:1]]
        return Instalment(min(days), self.due_on(min(days))) if days else None

    @property
    def strength(self) -> int:
        """In people, with a full crew for every vehicle that has been delivered."""
        crews = sum(self.sheet_of(vehicle).crew for vehicle in self.vehicles if vehicle.state != "on_order")
        return crews + self.staff.mechanics + self.staff.others

    @property
    def mechanics_percent(self) -> Fraction:
        return Fraction(100 * self.staff.mechanics, self.strength or 1)

    def with_vehicles(self, changed: Iterable[Vehicle] = (), *, without: Iterable[Vehicle] = ()) -> "Unit":
        new, gone = {vehicle.id: vehicle for vehicle in changed}, {vehicle.id for vehicle in without}
        kept = tuple(new.get(vehicle.id, vehicle) for vehicle in self.vehicles if vehicle.id not in gone)
        return replace(self, vehicles=kept)


@dataclass(frozen=True)
class Change:
    """A line for the ledger, and the unit after it. The ledger adds `credits` to the unit's funds."""

    unit: Unit
    text: str
    working: tuple[str, ...] = ()
    credits: int = 0


def by_platoon(vehicles: Iterable[Vehicle]) -> dict[str, list[Vehicle]]:
    platoons: dict[str, list[Vehicle]] = {}
    for vehicle in vehicles:
        platoons.setdefault(vehicle.platoon, []).append(vehicle)
    return platoons


def dump(unit: Unit) -> str:
    return msgspec.json.encode(unit).decode()


def load(text: str) -> Unit:
    return msgspec.json.decode(text, type=Unit)


@lru_cache(maxsize=256)
def _built(design_file: str) -> tuple[Design, Sheet]:
    design = Design.model_validate_json(design_file)
    return design, sheet_from_design(design)
