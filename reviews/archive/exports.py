"""The archive's lists as rows for a spreadsheet. A lost or missing figure is an empty cell, never a 0."""

from collections.abc import Iterable, Iterator
from decimal import Decimal

from reviews.archive.survey import Line, figure
from reviews.models.archive import MagazineReview, Publisher, ReaderFigure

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
        *("issue", "title", "kind", "publisher", "designer", "year", "price", "players", "playing_time"),
        *("components", "reviewer", "featured"),
        *("model_labelled_strong_points", "model_labelled_weak_points", "model_labelled_verdict"),
    ]
    for review in reviews:
        game = review.game
        yield [
            *(review.issue, game.title, game.get_kind_display(), _text(game.publisher), game.designer),
            *(game.year, review.price, review.players, review.playing_time, review.components),
            *(_text(review.reviewer), _yes_no(review.featured)),
            *(review.strong_points, review.weak_points, review.verdict),
        ]


def guide_rows(publishers: Iterable[Publisher]) -> Rows:
    yield [
        *("publisher", "place", "founded", "owners", "designers"),
        *("lowest_price", "highest_price", "buys_designs", "note"),
    ]
    for publisher in publishers:
        if guide := getattr(publisher, "guide", None):
            yield [
                *(publisher.name, guide.place, guide.founded, guide.owners, guide.designers),
                *(guide.lowest_price, guide.highest_price, _yes_no(guide.buys_designs), guide.note),
            ]


def _text(named: object) -> str:
    return "" if named is None else str(named)


def _figure(value: Decimal | None) -> str:
    return "" if value is None else figure(value)


def _yes_no(value: bool | None) -> str:
    return "" if value is None else "yes" if value else "no"
