"""The charts as one value: every figure that a rule set may change."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import Annotated, Any, Self

from afvdesign.rules.charts import arms, parts
from afvdesign.rules.charts.abstract_battle import SIZE_NAMES, Size
from afvdesign.rules.charts.arms import Band, Bands, Weapon
from afvdesign.rules.charts.ids import (
    Aspect,
    CategoryId,
    CommunicationId,
    DischargerId,
    ModificationId,
    SensorId,
    ShellId,
    SlopingId,
    SpeedRowId,
    SuspensionId,
)
from afvdesign.rules.charts.options import OPTIONS, RulesOptions
from afvdesign.rules.charts.spec import Spec, Table, Value, numbered
from afvdesign.rules.charts.terms import BAND_NAMES, MIN_TECH_LEVEL, MIN_TONS, SPEED_NAMES, SPEED_ROWS
from afvdesign.rules.charts.to_hit import TO_HIT_LABELS, ToHit
from afvdesign.rules.charts.units import KPH_PER_MOVEMENT_POINT, in_grams

_DRIVES = {
    "wheels": "Wheels",
    "tracks": "Tracks",
    "air_cushion": "Air cushion",
    "anti_gravity": "Anti-gravity",
}
_SPEEDS = Spec(
    "Speeds", "kph", 0, 2_000, step=KPH_PER_MOVEMENT_POINT, rows=_DRIVES | SPEED_ROWS | SPEED_NAMES
)
_TARGETS = numbered(*(f"At {name.lower()}" for name in SIZE_NAMES.values()))
_MATRIX = Spec("Abstract battle: firing", "", -20, 20, rows=_TARGETS | SIZE_NAMES)
_LOSSES = Spec(
    "Abstract battle: losses", "%", 0, 100, rows={str(n): f"A total of {n}" for n in range(-1, 10)}
)
_OPTIONS = Spec(
    "Default options", rows={each.key: Spec(each.label, choices=each.readings) for each in OPTIONS}
)
_MISSILES = Spec("Missile ranges", rows={str(level): f"TL{level}" for level in range(7, 16)})


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Charts:
    """`PRINTED`, or what `house_charts` makes of it. Two are equal if their names and differences are."""

    name: str
    added: Table[str, str] = field(default_factory=Table)
    """Each added weapon's id, with that of the printed weapon that it copies."""
    changes: Table[str, Value] = field(default_factory=Table)
    """By path, each figure that differs from the print, or on an added weapon from its original."""

    hull: Annotated[parts.Hull, Spec("Hull")]
    categories: Annotated[Table[CategoryId, parts.Category], Spec("Sizes")]
    suspensions: Annotated[Table[SuspensionId, parts.Suspension], Spec("Suspensions")]
    speeds: Annotated[Table[SuspensionId, Table[SpeedRowId, Table[str, int]]], _SPEEDS]
    """0 is impassable."""
    configurations: Annotated[parts.Configurations, Spec("Configurations")]
    power_plant: Annotated[parts.PowerPlant, Spec("Power plant")]

    guns: Annotated[Table[str, Weapon], Spec("Main weapons", key="main_weapons")]
    secondary_weapons: Annotated[Table[str, Weapon], Spec("Secondary weapons")]
    mounts: Annotated[parts.Mounts, Spec("Secondary mounts")]
    infantry_weapons: Annotated[Table[str, Weapon], Spec("Infantry weapons")]
    """Those that no vehicle mounts."""
    missile: Annotated[arms.Missile, Spec("A missile")]
    missile_ranges: Annotated[Table[int, arms.MissileReach], _MISSILES]
    pieces: Annotated[Table[str, Weapon], Spec("Artillery", key="main_weapons")]
    shells: Annotated[Table[ShellId, arms.Shell], Spec("Shells")]
    rockets: Annotated[arms.Rockets, Spec("Rocket howitzers")]

    armor: Annotated[Table[str, parts.ArmorLayer], Spec("A layer of armor")]
    """Each entry is for two tech levels."""
    slopings: Annotated[Table[SlopingId, parts.Sloping], Spec("Sloping")]
    aspects: Annotated[Table[Aspect, int], Spec("Armor by aspect", "%", 0, 100)]
    ablative: Annotated[parts.Ablative, Spec("Ablative armor")]
    dischargers: Annotated[Table[DischargerId, parts.Equipment], Spec("Dischargers")]
    discharger_rounds: Annotated[parts.DischargerRounds, Spec("Discharger rounds")]
    paint: Annotated[parts.Paint, Spec("Reflective paint")]
    mine_strip: Annotated[parts.MineStrip, Spec("Mine strips")]

    computers: Annotated[Table[int, parts.Equipment], Spec("Computers")]
    sensors: Annotated[Table[SensorId, parts.Equipment], Spec("Sensors")]
    pod: Annotated[parts.Pod, Spec("Extensor pod")]
    communications: Annotated[Table[CommunicationId, parts.Equipment], Spec("Communications")]
    modifications: Annotated[Table[ModificationId, parts.Equipment], Spec("Modifications")]
    firing_port: Annotated[parts.FiringPort, Spec("Firing ports")]

    throws: Annotated[tuple[int, int, int], Spec("The throw to hit", "", 2, 15, rows=arms.BANDS)]
    to_hit: Annotated[ToHit, Spec("Modifiers to hit", "", -10, 10, rows=TO_HIT_LABELS)]
    firing_matrix: Annotated[Table[Size, tuple[int, ...]], _MATRIX]
    losses: Annotated[Table[int, int], _LOSSES]
    options: Annotated[RulesOptions, _OPTIONS]

    # Which rule set this is

    @cached_property
    def _differences(self) -> str:
        """A string, as it remembers its own hash."""
        return repr((sorted(self.added.items()), sorted(self.changes.items())))

    def __hash__(self) -> int:
        return hash(self._differences)

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Charts) and self.name == other.name and self.same_figures(other)
        )

    def __repr__(self) -> str:
        return f"<Charts {self.name!r} {self._differences}>"

    def __deepcopy__(self, memo: Any) -> Self:
        return self

    def same_figures(self, other: "Charts") -> bool:
        return self._differences == other._differences

    @cached_property
    def is_printed(self) -> bool:
        return not self.added and not self.changes

    def is_house(self, path: str) -> bool:
        """Whether a figure, or any under a shorter path such as "sensors.active_ir", is not the print's."""
        return path in self.house_paths or ".".join(path.split(".")[:2]) in self._added_paths

    @cached_property
    def _added_paths(self) -> frozenset[str]:
        return frozenset(map(self.path_of, self.added))

    @cached_property
    def house_paths(self) -> frozenset[str]:
        """Of each changed figure and added weapon, and of the rows and charts that hold them."""
        paths = (*self.changes, *self._added_paths)
        return frozenset(each for path in paths for each in accumulate(path.split("."), "{}.{}".format))

    # Hulls

    def category_of(self, tons: int) -> CategoryId:
        return next(key for key, category in self.categories.items() if tons <= category.max_tons)

    def min_tons_of(self, category: CategoryId) -> int:
        most = self.categories[category].max_tons
        lighter = [each.max_tons for each in self.categories.values() if each.max_tons < most]
        return lighter[-1] + 1 if lighter else MIN_TONS

    @cached_property
    def carriage_max_tons(self) -> int:
        return self.categories["light_medium"].max_tons

    @cached_property
    def both_mounts_min_tons(self) -> int:
        return self.min_tons_of("very_heavy")

    def speed_row(self, tons: int, double_power: bool) -> SpeedRowId:
        row = self.categories[self.category_of(tons)].speed_row
        return _ROW_ABOVE[row] if double_power else row

    def speeds_kph(
        self, suspension: SuspensionId, tons: int, double_power: bool
    ) -> dict[str, int | None] | None:
        """Speeds by terrain (None where impassable), or None if the suspension cannot carry the hull."""
        if tons > self.suspensions[suspension].max_tons:
            return None
        row = self.speeds[suspension][self.speed_row(tons, double_power)]
        return {column: kph or None for column, kph in row.items()}

    @cached_property
    def _armor_keys(self) -> tuple[str, ...]:
        return tuple(self.armor)

    def armor_key(self, tech_level: int) -> str:
        return self._armor_keys[(tech_level - MIN_TECH_LEVEL) // 2]

    def armor_layer(self, tech_level: int) -> parts.ArmorLayer:
        return self.armor[self.armor_key(tech_level)]

    def best_computer(self, tech_level: int) -> int:
        return max(
            (mark for mark, model in self.computers.items() if model.tech_level <= tech_level), default=0
        )

    @cached_property
    def streamlining_cost_per_ton(self) -> int:
        streamlining = self.modifications["streamlining"]
        assert isinstance(streamlining, parts.Streamlining)
        return streamlining.cost_per_ton

    # Weapons

    @cached_property
    def main_weapons(self) -> Table[str, Weapon]:
        """All that a design may have as its main weapon."""
        light = [(key, weapon) for key, weapon in self.secondary_weapons.items() if weapon.on_aa_mount]
        turreted_first = sorted(light, key=lambda entry: "roof" in entry[1].mounts)
        return Table({**self.guns, **dict(turreted_first), **self.pieces})

    @cached_property
    def weapons(self) -> Table[str, Weapon]:
        return Table({**self.guns, **self.secondary_weapons, **self.infantry_weapons, **self.pieces})

    def original_of(self, weapon: str) -> str:
        """The printed weapon that it is or copies."""
        return self.added.get(weapon, weapon)

    def path_of(self, weapon: str) -> str:
        if weapon in self.secondary_weapons:
            return f"secondary_weapons.{weapon}"
        return f"infantry_weapons.{weapon}" if weapon in self.infantry_weapons else f"main_weapons.{weapon}"

    @cached_property
    def band_throws(self) -> tuple[tuple[str, int], ...]:
        return tuple(zip(BAND_NAMES, self.throws, strict=True))

    @cached_property
    def _bands(self) -> dict[str, Bands]:
        return {
            key: tuple(
                Band(*throw, *reach, dm)
                for throw, reach, dm in zip(
                    self.band_throws, weapon.bands, weapon.auto_fire or (0, 0, 0), strict=False
                )
            )
            for key, weapon in self.weapons.items()
        }

    def bands_of(self, weapon: str) -> Bands:
        """Empty for a launcher, a point-defense laser and artillery."""
        return self._bands[weapon]

    def missile_bands(self, tech_level: int) -> Bands:
        """Empty at TL6, which has no missiles."""
        reach = self.missile_ranges.get(tech_level)
        return (Band(*self.band_throws[0], reach.range_m, reach.penetration),) if reach else ()

    def launcher_of(self, weapon: str) -> str:
        """A gun that also fires missiles does so as the launcher does."""
        return weapon if self.weapons[weapon].kind == "launcher" else "missile_launcher"

    def missile_rof(self, weapon: str) -> int:
        return self.weapons[self.launcher_of(weapon)].rof_at(MIN_TECH_LEVEL)

    @cached_property
    def fixed_missile_grams(self) -> int:
        return self.guns["missile_launcher"].grams + self.missile.ammunition.grams

    @cached_property
    def fixed_missile_cost(self) -> int:
        return self.guns["missile_launcher"].cost + self.missile.cost

    # Artillery

    def can_fire(self, piece: str, shell: ShellId) -> bool:
        return piece in self.pieces and (
            not self.shells[shell].guided_cost or self.pieces[piece].fires_guided_shells
        )

    def can_be_rocket(self, piece: str) -> bool:
        return piece in self.pieces and self.pieces[piece].family == "howitzer"

    def shell_grams(self, piece: str, shell: ShellId, rocket: bool = False) -> int:
        grams = in_grams(self.shells[shell].guided_kg or self.pieces[piece].round_kg)
        return grams * self.rockets.shell_weight_percent // 100 if rocket else grams

    def shell_cost(self, piece: str, shell: ShellId, rocket: bool = False) -> int:
        kind = self.shells[shell]
        cost = kind.guided_cost or int(self.pieces[piece].round_cost) * (kind.price_multiple or 1)
        return cost * self.rockets.shell_price_multiple if rocket else cost

    def range_m(self, piece: str, tech_level: int, rocket: bool = False) -> int:
        if rocket and self.can_be_rocket(piece):
            return self.rockets.range_m_per_tech_level * tech_level
        return self.pieces[piece].range_m


_ROW_ABOVE: dict[SpeedRowId, SpeedRowId] = dict(zip(SPEED_ROWS, ("light", *SPEED_ROWS), strict=False))
