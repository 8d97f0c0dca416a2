"""A ready-made vehicle under a club's charts."""

from functools import lru_cache

from afvdesign.rules.charts import Charts
from afvdesign.rules.design import Design
from afvdesign.rules.design.evaluation import Evaluation
from afvdesign.rules.design.starters import FIRST_TECH_LEVEL, Role, starter
from afvdesign.rules.fixes import evaluate_fitted, find_fixes
from afvdesign.rules.fixes.edits import dropping_layers

_MOST_FIXES = 12


def first_tech_level(role: Role, charts: Charts) -> int:
    own = charts.main_weapons["point_defense_laser"].tech_level if role == "point_defense" else 0
    return max(FIRST_TECH_LEVEL[role], own)


def starter_under(role: Role, tech_level: int, charts: Charts) -> Design:
    return refitted(starter(role, max(tech_level, first_tech_level(role, charts))), charts)


@lru_cache(maxsize=1024)
def refitted(design: Design, charts: Charts) -> Design:
    """On its smallest hull, less whatever these charts forbid at its TL. Some charts leave it illegal."""
    if charts == design.charts:
        return design
    evaluation = evaluate_fitted(design.under(charts))
    for _ in range(_MOST_FIXES + design.armor.total_layers):
        if evaluation.legal or not (mended := _mended(evaluation)):
            break
        evaluation = evaluate_fitted(mended)
    return evaluation.design


def _mended(evaluation: Evaluation) -> Design | None:
    design = evaluation.design
    # Whatever else is wrong comes first, as putting it right may save the weight.
    problems = sorted(evaluation.problems, key=lambda problem: problem.code == "overweight")
    if problems[0].code == "overweight" and design.armor.total_layers:
        return dropping_layers(design, 1).design
    fixes = find_fixes(evaluation, fit=True)
    found = (fix.design for problem in problems for fix in fixes[problem])
    return next((fixed for fixed in found if fixed.tech_level == design.tech_level), None)
