"""A design in the game's words, row by row. Histories and comparisons are both read from these rows."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from afvdesign.rules.charts import Charts, terms
from afvdesign.rules.charts.figures import HOUSE_MARK
from afvdesign.rules.charts.units import format_tons, format_weight
from afvdesign.rules.design import Design, MainWeapon, SecondaryWeapon
from afvdesign.rules.design.evaluation import Evaluation, evaluate
from afvdesign.rules.design.house import house_notes, mark, marked_lines, marks_of
from afvdesign.rules.design.summary import speed_rows, weapon_rows
from hulldown.core.formats import format_credits
from hulldown.core.text import counted

# A row holds one value, several pieces of equipment, or nothing.
Facts = dict[str, tuple[str, ...]]


def _if(present: object, text: str) -> tuple[str, ...]:
    return (text,) if present else ()


def _count(number: int) -> tuple[str, ...]:
    return _if(number, f"{number:,}")


def _main_weapon(charts: Charts, weapon: MainWeapon) -> str:
    name = charts.main_weapons[weapon.type].name + (", rocket-assisted" if weapon.rocket else "")
    return name if weapon.count == 1 else f"{weapon.count} × {name}"


def _magazine(charts: Charts, weapon: MainWeapon) -> tuple[str, ...]:
    shells = (
        counted(count, f"{charts.shells[kind].name} shell") for kind, count in weapon.shells.carried().items()
    )
    return (
        *_if(weapon.rounds, counted(weapon.rounds, "round")),
        *_if(weapon.missiles, counted(weapon.missiles, "missile")),
        *shells,
    )


def _secondary(charts: Charts, weapon: SecondaryWeapon) -> str:
    details = (
        terms.MOUNTS[weapon.mount].lower(),
        *_if(weapon.internal, "fired from inside"),
        *_if(weapon.rounds, counted(weapon.rounds, "round")),
    )
    return f"{charts.secondary_weapons[weapon.type].name} ({', '.join(details)})"


def choices_of(design: Design) -> Facts:
    """Every choice in the design except its name and notes."""
    charts = design.charts
    weapon, discharger = design.main_weapon, design.discharger
    return {
        "Rules": _if(design.rules, charts.name),
        "House figures": tuple(map(str, house_notes(evaluate(design)))) if design.rules else (),
        "Tech level": (f"TL{design.tech_level}",),
        "Hull": (counted(design.tons, "ton"),),
        "Suspension": (charts.suspensions[design.suspension].name,),
        "Double power": _if(design.double_power, "Fitted"),
        "Configuration": (terms.CONFIGURATIONS[design.configuration],),
        "Top": ("Open" if design.open_topped else "Closed",),
        "Armor layers": _count(design.armor.layers),
        "Ablative layers": _count(design.armor.ablative_layers),
        "Sloping": _if(design.armor.sloping != "none", charts.slopings[design.armor.sloping].name),
        "Reflective paint": _if(design.reflective_paint, "Applied"),
        "Discharger": (f"{charts.dischargers[discharger.type].name} ({counted(discharger.rounds, 'round')})",)
        if discharger
        else (),
        "Mine strips": _count(design.mine_strips),
        "Main weapon": (_main_weapon(charts, weapon),) if weapon else (),
        "Ammunition": _magazine(charts, weapon) if weapon else (),
        "Secondary weapons": tuple(_secondary(charts, fitted) for fitted in design.secondary_weapons),
        "Fixed missiles": _count(design.fixed_missiles),
        "Computer": _if(design.computer, f"Mk {design.computer}"),
        "Sensors": tuple(charts.sensors[key].name for key in design.sensors),
        "Sensors in the pod": tuple(charts.sensors[key].name for key in design.pod_sensors),
        "Communications": tuple(charts.communications[key].name for key in design.communications),
        "Modifications": tuple(charts.modifications[key].name for key in design.modifications),
        "Firing ports": _count(design.firing_ports),
        "Passengers": _count(design.passengers),
        "Extras": tuple(
            f"{extra.name} ({format_weight(extra.grams)}, {format_credits(extra.cost)})"
            for extra in design.extras
        ),
    }


def _firepower(design: Design) -> Facts:
    """The main weapon's. A gun/missile launcher has a line for each way that it fires."""
    rows = weapon_rows(design.but(secondary_weapons=(), fixed_missiles=0))
    named = [(f"{row.name}: " if len(rows) > 1 else "", row) for row in rows]
    return {
        "Rate of fire": tuple(f"{name}{row.rof}{mark(row.house)}" for name, row in named),
        "Penetration": tuple(
            f"{name}{points} within {reach}{mark(row.house)}"
            for name, row in named
            for points, reach in row.bands
        ),
    }


def figures_of(evaluation: Evaluation) -> Facts:
    """What follows from the choices."""
    spare = evaluation.spare_grams
    marks = marks_of(evaluation)
    speeds = {
        row.name: (f"{row.kph} kph" if row.kph else "Impassable") + mark(row.house)
        for row in speed_rows(evaluation)
    }
    against_lasers = "/".join(map(str, evaluation.armor_vs_laser))
    return {
        "Legal": ("Yes" if evaluation.legal else f"No: {counted(len(evaluation.problems), 'problem')}",),
        "Cost": (format_credits(evaluation.cost) + marks.cost,),
        "Size": (evaluation.design.charts.categories[evaluation.category].name + marks.size,),
        "Weight used": (f"{format_tons(evaluation.used_grams)} t{marks.weight}",),
        "Spare": (f"{format_tons(abs(spare))} t{' over' if spare < 0 else ''}{marks.weight}",),
        **{
            f"Armor, {aspect}": (f"{points}{marks.armor}",)
            for aspect, points in evaluation.armor._asdict().items()
        },
        "Armor against lasers": _if(
            evaluation.armor_vs_laser != evaluation.armor, against_lasers + marks.armor
        ),
        **{label: _if(label in speeds, speeds.get(label, "")) for label in terms.SPEED_NAMES.values()},
        **_firepower(evaluation.design),
        "Crew": (f"{evaluation.crew}{marks.crew}",),
    }


def unmarked(cell: tuple[str, ...]) -> tuple[str, ...]:
    """For comparing: a house figure can equal a printed one."""
    return tuple(value.removesuffix(HOUSE_MARK) for value in cell)


class Row(NamedTuple):
    label: str
    cells: list[tuple[str, ...]]
    differs: bool


def side_by_side(columns: Sequence[Facts]) -> list[Row]:
    """The rows in which any column has something. Equipment listed in another order is the same."""
    rows = []
    for label in columns[0]:
        cells = [column[label] for column in columns]
        if any(cells):
            contents = [Counter(unmarked(cell)) for cell in cells]
            rows.append(Row(label, cells, any(each != contents[0] for each in contents)))
    return rows


def doubtful_figures(evaluations: Iterable[Evaluation]) -> dict[str, list[str]]:
    """The parts whose figures are guessed or second-hand, under the key of the ruling that explains them."""
    found: dict[str, dict[str, None]] = {}
    for evaluation in evaluations:
        for line in marked_lines(evaluation):
            if line.ruling:
                found.setdefault(line.ruling, {})[line.label] = None
        if any(not row.kph and not row.house for row in speed_rows(evaluation)):
            found["mountains"] = {"Mountains being impassable": None}
    return {ruling: list(labels) for ruling, labels in found.items()}
