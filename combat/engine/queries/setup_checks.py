"""Everything that is wrong with a set-up, all at once."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from afvdesign.rules.charts import PRINTED, Charts
from combat.engine.model.basics import MAX_FORMATIONS, MAX_UNITS, SIDES
from combat.engine.model.faults import explain
from combat.engine.model.fitting import misfits
from combat.engine.model.rule_sets import charts_of
from combat.engine.model.setup import Objective, Setup, UnitSpec
from combat.engine.model.sheets import Sheet
from combat.engine.queries.batteries import link_lacks
from combat.engine.queries.troops import why_no_room
from combat.rules.artillery.fall import doctrine_of
from combat.rules.morale import ECHELONS
from combat.rules.terrain import MapRefused
from hulldown.core.files import FileRefused

MAX_OBJECTIVES = 50
MAX_RATE_OF_FIRE = 1000
MAX_WEAPONS = 60
MAX_MEN = 1000
# These allow whatever a rule set may give a piece.
MAX_ROF = 200
MAX_GUN_RANGE_M = 500_000
MAX_BURST_M = 500
# Guns times rate of fire, which is the most rolls that one volley can need.
MAX_VOLLEY = 2000
TOO_LARGE = f"A battle holds at most {MAX_UNITS} units, in at most {MAX_FORMATIONS:,} formations."


class Fault(NamedTuple):
    text: str
    # The record at fault, such as a unit or an objective, and its field.
    about: object = None
    field: str = ""
    # Something has yet to be added or placed, as in any set-up that is being made.
    unfinished: bool = False


def problems(setup: Setup) -> list[str]:
    return list(dict.fromkeys(fault.text for fault in faults(setup)))


def faults(setup: Setup) -> list[Fault]:
    if max(len(setup.units), len(setup.sheets)) > MAX_UNITS or len(setup.formations) > MAX_FORMATIONS:
        return [Fault(TOO_LARGE)]
    try:
        # Limits on single fields are checked on reading, so this proves that it can be read again.
        msgspec.json.decode(msgspec.json.encode(setup), type=Setup)
    except msgspec.DecodeError as error:
        return [Fault(explain(error))]
    except (UnicodeError, OverflowError):
        return [Fault("The set-up holds text or a number that cannot be stored.")]
    try:
        charts_of(setup.rules)
    except FileRefused as refusal:
        return [Fault(f"Its house rules cannot be used. {refusal}", field="rules")]
    # The second group relies on every reference being sound.
    return list(_references(setup)) or [
        *_forces(setup),
        *_ground(setup),
        *_artillery(setup),
        *_misfits(setup),
    ]


def _references(setup: Setup) -> Iterator[Fault]:
    ids = Counter(item.id for item in setup.units) + Counter(item.id for item in setup.formations)
    yield from (Fault(f"The id {key} is used twice.") for key, count in ids.items() if count > 1)
    for formation in setup.formations:
        if formation.parent is None:
            continue
        parent = setup.formation.get(formation.parent)
        if parent is None or parent.side != formation.side:
            yield Fault(f"{formation.name} belongs to a formation that is not on its side.", formation)
        elif ECHELONS.index(parent.echelon) <= ECHELONS.index(formation.echelon):
            yield Fault(
                f"{formation.name}, a {formation.echelon}, cannot be part of a {parent.echelon}.",
                formation,
                "echelon",
            )
    for unit in setup.units:
        platoon = setup.formation.get(unit.platoon)
        if platoon is None or platoon.echelon != "platoon":
            yield Fault(f"{unit.label} must be in a platoon.", unit)
        if unit.sheet not in setup.sheets:
            yield Fault(f"{unit.label} has no record sheet.", unit)


def _forces(setup: Setup) -> Iterator[Fault]:
    for side in SIDES:
        if not setup.forces[side]:
            yield Fault(
                f"{setup.side_name(side) or f'Side {side.upper()}'} has no units.", side, "platoons", True
            )
    labels = Counter(unit.label.strip().casefold() for unit in setup.units)
    for unit in setup.units:
        if not unit.label.strip():
            yield Fault("Every unit needs a label.", unit, "label")
        elif labels[unit.label.strip().casefold()] > 1:
            yield Fault(f"Two units are labelled {unit.label}.", unit, "label")
        yield from _unit(setup, unit)
    for formation in setup.formations:
        if not setup.members[formation.id]:
            yield Fault(f"{formation.name} has no units.", formation, unfinished=True)
        if formation.headquarters and (formation.parent is None or formation.echelon != "platoon"):
            yield Fault(
                f"{formation.name} can be a headquarters only as a platoon of some higher formation.",
                formation,
                "headquarters",
            )
    for sheet in setup.sheets.values():
        if not is_sound(sheet):
            yield Fault(f"The figures for {sheet.name[:120]} are beyond what a battle allows.", sheet)


def _misfits(setup: Setup) -> Iterator[Fault]:
    for sheet, _, reason in misfits(setup):
        yield Fault(f"{sheet.name[:120]} does not fit this battle’s rules. {reason}", sheet, unfinished=True)


def _unit(setup: Setup, unit: UnitSpec) -> Iterator[Fault]:
    sheet = setup.sheets[unit.sheet]
    if any(count > (sheet.load(key) or 0) for key, count in unit.spent):
        yield Fault(f"{unit.label} has spent more ammunition than it carries.", unit, "spent")
    if unit.harm.crew_killed >= sheet.crew:
        yield Fault(f"{unit.label} has no crew.", unit, "harm")
    if unit.defilade == "hull" and not sheet.profile.turreted:
        yield Fault(f"{unit.label} has no turret, and so cannot be hull down.", unit, "defilade")
    carrier = setup.unit.get(unit.carrier or "")
    if unit.carrier and (
        not carrier or carrier.carrier or setup.side_of[carrier.id] != setup.side_of[unit.id]
    ):
        yield Fault(f"{unit.label} must ride in a vehicle of its own side.", unit, "carrier")


def is_sound(sheet: Sheet) -> bool:
    profile = sheet.profile
    return (
        0 < len(profile.armor.normal) == len(profile.armor.vs_laser)
        and len(profile.weapons) <= MAX_WEAPONS
        and len({weapon.key for weapon in profile.weapons}) == len(profile.weapons)
        and sheet.crew <= MAX_MEN
        and all(
            0 <= weapon.rof <= MAX_RATE_OF_FIRE
            and weapon.rounds_per_shot > 0
            and weapon.rounds == sheet.load(weapon.key)
            for weapon in profile.weapons
        )
    )


def _ground(setup: Setup) -> Iterator[Fault]:
    if len(setup.objectives) > MAX_OBJECTIVES:
        yield Fault(f"A battle has at most {MAX_OBJECTIVES} objectives.", field="objectives")
    if not setup.map:
        if setup.hidden:
            yield Fault("Hidden movement needs a map.", field="hidden")
        return
    try:
        table = setup.terrain.map
    except MapRefused as refusal:
        yield Fault(f"The map cannot be used. {refusal}", field="map")
        return
    named: list[tuple[str, UnitSpec | Objective]] = [(unit.label, unit) for unit in setup.units]
    named += [(objective.name, objective) for objective in setup.objectives]
    for name, each in named:
        if each.position and not table.holds(each.position):
            yield Fault(f"{name} is off the map.", each, "position")


def _artillery(setup: Setup) -> Iterator[Fault]:
    spec = setup.artillery
    sheets = [sheet for sheet in setup.sheets.values() if sheet.gun] + [each.sheet for each in spec.batteries]
    if unsound := [sheet for sheet in sheets if not is_sound_gun(sheet, setup.charts)]:
        yield Fault(f"{unsound[0].name[:120]} is not an artillery piece that a battle allows.", unsound[0])
        return
    ids = Counter([*setup.name_of, *(battery.id for battery in spec.batteries)])
    yield from (Fault(f"The id {key} is used twice.") for key, count in ids.items() if count > 1)
    batteries = setup.batteries
    for each in batteries.values():
        if each.guns * each.gun.rof > MAX_VOLLEY:
            yield Fault(
                f"{each.name} would fire over {MAX_VOLLEY:,} rounds at once. Split it up.",
                each.off_table or setup.formation.get(each.id) or setup.unit[each.id],
            )
    for observer in spec.observers:
        battery = batteries.get(observer.battery)
        if battery is None or observer.unit not in setup.unit or setup.side_of[observer.unit] != battery.side:
            yield Fault("A forward observer needs a unit and a battery of the same side.", observer, "unit")
        elif reason := why_no_observer(setup.sheet_of[observer.unit], battery.tech_level):
            yield Fault(f"{setup.name_of[observer.unit]} {reason}.", observer, "unit")
    for zone in spec.zones:
        if setup.map and not (zone.position and setup.terrain.map.holds(zone.position)):
            yield Fault(
                f"The preregistered zone {zone.name} needs a place on the map.",
                zone,
                "position",
                zone.position is None,
            )
    yield from overloads(setup)


def why_no_observer(sheet: Sheet, battery_tech_level: int) -> str:
    if doctrine_of(battery_tech_level) == "map" and (
        lacks := link_lacks(sheet.laser_com, sheet.profile.computer)
    ):
        return f"{lacks} to direct a dedicated battery"
    return ""


def is_sound_gun(sheet: Sheet, charts: Charts) -> bool:
    gun, armor = sheet.gun, sheet.profile.armor
    return bool(
        gun
        and gun.piece in charts.pieces
        and (gun.piece in PRINTED.pieces or gun.house_name)
        and 1 <= gun.rof <= MAX_ROF
        and 1 <= gun.burst_m <= MAX_BURST_M
        and 1 <= gun.range_m <= MAX_GUN_RANGE_M
        and 6 <= sheet.profile.tech_level <= 15
        and armor.normal
    )


def overloads(setup: Setup) -> Iterator[Fault]:
    loads: dict[str, list[tuple[Sheet, int]]] = {}
    for unit in setup.units:
        if unit.carrier in setup.unit and unit.carrier:
            sheet = setup.sheet_of[unit.id]
            loads.setdefault(unit.carrier, []).append((sheet, sheet.crew - unit.harm.crew_killed))
    for carrier, aboard in loads.items():
        if reason := why_no_room(setup.sheet_of[carrier], aboard):
            yield Fault(f"{setup.name_of[carrier]} {reason}.", setup.unit[carrier])
