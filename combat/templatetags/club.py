"""The club's part of other pages: comments, and a design's combat record. Visitors get neither."""

from collections import Counter
from typing import Any

from django import template
from django.template.context import Context

from afvdesign.models import Vehicle
from combat.comments.subjects import find_subject
from combat.comments.threads import latest_of
from combat.models.comments import Comment
from combat.records.designs import record_of
from hulldown.core.models import Member

register = template.Library()


@register.inclusion_tag("combat/comments/section.html", takes_context=True)
def comments(context: Context, kind: str, key: object) -> dict[str, Any]:
    member = context.get("user")
    if not (isinstance(member, Member) and (subject := find_subject(member, kind, key))):
        return {}
    return {"user": member, **latest_of(subject, member)}


@register.inclusion_tag("combat/records/design.html", takes_context=True)
def combat_record(context: Context, vehicle: Vehicle) -> dict[str, Any]:
    member = context.get("user")
    return {"user": member, "record": record_of(vehicle, member)} if isinstance(member, Member) else {}


@register.simple_tag
def scenario_comment_counts() -> Counter[int | str]:
    """By a saved scenario's number, or a ready one's key."""
    on_scenarios = Comment.objects.filter(vehicle=None, battle=None, hidden=False)
    return Counter(saved or ready for saved, ready in on_scenarios.values_list("scenario", "ready_scenario"))


@register.filter
def count_for(counts: Counter[int | str], key: int | str) -> int:
    return counts[key]
