"""What a challenge's page shows. Of the other side's force, that is only whether it is locked."""

from collections import Counter
from typing import Any, NamedTuple

from django.http import HttpRequest
from django.urls import reverse

from combat.battles.post.terms import in_words
from combat.battles.setup.forces import kind_of
from combat.challenges import keeping, picking, starting
from combat.engine.log import codec
from combat.engine.model.basics import ENEMY, Side
from combat.engine.model.setup import Setup
from combat.forces import builder
from combat.maps.drawing import thumbnail
from combat.models.challenges import Challenge, Force, Pick
from combat.models.rosters import Roster
from hulldown.core.links import qr_code, shareable_url

_FORCES_OFFERED = 12


class Place(NamedTuple):
    """Where somebody stands in a challenge: on a side, or invited to take it."""

    challenge: Challenge
    pick: Pick
    # They have made the challenge, or accepted it.
    is_theirs: bool

    @property
    def side(self) -> Side:
        return starting.side_of(self.pick)

    @property
    def is_picking(self) -> bool:
        return self.is_theirs and self.challenge.is_live and self.challenge.own_forces


def task_of(setup: Setup, side: Side) -> str:
    if setup.ambusher:
        return "firing first" if side == setup.ambusher else "taken by surprise"
    if setup.defender:
        return "defending" if side == setup.defender else "attacking"
    return "moving first" if side == "a" else "moving second"


def lineup_of(request: HttpRequest, place: Place) -> dict[str, Any]:
    pick = place.pick
    tally = picking.tally_for(request, pick)
    return {
        "challenge": place.challenge,
        "pick": pick,
        "tally": tally,
        "unready": starting.why_unready(pick, tally),
        "editable": not (pick.locked or pick.roster),
        "is_guest": place.challenge.member_at(pick.side) is None,
    }


def context_of(request: HttpRequest, place: Place) -> dict[str, Any]:
    challenge, side = place.challenge, place.side
    setup = codec.load_setup(challenge.setup)
    other = challenge.picks.values("locked", "budget", "ranks", "names_referee__username").get(
        side=ENEMY[side]
    )
    kinds = Counter(setup.sheet_of[unit] for unit in setup.forces[side])
    context = {
        "challenge": challenge,
        "place": place,
        "limits": starting.limits_of(place.pick),
        "other": other,
        "rival": challenge.member_at(ENEMY[side]),
        "is_challenger": side == challenge.side,
        "is_guest": challenge.member_at(side) is None,
        "setup": setup,
        "ground": thumbnail(setup.map)[1],
        "side_name": setup.side_name(side),
        "task": task_of(setup, side),
        "time_limit": in_words(challenge.time_limit_hours, challenge.when_late, is_challenge=True),
        "kinds": [kind_of(sheet, number, setup.charts) for sheet, number in kinds.items()],
    }
    if (
        challenge.to == Challenge.To.GUEST
        and challenge.state == Challenge.State.OPEN
        and side == challenge.side
    ):
        url = shareable_url(request, reverse("challenges:invitation", args=[challenge.token]))
        context |= {"link": url, "qr_code": qr_code(url)}
    if place.is_theirs and not challenge.is_live:
        context["kept"] = keeping.kept_from(challenge, challenge.member_at(side))
    if place.is_picking:
        context |= lineup_of(request, place)
    if place.is_picking and not place.pick.locked:
        owner = challenge.member_at(side) or 0
        context |= builder.shelf_of(request, starting.limits_of(place.pick)) | {
            "forces": Force.objects.filter(owner=owner).exclude(lines=[])[:_FORCES_OFFERED],
            "rosters": Roster.objects.filter(owner=owner, disbanded=False, vehicles__gt=0).order_by("name"),
        }
    return context
