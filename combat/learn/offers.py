"""Tries a part on the design in hand, to say what choosing it would change."""

from collections.abc import Callable
from typing import NamedTuple

from afvdesign.rules.charts.units import format_weight
from afvdesign.rules.design import Design
from afvdesign.rules.design.evaluation import Evaluation, evaluate
from afvdesign.rules.fixes import evaluate_fitted, newly_broken
from combat.rules.marks import house_name
from hulldown.core.formats import format_credits


class Offer(NamedTuple):
    name: str
    effect: str
    before: Evaluation
    after: Evaluation
    removes: bool = False

    @property
    def is_fitted(self) -> bool:
        return self.after.design == self.before.design

    @property
    def breaks(self) -> tuple[str, ...]:
        # One part that is ahead of its time does not excuse another in its place.
        late = (each for each in self.after.problems if each.tech_level and each not in self.before.problems)
        return tuple(
            dict.fromkeys([*newly_broken(self.before, self.after), *(each.message for each in late)])
        )

    @property
    def weight(self) -> str:
        grams = self.after.used_grams - self.before.used_grams
        return f"{'+' if grams > 0 else '−'}{format_weight(abs(grams))}" if grams else "same weight"

    @property
    def price(self) -> str:
        credits = self.after.cost - self.before.cost
        return f"{'+' * (credits > 0)}{format_credits(credits)}" if credits else "same price"

    @property
    def room(self) -> str:
        """What becomes of the hull, if anything."""
        old, new = self.before.design, self.after.design
        if self.after.spare_grams < 0:
            return f"Leaves it {format_weight(-self.after.spare_grams)} overweight."
        if new.tons == old.tons:
            return ""
        same_drive = (old.suspension, old.double_power) == (new.suspension, new.double_power)
        pace = ", and slower" if new.tons > old.tons else ", and faster"
        changes_pace = same_drive and self.before.speeds != self.after.speeds
        return f"The hull becomes {new.tons} tons{pace if changes_pace else ''}."


class Workbench:
    """With `fit`, the hull follows the parts, and an offer's figures include what that adds."""

    def __init__(self, design: Design, *, fit: bool) -> None:
        self._evaluate = evaluate_fitted if fit else evaluate
        self.now = self._evaluate(design)
        self.design, self.charts = self.now.design, design.charts

    def offer(
        self, name: str, effect: str | Callable[[Design], str], *figures: str, **changes: object
    ) -> Offer:
        """`figures` are the paths in the charts that the part draws on."""
        after = self._evaluate(self.design.but(**changes))
        name = house_name(name, any(map(self.charts.is_house, figures)))
        return Offer(name, effect if isinstance(effect, str) else effect(after.design), self.now, after)
