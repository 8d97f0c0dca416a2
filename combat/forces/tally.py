"""What a force comes to, and whether it keeps to its limits."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import blake2b
from typing import NamedTuple

from django.http import HttpRequest

from afvdesign.models import Revision, Vehicle
from afvdesign.models.library import VehicleQuerySet
from afvdesign.rules.charts import Charts
from afvdesign.rules.design import Design
from afvdesign.rules.design.evaluation import evaluate
from afvdesign.rules.design.house import Marks, marks_of
from afvdesign.rules.drawing import draw
from combat.engine.model.fitting import why_not_fit
from combat.engine.model.forces import sheet_from_design
from combat.models.challenges import Lineup
from combat.rosters.unit import Unit
from hulldown.core.context import club_of
from hulldown.core.formats import format_credits

MOST_VEHICLES = 60


class Limits(NamedTuple):
    budget: int | None
    tech_level: int | None
    # A challenge's rule set. In a named force each design keeps its own.
    charts: Charts | None = None


class Line(NamedTuple):
    """So many of one design."""

    design: Design
    number: int
    price: int
    # In the library. A standing unit's have none.
    vehicle_id: int | None = None
    # Its figures under the challenge's rules are not those that the library shows.
    is_reworked: bool = False

    @property
    def cost(self) -> int:
        return self.price * self.number

    @property
    def front_armor(self) -> int:
        return sheet_from_design(self.design).profile.armor.at("front")

    @property
    def marks(self) -> Marks:
        return marks_of(evaluate(self.design)) if self.design.rules else Marks()

    @property
    def drawing(self) -> str:
        return draw(self.design, labels=False)


@dataclass(frozen=True)
class Tally:
    lines: list[Line]
    limits: Limits
    # Vehicles that have been deleted, or are no longer shared.
    gone: tuple[int, ...] = ()

    @property
    def cost(self) -> int:
        return sum(line.cost for line in self.lines)

    @property
    def vehicles(self) -> int:
        return sum(line.number for line in self.lines)

    @property
    def left(self) -> int | None:
        return None if self.limits.budget is None else self.limits.budget - self.cost

    @property
    def over(self) -> int:
        return max(-(self.left or 0), 0)

    @property
    def digest(self) -> str:
        """It changes with anything that a player who locks the force has been shown."""
        shown = [(line.design.model_dump_json(), line.number) for line in self.lines]
        return blake2b(repr(shown).encode(), digest_size=8).hexdigest()

    @property
    def faults(self) -> list[str]:
        return list(dict.fromkeys(self._faults()))

    def _faults(self) -> Iterator[str]:
        if self.over:
            yield f"It is {format_credits(self.over)} over the budget."
        if self.vehicles > MOST_VEHICLES:
            yield f"It has {self.vehicles:,} vehicles, and the limit is {MOST_VEHICLES}."
        if self.gone:
            yield "It has a vehicle that is no longer in the library, or no longer shared with you."
        for line in self.lines:
            if reason := why_barred(line.design, self.limits):
                yield reason


def why_barred(design: Design, limits: Limits) -> str:
    if limits.tech_level and design.tech_level > limits.tech_level:
        return f"{design.name} is TL{design.tech_level}, and the limit is TL{limits.tech_level}."
    if limits.charts and (reason := why_not_fit(design, limits.charts)):
        return f"{design.name} does not fit the rules. {reason}"
    return "" if evaluate(design).legal else f"{design.name} is not a legal design."


def line_of(design: Design, number: int) -> Line:
    return Line(design, number, evaluate(design).cost)


def bought_line(revision: Revision, number: int, limits: Limits) -> Line:
    """It is built under the challenge's rules, unless they lack its weapon."""
    design, charts = revision.design, limits.charts
    if charts and _is_changed_by(design, charts) and not design.weapons_not_in(charts):
        return line_of(design.under(charts), number)._replace(
            vehicle_id=revision.vehicle_id, is_reworked=True
        )
    return line_of(design, number)._replace(vehicle_id=revision.vehicle_id)


def _is_changed_by(design: Design, charts: Charts) -> bool:
    """They may leave its figures alone, and yet allow what its own rules forbid."""
    is_tried_afresh = not design.charts.same_figures(charts) and not evaluate(design).legal
    return is_tried_afresh or bool(why_not_fit(design, charts))


def usable_vehicles(request: HttpRequest) -> VehicleQuerySet:
    """A guest of a club that is closed to visitors has only the vehicles that come with Hulldown."""
    visible = Vehicle.objects.visible_to(request.user)
    return (
        visible
        if request.user.is_authenticated or club_of(request).visitors_may_browse
        else visible.built_in()
    )


def tally_of(lineup: Lineup, vehicles: VehicleQuerySet, limits: Limits) -> Tally:
    numbers: dict[int, int] = dict(lineup.lines)
    latest = {each.vehicle_id: each for each in Revision.objects.latest_of(vehicles.filter(pk__in=numbers))}
    lines = [bought_line(latest[pk], number, limits) for pk, number in numbers.items() if pk in latest]
    return Tally(lines, limits, tuple(pk for pk in numbers if pk not in latest))


def tally_of_unit(unit: Unit, limits: Limits) -> Tally:
    """Every vehicle that is fit to fight, at the price of a new one."""
    kinds = {vehicle.design: unit.design_of(vehicle) for vehicle in unit.fit}
    numbers = Counter(vehicle.design for vehicle in unit.fit)
    return Tally([line_of(design, numbers[key]) for key, design in kinds.items()], limits)
