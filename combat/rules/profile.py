"""A vehicle's fighting figures: all that gunnery needs, with or without a design behind them."""

from dataclasses import dataclass
from typing import Literal, get_args

Aspect = Literal["front", "oblique", "side", "rear", "top"]
ASPECTS: tuple[Aspect, ...] = get_args(Aspect)

# "gun" is cannon fire, "automatic" the chain gun and lighter slug-throwers, "energy" plasma or fusion.
WeaponKind = Literal["gun", "missile", "automatic", "laser", "energy", "meson"]
Aerosol = Literal["none", "monochromatic", "prismatic"]
Altitude = Literal["grounded", "noe", "high"]
PopUp = Literal["none", "up", "up_and_down"]


@dataclass(frozen=True, slots=True)
class Band:
    """One cell of the weapons chart. `max_m` is inclusive."""

    name: str
    max_m: int
    needs: int
    penetration: int
    automatic_dm: int = 0


@dataclass(frozen=True, slots=True)
class Weapon:
    """One way to fire. A gun/missile launcher is two of these.

    `key` is unique on its vehicle. `rounds` is the full load, or None if the weapon needs none. A laser's
    rounds are for its coaxial autocannon, whose bands are `scrub_bands`.
    """

    key: str
    name: str
    kind: WeaponKind
    tech_level: int
    rof: int
    bands: tuple[Band, ...]
    rounds: int | None = None
    rounds_per_shot: int = 1
    main: bool = True
    scrub_bands: tuple[Band, ...] = ()
    direct_fire_dm: int = 0
    # Where a secondary weapon sits, which decides who dies with it.
    mount: Literal["main", "roof", "roof_internal", "secondary_turret", "fixed"] = "main"
    # In tenths of a credit, since small-arms rounds cost fractions.
    round_cost_tenths: int = 0

    @property
    def max_range_m(self) -> int:
        return self.bands[-1].max_m if self.bands else 0


@dataclass(frozen=True, slots=True)
class Faces:
    """Armor at each aspect."""

    front: int
    oblique: int
    side: int
    rear: int
    top: int


@dataclass(frozen=True, slots=True)
class Armor:
    """Armor as built, then with one ablative layer gone, two gone, and so on."""

    normal: tuple[Faces, ...]
    vs_laser: tuple[Faces, ...]

    @classmethod
    def plain(cls, faces: Faces) -> "Armor":
        return cls((faces,), (faces,))

    @property
    def ablative_layers(self) -> int:
        return len(self.normal) - 1

    def at(self, aspect: Aspect, *, laser: bool = False, layers_lost: int = 0) -> int:
        table = self.vs_laser if laser else self.normal
        points: int = getattr(table[layers_lost if layers_lost < len(table) else -1], aspect)
        return points


@dataclass(frozen=True, slots=True)
class Profile:
    """A vehicle as it fights. For a damaged one, `dataclasses.replace` what it has lost."""

    name: str
    tech_level: int
    armor: Armor
    weapons: tuple[Weapon, ...] = ()
    suspension: str = "tracks"
    turreted: bool = True
    anti_aircraft: bool = False
    computer: int = 0
    battle_display: bool = False
    # Design-file ids, the pod's included.
    sensors: tuple[str, ...] = ()
    jammer: bool = False
    painted: bool = False
    mine_strips: int = 0
    aerosol: Aerosol = "none"
    aerosol_rounds: int = 0

    def weapon(self, key: str) -> Weapon | None:
        for weapon in self.weapons:
            if weapon.key == key:
                return weapon
        return None


@dataclass(frozen=True, slots=True)
class Stance:
    """What a vehicle is doing as an exchange begins. The default is halted, grounded and in the open."""

    speed_kph: int = 0
    altitude: Altitude = "grounded"
    pop_up: PopUp = "none"
    hull_down: bool = False
    moved_in_view_m: int = 0
    # The cloud that it is in, and the strips that it fires for this exchange.
    aerosol: Aerosol = "none"
    mine_strips: int = 0
    jamming: bool = True

    @property
    def airborne(self) -> bool:
        return self.altitude != "grounded" or self.pop_up != "none"


HALTED = Stance()
