"""Changes to a rule set, as plain values. Each raises MalformedRules if the result is impossible."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import chain, count
from typing import Any, NamedTuple

from afvdesign.house_rules.places import is_under, row_of
from afvdesign.rules.charts import PRINTED
from afvdesign.rules.charts.figures import figures
from afvdesign.rules.charts.file import RuleSet
from afvdesign.rules.charts.house import MalformedRules, house_charts
from afvdesign.rules.charts.spec import Value
from hulldown.core.text import fold


def as_printed(name: str) -> RuleSet:
    return RuleSet(name, PRINTED)


def _made(
    name: str, added: Mapping[str, str], values: Mapping[str, Value], reasons: Mapping[str, str]
) -> RuleSet:
    charts = house_charts(name, added, values)
    paths = figures(charts)
    kept = {key: why for key, why in reasons.items() if why and any(is_under(path, key) for path in paths)}
    return RuleSet(name, charts, kept)


def with_entries(rule_set: RuleSet, values: Mapping[str, Value], reasons: Mapping[str, str]) -> RuleSet:
    charts = rule_set.charts
    return _made(rule_set.name, charts.added, {**charts.changes, **values}, {**rule_set.reasons, **reasons})


def renamed(rule_set: RuleSet, name: str) -> RuleSet:
    return with_entries(replace(rule_set, name=name), {}, {})


def without_idle_reasons(rule_set: RuleSet) -> RuleSet:
    """A reason outlives its change while a draft is open, in case the figure is changed again."""
    charts = rule_set.charts
    rows = set(map(row_of, charts.changes))
    kept = {key: why for key, why in rule_set.reasons.items() if key in rows or charts.is_house(key)}
    return replace(rule_set, reasons=kept)


def with_copy(rule_set: RuleSet, like: str, name: str) -> tuple[RuleSet, str]:
    """The rule set with a copy of a weapon, and the copy's id."""
    charts = rule_set.charts
    original, source = charts.original_of(like), charts.path_of(like)
    words = "_".join(re.findall("[a-z0-9]+", fold(name)))[:40]
    ids = chain([words], (f"{original}_{number}" for number in count(2)))
    key = next(each for each in ids if each not in charts.weapons and _is_allowed(each, original))
    path = f"{source.partition('.')[0]}.{key}"
    # A copy of an added weapon is like the printed one too, with the same differences.
    own = {
        path + each.removeprefix(source): value
        for each, value in charts.changes.items()
        if like != original and is_under(each, source)
    }
    values = {**charts.changes, **own, f"{path}.name": name}
    return _made(rule_set.name, {**charts.added, key: original}, values, rule_set.reasons), key


def _is_allowed(key: str, like: str) -> bool:
    with suppress(MalformedRules):
        return bool(house_charts("Trial", {key: like}, {}))
    return False


def without_weapon(rule_set: RuleSet, weapon: str) -> RuleSet:
    charts = rule_set.charts
    added = {key: like for key, like in charts.added.items() if key != weapon}
    values = {
        path: value for path, value in charts.changes.items() if not is_under(path, charts.path_of(weapon))
    }
    return _made(rule_set.name, added, values, rule_set.reasons)


class Merged(NamedTuple):
    rule_set: RuleSet
    clashes: bool
    """Both changed the same thing, or made changes that are impossible together."""


def merge(base: RuleSet, theirs: RuleSet, mine: RuleSet) -> Merged:
    """Both sides' changes to `base`. Where they clash, mine stand."""
    parts, clashes = [], False
    for old, other, own in zip(_parts(base), _parts(theirs), _parts(mine), strict=True):
        touched = {key for key in {*old, *own} if old.get(key) != own.get(key)}
        clashes |= any(other.get(key) not in (old.get(key), own.get(key)) for key in touched)
        kept = {key: value for key, value in other.items() if key not in touched}
        parts.append(kept | {key: value for key, value in own.items() if key in touched})
    naming, added, values, reasons = parts
    try:
        return Merged(_made(naming["name"], added, values, reasons), clashes)
    except MalformedRules:
        return Merged(mine, True)


def _parts(rule_set: RuleSet) -> tuple[Mapping[str, Any], ...]:
    return {"name": rule_set.name}, rule_set.charts.added, rule_set.charts.changes, rule_set.reasons
