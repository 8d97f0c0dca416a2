"""What waits for a member: their turns, challenges, seats to confirm, and surveys not yet answered."""

from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.urls import reverse

from combat.battles.storage.store import open_battles
from combat.models.battles import Battle, Party
from combat.models.challenges import Challenge
from hulldown.core.addresses import address_of
from hulldown.core.models import Member
from hulldown.core.questions import Question, Row
from reviews.models.surveys import ClubSurvey

_MOST_CHALLENGES = 4
_MOST_NAMINGS = 3
_MOST_TO_CARRY_ON = 6


class Errand(NamedTuple):
    action: str
    title: str
    detail: str
    address: str
    # Set for a turn.
    battle: int | None = None


def waiting_for(member: Member) -> list[Errand]:
    return [*_turns(member), *_challenges(member), *_namings(member), *_surveys(member)]


def to_carry_on(member: Member) -> list[Errand]:
    """Their other battles: those that they referee or are setting up, and those that wait for the enemy."""
    return [
        Errand(
            "Carry on",
            row["name"],
            row["standing"] or Battle.Stage.DRAFT.label,
            address_of("battles:battle" if row["referee"] == member.pk else "battles:own_map", row["pk"]),
        )
        for row in _unfinished(member)
    ]


@Question
def _unfinished(member: Member) -> QuerySet[Any, Any]:
    playing = Battle.objects.played_by(member).filter(stage=Battle.Stage.PLAYING, on_map=True, binned=False)
    unfinished = playing | open_battles(member)
    others = unfinished.exclude(pk__in=Battle.objects.awaiting(member).values("pk"))
    return others.values("pk", "name", "standing", "referee")[:_MOST_TO_CARRY_ON]


@Question
def _awaiting(member: Member) -> QuerySet[Any, Any]:
    return Battle.objects.awaiting(member).values(
        "pk", "name", "standing", "player_a__username", "player_b__username"
    )


def _turns(member: Member) -> list[Errand]:
    errands = []
    for row in _awaiting(member):
        players = (row["player_a__username"], row["player_b__username"])
        rivals = "".join(f"Against {each} · " for each in players if each and each != member.username)
        address = address_of("battles:own_map", row["pk"])
        errands.append(Errand("Your turn", row["name"], rivals + row["standing"], address, row["pk"]))
    return errands


@Question
def _asking(member: Member) -> QuerySet[Any, Any]:
    """Any that have expired come last."""
    latest = Challenge.objects.asking(member).order_by("-expires", "-id")[: _MOST_CHALLENGES + 1]
    people = ("challenger", "challenger__username", "opponent", "opponent__username")
    rows: QuerySet[Any, Any] = latest.values("id", "name", "state", "to", "expires", "rematch_of_id", *people)
    return rows


def _challenge(row: Row) -> Challenge:
    """Enough of it for its line."""
    for role in ("challenger", "opponent"):
        pk, name = row[role], row.pop(f"{role}__username")
        row[role] = Member(pk=pk, username=name) if pk else None
    return Challenge(**row)


def _challenges(member: Member) -> list[Errand]:
    found = [each for each in map(_challenge, _asking(member)) if not each.has_expired()]
    errands = [
        Errand("Challenge", each.line_for(member), "", each.get_absolute_url())
        for each in found[:_MOST_CHALLENGES]
    ]
    if len(found) > _MOST_CHALLENGES:
        errands.append(Errand("Challenge", "More are waiting", "", reverse("challenges:index")))
    return errands


@Question
def _named(member: Member) -> QuerySet[Any, Any]:
    named = Party.objects.filter(member=member, battle__binned=False).exclude(named_for="")
    return named.order_by("-id").values("battle", "battle__name")[:_MOST_NAMINGS]


def _namings(member: Member) -> list[Errand]:
    detail = "The referee names you as a player"
    return [
        Errand("Confirm", row["battle__name"], detail, address_of("battles:players", row["battle"]))
        for row in _named(member)
    ]


@Question
def _open_surveys(member: Member) -> QuerySet[Any, Any]:
    return ClubSurvey.objects.filter(status=ClubSurvey.Status.OPEN).values("id", "title", "status", "voters")


def _surveys(member: Member) -> list[Errand]:
    return [
        Errand("Vote", row["title"], "A secret ballot", ClubSurvey(**row).get_absolute_url())
        for row in _open_surveys(member)
        if member.pk not in row["voters"]
    ]
