"""Keeping a member's pick as a named force, so that it outlives its challenge."""

from django.utils import timezone

from combat.models.challenges import Challenge, Force, Pick
from hulldown.core.models import Member


def _name_for(challenge: Challenge) -> str:
    return f"Force for {challenge.name}"[:60]


def keep(pick: Pick, member: Member) -> Force:
    terms = {"name": _name_for(pick.challenge), "budget": pick.budget, "tech_level": pick.tech_level}
    for force in Force.objects.filter(owner=member, **terms):
        if force.lines == pick.lines:
            Force.objects.filter(pk=force.pk).update(updated=timezone.now())
            return force
    return Force.objects.create(owner=member, lines=pick.lines, **terms)


def put_away(pick: Pick) -> None:
    """For a side that will not fight. Only Forces holds it afterwards, and backups know that is secret."""
    member = pick.challenge.member_at(pick.side)
    if member and pick.lines and not pick.roster_id:
        others = Force.objects.filter(owner=member).exclude(name=_name_for(pick.challenge))
        if pick.lines not in others.values_list("lines", flat=True):
            keep(pick, member)
    Pick.objects.filter(pk=pick.pk).update(lines=[], designs=[], roster=None)


def kept_from(challenge: Challenge, member: Member | None) -> Force | None:
    since = Force.objects.filter(name=_name_for(challenge), updated__gte=challenge.created)
    return since.filter(owner=member).first() if member else None
