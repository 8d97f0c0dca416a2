"""The identifiers of the design file. They are public: add to them, never rename one."""

from typing import Literal

CategoryId = Literal["light", "light_medium", "heavy_medium", "heavy", "very_heavy", "super_heavy"]
SuspensionId = Literal["wheels", "tracks", "air_cushion", "anti_gravity"]
ConfigurationId = Literal["turreted", "non_turreted", "anti_aircraft", "self_propelled"]
SlopingId = Literal["none", "advanced", "very_advanced"]
Aspect = Literal["front", "oblique", "side", "rear", "top"]
SpeedRowId = Literal["light", "medium", "heavy", "very_heavy"]
# A rule set may add weapons, so only its charts can tell which ids there are.
MainWeaponId = str
SecondaryWeaponId = str
WeaponKind = Literal[
    "gun",
    "launcher",
    "chain_gun",
    "laser",
    "plasma",
    "fusion",
    "meson",
    "point_defense",
    "light",
    "artillery",
]
Family = Literal["mortar", "howitzer", "mass_driver", "mrl"]
MountId = Literal["roof", "secondary_turret"]
ShellId = Literal[
    "high_explosive", "flechette", "icm", "white_phosphorus", "smoke", "clgm", "anti_tank_bomblet"
]
DischargerId = Literal["smoke", "monochromatic", "prismatic"]
SensorId = Literal[
    "passive_ir",
    "active_ir",
    "light_intensifier",
    "laser_designator",
    "tactical_ladar",
    "doppler_radar",
    "tactical_radar",
    "magnetoscope",
    "echo_sounder",
]
CommunicationId = Literal[
    "short_radio",
    "short_radio_multiband",
    "medium_radio",
    "medium_radio_multiband",
    "long_radio",
    "long_radio_multiband",
    "counter_ecm",
    "laser_com",
]
ModificationId = Literal["streamlining", "pressurized_hull", "nbc_shields", "battle_display", "ranging_gear"]
