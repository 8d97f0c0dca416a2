"""What a library vehicle costs on a page that works it out under other rules than it was saved with."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from afvdesign.models import Revision, Vehicle
from afvdesign.rules.charts import Charts
from afvdesign.rules.design import Design
from afvdesign.rules.design.evaluation import evaluate


class Price(NamedTuple):
    cost: int
    legal: bool
    rule_set: str
    """Empty for the printed charts."""


class Pricing(NamedTuple):
    charts: Charts | None = None
    """None leaves every design as it was saved."""
    keeps_house_rules: bool = False
    """Only designs of the printed rules are worked out afresh."""

    def applied_to(self, design: Design) -> Design:
        """One with a weapon that the charts lack keeps its own figures."""
        if not self._reworks(has_house_rules=bool(design.rules)):
            return design
        assert self.charts
        return design if design.weapons_not_in(self.charts) else design.under(self.charts)

    def prices(self, vehicles: Sequence[Vehicle]) -> dict[int, Price]:
        """By id. With no house rules on either side, nothing is fetched or worked out."""
        found = {each.pk: Price(each.cost, each.legal, each.rule_set) for each in vehicles}
        if reworked := [each.pk for each in vehicles if self._reworks(has_house_rules=bool(each.rule_set))]:
            latest = Revision.objects.latest_of(reworked)
            found |= {pk: _price(text, self) for pk, text in latest.values_list("vehicle", "design_json")}
        return found

    def _reworks(self, *, has_house_rules: bool) -> bool:
        if self.charts is None:
            return False
        return not self.keeps_house_rules if has_house_rules else not self.charts.is_printed


AS_SAVED = Pricing()


@lru_cache(maxsize=1024)
def _price(design_json: str, pricing: Pricing) -> Price:
    design = pricing.applied_to(Design.model_validate_json(design_json))
    evaluation = evaluate(design)
    return Price(evaluation.cost, evaluation.legal, design.rules.name if design.rules else "")
