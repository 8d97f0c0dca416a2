"""Counter-battery rounds arriving, on a battery on the table or off it."""

from collections import Counter
from itertools import cycle, islice

from msgspec.structs import replace

from afvdesign.rules.charts.ids import ShellId
from combat.engine.actions.artillery import bursts
from combat.engine.actions.play import Play
from combat.engine.events.falls import RoundsFell
from combat.engine.events.missions import CounterFireRolled, OffTableHit, OffTableMorale
from combat.engine.model.artillery import Battery, Fall, Mission
from combat.engine.queries.batteries import guns_left
from combat.rules.armory import shell_penetration
from combat.rules.artillery import counter, guns
from combat.rules.fire import damage


def arrive(play: Play, battery: Battery, mission: Mission, rounds: int) -> None:
    enemy = play.setup.batteries[mission.enemy_battery or ""]
    blind = battery.tech_level < counter.SATELLITE_TECH_LEVEL
    precise = _roll_blind(play, battery, enemy, rounds) if blind else rounds
    if not precise:
        return
    name, reach = (
        play.state.battery_name(enemy.id, battery.side),
        guns.reach_m(battery.gun, mission.shell, play.setup.charts),
    )
    fall = Fall(battery.side, mission.shell, battery.tech_level, precise, reach, f"on {name}")
    if enemy.off_table:
        play.emit(RoundsFell(fall))
        _hit_off_table(play, battery, enemy, mission.shell, precise)
    else:
        _hit_on_table(play, battery, enemy, mission, fall)


def _roll_blind(play: Play, battery: Battery, enemy: Battery, rounds: int) -> int:
    """Two rolls a round: one to fall in the vicinity, and one for a precise hit."""
    rolls, level, side = [], battery.tech_level, battery.side
    for number in range(1, rounds + 1):
        key, title = f"{battery.id}/counter/{number}", f"Round {number} of {rounds} from {battery.name}"
        near, first = play.roll_under(
            "artillery", key, f"{title}: is it in the vicinity?", level, side=side, basis="The battery's TL"
        )
        second = None
        if near:
            _, second = play.throw(
                "artillery",
                f"{key}/precise",
                f"{title}: is it a precise hit?",
                counter.PRECISE_HIT,
                side=side,
            )
        rolls.append((first or 0, second or 0))
    precise = sum(counter.PRECISE_HIT.succeeds(second) for _, second in rolls)
    play.emit(CounterFireRolled(battery.id, enemy.id, level, tuple(rolls), precise))
    return precise


def _hit_on_table(play: Play, battery: Battery, enemy: Battery, mission: Mission, fall: Fall) -> None:
    """The rounds are shared out among the guns. Only a CLGM follows a gun that has moved."""
    state, purpose, homing = play.state, f"{battery.id}/effect", mission.shell == "clgm"
    if play.setup.map and not homing:
        bursts.land(
            play, fall, list(islice(cycle(mission.gun_points), fall.rounds)), mission.heading, purpose
        )
        return
    fix = state.battery(enemy.id).fix
    units = [unit for unit in enemy.units if state.units[unit].in_field]
    if not homing and (fix is None or fix.stale):
        # It has left, and the referee may know of somebody else who is there.
        bursts.land(play, replace(fall, where=f"where {enemy.name} was"), (), 0, purpose)
        return
    caught = Counter(islice(cycle(units), fall.rounds))
    if mission.shell == "anti_tank_bomblet":
        caught = Counter(dict.fromkeys(units[: guns.BOMBLET_TARGETS], fall.rounds))
    points = tuple(place for unit in caught if (place := state.units[unit].position))
    play.emit(RoundsFell(bursts.with_smoke(play, fall, purpose), points))
    bursts.affect(play, fall, caught, purpose)


def _hit_off_table(play: Play, battery: Battery, enemy: Battery, shell: ShellId, rounds: int) -> None:
    left, lost, taken, rolls = guns_left(play.state, enemy), 0, 0, []
    for _ in range(rounds):
        for _ in range(min(left - lost, guns.BOMBLET_TARGETS if shell == "anti_tank_bomblet" else 1)):
            taken += 1
            out, roll = _knocks_out(play, battery, enemy, shell, taken)
            lost += out
            rolls += [roll] if roll else []
    if taken:
        play.emit(OffTableHit(enemy.id, taken, lost, tuple(rolls)))
    if 0 < lost < left and not play.state.battery(enemy.id).silenced:
        check_nerve(play, enemy, "check")


def _knocks_out(
    play: Play, battery: Battery, enemy: Battery, shell: ShellId, hit: int
) -> tuple[bool, int | None]:
    sheet, options = enemy.sheet, play.setup.options
    penetration = shell_penetration(shell, battery.tech_level, play.setup.charts)
    if sheet.kind != "vehicle" or penetration is None:
        return sheet.kind != "vehicle" or sheet.open_topped, None
    strike = damage.Strike(penetration, sheet.profile.armor.at("top" if shell in guns.GUIDED else "side"))
    dice = damage.effect_dice(options)
    outs = {total: damage.effect_of(strike, total) in ("heavy", "destroyed") for total in dice}
    if len(set(outs.values())) == 1:
        return outs[max(dice)], None
    roll = play.roll(
        "artillery",
        f"{battery.id}/effect/{hit}",
        f"A hit on a gun of {enemy.name}: roll for its effect",
        side=enemy.side,
        dice=min(dice),
        needs=f"{8 - strike.dm}+ puts it out of action",
    )
    return outs[roll], roll


def check_nerve(play: Play, battery: Battery, purpose: str) -> None:
    """For a battery off the table, which has no platoon."""
    assert battery.off_table is not None
    rating, title = battery.off_table.rating, f"{battery.name} checks its morale"
    passed, roll = play.roll_under("morale", f"{battery.id}/{purpose}", title, rating, side=battery.side)
    play.emit(OffTableMorale(battery.id, rating, roll, passed))
