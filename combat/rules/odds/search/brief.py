"""What a search is asked, the space that it covers, and what it answers."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, get_args

from pydantic import BaseModel, ConfigDict, Field

from afvdesign.rules.charts import PRINTED, Charts
from afvdesign.rules.charts.file import CarriedRules
from afvdesign.rules.charts.ids import ConfigurationId, SensorId, SlopingId, SuspensionId
from afvdesign.rules.charts.options import DEFAULT_OPTIONS, RulesOptions
from afvdesign.rules.charts.terms import MAX_COMPUTER, MAX_TECH_LEVEL, MAX_TONS
from afvdesign.rules.design import Design
from combat.rules.profile import Aspect

MAX_RIVALS = 5
FirstFire = Literal["either", "mine", "theirs"]


class Brief(BaseModel):
    """A budget of None is no limit. Grav vehicles meet `least_speed_kph` at nap of the earth."""

    model_config = ConfigDict(frozen=True)

    tech_level: int
    budget: int | None
    rivals: tuple[Design, ...] = Field(min_length=1, max_length=MAX_RIVALS)
    range_m: int
    aspect: Aspect = "front"
    first_fire: FirstFire = "either"
    least_speed_kph: int = 0
    terrain: Literal["road", "cross_country", "rough"] = "cross_country"
    passengers: int = 0
    heaviest_tons: int = MAX_TONS
    suspension: SuspensionId | None = None
    exchanges: int = 10
    options: RulesOptions = DEFAULT_OPTIONS
    # What the designs are built under, and the modifiers to hit. Each rival has the figures of its own.
    rules: CarriedRules = Field(default=None, exclude_if=lambda rules: rules is None)

    @property
    def charts(self) -> Charts:
        return self.rules or PRINTED


@dataclass(frozen=True)
class Space:
    """The choices to combine. The default is everything; what the brief's TL forbids drops out."""

    suspensions: tuple[SuspensionId, ...] = get_args(SuspensionId)
    configurations: tuple[ConfigurationId, ...] = get_args(ConfigurationId)
    # None is all that the brief's rules have.
    weapons: tuple[str, ...] | None = None
    layers: tuple[int, ...] = tuple(range(MAX_TECH_LEVEL + 1))
    ablative_layers: tuple[int, ...] = tuple(range(MAX_TECH_LEVEL + 1))
    slopings: tuple[SlopingId, ...] = get_args(SlopingId)
    computers: tuple[int, ...] = tuple(range(MAX_COMPUTER + 1))
    sensors: tuple[SensorId, ...] = ("laser_designator", "tactical_ladar", "doppler_radar", "tactical_radar")


EVERYTHING = Space()


class Point(BaseModel):
    """A legal design on its smallest hull, which nothing as cheap beats."""

    model_config = ConfigDict(frozen=True)

    design: Design
    cost: int
    chance: Fraction


class Findings(BaseModel):
    """The front, cheapest first. If it is empty, `obstacles` say why, in sentences."""

    format: Literal["hulldown-search/1"] = "hulldown-search/1"
    front: tuple[Point, ...]
    combinations: int
    obstacles: tuple[str, ...] = ()
