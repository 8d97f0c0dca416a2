"""A chart's form laid out as the magazine's tables: a row for each thing, and a column for each figure."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from statistics import mode
from typing import NamedTuple

from django.forms import BoundField

from afvdesign.house_rules.chart_form import WAS, WHY, ChartForm
from afvdesign.house_rules.places import Chart, in_rows, page_of_weapon
from afvdesign.rules.charts.figures import Figure

# A row that would add more columns than this to a table starts another, as the plasma guns do.
_MOST_NEW_COLUMNS = 2


class Cell(NamedTuple):
    figure: Figure
    box: BoundField
    heading: str
    note_name: str
    note: str


class Row(NamedTuple):
    title: str
    first_path: str
    name: Cell | None
    """A weapon's name can be changed too."""
    cells: dict[str, Cell]
    reasons: list[BoundField]
    own_page: Chart | None
    """That of an added weapon."""
    original: str


@dataclass
class Grid:
    title: str
    is_list: bool
    """Each row is a single figure."""
    columns: list[str] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)

    def add(self, row: Row) -> None:
        place = 0
        for heading in row.cells:
            if heading not in self.columns:
                self.columns.insert(place, heading)
            place = self.columns.index(heading) + 1
        self.rows.append(row)

    @property
    def is_of_ranges(self) -> bool:
        return ".bands." in self.rows[0].first_path

    @cached_property
    def basis(self) -> str:
        """Where all its figures are doubtful, what most of them are, so that it is said once."""
        bases = [cell.figure.spec.basis for row in self.rows for cell in row.cells.values()]
        return mode(bases) if self.title and all(bases) else ""

    def lines(self) -> list[tuple[Row, list[Cell | None]]]:
        return [(row, [row.cells.get(heading) for heading in self.columns]) for row in self.rows]


def grids_of(form: ChartForm) -> list[Grid]:
    grids = []
    for title, rows in groupby(in_rows(form.figures.values()).items(), lambda entry: entry[1][0].table):
        own: list[Grid] = []
        for key, listed in rows:
            row = _row(form, key, listed)
            grid = next(
                (each for each in own if len(row.cells.keys() - each.columns) <= _MOST_NEW_COLUMNS), None
            )
            if grid is None:
                own.append(grid := Grid("" if own else title, is_list=not listed[0].row))
            grid.add(row)
        grids += own
    return grids


def _row(form: ChartForm, key: str, listed: list[Figure]) -> Row:
    first, charts = listed[0], form.rule_set.charts
    cells = [
        Cell(each, form[each.path], _heading(each), WAS + each.path, form.note_on(each)) for each in listed
    ]
    unit = f" ({first.spec.unit})" if first.spec.unit else ""
    return Row(
        title=first.row or first.label + unit,
        first_path=first.path,
        name=next((cell for cell in cells if cell.figure.kind == "text"), None),
        cells={cell.heading: cell for cell in cells if cell.figure.kind != "text"},
        reasons=[form[WHY + each] for each in form.reasons[key]],
        own_page=page_of_weapon(charts, key.split(".")[1]) if first.like else None,
        original=charts.weapons[first.like].name if first.like else "",
    )


def _heading(figure: Figure) -> str:
    if not figure.row:
        return ""
    return f"{figure.label} ({figure.spec.unit})" if figure.spec.unit else figure.label
