"""Design Charts I, II and V-X of Gallagher and Barton's rules. The weapons are in `weapons`."""

from typing import NamedTuple

from afvdesign.rules.charts.ids import (
    Aspect,
    CategoryId,
    CommunicationId,
    ConfigurationId,
    DischargerId,
    ModificationId,
    MountId,
    SensorId,
    SlopingId,
    SuspensionId,
)
from afvdesign.rules.charts.printed import PRINTED as PRINTED
from afvdesign.rules.charts.units import KG, TON
from afvdesign.rules.charts.value import Charts as Charts

MIN_TECH_LEVEL, MAX_TECH_LEVEL = 6, 15
TECH_LEVELS = range(MIN_TECH_LEVEL, MAX_TECH_LEVEL + 1)


class Equipment(NamedTuple):
    name: str
    tech_level: int
    grams: int
    cost: int


# Chart I

MIN_TONS, MAX_TONS = 5, 200
HULL_COST_PER_TON = 1_000


class Category(NamedTuple):
    name: str
    min_tons: int
    max_tons: int
    speed_row: int


CATEGORIES: dict[CategoryId, Category] = {
    "light": Category("Light", 5, 20, 0),
    "light_medium": Category("Light Medium", 21, 40, 1),
    "heavy_medium": Category("Heavy Medium", 41, 60, 1),
    "heavy": Category("Heavy", 61, 100, 2),
    "very_heavy": Category("Very Heavy", 101, 150, 3),
    "super_heavy": Category("Super Heavy", 151, 200, 3),
}


def category_of(tons: int) -> CategoryId:
    return next(key for key, category in CATEGORIES.items() if tons <= category.max_tons)


# Chart II, with each drive's line of Chart VII


class Suspension(NamedTuple):
    name: str
    tech_level: int
    percent: int
    cost_per_ton: int
    power_percent: int
    max_tons: int


SUSPENSIONS: dict[SuspensionId, Suspension] = {
    "wheels": Suspension("Wheels", 6, 15, 1_000, 6, 60),
    "tracks": Suspension("Tracks", 6, 20, 1_500, 8, 100),
    "air_cushion": Suspension("Air cushion", 9, 30, 2_000, 10, 200),
    "anti_gravity": Suspension("Anti-gravity", 10, 10, 2_500, 12, 200),
}

# Chart IV

MOUNTS: dict[MountId, str] = {"roof": "Roof", "secondary_turret": "Secondary turret"}
MAX_WEAPONS_PER_MOUNT = 2
MAX_FIXED_MISSILES = 2
BOTH_MOUNTS_MIN_TONS = CATEGORIES["very_heavy"].min_tons
INTERNAL_OPERATION_COST = 1_000
SECONDARY_TURRET_GRAMS_PER_WEAPON = TON

# Chart V


class ArmorLayer(NamedTuple):
    points: int
    percent: int
    cost_per_ton: int


ARMOR_LAYERS: dict[int, ArmorLayer] = {
    tech_level: layer
    for tech_levels, layer in {
        (6, 7): ArmorLayer(6, 10, 10_000),
        (8, 9): ArmorLayer(8, 8, 12_000),
        (10, 11): ArmorLayer(10, 5, 12_000),
        (12, 13): ArmorLayer(12, 4, 8_000),
        (14, 15): ArmorLayer(12, 3, 5_000),
    }.items()
    for tech_level in tech_levels
}


class Sloping(NamedTuple):
    name: str
    tech_level: int
    points_per_layer: int
    percent: int
    cost_percent: int


SLOPINGS: dict[SlopingId, Sloping] = {
    "none": Sloping("No sloping", 6, 0, 0, 0),
    "advanced": Sloping("Advanced sloping", 7, 2, 5, 25),
    "very_advanced": Sloping("Very advanced sloping", 8, 3, 10, 50),
}
ASPECT_PERCENT: dict[Aspect, int] = {"front": 100, "oblique": 75, "side": 50, "rear": 25, "top": 25}
ABLATIVE_TECH_LEVEL = 9

DISCHARGERS: dict[DischargerId, Equipment] = {
    "smoke": Equipment("Smoke discharger", 6, 0, 2_500),
    "monochromatic": Equipment("Monochromatic aerosol", 9, 50 * KG, 2_500),
    "prismatic": Equipment("Prismatic aerosol", 10, 50 * KG, 2_500),
}
DISCHARGER_ROUND_COST = 10
SMOKE_ROUND_GRAMS = KG
MAX_SMOKE_ROUNDS = 10

PAINT_TECH_LEVEL = 12
PAINT_COST_PER_TON = 1_500

MINE_STRIP_TECH_LEVEL = 12
MINE_STRIP_PERCENT = 1
MINE_STRIP_COST_PER_TON = 2_000
MINE_STRIP_RELOAD_COST = 500
MINE_STRIP_MIN_COMPUTER = 4

# Chart VI

COMPUTERS: dict[int, Equipment] = {
    1: Equipment("Mk 1 computer", 8, 1 * TON, 200_000),
    2: Equipment("Mk 2 computer", 8, 1 * TON, 900_000),
    3: Equipment("Mk 3 computer", 9, 2 * TON, 1_800_000),
    4: Equipment("Mk 4 computer", 10, 2 * TON, 3_000_000),
    5: Equipment("Mk 5 computer", 11, 3 * TON, 4_500_000),
    6: Equipment("Mk 6 computer", 12, 4 * TON, 5_500_000),
    7: Equipment("Mk 7 computer", 13, 5 * TON, 8_000_000),
    8: Equipment("Mk 8 computer", 14, 6 * TON, 11_000_000),
    9: Equipment("Mk 9 computer", 15, 7 * TON, 20_000_000),
}


def best_computer(tech_level: int) -> int:
    return max((mark for mark, model in COMPUTERS.items() if model.tech_level <= tech_level), default=0)


# Chart VII

BASE_POWER_PERCENT = 1
SECONDARY_TURRET_POWER_PERCENT = 1
POWER_PLANT_COST_PER_TON = 100_000

# Chart VIII

SENSORS: dict[SensorId, Equipment] = {
    "passive_ir": Equipment("Passive IR", 6, 10 * KG, 2_000),
    "active_ir": Equipment("Active IR", 7, 15 * KG, 3_000),
    "light_intensifier": Equipment("Light intensifier", 8, 10 * KG, 2_000),
    "laser_designator": Equipment("Laser designator", 8, 20 * KG, 5_000),
    "tactical_ladar": Equipment("Tactical ladar", 10, 15 * KG, 8_000),
    "doppler_radar": Equipment("Doppler radar", 8, 50 * KG, 5_000),
    "tactical_radar": Equipment("Tactical radar", 9, 20 * KG, 10_000),
    "magnetoscope": Equipment("Magnetoscope", 12, 20 * KG, 10_000),
    "echo_sounder": Equipment("Echo sounder", 10, 40 * KG, 12_000),
}
SENSOR_POD = Equipment("Extensor pod", 10, 50 * KG, 10_000)
POD_CAPACITY_GRAMS = 150 * KG
POD_COST_PER_TON_CARRIED = 100

COMMUNICATIONS: dict[CommunicationId, Equipment] = {
    "short_radio": Equipment("Short-range radio", 6, 1 * KG, 100),
    "short_radio_multiband": Equipment("Short-range multiband radio", 6, 1 * KG, 200),
    "medium_radio": Equipment("Medium-range radio", 6, 2 * KG, 200),
    "medium_radio_multiband": Equipment("Medium-range multiband radio", 6, 2 * KG, 400),
    "long_radio": Equipment("Long-range radio", 7, 4 * KG, 500),
    "long_radio_multiband": Equipment("Long-range multiband radio", 7, 4 * KG, 1_000),
    "counter_ecm": Equipment("Counter-ECM unit", 7, 2 * KG, 3_000),
    "laser_com": Equipment("Laser-com unit", 9, 50 * KG, 150_000),
}

MODIFICATIONS: dict[ModificationId, Equipment] = {
    "streamlining": Equipment("Streamlining", 9, 0, 0),
    "pressurized_hull": Equipment("Pressurized hull", 9, TON, 50_000),
    "nbc_shields": Equipment("NBC shields", 7, 0, 20_000),
    "battle_display": Equipment("Battle display", 9, 25 * KG, 102_500),
    "ranging_gear": Equipment("Ranging gear", 6, 2 * TON, 0),
}
STREAMLINING_COST_PER_TON = 100
GRAV_ONLY_MODIFICATIONS: tuple[ModificationId, ...] = ("streamlining", "pressurized_hull")
SEALING_MODIFICATIONS: tuple[ModificationId, ...] = ("pressurized_hull", "nbc_shields")

FIRING_PORT_TECH_LEVEL = 7
FIRING_PORT_COST = 1_000
SEALED_FIRING_PORT_COST = 5_000

CONFIGURATIONS: dict[ConfigurationId, str] = {
    "turreted": "Turreted",
    "non_turreted": "Non-turreted",
    "anti_aircraft": "Anti-aircraft",
    "self_propelled": "Self-propelled artillery",
}
NON_TURRETED_POINTS_PER_LAYER = 2
# AA vehicles and self-propelled artillery are built on the same light carriage.
CARRIAGES: tuple[ConfigurationId, ...] = ("anti_aircraft", "self_propelled")
CARRIAGE_MAX_TONS = CATEGORIES["light_medium"].max_tons
CARRIAGE_MAX_LAYERS = 1
MAX_AA_GUNS = 4

# Chart IX

SEAT_GRAMS = TON // 2

# Chart X

GROUND_TERRAINS = ("road", "cross_country", "rough", "mountain")
FLIGHT_MODES = ("noe", "cruising", "top", "sprint")
SPEED_NAMES = {
    "road": "Road",
    "cross_country": "Cross-country",
    "rough": "Rough",
    "mountain": "Mountain",
    "noe": "NOE",
    "cruising": "Cruising",
    "top": "Top speed",
    "sprint": "Sprint",
}
SPEEDS_KPH: dict[SuspensionId, tuple[tuple[int | None, ...], ...]] = {
    "wheels": ((120, 50, 20, 10), (100, 30, 10, None)),
    "tracks": ((70, 50, 40, 30), (50, 30, 30, 20), (40, 20, 20, 10)),
    "air_cushion": ((150, 120, 100, None), (120, 100, 80, None), (100, 80, 60, None), (100, 80, 60, None)),
    "anti_gravity": ((150, 300, 500, 700), (120, 250, 400, 600), (100, 200, 350, 500), (100, 200, 300, 400)),
}


def speed_row(tons: int, double_power: bool) -> int:
    row = CATEGORIES[category_of(tons)].speed_row
    return max(row - 1, 0) if double_power else row


def speeds_kph(suspension: SuspensionId, tons: int, double_power: bool) -> dict[str, int | None] | None:
    """Speeds by terrain (None where impassable), or None if the suspension cannot carry the hull."""
    if tons > SUSPENSIONS[suspension].max_tons:
        return None
    columns = FLIGHT_MODES if suspension == "anti_gravity" else GROUND_TERRAINS
    return dict(zip(columns, SPEEDS_KPH[suspension][speed_row(tons, double_power)], strict=True))
