"""A player's changes to their own side of a challenge. Each may raise Refused."""

from django.http import HttpRequest

from afvdesign.library.access import row_number
from combat.challenges import answering, keeping, starting
from combat.engine.model.basics import Refused
from combat.forces import builder
from combat.forces.tally import Tally, line_of, tally_of, tally_of_unit, usable_vehicles
from combat.models.challenges import Force, Pick
from combat.models.rosters import Roster
from combat.rosters import ledger
from hulldown.core.models import Member

_CHANGED = "The force changed just before that arrived, so it was not locked. Check it and try again."


def tally_for(request: HttpRequest, pick: Pick) -> Tally:
    limits = starting.limits_of(pick)
    if pick.roster:
        return tally_of_unit(ledger.unit_of(pick.roster), limits)
    if pick.locked:
        return Tally([line_of(design, number) for design, number in starting.locked_designs(pick)], limits)
    return tally_of(pick, usable_vehicles(request), limits)


def perform(request: HttpRequest, pick: Pick) -> str:
    """Inside a transaction. Returns what there is to say of it, if anything."""
    challenge, wish = pick.challenge, request.POST.get("do", "")
    answering.hold(challenge)
    if not Pick.objects.filter(pk=pick.pk).exists():
        raise Refused("You have backed out of this challenge.")
    pick.refresh_from_db()
    pick.challenge = challenge
    answering.require_live(challenge)
    if not challenge.own_forces:
        raise Refused("This battle is fought with the scenario's own forces.")
    if wish == "keep":
        return _keep(pick, challenge.member_at(pick.side))
    if wish == "unlock":
        pick.locked, pick.designs = False, []
    elif pick.locked:
        raise Refused("Your force is locked. Unlock it to change it.")
    elif wish == "lock":
        tally = tally_for(request, pick)
        if request.POST.get("seen") != tally.digest:
            raise Refused(_CHANGED)
        starting.lock_force(pick, tally)
        return ""
    elif wish == "library":
        pick.roster = None
    elif "force" in request.POST or "unit" in request.POST:
        _take(request, pick, challenge.member_at(pick.side))
    else:
        pick.roster = None
        builder.edit(request, pick, starting.limits_of(pick))
    pick.notice = ""
    pick.save()
    return ""


def _take(request: HttpRequest, pick: Pick, member: Member | None) -> None:
    owner = member.pk if member else 0
    force = Force.objects.filter(pk=row_number(request.POST.get("force")) or 0, owner=owner).first()
    roster = Roster.objects.filter(pk=row_number(request.POST.get("unit")) or 0, owner=owner).first()
    if not (force or roster):
        raise Refused("You have no such force.")
    pick.lines, pick.roster = (force.lines, None) if force else (pick.lines, roster)


def _keep(pick: Pick, member: Member | None) -> str:
    if member is None or pick.roster or not pick.lines:
        raise Refused("Only a member's pick from the library can be kept.")
    return f"Kept under Forces as “{keeping.keep(pick, member)}”."
