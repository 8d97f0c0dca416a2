"""What waits for a member: their turns, challenges, seats to confirm, and surveys not yet answered."""

from typing import NamedTuple

from django.urls import reverse

from combat.battles.storage.store import open_battles
from combat.models.battles import Battle, Party
from combat.models.challenges import Challenge
from hulldown.core.addresses import address_of
from hulldown.core.models import Member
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


def to_carry_on(member: Member, awaiting: list[int]) -> list[Errand]:
    """Their other battles: those that they referee or are setting up, and those that wait for the enemy."""
    playing = Battle.objects.played_by(member).filter(stage=Battle.Stage.PLAYING, on_map=True, binned=False)
    others = (playing | open_battles(member)).exclude(pk__in=awaiting)
    rows = others.values_list("pk", "name", "standing", "referee")[:_MOST_TO_CARRY_ON]
    return [
        Errand(
            "Carry on",
            name,
            standing or Battle.Stage.DRAFT.label,
            address_of("battles:battle" if referee == member.pk else "battles:own_map", pk),
        )
        for pk, name, standing, referee in rows
    ]


def _turns(member: Member) -> list[Errand]:
    errands = []
    columns = ("pk", "name", "standing", "player_a__username", "player_b__username")
    for pk, name, standing, *players in Battle.objects.awaiting(member).values_list(*columns):
        rivals = "".join(f"Against {each} · " for each in players if each and each != member.username)
        errands.append(Errand("Your turn", name, rivals + standing, address_of("battles:own_map", pk), pk))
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


def _namings(member: Member) -> list[Errand]:
    named = Party.objects.filter(member=member, battle__binned=False).exclude(named_for="")
    return [
        Errand("Confirm", name, "The referee names you as a player", address_of("battles:players", pk))
        for pk, name in named.order_by("-id").values_list("battle", "battle__name")[:_MOST_NAMINGS]
    ]


def _surveys(member: Member) -> list[Errand]:
    return [
        Errand("Vote", survey.title, "A secret ballot", survey.get_absolute_url())
        for survey in ClubSurvey.objects.filter(status=ClubSurvey.Status.OPEN)
        if member.pk not in survey.voters
    ]
