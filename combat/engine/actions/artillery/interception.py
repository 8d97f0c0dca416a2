"""Massed energy weapons and point-defense lasers, against shells, missiles and infantry."""

from collections.abc import Sequence

from msgspec.structs import replace

from afvdesign.rules.charts.ids import ShellId
from combat.engine.actions.play import Play, handles
from combat.engine.commands import SetDefense
from combat.engine.events.interception import DefenseOrdered, MassedFireRolled, MissileEngaged, ShellsSwept
from combat.engine.model.basics import Refused, Side
from combat.engine.model.prompts import Option
from combat.engine.model.state import State
from combat.engine.queries import geometry
from combat.engine.queries.batteries import computer_of
from combat.engine.queries.defenses import (
    energy_gun,
    in_cloud,
    laser_obstacle,
    massed_obstacles,
    orders_of,
    pulses_left,
    why_never_massed,
)
from combat.rules.artillery import defense, guns
from hulldown.core.text import counted


def _lasers(state: State, side: Side, duty: str, activity: str) -> list[str]:
    if orders_of(state, side).lasers not in ("any", duty):
        return []
    sheets = state.setup.sheet_of
    units = (unit for unit in state.setup.forces[side] if sheets[unit].point_defense)
    return [unit for unit in units if not laser_obstacle(state, unit, activity)]


@handles(SetDefense)
def set_defense(play: Play, order: SetDefense) -> None:
    play.require_command_of(order.side)
    state, side = play.state, order.side
    obstacles = massed_obstacles(state, side, this_turn=False)

    def obstacle(unit: str) -> str:
        if play.setup.side_of[unit] != side:
            return "is on the other side"
        return obstacles[unit] if unit in obstacles else why_never_massed(state, unit)

    units = play.units(order.units, obstacle)
    if order.massed not in (None, "hold") or order.shells:
        if not obstacles:
            raise Refused(
                "Anti-artillery fire needs vehicles with a plasma or fusion gun as their main weapon."
            )
        if all(obstacles.values()):
            play.units(list(obstacles), obstacle)
    given = {name: getattr(order, name) for name in ("massed", "shells", "lasers", "pulses")}
    changes = {name: value for name, value in given.items() if value is not None}
    if order.massed or order.units:
        changes |= {"units": tuple(units), "shells": order.shells or 0}
    play.emit(DefenseOrdered(side, replace(orders_of(state, side), **changes)))


def thin_out(play: Play, side: Side, shells: Sequence[ShellId], purpose: str) -> set[int]:
    """The defending side fires at shells in flight. Returns the indexes of those destroyed."""
    # The rounds that kill vehicles come first, and smoke last.
    order = sorted(range(len(shells)), key=lambda n: (shells[n] not in guns.GUIDED, shells[n] == "smoke"))
    destroyed = _massed_fire(play, side, shells, order, purpose)
    for unit in _lasers(play.state, side, "shells", "artillery"):
        if flying := [number for number in order if number not in destroyed]:
            title = f"How many shells does {play.name(unit)}'s laser hit?"
            roll = play.roll("artillery", f"{purpose}/{unit}/sweep", title, side=side)
            destroyed.update(flying[:roll])
            play.emit(ShellsSwept(unit, roll, len(flying[:roll])))
    return destroyed


def _massed_fire(
    play: Play, side: Side, shells: Sequence[ShellId], order: list[int], purpose: str
) -> set[int]:
    state, orders = play.state, orders_of(play.state, side)
    able = [unit for unit, obstacle in massed_obstacles(state, side).items() if not obstacle]
    units = [unit for unit in able if unit in (orders.units or able)]
    if orders.massed == "hold" or not units:
        return set()
    shots = sum(gun.rof for unit in units if (gun := energy_gun(play.setup.sheet_of[unit])))
    computer = min(computer_of(state, unit) for unit in units)
    engaged = order[: defense.best_concentration(shots, len(order), computer)] if shots else []
    if orders.shells or orders.massed == "all":
        engaged = order[: orders.shells or None]
    elif orders.massed == "ask" and engaged:
        engaged = _ask(play, side, shells, order, len(engaged), shots, computer, purpose)
    if not engaged:
        return set()
    most, destroyed, rolls = defense.destroys_up_to(shots, len(engaged), computer), set(), []
    for count, number in enumerate(engaged, start=1):
        title = f"Anti-artillery fire at shell {count} of {len(engaged)}"
        basis = f"{shots} shots ÷ {len(engaged)} shells, with Mk {computer} computers"
        hit, roll = play.roll_under(
            "artillery", f"{purpose}/massed/{number}", title, most, side=side, basis=basis
        )
        rolls += [roll] if roll else []
        destroyed |= {number} if hit else set()
    figures = (shots, computer, len(order), len(engaged), most, tuple(rolls), len(destroyed))
    play.emit(MassedFireRolled(side, tuple(units), *figures))
    return destroyed


def _ask(
    play: Play,
    side: Side,
    shells: Sequence[ShellId],
    order: list[int],
    best: int,
    shots: int,
    computer: int,
    purpose: str,
) -> list[int]:
    counts = dict.fromkeys((best, len(order), *(min(len(order), shots // each) for each in (3, 5, 7, 9, 12))))
    plans = {
        str(count): ("All of them" if count == len(order) else f"Concentrate on {count}", order[:count])
        for count in counts
        if count
    }
    for kind in dict.fromkeys(shells) if len(set(shells)) > 1 else ():
        plans[kind] = (f"Only the {guns.shell_name(kind)}", [n for n in order if shells[n] == kind])
    options = [
        Option(key, f"{label} (each needs {min(most, 12)} or less)")
        for key, (label, chosen) in plans.items()
        if (most := defense.destroys_up_to(shots, len(chosen), computer)) >= 2
    ]
    incoming = counted(len(order), "incoming shell")
    title = f"{play.setup.side_name(side)} has {counted(shots, 'shot')} for {incoming}"
    choice = play.choose(f"{purpose}/massed", title, [*options, Option("hold", "Hold fire")], side=side)
    return plans[choice][1] if choice in plans else []


def stops_missile(play: Play, firer: str, target: str, tech_level: int, purpose: str) -> bool:
    state, side = play.state, play.setup.side_of[target]
    for unit in _lasers(state, side, "missiles", "fire"):
        pulses = min(orders_of(state, side).pulses, pulses_left(state, unit)) // 2 * 2
        throw = defense.missile_throw(pulses, tech_level)
        if not pulses or throw.impossible or not _covers(state, unit, firer, target):
            continue
        title = f"{play.name(unit)}'s laser fires at the missile"
        destroyed, roll = play.throw("artillery", f"{purpose}/{unit}/laser", title, throw, side=side)
        play.emit(MissileEngaged(unit, target, pulses, throw, roll, destroyed))
        if destroyed:
            return True
    return False


def _covers(state: State, unit: str, firer: str, target: str) -> bool:
    """Whether the laser has a clear view of the missile as it comes in."""
    if not state.setup.map:
        return not geometry.line(state, unit, firer).smoke and not in_cloud(state, target)
    if unit == target:
        return True
    line = geometry.line(state, unit, target)
    return line.range_m <= defense.laser_reach_m(state.setup.charts) and not (
        line.blocker or line.smoke or line.aerosol != "none"
    )
