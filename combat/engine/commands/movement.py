"""Orders to take a place, move, turn a turret and make smoke."""

from typing import Annotated, Literal

from msgspec import Meta

from combat.engine.model.basics import (
    MAX_UNITS,
    Degrees,
    Id,
    Metres,
    Order,
    Point,
    Units,
    Value,
)
from combat.rules.movement import Defilade, Gait
from combat.rules.profile import Altitude, PopUp

Ground = Literal["road", "cross_country", "rough", "mountain"]


class Deploy(Order, frozen=True, tag="deploy"):
    """Place units on the map, in line abreast about a point."""

    units: Units
    position: Point
    facing: Degrees | None = None
    defilade: Defilade | None = None
    buttoned: bool | None = None


class Leg(Value, frozen=True):
    distance_m: Metres
    ground: Ground = "cross_country"


class Route(Value, frozen=True):
    unit: Id
    path: Annotated[tuple[Point, ...], Meta(max_length=50)]


class Move(Order, frozen=True, tag="move"):
    """A unit's or platoon's whole move. Whatever is left out stays as it was."""

    units: Units
    # At the table: how far, over what, any further legs, and the turn made.
    distance_m: Metres = 0
    ground: Ground = "cross_country"
    legs: Annotated[tuple[Leg, ...], Meta(max_length=20)] = ()
    turn_degrees: Degrees = 0
    # At the table: how much of it the enemy could see. The default is all, unless it ends in cover.
    in_view_m: Metres | None = None
    # On a map: the first unit's waypoints, which the others follow in formation, and the final facing.
    path: Annotated[tuple[Point, ...], Meta(max_length=50)] = ()
    facing: Degrees | None = None
    gait: Gait = "forward"
    altitude: Altitude | None = None
    sprint: bool = False
    pop_up: PopUp = "none"
    # Where it ends. A map works these out; a unit that moves leaves its cover unless told otherwise.
    cover: bool | None = None
    defilade: Defilade | None = None
    buttoned: bool | None = None
    # Clockwise from the bow, in multiples of 45 degrees.
    turret: Degrees | None = None
    pod: Degrees | None = None
    # The referee lets it go beyond its allowance, or across what it could not.
    force: bool = False
    # For a grav vehicle: faster than cruising, and without the strain of a sprint.
    top_speed: bool = False
    # On a map: those of the units that leave the formation, each with its own waypoints.
    routes: Annotated[tuple[Route, ...], Meta(max_length=MAX_UNITS)] = ()


class Traverse(Order, frozen=True, tag="traverse"):
    """Turn turrets or pods, or work the hatches: in the unit's own movement phase, or to track."""

    units: Units
    turret: Degrees | None = None
    pod: Degrees | None = None
    buttoned: bool | None = None


class Discharge(Order, frozen=True, tag="discharge"):
    """Fire a round of smoke or aerosol."""

    units: Units
