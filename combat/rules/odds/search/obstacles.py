"""A whole search: the front, or else which of the needs stands in the way."""

from collections.abc import Iterable
from itertools import combinations

from afvdesign.rules.charts.terms import MAX_TONS
from combat.rules.odds.search.brief import EVERYTHING, Brief, Findings, Point, Space
from combat.rules.odds.search.front import Progress, find_front

# Each need, with the value that asks for nothing.
_NO_NEED = {
    "budget": None,
    "least_speed_kph": 0,
    "passengers": 0,
    "heaviest_tons": MAX_TONS,
    "suspension": None,
}


def search(brief: Brief, space: Space = EVERYTHING, progress: Progress = lambda percent: None) -> Findings:
    findings = find_front(brief, space, progress)
    if findings.front:
        return findings
    return findings.model_copy(update={"obstacles": tuple(_obstacles(brief, space, progress))})


def _obstacles(brief: Brief, space: Space, progress: Progress) -> list[str]:
    """The fewest needs whose removal lets some design win; each alternative is a sentence."""

    def cheapest_without(dropped: Iterable[str]) -> Point | None:
        relaxed = brief.model_copy(update={need: _NO_NEED[need] for need in dropped})
        return next(iter(find_front(relaxed, space).front), None)

    needs = [need for need, nothing in _NO_NEED.items() if getattr(brief, need) != nothing]
    if not cheapest_without(needs):
        rivals = "the rival" if len(brief.rivals) == 1 else "any of the rivals"
        return [
            f"The needs are not the obstacle: no TL{brief.tech_level} design can win against {rivals} at "
            f"{brief.range_m:,} m, {brief.aspect} to {brief.aspect}. Try another range, aspect or TL."
        ]
    sentences = []
    for count in range(1, len(needs) + 1):
        progress(80 + 3 * count)
        for dropped in combinations(needs, count):
            if point := cheapest_without(dropped):
                named = " together with ".join(_named(brief, need) for need in dropped)
                sentences.append(
                    f"The obstacle is {named}. Without {'it' if count == 1 else 'them'}, the cheapest design "
                    f"that can win costs Cr{point.cost:,} and weighs {point.design.tons} tons."
                )
        if sentences:
            break
    return sentences


def _named(brief: Brief, need: str) -> str:
    suspension = brief.charts.suspensions[brief.suspension or "wheels"].name.lower()
    return {
        "budget": f"the budget of Cr{brief.budget or 0:,}",
        "least_speed_kph": f"the least speed of {brief.least_speed_kph:,} kph",
        "passengers": f"the room for {brief.passengers:,} passenger{'s' if brief.passengers > 1 else ''}",
        "heaviest_tons": f"the heaviest hull of {brief.heaviest_tons} tons",
        "suspension": f"the choice of {suspension}",
    }[need]
