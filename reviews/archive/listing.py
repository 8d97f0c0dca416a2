"""What every list shares: filters and a sort that are kept in the address, pages, and an export."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

import django_filters
import django_tables2
from django import forms
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, QueryDict
from django_tables2.data import TableListData

from hulldown.core.downloads import csv_attachment
from hulldown.core.live import LiveForm, live_page
from hulldown.core.paging import page_of
from hulldown.core.trouble import trouble
from reviews.archive.matching import Query

Row = TypeVar("Row")
Choices = Iterable[tuple[Any, str]]
NO_SUCH_CHOICE = {"invalid_choice": "The address asks for a choice that is not in this list."}
BY_ALPHABET, BY_AGE, BY_PLACE = ("A to Z", "Z to A"), ("oldest first", "newest first"), ("", "backwards")


class Sort(NamedTuple):
    label: str
    # None stands for a lost or missing value.
    value: Callable[[Any], Any]
    directions: tuple[str, str] = ("lowest first", "highest first")


def missing_last(items: Iterable[Row], value: Callable[[Row], Any], descending: bool) -> list[Row]:
    """A stable sort that puts items without a value at the end, whichever way it runs."""
    valued = [(value(item), item) for item in items]
    known = sorted((pair for pair in valued if pair[0] is not None), key=lambda p: p[0], reverse=descending)
    return [item for _, item in known] + [item for found, item in valued if found is None]


def choice(label: str, anything: str | None, choices: Choices = (), **options: Any) -> Any:
    # As a function, so that each request does not copy them item by item.
    return django_filters.ChoiceFilter(
        label=label,
        empty_label=anything,
        choices=list(choices).copy,
        error_messages=NO_SUCH_CHOICE,
        **options,
    )


class Listing(django_filters.FilterSet, Generic[Row]):  # type: ignore[misc]
    """The filters narrow a queryset, from which `make_rows` makes the rows that are searched and sorted."""

    sorts: ClassVar[dict[str, Sort]]
    default_sort = ""
    # The one control that is always in view.
    leading = "q"

    q = django_filters.CharFilter(
        label="Search this list",
        method="later",
        max_length=200,
        widget=forms.SearchInput({"placeholder": "Search this list"}),
    )
    sort = choice("Sort by", None, method="later")

    class Meta:
        form = LiveForm

    def __init__(self, query: QueryDict, queryset: QuerySet[Any]) -> None:
        super().__init__(query, queryset)
        self.filters["sort"] = self.filters.pop("sort")
        orders = [
            (sign + key, ", ".join(filter(None, (sort.label, direction))))
            for key, sort in self.sorts.items()
            for sign, direction in zip(("", "-"), sort.directions, strict=True)
        ]
        self.offer("sort", orders if self.default_sort else [("", "In the usual order"), *orders])
        self.filters["sort"].extra["initial"] = self.default_sort or None

    def make_rows(self, queryset: QuerySet[Any]) -> Iterable[Row]:
        return queryset

    def text_of(self, row: Row) -> str:
        raise NotImplementedError

    def later(self, queryset: QuerySet[Any], name: str, value: object) -> QuerySet[Any]:
        """For a filter that works on the rows, and not in the database."""
        return queryset

    def offer(self, name: str, choices: Choices) -> None:
        self.filters[name].extra["choices"] = list(choices).copy

    def chosen(self, name: str) -> str:
        self.is_valid()
        return str(self.form.cleaned_data.get(name) or "")

    @property
    def order(self) -> str:
        return self.chosen("sort") or self.default_sort

    def searched(self, rows: Iterable[Row]) -> list[Row]:
        if not self.chosen("q"):
            return list(rows)
        texts = [(row, self.text_of(row)) for row in rows]
        query = Query(self.chosen("q"), (text for _, text in texts))
        return [row for row, text in texts if query.distance(text) is not None]

    @cached_property
    def rows(self) -> list[Row]:
        rows = self.searched(self.make_rows(self.qs))
        sort = self.sorts.get(self.order.removeprefix("-"))
        return missing_last(rows, sort.value, self.order.startswith("-")) if sort else rows

    @property
    def leading_field(self) -> forms.BoundField:
        field: forms.BoundField = self.form[self.leading]
        return field

    @property
    def folded_fields(self) -> list[forms.BoundField]:
        return [field for field in self.form if field.name != self.leading]

    @property
    def is_narrowed(self) -> bool:
        """Whether a folded filter is at work, so that it has to be in view."""
        return any(field.value() for field in self.folded_fields if field.name != "sort")


class _InOrder(TableListData):  # type: ignore[misc]
    def order_by(self, aliases: object) -> None:
        """The listing has sorted the rows, with lost values last."""


def _aria_sort(bound_column: Any) -> str | None:
    if not bound_column.is_ordered:
        return None
    return "descending" if bound_column.order_by_alias.is_descending else "ascending"


def column(heading: str, classes: str = "", *, highest_first: bool = False, **options: Any) -> Any:
    """Its cells come from the table's `render_` method, and its name is that of its sort."""
    attrs = {"th": {"class": classes, "aria-sort": _aria_sort}, "td": {"class": classes}}
    return django_tables2.Column(
        heading, empty_values=(), attrs=attrs, initial_sort_descending=highest_first, **options
    )


class ListTable(django_tables2.Table):  # type: ignore[misc]
    """Drawn by reviews/archive/_rows.html."""

    def __init__(self, rows: Sequence[Any], order: str, **options: Any) -> None:
        super().__init__(_InOrder(rows), order_by=order, **options)


def list_page(
    request: HttpRequest,
    listing: Listing[Row],
    template: str,
    extras: Callable[[Sequence[Row]], Mapping[str, Any]] = lambda shown: {},
    *,
    per_page: int = 50,
    **page_context: Any,
) -> HttpResponse:
    """The template extends reviews/list.html. `extras` adds to its result's context, given a page's rows."""

    def work_out() -> dict[str, Any]:
        page = page_of(request, listing.rows, per_page)
        return {"listing": listing, "page": page, **page_context, **extras(page.object_list)}  # type: ignore[arg-type]

    return live_page(request, listing.form, template, work_out, listing=listing, **page_context)


def list_export(
    request: HttpRequest,
    listing: Listing[Row],
    cells: Callable[[list[Row]], Iterable[Iterable[object]]],
    name: str,
) -> HttpResponse:
    """Every page of the list, in the order on show."""
    if not listing.is_valid():
        return trouble(request, 400, "Nothing was exported", "The address has a filter that this list lacks.")
    return csv_attachment(cells(listing.rows), f"{name}.csv")
