"""What differs between two rule sets, row by row, in the charts' own words."""

from dataclasses import dataclass, field
from typing import NamedTuple

from afvdesign.house_rules.editing import as_printed
from afvdesign.house_rules.places import Chart, chart_of, in_rows, is_under
from afvdesign.rules.charts import PRINTED, Charts
from afvdesign.rules.charts.figures import Figure, figures
from afvdesign.rules.charts.file import RuleSet
from afvdesign.rules.charts.spec import Value


class Line(NamedTuple):
    label: str
    before: str
    after: str


@dataclass
class ChangedRow:
    title: str
    chart: Chart | None = None
    """Where it is edited, if it can be."""
    path: str = ""
    note: str = ""
    lines: list[Line] = field(default_factory=list)
    reasons: list[str] = field(default_factory=list)


def from_the_print(rule_set: RuleSet) -> list[ChangedRow]:
    return differences(as_printed(rule_set.name), rule_set)


def differences(before: RuleSet, after: RuleSet) -> list[ChangedRow]:
    rows = list(_changed_rows(before, after))
    if before.name != after.name:
        rows.insert(0, ChangedRow("The rule set", lines=[Line("Name", before.name, after.name)]))
    return rows + [
        ChangedRow(before.charts.weapons[key].name, note="Removed.")
        for key in _only_in(before.charts, after.charts)
    ]


def _only_in(charts: Charts, other: Charts) -> list[str]:
    return [key for key, like in charts.added.items() if other.added.get(key) != like]


def _changed_rows(before: RuleSet, after: RuleSet) -> list[ChangedRow]:
    charts, old = after.charts, figures(before.charts)
    copies = {charts.path_of(key): charts.added[key] for key in _only_in(charts, before.charts)}
    changed = []
    for key, cells in in_rows(figures(charts).values()).items():
        first = cells[0]
        row = ChangedRow(first.row or first.table, chart_of(charts, first.path), first.path)
        is_new = any(is_under(key, copy) for copy in copies)
        if key in copies:
            row.note = f"Added, as a copy of: {PRINTED.weapons[copies[key]].name}."
        for figure in cells:
            was = figure.printed if is_new else old[figure.path].value
            if was != figure.value and not (is_new and figure.names_a_copy):
                row.lines.append(Line(figure.label, _told(figure, was), _told(figure, figure.value)))
        row.reasons = _reasons(after, key, cells)
        if row.lines or row.note:
            changed.append(row)
        elif not is_new and row.reasons != _reasons(before, key, [old[each.path] for each in cells]):
            row.note = "A new reason." if row.reasons else "Its reason was taken away."
            changed.append(row)
    return changed


def _told(figure: Figure, value: Value) -> str:
    """A guessed or second-hand figure must not pass for the magazine's."""
    is_doubtful = figure.spec.basis and value == figure.printed
    return figure.in_words(value) + (f" ({figure.standing})" if is_doubtful else "")


def _reasons(rule_set: RuleSet, row: str, cells: list[Figure]) -> list[str]:
    """The row's own, and any that a file gave for one of its house figures or for the whole chart."""
    paths = [figure.path for figure in cells if figure.path in rule_set.charts.changes]
    # The reason for a weapon is not that for its ranges.
    weapon = row.removesuffix(".bands") if row.endswith(".bands") else None
    return [
        why
        for key, why in rule_set.reasons.items()
        if key == row or (key != weapon and any(is_under(path, key) for path in paths))
    ]
