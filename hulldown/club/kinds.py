"""The kinds of news. None is stored: each is whatever its own access rule lets the viewer see just now."""

from collections.abc import Callable
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.urls import reverse
from django.utils import timezone
from django.utils.text import Truncator
from markupsafe import Markup

from afvdesign.models import Revision, Vehicle, Viewer, Visibility
from combat.comments.subjects import comments_in_the_news, subject_of
from combat.models.battles import Battle
from combat.models.comments import Comment
from combat.models.records import BattleResult
from hulldown.club import pictures
from hulldown.core.formats import format_credits
from hulldown.core.models import Member
from hulldown.core.text import counted
from reviews.models.club import ClubReview
from reviews.models.results import Result
from reviews.models.surveys import ClubSurvey

_WORDS_QUOTED = 18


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
    # Words and members, which read as one phrase.
    credit: tuple[str | Member, ...] = ()

    @property
    def day(self) -> str:
        day, today = timezone.localdate(self.when), timezone.localdate()
        if recent := {0: "Today", 1: "Yesterday"}.get((today - day).days):
            return recent
        return f"{day.day} {day:%b}" + f" {day.year}" * (day.year != today.year)


class Kind(NamedTuple):
    label: str
    # The rows that the viewer may see, each with its `when`.
    visible_to: Callable[[Viewer], QuerySet[Any]]
    # Those that are this member's doing.
    by: Callable[[Member], Q]
    cards: Callable[[QuerySet[Any], int], list[Card]]


def _opening(text: str) -> str:
    return Truncator(" ".join(text.split()[: _WORDS_QUOTED + 1])[:200]).words(_WORDS_QUOTED, truncate="…")


def _designs(viewer: Viewer) -> QuerySet[Vehicle]:
    shared = Vehicle.objects.visible_to(viewer).exclude(visibility=Visibility.PRIVATE)
    return shared.exclude(owner=None).annotate(when=F("updated"))


def _design_cards(vehicles: QuerySet[Any], most: int) -> list[Card]:
    latest = Revision.objects.filter(vehicle=OuterRef("pk"), number=OuterRef("version"))
    return [
        Card(
            "design",
            each.pk,
            each.when,
            each.name,
            each.get_absolute_url(),
            pictures.vehicle(each.design_json),
            line=f"TL{each.tech_level} · {each.tons} t · {format_credits(each.cost)}",
            credit=("By", each.owner),
        )
        for each in vehicles.select_related("owner").annotate(
            design_json=Subquery(latest.values("design_json"))
        )[:most]
    ]


def _battles(viewer: Viewer) -> QuerySet[BattleResult]:
    return BattleResult.objects.open_to(viewer).annotate(when=F("ended"))


_OF_A_BATTLE = ("name", "standing", "solo", "player_a__username", "player_b__username", "referee__username")


def _battle_cards(results: QuerySet[Any], most: int) -> list[Card]:
    found = results.select_related("battle__player_a", "battle__player_b", "battle__referee")
    return [
        Card(
            "battle",
            each.pk,
            each.when,
            each.battle.name,
            each.battle.get_report_url(),
            # The server's own drawing, with nobody's words in it.
            Markup(each.picture),
            line=each.battle.standing,
            credit=_who_fought(each.battle, each),
        )
        for each in found.only("winner", "level", "picture", *(f"battle__{name}" for name in _OF_A_BATTLE))[
            :most
        ]
    ]


def _who_fought(battle: Battle, result: BattleResult) -> tuple[str | Member, ...]:
    if not (battle.player_a or battle.player_b):
        return ("Refereed by", battle.referee) if battle.referee else ()
    computer = f"the computer ({result.level})" if result.level else "the computer"
    nobody = computer if battle.solo else "another player"
    a, b = battle.player_a or nobody, battle.player_b or nobody
    first, second = (b, a) if result.winner == "b" or not (result.winner or battle.player_a) else (a, b)
    verb = "beat" if result.winner else "drew with"
    return first.capitalize() if isinstance(first, str) else first, verb, second


def _reviews(viewer: Viewer) -> QuerySet[ClubReview]:
    return ClubReview.objects.published().annotate(when=F("published_at"))


def _review_cards(reviews: QuerySet[Any], most: int) -> list[Card]:
    found = reviews.select_related("game", "author").only("summation", "game__title", "author__username")
    return [
        Card(
            "review",
            each.pk,
            each.when,
            each.game.title,
            each.get_absolute_url(),
            pictures.game(each.game_id),
            line=each.summation and f"“{_opening(each.summation)}”",
            credit=("By", each.author),
        )
        for each in found[:most]
    ]


def _surveys(viewer: Viewer) -> QuerySet[ClubSurvey]:
    begun = ClubSurvey.objects.exclude(status=ClubSurvey.Status.DRAFT)
    return begun.annotate(when=Coalesce("closed_at", "opened_at")).exclude(when=None)


def _survey_cards(surveys: QuerySet[Any], most: int) -> list[Card]:
    """Of an open survey they tell nothing, not even how many have voted."""
    found = list(surveys.only("title", "status", "ballots_cast")[:most])
    firsts = Result.objects.filter(survey__in=[each.pk for each in found], position=0, rank=1)
    tops = {survey: top for survey, *top in firsts.values_list("survey", "title", "section", "histogram")}
    cards = []
    for each in found:
        picture, line = pictures.BALLOT, "Open for votes."
        if each.status == ClubSurvey.Status.CLOSED:
            line = f"Closed, with {counted(each.ballots_cast, 'ballot')}."
        if each.pk in tops:
            title, section, histogram = tops[each.pk]
            picture = pictures.votes([int(count) for count in histogram.split()])
            line += f" First in {section}: {title}."
        cards.append(
            Card("survey", each.pk, each.when, each.title, each.get_absolute_url(), picture, line=line)
        )
    return cards


def _comments(viewer: Viewer) -> QuerySet[Comment]:
    found = comments_in_the_news(viewer) if isinstance(viewer, Member) else Comment.objects.none()
    return found.annotate(when=F("written"))


_OF_A_SUBJECT = ("vehicle__name", "vehicle__visibility", "battle__name", "scenario__name", "ready_scenario")


def _comment_cards(comments: QuerySet[Any], most: int) -> list[Card]:
    found = comments.select_related("author", "vehicle", "battle", "scenario")
    return [
        Card(
            "comment",
            each.pk,
            each.when,
            f"On {subject_of(each).name}",
            reverse("comments:comment", args=[each.pk]),
            quote=_opening(each.text),
            credit=("By", each.author),
        )
        for each in found.only("text", "author__username", *_OF_A_SUBJECT)[:most]
    ]


def _took_part(member: Member) -> Q:
    return Q(battle__player_a=member) | Q(battle__player_b=member) | Q(battle__referee=member)


KINDS = {
    "design": Kind("Designs", _designs, lambda member: Q(owner=member), _design_cards),
    "battle": Kind("Battles", _battles, _took_part, _battle_cards),
    "review": Kind("Reviews", _reviews, lambda member: Q(author=member), _review_cards),
    # Who voted is nobody's business.
    "survey": Kind("Surveys", _surveys, lambda _: Q(pk=None), _survey_cards),
    "comment": Kind("Comments", _comments, lambda member: Q(author=member), _comment_cards),
}
