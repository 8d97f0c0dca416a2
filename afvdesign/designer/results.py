"""The half of the designer that is redrawn at every change."""

import json
from typing import NamedTuple

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from afvdesign.designer.values import patch_between
from afvdesign.rules.charts import units
from afvdesign.rules.design import Design, summary
from afvdesign.rules.design.duties import duties
from afvdesign.rules.design.evaluation import Evaluation
from afvdesign.rules.design.examples import misprint_of
from afvdesign.rules.design.house import house_notes, marked_lines, marked_throws, marks_of
from afvdesign.rules.design.hull import why_no_hull_fits
from afvdesign.rules.design.link import to_token
from afvdesign.rules.design.problems import Problem
from afvdesign.rules.design.worksheet import GROUPS, Line
from afvdesign.rules.drawing import draw
from afvdesign.rules.fixes import Fix, find_fixes


class Share(NamedTuple):
    """One group's stretch of the weight bar, and its part of the worksheet."""

    group: str
    name: str
    grams: int
    width: str
    lines: list[Line]


class Notice(NamedTuple):
    messages: list[str]
    fixes: list[tuple[Fix, str]]
    """Each with its patch."""


def render_results(evaluation: Evaluation, *, fit: bool) -> SafeString:
    design = evaluation.design
    fixes = find_fixes(evaluation, fit=fit)
    bar_grams = max(evaluation.used_grams, design.tons * units.TON)
    state = {
        "token": to_token(design),
        "name": design.name,
        "armor": evaluation.armor._asdict(),
        "hidden": _needless_fields(design),
        "flagged": [_place_in_form(problem) for problem in evaluation.problems],
    }
    context = {
        "design": design,
        "evaluation": evaluation,
        "state": json.dumps(state),
        "overweight": max(-evaluation.spare_grams, 0),
        "notices": _notices(design, evaluation.problems, fixes),
        "advice": _notices(design, evaluation.warnings, fixes),
        "no_hull": why_no_hull_fits(design, evaluation.footprint),
        "headline": summary.headline(evaluation),
        "drawing": draw(design),
        "shares": _shares(evaluation, bar_grams),
        "limit_width": f"{100 * design.tons * units.TON / bar_grams:.1f}",
        "speeds": summary.speed_rows(evaluation),
        "weapons": summary.weapon_rows(design),
        "band_throws": marked_throws(evaluation.design.charts),
        "duties": duties(design),
        "marks": marks_of(evaluation),
        "house_notes": house_notes(evaluation),
        "misprint": misprint_of(design),
    }
    return render_to_string("afvdesign/designer/results.html", context)


def _notices(design: Design, problems: tuple[Problem, ...], fixes: dict[Problem, list[Fix]]) -> list[Notice]:
    """Problems that are put right together are shown together."""
    notices: dict[int, Notice] = {}
    for problem in problems:
        found = fixes[problem]
        if id(found) not in notices:
            buttons = [(fix, patch_between(design, fix.design)) for fix in found]
            notices[id(found)] = Notice([], buttons)
        notices[id(found)].messages.append(problem.message)
    return list(notices.values())


def _shares(evaluation: Evaluation, bar_grams: int) -> list[Share]:
    lines: dict[str, list[Line]] = {group: [] for group in GROUPS}
    for line in marked_lines(evaluation):
        lines[line.group].append(line)
    return [
        Share(group, name, grams, f"{100 * grams / bar_grams:.1f}", lines[group])
        for group, name in GROUPS.items()
        if lines[group]
        for grams in [sum([line.grams for line in lines[group]])]
    ]


def _place_in_form(problem: Problem) -> tuple[str, str]:
    """The field's name, and the box's value if it is one of a list."""
    parts = problem.field.split(".")
    if parts[-1] in ("main_weapon", "discharger") or parts[-1].isdigit():
        return f"{problem.field}.type", ""
    return problem.field, problem.item if len(parts) == 1 else ""


def _needless_fields(design: Design) -> list[str]:
    """Those that are empty and mean nothing with the weapons chosen. One that holds a value always shows."""
    charts = design.charts
    main = design.main_weapon
    needed = {
        "discharger.rounds": design.discharger,
        "fixed_missiles": design.fixed_missiles
        or (main and charts.main_weapons[main.type].carries_fixed_missiles),
        "main_weapon.count": main and (main.count > 1 or design.configuration == "anti_aircraft"),
        "main_weapon.rounds": main and (main.rounds or charts.main_weapons[main.type].ammunition),
        "main_weapon.missiles": main and (main.missiles or charts.main_weapons[main.type].fires_missiles),
        "main_weapon.rocket": main and (main.rocket or charts.can_be_rocket(main.type)),
    }
    for shell in charts.shells:
        needed[f"main_weapon.shells.{shell}"] = main and (
            getattr(main.shells, shell) or charts.can_fire(main.type, shell)
        )
    return [name for name, is_needed in needed.items() if not is_needed]
