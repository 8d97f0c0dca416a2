"""What waits for a member: their turns, then challenges, then surveys that they have not answered."""

from typing import NamedTuple

from django.urls import reverse

from combat.models.battles import Battle
from combat.models.challenges import Challenge
from hulldown.core.models import Member
from reviews.models.surveys import ClubSurvey

_MOST_TURNS, _MOST_CHALLENGES = 20, 4


class Errand(NamedTuple):
    action: str
    title: str
    detail: str
    address: str
    # Set for a turn.
    battle: int | None = None


def waiting_for(member: Member) -> list[Errand]:
    return [*_turns(member), *_challenges(member), *_surveys(member)]


def _turns(member: Member) -> list[Errand]:
    battles = Battle.objects.awaiting(member).only("name", "standing")[:_MOST_TURNS]
    return [Errand("Your turn", each.name, each.standing, each.get_play_url(), each.pk) for each in battles]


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
