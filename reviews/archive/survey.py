"""The 1979 survey as pages show it: the scan's rows, with supplied cells filled in and lost ones bounded."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from functools import cache, cached_property
from typing import Any

from django.db.models import Q, QuerySet

from hulldown.core.questions import Statement, columns_of, object_in
from reviews.archive.ranges import Span, implied_spans, narrowed_spans
from reviews.models.archive import Game, Publisher, SuppliedCell, SurveyRow, SurveyTable
from reviews.names import match_key, search_key

REPLIES = 396
_ROWS: QuerySet[Any, Any] = SurveyRow.objects.order_by("rank").values_list(
    *("table", "id", "rank", "name", "game", "company", "rating", "never_heard_pct", "read_regularly_pct"),
    *("invented", "repaired", "note"),
)
COLUMN_LABELS = {
    "name": "Name",
    "rating": "Rating",
    "never_heard_pct": "Never heard of it",
    "read_regularly_pct": "Read it regularly",
}


def figure(value: Decimal, places: int = 1) -> str:
    """At least `places` decimals, and both where the magazine printed two (7.99, 0.95)."""
    return f"{value:.{places if value == round(value, places) else 2}f}"


def asked_columns(table: SurveyTable) -> list[str]:
    """The columns that this table has in print."""
    if table.subject == SurveyTable.Subject.TOPICS:
        return ["name", "rating"]
    if table.subject == SurveyTable.Subject.MAGAZINES:
        return list(COLUMN_LABELS)
    return ["name", "rating", "never_heard_pct"]


def missing_columns(row: SurveyRow | Line) -> list[str]:
    """The cells that are blank where the magazine printed something. An invented entry never had a rating."""
    return [
        column
        for column in asked_columns(row.table)
        if (not row.name if column == "name" else getattr(row, column) is None)
        and not (column == "rating" and row.invented)
    ]


class Entries:
    """The games and companies of some lines. They cost more than the lines, so are fetched when wanted."""

    def __init__(self) -> None:
        self.game_ids: set[int | None] = set()
        self.company_ids: set[int | None] = set()

    @classmethod
    def among(cls, games: Iterable[Game], companies: Iterable[Publisher]) -> Entries:
        """For a caller that has fetched them all."""
        entries = cls()
        entries.games = {game.pk: game for game in games}
        entries.companies = {company.pk: company for company in companies}
        return entries

    @cached_property
    def games(self) -> dict[int, Game]:
        return Game.objects.select_related("publisher").order_by().in_bulk(self.game_ids - {None})

    @cached_property
    def companies(self) -> dict[int, Publisher]:
        return Publisher.objects.order_by().in_bulk(self.company_ids - {None})


# Not frozen, which would double the time to make the hundreds that most pages read.
@dataclass(slots=True)
class Line:
    # In the order of `_ROWS`.
    row_id: int
    rank: int
    name: str
    game_id: int | None
    company_id: int | None
    rating: Decimal | None
    never_heard_pct: Decimal | None
    read_regularly_pct: Decimal | None
    invented: bool
    repaired_columns: str
    note: str

    table: SurveyTable
    table_url: str
    table_size: int
    entries: Entries = field(compare=False, repr=False)
    span: Span = field(init=False)
    supplied: tuple[str, ...] = ()

    @property
    def lost(self) -> list[str]:
        return missing_columns(self)

    @property
    def repaired(self) -> list[str]:
        return self.repaired_columns.split()

    @property
    def game(self) -> Game | None:
        return self.entries.games.get(self.game_id) if self.game_id else None

    @property
    def company(self) -> Publisher | None:
        return self.entries.companies.get(self.company_id) if self.company_id else None

    @property
    def label(self) -> str:
        return self.name or "Name lost"

    @property
    def anchor(self) -> str:
        return f"{self.table.slug}-{self.rank}"

    @property
    def url(self) -> str:
        """The row itself, in its table's page."""
        return f"{self.table_url}#{self.anchor}"

    @property
    def entry(self) -> Game | Publisher | None:
        return self.game or self.company

    @property
    def publisher(self) -> Publisher | None:
        return self.game.publisher if self.game else None

    @property
    def rating_text(self) -> str:
        return "" if self.rating is None else figure(self.rating, self.table.decimals)

    @property
    def span_text(self) -> str:
        """What the neighbors imply: "6.7–7.1", or "6.8" between two equals."""
        return "–".join(dict.fromkeys(figure(bound, self.table.decimals) for bound in self.span))

    @property
    def rating_range(self) -> str:
        return self.span_text if "rating" in self.lost else ""

    @property
    def never_heard_text(self) -> str:
        return "" if self.never_heard_pct is None else f"{figure(self.never_heard_pct)}%"

    @property
    def read_regularly_text(self) -> str:
        return "" if self.read_regularly_pct is None else f"{figure(self.read_regularly_pct)}%"

    @property
    def search_text(self) -> str:
        entries = (entry.search_text for entry in (self.entry, self.publisher) if entry)
        return " | ".join([search_key(self.name), *entries])


def survey_lines(tables: Iterable[SurveyTable] | None = None, entries: Entries | None = None) -> list[Line]:
    """Every line of the given tables, or of all, in printed order."""
    all_tables, all_rows, all_cells = _whole_survey()
    if tables is None:
        by_id = {row["id"]: object_in(row, SurveyTable) for row in all_tables.rows_for()}
        stored = all_rows.values_for()
    else:
        by_id = {table.pk: table for table in tables}
        stored = _ROWS.filter(table__in=by_id)
    supplied: dict[int, dict[str, str]] = defaultdict(dict)
    for row_id, column, value in all_cells.values_for():
        supplied[row_id][column] = value
    rows: dict[int, list[Any]] = defaultdict(list)
    for row in stored:
        rows[row[0]].append(tuple(row[1:]))
    entries = entries or Entries()
    lines = [line for pk, table in by_id.items() for line in _table_lines(table, rows[pk], supplied, entries)]
    entries.game_ids.update(line.game_id for line in lines)
    entries.company_ids.update(line.company_id for line in lines)
    return lines


@cache
def _whole_survey() -> tuple[Statement, Statement, Statement]:
    tables = SurveyTable.objects.values(*columns_of(SurveyTable))
    return (
        Statement(tables),
        Statement(_ROWS),
        Statement(SuppliedCell.objects.values("row_id", "column", "value")),
    )


def lines_around(games: QuerySet[Game]) -> list[Line]:
    """The lines of just those tables that may hold one of these games."""
    rows = SurveyRow.objects.filter(Q(game__in=games) | Q(supplied_cells__column="name"))
    return survey_lines(SurveyTable.objects.filter(pk__in=rows.values("table")))


def company_lines() -> list[Line]:
    return survey_lines(SurveyTable.objects.filter(subject=SurveyTable.Subject.COMPANIES))


def _table_lines(
    table: SurveyTable, rows: list[Any], supplied: dict[int, dict[str, str]], entries: Entries
) -> list[Line]:
    shared = (table, table.get_absolute_url(), len(rows), entries)
    lines = [Line(*row + shared) for row in rows]
    for line, span in zip(lines, implied_spans([line.rating for line in lines]), strict=True):
        line.span = span
    if any(line.row_id in supplied for line in lines):
        _fill_in(lines, supplied)
    return lines


def _fill_in(lines: list[Line], supplied: dict[int, dict[str, str]]) -> None:
    """A cell that has since been corrected in the CSV file keeps the file's value."""
    scanned = [line.rating for line in lines]
    for line in lines:
        cells = supplied.get(line.row_id, {})
        line.supplied = tuple(column for column in line.lost if column in cells)
        for column in line.supplied:
            setattr(line, column, cells[column] if column == "name" else Decimal(cells[column]))
    named = _games_by_spelling() if any("name" in line.supplied for line in lines) else {}
    spans = narrowed_spans(scanned, [line.rating if "rating" in line.supplied else None for line in lines])
    for line, span in zip(lines, spans, strict=True):
        line.span = span
        if "name" in line.supplied:
            line.game_id = line.game_id or named.get(match_key(line.name))


def _games_by_spelling() -> dict[str, int]:
    """The games that supplied names stand for; of two with one title, the older."""
    names = SuppliedCell.objects.filter(column="name").values_list("value", flat=True)
    games = Game.objects.filter(match_key__in=[match_key(name) for name in names], invented=False)
    return dict(games.order_by("-pk").values_list("match_key", "pk"))


def mean(values: Iterable[Decimal]) -> Decimal | None:
    known = list(values)
    return (sum(known) / Decimal(len(known))).quantize(Decimal("0.01"), ROUND_HALF_UP) if known else None


def mean_rating(lines: Iterable[Line]) -> Decimal | None:
    """Lost ratings and invented entries have no rating, so they do not count."""
    return mean(line.rating for line in lines if line.rating is not None)


def rated_games(lines: Iterable[Line]) -> list[Line]:
    """Lines of the game tables that have a rating, with a game that is in two tables counted once."""
    seen: dict[object, Line] = {}
    for line in lines:
        if line.table.subject == SurveyTable.Subject.GAMES and line.rating is not None:
            seen.setdefault(line.game or line.anchor, line)
    return list(seen.values())
