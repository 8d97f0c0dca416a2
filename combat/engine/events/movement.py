"""Units taking their places, moving, turning their turrets and making smoke."""

from typing import ClassVar

from msgspec.structs import replace

from combat.engine.events.base import Event, Telling, Voice
from combat.engine.model.basics import Point
from combat.engine.model.sheets import DISCHARGER, Screen
from combat.engine.model.state import HALTED, PHASES_IN_A_TURN, Cloud, State, Travel
from combat.engine.model.words import listed, rolled_against
from combat.rules.dice import Throw
from combat.rules.movement import Defilade
from combat.rules.profile import Altitude, PopUp
from hulldown.core.text import counted

SCREEN_NAMES = {"smoke": "smoke", "monochromatic": "monochromatic aerosol", "prismatic": "prismatic aerosol"}
DEFILADES = {"none": "", "hull": "hull down", "full": "in full defilade"}
POP_UPS = {"none": "", "up": "popping up", "up_and_down": "popping up and dropping"}
ALTITUDES = {"grounded": "", "noe": "at nap of the earth", "high": "at cruising altitude"}
_VERBS = {"forward": "moves", "reverse": "reverses", "side_vector": "side-vectors"}


def clock_face(degrees: int) -> str:
    """A turret's direction from the bow, in words."""
    return {0: "ahead", 180: "astern"}.get(degrees) or (
        f"{degrees}° right" if degrees < 180 else f"{360 - degrees}° left"
    )


class Deployed(Event, frozen=True, tag="deployed"):
    unit: str
    position: Point
    facing: float
    cover: bool = False
    defilade: Defilade = "none"
    buttoned: bool = False
    # A starting place given by the app, which needs no line.
    default: bool = False

    def apply(self, state: State) -> None:
        state.change(
            self.unit,
            position=self.position,
            facing=self.facing,
            cover=self.cover,
            defilade=self.defilade,
            buttoned=self.buttoned,
        )

    def tell(self, voice: Voice) -> str | None:
        if self.default or not voice.owns(self.unit):
            return None
        x, y = self.position
        if voice.setup.moves_on(voice.setup.side_of[self.unit]):
            return f"{voice.name(self.unit)} will move on from the table's edge at {x:.0f}, {y:.0f}."
        return f"{voice.name(self.unit)} deploys at {x:.0f}, {y:.0f}."


class Moved(Event, frozen=True, tag="moved"):
    unit: str
    distance_m: int
    # The share of the turn's movement used, all told.
    used: float
    travel: Travel = HALTED
    position: Point | None = None
    facing: float = 0
    turned: bool = False
    cover: bool = False
    defilade: Defilade = "none"
    altitude: Altitude = "grounded"
    pop_up: PopUp = "none"
    category_changed: bool = False
    # "seeks cover" or the like, when morale and not an order moved it.
    compelled: str = ""
    forced: bool = False
    over_rough: bool = False

    def apply(self, state: State) -> None:
        was = state.units[self.unit]
        state.change(
            self.unit,
            travel=self.travel,
            position=self.position,
            facing=self.facing,
            cover=self.cover,
            defilade=self.defilade,
            altitude=self.altitude,
            pop_up=self.pop_up,
            over_rough=self.over_rough,
            moved_turn=state.turn,
            movement_used=self.used,
            sheltering=bool(self.compelled) and self.cover,
        )
        if self.distance_m:
            until = min(was.screen_until, state.clock + PHASES_IN_A_TURN)
            state.change(self.unit, screen_until=until, in_smoke=False)
        shifted = (self.defilade, self.altitude) != (was.defilade, was.altitude) or self.pop_up != "none"
        if self.distance_m or self.turned or self.category_changed or shifted:
            state.stir(self.unit, category_changed=self.category_changed)
        if self.distance_m and not state.setup.map:
            state.ranges = state.ranges.after_move(self.unit, state.setup.unit[self.unit].platoon)

    def tell(self, voice: Voice) -> Telling | None:
        name = voice.name(self.unit)
        if not voice.owns(self.unit):
            return (
                Telling(f"{name} {_VERBS[self.travel.gait]}.")
                if self.distance_m and voice.sees(self.unit)
                else None
            )
        if self.distance_m:
            action = f"{_VERBS[self.travel.gait]} {self.distance_m:,} m at {self.travel.speed_kph} kph"
        else:
            action = "turns on the spot" if self.turned else "stays where it is"
        if self.compelled:
            action = f"{self.compelled}: it {action}"
        posture = [
            "in cover" * self.cover,
            DEFILADES[self.defilade],
            ALTITUDES[self.altitude],
            POP_UPS[self.pop_up],
        ]
        ending = f", and ends {listed(filter(None, posture))}" if any(posture) else ""
        if self.forced:
            return Telling(f"By the referee's leave, {name} {action}{ending}.", "override")
        return Telling(f"{name} {action}{ending}.")


class Halted(Event, frozen=True, tag="halted"):
    """Units that were given no move in their movement phase. Any that had popped up drop again."""

    units: tuple[str, ...]
    dropping_cost: float = 0

    def apply(self, state: State) -> None:
        for unit in self.units:
            was = state.units[unit]
            used = was.movement_used + (self.dropping_cost if was.pop_up == "up" else 0)
            state.change(unit, travel=HALTED, pop_up="none", movement_used=used)

    def tell(self, voice: Voice) -> str | None:
        units = [unit for unit in self.units if voice.state.units[unit].active and voice.sees(unit)]
        return f"{voice.names(units)} {'halts' if len(units) == 1 else 'halt'}." if units else None


class Traversed(Event, frozen=True, tag="traversed"):
    unit: str
    turret: int
    pod: int
    buttoned: bool
    # The turret's travel in this phase, and the share of the turn's movement used, all told.
    traversed: int = 0
    used: float = 0

    def apply(self, state: State) -> None:
        state.change(
            self.unit,
            turret=self.turret,
            pod=self.pod,
            buttoned=self.buttoned,
            traversed=self.traversed,
            movement_used=self.used,
        )

    def tell(self, voice: Voice) -> str | None:
        was, owned = voice.state.units[self.unit], voice.owns(self.unit)
        changes = []
        if self.turret != was.turret and voice.sees(self.unit):
            changes.append(f"turns its turret to face {clock_face(self.turret)}")
        if self.pod != was.pod and owned:
            changes.append(f"turns its pod to face {clock_face(self.pod)}")
        if self.buttoned != was.buttoned and owned:
            changes.append("buttons up" if self.buttoned else "opens its hatches")
        return f"{voice.name(self.unit)} {listed(changes)}." if changes else None


class SprintRolled(Event, frozen=True, tag="sprint_rolled"):
    unit: str
    throw: Throw
    roll: int | None
    lost_kph: int = 0
    binding: ClassVar[bool] = True

    def apply(self, state: State) -> None:
        harm = state.units[self.unit].harm
        state.change(self.unit, harm=replace(harm, sprint_lost_kph=harm.sprint_lost_kph + self.lost_kph))

    def tell(self, voice: Voice) -> str | None:
        if not voice.owns(self.unit):
            return None
        result = f"loses {self.lost_kph} kph of top speed" if self.lost_kph else "takes no harm"
        return f"{voice.name(self.unit)} sprints and {result}: {rolled_against(self.throw, self.roll)}."


class ScreenFired(Event, frozen=True, tag="screen_fired"):
    """A round from a unit's discharger. `until` is a `State.clock`."""

    unit: str
    screen: Screen
    until: int
    cloud: Cloud | None = None
    category_changed: bool = False

    def apply(self, state: State) -> None:
        state.spend(self.unit, DISCHARGER, 1)
        state.change(self.unit, screen=self.screen, screen_until=self.until)
        if self.cloud:
            state.clouds += (self.cloud,)
        if self.category_changed:
            state.stir(self.unit, category_changed=True)

    def tell(self, voice: Voice) -> str:
        what = SCREEN_NAMES[self.screen]
        if voice.owns(self.unit):
            turns = counted((self.until - voice.state.clock) // PHASES_IN_A_TURN, "turn")
            return f"{voice.name(self.unit)} fires {what}, which covers it for {turns}."
        if voice.sees(self.unit) or self.cloud is None:
            return f"{voice.name(self.unit)} fires {what}."
        x, y = self.cloud.position
        return f"A cloud of {what} appears at {x:.0f}, {y:.0f}."
