"""How a design grows with its hull, and the smallest hull that holds it."""

from collections.abc import Iterable
from typing import NamedTuple

from afvdesign.rules.charts import terms
from afvdesign.rules.charts.units import PERCENT_OF_TON, format_weight
from afvdesign.rules.design import Design
from afvdesign.rules.design.worksheet import Line, worksheet


class Footprint(NamedTuple):
    """A design's weight and price at any tonnage: a fixed part, plus a part for each ton of hull."""

    percent: int
    fixed_grams: int
    hundredths_per_ton: int
    fixed_cost: int

    def grams_at(self, tons: int) -> int:
        return self.fixed_grams + self.percent * tons * PERCENT_OF_TON

    def cost_at(self, tons: int) -> int:
        # Only the sloping line can leave a fraction, so rounding the sum rounds that line.
        return self.fixed_cost + (self.hundredths_per_ton * tons + 50) // 100


def footprint(design: Design) -> Footprint:
    return footprint_of(worksheet(design))


def footprint_of(lines: Iterable[Line]) -> Footprint:
    percent = fixed_grams = hundredths = fixed_cost = 0
    for line in lines:
        if line.percent or line.hundredths_per_ton:
            percent += line.percent
            hundredths += line.hundredths_per_ton
        else:
            fixed_grams += line.grams
            fixed_cost += line.cost
    return Footprint(percent, fixed_grams, hundredths, fixed_cost)


def tons_needed(percent: int, fixed_grams: int) -> int | None:
    """The least whole tonnage that holds the weight, whatever the charts allow. None if no size does."""
    if percent >= 100:
        return None
    return -(-fixed_grams // ((100 - percent) * PERCENT_OF_TON))


def tonnage_limits(design: Design) -> tuple[int, int]:
    """The lightest and heaviest hull that the suspension, carriage and secondary mounts allow."""
    charts = design.charts
    both_mounts = design.weapons_on("roof") and design.weapons_on("secondary_turret")
    least = charts.both_mounts_min_tons if both_mounts else terms.MIN_TONS
    most = charts.suspensions[design.suspension].max_tons
    if design.configuration in terms.CARRIAGES:
        most = min(most, charts.carriage_max_tons)
    return least, most


def smallest_hull(
    percent: int, fixed_grams: int, least: int = terms.MIN_TONS, most: int = terms.MAX_TONS
) -> int | None:
    needed = tons_needed(percent, fixed_grams)
    if needed is None or max(needed, least) > most:
        return None
    return max(needed, least)


def fit_hull(design: Design) -> Design:
    """The design on its smallest hull, or as it is if no hull will do."""
    size = footprint(design)
    tons = smallest_hull(size.percent, size.fixed_grams, *tonnage_limits(design))
    return design if tons in (None, design.tons) else design.model_copy(update={"tons": tons})


def why_no_hull_fits(design: Design, size: Footprint) -> str:
    """Empty if one does."""
    charts = design.charts
    least, most = tonnage_limits(design)
    needed = tons_needed(size.percent, size.fixed_grams)
    if needed is None:
        return f"The parts that grow with the hull take {size.percent}% of it, so no size is enough."
    if max(needed, least) <= most:
        return ""
    if most == terms.MAX_TONS:
        limit = f"the largest hull is {most} tons"
    elif design.configuration in terms.CARRIAGES and most == charts.carriage_max_tons:
        limit = f"an AA or artillery carriage is {most} tons at most"
    else:
        limit = f"{charts.suspensions[design.suspension].name.lower()} cannot carry more than {most} tons"
    if needed <= most:
        return f"Roof weapons together with a secondary turret need {least} tons, but {limit}."
    return (
        f"{format_weight(size.fixed_grams)} of fixed parts in the {100 - size.percent}% of the hull "
        f"that is left need {needed:,} tons, but {limit}."
    )
