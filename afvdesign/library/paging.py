"""One page of the list in two queries, at much the same cost however large the library is."""

from math import ceil
from typing import Any, NamedTuple

from django.db.models import Aggregate, Count, TextField

from afvdesign.library.filters import Query
from afvdesign.models import Vehicle, Viewer

PAGE_SIZE = 24
# With no more matches than this, looking for them again in order would read most of the library.
FEW = 100
_COLUMNS = (
    *("id", "name", "tech_level", "tons", "suspension", "weapon", "cost", "front_armor", "legal"),
    *("visibility", "tag_text", "owner__username"),
)


class CommaList(Aggregate):
    template = "GROUP_CONCAT(%(expressions)s)"
    output_field = TextField()

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        return self.as_sql(compiler, connection, template="STRING_AGG(%(expressions)s::text, ',')")


class Page(NamedTuple):
    rows: list[tuple[Any, ...]]
    number: int
    pages: int
    matches: int


def page_of(query: Query, viewer: Viewer) -> Page:
    """The page that the query asks for, or the last one if there are fewer."""
    matches = query.matches(viewer)
    found = matches.aggregate(count=Count("*"), ids=CommaList("id"))
    if 0 < found["count"] <= FEW:
        matches = Vehicle.objects.filter(pk__in=found["ids"].split(","))
    pages = max(1, ceil(found["count"] / PAGE_SIZE))
    number = min(query.page, pages)
    start = (number - 1) * PAGE_SIZE
    # The page is picked first, so that only its own drawings are read.
    on_page = matches.order_by(*query.ordering).values("pk")[start : min(start + PAGE_SIZE, found["count"])]
    columns = _COLUMNS if query.as_table else (*_COLUMNS, "card__drawing")
    rows = Vehicle.objects.filter(pk__in=on_page).order_by(*query.ordering).values_list(*columns)
    return Page(list(rows), number, pages, found["count"])
