"""The one footing on which designs meet in the odds lab, whatever rules each was made under."""

from collections.abc import Sequence
from typing import NamedTuple

from afvdesign.rules.charts import PRINTED, Charts
from afvdesign.rules.design import Design
from afvdesign.rules.design.evaluation import evaluate
from combat.rules.marks import rules_name


class Footing(NamedTuple):
    designs: tuple[Design, ...]
    # For the modifiers to hit and the default options.
    charts: Charts
    # For the page to show. Empty where there are no house rules at all.
    words: str


def as_made(designs: Sequence[Design]) -> Footing:
    """Each keeps its own figures. The modifiers are the house ones if they have just one such set."""
    house = list(dict.fromkeys(design.charts for design in designs if design.rules))
    if not house:
        return Footing(tuple(designs), PRINTED, "")
    charts = house[0] if all(map(house[0].same_figures, house)) else PRINTED
    if all(design.charts.same_figures(charts) for design in designs):
        return Footing(tuple(designs), charts, f"Worked out under {rules_name(charts)}.")
    each = "; ".join(
        f"{design.name} under {rules_name(design.charts, beside=house[:1])}" for design in designs
    )
    words = f"Each keeps the figures that it was made with: {each}. "
    words += f"The modifiers to hit and the default options are those of {rules_name(charts)}."
    return Footing(tuple(designs), charts, words)


def all_under(charts: Charts, designs: Sequence[Design]) -> Footing:
    """Each is worked out afresh, unless it has a weapon that these rules lack."""
    fielded, words = [], [f"Worked out under {rules_name(charts)}."]
    for design in designs:
        made = f"{design.name} was made under {rules_name(design.charts, beside=[charts])}"
        if lacked := design.weapons_not_in(charts):
            words.append(f"{made}, and keeps those figures, as there is no {lacked[0]} here.")
        elif not design.charts.same_figures(charts):
            words.append(f"{made}, and is worked out afresh.")
            if evaluate(design).legal and not evaluate(design.under(charts)).legal:
                words.append(f"That makes {design.name} illegal.")
        fielded.append(design if lacked else design.under(charts))
    is_plain = charts.is_printed and len(words) == 1
    return Footing(tuple(fielded), charts, "" if is_plain else " ".join(dict.fromkeys(words)))
