"""What waits for a member: their turns, then challenges, then surveys that they have not answered."""

from typing import NamedTuple

from django.urls import reverse

from combat.battles.storage.store import open_battles
from combat.models.battles import Battle
from combat.models.challenges import Challenge
from hulldown.core.models import Member
from reviews.models.surveys import ClubSurvey

_MOST_TURNS, _MOST_CHALLENGES = 20, 4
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
    playing = Battle.objects.played_by(member).filter(stage=Battle.Stage.PLAYING, on_map=True, binned=False)
    battles = (playing | open_battles(member)).exclude(
        pk__in=[each.battle for each in errands if each.battle]
    )
    return [
        Errand(
            "Carry on",
            each.name,
            each.standing or each.get_stage_display(),
            each.get_absolute_url() if each.referee_id == member.pk else each.get_play_url(),
        )
        for each in battles.only("name", "standing", "stage", "referee")[:_MOST_TO_CARRY_ON]
    ]


def _turns(member: Member) -> list[Errand]:
    battles = Battle.objects.awaiting(member)[:_MOST_TURNS]
    errands = []
    for pk, name, standing, *players in battles.values_list("pk", "name", "standing", *_PLAYERS):
        rivals = "".join(f"Against {each} · " for each in players if each and each != member.username)
        errands.append(Errand("Your turn", name, rivals + standing, Battle(pk=pk).get_play_url(), pk))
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
