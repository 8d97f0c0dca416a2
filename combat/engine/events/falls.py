"""Rounds coming down, the smoke that they leave, and fire from above."""

from typing import ClassVar, Literal

from msgspec.structs import replace

from combat.engine.events.base import Event, Telling, Voice
from combat.engine.events.missions import privy, spot
from combat.engine.model.artillery import Burst, Fall, Pall
from combat.engine.model.basics import Point
from combat.engine.model.state import PHASES_IN_A_TURN, Cloud, State
from combat.engine.model.words import listed, rolled_against, working
from combat.rules.artillery.guns import shell_name
from combat.rules.dice import Throw
from hulldown.core.text import counted

_SHIP_WEAPONS = {
    "laser": "A starship's laser",
    "energy": "A starship's energy weapon",
    "missile": "A starship's missile",
}


def rounds_of(fall: Fall) -> str:
    """For example "3 rounds of HE"."""
    return (
        "The meson beam"
        if fall.shell == "meson"
        else f"{counted(fall.rounds, 'round')} of {shell_name(fall.shell)}"
    )


def describe(fall: Fall) -> str:
    """For example "The ranging round falls 150 m long of Blue 2"."""
    if fall.shell == "meson":
        return f"Everything within {fall.reach_m} m of {fall.where} is annihilated"
    what = "The ranging round" if fall.ranging else rounds_of(fall)
    return f"{what} fall{'s' * (fall.rounds == 1)} {fall.where}"


class RoundsFell(Event, frozen=True, tag="rounds_fell"):
    """On a map, `points` are where. At the table it may leave the fall `waiting` for the referee."""

    fall: Fall
    points: tuple[Point, ...] = ()
    off_table: int = 0
    clouds: tuple[Cloud, ...] = ()
    waiting: bool = False
    binding: ClassVar[bool] = True

    def apply(self, state: State) -> None:
        fall = self.fall
        marks = tuple(Burst(state.turn, fall.shell, point, fall.reach_m) for point in self.points)
        recent = tuple(burst for burst in state.bursts if burst.turn >= state.turn - 1)
        state.bursts = recent + marks
        state.falls += (fall,) * self.waiting
        state.clouds += self.clouds

    def tell(self, voice: Voice) -> str | None:
        fall = self.fall
        turns = (fall.smoke_until - voice.state.clock) // PHASES_IN_A_TURN
        fire = "A fire starts, and smokes" if fall.shell == "white_phosphorus" else "The smoke lasts"
        smoke = f" {fire} for {counted(turns, 'turn')}." if fall.smoke_until else ""
        if privy(voice, fall.side):
            lost = (
                ""
                if not self.off_table
                else " That is off the table."
                if not self.points
                else (f" {self.off_table} of them fall{'s' * (self.off_table == 1)} off the table.")
            )
            return f"{describe(fall)}.{lost}{smoke}"
        if voice.setup.map and not self.points:
            return None
        where = (
            f" {'at' if len(self.points) == 1 else 'around'} {spot(self.points[len(self.points) // 2])}"
            if self.points
            else ""
        )
        if fall.shell == "meson":
            return f"A meson beam strikes{where}."
        seen = replace(fall, rounds=fall.rounds - self.off_table)
        return f"{rounds_of(seen)} fall{'s' * (seen.rounds == 1)}{where}.{smoke}"


class FallReported(Event, frozen=True, tag="fall_reported"):
    """The referee's answer for the first fall that is waiting."""

    units: tuple[str, ...]
    finished: bool = True

    def apply(self, state: State) -> None:
        fall, *others = state.falls
        if fall.smoke_until:
            units = self.units if fall.shell == "smoke" else ()
            if units or self.finished:
                pall = Pall(f"{rounds_of(fall)}, {fall.where}", fall.smoke_until, units)
                state.palls = (*state.palls, pall)
            for unit in units:
                state.change(unit, in_smoke=True)
        state.falls = tuple(others) if self.finished else (replace(fall, likely=()), *others)

    def tell(self, voice: Voice) -> str:
        if not self.units:
            return "Nobody is under it."
        return f"{voice.names(self.units)} {'is' if len(self.units) == 1 else 'are'} under it."


class SmokeCleared(Event, frozen=True, tag="smoke_cleared"):
    """At the table, every pall whose time is up."""

    def apply(self, state: State) -> None:
        palls = state.palls
        lasting = tuple(pall for pall in palls if pall.until > state.clock)
        for unit in {unit for pall in palls for unit in pall.units}.difference(*(p.units for p in lasting)):
            state.change(unit, in_smoke=False)
        state.palls = lasting

    def tell(self, voice: Voice) -> str:
        gone = dict.fromkeys(pall.where for pall in voice.state.palls if pall.until <= voice.state.clock)
        return f"The smoke clears ({listed(gone)})." if voice.role == "referee" else "Smoke clears."


class UnitShelled(Event, frozen=True, tag="unit_shelled"):
    """A unit is within reach of so many rounds. `note` says why they do nothing, if they do not."""

    unit: str
    rounds: int
    shell: str
    note: str = ""

    def tell(self, voice: Voice) -> str | None:
        if not voice.sees(self.unit):
            return None
        note = f", to no effect: {self.note}" if self.note and voice.reads_sheet(self.unit) else ""
        return f"{voice.name(self.unit)} is caught by {counted(self.rounds, 'round')} of {self.shell}{note}."


class FireVacated(Event, frozen=True, tag="fire_vacated"):
    """A unit has lived through white phosphorus. It must check its morale, and leaves the fire if it can."""

    unit: str
    mobile: bool = True
    position: Point | None = None

    def apply(self, state: State) -> None:
        if self.position:
            state.change(self.unit, position=self.position)
        state.call_for_check(self.unit)

    def tell(self, voice: Voice) -> str | None:
        if not voice.owns(self.unit):
            return None
        leaves = "leaves the fire" if voice.setup.map else "must leave the fire at once (move its model)"
        action = leaves if self.mobile else "cannot leave the fire"
        return f"{voice.name(self.unit)} {action}, and must check its morale."


class MesonFired(Event, frozen=True, tag="meson_fired"):
    firer: str
    aim: str
    range_m: int
    throw: Throw
    roll: int | None
    hit: bool
    overruled: bool = False
    binding: ClassVar[bool] = True

    def apply(self, state: State) -> None:
        state.show_flash(self.firer, "bright")

    def tell(self, voice: Voice) -> Telling | None:
        if not voice.owns(self.firer):
            return None
        text = f"{voice.name(self.firer)} fires its meson gun at {self.aim}, {self.range_m:,} m away, and "
        text += f"{'hits' if self.hit else 'misses'}: {rolled_against(self.throw, self.roll)}."
        return Telling(text, "override" if self.overruled else "plain", (f"{working(self.throw)}.",))


class StruckFromAbove(Event, frozen=True, tag="struck_from_above"):
    """Fire from orbit or from an aircraft, entered by the referee."""

    target: str
    weapon: Literal["laser", "energy", "missile", "aircraft"]
    hit: bool
    throw: Throw | None = None
    roll: int | None = None
    binding: ClassVar[bool] = True

    def tell(self, voice: Voice) -> Telling | None:
        if not voice.sees(self.target):
            return None
        attacker = _SHIP_WEAPONS.get(self.weapon, "An aircraft's plunging attack")
        text = f"{attacker} {'hits' if self.hit else 'misses'} {voice.name(self.target)}"
        if self.throw is None:
            return Telling(f"{text}.", "override")
        detail = working(self.throw).replace("on the chart", "from the referee")
        return Telling(f"{text}: {rolled_against(self.throw, self.roll)}.", "override", (f"{detail}.",))
