"""Chart V's armor values, by aspect."""

from typing import NamedTuple

from afvdesign.rules.charts.ids import Aspect
from afvdesign.rules.design import Design


class ArmorValues(NamedTuple):
    front: int
    oblique: int
    side: int
    rear: int
    top: int

    def at(self, aspect: Aspect) -> int:
        value: int = getattr(self, aspect)
        return value


def points_per_layer(design: Design) -> int:
    """What one standard layer is worth, with the slope of the hull."""
    charts = design.charts
    points = (
        charts.armor_layer(design.tech_level).points + charts.slopings[design.armor.sloping].points_per_layer
    )
    return points + (
        charts.configurations.non_turreted_points if design.configuration == "non_turreted" else 0
    )


def points_per_ablative_layer(design: Design, against_laser: bool) -> int:
    charts = design.charts
    if against_laser:
        return charts.ablative.laser_multiple * charts.armor_layer(design.tech_level).points
    return charts.ablative.points


def armor_values(
    design: Design, *, against_laser: bool = False, ablative_layers_lost: int = 0
) -> ArmorValues:
    ablative_layers = max(design.armor.ablative_layers - ablative_layers_lost, 0)
    total = design.armor.layers * points_per_layer(design)
    total += ablative_layers * points_per_ablative_layer(design, against_laser)
    front, oblique, side, rear, top = [total * percent // 100 for percent in design.charts.aspects.values()]
    return ArmorValues(front, oblique, side, rear, 0 if design.open_topped else top)
