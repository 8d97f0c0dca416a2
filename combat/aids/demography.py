from decimal import Decimal
from fractions import Fraction
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from combat.rules.aids import demography as rules
from hulldown.core.access import browsing
from hulldown.core.forms import WholeNumberField
from hulldown.core.live_forms import DecimalNumberField, LiveForm, live_response


class DemographyForm(LiveForm):
    population = WholeNumberField(label="Population", initial="5,000,000", min_value=1, max_value=10**13)
    percent = DecimalNumberField(
        label="Adventurers, % of it",
        initial=1,
        min_value=Decimal("0.000001"),
        max_value=100,
        help_text="1 suits dungeon country. For a whole world, the article expects 0.01 or 0.001.",
    )
    ratio = WholeNumberField(
        label="How many for each one a level higher",
        initial=2,
        min_value=2,
        max_value=10,
        help_text="2 is generous. Armies have 3 or more.",
    )
    top_level = WholeNumberField(
        label="Highest level", initial=rules.ARTICLE_TOP_LEVEL, min_value=1, max_value=36
    )


def head_count(expected: Fraction) -> str:
    """Whole people, with decimals only where there are too few to round."""
    if expected >= 10:
        return f"{int(expected + Fraction(1, 2)):,}"
    if expected < Fraction(1, 1000):
        return "under 0.001"
    return f"{float(expected):.2g}"


@browsing
@require_safe
def demography(request: HttpRequest) -> HttpResponse:
    form = DemographyForm(request.GET)

    def count() -> dict[str, Any]:
        asked = form.cleaned_data
        census = rules.Census(
            asked["population"], Fraction(asked["percent"]), asked["ratio"], asked["top_level"]
        )
        return {
            "census": census,
            "percent": f"{asked['percent']:f}",
            "rules": rules,
            "head_count": head_count,
        }

    return live_response(request, form, "combat/aids/demography", count)
