"""The catalogue's games, and the magazines' reviews of them, as lists."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from django.db.models import Count, QuerySet
from django.http import QueryDict
from django.utils.html import format_html
from django.utils.safestring import SafeString

from hulldown.core.text import counted
from reviews.archive import joins
from reviews.archive.listing import BY_AGE, BY_ALPHABET, BY_PLACE, Listing, ListTable, Sort, choice, column
from reviews.archive.lists import cells
from reviews.archive.standings import GameStanding, game_standings
from reviews.archive.survey import lines_around
from reviews.models.archive import Game, MagazineReview, Publisher, Reviewer
from reviews.names import match_key, search_key

FOUND_IN = {
    "survey": ("The 1979 survey", lambda found: found.line),
    "reviewed": ("A magazine review", lambda found: found.magazine_reviews),
    "both": ("Both of those", lambda found: found.line and found.magazine_reviews),
    "club": ("The club's additions", lambda found: not found.game.from_archive),
}


def game_text(game: Game) -> str:
    publisher = game.publisher.search_text if game.publisher else ""
    return f"{game.search_text} | {publisher} | {search_key(game.note)} | {search_key(game.kind_name)}"


def review_text(review: MagazineReview) -> str:
    summary = [
        review.description,
        review.strong_points,
        review.weak_points,
        review.verdict,
        review.components,
    ]
    reviewer = review.reviewer.search_text if review.reviewer else ""
    return f"{game_text(review.game)} | {reviewer} | {search_key(' '.join(summary))}"


def _offer_names(listing: Listing[Any], publishers: QuerySet[Publisher]) -> None:
    listing.offer("publisher", publishers.distinct().values_list("slug", "name"))
    listing.offer("reviewer", Reviewer.objects.values_list("slug", "name"))


class GameListing(Listing[GameStanding]):
    default_sort = "title"
    sorts = {
        "title": Sort("Title", lambda found: found.game.match_key, BY_ALPHABET),
        "year": Sort("Year", lambda found: found.game.year, BY_AGE),
        "rating": Sort("1979 rating", lambda found: found.line and found.line.rating),
        "club": Sort("Club rating", lambda found: found.club_mean),
        "reviews": Sort("Reviews", lambda found: found.reviews or None, ("fewest first", "most first")),
    }

    kind = choice("Kind", "Any kind", Game.Kind.choices)
    publisher = choice("Publisher", "Any publisher", field_name="publisher__slug")
    reviewer = choice("Reviewer", "Any or none", field_name="magazine_reviews__reviewer__slug", distinct=True)
    show = choice(
        "Found in", "Anywhere", [(key, label) for key, (label, _) in FOUND_IN.items()], method="later"
    )

    def __init__(self, query: QueryDict) -> None:
        super().__init__(query, Game.objects.select_related("publisher"))
        _offer_names(self, Publisher.objects.all())

    def make_rows(self, queryset: QuerySet[Game]) -> Iterable[GameStanding]:
        standings = game_standings(queryset, lines_around(queryset))
        return filter(FOUND_IN[show][1], standings) if (show := self.chosen("show")) else standings

    def text_of(self, row: GameStanding) -> str:
        return game_text(row.game)


class GameRows(ListTable):
    title = column("Title")
    year = column("Year", "number optional")
    rating = column("1979", "number", highest_first=True)
    club = column("Club", "number", highest_first=True)
    reviews = column("Reviews", "number", highest_first=True)

    def render_title(self, record: GameStanding) -> SafeString:
        game = record.game
        about = cells.aside(game.kind_name, game.publisher and cells.link(game.publisher))
        return format_html("{}{}{}", cells.link(game), cells.INVENTED if game.invented else "", about)

    def render_year(self, record: GameStanding) -> object:
        return record.game.year or ""

    def render_rating(self, record: GameStanding) -> SafeString:
        return cells.rating(record.line)

    def render_club(self, record: GameStanding) -> SafeString:
        if not record.club_votes:
            return cells.NOTHING
        return format_html(
            "<b>{}</b> {}", record.club_mean_text, cells.aside(counted(record.club_votes, "vote"))
        )

    def render_reviews(self, value: int) -> object:
        return value or ""


class ReviewListing(Listing[MagazineReview]):
    default_sort = "printed"
    sorts = {
        "printed": Sort("Printed order", lambda review: review.position, BY_PLACE),
        "title": Sort("Title", lambda review: review.game.match_key, BY_ALPHABET),
        "publisher": Sort(
            "Publisher", lambda r: r.game.publisher and r.game.publisher.match_key, BY_ALPHABET
        ),
        "reviewer": Sort("Reviewer", lambda r: r.reviewer and r.reviewer.match_key, BY_ALPHABET),
        "year": Sort("Year", lambda review: review.game.year, BY_AGE),
    }

    issue = choice("Issue", "Both issues", [("28", "No. 28 (1980)"), ("44", "No. 44 (1981)")])
    kind = choice("Kind", "Any kind", Game.Kind.choices, field_name="game__kind")
    publisher = choice("Publisher", "Any publisher", field_name="game__publisher__slug")
    reviewer = choice("Reviewer", "Any reviewer", field_name="reviewer__slug")

    def __init__(self, query: QueryDict) -> None:
        super().__init__(query, MagazineReview.objects.select_related("game__publisher", "reviewer"))
        _offer_names(self, Publisher.objects.filter(games__magazine_reviews__isnull=False))

    def text_of(self, row: MagazineReview) -> str:
        return review_text(row)


class Writer(NamedTuple):
    name: str
    url: str
    reviews: int
    wrote_for: str


class ReviewerListing(Listing[Writer]):
    default_sort = "-reviews"
    sorts = {
        "name": Sort("Name", lambda writer: match_key(writer.name), BY_ALPHABET),
        "wrote_for": Sort("Wrote for", lambda writer: writer.wrote_for.casefold(), BY_ALPHABET),
        "reviews": Sort("Reviews", lambda writer: writer.reviews, ("fewest first", "most first")),
    }

    def __init__(self, query: QueryDict) -> None:
        super().__init__(query, Reviewer.objects.annotate(count=Count("reviews")).order_by("match_key"))

    def make_rows(self, queryset: QuerySet[Any]) -> Iterable[Writer]:
        return [
            *(Writer(each.name, each.get_absolute_url(), each.count, "The Space Gamer") for each in queryset),
            *(Writer(*each, "The club") for each in joins.club_reviewers()),
        ]

    def text_of(self, row: Writer) -> str:
        return search_key(row.name)


class ReviewerRows(ListTable):
    name = column("Name")
    wrote_for = column("Wrote for")
    reviews = column("Reviews", "number", highest_first=True)

    def render_name(self, record: Writer) -> SafeString:
        return format_html('<a href="{}">{}</a>', record.url, record.name)
