"""Batteries on and off the table: their guns, shells and observers, and how far they have to fire."""

from statistics import fmean

from afvdesign.rules.charts.ids import ShellId
from afvdesign.rules.design.duties import DIRECTING_MIN_COMPUTER
from combat.engine.model.artillery import Battery, Mission, Observer, Zone
from combat.engine.model.basics import Point, Side
from combat.engine.model.setup import Setup
from combat.engine.model.sheets import Sheet, spent_of
from combat.engine.model.state import State
from combat.engine.model.words import listed
from combat.engine.queries import geometry
from combat.engine.queries.readiness import out_of_action
from combat.rules import terrain
from combat.rules.artillery import fall as rules
from combat.rules.artillery.guns import SHELL_NAMES, store_key
from combat.rules.profile import Weapon


def main_weapon_lost(state: State, unit: str) -> bool:
    harm = state.units[unit].harm
    return harm.turret_destroyed or "main" in harm.weapons_lost


def _why_gun_is_silent(state: State, unit: str) -> str:
    own = state.units[unit]
    if own.status == "waiting":
        return "it has not arrived"
    if not own.active or main_weapon_lost(state, unit):
        return "its guns are out of action"
    if own.carrier:
        return "its guns are on tow"
    if state.morale_of(unit) != "steady":
        return f"it is {state.morale_of(unit)}"
    return (
        "its guns must be grounded and halted" if own.travel.speed_kph or own.altitude != "grounded" else ""
    )


def ready_units(state: State, battery: Battery) -> list[str]:
    return [unit for unit in battery.units if not _why_gun_is_silent(state, unit)]


def _living(state: State, battery: Battery) -> list[str]:
    return [unit for unit in battery.units if state.units[unit].still_to_fight]


def guns_left(state: State, battery: Battery) -> int:
    if battery.off_table:
        return battery.guns - state.battery(battery.id).guns_lost
    return len(_living(state, battery))


def guns_ready(state: State, battery: Battery) -> int:
    if battery.off_table:
        return 0 if state.battery(battery.id).silenced else guns_left(state, battery)
    return len(ready_units(state, battery))


def why_silent(state: State, battery: Battery) -> str:
    if guns_ready(state, battery):
        return ""
    if not guns_left(state, battery):
        return "its guns are out of action"
    if battery.off_table:
        return "it is broken"
    return _why_gun_is_silent(state, _living(state, battery)[0])


def shells_left(state: State, battery: Battery, shell: ShellId) -> int:
    key = store_key(shell)
    if battery.off_table:
        return (battery.sheet.load(key) or 0) * battery.guns - spent_of(state.battery(battery.id).spent, key)
    return sum(state.left(unit, key) or 0 for unit in _living(state, battery))


def shells_carried(state: State, battery: Battery) -> dict[ShellId, int]:
    sheets = [state.setup.sheet_of[unit] for unit in battery.units] or [battery.sheet]
    keys = {store.key for sheet in sheets for store in sheet.stores}
    return {shell: shells_left(state, battery, shell) for shell in SHELL_NAMES if store_key(shell) in keys}


def draw(state: State, battery: Battery, shell: ShellId, each: int) -> dict[str, int]:
    """The rounds that each gun can fire, up to `each`. Off the table they are under the battery's id."""
    if battery.off_table:
        drawn = {battery.id: min(each * guns_ready(state, battery), shells_left(state, battery, shell))}
    else:
        key = store_key(shell)
        drawn = {unit: min(each, state.left(unit, key) or 0) for unit in ready_units(state, battery)}
    return {gun: rounds for gun, rounds in drawn.items() if rounds}


def observers_of(setup: Setup, battery: str) -> tuple[Observer, ...]:
    return tuple(observer for observer in setup.artillery.observers if observer.battery == battery)


def skill_of(setup: Setup, battery: str, unit: str | None) -> int:
    return max((each.skill for each in observers_of(setup, battery) if each.unit == unit), default=0)


def has_laser_com(state: State, unit: str) -> bool:
    return state.setup.sheet_of[unit].laser_com and not state.units[unit].harm.laser_com_lost


def computer_of(state: State, unit: str) -> int:
    return 0 if state.units[unit].harm.computer_lost else state.setup.sheet_of[unit].profile.computer


def link_lacks(laser_com: bool, computer: int, needed: int = DIRECTING_MIN_COMPUTER) -> str:
    """For example "needs a Laser-Com unit and a Mk 4 computer"; empty if it has both."""
    lacks = ["a Laser-Com unit"] * (not laser_com) + [f"a Mk {needed} computer"] * (computer < needed)
    return f"needs {listed(lacks)}" if lacks else ""


def middle(points: list[Point] | tuple[Point, ...]) -> Point:
    return (fmean(x for x, _ in points), fmean(y for _, y in points))


def origin(state: State, battery: Battery, aim: Point) -> Point:
    """On a map, where its fire comes from. A battery off the table is taken to be straight behind."""
    if not battery.off_table:
        return middle(
            [geometry.place(state.units[unit]) for unit in ready_units(state, battery) or battery.units]
        )
    ground, back = state.setup.terrain, battery.off_table.behind_m / terrain.METRES_PER_CM
    homeward = terrain.forward_bearing(ground, battery.side) + 180
    x, y = terrain.home_edge(ground, battery.side, aim)
    return terrain.ahead((aim[0], y) if homeward % 180 == 0 else (x, aim[1]), homeward, back)


def table_range_m(state: State, battery: Battery, target: str | None, observer: str | None) -> int:
    """At the table, the best that the kept ranges can say."""
    near = observer if battery.off_table else (ready_units(state, battery) or battery.units)[0]
    metres = geometry.table_range(state, near, target).range_m if near and target else state.ranges.opening_m
    return metres + (battery.off_table.behind_m if battery.off_table else 0)


def meson_gun(sheet: Sheet) -> Weapon | None:
    return next((weapon for weapon in sheet.profile.weapons if weapon.kind == "meson"), None)


def why_no_meson(state: State, unit: str) -> str:
    own, weapon = state.units[unit], meson_gun(state.setup.sheet_of[unit])
    if weapon is None or weapon.key in own.harm.weapons_lost:
        return "has no meson gun"
    if reason := out_of_action(state, unit):
        return reason
    if own.travel.speed_kph or own.altitude != "grounded" or own.pop_up != "none":
        return "must be grounded and halted to fire its meson gun"
    if state.morale_of(unit) != "steady":
        return f"is {state.morale_of(unit)}"
    return "has fired already in this turn" if own.fired_turn == state.turn else ""


def zones_of(state: State, side: Side) -> list[Zone]:
    return [zone for zone in (*state.setup.artillery.zones, *state.zones) if zone.side == side]


def why_no_call(state: State, battery: Battery) -> str:
    now = state.battery(battery.id)
    if now.mission:
        return "it has a mission already, which must land or be aborted"
    return why_silent(state, battery)


def fell_at(mission: Mission) -> Point | None:
    return mission.point and rules.point_of(mission.point, mission.heading, mission.error)


def may_fire_for_effect(state: State, mission: Mission) -> bool:
    return state.turn >= mission.called_turn + rules.TURNS_BEFORE_EFFECT


def has_artillery_phases(setup: Setup) -> bool:
    """Whether the battle has artillery phases at all. Both sides can tell, so it must not be a secret."""
    if setup.secret_forces or setup.batteries:
        return True
    return any(meson_gun(sheet) for sheet in setup.sheets.values())


def has_fire_to_direct(state: State, side: Side) -> bool:
    """Whether play stops in this side's artillery phase. With hidden movement it always does."""
    for battery in state.setup.batteries.values():
        now = state.battery(battery.id)
        able = not why_silent(state, battery) or (now.silenced and guns_left(state, battery))
        if battery.side == side and (now.mission or (able and any(shells_carried(state, battery).values()))):
            return True
    return any(not why_no_meson(state, unit) for unit in state.setup.forces[side])
