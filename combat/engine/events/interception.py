"""Fire against shells and missiles."""

from typing import ClassVar

from combat.engine.events.base import Event, Telling, Voice
from combat.engine.events.missions import privy
from combat.engine.model.artillery import Defense, LaserUse
from combat.engine.model.basics import Side
from combat.engine.model.state import State
from combat.engine.model.words import listed, rolled_against, working
from combat.rules.artillery.defense import PULSES_A_TURN
from combat.rules.dice import Throw
from hulldown.core.text import counted

MASSED_FIRE = {
    "ask": "ask each time",
    "best": "concentrate to destroy the most",
    "all": "spread over every shell",
    "hold": "hold fire",
}
LASER_DUTIES = {
    "any": "whatever comes first",
    "shells": "shells only",
    "missiles": "missiles only",
    "hold": "hold fire",
}


def _use_laser(state: State, unit: str, pulses: int) -> None:
    was = state.lasers.get(unit)
    pulses += was.pulses if was and was.turn == state.turn else 0
    state.lasers = {**state.lasers, unit: LaserUse(state.turn, state.phase.activity, pulses)}
    state.show_flash(unit, "bright")


class DefenseOrdered(Event, frozen=True, tag="defense_ordered"):
    side: Side
    defense: Defense

    def apply(self, state: State) -> None:
        state.defenses = {**state.defenses, self.side: self.defense}

    def tell(self, voice: Voice) -> str | None:
        if not privy(voice, self.side):
            return None
        orders = self.defense
        massed = MASSED_FIRE[orders.massed or "ask"]
        if orders.shells and orders.massed != "hold":
            massed = f"concentrate on {counted(orders.shells, 'shell')}"
        guns = voice.names(orders.units) if orders.units else "energy guns"
        lasers = f"{LASER_DUTIES[orders.lasers]}, {orders.pulses} pulses a missile"
        name = voice.setup.side_name(self.side)
        return f"Orders for {name} against shells. For {guns}: {massed}. For lasers: {lasers}."


class TurnBeganAloft(Event, frozen=True, tag="turn_began_aloft"):
    """These cannot have been grounded for the whole turn, even if they land at once."""

    units: tuple[str, ...]

    def apply(self, state: State) -> None:
        state.aloft = dict.fromkeys(self.units, state.turn)


class MassedFireRolled(Event, frozen=True, tag="massed_fire_rolled"):
    side: Side
    units: tuple[str, ...]
    shots: int
    computer: int
    incoming: int
    engaged: int
    most: int
    rolls: tuple[int, ...]
    destroyed: int
    binding: ClassVar[bool] = True

    def apply(self, state: State) -> None:
        for unit in self.units:
            state.show_flash(unit, "bright")

    def tell(self, voice: Voice) -> Telling:
        result = f"{self.destroyed} of {counted(self.incoming, 'shell')} in flight"
        if not voice.is_on(self.side):
            return Telling(f"Energy fire destroys {result}.")
        rolls = f" Rolls: {listed(map(str, self.rolls[:60]))}." if self.rolls else ""
        detail = (
            f"{counted(self.shots, 'shot')} at {counted(self.engaged, 'shell')}, with Mk {self.computer} "
            f"computers: each needs {self.most} or less.{rolls}"
        )
        return Telling(
            f"Anti-artillery fire by {voice.names(self.units)} destroys {result}.", detail=(detail,)
        )


class ShellsSwept(Event, frozen=True, tag="shells_swept"):
    unit: str
    roll: int
    destroyed: int
    binding: ClassVar[bool] = True

    def apply(self, state: State) -> None:
        _use_laser(state, self.unit, PULSES_A_TURN)

    def tell(self, voice: Voice) -> str:
        result = f"sweeps {counted(self.destroyed, 'shell')} from the sky"
        if not voice.owns(self.unit):
            return f"A point-defense laser {result}."
        return f"{voice.name(self.unit)}'s laser {result}: rolls {self.roll}."


class MissileEngaged(Event, frozen=True, tag="missile_engaged"):
    unit: str
    # The missile's.
    target: str
    pulses: int
    throw: Throw
    roll: int | None
    destroyed: bool
    binding: ClassVar[bool] = True

    def apply(self, state: State) -> None:
        _use_laser(state, self.unit, self.pulses)

    def tell(self, voice: Voice) -> Telling | None:
        missile = f"the missile before it reaches {voice.name(self.target)}"
        if not voice.owns(self.unit):
            return (
                Telling(f"A laser shoots down {missile}.")
                if self.destroyed and voice.sees(self.target)
                else None
            )
        result = "shoots down" if self.destroyed else "fails to stop"
        text = f"{voice.name(self.unit)}'s laser {result} {missile}"
        return Telling(
            f"{text}: {rolled_against(self.throw, self.roll)}.", detail=(f"{working(self.throw)}.",)
        )


class LaserSwept(Event, frozen=True, tag="laser_swept"):
    firer: str
    target: str
    pulses: int
    binding: ClassVar[bool] = True

    def apply(self, state: State) -> None:
        _use_laser(state, self.firer, self.pulses)

    def tell(self, voice: Voice) -> str | None:
        if not voice.sees(self.firer):
            return None
        pulses = counted(self.pulses, "pulse")
        return f"{voice.name(self.firer)}'s laser fires {pulses} at {voice.name(self.target)}."
