"""The results of a closed survey or, without one, of everything imported."""

from collections.abc import Iterable, Iterator
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from hulldown.core.access import browsing
from reviews.archive.listing import BY_ALPHABET, Listing, Sort, choice, list_export, list_page
from reviews.archive.lists.changes import Comparison, ComparisonListing
from reviews.archive.lists.exports import comparison_rows
from reviews.models.results import Result
from reviews.models.surveys import ClubSurvey
from reviews.names import match_key, search_key
from reviews.results import drawings
from reviews.results.rows import PAGE_SIZE, ResultRow, results_url, rows_of
from reviews.results.tally import ENOUGH_RATINGS, MIDDLE, MIDDLING_VOTES, figure
from reviews.surveys.comparisons import beside_1979, compare
from reviews.surveys.views import visible_survey

RULE = {"middle": MIDDLE, "votes": MIDDLING_VOTES, "enough": ENOUGH_RATINGS}


class ResultListing(Listing[ResultRow]):
    sorts = {
        "title": Sort("Title", lambda row: match_key(row.title), BY_ALPHABET),
        "score": Sort("Score", lambda row: row.score),
        "mean": Sort("Mean", lambda row: row.mean),
        "ratings": Sort("Ratings", lambda row: row.ratings, ("fewest first", "most first")),
        "spread": Sort("Spread", lambda row: row.spread, ("most agreed first", "most disputed first")),
        "never_heard": Sort("Never heard of it", lambda row: row.never_heard_share or row.never_heard),
    }

    section = choice("Section", "All sections", method="later")

    def __init__(self, query: QueryDict, rows: list[ResultRow]) -> None:
        super().__init__(query, Result.objects.none())
        self.herrings = [row for row in rows if row.red_herring]
        self._ranked = [row for row in rows if not row.red_herring]
        sections = list(dict.fromkeys(row.section for row in self._ranked))
        if len(sections) > 1:
            self.offer("section", zip(sections, sections, strict=True))
            self.leading = "section"
        else:
            del self.filters["section"]

    def make_rows(self, queryset: QuerySet[Result]) -> Iterable[ResultRow]:
        section = self.chosen("section")
        return [row for row in self._ranked if not section or row.section == section]

    def text_of(self, row: ResultRow) -> str:
        return search_key(row.title)


class ThenAndNowListing(ComparisonListing):
    def __init__(self, query: QueryDict, rows: list[ResultRow]) -> None:
        super().__init__(query, Result.objects.none())
        self._results = rows

    def make_rows(self, queryset: QuerySet[Result]) -> Iterable[Comparison]:
        return [compare(now, then) for now, then in beside_1979(self._results)]


def _not_counted(survey: ClubSurvey | None) -> bool:
    """Running totals would show how whoever voted last had voted, so there are none, even for admins."""
    return survey is not None and survey.status != ClubSurvey.Status.CLOSED


def _heading(survey: ClubSurvey | None) -> dict[str, Any]:
    title = survey.title if survey else "Imported ratings"
    return {
        "survey": survey,
        "title": title,
        "home": results_url(survey.pk if survey else None),
        "axis": drawings.axis(),
    }


@browsing
@require_safe
def results(request: HttpRequest, pk: int | None = None, as_csv: bool = False) -> HttpResponse:
    survey = None if pk is None else visible_survey(request, pk)
    if survey and _not_counted(survey):
        return redirect(survey)
    found, heading = rows_of(pk), _heading(survey)
    listing = ResultListing(request.GET, found)
    herrings = listing.herrings
    if as_csv:
        planted = [] if listing.chosen("q") or listing.chosen("section") else herrings
        return list_export(request, listing, lambda rows: _cells(rows, planted, found), heading["title"])
    template = "reviews/surveys/results.html"
    return list_page(request, listing, template, per_page=PAGE_SIZE, herrings=herrings, rule=RULE, **heading)


@browsing
@require_safe
def then_and_now(request: HttpRequest, pk: int | None = None, as_csv: bool = False) -> HttpResponse:
    survey = None if pk is None else visible_survey(request, pk)
    if survey and _not_counted(survey):
        return redirect(survey)
    listing, heading = ThenAndNowListing(request.GET, rows_of(pk)), _heading(survey)
    if as_csv:
        return list_export(request, listing, comparison_rows, f"{heading['title']} and 1979")
    return list_page(request, listing, "reviews/surveys/then_and_now.html", **heading)


def _cells(
    rows: list[ResultRow], herrings: list[ResultRow], found: list[ResultRow]
) -> Iterator[list[object]]:
    in_1979 = {now.position: then for now, then in reversed(beside_1979(found))}
    yield [
        *("section", "rank", "title", "score", "mean", "ratings", "spread"),
        *(f"gave_{rating}" for rating in range(1, 10)),
        *("not_played", "never_heard", "never_heard_pct", "red_herring", "rating_1979"),
    ]
    for row in rows + herrings:
        then, share = in_1979.get(row.position), row.never_heard_share
        yield [
            *(row.section, row.rank, row.title, figure(row.score, 2), figure(row.mean, 2), row.ratings),
            figure(row.spread, 2),
            *row.histogram.split(),
            *(row.not_played, row.never_heard, figure(None if share is None else float(100 * share))),
            "yes" if row.red_herring else "",
            (then.rating_text or "lost") if then else "",
        ]
