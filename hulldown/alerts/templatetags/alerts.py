from typing import Any

from django import template

from hulldown.alerts.models import Service

register = template.Library()


@register.inclusion_tag("hulldown/alerts/failing.html")
def failing_alerts() -> dict[str, Any]:
    """For admins, who may not open the Club page for weeks."""
    return {"failing": Service.objects.filter(failures_in_a_row__gt=0).order_by("way")}
