"""Design Charts III and IV, the direct fire chart and the artillery, as they are printed."""

from afvdesign.rules.charts.arms import Barrel, Reach, Weapon
from afvdesign.rules.charts.spec import Table


def _bands(*columns: tuple[int, int]) -> tuple[Reach, ...]:
    """Effective, long and extreme range: each band's limit in meters, and its penetration."""
    return tuple(Reach(*column) for column in columns)


# fmt: off
GUNS = Table({
    "light_turret_gun": Weapon(
        "Light turret gun", "gun", tech_level=6,
        kg=1_000, cost=5_000, rof=8, gunners=2, round_kg=6, round_cost=50,
        bands=_bands((500, 20), (1_000, 15), (2_000, 10)), barrel=Barrel(58, 1.5),
    ),
    "medium_turret_gun": Weapon(
        "Medium turret gun", "gun", tech_level=6,
        kg=2_000, cost=10_000, rof=6, gunners=2, round_kg=15, round_cost=75,
        bands=_bands((1_000, 30), (1_500, 25), (3_000, 20)), barrel=Barrel(80, 2),
    ),
    "heavy_turret_gun": Weapon(
        "Heavy turret gun", "gun", tech_level=6,
        kg=2_500, cost=20_000, rof=4, gunners=2, round_kg=20, round_cost=100,
        bands=_bands((1_000, 40), (2_000, 35), (4_000, 30)), barrel=Barrel(98, 2.4),
    ),
    "hvap_smoothbore": Weapon(
        "HVAP smoothbore", "gun", tech_level=7,
        kg=3_000, cost=30_000, rof=4, gunners=2, round_kg=20, round_cost=150,
        bands=_bands((1_500, 45), (2_500, 40), (5_000, 35)), barrel=Barrel(112, 2.3),
    ),
    "gun_missile_launcher": Weapon(
        "Gun/missile launcher", "gun", tech_level=7,
        kg=3_000, cost=35_000, rof=4, gunners=2, round_kg=20, round_cost=100,
        bands=_bands((1_000, 40), (2_000, 35), (4_000, 30)), barrel=Barrel(52, 4),
        fires_missiles=True,
    ),
    "missile_launcher": Weapon(
        "Missile launcher", "launcher", tech_level=7,
        kg=1_000, cost=10_000, rof=1, gunners=2,
        fires_missiles=True,
    ),
    "chain_gun": Weapon(
        "Chain gun", "chain_gun", tech_level=8,
        kg=500, cost=12_000, rof=2, gunners=1, round_kg=100, round_cost=1_500,
        bands=_bands((1_000, 40), (1_500, 35), (3_000, 30)),
        carries_fixed_missiles=True,
    ),
    "mass_driver_gun": Weapon(
        "Mass driver gun", "gun", tech_level=12,
        kg=10_000, cost=20_000, rof=10, gunners=2, power_percent=4, round_kg=15, round_cost=35,
        bands=_bands((3_000, 50), (5_000, 45), (10_000, 40)), barrel=Barrel(112, 2.4, coiled=True),
    ),
    "laser_autocannon": Weapon(
        "Laser/autocannon", "laser", tech_level=9,
        kg=2_000, cost=1_000_000, rof=1, gunners=1, power_percent=2, round_kg=25, round_cost=250,
        bands=_bands((1_000, 60), (2_000, 50), (3_000, 40)),
        carries_fixed_missiles=True,
    ),
    "plasma_a": Weapon(
        "Plasma A gun", "plasma", tech_level=10,
        kg=(4_000, 2_000, 500), cost=1_000_000, rof=(2, 2, 5), gunners=1, power_percent=3,
        bands=_bands((2_000, 45), (3_000, 35), (5_000, 25)),
    ),
    "plasma_b": Weapon(
        "Plasma B gun", "plasma", tech_level=11,
        kg=(4_000, 2_000, 500), cost=1_500_000, rof=(2, 2, 5), gunners=1, power_percent=3,
        bands=_bands((3_000, 50), (5_000, 45), (8_000, 40)),
    ),
    "plasma_c": Weapon(
        "Plasma C gun", "plasma", tech_level=12,
        kg=(4_000, 2_000, 500), cost=2_000_000, rof=(2, 2, 5), gunners=1, power_percent=3,
        bands=_bands((5_000, 55), (8_000, 50), (12_000, 45)),
    ),
    "fusion_x": Weapon(
        "Fusion X gun", "fusion", tech_level=12,
        kg=(4_000, 2_000, 500), cost=3_000_000, rof=(2, 2, 5), gunners=1, power_percent=4,
        bands=_bands((8_000, 70), (12_000, 65), (18_000, 60)),
    ),
    "fusion_y": Weapon(
        "Fusion Y gun", "fusion", tech_level=13,
        kg=(4_000, 2_000, 500), cost=5_000_000, rof=(2, 2, 5), gunners=1, power_percent=4,
        bands=_bands((10_000, 75), (15_000, 70), (21_000, 65)),
    ),
    "fusion_z": Weapon(
        "Fusion Z gun", "fusion", tech_level=14,
        kg=(4_000, 2_000, 500), cost=10_000_000, rof=(2, 2, 5), gunners=1, power_percent=4,
        bands=_bands((15_000, 80), (22_000, 75), (31_000, 70)),
    ),
    # A meson hit destroys whatever it strikes, so it has no penetration to look up.
    "meson_accelerator": Weapon(
        "Meson accelerator", "meson", tech_level=15,
        kg=50_000, cost=60_000_000, rof=1, gunners=2, power_percent=40,
        bands=_bands((20_000, 0), (40_000, 0), (50_000, 0)),
    ),
    "point_defense_laser": Weapon(
        "Point-defense laser", "point_defense", tech_level=9,
        kg=1_000, cost=1_000_000, rof=12, gunners=1, power_percent=2, tracking_kg=2_000,
    ),
})

# Their weights, prices and rounds are second-hand, from Mercenary.
SECONDARY_WEAPONS = Table({
    "light_machinegun": Weapon(
        "Light machinegun", "light", tech_level=6, mounts=("roof",), on_aa_mount=True,
        kg=5.5, cost=1_200, round_kg=0.025, round_cost=1.2, burst=10,
        bands=_bands((600, 3), (1_200, 2), (1_800, 1)), auto_fire=(4, 3, 2),
        barrel=Barrel(34, 0.8),
    ),
    "ram_grenade_launcher": Weapon(
        "RAM auto-grenade launcher", "light", tech_level=8, mounts=("roof", "secondary_turret"),
        kg=6.5, cost=2_200, round_kg=0.45, round_cost=17.5, burst=4,
        bands=_bands((200, 22), (400, 22), (500, 22)),
    ),
    "pgmp_14": Weapon(
        "PGMP-14", "light", tech_level=14, mounts=("roof",),
        kg=10.6, cost=550_000,
        bands=_bands((450, 12), (900, 8), (1_500, 4)),
    ),
    "fgmp_15": Weapon(
        "FGMP-15", "light", tech_level=15, mounts=("roof",),
        kg=3, cost=700_000,
        bands=_bands((450, 14), (900, 10), (1_500, 6)),
    ),
    "autocannon": Weapon(
        "Autocannon", "light", tech_level=8, mounts=("secondary_turret",), on_aa_mount=True,
        kg=400, cost=12_000, round_kg=0.5, round_cost=5, burst=10,
        bands=_bands((2_250, 10), (4_500, 8), (6_000, 4)), auto_fire=(4, 3, 1),
        barrel=Barrel(56, 1.2),
    ),
    "vrf_gauss_gun": Weapon(
        "VRF gauss gun", "light", tech_level=10, mounts=("secondary_turret",), on_aa_mount=True,
        kg=2_000, cost=200_000, round_kg=0.01, round_cost=0.2, burst=100,
        bands=_bands((1_500, 8), (3_000, 6), (4_500, 4)), auto_fire=(9, 6, 3),
        barrel=Barrel(50, 1.8, coiled=True),
    ),
})

INFANTRY_WEAPONS = Table({
    "pgmp_12": Weapon("PGMP-12", "light", tech_level=12, bands=_bands((300, 10), (600, 8), (975, 4))),
    "pgmp_13": Weapon("PGMP-13", "light", tech_level=13, bands=_bands((450, 12), (900, 8), (1_500, 4))),
    "fgmp_14": Weapon("FGMP-14", "light", tech_level=14, bands=_bands((450, 14), (900, 10), (1_500, 6))),
})

# Second-hand, from Mercenary.
PIECES = Table({
    "light_mortar": Weapon(
        "Light mortar", "artillery", family="mortar", tech_level=6,
        kg=20, cost=300, rof=5, gunners=2, round_kg=4, round_cost=20,
        range_m=1_500, burst_radius_m=3,
    ),
    "medium_mortar": Weapon(
        "Medium mortar", "artillery", family="mortar", tech_level=5,
        kg=40, cost=7_500, rof=4, gunners=2, round_kg=6, round_cost=35,
        range_m=2_500, burst_radius_m=5,
    ),
    "heavy_mortar": Weapon(
        "Heavy mortar", "artillery", family="mortar", tech_level=5,
        kg=300, cost=15_000, rof=3, gunners=2, round_kg=15, round_cost=50,
        range_m=4_500, burst_radius_m=10,
    ),
    "very_heavy_mortar": Weapon(
        "Very heavy mortar", "artillery", family="mortar", tech_level=5,
        kg=3_500, cost=40_000, rof=1, gunners=2, round_kg=100, round_cost=100,
        range_m=6_000, burst_radius_m=20,
    ),
    "light_howitzer": Weapon(
        "Light howitzer", "artillery", family="howitzer", tech_level=5,
        kg=1_000, cost=5_000, rof=4, gunners=2, round_kg=6, round_cost=50,
        range_m=7_000, burst_radius_m=2,
    ),
    "field_howitzer": Weapon(
        "Field howitzer", "artillery", family="howitzer", tech_level=5,
        kg=1_800, cost=10_000, rof=3, gunners=2, round_kg=15, round_cost=75,
        range_m=11_000, burst_radius_m=4,
    ),
    "medium_howitzer": Weapon(
        "Medium howitzer", "artillery", family="howitzer", tech_level=5,
        kg=4_000, cost=20_000, rof=2, gunners=2, round_kg=40, round_cost=100,
        range_m=11_500, burst_radius_m=9, fires_guided_shells=True,
    ),
    "heavy_howitzer": Weapon(
        "Heavy howitzer", "artillery", family="howitzer", tech_level=5,
        kg=18_000, cost=40_000, rof=1, gunners=2, round_kg=100, round_cost=200,
        range_m=12_000, burst_radius_m=18, fires_guided_shells=True,
    ),
    "light_mass_driver": Weapon(
        "Light mass driver", "artillery", family="mass_driver", tech_level=11,
        kg=18_000, cost=500_000, rof=10, gunners=2, power_percent=4, round_kg=15, round_cost=35,
        range_m=20_000, burst_radius_m=25,
    ),
    "medium_mass_driver": Weapon(
        "Medium mass driver", "artillery", family="mass_driver", tech_level=10,
        kg=30_000, cost=1_500_000, rof=10, gunners=2, power_percent=4, round_kg=40, round_cost=50,
        range_m=22_000, burst_radius_m=30, fires_guided_shells=True,
    ),
    "heavy_mass_driver": Weapon(
        "Heavy mass driver", "artillery", family="mass_driver", tech_level=9,
        kg=70_000, cost=4_000_000, rof=10, gunners=2, power_percent=4, round_kg=150, round_cost=150,
        range_m=24_000, burst_radius_m=35, fires_guided_shells=True,
    ),
    "light_mrl": Weapon(
        "Light MRL", "artillery", family="mrl", tech_level=11,
        kg=60, cost=500, rof=100, gunners=2, round_kg=5, round_cost=30,
        range_m=10_000, burst_radius_m=3,
    ),
    "mrl": Weapon(
        "MRL", "artillery", family="mrl", tech_level=6,
        kg=1_800, cost=5_000, rof=40, gunners=2, round_kg=50, round_cost=50,
        range_m=12_000, burst_radius_m=10,
    ),
    "remote_mrl": Weapon(
        "Remote MRL", "artillery", family="mrl", tech_level=10,
        kg=1_000, cost=5_000, rof=100, gunners=2, round_kg=20, round_cost=60,
        range_m=20_000, burst_radius_m=20,
    ),
})
# fmt: on
