from typing import Any

from django import template

from afvdesign.house_rules.choosing import club_default
from afvdesign.house_rules.moving import move, newer_revision
from afvdesign.house_rules.places import rulings_with_figures
from afvdesign.models import Vehicle

register = template.Library()


@register.inclusion_tag("afvdesign/house_rules/offer.html", takes_context=True)
def newer_rules_offer(context: template.Context, vehicle: Vehicle) -> dict[str, Any]:
    """For whoever may change the vehicle: the newer revision of its rules, and what moving to it would do."""
    newer = newer_revision(vehicle.design.charts) if vehicle.editable_by(context["user"]) else None
    if newer is None:
        return {}
    default = club_default()
    is_behind = default and default != newer and default.house_rules_id == newer.house_rules_id
    return {
        "vehicle": vehicle,
        "newer": newer,
        "move": move(vehicle.design, newer.charts),
        "default": default if is_behind else None,
    }


@register.filter
def has_figures(ruling_key: str) -> bool:
    """Whether a rule set can change what this ruling is about."""
    return ruling_key in rulings_with_figures()
