"""A unit's record sheet, and what can happen to it."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from combat.engine.model.basics import Count, Id, Value
from combat.rules.artillery.guns import Gun
from combat.rules.artillery.infantry import HullClass
from combat.rules.movement import Going
from combat.rules.profile import Profile

UnitKind = Literal["vehicle", "soft_skinned", "towed_gun", "infantry"]
Size = Literal["light", "light_medium", "heavy_medium", "heavy", "very_heavy", "super_heavy"]
Status = Literal["waiting", "active", "knocked_out", "destroyed", "withdrawn", "surrendered"]
Screen = Literal["none", "smoke", "monochromatic", "prismatic"]

# Stores that are not a weapon's rounds. A weapon's are filed under the weapon's key.
MINE_STRIPS = "mine-strips"
DISCHARGER = "discharger"

# Enough for the dearest rocket shell that a rule set can have.
MAX_COST_TENTHS = 10**12

# How much of each store has been used.
Spent = tuple[tuple[Id, Count], ...]


class Store(Value, frozen=True):
    """Something that a unit can run out of."""

    key: Id
    name: str
    load: Count
    cost_tenths: Annotated[int, Meta(ge=0, le=MAX_COST_TENTHS)] = 0


class Sheet(Value, frozen=True):
    """The figures that a battle copies when it starts. Later edits to the design do not reach it."""

    profile: Profile
    kind: UnitKind = "vehicle"
    size: Size = "light"
    # In kph. A column that is missing is impassable.
    speeds: dict[Going, Count] = {}
    # For infantry, the men.
    crew: Count = 3
    turret_crew: Count = 2
    passengers: Count = 0
    open_topped: bool = False
    firing_ports: Count = 0
    battle_armor: bool = False
    radio: bool = True
    laser_com: bool = False
    # Those of the profile's sensors that are in the extensor pod.
    pod_sensors: tuple[str, ...] = ()
    discharger: Screen = "none"
    gun: Gun | None = None
    point_defense: bool = False
    ranging_gear: bool = False
    stores: tuple[Store, ...] = ()
    cost: int = 0
    # The design file, or None for a stat line.
    design: dict[str, Any] | None = None
    # What a soft-skinned vehicle's hull counts as against small arms.
    hull: HullClass = "mesh"

    def __hash__(self) -> int:
        return hash((self.profile.name, self.cost))

    @property
    def name(self) -> str:
        return self.profile.name

    @property
    def grav(self) -> bool:
        return self.profile.suspension == "anti_gravity"

    @property
    def hovers(self) -> bool:
        return self.profile.suspension in ("anti_gravity", "air_cushion")

    @property
    def carried(self) -> bool:
        """A piece light enough for its crew to carry."""
        return self.kind == "towed_gun" and bool(self.speeds)

    @property
    def on_foot(self) -> bool:
        return self.kind == "infantry" or self.carried

    @property
    def weapon_names(self) -> dict[str, str]:
        """Every weapon that it can lose, by key, whether or not that can fire at a vehicle."""
        main = self.gun.name if self.gun else "Point-defense laser" if self.point_defense else None
        return ({"main": main} if main else {}) | {weapon.key: weapon.name for weapon in self.profile.weapons}

    @property
    def has_turret(self) -> bool:
        return self.profile.turreted and self.kind in ("vehicle", "soft_skinned")

    @property
    def has_hatches(self) -> bool:
        return self.kind == "vehicle" and not self.open_topped

    def load(self, key: str) -> int | None:
        """The full load of a store, or None if the unit keeps no such store."""
        for store in self.stores:
            if store.key == key:
                return store.load
        return None


class Harm(Value, frozen=True):
    """The damage that a unit carries. A unit may enter a battle with some."""

    weapons_lost: tuple[Id, ...] = ()
    sensors_lost: tuple[Id, ...] = ()
    computer_lost: bool = False
    laser_com_lost: bool = False
    turret_damaged: bool = False
    turret_destroyed: bool = False
    immobilized: bool = False
    speed_halved: bool = False
    power_lost: bool = False
    ablative_lost: Count = 0
    sprint_lost_kph: Count = 0
    repair_hours: Count = 0
    # For infantry, the men lost.
    crew_killed: Count = 0
    passengers_killed: Count = 0
    # Of the weapon that put it out of the fight, for salvage.
    killer_tech_level: Count = 0

    def phrases(self, sheet: Sheet | None = None) -> list[str]:
        """The damage in words, worst first."""
        names = sheet.weapon_names if sheet and not self.turret_destroyed else {}
        killed = "men lost" if sheet and sheet.kind == "infantry" else "crew killed"
        phrases = (
            self.turret_destroyed and "turret destroyed",
            self.power_lost and "no power",
            self.immobilized and "immobilized",
            self.speed_halved and "half speed",
            self.turret_damaged and "turret damaged",
            *(f"{names[key]} lost" for key in self.weapons_lost if key in names),
            *(f"{sensor_name(sensor)} lost" for sensor in self.sensors_lost),
            self.computer_lost and "computer out",
            self.laser_com_lost and "laser-com lost",
            self.ablative_lost and f"{self.ablative_lost} ablative stripped",
            self.sprint_lost_kph and f"top speed down {self.sprint_lost_kph} kph",
            self.crew_killed and f"{self.crew_killed} {killed}",
            self.passengers_killed and f"{self.passengers_killed} carried killed",
        )
        return [phrase for phrase in phrases if isinstance(phrase, str)]


UNHARMED = Harm()


def sensor_name(sensor: str) -> str:
    return sensor.replace("_ir", " IR").replace("_", " ")


def spent_of(spent: Spent, key: str) -> int:
    for store, count in spent:
        if store == key:
            return count
    return 0


def with_spent(spent: Spent, key: str, total: int) -> Spent:
    return tuple(sorted(item for item in {**dict(spent), key: total}.items() if item[1]))


def plus_spent(spent: Spent, key: str, more: int) -> Spent:
    return with_spent(spent, key, spent_of(spent, key) + more)
