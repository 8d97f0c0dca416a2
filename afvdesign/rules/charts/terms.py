"""The words and bounds of the rules that no rule set changes."""

from afvdesign.rules.charts.ids import ConfigurationId, ModificationId, MountId, SpeedRowId, WeaponKind

MIN_TECH_LEVEL, MAX_TECH_LEVEL = 6, 15
TECH_LEVELS = range(MIN_TECH_LEVEL, MAX_TECH_LEVEL + 1)
MIN_TONS, MAX_TONS = 5, 200
MAX_COMPUTER = 9
MISSILE_TECH_LEVEL = 7

BAND_NAMES = ("Effective", "Long", "Extreme")
MOUNTS: dict[MountId, str] = {"roof": "Roof", "secondary_turret": "Secondary turret"}

CONFIGURATIONS: dict[ConfigurationId, str] = {
    "turreted": "Turreted",
    "non_turreted": "Non-turreted",
    "anti_aircraft": "Anti-aircraft",
    "self_propelled": "Self-propelled artillery",
}
# AA vehicles and self-propelled artillery are built on the same light carriage.
CARRIAGES: tuple[ConfigurationId, ...] = ("anti_aircraft", "self_propelled")
AA_ONLY_KINDS: tuple[WeaponKind, ...] = ("point_defense", "light")
AA_KINDS: tuple[WeaponKind, ...] = ("launcher", "chain_gun", "laser", "plasma", "fusion", *AA_ONLY_KINDS)

GRAV_ONLY_MODIFICATIONS: tuple[ModificationId, ...] = ("streamlining", "pressurized_hull")
SEALING_MODIFICATIONS: tuple[ModificationId, ...] = ("pressurized_hull", "nbc_shields")

SPEED_ROWS: dict[SpeedRowId, str] = {
    "light": "Light",
    "medium": "Medium",
    "heavy": "Heavy",
    "very_heavy": "Very and Super Heavy",
}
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
