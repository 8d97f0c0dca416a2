"""How a battle stands. Its size depends on the forces, never on how long they have fought."""

from collections.abc import Collection
from copy import copy
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from combat.engine.model.artillery import (
    FRESH_BATTERY,
    BatteryState,
    Burst,
    Defense,
    Fall,
    Flight,
    LaserUse,
    Pall,
    Zone,
)
from combat.engine.model.attacks import Fire
from combat.engine.model.basics import ENEMY, TURN, Phase, Point, Role, RollKind, Side, Value
from combat.engine.model.prompts import Backlog, Question, UndoRequest
from combat.engine.model.ranges import RangeBook
from combat.engine.model.setup import STANDARD_ORDERS, Setup, StandingOrders
from combat.engine.model.sheets import UNHARMED, Harm, Screen, Spent, Status, plus_spent, spent_of
from combat.rules.morale import Morale
from combat.rules.movement import Defilade, Gait
from combat.rules.profile import Altitude, PopUp
from combat.rules.sighting import Flash, SightingModifier

PHASES_IN_A_TURN = len(TURN)
_PLACE_IN_TURN = {phase: place for place, phase in enumerate(Phase, start=-2)}


class Travel(Value, frozen=True):
    """A unit's latest move, which counts until its next movement phase ends."""

    speed_kph: int = 0
    gait: Gait = "forward"
    # At the table, or by the referee's word; else a map measures `path` against each firer's view.
    in_view_m: int | None = None
    path: tuple[Point, ...] = ()


HALTED = Travel()


class UnitState(Value, frozen=True):
    status: Status = "active"
    position: Point | None = None
    # Degrees clockwise: the hull from north, the turret and pod from the bow.
    facing: float = 0
    turret: int = 0
    pod: int = 0
    buttoned: bool = False
    cover: bool = False
    defilade: Defilade = "none"
    altitude: Altitude = "grounded"
    pop_up: PopUp = "none"
    # It flies low over rough ground, which hides it as cover would.
    over_rough: bool = False
    # The referee's word at the table; a map works these out as well.
    in_smoke: bool = False
    bunched: bool = False
    carrier: str | None = None
    travel: Travel = HALTED
    # The turn of its latest move order, and the share of this turn's movement that it has used.
    moved_turn: int = 0
    movement_used: float = 0
    # Its platoon has broken, and it has run to cover.
    sheltering: bool = False
    harm: Harm = UNHARMED
    spent: Spent = ()
    orders: StandingOrders = STANDARD_ORDERS
    # The referee's values for its own sighting modifiers.
    sighting_modifiers: tuple[tuple[SightingModifier, int], ...] = ()
    # Its own smoke or aerosol, and the `State.clock` at which that ends.
    screen: Screen = "none"
    screen_until: int = 0
    # Its latest fire, and the latest turn in which a main weapon fired at it.
    flash: Flash = "none"
    fired_turn: int = -1
    attacked_turn: int = -1
    # It gives each of the referee's own hits on it different dice.
    referee_hits: int = 0
    # For this phase only: shots by weapon key, whether it has begun an attack, and turret travel.
    shots: Spent = ()
    attacked_with: tuple[str, ...] = ()
    traversed: int = 0

    @property
    def active(self) -> bool:
        return self.status == "active"

    @property
    def still_to_fight(self) -> bool:
        """In action, or on its way there."""
        return self.status in ("active", "waiting")

    @property
    def in_field(self) -> bool:
        """Fit to fight and on its own feet, not riding."""
        return self.status == "active" and self.carrier is None

    @property
    def on_table(self) -> bool:
        """There to be seen, if only as a wreck."""
        return self.status not in ("waiting", "withdrawn") and self.carrier is None

    @property
    def concealed(self) -> bool:
        return self.defilade == "full" and self.pop_up == "none"


class FormationState(Value, frozen=True):
    morale: Morale = "steady"
    failed_rallies: int = 0
    # The referee's figure, in place of the one worked out.
    rating: int | None = None
    # The referee's addition to the number needed in its checks and rallies.
    modifier: int = 0
    detached: bool = False
    # It has taken losses in this phase that call for a check.
    must_check: bool = False
    # Infantry lost since its latest check.
    men_lost: int = 0
    # It has been wiped out or has quit the field.
    written_off: bool = False
    # Above a platoon: its losses as last counted, in whole subunits.
    subunits_lost: int | None = None
    past_preservation: bool = False


class LastKnown(Value, frozen=True):
    """An enemy as it was last seen."""

    turn: int
    state: UnitState


class Cloud(Value, frozen=True):
    """Smoke or aerosol on a map. Everybody sees it. `until` is a `State.clock`."""

    screen: Screen
    position: Point
    until: int
    radius_m: int = 50


class Conditions(Value, frozen=True):
    night: bool = False
    poor_weather: bool = False
    everyone_sees: bool = False
    real_dice: tuple[RollKind, ...] = ()


class Scene(Value, frozen=True):
    """All that decides the sighting chart's numbers, kept to tell when one of them has grown."""

    units: dict[str, UnitState]
    clouds: tuple[Cloud, ...]
    conditions: Conditions
    ranges: RangeBook


class Outcome(Value, frozen=True):
    winner: Side | None
    cause: Literal["side_gone", "conceded", "time", "referee"]
    text: str


class State(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """Treat it as immutable: only events change one, and only a fresh `copy` of it."""

    units: dict[str, UnitState]
    formations: dict[str, FormationState]
    conditions: Conditions
    ranges: RangeBook
    turn: int = 0
    phase: Phase = Phase.DEPLOYMENT
    # The sides that have finished in a phase that both share.
    done: tuple[Side, ...] = ()
    # This turn's phases that had nothing in them.
    skipped: tuple[Phase, ...] = ()
    # The enemies that each unit sees, and those that it has just lost but may still fire at.
    sees: dict[str, frozenset[str]] = {}
    lost: dict[str, frozenset[str]] = {}
    last_known: dict[str, LastKnown] = {}
    # With hidden movement: units as they stood in their latest exchange of fire, which both sides saw.
    exchanged: dict[str, LastKnown] = {}
    # Units that the latest movement phase moved, with whether their sighting category changed.
    stirred: dict[str, bool] = {}
    # How things stood when contacts were last tested.
    last_look: Scene | None = None
    # Attacks that are resolved as this fire phase ends.
    declared: tuple[Fire, ...] = ()
    clouds: tuple[Cloud, ...] = ()
    # By objective: the referee's word on who holds it.
    holders: dict[int, Side | None] = {}
    batteries: dict[str, BatteryState] = {}
    # Every battery that has fired, in the order in which they were first heard.
    heard: tuple[str, ...] = ()
    zones: tuple[Zone, ...] = ()
    # Volleys that wait for the rest of their phase's, so as to land together.
    flights: tuple[Flight, ...] = ()
    falls: tuple[Fall, ...] = ()
    bursts: tuple[Burst, ...] = ()
    palls: tuple[Pall, ...] = ()
    defenses: dict[Side, Defense] = {}
    lasers: dict[str, LaserUse] = {}
    # The latest turn that each unit began in the air.
    aloft: dict[str, int] = {}
    top_cover: frozenset[str] = frozenset()
    # Units whose casualties are still to be entered, with the causes, and the shots that those add up to.
    casualties_due: dict[str, tuple[str, ...]] = {}
    shots_due: dict[str, int] = {}
    outcome: Outcome | None = None
    pending: Question | None = None
    undo_request: UndoRequest | None = None
    # The referee has taken a side, so nobody umpires.
    referee_plays: bool = False
    backlog: Backlog = Backlog()
    # How often each repeatable roll has been made in this phase.
    times_rolled: dict[str, int] = {}
    # The log's length; the latest entry still in effect; where a redo goes; the count of events in effect.
    entries: int = 0
    step: int = 0
    redo: int | None = None
    events: int = 0
    # Snapshots leave it out, since it never changes.
    attached_setup: Setup | None = None

    @property
    def setup(self) -> Setup:
        assert self.attached_setup is not None
        return self.attached_setup

    @property
    def losses_by_dice(self) -> bool:
        """Whether dice settle what small arms and fragments do, or somebody enters it."""
        reading = self.setup.options.small_arms
        return self.referee_plays if reading == "auto" else reading == "dice"

    @property
    def clock(self) -> int:
        """Phases since the start, for timers: something that lasts a full turn lasts `PHASES_IN_A_TURN`."""
        return max(self.turn - 1, 0) * PHASES_IN_A_TURN + _PLACE_IN_TURN[self.phase]

    def copy(self) -> "State":
        """A state that events may change without touching this one."""
        twin = copy(self)
        twin.units, twin.formations, twin.sees = dict(self.units), dict(self.formations), dict(self.sees)
        return twin

    def change(self, unit: str, **fields: Any) -> None:
        self.units[unit] = replace(self.units[unit], **fields)

    def change_formation(self, formation: str, **fields: Any) -> None:
        self.formations[formation] = replace(self.formations[formation], **fields)

    def spend(self, unit: str, key: str, count: int) -> None:
        self.change(unit, spent=plus_spent(self.units[unit].spent, key, count))

    def show_flash(self, unit: str, flash: Flash) -> None:
        self.change(unit, flash=flash, fired_turn=self.turn)

    def call_for_check(self, unit: str) -> None:
        self.change_formation(self.setup.unit[unit].platoon, must_check=True)

    def battery(self, battery: str) -> BatteryState:
        return self.batteries.get(battery, FRESH_BATTERY)

    def change_battery(self, battery: str, **fields: Any) -> None:
        self.batteries = {**self.batteries, battery: replace(self.battery(battery), **fields)}

    def battery_name(self, battery: str, role: Role) -> str:
        """With hidden movement, an enemy battery is known only by the sound of its guns."""
        batteries = self.setup.batteries
        found = batteries[battery]
        if role in ("referee", found.side) or not self.setup.hidden:
            return found.name
        heard = [key for key in self.heard if batteries[key].side == found.side]
        return f"{self.setup.side_name(found.side)} battery {[*heard, battery].index(battery) + 1}"

    def stir(self, unit: str, *, category_changed: bool) -> None:
        self.stirred = {**self.stirred, unit: category_changed or self.stirred.get(unit, False)}

    def left(self, unit: str, key: str) -> int | None:
        """What is left of a store, or None if the unit keeps no such store."""
        load = self.setup.sheet_of[unit].load(key)
        return None if load is None else load - spent_of(self.units[unit].spent, key)

    def men_in(self, unit: str) -> int:
        """Its crew, or its riflemen, who are still alive."""
        return max(self.setup.sheet_of[unit].crew - self.units[unit].harm.crew_killed, 0)

    def riders_of(self, carrier: str) -> list[str]:
        return [unit for unit, own in self.units.items() if own.carrier == carrier and own.active]

    def morale_of(self, unit: str) -> Morale:
        return self.formations[self.setup.unit[unit].platoon].morale

    def in_field(self, side: Side) -> list[str]:
        return [unit for unit in self.setup.forces[side] if self.units[unit].in_field]

    def seen_by(self, side: Side) -> frozenset[str]:
        """The enemies that any unit of this side has sighted."""
        sees = self.sees
        if self.conditions.everyone_sees and self.phase is not Phase.DEPLOYMENT:
            return frozenset(unit for unit in self.setup.forces[ENEMY[side]] if self.units[unit].on_table)
        return frozenset().union(*[sees[unit] for unit in self.setup.forces[side] if unit in sees])

    def is_seen(self, unit: str) -> bool:
        """Whether any enemy has sighted it."""
        if self.conditions.everyone_sees and self.phase is not Phase.DEPLOYMENT:
            return self.units[unit].on_table
        return any(unit in targets for targets in self.sees.values())

    def has_sighted(self, observer: str, target: str) -> bool:
        return self.conditions.everyone_sees or target in self.sees.get(observer, ())

    def gain_contacts(self, observer: str, targets: Collection[str]) -> None:
        self.sees[observer] = self.sees.get(observer, frozenset()).union(targets)
        if not self.last_known.keys().isdisjoint(targets):
            self.last_known = {unit: seen for unit, seen in self.last_known.items() if unit not in targets}

    def lose_contacts(self, observer: str, targets: Collection[str]) -> None:
        """Any target that no friend sees either is remembered as it now stands."""
        held = self.sees.pop(observer, frozenset())
        if kept := held.difference(targets):
            self.sees[observer] = kept
        if gone := sorted(held - kept - self.seen_by(self.setup.side_of[observer])):
            remembered = {unit: LastKnown(self.turn, self.as_seen(unit)) for unit in gone}
            self.last_known = self.last_known | remembered

    def scene(self) -> Scene:
        units = {
            unit: UnitState(
                position=own.position,
                cover=own.cover,
                defilade=own.defilade,
                altitude=own.altitude,
                pop_up=own.pop_up,
                over_rough=own.over_rough,
                in_smoke=own.in_smoke or own.screen == "smoke",
                travel=Travel(1) if own.travel.speed_kph else HALTED,
            )
            for unit, own in self.units.items()
            if own.on_table
        }
        return Scene(units, self.clouds, self.conditions, self.ranges)

    def take_off_table(self, unit: str) -> None:
        """End its contacts both ways. An enemy that watched it go keeps no last known position."""
        self.lose_contacts(unit, self.sees.get(unit, ()))
        self.sees = {observer: kept for observer, held in self.sees.items() if (kept := held - {unit})}
        self.lost = {observer: kept for observer, held in self.lost.items() if (kept := held - {unit})}

    def as_seen(self, unit: str) -> UnitState:
        """What sighting shows of a unit, with its damage and stores if the sheets are open."""
        real, open_sheets = self.units[unit], self.setup.open_sheets
        harm = real.harm
        if not open_sheets and harm is not UNHARMED:
            harm = Harm(turret_destroyed=harm.turret_destroyed, immobilized=harm.immobilized)
        return UnitState(
            status=real.status,
            position=real.position,
            facing=real.facing,
            turret=real.turret,
            cover=real.cover,
            defilade=real.defilade,
            altitude=real.altitude,
            pop_up=real.pop_up,
            in_smoke=real.in_smoke,
            # On a map, `in_view_m` is only ever the referee's word on what the enemy saw.
            travel=Travel(real.travel.speed_kph, in_view_m=real.travel.in_view_m),
            harm=harm,
            spent=real.spent if open_sheets else (),
            screen=real.screen,
        )
