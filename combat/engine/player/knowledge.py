"""The battle as one role knows it: the state, with every secret taken out.

A view is worked out from this alone, so this is the one place that decides what a role may know. Whatever
is not named here is left out.
"""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import TypeVar

from msgspec.structs import replace

from combat.engine.model.artillery import ArtillerySetup, Battery, BatteryState, Fix, OffTableBattery
from combat.engine.model.basics import ENEMY, SIDES, Role, Side
from combat.engine.model.ranges import RangeBook
from combat.engine.model.setup import FormationSpec, Setup, UnitSpec
from combat.engine.model.sheets import Sheet, Size, UnitKind
from combat.engine.model.state import FormationState, State, UnitState
from combat.engine.queries.batteries import has_artillery_phases
from combat.rules.artillery.guns import Gun
from combat.rules.profile import Armor, Faces, Profile

T = TypeVar("T")

# The one platoon of a side whose formations are secret. No real id can hold a tilde.
UNKNOWN_PLATOON: dict[Side, str] = {side: f"~{side}" for side in SIDES}
_GONE = UnitState(status="withdrawn")


def sides_known_to(setup: Setup, role: Role) -> tuple[Side, ...]:
    """The sides whose forces this role knows in full."""
    return tuple(side for side in SIDES if role in ("referee", side) or not setup.hidden)


def known_to(state: State, role: Role) -> State:
    if role == "referee":
        return replace(state, attached_setup=state.setup.with_own_labels) if state.setup.disguises else state
    setup, sides = state.setup, sides_known_to(state.setup, role)
    own_batteries = {key for key, battery in setup.batteries.items() if battery.side == role}

    def own(things: Mapping[str, T]) -> dict[str, T]:
        return {item: thing for item, thing in things.items() if setup.side_of[item] == role}

    def open_to_it(things: dict[str, T]) -> dict[str, T]:
        return own(things) if setup.hidden else things

    known = State(
        open_to_it(state.units),
        open_to_it(state.formations),
        state.conditions,
        # On a map the book holds nothing but a count of moves.
        RangeBook(setup.opening_range_m) if setup.map else state.ranges,
        turn=state.turn,
        phase=state.phase,
        done=state.done,
        skipped=state.skipped,
        sees=open_to_it(state.sees),
        lost=open_to_it(state.lost),
        clouds=state.clouds,
        holders=state.holders,
        declared=tuple(order for order in state.declared if setup.side_of[order.firer] in sides),
        batteries=dict(_batteries(state, role)),
        heard=state.heard if role != "spectator" else (),
        zones=tuple(zone for zone in state.zones if zone.side == role),
        flights=tuple(flight for flight in state.flights if flight.mission.battery in own_batteries),
        bursts=tuple(burst for burst in state.bursts if burst.turn >= state.turn - 1),
        defenses={side: orders for side, orders in state.defenses.items() if side == role},
        lasers=own(state.lasers),
        aloft=own(state.aloft),
        top_cover=frozenset(unit for unit in state.top_cover if setup.side_of[unit] == role),
        casualties_due=own(state.casualties_due),
        shots_due=own(state.shots_due),
        outcome=state.outcome,
        referee_plays=state.referee_plays,
    )
    if not setup.hidden:
        briefed = setup.as_briefed(role)
        known.attached_setup = (
            replace(briefed, artillery=_artillery(state, role)) if setup.has_secrets else briefed
        )
        return known
    for side in SIDES:
        if side not in sides:
            _add_enemies(known, state, side, role)
    known.attached_setup = _setup(state, known, role)
    return known


def _batteries(state: State, role: Role) -> Iterator[tuple[str, BatteryState]]:
    """A battery does not know that it has been found, and its enemy does not know that it has moved since."""
    for key, battery in state.setup.batteries.items():
        now = state.battery(key)
        if battery.side == role:
            yield key, replace(now, fix=None)
        elif role != "spectator" and key in state.heard:
            fired_from = () if state.setup.hidden else now.fired_from
            fix = now.fix and Fix(now.fix.points)
            yield (
                key,
                BatteryState(fired_turn=now.fired_turn, volleys=now.volleys, fired_from=fired_from, fix=fix),
            )


def _add_enemies(known: State, state: State, side: Side, role: Role) -> None:
    """Those sighted, as they look, and where others were last seen.

    A side does not know which of its units have been sighted, so a spectator, who may be one of its players,
    gets only those that have exchanged fire, as they stood then.
    """
    seen, remembered, last_known = state.seen_by(ENEMY[side]), state.last_known, {}
    if role == "spectator":
        seen, remembered = seen if state.conditions.everyone_sees else frozenset(), state.exchanged
    missions = [now.mission for now in known.batteries.values() if now.mission]
    missions += [flight.mission for flight in known.flights]
    named = {mission.target for mission in missions} | {order.target for order in known.declared}
    for unit in state.setup.forces[side]:
        if unit in seen:
            known.units[unit] = state.as_seen(unit)
        elif last := remembered.get(unit):
            last_known[unit] = last
            # When everybody sees everything, what is not seen is not there.
            known.units[unit] = _GONE if state.conditions.everyone_sees else last.state
        elif unit in named:
            known.units[unit] = _GONE
    known.last_known = known.last_known | last_known
    known.formations[UNKNOWN_PLATOON[side]] = FormationState()


def _setup(state: State, known: State, role: Role) -> Setup:
    setup, units, sheets = state.setup, [], {}
    for spec in setup.units:
        if spec.id not in known.units:
            continue
        side, sheet = setup.side_of[spec.id], setup.sheet_of[spec.id]
        if side != role:
            spec = UnitSpec(spec.id, spec.label, UNKNOWN_PLATOON[side], spec.id)
            sheet = sheet if setup.open_sheets else _outside(sheet.kind, sheet.size, sheet.profile.suspension)
            # Its battery, if it has one, is known only by the sound of its guns.
            sheet = replace(sheet, gun=None) if sheet.gun else sheet
        # The real keys of sheets count up, through both sides.
        units.append(replace(spec.undisguised, sheet=spec.id))
        sheets[spec.id] = sheet
    formations = [formation for formation in setup.formations if formation.side == role]
    formations += [FormationSpec(UNKNOWN_PLATOON[side], "", side) for side in SIDES if side != role]
    return replace(
        setup.as_briefed(role),
        sheets=sheets,
        formations=tuple(formations),
        units=tuple(units),
        artillery=_artillery(state, role),
        secret_forces=has_artillery_phases(setup),
    )


@cache
def _outside(kind: UnitKind, size: Size, suspension: str) -> Sheet:
    """All that sighting shows of a record sheet."""
    return Sheet(Profile("", 0, Armor.plain(Faces(0, 0, 0, 0, 0)), suspension=suspension), kind, size)


def _artillery(state: State, role: Role) -> ArtillerySetup:
    setup, spec = state.setup, state.setup.artillery
    batteries = spec.batteries
    if setup.hidden:
        heard = (setup.batteries[key] for key in state.heard if role != "spectator")
        batteries = (
            *(battery for battery in batteries if battery.side == role),
            *(_as_heard(state, battery) for battery in heard if battery.side != role),
        )
    return ArtillerySetup(
        batteries,
        tuple(observer for observer in spec.observers if setup.side_of[observer.unit] == role),
        tuple(zone for zone in spec.zones if zone.side == role),
        {side: support for side, support in spec.support.items() if side == role},
    )


def _as_heard(state: State, battery: Battery) -> OffTableBattery:
    """Guns somewhere or other. Locating them tells how far off they are."""
    located = battery.off_table if state.battery(battery.id).fix else None
    sheet = replace(_outside("towed_gun", "light", "towed"), gun=Gun("medium_howitzer", 1, 1, 1))
    return OffTableBattery(battery.id, "", battery.side, sheet, 1, located.behind_m if located else 0)
