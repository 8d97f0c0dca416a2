"""The archive's lists as rows for a spreadsheet. A lost or missing figure is an empty cell, never a 0."""

from collections.abc import Iterable, Iterator
from decimal import Decimal

from reviews.archive.lists.changes import Comparison
from reviews.archive.lists.games import Writer
from reviews.archive.standings import GameStanding, PublisherStanding
from reviews.archive.survey import Line, figure
from reviews.models.archive import GuideEntry, MagazineReview, ReaderFigure
from reviews.results import tally

Rows = Iterator[Iterable[object]]


def survey_rows(lines: Iterable[Line]) -> Rows:
    yield [
        *("table", "rank", "name", "publisher", "rating", "implied_low", "implied_high"),
        *("never_heard_pct", "read_regularly_pct", "invented", "lost", "repaired", "supplied", "note"),
    ]
    for line in lines:
        places = line.table.decimals
        bounds = [figure(bound, places) if line.rating_range else "" for bound in line.span]
        yield [
            *(line.table.title, line.rank, line.name, _text(line.publisher), line.rating_text, *bounds),
            *(_figure(line.never_heard_pct), _figure(line.read_regularly_pct), _yes_no(line.invented)),
            *(" ".join(line.lost), " ".join(line.repaired), " ".join(line.supplied), line.note),
        ]


def reader_rows(figures: Iterable[ReaderFigure]) -> Rows:
    yield ["question", "answer", "value", "unit"]
    for found in figures:
        yield [found.question, found.answer, f"{found.value.normalize():f}", found.unit]


def review_rows(reviews: Iterable[MagazineReview]) -> Rows:
    yield [
        *(
            "issue",
            "page",
            "title",
            "kind",
            "publisher",
            "designer",
            "year",
            "price",
            "players",
            "playing_time",
        ),
        *("components", "reviewer", "featured", "model_labelled_description"),
        *("model_labelled_strong_points", "model_labelled_weak_points", "model_labelled_verdict"),
    ]
    for review in reviews:
        game = review.game
        yield [
            *(
                review.issue,
                review.page,
                game.title,
                game.kind_name,
                _text(game.publisher),
                game.designer,
            ),
            *(game.year, review.price, review.players, review.playing_time, review.components),
            *(_text(review.reviewer), _yes_no(review.featured), review.description),
            *(review.strong_points, review.weak_points, review.verdict),
        ]


def game_rows(standings: Iterable[GameStanding]) -> Rows:
    yield [
        *("title", "kind", "publisher", "designer", "year", "rating_1979"),
        *("club_mean", "club_ratings", "magazine_reviews", "club_reviews"),
    ]
    for found in standings:
        game = found.game
        yield [
            *(game.title, game.kind_name, _text(game.publisher), game.designer, game.year),
            *(_rating(found.line), tally.figure(found.club_mean, 2), found.club_votes),
            *(found.magazine_reviews, found.club_reviews),
        ]


def reviewer_rows(writers: Iterable[Writer]) -> Rows:
    yield ["name", "wrote_for", "reviews"]
    for writer in writers:
        yield [writer.name, writer.wrote_for, writer.reviews]


def publisher_rows(standings: Iterable[PublisherStanding]) -> Rows:
    yield [
        *("publisher", "place", "founded", "owners", "designers"),
        *("lowest_price", "highest_price", "buys_designs", "note", "rating_1979"),
    ]
    for found in standings:
        guide = found.guide or GuideEntry()
        yield [
            *(found.publisher.name, guide.place, guide.founded, guide.owners, guide.designers),
            *(guide.lowest_price, guide.highest_price, _yes_no(guide.buys_designs), guide.note),
            _rating(found.line),
        ]


def compared_rows(standings: Iterable[PublisherStanding]) -> Rows:
    yield ["publisher", "games_rated", "ratings_lost", "mean_of_games", "company_rating"]
    for found in standings:
        yield [found.publisher.name, len(found.rated), found.lost_count, found.mean, _rating(found.line)]


def comparison_rows(pairs: Iterable[Comparison]) -> Rows:
    yield ["title", "table_1979", "rating_1979", "club_mean", "club_ratings", "change"]
    for pair in pairs:
        yield [
            pair.title,
            pair.then.table.title,
            _rating(pair.then),
            pair.mean_text,
            pair.ratings,
            pair.change,
        ]


def _rating(line: Line | None) -> str:
    return line.rating_text if line else ""


def _text(named: object) -> str:
    return "" if named is None else str(named)


def _figure(value: Decimal | None) -> str:
    return "" if value is None else figure(value)


def _yes_no(value: bool | None) -> str:
    return "" if value is None else "yes" if value else "no"
