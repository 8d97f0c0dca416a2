"""What changed between two saves, and what that did to weight, cost and armor."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from afvdesign.library.facts import Facts, choices_of, figures_of, unmarked
from afvdesign.library.saving import Draft
from afvdesign.rules.charts import PRINTED
from afvdesign.rules.charts.units import format_tons
from afvdesign.rules.design import Design
from afvdesign.rules.design.evaluation import Evaluation, evaluate
from afvdesign.rules.design.house import changed_figures
from hulldown.core.formats import format_credits

_RULES = ("Rules", "House figures")
_LISTS = frozenset(
    (
        "Secondary weapons",
        "Sensors",
        "Sensors in the pod",
        "Communications",
        "Modifications",
        "Extras",
        "Tags",
        "House figures",
    )
)


class Change(NamedTuple):
    label: str
    text: str


class Effect(NamedTuple):
    label: str
    before: str
    after: str
    change: str


@dataclass(frozen=True)
class Difference:
    changes: list[Change]
    effects: list[Effect]
    notes: tuple[str, str] | None
    """Both versions of the notes, if they differ."""


def difference(before: Draft, after: Draft) -> Difference:
    notes = (before.design.notes, after.design.notes)
    return Difference(
        changes=changes_between(before, after),
        effects=_effects(evaluate(before.design), evaluate(after.design)),
        notes=notes if notes[0] != notes[1] else None,
    )


def changes_between(before: Draft, after: Draft) -> list[Change]:
    old, new = _facts(before), _facts(after)
    changes = [
        Change(label, _reword(label, old[label], new[label])) for label in old if old[label] != new[label]
    ]
    if revised := _revised_figures(before.design, after.design):
        others = [each for each in changes if each.label != "House figures"]
        changes = [*others, Change("House figures", revised)]
    elif before.design.rules != after.design.rules and all(old[label] == new[label] for label in _RULES):
        changes.append(Change("Rules", "another revision, with the same figures for this vehicle"))
    if before.design.notes != after.design.notes:
        verb = "added" if not before.design.notes else "edited" if after.design.notes else "removed"
        changes.append(Change("Notes", verb))
    return changes


def _revised_figures(before: Design, after: Design) -> str:
    """From one house rule set to another, where most of the notes would be said twice over."""
    if not (before.rules and after.rules) or before.rules == after.rules:
        return ""
    return ". ".join(map(str, changed_figures(evaluate(before), evaluate(after))))


def _facts(draft: Draft) -> Facts:
    return {
        "Name": (f"“{draft.design.name}”",),
        **choices_of(draft.design),
        "Tags": draft.tags,
        "Sharing": (draft.visibility,),
    }


def _reword(label: str, old: tuple[str, ...], new: tuple[str, ...]) -> str:
    if label not in _LISTS:
        return f"{', '.join(old) or 'none'} → {', '.join(new) or 'none'}"
    moves = (("removed", Counter(old) - Counter(new)), ("added", Counter(new) - Counter(old)))
    parts = [f"{verb} {', '.join(items.elements())}" for verb, items in moves if items]
    return "; ".join(parts) or "put in another order"


def _tons(grams: int) -> str:
    return f"{format_tons(grams)} t"


def _measured(label: str, before: int, after: int, write: Callable[[int], str]) -> Effect:
    change = "" if before == after else f"{'+' if after > before else '−'}{write(abs(after - before))}"
    return Effect(label, write(before), write(after), change)


def _effects(before: Evaluation, after: Evaluation) -> list[Effect]:
    """Weight, cost and armor always; the other figures where they moved."""
    effects = [
        _measured("Weight used", before.used_grams, after.used_grams, _tons),
        _measured("Cost", before.cost, after.cost, format_credits),
        *(
            _measured(f"Armor, {aspect}", before.armor.at(aspect), after.armor.at(aspect), str)
            for aspect in PRINTED.aspects
        ),
    ]
    old, new = figures_of(before), figures_of(after)
    shown = {"Spare", *(effect.label for effect in effects)}
    return effects + [
        Effect(label, ", ".join(old[label]) or "–", ", ".join(new[label]) or "–", "changed")
        for label in old
        if label not in shown and unmarked(old[label]) != unmarked(new[label])
    ]
