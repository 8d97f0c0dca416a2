"""The scenarios on the Battles page."""

from django.http import HttpRequest

from combat.battles.catalogue.cards import card_of
from combat.engine.scenarios import READY
from combat.engine.scenarios.file import MAX_BYTES
from combat.models.maps import SavedScenario


def scenarios_for(request: HttpRequest) -> dict[str, object]:
    """What combat/catalogue/list.html needs."""
    saved = SavedScenario.objects.select_related("owner").defer("setup")
    return {
        "ready_scenarios": [card_of(key) for key in READY],
        "saved_scenarios": saved if request.user.is_authenticated else (),
        "scenario_limit": {"bytes": MAX_BYTES, "megabytes": MAX_BYTES // 10**6},
    }
