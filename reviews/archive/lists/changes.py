"""The club's ratings beside the magazine's of 1979, as a list."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from django.db.models import QuerySet
from django.http import QueryDict
from msgspec import Struct

from hulldown.core.formats import format_percent
from hulldown.core.text import counted
from reviews.archive import joins
from reviews.archive.listing import BY_ALPHABET, Listing, Sort
from reviews.archive.survey import Line, survey_lines
from reviews.models.archive import SurveyTable
from reviews.names import match_key, search_key
from reviews.results import drawings
from reviews.results.tally import ENOUGH_RATINGS, figure


class Comparison(Struct, frozen=True):
    then: Line
    title: str
    # Where the club's figure comes from.
    url: str
    mean: float | None
    ratings: int
    never_heard: Fraction | None = None

    @property
    def mean_text(self) -> str:
        return figure(self.mean)

    @property
    def few(self) -> bool:
        return 0 < self.ratings < ENOUGH_RATINGS

    @property
    def facts(self) -> str:
        facts = [counted(self.ratings, "club rating")]
        if self.then.rating is None:
            facts.append(f"rating lost, between its neighbors: {self.then.rating_range}")
        elif "rating" in self.then.supplied:
            facts.append("rating supplied from paper")
        elif "rating" in self.then.repaired:
            facts.append("rating repaired")
        if (then := self.then.never_heard_pct) is not None and (now := self.never_heard) is not None:
            facts.append(f"never heard of it: {then.normalize():f}% then, {format_percent(now)} now")
        return " · ".join(facts)

    @property
    def place(self) -> str:
        return f"{self.then.table.title}, no. {self.then.rank}"

    @property
    def change(self) -> float | None:
        """Between the figures as shown, so that the three add up. None if either is missing."""
        if self.mean is None or self.then.rating is None:
            return None
        return round(float(self.mean_text) - float(self.then.rating), 2)

    @property
    def change_text(self) -> str:
        if (change := self.change) is None:
            return ""
        return f"{change:+.2f}".removesuffix("0").replace("-", "−") if change else "same"

    @property
    def drawing(self) -> str:
        if self.mean is None or self.then.rating is None:
            return ""
        return drawings.then_and_now(float(self.then.rating), self.mean)


def club_comparisons(lines: Iterable[Line]) -> list[Comparison]:
    """Each game that both rated, over all the club's surveys and imports. The widest sure gaps come first."""
    ratings = joins.club_ratings()
    first_lines = {line.game: line for line in reversed(list(lines)) if line.game and line.game.pk in ratings}
    pairs = [
        Comparison(line, game.title, game.get_absolute_url(), *ratings[game.pk])
        for game, line in first_lines.items()
    ]
    return sorted(pairs, key=lambda pair: (pair.change is None, pair.few, -abs(pair.change or 0), pair.title))


class ComparisonListing(Listing[Comparison]):
    leading = "sort"
    sorts = {
        "title": Sort("Title", lambda pair: match_key(pair.title), BY_ALPHABET),
        "change": Sort("Change", lambda pair: pair.change, ("biggest fall first", "biggest rise first")),
        "then": Sort("1979 rating", lambda pair: pair.then.rating),
        "now": Sort("Club rating", lambda pair: pair.mean),
    }

    def text_of(self, row: Comparison) -> str:
        return f"{search_key(row.title)} | {row.then.search_text}"


class ClubListing(ComparisonListing):
    def __init__(self, query: QueryDict) -> None:
        super().__init__(query, SurveyTable.objects.none())
        self.pairs = club_comparisons(survey_lines())

    def make_rows(self, queryset: QuerySet[Any]) -> Iterable[Comparison]:
        return self.pairs
