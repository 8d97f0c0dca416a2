"""What rounds do where they fall. A map knows who is under them; at the table the referee is asked."""

from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from combat.engine.actions import casualties, hits, losses
from combat.engine.actions.play import Play, handles
from combat.engine.commands import ReportFall
from combat.engine.dice import REPEATABLE
from combat.engine.events.falls import FallReported, FireVacated, RoundsFell, UnitShelled, describe
from combat.engine.events.missions import MissionEnded
from combat.engine.model.artillery import Fall
from combat.engine.model.basics import Point, Refused
from combat.engine.model.prompts import Option
from combat.engine.model.state import PHASES_IN_A_TURN, Cloud, State
from combat.engine.queries import geometry, places
from combat.rules import terrain
from combat.rules.armory import shell_penetration
from combat.rules.artillery import guns
from combat.rules.artillery.infantry import SHOTS_IN_A_HIT
from hulldown.core.text import counted

# Smoke from rounds closer together than this is one cloud.
_CLOUDS_APART_CM = 0.5
_CLEAR_OF_A_FIRE_M = 5


def land(play: Play, fall: Fall, points: Sequence[Point], heading: float, purpose: str) -> None:
    """Unguided rounds, or bomblets. `points` has one for each round, and is empty at the table."""
    if not play.setup.map:
        play.emit(RoundsFell(with_smoke(play, fall, purpose), waiting=True))
        return
    inside = [point for point in points if play.setup.terrain.map.holds(point)]
    fall, spots = with_smoke(play, fall, purpose) if inside else fall, Counter(inside)
    play.emit(RoundsFell(fall, tuple(spots), len(points) - len(inside), _clouds(fall, list(spots))))
    # A round just off the table still reaches what stands at its edge.
    caught: Counter[str] = Counter()
    for point, rounds in Counter(points).items():
        caught.update(dict.fromkeys(_within_reach(play.state, fall, point, heading), rounds))
    affect(play, fall, caught, purpose, list(spots))


def with_smoke(play: Play, fall: Fall, purpose: str) -> Fall:
    if fall.shell not in ("smoke", "white_phosphorus"):
        return fall
    turns = guns.SMOKE_TURNS
    if fall.shell == "white_phosphorus":
        title = "For how many turns does the white phosphorus burn?"
        turns = play.roll("artillery", f"{purpose}/fire", title, side=fall.side, dice=guns.FIRE_DICE)
    return replace(fall, smoke_until=play.state.clock + turns * PHASES_IN_A_TURN)


def _clouds(fall: Fall, points: list[Point]) -> tuple[Cloud, ...]:
    kept: list[Point] = []
    for point in points if fall.smoke_until else ():
        if all(terrain.distance(point, other) >= _CLOUDS_APART_CM for other in kept):
            kept.append(point)
    return tuple(
        Cloud("smoke", point, fall.smoke_until, max(fall.reach_m, guns.SMOKE_RADIUS_M)) for point in kept
    )


def _exposed(state: State, fall: Fall, unit: str) -> bool:
    own = state.units[unit]
    if fall.shell == "meson":
        return own.on_table and own.status != "destroyed" and own.altitude != "high"
    return own.in_field and own.altitude != "high"


def _within_reach(state: State, fall: Fall, point: Point, heading: float) -> list[str]:
    reach = fall.reach_m / terrain.METRES_PER_CM
    near = {
        unit: apart
        for unit, own in state.units.items()
        if (apart := terrain.distance(point, geometry.place(own))) <= reach and _exposed(state, fall, unit)
    }
    if fall.shell != "anti_tank_bomblet":
        return list(near)
    ahead = [
        unit
        for unit in sorted(near, key=near.__getitem__)
        if state.setup.sheet_of[unit].kind != "infantry"
        and terrain.in_arc(point, heading, geometry.place(state.units[unit]), guns.BOMBLET_HALF_ARC)
    ]
    return ahead[: guns.BOMBLET_TARGETS]


def affect(
    play: Play, fall: Fall, caught: Mapping[str, int], purpose: str, points: Sequence[Point] = ()
) -> None:
    """Carry out so many rounds on each of these units."""
    if fall.shell == "smoke":
        return
    for unit, rounds in caught.items():
        if fall.shell == "meson":
            losses.destroy(play, unit, tech_level=fall.tech_level)
        elif play.state.units[unit].altitude == "high":
            play.emit(UnitShelled(unit, rounds, guns.shell_name(fall.shell), "it is flying too high"))
        elif not play.state.units[unit].in_field:
            continue
        elif fall.shell == "white_phosphorus":
            play.emit(UnitShelled(unit, rounds, guns.shell_name(fall.shell)))
            _burn(play, fall, unit, points)
        else:
            _strike(play, fall, unit, rounds, purpose)


def _strike(play: Play, fall: Fall, unit: str, rounds: int, purpose: str) -> None:
    assert fall.shell != "meson"
    name, guided = guns.shell_name(fall.shell), fall.shell in guns.GUIDED
    if play.setup.sheet_of[unit].kind == "infantry":
        play.emit(UnitShelled(unit, rounds, name, "it is useless against infantry" * guided))
        if not guided:
            cause = f"{counted(rounds, 'round')} of {name}"
            casualties.come_under_fire(play, unit, cause, rounds * SHOTS_IN_A_HIT, purpose)
        return
    aspect = "top" if guided else fall.aspect
    strike = hits.strike_at(
        play, unit, aspect, shell_penetration(fall.shell, fall.tech_level, play.setup.charts) or 0
    )
    if hits.is_futile(play, unit, strike):
        note = f"penetration {strike.penetration} cannot harm {aspect} armor {strike.armor}"
        play.emit(UnitShelled(unit, rounds, name, note))
        return
    play.emit(UnitShelled(unit, rounds, name))
    for number in range(1, rounds + 1):
        if play.state.units[unit].active:
            key = f"{purpose}/{unit}/{number}"
            hits.resolve_hit(play, hits.Hit(unit, aspect, strike, key, tech_level=fall.tech_level))


def _burn(play: Play, fall: Fall, unit: str, points: Sequence[Point]) -> None:
    state, sheet = play.state, play.setup.sheet_of[unit]
    if unit in state.top_cover or (sheet.kind == "vehicle" and not sheet.open_topped):
        _vacate(play, fall, unit, points)
        return
    for rider in state.riders_of(unit):
        if not play.setup.sheet_of[rider].battle_armor:
            _kill_crew(play, fall, rider)
    if sheet.battle_armor:
        _vacate(play, fall, unit, points)
    else:
        _kill_crew(play, fall, unit)


def _kill_crew(play: Play, fall: Fall, unit: str) -> None:
    sheet = play.setup.sheet_of[unit]
    if sheet.kind == "infantry":
        losses.lose_men(play, unit, sheet.crew, "white phosphorus")
        return
    harm = replace(play.state.units[unit].harm, crew_killed=sheet.crew, killer_tech_level=fall.tech_level)
    losses.knock_out(play, unit, harm, note="white phosphorus kills its crew")


def _vacate(play: Play, fall: Fall, unit: str, points: Sequence[Point]) -> None:
    own, sheet = play.state.units[unit], play.setup.sheet_of[unit]
    mobile, position = bool(sheet.speeds) and not own.harm.immobilized, None
    if mobile and points:
        position = _clear_ground(play.state, unit, fall.reach_m, points)
        mobile = position is not None
    play.emit(FireVacated(unit, mobile, position))


def _clear_ground(state: State, unit: str, reach_m: int, fires: Sequence[Point]) -> Point | None:
    """The first place just outside the fire, trying the way home first."""
    ground, here = state.setup.terrain, geometry.place(state.units[unit])
    home = terrain.forward_bearing(ground, state.setup.side_of[unit]) + 180
    taken = places.taken_places(state, (unit,))
    shortest = 1 if ground.map.grid else (reach_m + _CLEAR_OF_A_FIRE_M) / terrain.METRES_PER_CM
    for stride in (1, 2):
        for turn in (0, 45, -45, 90, -90, 135, -135, 180):
            place = geometry.on_map(state, terrain.ahead(here, home + turn, stride * shortest))
            clear = all(terrain.range_m(place, fire) > reach_m for fire in fires)
            if clear and places.is_free(place, taken) and not places.why_cannot_stand(state, unit, place):
                return place
    return None


@handles(ReportFall)
def report_fall(play: Play, order: ReportFall) -> None:
    play.require_referee("say who is under a fall of shot")
    state = play.state
    if not state.falls:
        raise Refused("No fall of shot is waiting.")
    fall = state.falls[0]

    def obstacle(unit: str) -> str:
        own = state.units[unit]
        return (
            ""
            if (own.on_table if fall.shell == "meson" else own.in_field)
            else "is not in action on the table"
        )

    units = play.units(order.units, obstacle)
    rounds = order.hits or fall.each
    if rounds > fall.rounds:
        raise Refused(f"Only {counted(fall.rounds, 'round')} fell.")
    if fall.shell == "anti_tank_bomblet" and len(units) * rounds > guns.BOMBLET_TARGETS * fall.rounds:
        raise Refused(f"Each round of bomblets hits at most {guns.BOMBLET_TARGETS} vehicles.")
    if order.more and not units:
        raise Refused("Name the units that are under this many rounds.")
    play.emit(FallReported(tuple(units), not order.more))
    fall = replace(fall, aspect=order.aspect or fall.aspect)
    affect(play, fall, dict.fromkeys(units, rounds), f"fall{REPEATABLE}{len(state.falls)}")
    if order.unseen and fall.ranging and state.battery(fall.ranging).mission:
        play.emit(MissionEnded(fall.ranging, "its observer cannot see where the round fell"))


def settle_falls(play: Play) -> None:
    """A phase cannot end with a fall unanswered, so ask now."""
    state = play.state
    while state.falls:
        fall = state.falls[0]
        standing_there = [unit for unit, own in state.units.items() if own.in_field]
        likely = [unit for unit in fall.likely if unit in standing_there]
        choices = [*likely, "", *(unit for unit in standing_there if unit not in likely)]
        options = [Option(f"+{unit}", play.name(unit) if unit else "Nobody") for unit in choices]
        title = f"{describe(fall)}. Who is under it? To name several, undo and use the artillery panel."
        chosen = play.choose(f"under/{len(state.falls)}", title, options, side=None)[1:]
        by, play.by = play.by, "referee"
        report_fall(play, ReportFall((chosen,) if chosen else ()))
        play.by = by
