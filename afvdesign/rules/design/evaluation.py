"""Everything that follows from a design."""

from dataclasses import dataclass
from typing import Any

from afvdesign.rules.charts.ids import CategoryId
from afvdesign.rules.charts.units import TON
from afvdesign.rules.design import Design
from afvdesign.rules.design.advice import find_warnings
from afvdesign.rules.design.armor import ArmorValues, armor_values
from afvdesign.rules.design.hull import Footprint, footprint_of, smallest_hull, tonnage_limits
from afvdesign.rules.design.problems import TONNAGE_CODES, Problem, find_problems
from afvdesign.rules.design.worksheet import Line, crew_of, worksheet


@dataclass(frozen=True, slots=True)
class Evaluation:
    design: Design
    category: CategoryId
    lines: tuple[Line, ...]
    footprint: Footprint
    used_grams: int
    cost: int
    crew: int
    """Without passengers."""
    armor: ArmorValues
    armor_vs_laser: ArmorValues
    speeds: dict[str, int | None] | None
    problems: tuple[Problem, ...]
    warnings: tuple[Problem, ...]

    @property
    def legal(self) -> bool:
        return not self.problems

    @property
    def spare_grams(self) -> int:
        return self.design.tons * TON - self.used_grams

    @property
    def fitting_tons(self) -> int | None:
        """The smallest hull that holds the parts, whether or not they are all allowed."""
        return smallest_hull(self.footprint.percent, self.footprint.fixed_grams, *tonnage_limits(self.design))

    @property
    def smallest_tons(self) -> int | None:
        """The least tonnage at which the design is legal with nothing else changed."""
        curable = all(problem.code in TONNAGE_CODES for problem in self.problems)
        return self.fitting_tons if curable else None

    def as_json(self) -> dict[str, Any]:
        """The public form. `reported` adds what there is to say of house rules."""
        return {
            "legal": self.legal,
            "problems": [{"code": problem.code, "message": problem.message} for problem in self.problems],
            "warnings": [{"code": warning.code, "message": warning.message} for warning in self.warnings],
            "category": self.category,
            "used_grams": self.used_grams,
            "spare_grams": self.spare_grams,
            "cost": self.cost,
            "crew": self.crew,
            "lines": [{"label": line.label, "grams": line.grams, "cost": line.cost} for line in self.lines],
            "armor": self.armor._asdict(),
            "armor_vs_laser": self.armor_vs_laser._asdict(),
            "speeds": self.speeds,
            "smallest_tons": self.smallest_tons,
        }


def evaluate(design: Design) -> Evaluation:
    charts = design.charts
    lines = worksheet(design)
    used_grams = sum([line.grams for line in lines])
    armor = armor_values(design)
    return Evaluation(
        design=design,
        category=charts.category_of(design.tons),
        lines=lines,
        footprint=footprint_of(lines),
        used_grams=used_grams,
        cost=sum([line.cost for line in lines]),
        crew=crew_of(design),
        armor=armor,
        armor_vs_laser=armor_values(design, against_laser=True) if design.armor.ablative_layers else armor,
        speeds=charts.speeds_kph(design.suspension, design.tons, design.double_power),
        problems=find_problems(design, used_grams),
        warnings=find_warnings(design),
    )
