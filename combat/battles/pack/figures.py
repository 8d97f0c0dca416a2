"""The figures of a kind of unit: armor, speeds, and what it needs to hit with its own modifiers added."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from afvdesign.rules.charts import PRINTED, Charts
from afvdesign.rules.charts.options import RulesOptions
from combat.battles.pack.charts import Chart, marked_cells, needed, on_the_table, signed
from combat.engine.model.sheets import Sheet, sensor_name
from combat.engine.model.state import UnitState
from combat.engine.player.menus import ASPECTS, GROUNDS
from combat.engine.queries.move_plans import speed_over
from combat.rules import movement
from combat.rules.dice import Throw
from combat.rules.fire import gunnery
from combat.rules.profile import ASPECTS as FACES
from combat.rules.profile import HALTED, Armor, Band, Faces, Profile, Stance, Weapon

_GOINGS = GROUNDS | {"noe": "NOE", "cruising": "Cruise", "top": "Top", "sprint": "Sprint"}
_TANK = Profile("", 8, Armor.plain(Faces(0, 0, 0, 0, 0)))
TARGETS = {
    "Open": (_TANK, HALTED),
    "Hull down": (_TANK, Stance(hull_down=True)),
    "NOE": (replace(_TANK, suspension="anti_gravity"), Stance(altitude="noe")),
    "Painted": (replace(_TANK, painted=True), HALTED),
}


class Shooting(NamedTuple):
    """A weapon's lines of the table: one for each range band."""

    name: str
    rof: int
    lines: list[tuple[object, ...]]


def shooting(profile: Profile, options: RulesOptions, charts: Charts) -> list[Shooting]:
    return [each for weapon in profile.weapons for each in _ways_to_fire(profile, weapon, options, charts)]


def _ways_to_fire(
    profile: Profile, weapon: Weapon, options: RulesOptions, charts: Charts
) -> Iterator[Shooting]:
    ways = [weapon]
    if weapon.scrub_bands:
        ways.append(
            replace(weapon, name="Its autocannon, to scrub", kind="automatic", bands=weapon.scrub_bands)
        )
    for way in ways:
        lines: list[tuple[object, ...]] = [
            (
                f"{band.max_m:,} m",
                on_the_table(band.max_m),
                "–" if way.kind == "meson" or way is not weapon else band.penetration,
                *marked_cells(
                    _numbers(profile, way, band, options, charts),
                    _numbers(profile, _as_printed(way, charts), band, options, PRINTED),
                ),
            )
            for band in way.bands
        ]
        if lines:
            yield Shooting(way.name, way.rof, lines)


def _as_printed(weapon: Weapon, charts: Charts) -> Weapon:
    """With the print's throws and penalty. Its other figures are marked by its name."""
    throws = dict(PRINTED.band_throws)
    bands = tuple(replace(band, needs=throws.get(band.name, band.needs)) for band in weapon.bands)
    own, printed = charts.to_hit, PRINTED.to_hit
    penalties = {own.rocket_howitzer: printed.rocket_howitzer, own.artillery: printed.artillery}
    dm = (
        penalties.get(weapon.direct_fire_dm, weapon.direct_fire_dm)
        if weapon.key.startswith("shell-")
        else weapon.direct_fire_dm
    )
    return weapon if charts.is_printed else replace(weapon, bands=bands, direct_fire_dm=dm)


def _numbers(
    profile: Profile, weapon: Weapon, band: Band, options: RulesOptions, charts: Charts
) -> list[str]:
    """The band's throw, what the firer adds to it, and the number to hit each kind of target."""
    throws = _throws(profile, weapon, band, options, charts)
    return [
        f"{throws[0].base}+",
        signed(sum(each.value for each in throws[0].modifiers)),
        *map(needed, throws),
    ]


def _throws(
    profile: Profile, weapon: Weapon, band: Band, options: RulesOptions, charts: Charts
) -> list[Throw]:
    throws = (
        gunnery.to_hit(
            profile, weapon, HALTED, target, _as_aimed_at(stance, weapon), band.max_m, options, charts
        )
        for target, stance in TARGETS.values()
    )
    return [throw for throw in throws if throw]


def _as_aimed_at(stance: Stance, weapon: Weapon) -> Stance:
    """Mesons ignore the ground."""
    return replace(stance, hull_down=False) if weapon.kind == "meson" else stance


def armor(profile: Profile) -> Chart:
    plain, against_lasers = (
        [profile.armor.at(face, laser=laser) for face in FACES] for laser in (False, True)
    )
    rows = [("Points", *plain), *([("Against lasers", *against_lasers)] * (against_lasers != plain))]
    return Chart("", ["Armor", *(ASPECTS[face] for face in FACES)], rows)


def speeds(sheet: Sheet, state: UnitState) -> Chart:
    kph = {_GOINGS[going]: speed_over(sheet, state, going) for going in sheet.speeds}
    if not any(kph.values()):
        return Chart("", notes=["It cannot move by itself."])
    rows = [
        ("kph", *(f"{each:g}" for each in kph.values())),
        ("cm a turn", *(f"{movement.movement_points(each):g}" for each in kph.values())),
    ]
    return Chart("", ["Speed", *kph], rows)


def gear(sheet: Sheet, profile: Profile) -> str:
    fitted = (
        profile.computer and f"Mk {profile.computer} computer",
        profile.battle_display and "battle display",
        *(sensor_name(each) + " (pod)" * (each in sheet.pod_sensors) for each in profile.sensors),
        profile.jammer and "jammer",
        profile.painted and "reflective paint",
        sheet.point_defense and "point-defense laser",
        sheet.ranging_gear and "ranging gear",
        sheet.laser_com and "laser-com",
        sheet.battle_armor and "combat armor",
        sheet.kind == "vehicle" and not profile.turreted and "no turret",
        sheet.kind == "vehicle" and sheet.open_topped and "open top",
        sheet.passengers and f"carries {sheet.passengers:,}",
    )
    return ", ".join(each for each in fitted if isinstance(each, str))
