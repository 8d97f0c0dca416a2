"""What waits for a member: their turns, then challenges, then surveys that they have not answered."""

from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.urls import reverse

from combat.battles.storage.store import open_battles
from combat.models.battles import Battle
from combat.models.challenges import Challenge
from hulldown.club.questions import built_once
from hulldown.core.models import Member
from reviews.models.surveys import ClubSurvey

_MOST_CHALLENGES = 4
_MOST_TO_CARRY_ON = 6
_PLAYERS = ("player_a__username", "player_b__username")


class Errand(NamedTuple):
    action: str
    title: str
    detail: str
    address: str
    # Set for a turn.
    battle: int | None = None


def waiting_for(member: Member) -> list[Errand]:
    return [*_turns(member), *_challenges(member), *_surveys(member)]


def to_carry_on(member: Member, errands: list[Errand]) -> list[Errand]:
    """Their other battles: those that they referee or are setting up, and those that wait for the enemy."""
    listed, found = {each.battle for each in errands}, []
    for pk, name, standing, referee in _unfinished(member)[: len(listed) + _MOST_TO_CARRY_ON]:
        if pk not in listed:
            address = reverse("battles:battle" if referee == member.pk else "battles:own_map", args=[pk])
            found.append(Errand("Carry on", name, standing or Battle.Stage.DRAFT.label, address))
    return found[:_MOST_TO_CARRY_ON]


@built_once
def _unfinished(member: Member) -> QuerySet[Battle, tuple[Any, ...]]:
    playing = Battle.objects.played_by(member).filter(stage=Battle.Stage.PLAYING, on_map=True, binned=False)
    return (playing | open_battles(member)).values_list("pk", "name", "standing", "referee")


@built_once
def _awaiting(member: Member) -> QuerySet[Battle, tuple[Any, ...]]:
    return Battle.objects.awaiting(member).values_list("pk", "name", "standing", *_PLAYERS)


def _turns(member: Member) -> list[Errand]:
    errands = []
    for pk, name, standing, *players in _awaiting(member).all():
        rivals = "".join(f"Against {each} · " for each in players if each and each != member.username)
        errands.append(
            Errand("Your turn", name, rivals + standing, reverse("battles:own_map", args=[pk]), pk)
        )
    return errands


def _challenges(member: Member) -> list[Errand]:
    found = list(Challenge.objects.waiting_for(member)[: _MOST_CHALLENGES + 1])
    errands = [
        Errand("Challenge", each.line_for(member), "", each.get_absolute_url())
        for each in found[:_MOST_CHALLENGES]
    ]
    if len(found) > _MOST_CHALLENGES:
        errands.append(Errand("Challenge", "More are waiting", "", reverse("challenges:index")))
    return errands


def _surveys(member: Member) -> list[Errand]:
    surveys = ClubSurvey.objects.filter(status=ClubSurvey.Status.OPEN).only("title", "status", "voters")
    return [
        Errand("Vote", each.title, "A secret ballot", each.get_absolute_url())
        for each in surveys
        if member.pk not in each.voters
    ]
