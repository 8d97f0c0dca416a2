"""What challenges and seats add to other pages."""

from django import template
from django.http import HttpRequest
from django.urls import reverse

from combat.battles.storage.parties import side_of
from combat.models.battles import Battle
from combat.models.challenges import Challenge
from hulldown.core.models import Member

register = template.Library()
_MOST_LISTED = 5


@register.filter
def address_for(battle: Battle, member: Member) -> str:
    """The page that a member who has a part in the battle would most want."""
    if battle.referee_id == member.pk:
        return battle.get_absolute_url()
    if battle.stage == Battle.Stage.OVER:
        return battle.get_report_url()
    if battle.on_map and side_of(battle, member.pk):
        return battle.get_play_url()
    return reverse("battles:players", args=[battle.pk])


@register.simple_tag
def waiting_challenges(request: HttpRequest) -> list[tuple[Challenge, str]]:
    if not isinstance(member := request.user, Member):
        return []
    return [(each, each.line_for(member)) for each in Challenge.objects.waiting_for(member)[:_MOST_LISTED]]
