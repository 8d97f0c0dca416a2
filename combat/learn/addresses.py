"""Which rule set a page of the reference shows. Its address carries the whole set."""

from django.http import HttpRequest
from django.urls import reverse

from afvdesign.house_rules.choosing import PRINTED_VALUE, default_charts
from afvdesign.rules.charts import PRINTED, Charts
from afvdesign.rules.design.link import charts_from_token, rules_token


def charts_asked_for(request: HttpRequest) -> Charts:
    """The club's default unless the address says otherwise. Raises FileRefused."""
    asked = request.GET.get("rules", "")
    return (
        PRINTED if asked == PRINTED_VALUE else charts_from_token(asked) if asked else default_charts(request)
    )


def rules_url(charts: Charts) -> str:
    return f"{reverse('learn:rules')}?rules={rules_token(charts) or PRINTED_VALUE}"


def terms_url(charts: Charts) -> str:
    """The terms are always for one design or battle, so a plain address is the print."""
    return reverse("learn:terms") + ("" if charts.is_printed else f"?rules={rules_token(charts)}")
