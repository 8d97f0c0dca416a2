"""Everything that a referee or player can ask for. Each has a `kind`, and most are flat, like a form.

Wherever a command takes `units`, a formation's id stands for all of its units that can obey.
"""

from typing import TYPE_CHECKING, Annotated, Literal

from msgspec import Meta

from combat.engine.artillery import commands as artillery
from combat.engine.basics import (
    MAX_UNITS,
    Bonus,
    Count,
    Degrees,
    Id,
    Metres,
    Name,
    Order,
    Point,
    Rating,
    RollKind,
    Side,
    Text,
    Units,
    Value,
    union_of,
)
from combat.rules.damage import Effect
from combat.rules.morale import Morale
from combat.rules.movement import Defilade, Gait
from combat.rules.profile import Altitude, Aspect, PopUp
from combat.rules.sighting import SightingModifier

Ground = Literal["road", "cross_country", "rough", "mountain"]
Status = Literal["waiting", "active", "knocked_out", "destroyed", "withdrawn", "surrendered"]


class Begin(Order, frozen=True):
    """The first entry of every battle."""


class EndPhase(Order, frozen=True):
    """Go on to the next phase, making any sighting or morale rolls that are due first."""

    # In a phase that both sides share, the referee may end it for one side only.
    side: Side | None = None


class Answer(Order, frozen=True):
    """The reply to a prompt: a typed total, or an option's key. Without either, the app rolls or chooses."""

    roll: Annotated[int, Meta(ge=-999, le=999)] | None = None
    choice: Name | None = None
    # Let the app make every other roll of this action too.
    rest: bool = False


class Deploy(Order, frozen=True):
    """Place units on the map, in line abreast about a point."""

    units: Units
    position: Point
    facing: Degrees | None = None
    defilade: Defilade | None = None
    buttoned: bool | None = None


class RollSighting(Order, frozen=True):
    """All of one side's sighting rolls, or both sides'."""

    side: Side | None = None
    modifier: Bonus = 0


class Leg(Value, frozen=True):
    distance_m: Metres
    ground: Ground = "cross_country"


class Move(Order, frozen=True):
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


class Traverse(Order, frozen=True):
    """Turn turrets or pods, or work the hatches: in the unit's own movement phase, or to track."""

    units: Units
    turret: Degrees | None = None
    pod: Degrees | None = None
    buttoned: bool | None = None


class Discharge(Order, frozen=True):
    """Fire a round of smoke or aerosol."""

    units: Units


class Adjustment(Value, frozen=True):
    """The referee's value for the to-hit modifier with this key."""

    key: Id
    value: Bonus
    reply: bool = False


class Target(Value, frozen=True):
    """A further target for a firer that splits its shots."""

    target: Id
    shots: Count | None = None
    range_m: Metres | None = None
    aspect: Aspect | None = None
    firer_aspect: Aspect | None = None


class Fire(Order, frozen=True):
    """One exchange of fire. Range and aspects default to the last known, or to what the map says."""

    firer: Id
    target: Id
    range_m: Metres | None = None
    # The aspect that the target shows, and the one that the firer shows to it.
    aspect: Aspect | None = None
    firer_aspect: Aspect | None = None
    # A weapon's key in the firer's profile.
    weapon: Id | None = None
    shots: Count | None = None
    more: Annotated[tuple[Target, ...], Meta(max_length=9)] = ()
    # The rest is for the referee.
    modifier: Bonus = 0
    reply_modifier: Bonus = 0
    reason: Name = ""
    adjustments: Annotated[tuple[Adjustment, ...], Meta(max_length=40)] = ()
    first: Literal["firer", "target"] | None = None
    reply: bool | None = None
    reply_weapon: Id | None = None
    # Fire although the target is unsighted, out of arc or behind something.
    force: bool = False


class DeclareFire(Order, frozen=True):
    """Several attacks declared together and resolved in order. One whose target is gone lapses."""

    attacks: Annotated[tuple[Fire, ...], Meta(min_length=1, max_length=MAX_UNITS)]


class SetRange(Order, frozen=True):
    """At the table: how two opposing platoons, or two units, stand to each other."""

    first: Id
    second: Id
    range_m: Metres | None = None
    # The aspect that each shows to the other.
    first_aspect: Aspect | None = None
    second_aspect: Aspect | None = None
    blocked: bool | None = None
    smoke: bool | None = None


class ConfirmRanges(Order, frozen=True):
    """At the table: every range still stands after the latest moves."""


class SetOrders(Order, frozen=True):
    """Change standing orders; see `setup.Orders`."""

    units: Units
    mine_strips: Annotated[int, Meta(ge=0, le=99)] | Literal["ask"] | None = None
    aerosol: Literal["against_lasers", "never", "ask"] | None = None
    gear_to_hit: Literal["best", "ask"] | None = None
    fire_on_at_disabled: Literal["no", "yes", "ask"] | None = None
    return_fire: bool | None = None
    active_ir: bool | None = None
    jamming: bool | None = None
    scrubbing: bool | None = None


class SetConditions(Order, frozen=True):
    """The referee changes the light, the weather, the sighting switch or whose dice are used."""

    night: bool | None = None
    poor_weather: bool | None = None
    everyone_sees: bool | None = None
    real_dice: Annotated[tuple[RollKind, ...], Meta(max_length=20)] | None = None


class OverrideUnit(Order, frozen=True):
    """The referee sets anything about units, at no cost and in any phase."""

    units: Units
    status: Status | None = None
    position: Point | None = None
    facing: Degrees | None = None
    turret: Degrees | None = None
    pod: Degrees | None = None
    cover: bool | None = None
    defilade: Defilade | None = None
    altitude: Altitude | None = None
    pop_up: PopUp | None = None
    buttoned: bool | None = None
    in_smoke: bool | None = None
    bunched: bool | None = None
    speed_kph: Annotated[int, Meta(ge=0, le=1000)] | None = None
    in_view_m: Metres | None = None
    # The value of this modifier in their own sighting rolls from now on. With no value, the chart's again.
    sighting_modifier: SightingModifier | None = None
    sighting_value: Bonus | None = None
    # Mend everything first; the fields after it then add or remove damage.
    repair: bool = False
    immobilized: bool | None = None
    speed_halved: bool | None = None
    turret_damaged: bool | None = None
    lose_weapon: Id | None = None
    lose_sensor: Id | None = None
    crew_killed: Count | None = None
    # How much is left of the store with this key.
    store: Id | None = None
    left: Count | None = None
    reason: Text = ""


class OverrideFormation(Order, frozen=True):
    formation: Id
    morale: Morale | None = None
    rating: Rating | None = None
    # Go back to the rating that the rules give.
    restore_rating: bool = False
    # Added to the number needed in its checks and rallies from now on.
    modifier: Bonus | None = None
    # Each adds 1 to the dice for rallying.
    failed_rallies: Rating | None = None
    # Out of its headquarters' reach. A map measures this too.
    detached: bool | None = None
    # Make it take a morale check now.
    check: bool = False
    reason: Text = ""


class OverrideContact(Order, frozen=True):
    """The referee says who sees whom."""

    units: Units
    targets: Units
    sighted: bool = True


class Inflict(Order, frozen=True):
    """The referee scores a hit: with a penetration to roll for, or with the result itself."""

    unit: Id
    aspect: Aspect = "front"
    penetration: Count | None = None
    effect: Effect | None = None
    damage_die: Annotated[int, Meta(ge=2, le=6)] | None = None
    reason: Name = ""


class HoldObjective(Order, frozen=True):
    """The referee says who holds the objective with this index."""

    objective: Count
    side: Side | None = None


class Note(Order, frozen=True):
    """A line in the log. With hidden movement, only its writer and the referee read it unless `public`."""

    text: Text
    public: bool = False


class Concede(Order, frozen=True):
    side: Side


class EndBattle(Order, frozen=True):
    winner: Side | None = None
    reason: Name = ""


# Everything above, with artillery's own; the rest is about the log itself.
if TYPE_CHECKING:
    Action = Order
else:
    Action = union_of(Order, artillery)


class Undo(Order, frozen=True):
    """Go back some steps, or (the referee only) to just after the entry numbered `to`."""

    steps: Annotated[int, Meta(ge=1, le=1_000_000)] = 1
    to: Count | None = None


class Redo(Order, frozen=True):
    """Take back the latest undo."""


class RequestUndo(Order, frozen=True):
    """A player asks to take back their last action, although dice were rolled or something was revealed."""


class AnswerUndo(Order, frozen=True):
    agree: bool


class Roll(Value, frozen=True):
    """The total to use for the roll with this key."""

    key: Name
    total: Annotated[int, Meta(ge=-999, le=999)]


class Correct(Order, frozen=True):
    """Resolve the action in entry `step` again with the same dice, and then whatever followed it."""

    step: Count
    # The action as it should have been. Without one, only `rolls` change.
    command: Action | None = None
    rolls: Annotated[tuple[Roll, ...], Meta(max_length=200)] = ()


if TYPE_CHECKING:
    Command = Order
else:
    Command = Action | Undo | Redo | RequestUndo | AnswerUndo | Correct
