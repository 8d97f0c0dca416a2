"""Batteries, their missions and the defenses against them, as a view shows them."""

from collections.abc import Iterator

from afvdesign.rules.charts.ids import ShellId
from combat.engine.events.missions import aim_of
from combat.engine.model.artillery import Battery, Defense, Mission, Observer
from combat.engine.model.basics import ENEMY, Phase, Point, Role, Side, Value
from combat.engine.model.state import State
from combat.engine.model.words import listed
from combat.engine.queries.batteries import (
    fell_at,
    guns_left,
    guns_ready,
    observers_of,
    shells_carried,
    skill_of,
    why_no_meson,
    why_silent,
)
from combat.engine.queries.defenses import laser_obstacle, massed_obstacles, orders_of
from combat.engine.queries.troops import strip_targets
from combat.rules.artillery import fall
from combat.rules.artillery.fall import DOCTRINES, Doctrine
from combat.rules.artillery.guns import SHELL_NAMES, Gun, reach_m, shell_name
from hulldown.core.text import counted


class MissionView(Value, frozen=True):
    mission: Mission
    # "HE on Blue 2: the latest round fell 150 m long"
    text: str
    # On a map, where the latest ranging round fell.
    fell_at: Point | None = None
    most_adjustment_m: int = 0


class BatteryView(Value, frozen=True):
    id: str
    name: str
    side: Side
    gun: Gun
    tech_level: int
    doctrine: Doctrine
    off_table: bool
    guns: int
    guns_ready: int
    shells: dict[ShellId, int]
    # How far from where it falls each kind of round has its effect.
    reach_m: dict[ShellId, int]
    observers: tuple[Observer, ...]
    # Why it cannot fire at all.
    obstacle: str
    mission: MissionView | None = None
    # Its pieces, if they are on the table.
    units: tuple[str, ...] = ()

    @property
    def procedure(self) -> str:
        return DOCTRINES[self.doctrine]

    @property
    def loaded(self) -> dict[ShellId, str]:
        """The kinds of round that it has left, for example "HE (24)"."""
        return {shell: f"{SHELL_NAMES[shell]} ({left:,})" for shell, left in self.shells.items() if left}


class HeardView(Value, frozen=True):
    """An enemy battery, as the side that `heard_by` names knows it."""

    id: str
    name: str
    heard_by: Side
    volleys: int
    located: bool
    points: tuple[Point, ...] = ()
    # When it was last heard.
    fired_turn: int = 0


class DefenseView(Value, frozen=True):
    side: Side
    orders: Defense
    # Each vehicle with a plasma or fusion gun, and each point-defense laser, with why it cannot fire.
    guns: dict[str, str]
    lasers: dict[str, str]


def _its_phase(state: State, side: Side) -> bool:
    return state.phase.activity == "artillery" and state.phase.side == side and not state.outcome


def battery_card(state: State, battery: Battery, role: Role) -> BatteryView:
    mission, shells = state.battery(battery.id).mission, shells_carried(state, battery)
    obstacle = why_silent(state, battery) or ("" if any(shells.values()) else "it has no shells left")
    doctrine = fall.doctrine_of(battery.tech_level)
    return BatteryView(
        battery.id,
        battery.name,
        battery.side,
        battery.gun,
        battery.tech_level,
        doctrine,
        battery.off_table is not None,
        guns_left(state, battery),
        guns_ready(state, battery),
        shells,
        {shell: reach_m(battery.gun, shell, state.setup.charts) for shell in SHELL_NAMES},
        observers_of(state.setup, battery.id),
        obstacle,
        _mission(state, battery, mission, role) if mission else None,
        battery.units,
    )


def _mission(state: State, battery: Battery, mission: Mission, role: Role) -> MissionView:
    text = f"{shell_name(mission.shell)} on {aim_of(state, mission, role)}"
    if mission.doctrine != "ranging":
        return MissionView(mission, f"{text}, landing in turn {mission.called_turn + 1}")
    return MissionView(
        mission,
        f"{text}; the latest round fell {mission.error.words()}",
        fell_at(mission),
        fall.most_adjustment_m(skill_of(state.setup, battery.id, mission.observer)),
    )


def heard_card(state: State, battery: Battery, role: Role) -> HeardView:
    now, name = state.battery(battery.id), state.battery_name(battery.id, role)
    points = now.fix.points if now.fix else ()
    return HeardView(
        battery.id, name, ENEMY[battery.side], now.volleys, now.fix is not None, points, now.fired_turn
    )


def defense_card(state: State, side: Side) -> DefenseView | None:
    shells_possible = state.setup.batteries or state.setup.secret_forces
    sheets, activity = state.setup.sheet_of, "artillery" if state.phase.activity == "artillery" else "fire"
    lasers = {
        unit: laser_obstacle(state, unit, activity)
        for unit in state.setup.forces[side]
        if sheets[unit].point_defense and state.units[unit].active
    }
    guns = massed_obstacles(state, side) if shells_possible else {}
    return DefenseView(side, orders_of(state, side), guns, lasers) if guns or lasers else None


def casualties_due(state: State, role: Role) -> dict[str, tuple[str, ...]]:
    return {
        unit: causes
        for unit, causes in state.casualties_due.items()
        if role in ("referee", state.setup.side_of[unit]) and state.units[unit].active
    }


def due(state: State, role: Role) -> Iterator[str]:
    setup, side, casualties = state.setup, state.phase.side, casualties_due(state, role)
    if role == "referee" and state.falls:
        yield "Say who is under the fall of shot."
    if state.declared:
        yield f"{counted(len(state.declared), 'declared attack')} to resolve as the phase ends."
    if rounds := sum(flight.rounds for flight in state.flights):
        yield f"{counted(rounds, 'round')} in the air, until all batteries have fired or the phase ends."
    if casualties:
        yield f"Casualties to enter for {listed(setup.name_of[unit] for unit in casualties)}."
    for battery in setup.batteries.values():
        if role in ("referee", battery.side) and (mission := state.battery(battery.id).mission):
            yield f"{battery.name}: {_next_step(state, battery.side, mission)}."
    if side and role in ("referee", side) and _its_phase(state, side):
        for unit in setup.forces[side]:
            if not why_no_meson(state, unit):
                yield f"{setup.name_of[unit]} may fire its meson gun."
    if role == "referee" and not setup.map and state.phase.activity == "fire":
        for target, unit in strip_targets(state).items():
            if target not in casualties:
                yield f"{setup.name_of[target]} is within reach of {setup.name_of[unit]}'s mine strips."


def _next_step(state: State, side: Side, mission: Mission) -> str:
    turn = max(state.turn, mission.ranged_turn + 1, mission.called_turn + 1)
    passed = state.phase is Phase.B_ARTILLERY and side == "a"
    turn = max(turn, state.turn + passed)
    when = "next turn" if turn > state.turn else "now" if _its_phase(state, side) else "this turn"
    if mission.doctrine != "ranging":
        return f"{shell_name(mission.shell)} lands {when}"
    return f"adjust{' or fire for effect' * (turn >= mission.called_turn + fall.TURNS_BEFORE_EFFECT)} {when}"
