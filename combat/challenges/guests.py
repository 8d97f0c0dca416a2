"""A guest's side of a challenge becomes a member's."""

from django.db import transaction

from combat.battles.storage import parties
from combat.challenges import answering, starting
from combat.engine.model.basics import ENEMY, Refused
from combat.models.challenges import Challenge, Pick
from hulldown.core.models import Member


def unclaimed(mark: str) -> list[Pick]:
    """This browser's, newest first."""
    picks = (
        Pick.objects.filter(guest=mark).select_related("challenge__battle") if mark else Pick.objects.none()
    )
    return [pick for pick in picks.defer("challenge__setup").order_by("-id")[:20] if _is_unclaimed(pick)]


def _is_unclaimed(pick: Pick) -> bool:
    challenge = pick.challenge
    if challenge.battle:
        return not challenge.battle.player_id_at(pick.side)
    return challenge.is_live and not challenge.member_at(pick.side)


@transaction.atomic
def claim(pick: Pick, member: Member) -> None:
    """Raises Refused."""
    challenge, side = pick.challenge, starting.side_of(pick)
    answering.hold(challenge)
    if not _is_unclaimed(pick):
        raise Refused("That side is no longer a guest's to claim.")
    if challenge.member_at(ENEMY[side]) == member:
        raise Refused("You play the other side already.")
    if challenge.battle:
        parties.seat(challenge.battle, side, member.pk)
    Challenge.objects.filter(pk=challenge.pk).update(
        **{"challenger" if side == challenge.side else "opponent": member}
    )


def welcome(member: Member, mark: str, *, is_new: bool) -> str:
    """On signing in. Returns where to go next, if the browser holds a guest's side.

    A new member is that guest. Anybody else is asked, since they may only be using the same computer.
    """
    picks = [
        pick for pick in unclaimed(mark) if pick.challenge.member_at(ENEMY[starting.side_of(pick)]) != member
    ]
    for pick in picks if is_new else ():
        claim(pick, member)
    if not picks:
        return ""
    return picks[0].challenge.get_absolute_url() if is_new else f"{picks[0].get_absolute_url()}?claim"
