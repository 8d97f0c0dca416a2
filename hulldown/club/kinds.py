"""The kinds of news. None is stored: each is whatever its own access rule lets the viewer see just now."""

from collections.abc import Callable
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce, JSONObject
from django.utils import timezone
from markupsafe import Markup

from afvdesign.models import Revision, Vehicle, Viewer
from afvdesign.models.library import SHARED
from afvdesign.rules.charts.figures import marked_with
from combat.comments.subjects import comments_in_the_news
from combat.engine.scenarios import READY
from combat.models.comments import Comment
from combat.models.records import BattleResult
from combat.records.titles import battle_title
from hulldown.club import pictures
from hulldown.core.addresses import address_of
from hulldown.core.formats import format_credits
from hulldown.core.models import Member
from hulldown.core.questions import Row
from hulldown.core.text import counted
from reviews.models.club import ClubReview
from reviews.models.results import Result
from reviews.models.surveys import ClubSurvey

# Words and members, which read as one phrase.
Credit = tuple[str | Member | None, ...]

_WORDS_QUOTED = 18
_IN_A_BATTLE = ("battle__player_a", "battle__player_b", "battle__referee")


class Card(NamedTuple):
    kind: str
    pk: int
    when: datetime
    title: str
    address: str
    picture: str = ""
    # A member's own words, in place of a picture.
    quote: str = ""
    line: str = ""
    credit: Credit = ()

    @property
    def day(self) -> str:
        day, today = timezone.localdate(self.when), timezone.localdate()
        if recent := {0: "Today", 1: "Yesterday"}.get((today - day).days):
            return recent
        return f"{day.day} {day:%b}" + f" {day.year}" * (day.year != today.year)


class Kind(NamedTuple):
    label: str
    # What the viewer may see, each with its `when`.
    visible_to: Callable[[Viewer], QuerySet[Any]]
    # What is this member's doing.
    by: Callable[[Member], Q]
    # Plain columns, which are much quicker to fetch than whole objects.
    columns: tuple[str, ...]
    card: Callable[[Row], Card]
    # Further columns, worked out by the same query.
    expressions: Callable[[], dict[str, Any]] = dict

    def rows(self, things: QuerySet[Any]) -> QuerySet[Any, Row]:
        return things.values("pk", "when", *self.columns, **self.expressions())


def _member(row: Row, column: str) -> Member | None:
    """Enough of them for a link."""
    return Member(pk=row[column], username=row[f"{column}__username"]) if row[column] else None


def _named(*columns: str) -> tuple[str, ...]:
    return (*columns, *(f"{column}__username" for column in columns))


def _opening(text: str) -> str:
    words = text.split()
    opening = " ".join(words[:_WORDS_QUOTED])[:200]
    return opening if opening == " ".join(words) else f"{opening}…"


def _designs(viewer: Viewer) -> QuerySet[Vehicle]:
    shared = Vehicle.objects.visible_to(viewer).filter(visibility__in=SHARED, owner__isnull=False)
    return shared.annotate(when=F("updated"))


def _design_card(row: Row) -> Card:
    cost = marked_with(format_credits(row["cost"]), row["rule_set"])
    return Card(
        "design",
        row["pk"],
        row["when"],
        row["name"],
        address_of("library:vehicle", row["pk"]),
        pictures.vehicle(row["design"]),
        line=f"TL{row['tech_level']} · {row['tons']} t · {cost}",
        credit=("By", _member(row, "owner")),
    )


def _latest_design() -> Subquery:
    latest = Revision.objects.filter(vehicle=OuterRef("pk"), number=OuterRef("version"))
    return Subquery(latest.order_by().values("design_json"))


def _battles(viewer: Viewer) -> QuerySet[BattleResult]:
    return BattleResult.objects.open_to(viewer).annotate(when=F("ended"))


def _battle_card(row: Row) -> Card:
    return Card(
        "battle",
        row["pk"],
        row["when"],
        row["battle_title"],
        address_of("battles:report", row["pk"]),
        # The server's own drawing, with nobody's words in it.
        Markup(row["picture"]),
        line=row["battle__standing"],
        credit=_who_fought(row),
    )


def _who_fought(row: Row) -> Credit:
    a, b, referee = (_member(row, column) for column in _IN_A_BATTLE)
    if not (a or b):
        return ("Refereed by", referee) if referee else ()
    computer = f"the computer ({row['level']})" if row["level"] else "the computer"
    nobody = computer if row["battle__solo"] else "another player"
    first, second = (b, a) if row["winner"] == "b" or not (row["winner"] or a) else (a, b)
    return first or nobody.capitalize(), "beat" if row["winner"] else "drew with", second or nobody


def _took_part(member: Member) -> Q:
    return Q(battle__player_a=member) | Q(battle__player_b=member) | Q(battle__referee=member)


def _reviews(viewer: Viewer) -> QuerySet[ClubReview]:
    return ClubReview.objects.published().annotate(when=F("published_at"))


def _review_card(row: Row) -> Card:
    return Card(
        "review",
        row["pk"],
        row["when"],
        row["game__title"],
        address_of("club_reviews:review", row["pk"]),
        pictures.game(row["game"]),
        line=row["summation"] and f"“{_opening(row['summation'])}”",
        credit=("By", _member(row, "author")),
    )


def _surveys(viewer: Viewer) -> QuerySet[ClubSurvey]:
    """A draft has neither date."""
    return ClubSurvey.objects.annotate(when=Coalesce("closed_at", "opened_at")).filter(when__isnull=False)


def _survey_card(row: Row) -> Card:
    """Of an open survey it tells nothing, not even how many have voted."""
    picture, line = pictures.BALLOT, "Open for votes."
    if row["status"] == ClubSurvey.Status.CLOSED:
        line = f"Closed, with {counted(row['ballots_cast'], 'ballot')}."
    if first := row["first"]:
        picture = pictures.votes(tuple(map(int, first["histogram"].split())))
        line += f" First in {first['section']}: {first['title']}."
    address = ClubSurvey(pk=row["pk"], status=row["status"]).get_absolute_url()
    return Card("survey", row["pk"], row["when"], row["title"], address, picture, line=line)


def _first_in_the_survey() -> Subquery:
    firsts = Result.objects.filter(survey=OuterRef("pk"), position=0, rank=1)
    return Subquery(
        firsts.values(first=JSONObject(title="title", section="section", histogram="histogram"))[:1]
    )


def _comments(viewer: Viewer) -> QuerySet[Comment]:
    found = comments_in_the_news(viewer) if isinstance(viewer, Member) else Comment.objects.none()
    return found.annotate(when=F("written"))


def _comment_card(row: Row) -> Card:
    stored = row["vehicle__name"] or row["battle_title"] or row["scenario__name"]
    return Card(
        "comment",
        row["pk"],
        row["when"],
        f"On {READY[row['ready_scenario']].title if row['ready_scenario'] else stored}",
        address_of("comments:comment", row["pk"]),
        quote=_opening(row["text"]),
        credit=("By", _member(row, "author")),
    )


KINDS = {
    "design": Kind(
        "Designs",
        _designs,
        lambda member: Q(owner=member),
        ("name", "tech_level", "tons", "cost", "rule_set", *_named("owner")),
        _design_card,
        lambda: {"design": _latest_design()},
    ),
    "battle": Kind(
        "Battles",
        _battles,
        _took_part,
        (
            "winner",
            "level",
            "picture",
            "battle__standing",
            "battle__solo",
            *_named(*_IN_A_BATTLE),
        ),
        _battle_card,
        lambda: {"battle_title": battle_title()},
    ),
    "review": Kind(
        "Reviews",
        _reviews,
        lambda member: Q(author=member),
        ("game", "game__title", "summation", *_named("author")),
        _review_card,
    ),
    # Who voted is nobody's business.
    "survey": Kind(
        "Surveys",
        _surveys,
        lambda _: Q(pk=None),
        ("title", "status", "ballots_cast"),
        _survey_card,
        lambda: {"first": _first_in_the_survey()},
    ),
    "comment": Kind(
        "Comments",
        _comments,
        lambda member: Q(author=member),
        ("text", "vehicle__name", "scenario__name", "ready_scenario", *_named("author")),
        _comment_card,
        lambda: {"battle_title": battle_title()},
    ),
}
