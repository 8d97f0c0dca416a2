"""Choosing a battle's rule set, and what can be done about the vehicles that do not fit it."""

from typing import Any, NamedTuple

from django import forms
from django.http import HttpRequest

from afvdesign.house_rules.choosing import RuleSetField
from combat.battles.setup.draft import digest
from combat.engine.model import fitting
from combat.engine.model.basics import Refused
from combat.engine.model.forces import sheet_from_design
from combat.engine.model.setup import Setup
from combat.engine.model.sheets import Sheet
from combat.rules.marks import rules_name


class RuleSetForm(forms.Form):
    def __init__(self, request: HttpRequest, setup: Setup, data: Any = None) -> None:
        super().__init__(data)
        self.fields["rules"] = self.field = RuleSetField(request, label="Fought under")
        self.field.initial = self.field.value_of(setup.charts)
        self.field.widget.attrs["form"] = "start"


class MisfitCard(NamedTuple):
    key: str
    name: str
    reason: str
    made_under: str
    # What rebuilding it would take away.
    lacked: list[str]


def misfit_cards(setup: Setup) -> list[MisfitCard]:
    return [
        MisfitCard(
            _key(each),
            each.sheet.name,
            each.reason,
            "its revision"
            if each.design.charts.name == setup.charts.name
            else rules_name(each.design.charts),
            each.design.weapons_not_in(setup.charts),
        )
        for each in fitting.misfits(setup)
    ]


def once_fitted(setup: Setup, sheet: Sheet) -> tuple[Sheet, str]:
    """A vehicle as it would fight here, at the price that the picker gave, and what that would take."""
    design = fitting.design_on(sheet) if setup.rules or "rules" in (sheet.design or ()) else None
    if design is None or not fitting.why_not_fit(design, setup.charts):
        return sheet, ""
    if lacked := design.weapons_not_in(setup.charts):
        return sheet, f"It does not fit this battle’s rules, which have no {' or '.join(lacked)}."
    told = "These are its figures once it is rebuilt for this battle’s rules, which you are asked about next."
    return sheet_from_design(design.under(setup.charts)), told


def with_rebuilt(setup: Setup, key: str) -> Setup:
    """`key` is a card's, or "all"."""
    return fitting.rebuilt(setup, fitting.misfits(setup) if key == "all" else [_named(setup, key)])


def under_rules_of(setup: Setup, key: str) -> Setup:
    return fitting.under_rules(setup, _named(setup, key).design.charts)


def _key(misfit: fitting.Misfit) -> str:
    return digest(misfit.sheet)


def _named(setup: Setup, key: str) -> fitting.Misfit:
    for misfit in fitting.misfits(setup):
        if _key(misfit) == key:
            return misfit
    raise Refused("That vehicle fits now, or is no longer in the battle.")
