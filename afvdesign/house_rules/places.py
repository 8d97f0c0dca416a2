"""Where each figure is edited: on which of the magazine's charts, and in which row."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from afvdesign.rules.charts import PRINTED, Charts
from afvdesign.rules.charts.figures import Figure, figures

_WEAPON = "weapon-"


class Chart(NamedTuple):
    """One page of the editor."""

    key: str
    title: str
    number: str = ""
    """In the article's design rules."""
    holds: tuple[str, ...] = ()
    """Keys of the rule-set file."""

    @property
    def has_weapons(self) -> bool:
        return self.key in ("main-weapons", "secondary-weapons", "artillery")

    @property
    def weapon(self) -> str:
        """An added weapon has a page of its own, with its rows from every chart."""
        return self.key.removeprefix(_WEAPON) if self.key.startswith(_WEAPON) else ""


_PROTECTION = ("ablative", "dischargers", "discharger_rounds", "paint", "mine_strip")
_EQUIPMENT = ("sensors", "pod", "communications", "modifications", "firing_port")
_RANGES = Chart("ranges", "Range and penetration", holds=("infantry_weapons", "missile_ranges"))
_ARTILLERY = Chart("artillery", "Artillery and shells", holds=("shells", "rockets"))
CHARTS = (
    Chart("size", "Size, crew and configuration", "I, IX", ("hull", "categories", "configurations")),
    Chart("suspension", "Suspension", "II", ("suspensions",)),
    Chart("main-weapons", "Main weapons", "III", ("main_weapons", "missile")),
    Chart("secondary-weapons", "Secondary weapons", "IV", ("secondary_weapons", "mounts")),
    Chart("armor", "Armor and protection", "V", ("armor", "slopings", "aspects", *_PROTECTION)),
    Chart("computers", "Computers", "VI", ("computers",)),
    Chart("power", "Power plant", "VII", ("power_plant",)),
    Chart("equipment", "Equipment", "VIII", _EQUIPMENT),
    Chart("speeds", "Speeds", "X", ("speeds",)),
    _RANGES,
    Chart("to-hit", "Throws and modifiers to hit", holds=("throws", "to_hit")),
    _ARTILLERY,
    Chart("abstract-battle", "The abstract battle", holds=("firing_matrix", "losses")),
    Chart("options", "Default rules options", holds=("options",)),
)
_HOLDING = {key: chart for chart in CHARTS for key in chart.holds}


def page_of_weapon(charts: Charts, weapon: str) -> Chart:
    return Chart(f"{_WEAPON}{weapon}", charts.weapons[weapon].name)


def find_chart(charts: Charts, key: str) -> Chart | None:
    pages = (*CHARTS, *(page_of_weapon(charts, weapon) for weapon in charts.added))
    return next((chart for chart in pages if chart.key == key), None)


def _is_range(keys: list[str]) -> bool:
    return keys[0] != "infantry_weapons" and keys[2:3] in (["bands"], ["auto_fire"])


def chart_of(charts: Charts, path: str) -> Chart:
    keys = path.split(".")
    if _is_range(keys):
        return _RANGES
    return _ARTILLERY if keys[0] == "main_weapons" and keys[1] in charts.pieces else _HOLDING[keys[0]]


def row_of(path: str) -> str:
    """The path that a row's reason is kept under. A weapon's ranges are a row apart."""
    keys = path.split(".")
    if _is_range(keys):
        return ".".join([*keys[:2], "bands"])
    return ".".join(keys[: 3 if keys[0] == "speeds" else 2])


def in_rows(listed: Iterable[Figure]) -> dict[str, list[Figure]]:
    rows: dict[str, list[Figure]] = {}
    for figure in listed:
        rows.setdefault(row_of(figure.path), []).append(figure)
    return rows


def is_under(path: str, start: str) -> bool:
    return f"{path}.".startswith(f"{start}.")


def figures_on(charts: Charts, chart: Chart) -> list[Figure]:
    listed: Iterable[Figure] = figures(charts).values()
    if chart.weapon:
        return [figure for figure in listed if is_under(figure.path, charts.path_of(chart.weapon))]
    return [figure for figure in listed if chart_of(charts, figure.path) == chart]


@cache
def rulings_with_figures() -> dict[str, Figure]:
    """Each ruling on a guessed or second-hand figure, with the first figure that it is about."""
    found: dict[str, Figure] = {}
    for figure in figures(PRINTED).values():
        if figure.spec.ruling:
            found.setdefault(figure.spec.ruling, figure)
    return found
