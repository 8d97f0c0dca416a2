"""Standing orders, and whatever the referee rules."""

from combat.engine.events.base import Event, Telling, Voice
from combat.engine.model.basics import ROLL_KINDS, Side
from combat.engine.model.setup import StandingOrders
from combat.engine.model.state import Conditions, FormationState, State, UnitState
from combat.engine.model.words import because, listed


class OrdersChanged(Event, frozen=True, tag="orders_changed"):
    unit: str
    orders: StandingOrders
    changes: str

    def apply(self, state: State) -> None:
        state.change(self.unit, orders=self.orders)

    def tell(self, voice: Voice) -> str | None:
        return (
            f"Standing orders for {voice.name(self.unit)}: {self.changes}." if voice.owns(self.unit) else None
        )


class ConditionsChanged(Event, frozen=True, tag="conditions_changed"):
    conditions: Conditions

    def apply(self, state: State) -> None:
        state.conditions = self.conditions

    def tell(self, voice: Voice) -> Telling:
        now, was = self.conditions, voice.state.conditions
        changes = []
        if now.night != was.night:
            changes.append("it is night" if now.night else "it is day")
        if now.poor_weather != was.poor_weather:
            changes.append("the weather is poor" if now.poor_weather else "the weather is clear")
        if now.everyone_sees != was.everyone_sees:
            changes.append("everyone sees everyone" if now.everyone_sees else "sighting is rolled for")
        if now.real_dice != was.real_dice:
            changes.append(
                f"real dice are used for {listed(ROLL_KINDS[kind].lower() for kind in now.real_dice)}"
            )
        return Telling(f"From now on {listed(changes)}.", "override")


class UnitOverridden(Event, frozen=True, tag="unit_overridden"):
    unit: str
    state: UnitState
    changes: str
    reason: str = ""

    def apply(self, state: State) -> None:
        if not self.state.on_table:
            state.take_off_table(self.unit)
        state.units[self.unit] = self.state

    def tell(self, voice: Voice) -> Telling | None:
        if not voice.owns(self.unit):
            return None
        text = f"The referee changes {voice.name(self.unit)}: {self.changes}{because(self.reason)}."
        return Telling(text, "override")


class FormationOverridden(Event, frozen=True, tag="formation_overridden"):
    formation: str
    state: FormationState
    changes: str
    reason: str = ""

    def apply(self, state: State) -> None:
        state.formations[self.formation] = self.state

    def tell(self, voice: Voice) -> Telling | None:
        if not voice.owns(self.formation):
            return None
        text = f"The referee changes {voice.name(self.formation)}: {self.changes}{because(self.reason)}."
        return Telling(text, "override")


class ObjectiveHeld(Event, frozen=True, tag="objective_held"):
    objective: int
    side: Side | None

    def apply(self, state: State) -> None:
        state.holders = {**state.holders, self.objective: self.side}

    def tell(self, voice: Voice) -> Telling:
        holder = voice.setup.side_name(self.side) if self.side else "neither side"
        name = voice.setup.objectives[self.objective].name
        return Telling(f"The referee rules that {holder} holds {name}.", "override")
