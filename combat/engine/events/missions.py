"""Missions and counter-battery work. Only the side concerned and the referee are told of them."""

from typing import ClassVar

from msgspec.structs import replace

from afvdesign.rules.charts.ids import ShellId
from combat.engine.events.base import Event, Telling, Voice
from combat.engine.model.artillery import Fix, Flight, Mission, Zone
from combat.engine.model.basics import Point, Role, Side
from combat.engine.model.sheets import plus_spent
from combat.engine.model.state import State
from combat.engine.model.words import listed, rolled_against, working
from combat.rules.artillery.fall import DOCTRINES, Offset
from combat.rules.artillery.guns import shell_name, store_key
from combat.rules.dice import Throw
from hulldown.core.text import counted


def privy(voice: Voice, side: Side) -> bool:
    """A mission is secret even when movement is not."""
    return voice.role in ("referee", side)


def commands(voice: Voice, battery: str) -> bool:
    return privy(voice, voice.setup.batteries[battery].side)


def called(voice: Voice, battery: str) -> str:
    return voice.state.battery_name(battery, voice.role)


def spot(point: Point) -> str:
    return f"{point[0]:.1f}, {point[1]:.1f}".replace(".0", "")


def aim_of(state: State, mission: Mission, role: Role = "referee") -> str:
    if mission.enemy_battery:
        return state.battery_name(mission.enemy_battery, role)
    if mission.target:
        return state.setup.name_of[mission.target]
    return mission.place or (f"the point {spot(mission.point)}" if mission.point else "the point chosen")


def under(most: int, roll: int | None) -> str:
    return f"needs {most} or less, " + ("so no roll can change it" if roll is None else f"rolls {roll}")


class ZoneRegistered(Event, frozen=True, tag="zone_registered"):
    zone: Zone

    def apply(self, state: State) -> None:
        state.zones = (*state.zones, self.zone)

    def tell(self, voice: Voice) -> str | None:
        zone = self.zone
        return (
            f"{voice.setup.side_name(zone.side)} preregisters {zone.name}."
            if privy(voice, zone.side)
            else None
        )


class MissionCalled(Event, frozen=True, tag="mission_called"):
    mission: Mission
    overrides: str = ""

    def apply(self, state: State) -> None:
        state.change_battery(self.mission.battery, mission=self.mission)

    def tell(self, voice: Voice) -> Telling | None:
        mission = self.mission
        if not commands(voice, mission.battery):
            return None
        battery, aim = called(voice, mission.battery), aim_of(voice.state, mission, voice.role)
        call = (
            f"{voice.name(mission.observer)} calls on {battery} for"
            if mission.observer
            else f"{battery} plots"
        )
        text = f"{call} {shell_name(mission.shell)} on {aim} ({DOCTRINES[mission.doctrine]})."
        if mission.doctrine != "ranging":
            text += f" It lands in turn {mission.called_turn + 1}."
        return (
            Telling(f"{text} Referee: {self.overrides} overruled.", "override")
            if self.overrides
            else Telling(text)
        )


class RangingRolled(Event, frozen=True, tag="ranging_rolled"):
    battery: str
    throw: Throw
    roll: int | None
    # The direction die, if it missed.
    die: int | None
    error: Offset
    binding: ClassVar[bool] = True

    def apply(self, state: State) -> None:
        if mission := state.battery(self.battery).mission:
            state.change_battery(self.battery, mission=replace(mission, error=self.error))

    def tell(self, voice: Voice) -> Telling | None:
        if not commands(voice, self.battery):
            return None
        direction = f", and {self.die} for the direction" if self.die else ""
        text = f"{called(voice, self.battery)} fires a ranging round: {rolled_against(self.throw, self.roll)}"
        return Telling(f"{text}{direction}.", detail=(f"{working(self.throw)}.",))


class FireAdjusted(Event, frozen=True, tag="fire_adjusted"):
    # As it stands afterwards.
    mission: Mission
    shift: Offset

    def apply(self, state: State) -> None:
        state.change_battery(self.mission.battery, mission=self.mission)

    def tell(self, voice: Voice) -> str | None:
        mission, (long_m, right_m) = self.mission, self.shift
        if not commands(voice, mission.battery):
            return None
        along = f"{'add' if long_m > 0 else 'drop'} {abs(long_m):,} m" * bool(long_m)
        across = f"{'right' if right_m > 0 else 'left'} {abs(right_m):,} m" * bool(right_m)
        shift = ", ".join(filter(None, (along, across))) or "repeat"
        observer = voice.name(mission.observer or "")
        return f"{observer} adjusts the fire of {called(voice, mission.battery)}: {shift}."


class MissionEnded(Event, frozen=True, tag="mission_ended"):
    battery: str
    # Why it was aborted; empty if it was carried out.
    reason: str = ""

    def apply(self, state: State) -> None:
        state.change_battery(self.battery, mission=None)

    def tell(self, voice: Voice) -> str | None:
        if not (self.reason and commands(voice, self.battery)):
            return None
        return f"The mission of {called(voice, self.battery)} is aborted: {self.reason}."


class DesignationLost(Event, frozen=True, tag="designation_lost"):
    battery: str
    reason: str

    def tell(self, voice: Voice) -> str | None:
        if not commands(voice, self.battery):
            return None
        return f"The rounds of {called(voice, self.battery)} have nothing to guide them: {self.reason}."


class VolleyFired(Event, frozen=True, tag="volley_fired"):
    """`drawn` is the rounds by gun, or under the battery's own id if it is off the table."""

    battery: str
    shell: ShellId
    drawn: dict[str, int]
    ranging: bool = False
    binding: ClassVar[bool] = True

    def apply(self, state: State) -> None:
        was, key = state.battery(self.battery), store_key(self.shell)
        if state.setup.batteries[self.battery].off_table:
            was = replace(was, spent=plus_spent(was.spent, key, sum(self.drawn.values())))
        else:
            for unit, rounds in self.drawn.items():
                state.spend(unit, key, rounds)
                state.show_flash(unit, "plain")
        if was.moved:
            was = replace(was, volleys=0, fix=None)
        units = [state.units[unit] for unit in state.setup.batteries[self.battery].units]
        state.change_battery(
            self.battery,
            spent=was.spent,
            moved=False,
            fired_from=tuple(own.position for own in units if own.position and own.in_field),
            fix=was.fix,
            volleys=was.volleys + 1,
            fired_turn=state.turn,
        )
        if self.battery not in state.heard:
            state.heard = (*state.heard, self.battery)

    def tell(self, voice: Voice) -> str | None:
        name = called(voice, self.battery)
        if not commands(voice, self.battery):
            return f"{name} is heard firing."
        rounds = counted(sum(self.drawn.values()), "round")
        return None if self.ranging else f"{name} fires {rounds} of {shell_name(self.shell)}."


class VolleysAloft(Event, frozen=True, tag="volleys_aloft"):
    flights: tuple[Flight, ...]

    def apply(self, state: State) -> None:
        state.flights += self.flights

    def tell(self, voice: Voice) -> str | None:
        if not commands(voice, self.flights[0].mission.battery):
            return None
        return "The rounds are in the air. They land with the other batteries', or as the phase ends."


class VolleysArrived(Event, frozen=True, tag="volleys_arrived"):
    def apply(self, state: State) -> None:
        state.flights = ()


class BatteryMoved(Event, frozen=True, tag="battery_moved"):
    battery: str

    def apply(self, state: State) -> None:
        fix = state.battery(self.battery).fix
        state.change_battery(self.battery, moved=True, fix=fix and replace(fix, stale=True))


class BatterySought(Event, frozen=True, tag="battery_sought"):
    battery: str
    enemy: str
    most: int
    roll: int | None
    # None if it was not found.
    fix: Fix | None
    out_of_range: bool = False
    modifier: int = 0
    binding: ClassVar[bool] = True

    def apply(self, state: State) -> None:
        state.change_battery(self.battery, searched_turn=state.turn)
        state.change_battery(self.enemy, fix=self.fix)

    def tell(self, voice: Voice) -> Telling | None:
        if not commands(voice, self.battery):
            return None
        result = f"{'locates' if self.fix else 'fails to locate'} {called(voice, self.enemy)}"
        beyond = " It is out of range." * self.out_of_range
        text = f"{called(voice, self.battery)} {result}: {under(self.most, self.roll)}.{beyond}"
        return Telling(f"{text} Referee: {self.modifier:+}.", "override") if self.modifier else Telling(text)


class CounterFireRolled(Event, frozen=True, tag="counter_fire_rolled"):
    """Each round's roll for the vicinity, with its roll for a precise hit or else 0."""

    battery: str
    enemy: str
    most: int
    rolls: tuple[tuple[int, int], ...]
    precise: int
    binding: ClassVar[bool] = True

    def tell(self, voice: Voice) -> Telling:
        near = sum(bool(second) for _, second in self.rolls)
        if not commands(voice, self.battery):
            if commands(voice, self.enemy) and near:
                text = f"{counted(near, 'round')} fall{'s' * (near == 1)} near {called(voice, self.enemy)}"
                return Telling(f"{text}, with {counted(self.precise, 'precise hit')}.")
            return Telling("Counter-battery fire falls somewhere.")
        counts = f"{near} of {len(self.rolls)} in the vicinity"
        text = f"Counter-battery fire on {called(voice, self.enemy)}: {counts}"
        rolls = listed(
            f"{first} then {second}" if second else str(first) for first, second in self.rolls[:60]
        )
        more = " and more" * (len(self.rolls) > 60)
        detail = f"Each needs {self.most} or less, then 11+. Rolls: {rolls}{more}."
        return Telling(f"{text}, and {counted(self.precise, 'precise hit')}.", detail=(detail,))


class OffTableHit(Event, frozen=True, tag="off_table_hit"):
    """Hits on a battery that is off the table. `rolls` are for their effect on self-propelled guns."""

    battery: str
    hits: int
    guns_lost: int
    rolls: tuple[int, ...] = ()
    binding: ClassVar[bool] = True

    def apply(self, state: State) -> None:
        state.change_battery(self.battery, guns_lost=state.battery(self.battery).guns_lost + self.guns_lost)

    def tell(self, voice: Voice) -> Telling | None:
        if not (voice.knows_all or commands(voice, self.battery)):
            return None
        text = f"{called(voice, self.battery)} takes {counted(self.hits, 'hit')}"
        detail = (f"Effect rolls: {listed(map(str, self.rolls[:60]))}.",) if self.rolls else ()
        return Telling(
            f"{text} and loses {counted(self.guns_lost, 'gun')}.",
            "loss" if self.guns_lost else "plain",
            detail,
        )


class OffTableMorale(Event, frozen=True, tag="off_table_morale"):
    battery: str
    rating: int
    roll: int | None
    passed: bool
    binding: ClassVar[bool] = True

    def apply(self, state: State) -> None:
        state.change_battery(self.battery, silenced=not self.passed)

    def tell(self, voice: Voice) -> str | None:
        if not (voice.knows_all or commands(voice, self.battery)):
            return None
        if voice.state.battery(self.battery).silenced:
            result = "rallies" if self.passed else "fails to rally"
        else:
            result = "passes its morale check" if self.passed else "fails its morale check, and falls silent"
        return f"{called(voice, self.battery)} {result}: {under(self.rating, self.roll)}."
