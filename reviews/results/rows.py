"""Stored results as the charts draw them."""

from __future__ import annotations

from fractions import Fraction
from functools import cache

from django.db.models import QuerySet
from msgspec import Struct

from hulldown.core.addresses import address_of
from hulldown.core.formats import format_percent
from hulldown.core.questions import Statement
from reviews.models.results import Result
from reviews.results import drawings
from reviews.results.tally import ENOUGH_RATINGS, figure

PAGE_SIZE = 50
_COLUMNS = (
    *("survey", "position", "section", "title", "game__slug"),
    *("rank", "count", "mean", "spread", "score", "histogram", "not_played", "never_heard"),
    *("game", "row_1979", "red_herring"),
)


class ResultRow(Struct, frozen=True):
    survey_id: int | None
    position: int
    section: str
    title: str
    slug: str | None
    rank: int | None
    ratings: int
    mean: float | None
    spread: float | None
    score: float | None
    histogram: str
    not_played: int
    never_heard: int
    game_id: int | None
    row_1979_id: int | None
    red_herring: bool

    @property
    def game_url(self) -> str:
        return address_of("archive:game", self.slug) if self.slug else ""

    @property
    def home(self) -> str:
        """This row, on its page of the results."""
        base = results_url(self.survey_id)
        return f"{base}?page={self.position // PAGE_SIZE + 1}#row-{self.position}"

    @property
    def few(self) -> bool:
        return 0 < self.ratings < ENOUGH_RATINGS

    @property
    def never_heard_share(self) -> Fraction | None:
        """Of those who answered this line at all. Files seldom ask, so imports have no share."""
        answers = self.ratings + self.not_played + self.never_heard
        return Fraction(self.never_heard, answers) if answers and self.survey_id else None

    @property
    def mean_text(self) -> str:
        return figure(self.mean)

    @property
    def score_text(self) -> str:
        return figure(self.score, 2)

    @property
    def facts(self) -> str:
        facts = [f"{self.ratings:,} rating{'' if self.ratings == 1 else 's'}"]
        if self.spread is not None:
            facts.append(f"spread {figure(self.spread)}")
        if self.not_played:
            facts.append(f"{self.not_played:,} not played")
        if (share := self.never_heard_share) is not None:
            facts.append(f"{format_percent(share)} never heard of it")
        elif self.never_heard:
            facts.append(f"{self.never_heard:,} never heard of it")
        return " · ".join(facts)

    @property
    def drawing(self) -> str:
        return drawings.mean_and_spread(self.mean or 1, self.spread or 0)

    @property
    def histogram_drawing(self) -> str:
        return drawings.histogram(list(map(int, self.histogram.split())))


def results_url(survey_id: int | None) -> str:
    return address_of("club_reviews:results", survey_id) if survey_id else address_of("club_reviews:imported")


def result_rows(results: QuerySet[Result]) -> list[ResultRow]:
    return [ResultRow(*row) for row in results.values_list(*_COLUMNS)]


def rows_of(survey_id: int | None) -> list[ResultRow]:
    """All of a survey's, or with None all that were imported."""
    if survey_id is None:
        return result_rows(Result.objects.filter(survey=None))
    return [ResultRow(*row) for row in _of_a_survey().values_for(survey_id)]


@cache
def _of_a_survey() -> Statement:
    return Statement(Result.objects.filter(survey=-1).values(*_COLUMNS), blank=-1)
