"""Riding, small arms, and the casualties that they cause."""

from typing import ClassVar

from msgspec.structs import replace

from combat.engine.events.base import Event, Telling, Voice
from combat.engine.model.basics import Point
from combat.engine.model.sheets import plus_spent
from combat.engine.model.state import HALTED, State
from combat.engine.model.words import rolled_against, working
from combat.rules.dice import Throw
from hulldown.core.text import counted

SMALL_ARMS = "small-arms"
PORTS = "firing-ports"
_MOST_CAUSES = 6


class Embarked(Event, frozen=True, tag="embarked"):
    unit: str
    carrier: str
    forced: bool = False

    def apply(self, state: State) -> None:
        state.take_off_table(self.unit)
        state.change(
            self.unit, carrier=self.carrier, travel=HALTED, cover=False, defilade="none", in_smoke=False
        )
        state.top_cover = state.top_cover - {self.unit}

    def tell(self, voice: Voice) -> Telling | None:
        if not voice.sees(self.unit):
            return None
        verb = "boards" if voice.setup.sheet_of[self.unit].on_foot else "is hitched to"
        carrier = voice.name(self.carrier) if voice.sees(self.carrier) else "a vehicle"
        return Telling(f"{voice.name(self.unit)} {verb} {carrier}.", "override" if self.forced else "plain")


class Disembarked(Event, frozen=True, tag="disembarked"):
    """It takes the unit's whole move."""

    unit: str
    carrier: str
    position: Point | None = None
    facing: float = 0
    cover: bool = False
    forced: bool = False

    def apply(self, state: State) -> None:
        state.change(self.unit, carrier=None, position=self.position, facing=self.facing, cover=self.cover)
        if state.turn:
            state.change(self.unit, moved_turn=state.turn, movement_used=1)
            state.stir(self.unit, category_changed=True)
        if not state.setup.map:
            state.ranges = state.ranges.after_move(self.unit, state.setup.unit[self.unit].platoon)

    def tell(self, voice: Voice) -> Telling | None:
        if not voice.owns(self.unit):
            return None
        verb = "leaves" if voice.setup.sheet_of[self.unit].on_foot else "is unhitched from"
        text = f"{voice.name(self.unit)} {verb} {voice.name(self.carrier)}."
        return Telling(text, "override" if self.forced else "plain")


class BailedOut(Event, frozen=True, tag="bailed_out"):
    """Riders get clear of a carrier that is out of the fight. It costs them no movement."""

    unit: str
    carrier: str
    position: Point | None = None
    facing: float = 0
    cover: bool = False

    def apply(self, state: State) -> None:
        state.change(self.unit, carrier=None, position=self.position, facing=self.facing, cover=self.cover)

    def tell(self, voice: Voice) -> str | None:
        name = voice.name
        return f"{name(self.unit)} gets clear of {name(self.carrier)}." if voice.owns(self.unit) else None


class SmallArmsFired(Event, frozen=True, tag="small_arms_fired"):
    firer: str
    target: str
    men: int
    carrier: str | None = None
    ports: bool = False
    binding: ClassVar[bool] = True

    def apply(self, state: State) -> None:
        state.change(self.firer, attacked_with=(*state.units[self.firer].attacked_with, SMALL_ARMS))
        shown = self.carrier or self.firer
        if state.units[shown].fired_turn != state.turn:
            state.show_flash(shown, "plain")
        if self.carrier and self.ports:
            used = state.units[self.carrier].shots
            state.change(self.carrier, shots=plus_spent(used, PORTS, self.men))

    def tell(self, voice: Voice) -> str | None:
        target = voice.name(self.target)
        if not voice.owns(self.firer):
            return f"{target} comes under small-arms fire." if voice.sees(self.target) else None
        text = f"{voice.name(self.firer)} fires small arms at {target} with {counted(self.men, 'man', 'men')}"
        if self.carrier and self.ports:
            return f"{text}, through the ports of {voice.name(self.carrier)}, whose hull is no longer sealed."
        return f"{text}, over the side of {voice.name(self.carrier)}." if self.carrier else f"{text}."


class CasualtiesDue(Event, frozen=True, tag="casualties_due"):
    unit: str
    cause: str
    # What it counts for if dice settle it.
    shots: int = 0
    binding: ClassVar[bool] = True

    def apply(self, state: State) -> None:
        due = state.casualties_due
        causes = (*due.get(self.unit, ()), self.cause)[-_MOST_CAUSES:]
        state.casualties_due = {**due, self.unit: causes}
        if self.shots:
            state.shots_due = {**state.shots_due, self.unit: state.shots_due.get(self.unit, 0) + self.shots}

    def tell(self, voice: Voice) -> str | None:
        if not voice.owns(self.unit):
            return None
        return f"Casualties are to be entered for {voice.name(self.unit)}, from {self.cause}."


def _settle(state: State, unit: str, crew_killed: int) -> None:
    state.casualties_due = {each: causes for each, causes in state.casualties_due.items() if each != unit}
    state.shots_due = {each: shots for each, shots in state.shots_due.items() if each != unit}
    if crew_killed:
        harm = state.units[unit].harm
        state.change(unit, harm=replace(harm, crew_killed=harm.crew_killed + crew_killed))


class CasualtiesRolled(Event, frozen=True, tag="casualties_rolled"):
    """Infantry lose their men by a further event. `crew` is for a soft-skinned vehicle or a gun."""

    unit: str
    cause: str
    shots: int
    throw: Throw
    roll: int | None
    men: int
    crew: bool = False
    binding: ClassVar[bool] = True

    def apply(self, state: State) -> None:
        _settle(state, self.unit, self.men * self.crew)

    def tell(self, voice: Voice) -> Telling | None:
        name = voice.name(self.unit)
        if not voice.reads_sheet(self.unit):
            seen = f"{name} {'takes losses' if self.men else 'loses nobody'}."
            return Telling(seen) if voice.sees(self.unit) else None
        men = counted(self.men, "casualty", "casualties") if self.men else "no casualties"
        rule = (
            f"Of {counted(self.shots, 'shot')}, one in ten fells a man for each point from the number needed."
        )
        return Telling(
            f"{name} has {men} from {self.cause}: {rolled_against(self.throw, self.roll)} (a guess).",
            detail=(f"{working(self.throw)}.", rule),
        )


class CasualtiesEntered(Event, frozen=True, tag="casualties_entered"):
    """Infantry lose their men by a further event. `crew` is for a soft-skinned vehicle or a gun."""

    unit: str
    men: int
    crew: bool = False

    def apply(self, state: State) -> None:
        _settle(state, self.unit, self.men * self.crew)

    def tell(self, voice: Voice) -> Telling | None:
        if not voice.owns(self.unit):
            return None
        men = counted(self.men, "casualty", "casualties") if self.men else "no casualties"
        return Telling(f"Entered for {voice.name(self.unit)}: {men}.", "override")


class TopCoverSet(Event, frozen=True, tag="top_cover_set"):
    units: tuple[str, ...]
    covered: bool
    # They have moved out from under it, which needs no line.
    moved: bool = False

    def apply(self, state: State) -> None:
        was = state.top_cover
        state.top_cover = was.union(self.units) if self.covered else was.difference(self.units)

    def tell(self, voice: Voice) -> Telling | None:
        units = [unit for unit in self.units if voice.owns(unit)]
        if self.moved or not units:
            return None
        return Telling(
            f"The referee {'gives' if self.covered else 'ends'} top cover for {voice.names(units)}.",
            "override",
        )
