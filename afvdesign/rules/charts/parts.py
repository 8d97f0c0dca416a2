"""The records that the design charts are made of. Their fields are the keys of the rule-set file."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

from afvdesign.rules.charts.ids import SpeedRowId
from afvdesign.rules.charts.spec import TECH_LEVEL, Spec, price, price_of_a_share, share, weight
from afvdesign.rules.charts.terms import MAX_COMPUTER, MAX_TONS, MIN_TONS
from afvdesign.rules.charts.units import in_grams

TechLevel = Annotated[int, TECH_LEVEL]
MostTons = Annotated[int, Spec("Most tons", "t", MIN_TONS, MAX_TONS)]


@dataclass(frozen=True)
class Hull:
    cost_per_ton: Annotated[int, price("Price a ton")]
    seat_kg: Annotated[float, weight("Each of the crew, and each passenger")]

    @cached_property
    def seat_grams(self) -> int:
        return in_grams(self.seat_kg)


@dataclass(frozen=True)
class Category:
    name: str
    max_tons: MostTons
    speed_row: SpeedRowId


@dataclass(frozen=True)
class Suspension:
    name: str
    tech_level: TechLevel
    percent: Annotated[int, share()]
    cost_per_ton: Annotated[int, price_of_a_share()]
    power_percent: Annotated[int, share("Power")]
    max_tons: MostTons


@dataclass(frozen=True)
class Mounts:
    weapons_per_mount: Annotated[int, Spec("Weapons on the roof, or in the turret", "", 1, 4)]
    fixed_missiles: Annotated[int, Spec("Most fixed missiles", "", 1, 8)]
    internal_operation_cost: Annotated[int, price("Internal operation")]
    turret_kg_per_weapon: Annotated[float, weight("Secondary turret, for each weapon")]

    @cached_property
    def turret_grams_per_weapon(self) -> int:
        return in_grams(self.turret_kg_per_weapon)


@dataclass(frozen=True)
class ArmorLayer:
    name: str
    points: Annotated[int, Spec("Points", "", 1, 50)]
    percent: Annotated[int, share(low=1)]
    cost_per_ton: Annotated[int, price_of_a_share()]


@dataclass(frozen=True)
class Sloping:
    name: str
    tech_level: TechLevel
    points_per_layer: Annotated[int, Spec("Points a layer", "", 0, 20)]
    percent: Annotated[int, share()]
    cost_percent: Annotated[int, Spec("Added to the armor’s price", "%", 0, 1_000)]


@dataclass(frozen=True)
class Ablative:
    tech_level: TechLevel
    points: Annotated[int, Spec("Points a layer", "", 0, 20)]
    laser_multiple: Annotated[int, Spec("Against lasers, times a standard layer", "", 1, 10)]


@dataclass(frozen=True)
class Equipment:
    name: str
    tech_level: TechLevel
    kg: Annotated[float, weight()]
    cost: Annotated[int, price()]

    @cached_property
    def grams(self) -> int:
        return in_grams(self.kg)


@dataclass(frozen=True)
class Streamlining(Equipment):
    cost_per_ton: Annotated[int, price("Price a ton of hull")]


@dataclass(frozen=True)
class Pod(Equipment):
    capacity_kg: Annotated[float, weight("Holds")]
    cost_per_ton_carried: Annotated[int, price("Price a ton carried")]

    @cached_property
    def capacity_grams(self) -> int:
        return in_grams(self.capacity_kg)


@dataclass(frozen=True)
class DischargerRounds:
    cost: Annotated[int, price()]
    smoke_kg: Annotated[float, weight("Weight of a smoke round")]
    most_smoke: Annotated[int, Spec("Most smoke rounds", "", 1, 1_000)]

    @cached_property
    def smoke_grams(self) -> int:
        return in_grams(self.smoke_kg)


@dataclass(frozen=True)
class Paint:
    tech_level: TechLevel
    cost_per_ton: Annotated[int, price("Price a ton of hull")]


@dataclass(frozen=True)
class MineStrip:
    tech_level: TechLevel
    percent: Annotated[int, share(low=1)]
    cost_per_ton: Annotated[int, price_of_a_share()]
    reload_cost: Annotated[int, price("Price of a reload")]
    min_computer: Annotated[int, Spec("Least mark of computer", "", 0, MAX_COMPUTER)]


@dataclass(frozen=True)
class PowerPlant:
    base_percent: Annotated[int, share("Base power")]
    secondary_turret_percent: Annotated[int, share("For a secondary turret")]
    cost_per_ton: Annotated[int, price_of_a_share()]


@dataclass(frozen=True)
class FiringPort:
    tech_level: TechLevel
    cost: Annotated[int, price()]
    sealed_cost: Annotated[int, price("Price in a sealed hull")]


@dataclass(frozen=True)
class Configurations:
    non_turreted_points: Annotated[int, Spec("Points a layer for having no turret", "", 0, 20)]
    carriage_layers: Annotated[int, Spec("Most layers on an AA or artillery carriage", "", 0, 15)]
    aa_guns: Annotated[int, Spec("Most guns on an AA mount", "", 1, 8)]
