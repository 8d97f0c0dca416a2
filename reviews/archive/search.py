"""The one search box: everything in the archive, and everything that the club has published."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from django.urls import reverse

from reviews.archive import joins
from reviews.archive.lists.games import game_text, review_text
from reviews.archive.lists.publishers import publisher_text
from reviews.archive.matching import Query
from reviews.archive.survey import Entries, Line, survey_lines
from reviews.models.archive import Game, MagazineReview, Publisher, ReaderFigure, Reviewer, SurveyTable
from reviews.models.club import ClubReview
from reviews.models.surveys import ClubSurvey
from reviews.names import match_key, search_key

HITS_SHOWN = 60


class Hit(NamedTuple):
    title: str
    detail: str
    # An address, or something that has one: most are never shown, and working one out takes time.
    target: str | Game | Publisher | Reviewer | ClubReview
    # Its own names, and all else that it can be found by.
    names: str
    text: str = ""
    anchor: str = ""

    @property
    def url(self) -> str:
        return self.target if isinstance(self.target, str) else self.target.get_absolute_url() + self.anchor


class Group(NamedTuple):
    heading: str
    hits: list[Hit]
    size: int


class Found(NamedTuple):
    groups: list[Group]
    near_words: list[str]


def search_everything(typed: str, at_most: int | None = HITS_SHOWN, by_title: bool = False) -> Found:
    """Hits under their headings, the closest first or in the alphabet's order."""
    if not typed:
        return Found([], [])
    everything = {heading: list(hits) for heading, hits in _everything().items()}
    query = Query(typed, (_all_text(hit) for hits in everything.values() for hit in hits))

    def closeness(hit: Hit) -> tuple[bool, bool]:
        return not query.is_whole_name(hit.names), query.distance(hit.names) is None

    found = {
        heading: sorted(query.among(hits, _all_text), key=closeness) for heading, hits in everything.items()
    }
    groups = []
    for heading in sorted(filter(found.get, found), key=lambda heading: closeness(found[heading][0])):
        hits = sorted(found[heading], key=lambda hit: match_key(hit.title)) if by_title else found[heading]
        groups.append(Group(heading, hits[:at_most], len(hits)))
    return Found(groups, query.near_words)


def _all_text(hit: Hit) -> str:
    return f"{hit.names} | {hit.text}"


def _everything() -> dict[str, Iterable[Hit]]:
    games = list(Game.objects.select_related("publisher"))
    publishers = list(Publisher.objects.select_related("guide"))
    return {
        "Games": (Hit(game.title, _about(game), game, game.search_text, game_text(game)) for game in games),
        "Publishers": (
            Hit(firm.name, ", ".join(firm.spellings[1:]), firm, firm.search_text, publisher_text(firm))
            for firm in publishers
        ),
        "Reviewers": (Hit(person.name, "", person, person.search_text) for person in Reviewer.objects.all()),
        "Magazine reviews": (
            Hit(r.game.title, r.verdict, r.game, r.game.search_text, review_text(r), f"#review-{r.issue}")
            for r in MagazineReview.objects.select_related("game__publisher", "reviewer")
        ),
        "The 1979 survey": _survey_hits(Entries.among(games, publishers)),
        "The club": _club_hits(),
    }


def _about(game: Game) -> str:
    kind = "Invented for the 1979 survey" if game.invented else game.kind_name
    return " · ".join(str(fact) for fact in (kind, game.publisher, game.designer, game.year) if fact)


def _survey_hits(entries: Entries) -> Iterator[Hit]:
    tables, readers = list(SurveyTable.objects.all()), reverse("archive:readers")
    for table in tables:
        yield Hit(table.title, "A table", table.get_absolute_url(), search_key(table.title))
    for line in survey_lines(tables, entries):
        detail = f"{line.table}, no. {line.rank}: {_result(line)}"
        yield Hit(line.label, detail, line.url, search_key(line.name), line.search_text)
    for figure in ReaderFigure.objects.all():
        text = search_key(f"{figure} readers demographics")
        yield Hit(figure.answer, figure.question, f"{readers}#figure-{figure.position}", "", text)


def _result(line: Line) -> str:
    if line.invented:
        return "invented, and rated by nobody"
    if line.rating is None:
        return f"rating lost ({line.rating_range})"
    mark = " (supplied)" if "rating" in line.supplied else " (repaired)" if "rating" in line.repaired else ""
    return f"rated {line.rating_text}{mark}"


def _club_hits() -> Iterator[Hit]:
    for writer in joins.club_reviewers():
        yield Hit(writer.name, "Club reviewer", writer.url, search_key(writer.name))
    for survey in ClubSurvey.objects.exclude(status=ClubSurvey.Status.DRAFT):
        yield Hit(survey.title, "Club survey", survey.get_absolute_url(), search_key(survey.title))
    for review in ClubReview.objects.published().select_related("game", "author"):
        text = f"{search_key(str(review.author))} | {review.search_text}"
        yield Hit(review.game.title, f"Club review by {review.author}", review, review.game.search_text, text)
