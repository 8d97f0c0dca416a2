"""The home page's queries take ten times longer to turn into SQL than to answer, so that is done once.

Built afresh each time, the page takes three times as long, and misses its target.
"""

from collections.abc import Callable
from typing import Any, Generic, TypeVar, cast

from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import EmptyResultSet
from django.db import DEFAULT_DB_ALIAS, connection
from django.db.models import QuerySet

from hulldown.core.models import Member

Row = dict[str, Any]
Asker = TypeVar("Asker", bound=Member | AnonymousUser)
# Stands for the member's id among a statement's parameters. No rule has such a number of its own.
_SOMEBODY = -1_234_567


class _Statement:
    def __init__(self, rows: QuerySet[Any, Row]) -> None:
        self.compiler = rows.query.get_compiler(DEFAULT_DB_ALIAS)
        self.sql, self.parameters = self.compiler.as_sql()
        self.names = [alias for _, _, alias in self.compiler.select]
        self.converters = self.compiler.get_converters([column for column, _, _ in self.compiler.select])

    def rows_for(self, member_id: int | None) -> list[Row]:
        with connection.cursor() as cursor:
            cursor.execute(self.sql, [member_id if each == _SOMEBODY else each for each in self.parameters])
            rows = self.compiler.apply_converters(cursor.fetchall(), self.converters)
        return [dict(zip(self.names, row, strict=True)) for row in rows]


class Question(Generic[Asker]):
    """A `values` queryset that depends only on the asker's id, and on whether they are a member or an admin.

    It must not read the clock. No answer is kept.
    """

    def __init__(self, build: Callable[[Asker], QuerySet[Any, Row]]) -> None:
        self.build = build
        self._statements: dict[tuple[bool, bool], _Statement | None] = {}

    def __call__(self, asker: Asker) -> list[Row]:
        is_member, is_admin = isinstance(asker, Member), isinstance(asker, Member) and asker.is_admin
        if (is_member, is_admin) not in self._statements:
            anybody = cast(Asker, Member(pk=_SOMEBODY, is_admin=is_admin)) if is_member else asker
            self._statements[is_member, is_admin] = self._compiled(anybody)
        statement = self._statements[is_member, is_admin]
        return statement.rows_for(asker.pk) if statement else []

    def _compiled(self, asker: Asker) -> _Statement | None:
        try:
            return _Statement(self.build(asker))
        except EmptyResultSet:
            return None
