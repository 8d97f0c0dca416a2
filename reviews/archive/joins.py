"""What the archive's game, publisher and search pages show of the club's reviews and ratings."""

from __future__ import annotations

from typing import Any, NamedTuple

from django.contrib.auth.models import AnonymousUser
from django.db.models import Count, F, FloatField, Sum
from django.urls import reverse
from msgspec.structs import replace

from hulldown.core.models import Member
from reviews.models.archive import Game, Publisher
from reviews.models.club import ClubReview
from reviews.models.results import Result
from reviews.models.surveys import ClubSurvey
from reviews.results import drawings
from reviews.results.rows import ResultRow, result_rows
from reviews.results.tally import figure

User = Member | AnonymousUser


class ClubRating(NamedTuple):
    mean: float
    count: int  # type: ignore[assignment]  # It shadows tuple.count, which nothing needs.


class ClubReviewer(NamedTuple):
    name: str
    url: str
    count: int  # type: ignore[assignment]


def club_ratings(**filters: Any) -> dict[int, ClubRating]:
    """Each game's mean on 1-9, over every closed survey and all imported ratings."""
    totals = (
        Result.objects.filter(game__isnull=False, count__gt=0, **filters)
        .order_by()
        .values_list("game")
        .annotate(total=Sum(F("mean") * F("count"), output_field=FloatField()), ratings=Sum("count"))
    )
    return {game_id: ClubRating(total / count, count) for game_id, total, count in totals}


def review_counts() -> dict[int, int]:
    return dict(ClubReview.objects.published().order_by().values_list("game").annotate(Count("pk")))


def club_reviewers() -> list[ClubReviewer]:
    writers = (
        ClubReview.objects.published()
        .order_by("author__name_key")
        .values_list("author", "author__username")
        .annotate(Count("pk"))
    )
    return [
        ClubReviewer(name, reverse("club_reviews:reviewer", args=[pk]), count) for pk, name, count in writers
    ]


def may_edit_game(game: Game, user: User) -> bool:
    return (
        isinstance(user, Member) and not game.from_archive and (user.is_admin or game.added_by_id == user.pk)
    )


def may_edit_publisher(publisher: Publisher, user: User) -> bool:
    """One that the club added, by an admin or by whoever added all its games."""
    if not isinstance(user, Member) or publisher.from_archive:
        return False
    return user.is_admin or not publisher.games.exclude(added_by=user).exists()


def game_context(game: Game, user: User) -> dict[str, Any]:
    rating = club_ratings(game=game).get(game.pk)
    return {
        "club_reviews": game.club_reviews.readable_by(user).select_related("author", "game"),
        "club_results": _by_source(Result.objects.filter(game=game)),
        "axis": drawings.axis(),
        "club_rating": rating,
        "club_mean": figure(rating.mean) if rating else "",
        "club_may_edit": may_edit_game(game, user),
    }


def publisher_context(publisher: Publisher, user: User) -> dict[str, Any]:
    reviews = ClubReview.objects.published().filter(game__publisher=publisher)
    return {
        "club_reviews": reviews.select_related("author", "game"),
        "axis": drawings.axis(),
        "club_may_edit": may_edit_publisher(publisher, user),
        "club_results": _by_source(Result.objects.filter(row_1979__company=publisher, red_herring=False)),
    }


def _by_source(results: Any) -> list[ResultRow]:
    """One subject's results, each named after the survey that it is from."""
    rows = result_rows(results.order_by(F("survey").desc(nulls_last=True)))
    titles = dict(
        ClubSurvey.objects.filter(pk__in=[row.survey_id or 0 for row in rows]).values_list("pk", "title")
    )
    return [replace(row, title=titles.get(row.survey_id or 0, "Imported ratings")) for row in rows]
