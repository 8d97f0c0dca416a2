"""Small queries that are asked again and again, turned into SQL once. No answer is kept.

Django takes ten times longer to write such a query than the database takes to answer it.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, TypeVar, cast

from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import EmptyResultSet
from django.db import DEFAULT_DB_ALIAS, connection
from django.db.models import Model, QuerySet

from hulldown.core.models import Member

Row = dict[str, Any]
Asker = TypeVar("Asker", bound=Member | AnonymousUser)
Stored = TypeVar("Stored", bound=Model)
# Stands for the member's id among a statement's parameters. No rule has such a number of its own.
_SOMEBODY = -1_234_567


class Statement:
    """A `values` queryset in which `blank` stands for a value given later. It must not read the clock."""

    def __init__(self, rows: QuerySet[Any, Any], blank: int | str | None = None) -> None:
        self.blank, self.compiler = blank, rows.query.get_compiler(DEFAULT_DB_ALIAS)
        self.sql, self.parameters = self.compiler.as_sql()
        self.names = [alias for _, _, alias in self.compiler.select]
        self.converters = self.compiler.get_converters([column for column, _, _ in self.compiler.select])

    def values_for(self, value: int | str | None = None) -> Iterable[Sequence[Any]]:
        with connection.cursor() as cursor:
            cursor.execute(self.sql, [value if each == self.blank else each for each in self.parameters])
            rows: Iterable[Sequence[Any]] = cursor.fetchall()
        return self.compiler.apply_converters(rows, self.converters) if self.converters else rows

    def rows_for(self, value: int | str | None = None) -> list[Row]:
        return [dict(zip(self.names, row, strict=True)) for row in self.values_for(value)]


class Question(Generic[Asker]):
    """A statement that depends only on the asker's id, and on whether they are a member or an admin."""

    def __init__(self, build: Callable[[Asker], QuerySet[Any, Any]]) -> None:
        self.build = build
        self._statements: dict[tuple[bool, bool], Statement | None] = {}

    def __call__(self, asker: Asker) -> list[Row]:
        is_member, is_admin = isinstance(asker, Member), isinstance(asker, Member) and asker.is_admin
        if (is_member, is_admin) not in self._statements:
            anybody = cast(Asker, Member(pk=_SOMEBODY, is_admin=is_admin)) if is_member else asker
            self._statements[is_member, is_admin] = self._compiled(anybody)
        statement = self._statements[is_member, is_admin]
        return statement.rows_for(asker.pk) if statement else []

    def _compiled(self, asker: Asker) -> Statement | None:
        try:
            return Statement(self.build(asker), _SOMEBODY)
        except EmptyResultSet:
            return None


def columns_of(model: type[Model], path: str = "") -> list[str]:
    """What to ask `values` for, to have a whole object. `path` leads to a related one, such as "battle__"."""
    return [path + field.attname for field in model._meta.concrete_fields]


def object_in(row: Row, model: type[Stored], path: str = "") -> Stored:
    names = columns_of(model)
    return model.from_db(DEFAULT_DB_ALIAS, names, [row[path + name] for name in names])
