"""A side's platoons, with each unit's boxes crossed as they stand."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from markupsafe import Markup

from afvdesign.record_sheet import MOST_AMMUNITION_BOXES, track_for
from afvdesign.rules.charts import Charts
from afvdesign.rules.charts.ids import ShellId
from afvdesign.rules.design.summary import Magazine
from combat.battles.pack import figures
from combat.battles.pack.charts import Chart, on_the_table
from combat.battles.pack.counters import marks_of
from combat.battles.pack.figures import Shooting
from combat.battles.setup.pictures import picture_of
from combat.engine.model.basics import Refused, Side
from combat.engine.model.fitting import house_figures
from combat.engine.model.sheets import Sheet, Store, sensor_name
from combat.engine.model.state import UnitState
from combat.engine.player.cards import FormationView, UnitView
from combat.engine.player.menus import STATUSES
from combat.engine.player.view import View
from combat.rules.artillery.guns import SHELL_NAMES, Gun
from hulldown.core.text import counted

# Units, and their weapons and stores. 500 ordinary tanks make about 3,500.
MOST_LINES = 5000


class Boxes(NamedTuple):
    name: str
    total: int = 1
    crossed: int = 0
    note: str = ""


class Figures(NamedTuple):
    charts: list[Chart]
    gear: str
    shooting: list[Shooting]


class Entry(NamedTuple):
    label: str
    facts: str
    ammunition: list[Boxes]
    damage: list[Boxes]


class Kind(NamedTuple):
    """The units of a platoon that have the same figures. Damage can make a kind of its own."""

    name: str
    summary: str
    picture: Markup
    figures: Figures
    entries: list[Entry]


class Roster(NamedTuple):
    platoon: FormationView
    facts: str
    kinds: list[Kind]


def rosters(view: View, side: Side) -> list[Roster]:
    units = [unit for unit in view.units.values() if unit.side == side]
    lines = sum(1 + len(unit.stores) + len(unit.sheet.profile.weapons) for unit in units if unit.sheet)
    if lines > MOST_LINES:
        raise Refused(
            f"{view.side_names[side]}’s rosters would have {lines:,} units, weapons and stores, and the most "
            f"is {MOST_LINES:,}. Leave the rosters out."
        )
    platoons, marks = {unit.platoon for unit in units}, marks_of(view, side)
    return [
        Roster(each, _platoon_facts(view, each), _kinds(view, each, marks))
        for each in view.formations.values()
        if each.id in platoons
    ]


def gun_in_words(gun: Gun) -> str:
    return (
        f"{gun.name}: reaches {gun.range_m:,} m ({on_the_table(gun.range_m)}), ROF {gun.rof}, "
        f"burst radius {gun.burst_m} m"
    )


def _platoon_facts(view: View, platoon: FormationView) -> str:
    facts = (
        # It says more than the figure only if it has a reason to give.
        "," in platoon.basis and platoon.basis,
        platoon.parent
        and f"{'Headquarters' if platoon.headquarters else 'Part'} of {view.formations[platoon.parent].name}",
        platoon.arrives_turn > max(view.turn, 1) and f"Arrives on turn {platoon.arrives_turn}",
    )
    return " ".join(f"{fact}." for fact in facts if fact)


def _kinds(view: View, platoon: FormationView, marks: dict[str, str]) -> list[Kind]:
    kinds: dict[object, Kind] = {}
    for unit in (view.units[key] for key in platoon.units):
        sheet, profile = unit.sheet, unit.profile
        assert sheet and profile
        speeds = figures.speeds(sheet, unit.state)
        # A wreck needs no figures of its own, and rounds spent change none.
        if not unit.state.still_to_fight:
            profile, speeds = sheet.profile, figures.speeds(sheet, UnitState())
        fighting = replace(profile, weapons=tuple(replace(each, rounds=None) for each in profile.weapons))
        key = (sheet, fighting, repr(speeds))
        if key not in kinds:
            charts = [figures.armor(profile), speeds] if sheet.kind == "vehicle" else [speeds]
            shown = Figures(
                charts, figures.gear(sheet, profile), figures.shooting(profile, view.options, view.charts)
            )
            kinds[key] = Kind(sheet.name, _summary(sheet, view.charts), picture_of(sheet), shown, [])
        kinds[key].entries.append(_entry(view, unit, sheet, marks[unit.id]))
    return list(kinds.values())


def _summary(sheet: Sheet, charts: Charts) -> str:
    facts = (
        f"TL{sheet.profile.tech_level}",
        counted(sheet.crew, "man", "men") if sheet.kind == "infantry" else f"crew of {sheet.crew}",
        f"{sheet.size.replace('_', ' ')} hull" if sheet.kind == "vehicle" else "",
        (house := house_figures(sheet, charts)) and f"house {house}",
    )
    return ", ".join(filter(None, facts)) + (f". {gun_in_words(sheet.gun)}" if sheet.gun else "")


def _entry(view: View, unit: UnitView, sheet: Sheet, mark: str) -> Entry:
    own = unit.state
    facts = (
        mark != unit.label and f"counter {mark}",
        not own.active and STATUSES[own.status].lower(),
        own.carrier and f"aboard {view.name_of(own.carrier)}",
        own.position and not own.carrier and f"at {own.position[0]:.1f}, {own.position[1]:.1f}",
        own.position and not own.carrier and f"facing {own.facing:.0f}°",
        *(phrase for phrase in unit.posture if phrase != "riding"),
        *unit.damage,
    )
    ammunition = [_track(sheet, store, left) for store, left in unit.stores if store.load]
    return Entry(unit.label, "; ".join(map(str, filter(None, facts))), ammunition, list(_damage(unit, sheet)))


def _track(sheet: Sheet, store: Store, left: int) -> Boxes:
    weapon = sheet.profile.weapon(store.key)
    track = track_for(Magazine(store.name, store.load, weapon.rounds_per_shot if weapon else 1))
    crossed = (store.load - left) // track.per_box if left else track.boxes
    stock = f"{left:,}" if left == store.load else f"{left:,} of {store.load:,}"
    return Boxes(store.name, track.boxes, crossed, "; ".join(filter(None, (stock, track.scale))))


def _damage(unit: UnitView, sheet: Sheet) -> Iterator[Boxes]:
    harm, profile, status = unit.state.harm, sheet.profile, unit.state.status
    men = "Men lost" if sheet.kind == "infantry" else "Crew killed"
    if sheet.crew <= MOST_AMMUNITION_BOXES:
        yield Boxes(men, sheet.crew, harm.crew_killed)
    else:
        yield Boxes(men, 0, note=f"{harm.crew_killed or '____'} of {sheet.crew:,}")
    if sheet.kind == "infantry":
        return
    yield from (
        Boxes(each.name, 1, each.key in harm.weapons_lost) for each in profile.weapons if not each.main
    )
    for sensor in profile.sensors:
        name = sensor_name(sensor)
        yield Boxes(name[:1].upper() + name[1:], 1, sensor in harm.sensors_lost)
    if layers := min(profile.armor.ablative_layers, MOST_AMMUNITION_BOXES):
        yield Boxes("Ablative layers", layers, harm.ablative_lost)
    if sheet.laser_com:
        yield Boxes("Laser-com", 1, harm.laser_com_lost)
    if sheet.kind == "vehicle" and profile.turreted:
        yield Boxes("Turret damaged", 1, harm.turret_damaged)
    if sheet.hovers:
        yield Boxes("Half speed", 1, harm.speed_halved)
    if sheet.speeds:
        yield Boxes("Immobilized", 1, harm.immobilized)
    yield Boxes("Knocked out", 1, status == "knocked_out")
    yield Boxes("Destroyed", 1, status == "destroyed")


def shell_boxes(shells: Mapping[ShellId, int]) -> list[Boxes]:
    """A box for what is left of each kind."""
    tracks = (track_for(Magazine(SHELL_NAMES[shell], left)) for shell, left in shells.items() if left)
    return [
        Boxes(each.name, each.boxes, 0, "; ".join(filter(None, (f"{each.rounds:,}", each.scale))))
        for each in tracks
    ]
