"""A battle has one rule set. Which vehicles do not fit it, and bringing a set-up into line with it."""

import dataclasses
from collections.abc import Callable, Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from afvdesign.rules.charts import PRINTED, Charts
from afvdesign.rules.charts.options import DEFAULT_OPTIONS
from afvdesign.rules.design import Design
from afvdesign.rules.design.evaluation import evaluate
from afvdesign.rules.design.file import MalformedDesign, design_from_json
from combat.engine.model.basics import Refused
from combat.engine.model.descriptions import description_of
from combat.engine.model.forces import sheet_from_design
from combat.engine.model.rule_sets import rules_text
from combat.engine.model.setup import Setup
from combat.engine.model.sheets import Sheet
from combat.engine.model.words import listed
from combat.rules.marks import rules_name
from hulldown.core.formats import format_credits

_MOST_PROBLEMS_NAMED = 2
# What rules can make of the same choices.
_FIGURES: dict[str, Callable[[Sheet], object]] = {
    "price": lambda sheet: sheet.cost,
    "armor": lambda sheet: sheet.profile.armor,
    "firepower": lambda sheet: (
        sheet.gun,
        [dataclasses.replace(weapon, round_cost_tenths=0) for weapon in sheet.profile.weapons],
    ),
    "speed": lambda sheet: sheet.speeds,
    "size": lambda sheet: sheet.size,
    "crew": lambda sheet: sheet.crew,
    "cost to reload": lambda sheet: [store.cost_tenths for store in sheet.stores],
}


class Misfit(NamedTuple):
    sheet: Sheet
    design: Design
    # In sentences.
    reason: str


@lru_cache(maxsize=512)
def why_not_fit(design: Design, charts: Charts) -> str:
    """Empty if these charts make of it what its own do: the same figures, and no more rules broken."""
    if design.charts.same_figures(charts):
        return ""
    reasons = list(_reasons(design, charts))
    made = f"It was made under {rules_name(design.charts, beside=[charts])}."
    return " ".join([made, *reasons]) if reasons else ""


def _reasons(design: Design, charts: Charts) -> Iterator[str]:
    rebuilt = design.under(charts)
    there = "Under this one" if design.charts.name == charts.name else f"Under {rules_name(charts)}"
    if lacked := design.weapons_not_in(charts):
        yield f"{there} there is no {' or '.join(lacked)}."
        return
    made, remade = sheet_from_design(design), sheet_from_design(rebuilt)
    if unlike := _unlike(made, remade):
        price = f" ({format_credits(remade.cost)}, not {format_credits(made.cost)})"
        named = listed(figure + price * (figure == "price") for figure in unlike)
        yield f"{there} its {named} {'differs' if len(unlike) == 1 else 'differ'}."
    known = evaluate(design).problems
    if broken := [new for new in evaluate(rebuilt).problems if not any(map(new.is_same_as, known))]:
        messages = " ".join(problem.message for problem in broken[:_MOST_PROBLEMS_NAMED])
        yield f"{'It is also' if unlike else f'{there} it is'} illegal. {messages}"


def _unlike(one: Sheet, other: Sheet) -> list[str]:
    return [name for name, figure in _FIGURES.items() if figure(one) != figure(other)]


def design_on(sheet: Sheet) -> Design | None:
    """An imported battle's sheets may hold anything here."""
    try:
        return design_from_json(sheet.design) if sheet.design else None
    except MalformedDesign:
        return None


@lru_cache(maxsize=512)
def house_figures(sheet: Sheet, charts: Charts) -> str:
    """Which of a unit's figures are not the print's, such as "price and armor". Empty if none."""
    if sheet.design and "rules" in sheet.design and (design := design_on(sheet)):
        printed = sheet_from_design(design.under(PRINTED))
    elif not charts.is_printed and (kind := description_of(sheet, charts)):
        try:
            printed = kind.sheet(PRINTED)
        except Refused:
            return "firepower" if sheet.weapon_names else ""
    else:
        return ""
    unlike = _unlike(sheet, printed)
    return listed(unlike) if unlike else ""


def misfits(setup: Setup) -> list[Misfit]:
    found: list[Misfit] = []
    for sheet in dict.fromkeys(_sheets(setup)):
        may_differ = sheet.design and (setup.rules or "rules" in sheet.design)
        if may_differ and (design := design_on(sheet)) and (reason := why_not_fit(design, setup.charts)):
            found.append(Misfit(sheet, design, reason))
    return found


def rebuilt(setup: Setup, chosen: Collection[Misfit]) -> Setup:
    """With these vehicles worked out under the battle's rules, legal or not."""
    sheets = {each.sheet: sheet_from_design(each.design.under(setup.charts)) for each in chosen}
    return _with_sheets(setup, lambda sheet: sheets.get(sheet, sheet))


def under_rules(setup: Setup, charts: Charts) -> Setup:
    """Options left at their defaults, and units with no design, follow the rules. Designs stay as they are.

    Raises Refused if the new rules forbid a unit that has no design.
    """
    old = setup.charts

    def restated(sheet: Sheet) -> Sheet:
        kind = description_of(sheet, old)
        try:
            return kind.sheet(charts) if kind else sheet
        except Refused as refusal:
            raise Refused(
                f"Take {sheet.name} out before changing to {rules_name(charts)}. {refusal}"
            ) from None

    chosen = {key: value for key, value in vars(setup.options).items() if value != getattr(old.options, key)}
    options = dataclasses.replace(charts.options, **chosen)
    # The defaults are left out of a file only while they are the very same object.
    options = DEFAULT_OPTIONS if options == DEFAULT_OPTIONS else options
    return replace(_with_sheets(setup, restated), rules=rules_text(charts), options=options)


def _sheets(setup: Setup) -> list[Sheet]:
    return [*setup.sheets.values(), *(battery.sheet for battery in setup.artillery.batteries)]


def _with_sheets(setup: Setup, changed: Callable[[Sheet], Sheet]) -> Setup:
    setup = replace(setup, sheets={key: changed(sheet) for key, sheet in setup.sheets.items()})
    batteries = tuple(replace(each, sheet=changed(each.sheet)) for each in setup.artillery.batteries)
    return replace(setup, artillery=replace(setup.artillery, batteries=batteries)) if batteries else setup
