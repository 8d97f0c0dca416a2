"""One-click fixes. Each is tried out, so that it is known to work and can be priced."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from afvdesign.rules.charts import terms
from afvdesign.rules.charts.units import format_weight
from afvdesign.rules.design import Design
from afvdesign.rules.design.evaluation import Evaluation, evaluate
from afvdesign.rules.design.hull import tonnage_limits
from afvdesign.rules.design.problems import Problem
from afvdesign.rules.fixes.edits import Edit, changed
from afvdesign.rules.fixes.remedies import remedies
from afvdesign.rules.fixes.tech_level import all_for_their_time
from hulldown.core.formats import format_credits

MAX_FIXES = 3
# When more parts than this are ahead of the design's TL, they are put right together and not one by one.
MAX_LATE_PARTS = 5


class Fix(NamedTuple):
    label: str
    effect: str
    design: Design
    breaks: tuple[str, ...]
    """The message of each rule that the fix would newly break, other than weight, which `effect` gives."""

    def __str__(self) -> str:
        return f"{self.label}: {self.effect}" + (f". But: {' '.join(self.breaks)}" if self.breaks else "")


def find_fixes(evaluation: Evaluation, *, fit: bool = False) -> dict[Problem, list[Fix]]:
    """The fixes for each problem and warning. With `fit`, each is priced on its own smallest hull.

    Problems that are put right together share one list.
    """
    tried: dict[str, Evaluation] = {}

    def edits_for(problem: Problem) -> Iterable[Edit]:
        if fit and problem.code == "overweight":
            # The hull will be refitted anyway, so the cuts need only suit the largest one.
            largest = evaluate(changed(evaluation.design, tons=tonnage_limits(evaluation.design)[1]))
            if largest.spare_grams < 0:
                return remedies(largest, problem)
        return remedies(evaluation, problem)

    def working(edits: Iterable[Edit], problems: Sequence[Problem]) -> Iterator[Fix]:
        for label, design in edits:
            # Several problems can share a fix, such as raising the TL.
            after = tried.get(label)
            if fit or after is None or after.design != design:
                after = tried[label] = evaluate_fitted(design) if fit else evaluate(design)
            left = after.problems + after.warnings
            if not any(problem.is_same_as(other) for problem in problems for other in left):
                yield Fix(
                    label, _effect(evaluation, after, label), after.design, newly_broken(evaluation, after)
                )

    late = [problem for problem in evaluation.problems if problem.code == "tech_level"]
    shared = {}
    if len(late) > MAX_LATE_PARTS:
        together = list(working(all_for_their_time(evaluation.design, late), late))
        shared = dict.fromkeys(late, together)
    return {
        problem: shared.get(problem) or list(islice(working(edits_for(problem), [problem]), MAX_FIXES))
        for problem in evaluation.problems + evaluation.warnings
    }


def evaluate_fitted(design: Design) -> Evaluation:
    """On the smallest hull that holds the design, or on its own if none does."""
    evaluation = evaluate(design)
    tons = evaluation.fitting_tons
    return evaluation if tons in (None, design.tons) else evaluate(changed(design, tons=tons))


def _effect(before: Evaluation, after: Evaluation, label: str) -> str:
    effects = []
    if after.design.tons != before.design.tons and not label.endswith(" tons"):
        effects.append(f"hull {before.design.tons} to {after.design.tons} tons")
    if after.armor.front != before.armor.front:
        effects.append(f"front {before.armor.front} to {after.armor.front}")
    if before.speeds and after.speeds:
        (column, old), (new_column, new) = next(iter(before.speeds.items())), next(iter(after.speeds.items()))
        if column == new_column and old != new:
            effects.append(
                f"{'NOE' if column == 'noe' else terms.SPEED_NAMES[column].lower()} {old} to {new} kph"
            )
    saving = before.cost - after.cost
    effects.append(
        f"{'saves' if saving > 0 else 'costs'} {format_credits(abs(saving))}" if saving else "same price"
    )
    if after.spare_grams < min(before.spare_grams, 0):
        return f"{', '.join(effects)}; leaves it {format_weight(-after.spare_grams)} overweight"
    return ", ".join(effects)


def newly_broken(before: Evaluation, after: Evaluation) -> tuple[str, ...]:
    # Removing a secondary weapon renumbers the rest, so a problem is also known by its message.
    return tuple(
        problem.message
        for problem in after.problems
        if problem.code != "overweight"
        and not any(old.is_same_as(problem) or old.message == problem.message for old in before.problems)
    )
