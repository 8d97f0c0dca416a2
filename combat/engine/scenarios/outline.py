"""The keys of the scenario file. Their defaults are part of the format."""

from typing import Annotated, Any, Final

from msgspec import Meta

from afvdesign.rules.charts.options import DEFAULT_OPTIONS, RulesOptions
from combat.engine.model.artillery import MAX_BATTERIES, MAX_GUNS, MAX_SKILL, MAX_ZONES, Support
from combat.engine.model.basics import (
    MAX_FORMATIONS,
    MAX_UNITS,
    ROLL_KINDS,
    Count,
    Degrees,
    Id,
    Metres,
    Name,
    Point,
    Rating,
    RollKind,
    Text,
    Value,
)
from combat.engine.model.kinds import Infantry, StatLine, TowedGun, Truck
from combat.engine.model.setup import STANDARD_ORDERS, Objective, Situation, StandingOrders, Turn
from combat.engine.model.sheets import UNHARMED, Harm, Sheet
from combat.engine.queries.setup_checks import MAX_OBJECTIVES
from combat.rules.morale import Echelon
from combat.rules.movement import Defilade

FORMAT: Final = "hulldown-scenario/1"

# Keys that mean just what the set-up's fields of the same names do.
SETTINGS = (
    *(
        "name",
        "briefing",
        "referee_briefing",
        "open_sheets",
        "secret_forces",
        "everyone_sees",
        "situation",
        "night",
    ),
    *("poor_weather", "opening_range_m", "turn_limit", "objectives", "options", "real_dice", "move_on"),
)
PLATOON_SETTINGS = ("rating", "headquarters", "arrives_turn", "fights_on")
FORMATION_SETTINGS = ("rating", "arrives_turn", "fights_on")
UNIT_SETTINGS = ("position", "facing", "harm")
# A platoon's are for those of its units that give none.
POSTURE = ("cover", "defilade", "orders")


class OfAKind(Value, frozen=True, kw_only=True):
    """One of these says what a unit is."""

    design: dict[str, Any] | None = None
    stat_line: StatLine | None = None
    infantry: Infantry | None = None
    truck: Truck | None = None
    gun: TowedGun | None = None
    # For figures that none of the others gives.
    sheet: Sheet | None = None


class Watcher(Value, frozen=True):
    # A label.
    unit: Name
    skill: Annotated[int, Meta(ge=0, le=MAX_SKILL)] = 1


Watchers = Annotated[tuple[Watcher, ...], Meta(max_length=MAX_UNITS)]


class Unit(OfAKind, frozen=True):
    label: Name = ""
    position: Point | None = None
    facing: Degrees | None = None
    cover: bool | None = None
    defilade: Defilade | None = None
    orders: StandingOrders | None = None
    harm: Harm = UNHARMED
    spent: Annotated[dict[Id, Count], Meta(max_length=100)] = {}
    # A label.
    carrier: Name | None = None
    # For the first piece of a second kind in a platoon, which leads a battery of its own.
    observers: Watchers = ()


class Platoon(OfAKind, frozen=True):
    name: Name = ""
    count: Annotated[int, Meta(ge=1, le=MAX_UNITS)] | None = None
    units: Annotated[tuple[Unit, ...], Meta(max_length=MAX_UNITS)] | None = None
    rating: Rating = 7
    headquarters: bool = False
    arrives_turn: Turn = 1
    fights_on: bool = False
    cover: bool = False
    defilade: Defilade = "none"
    orders: StandingOrders = STANDARD_ORDERS
    observers: Watchers = ()


Platoons = Annotated[tuple[Platoon, ...], Meta(max_length=MAX_FORMATIONS)]


class Formation(Value, frozen=True):
    name: Name
    echelon: Echelon = "company"
    rating: Rating = 7
    arrives_turn: Turn = 1
    fights_on: bool = False
    formations: "tuple[Formation, ...]" = ()
    platoons: Platoons = ()


class Battery(OfAKind, frozen=True):
    name: Name
    count: Annotated[int, Meta(ge=1, le=MAX_GUNS)]
    behind_m: Metres = 2000
    rating: Rating = 7
    observers: Watchers = ()


class Area(Value, frozen=True):
    name: Name
    position: Point | None = None
    radius_m: Metres = 250


class Force(Value, frozen=True):
    name: Name | None = None
    briefing: Text = ""
    formations: tuple[Formation, ...] = ()
    platoons: Platoons = ()
    batteries: Annotated[tuple[Battery, ...], Meta(max_length=MAX_BATTERIES)] = ()
    zones: Annotated[tuple[Area, ...], Meta(max_length=MAX_ZONES)] = ()
    support: Support | None = None


class Sides(Value, frozen=True):
    a: Force
    b: Force


class Outline(Value, frozen=True, kw_only=True):
    format: str
    name: Name
    briefing: Text = ""
    referee_briefing: Text = ""
    situation: Situation = "firefight"
    turn_limit: Turn | None = None
    night: bool = False
    poor_weather: bool = False
    opening_range_m: Metres = 1500
    move_on: bool = False
    # Left out, movement is hidden if there is a map.
    hidden: bool | None = None
    open_sheets: bool = False
    secret_forces: bool = False
    everyone_sees: bool = False
    real_dice: Annotated[tuple[RollKind, ...], Meta(max_length=len(ROLL_KINDS))] = ()
    # A rule-set file's object. Left out, it is the one that the designs carry, if they carry just one.
    rules: dict[str, Any] | None = None
    # Any that is left out is the rule set's default.
    options: RulesOptions = DEFAULT_OPTIONS
    objectives: Annotated[tuple[Objective, ...], Meta(max_length=MAX_OBJECTIVES)] = ()
    sides: Sides
    # A map file's object, or the key of a ready map.
    map: dict[str, Any] | str | None = None
