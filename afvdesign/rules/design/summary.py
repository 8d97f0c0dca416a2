"""A design's fighting figures as rows to print: weapons, speeds and magazines."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from afvdesign.rules.charts import PRINTED, Charts, terms
from afvdesign.rules.charts.arms import Bands
from afvdesign.rules.charts.figures import HOUSE_MARK, house_figures
from afvdesign.rules.charts.units import KPH_PER_MOVEMENT_POINT
from afvdesign.rules.design import Design, MainWeapon
from afvdesign.rules.design.evaluation import Evaluation
from hulldown.core.formats import format_distance


class WeaponRow(NamedTuple):
    name: str
    rof: int
    bands: tuple[tuple[str, str], ...]
    """Each band's penetration and reach, in words."""
    note: str = ""
    ruling: str = ""
    sources: tuple[str, ...] = ()
    """The paths of its figures."""
    house: bool = False


class SpeedRow(NamedTuple):
    name: str
    kph: int | None
    movement_points: int | None
    house: bool


class Magazine(NamedTuple):
    name: str
    rounds: int
    burst: int = 1


def headline(evaluation: Evaluation) -> str:
    charts = evaluation.design.charts
    design = evaluation.design
    words = [
        f"TL{design.tech_level}",
        f"{design.tons} tons",
        charts.categories[evaluation.category].name,
        charts.suspensions[design.suspension].name,
    ]
    if design.configuration != "turreted":
        words.append(terms.CONFIGURATIONS[design.configuration])
    if design.open_topped:
        words.append("Open-topped")
    if design.rules:
        words.append(f"{HOUSE_MARK} {design.rules.name}")
    return " · ".join(words)


def speed_rows(evaluation: Evaluation) -> list[SpeedRow]:
    design, charts = evaluation.design, evaluation.design.charts
    row = charts.speed_row(design.tons, design.double_power)
    is_moved = row != PRINTED.speed_row(design.tons, design.double_power)
    return [
        SpeedRow(
            terms.SPEED_NAMES[key],
            kph,
            kph and kph // KPH_PER_MOVEMENT_POINT,
            is_moved or charts.is_house(f"speeds.{design.suspension}.{row}.{key}"),
        )
        for key, kph in (evaluation.speeds or {}).items()
    ]


def weapon_rows(design: Design) -> list[WeaponRow]:
    charts = design.charts
    rows = list(_main_rows(design, design.main_weapon)) if design.main_weapon else []
    if design.fixed_missiles and (bands := charts.missile_bands(design.tech_level)):
        name = _several(design.fixed_missiles, "Fixed missile")
        rows.append(WeaponRow(name, 1, _in_words(bands), sources=missile_sources(design)))
    for key, count in Counter([fitted.type for fitted in design.secondary_weapons]).items():
        name, bands = _several(count, charts.secondary_weapons[key].name), charts.bands_of(key)
        own = _figures_of(charts, key, "bands", "auto_fire")
        rows.append(WeaponRow(name, count, _in_words(bands), _auto_fire(bands), "secondary-figures", own))
    if charts.is_printed:
        return rows
    return [
        row._replace(house=True) if row.sources and house_figures(charts, *row.sources) else row
        for row in rows
    ]


def _figures_of(charts: Charts, weapon: str, *fields: str) -> tuple[str, ...]:
    """With its name, which an added weapon always has for its own."""
    path = charts.path_of(weapon)
    return tuple([f"{path}.{field}" for field in ("name", *fields)])


def missile_sources(design: Design, fired_by: str = "") -> tuple[str, ...]:
    """The paths of a missile's figures. No weapon fires a fixed one."""
    charts = design.charts
    launcher = _figures_of(charts, charts.launcher_of(fired_by), "rof") if fired_by else ()
    return (f"missile_ranges.{design.tech_level}", *launcher)


def _main_rows(design: Design, main: MainWeapon) -> Iterator[WeaponRow]:
    charts = design.charts
    weapon, bands = charts.main_weapons[main.type], charts.bands_of(main.type)
    name, rof = _several(main.count, weapon.name), main.count * weapon.rof_at(design.tech_level)
    sources = _figures_of(charts, main.type, "rof", "bands", "auto_fire", "range_m", "burst_radius_m")
    if isinstance(weapon.rof, tuple):
        sources += (f"{charts.path_of(main.type)}.tech_level",)
    if weapon.kind == "artillery":
        reach = format_distance(charts.range_m(main.type, design.tech_level, main.rocket))
        note = f"Indirect fire to {reach}; burst radius {weapon.burst_radius_m} m"
        if main.rocket:
            name, sources = f"{name} (rocket)", (*sources, "rockets.range_m_per_tech_level")
        yield WeaponRow(name, rof, (), note, "artillery-figures", sources)
    elif weapon.kind == "point_defense":
        yield WeaponRow(name, rof, (), "Against shells, missiles and infantry only", "point-defense", sources)
    elif weapon.kind == "meson":
        reaches = tuple(("kill", format_distance(band.max_m)) for band in bands)
        yield WeaponRow(
            name, rof, reaches, "Fires grounded and halted; destroys all within 50 m", "", sources
        )
    elif bands:
        ruling = "aa-mounts" if main.count > 1 else ""
        yield WeaponRow(name, rof, _in_words(bands), _auto_fire(bands), ruling, sources)
    if weapon.fires_missiles and (bands := charts.missile_bands(design.tech_level)):
        name = _several(main.count, f"TL{design.tech_level} missile launcher")
        sources = missile_sources(design, main.type)
        yield WeaponRow(name, main.count * charts.missile_rof(main.type), _in_words(bands), sources=sources)


def magazines(design: Design) -> list[Magazine]:
    """Everything that is used up in a battle."""
    charts = design.charts
    found = []
    if main := design.main_weapon:
        weapon = charts.main_weapons[main.type]
        found.append(Magazine(weapon.name, main.rounds if weapon.ammunition else 0, weapon.burst))
        found.append(Magazine("Missiles", main.missiles if weapon.fires_missiles else 0))
        found += [
            Magazine(f"{charts.shells[shell].name} shells", count)
            for shell, count in main.shells.carried().items()
            if charts.can_fire(main.type, shell)
        ]
    found.append(Magazine("Fixed missiles", design.fixed_missiles))
    for fitted in design.secondary_weapons:
        if (light := charts.secondary_weapons[fitted.type]).ammunition:
            found.append(Magazine(light.name, fitted.rounds, light.burst))
    if design.discharger:
        found.append(Magazine(charts.dischargers[design.discharger.type].name, design.discharger.rounds))
    found.append(Magazine("Mine strips", design.mine_strips))
    return [magazine for magazine in found if magazine.rounds]


def _several(count: int, name: str) -> str:
    return name if count == 1 else f"{count} × {name}"


@lru_cache(maxsize=256)
def _in_words(bands: Bands) -> tuple[tuple[str, str], ...]:
    return tuple([(str(band.penetration), format_distance(band.max_m)) for band in bands])


def _auto_fire(bands: Bands) -> str:
    return (
        f"Automatic fire {'/'.join([f'+{band.auto_fire_dm}' for band in bands])}"
        if any(band.auto_fire_dm for band in bands)
        else ""
    )
