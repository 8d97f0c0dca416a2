"""One record for each weapon, and those of what it fires. Their fields are the keys of the rule-set file."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, NamedTuple, TypeVar

from afvdesign.rules.charts.ids import Family, MountId, WeaponKind
from afvdesign.rules.charts.parts import TechLevel
from afvdesign.rules.charts.spec import PENETRATION, Spec, distance, numbered, price, share, weight
from afvdesign.rules.charts.terms import BAND_NAMES
from afvdesign.rules.charts.units import in_grams, round_half_up

T = TypeVar("T", int, float)

GENERATIONS = numbered("at its own TL", "one TL later", "two or more TLs later")
BANDS = numbered(*BAND_NAMES)
# Exact odds grow with every shot.
MAX_ROF = 20


class Ammunition(NamedTuple):
    grams: int
    tenth_credits: int

    def cost_of(self, rounds: int) -> int:
        return round_half_up(rounds * self.tenth_credits, 10)


class Reach(NamedTuple):
    """A cell of the direct fire chart."""

    max_m: Annotated[int, distance("range")]
    penetration: Annotated[int, Spec("penetration", "", PENETRATION.low, PENETRATION.high)]


class Band(NamedTuple):
    name: str
    needs: int
    max_m: int
    """Inclusive."""
    penetration: int
    auto_fire_dm: int = 0


Bands = tuple[Band, ...]


class Barrel(NamedTuple):
    """How a cannon is drawn."""

    length: int
    half_thickness: float
    coiled: bool = False


@dataclass(frozen=True)
class Weapon:
    """Where `kg` and `rof` hold three figures, they are for its own TL, one above, and two or more above."""

    name: Annotated[str, Spec("Name", high=40)]
    kind: WeaponKind
    tech_level: TechLevel
    kg: Annotated[
        float | tuple[float, float, float], Spec("Weight", "kg", 0, 200_000, 3, rows=GENERATIONS)
    ] = 0
    cost: Annotated[int, price()] = 0
    rof: Annotated[int | tuple[int, int, int], Spec("ROF", "", 1, MAX_ROF, rows=GENERATIONS)] = 1
    gunners: Annotated[int, Spec("Gun crew", "", 1, 2)] = 1
    power_percent: Annotated[int, share("Power")] = 0
    tracking_kg: Annotated[float, weight("Tracking gear")] = 0
    round_kg: Annotated[float, Spec("Weight of a round", "kg", 0.001, 10_000, 3)] = 0
    """Of an artillery piece, its HE shell. 0 if it fires no rounds."""
    round_cost: Annotated[float, Spec("Price of a round", "Cr", 0, 10_000_000, 1)] = 0
    burst: Annotated[int, Spec("Rounds in a burst", "", 1, 1_000)] = 1
    bands: Annotated[tuple[Reach, ...], Spec("", rows=BANDS)] = ()
    auto_fire: Annotated[
        tuple[int, ...],
        Spec(
            "Automatic fire", "", 0, 12, rows=numbered(*(f"at {band.lower()} range" for band in BAND_NAMES))
        ),
    ] = ()
    range_m: Annotated[int, distance("Range", 500_000)] = 0
    burst_radius_m: Annotated[int, Spec("Burst radius", "m", 1, 250)] = 0
    family: Family | None = None
    mounts: tuple[MountId, ...] = ()
    """As a secondary weapon, the usual one first."""
    on_aa_mount: bool = False
    """A secondary weapon that can also be an AA vehicle's main weapon."""
    fires_missiles: bool = False
    fires_guided_shells: bool = False
    carries_fixed_missiles: bool = False
    barrel: Barrel | None = None
    like: str = ""
    """The printed weapon that this one was copied from, if a rule set added it."""

    @cached_property
    def ammunition(self) -> Ammunition | None:
        """Its magazine's rounds. Artillery has shells instead."""
        if self.kind == "artillery" or not self.round_kg:
            return None
        return Ammunition(in_grams(self.round_kg), round(self.round_cost * 10))

    @cached_property
    def grams(self) -> int:
        """At its own TL, and at any other unless it is a plasma or fusion gun."""
        return self.grams_at(self.tech_level)

    def grams_at(self, tech_level: int) -> int:
        return in_grams(self._at(self.kg, tech_level))

    def rof_at(self, tech_level: int) -> int:
        return self._at(self.rof, tech_level)

    def _at(self, figure: T | tuple[T, T, T], tech_level: int) -> T:
        return figure[max(0, min(tech_level - self.tech_level, 2))] if isinstance(figure, tuple) else figure


@dataclass(frozen=True)
class Missile:
    kg: Annotated[float, Spec("Weight", "kg", 0.001, 10_000, 3)]
    cost: Annotated[int, Spec("Price", "Cr", 0, 10_000_000)]

    @cached_property
    def ammunition(self) -> Ammunition:
        return Ammunition(in_grams(self.kg), self.cost * 10)


@dataclass(frozen=True)
class MissileReach:
    range_m: Annotated[int, distance("Range")]
    penetration: Annotated[int, PENETRATION]


@dataclass(frozen=True)
class Shell:
    """A field that is None does not apply to this shell."""

    name: str
    tech_level: TechLevel
    price_multiple: Annotated[int | None, Spec("Price, times the HE shell’s", "", 1, 100)] = None
    guided_cost: Annotated[int | None, Spec("Price", "Cr", 1, 10_000_000)] = None
    """Guided rounds have one price and weight, whatever fires them."""
    guided_kg: Annotated[float | None, Spec("Weight", "kg", 0.001, 10_000, 3)] = None
    penetration: Annotated[int | None, PENETRATION] = None
    """A CLGM penetrates as a missile of its TL."""
    burst_multiple: Annotated[int | None, Spec("Burst, times the HE shell’s", "", 1, 10)] = None


@dataclass(frozen=True)
class Rockets:
    tech_level: TechLevel
    extra_weight_percent: Annotated[int, Spec("Added to the howitzer’s weight", "%", 0, 1_000)]
    extra_cost_percent: Annotated[int, Spec("Added to the howitzer’s price", "%", 0, 1_000)]
    range_m_per_tech_level: Annotated[int, distance("Range for each TL", 30_000)]
    shell_weight_percent: Annotated[int, Spec("Weight of a shell, against a plain one", "%", 100, 1_000)]
    shell_price_multiple: Annotated[int, Spec("Price of a shell, times a plain one’s", "", 1, 100)]
