"""The archive's JSON routes."""

from decimal import Decimal

from django.http import HttpRequest
from ninja import Field, Router, Schema

from reviews.archive.survey import Line, survey_lines
from reviews.models.archive import MagazineReview, SurveyTable

router = Router(tags=["archive"])


class SurveyRowOut(Schema):
    rank: int
    name: str | None = Field(description="Null if the scan lost it.")
    rating: float | None = Field(description="The mean, from 1 to 9. Null if lost, or if nobody rated it.")
    never_heard_pct: float | None
    read_regularly_pct: float | None
    invented: bool = Field(description="Made up by the editor to test the voters' honesty.")
    lost: list[str] = Field(description="The keys that are null because the scan lost them.")
    repaired: list[str] = Field(description="The keys whose values were read from damaged type.")
    supplied: list[str] = Field(description="The keys whose values an admin copied from paper.")


class SurveyTableOut(Schema):
    title: str
    rows: list[SurveyRowOut]


class SurveyOut(Schema):
    tables: list[SurveyTableOut]


class ReviewOut(Schema):
    issue: int
    title: str
    publisher: str | None
    designer: str | None = Field(description="The editor of a magazine, or the author of a book.")
    reviewer: str | None
    year: int | None


class ArchiveOut(Schema):
    reviews: list[ReviewOut]


@router.get("/surveys/1979", response=SurveyOut, summary="The 1979 game survey")
def survey_1979(request: HttpRequest) -> SurveyOut:
    """Every table of the reader survey in The Space Gamer 28, in printed order."""
    tables = {table: SurveyTableOut(title=table.title, rows=[]) for table in SurveyTable.objects.all()}
    for line in survey_lines(tables):
        tables[line.table].rows.append(_row(line))
    return SurveyOut(tables=list(tables.values()))


@router.get("/reviews/archive", response=ArchiveOut, summary="The magazines' reviews")
def reviews_archive(request: HttpRequest) -> ArchiveOut:
    """Every review in The Space Gamer 28 and 44. A fact that the page does not give is null."""
    return ArchiveOut(
        reviews=[
            ReviewOut(
                issue=review.issue,
                title=review.game.title,
                publisher=review.game.publisher.name if review.game.publisher else None,
                designer=review.game.designer or None,
                reviewer=review.reviewer.name if review.reviewer else None,
                year=review.game.year,
            )
            for review in MagazineReview.objects.select_related("game__publisher", "reviewer")
        ]
    )


def _row(line: Line) -> SurveyRowOut:
    return SurveyRowOut(
        rank=line.rank,
        name=line.name or None,
        rating=_number(line.rating),
        never_heard_pct=_number(line.never_heard_pct),
        read_regularly_pct=_number(line.read_regularly_pct),
        invented=line.invented,
        lost=list(line.lost),
        repaired=list(line.repaired),
        supplied=list(line.supplied),
    )


def _number(value: Decimal | None) -> float | None:
    return None if value is None else float(value)
