"""Lists that sort by their column headings, with the choice kept in the query string."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from django.http import QueryDict

T = TypeVar("T")


@dataclass(frozen=True)
class Column(Generic[T]):
    key: str
    label: str
    # None stands for a lost or missing value.
    value: Callable[[T], Any]
    highest_first: bool = False


@dataclass(frozen=True)
class Heading:
    key: str
    label: str
    url: str
    # The value of aria-sort, or empty if the list is not sorted by this column.
    direction: str


@dataclass(frozen=True)
class Listing(Generic[T]):
    items: list[T]
    headings: dict[str, Heading]
    sort: str


def sorted_listing(items: Iterable[T], columns: Sequence[Column[T]], query: QueryDict) -> Listing[T]:
    """Sort by `?sort=key` or `?sort=-key`; an unknown key leaves the order as given."""
    sort = query.get("sort", "")
    descending = sort.startswith("-")
    chosen = next((column for column in columns if column.key == sort.removeprefix("-")), None)
    headings = {}
    for column in columns:
        following = query.copy()
        following.pop("page", None)
        goes_down = not descending if column is chosen else column.highest_first
        following["sort"] = f"-{column.key}" if goes_down else column.key
        direction = ("descending" if descending else "ascending") if column is chosen else ""
        headings[column.key] = Heading(column.key, column.label, f"?{following.urlencode()}", direction)
    if chosen is None:
        return Listing(list(items), headings, "")
    return Listing(missing_last(items, chosen.value, descending), headings, sort)


def missing_last(items: Iterable[T], value: Callable[[T], Any], descending: bool) -> list[T]:
    """A stable sort that puts items without a value at the end, whichever way it runs."""
    valued = [(value(item), item) for item in items]
    known = sorted((pair for pair in valued if pair[0] is not None), key=lambda p: p[0], reverse=descending)
    return [item for _, item in known] + [item for found, item in valued if found is None]
