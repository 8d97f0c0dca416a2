"""The number that one unit needs to sight another, or to keep it in sight."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

from combat.engine.model.basics import ENEMY, Side
from combat.engine.model.sheets import Sheet
from combat.engine.model.state import State, UnitState
from combat.engine.queries import geometry
from combat.engine.queries.geometry import Line
from combat.rules import sighting
from combat.rules.dice import Throw
from combat.rules.sighting import SightingModifier, Signature

OUTSIDE_THE_ARC = "outside the search arc"
_WORST_LINE = Line(sighting.BAND_ENDS_M[-1] + 1, 0, smoke=True)


def category_of(sheet: Sheet, unit: UnitState) -> sighting.Category:
    return sighting.category(
        on_foot=sheet.on_foot,
        moving=unit.travel.speed_kph > 0 or unit.altitude != "grounded",
        in_cover=(unit.cover or unit.defilade != "none") and unit.altitude != "high",
        popped_up=unit.pop_up != "none",
        over_rough=unit.over_rough and unit.altitude == "noe",
    )


def sensors_of(sheet: Sheet, unit: UnitState) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The working sensors on the turret and in the pod."""
    hull: list[str] = []
    pod: list[str] = []
    for sensor in sheet.profile.sensors:
        if sensor not in unit.harm.sensors_lost:
            switched_off = sensor == "active_ir" and not unit.orders.active_ir
            (pod if sensor in sheet.pod_sensors else hull).append("passive_ir" if switched_off else sensor)
    return tuple(hull), tuple(pod)


def _fired_lately(state: State, unit: str) -> bool:
    return state.units[unit].fired_turn >= max(state.turn - 1, 0)


def signature_of(state: State, target: str, bunched: bool, *, with_flash: bool = True) -> Signature:
    sheet, unit = state.setup.sheet_of[target], state.units[target]
    on_turret, in_pod = sensors_of(sheet, unit)
    return Signature(
        category_of(sheet, unit),
        unit.flash if with_flash and _fired_lately(state, target) else "none",
        bunched,
        sheet.size in ("very_heavy", "super_heavy"),
        "active_ir" in on_turret + in_pod,
        sighting.magnetic_signature(
            vehicle_or_gun=sheet.kind in ("vehicle", "towed_gun"),
            battle_armor=sheet.battle_armor,
            tech_level=sheet.profile.tech_level,
        ),
    )


class Looks(NamedTuple):
    """All that matters about an observer."""

    turret: int
    pod: int
    turret_sensors: tuple[str, ...]
    pod_sensors: tuple[str, ...]
    buttoned: bool
    concealed: bool
    all_round: bool
    overruled: tuple[tuple[SightingModifier, int], ...]


def looks_of(state: State, observer: str) -> Looks:
    sheet, unit = state.setup.sheet_of[observer], state.units[observer]
    all_round = sheet.kind in ("infantry", "towed_gun")
    posture = (unit.buttoned, unit.concealed, all_round)
    return Looks(unit.turret, unit.pod, *sensors_of(sheet, unit), *posture, unit.sighting_modifiers)


def arcs_on(state: State, looks: Looks, bearing: float) -> tuple[bool, bool]:
    """Whether its crew's search arc holds this bearing from the bow, and whether its pod's does."""
    by_eye = not looks.concealed and (looks.all_round or geometry.covers(state, looks.turret, bearing))
    return by_eye, bool(looks.pod_sensors) and geometry.covers(state, looks.pod, bearing)


class Chance(NamedTuple):
    throw: Throw
    # Its place in `Search.throws`.
    number: int


class Outlook(NamedTuple):
    """One observer's targets: those to roll for, with their ranges, and the rest, with why not."""

    chances: list[tuple[str, Chance, int]]
    hopeless: list[tuple[str, str]]


class Search:
    """One side's look at these targets. Many pairs share their circumstances, so each set is figured once."""

    def __init__(self, state: State, side: Side, targets: Sequence[str], modifier: int = 0) -> None:
        self.state, self.modifier = state, modifier
        crowd = geometry.bunched(state, targets)
        self.signatures = {target: signature_of(state, target, target in crowd) for target in targets}
        self.concealed = {target for target in targets if state.units[target].concealed}
        self.alerted = state.seen_by(side)
        self.throws: dict[Throw, int] = {}
        self._figured: dict[tuple[object, ...], Chance] = {}
        self._chances: dict[Looks, dict[tuple[str, Line, bool], Chance | str]] = {}
        self._latest: tuple[object, Outlook] = (None, Outlook([], []))

    def outlook(
        self,
        looks: Looks,
        targets: Sequence[str],
        row: list[Line],
        held: frozenset[str],
        sought: frozenset[str],
    ) -> Outlook:
        """`row` has its line to each target. Only the `sought` are looked for, `held` already or not."""
        # At the table a platoon's units, which come one after another, mostly have the same outlook.
        if self._latest[0] == (looks, row, held, sought):
            return self._latest[1]
        outlook, known = Outlook([], []), self._chances.setdefault(looks, {})
        for target, line in zip(targets, row, strict=True):
            if target not in sought:
                continue
            chance = known.get(case := (target, line, target in held))
            if chance is None:
                chance = known[case] = self.chance(looks, *case)
            if isinstance(chance, str):
                outlook.hopeless.append((target, chance))
            else:
                outlook.chances.append((target, chance, line.range_m))
        self._latest = ((looks, row, held, sought), outlook)
        return outlook

    def chance(self, looks: Looks, target: str, line: Line, held: bool) -> Chance | str:
        """Or the reason that there is no roll. A contact that is `held` already gets no friend's warning."""
        state = self.state
        if line.blocker:
            return "no line of sight"
        if target in self.concealed:
            return "the target is in full defilade"
        by_eye, by_pod = arcs_on(state, looks, line.bearing)
        if not (by_eye or by_pod):
            return "the observer is in full defilade" if looks.concealed else OUTSIDE_THE_ARC
        signature, band = self.signatures[target], sighting.range_band(line.range_m)
        sensors = looks.turret_sensors * by_eye + looks.pod_sensors * by_pod
        buttoned = looks.buttoned or not by_eye
        ahead = not buttoned or sighting.in_search_arc(line.bearing, 0)
        alerted = target in self.alerted and not held
        facts = (signature, band, sensors, buttoned, ahead, alerted, line.smoke, looks.overruled)
        if (chance := self._figured.get(facts)) is None:
            throw = sighting.to_sight(
                signature,
                band,
                sensors=sensors,
                buttoned=buttoned,
                ahead=ahead,
                alerted=alerted,
                night=state.conditions.night,
                obscured=state.conditions.poor_weather or line.smoke,
            )
            if 2 <= throw.base <= 12:
                values = dict[str, int](looks.overruled)
                throw = throw.overruled(values).with_referees(self.modifier + values.get("referee", 0))
            number = self.throws.setdefault(throw, len(self.throws))
            chance = self._figured[facts] = Chance(throw, number)
        return chance


def contacts_in_doubt(state: State, side: Side) -> dict[str, frozenset[str]]:
    """For each observer, those that it holds whose number has grown since the last look, or is impossible."""
    observers = [unit for unit in state.in_field(side) if unit in state.sees]
    if state.conditions.everyone_sees or not observers:
        return {}
    seen, changed = state.seen_by(side), _changed_since_the_last_look(state)
    targets = [unit for unit in state.in_field(ENEMY[side]) if unit in seen]
    if not targets or changed.isdisjoint((*observers, *targets)):
        return {}
    earlier = _at_the_last_look(state)
    now, then = (
        {target: signature_of(each, target, False, with_flash=False) for target in targets}
        for each in (state, earlier)
    )
    # Along a line that is as it was, these are as easy to see as they were.
    steady = {
        target
        for target in (targets if state.conditions == earlier.conditions else ())
        if now[target] == then[target] and _steady_throw(state, now[target], _WORST_LINE, ()).base <= 12
    }

    @cache
    def is_in_doubt(target: str, line: Line, earlier_line: Line, sensors: tuple[str, ...]) -> bool:
        throw = _steady_throw(state, now[target], line, sensors)
        if not 2 <= throw.base <= 12:
            return throw.base > 12
        if earlier_line.blocker:
            return False
        return throw.needs > _steady_throw(earlier, then[target], earlier_line, sensors).needs

    def doubts(watchers: list[str], watched: list[str]) -> Iterator[tuple[str, frozenset[str]]]:
        rows = (geometry.lines(each, watchers, watched) for each in (state, earlier))
        latest: object = None
        for observer, row, earlier_row in zip(watchers, *rows, strict=True) if watchers and watched else ():
            on_turret, in_pod = sensors_of(state.setup.sheet_of[observer], state.units[observer])
            held, sensors = state.sees[observer], on_turret + in_pod
            # At the table a platoon's units, which come one after another, mostly have the same doubts.
            if latest != (case := (row, earlier_row, held, sensors)):
                latest = case
                doubted = frozenset(
                    target
                    for target, line, before in zip(watched, row, earlier_row, strict=True)
                    if line != before or target not in steady
                    if target in held and not line.blocker and is_in_doubt(target, line, before, sensors)
                )
            if doubted:
                yield observer, doubted

    restless = [unit for unit in observers if unit in changed]
    still = [unit for unit in observers if unit not in changed]
    stirring = [unit for unit in targets if unit in changed]
    return dict(chain(doubts(restless, targets), doubts(still, stirring)))


def _changed_since_the_last_look(state: State) -> set[str]:
    """The units whose contacts may be in doubt. Fire counts, since it makes contacts without a roll."""
    then, around = state.last_look, (state.clouds, state.conditions, state.ranges)
    if then is None or around != (then.clouds, then.conditions, then.ranges):
        return set(state.units)
    return {
        unit
        for unit, looks in state.scene().units.items()
        if looks != then.units.get(unit) or _fired_lately(state, unit)
    }


def _at_the_last_look(state: State) -> State:
    earlier = state.copy()
    if scene := state.last_look:
        earlier.units |= scene.units
        earlier.clouds, earlier.conditions, earlier.ranges = scene.clouds, scene.conditions, scene.ranges
    return earlier


def _steady_throw(state: State, target: Signature, line: Line, sensors: tuple[str, ...]) -> Throw:
    """What movement, cover, range, darkness and smoke make of a sighting, without the passing modifiers."""
    night, obscured = state.conditions.night, state.conditions.poor_weather or line.smoke
    band = sighting.range_band(line.range_m)
    return sighting.to_sight(target, band, sensors=sensors, night=night, obscured=obscured)
