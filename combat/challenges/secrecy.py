"""An admin's password link opens a member's account, and with it their side of a challenge."""

from django.db import transaction
from django.db.models import Q

from combat.models.battles import Battle
from combat.models.challenges import Challenge
from hulldown.core.models import Member

_ASK_THE_HOST = "Until it is over, ask the host to run the command password_link for them."


@transaction.atomic
def claim_password_link(member: Member, admin: Member) -> str:
    """Why the admin may not have one, or else nothing. No more than one side of a challenge is opened."""
    playing = Battle.objects.played_by(member).filter(stage=Battle.Stage.PLAYING).values("pk")
    picking = Challenge.objects.live().of(member).values("pk")
    going = list(
        Challenge.objects.filter(Q(pk__in=picking) | Q(battle__in=playing)).defer("setup").select_for_update()
    )
    for challenge in going:
        battle = challenge.battle
        sides = {
            challenge.challenger_id,
            challenge.opponent_id,
            *((battle.player_a_id, battle.player_b_id) if battle else ()),
        }
        if admin != member and admin.pk in sides:
            return f"It would open {member}’s side of a challenge in which you play. {_ASK_THE_HOST}"
        if challenge.password_link_for_id not in (None, member.pk):
            return f"With their opponent’s, it would open both sides of a challenge. {_ASK_THE_HOST}"
    Challenge.objects.filter(pk__in=[each.pk for each in going]).update(password_link_for=member)
    return ""
