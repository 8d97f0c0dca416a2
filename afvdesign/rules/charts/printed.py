"""Gallagher and Barton's charts as they are printed. The weapons are in `printed_weapons`."""

from afvdesign.rules.charts import printed_weapons
from afvdesign.rules.charts.abstract_battle import FIRING_MATRIX, LOSSES
from afvdesign.rules.charts.arms import Missile, MissileReach, Rockets, Shell
from afvdesign.rules.charts.ids import SpeedRowId
from afvdesign.rules.charts.options import DEFAULT_OPTIONS
from afvdesign.rules.charts.parts import (
    Ablative,
    ArmorLayer,
    Category,
    Configurations,
    DischargerRounds,
    Equipment,
    FiringPort,
    Hull,
    MineStrip,
    Mounts,
    Paint,
    Pod,
    PowerPlant,
    Sloping,
    Streamlining,
    Suspension,
)
from afvdesign.rules.charts.spec import Table
from afvdesign.rules.charts.terms import FLIGHT_MODES, GROUND_TERRAINS, SPEED_ROWS
from afvdesign.rules.charts.to_hit import TO_HIT
from afvdesign.rules.charts.value import Charts

_TOO_HEAVY = (0, 0, 0, 0)


def _speeds(columns: tuple[str, ...], *rows: tuple[int, ...]) -> Table[SpeedRowId, Table[str, int]]:
    return Table(zip(SPEED_ROWS, (Table(zip(columns, row, strict=True)) for row in rows), strict=True))


# fmt: off
PRINTED = Charts(
    name="Printed charts",

    # Charts I and IX
    hull=Hull(cost_per_ton=1_000, seat_kg=500),
    categories=Table({
        "light":        Category("Light",        max_tons=20,  speed_row="light"),
        "light_medium": Category("Light Medium", max_tons=40,  speed_row="medium"),
        "heavy_medium": Category("Heavy Medium", max_tons=60,  speed_row="medium"),
        "heavy":        Category("Heavy",        max_tons=100, speed_row="heavy"),
        "very_heavy":   Category("Very Heavy",   max_tons=150, speed_row="very_heavy"),
        "super_heavy":  Category("Super Heavy",  max_tons=200, speed_row="very_heavy"),
    }),

    # Chart II, with each drive's line of Chart VII
    suspensions=Table({
        #                                          TL   %  Cr/ton  power  most tons
        "wheels":       Suspension("Wheels",        6, 15,  1_000,     6,  60),
        "tracks":       Suspension("Tracks",        6, 20,  1_500,     8, 100),
        "air_cushion":  Suspension("Air cushion",   9, 30,  2_000,    10, 200),
        "anti_gravity": Suspension("Anti-gravity", 10, 10,  2_500,    12, 200),
    }),

    # Charts III and IV
    guns=printed_weapons.GUNS,
    secondary_weapons=printed_weapons.SECONDARY_WEAPONS,
    infantry_weapons=printed_weapons.INFANTRY_WEAPONS,
    mounts=Mounts(
        weapons_per_mount=2, fixed_missiles=2, internal_operation_cost=1_000, turret_kg_per_weapon=1_000,
    ),
    missile=Missile(kg=20, cost=1_000),
    missile_ranges=Table({
        7:  MissileReach(range_m=3_000,  penetration=40),
        8:  MissileReach(range_m=3_000,  penetration=45),
        9:  MissileReach(range_m=3_000,  penetration=50),
        10: MissileReach(range_m=4_000,  penetration=55),
        11: MissileReach(range_m=4_000,  penetration=60),
        12: MissileReach(range_m=6_000,  penetration=65),
        13: MissileReach(range_m=8_000,  penetration=70),
        14: MissileReach(range_m=10_000, penetration=75),
        15: MissileReach(range_m=12_000, penetration=80),
    }),

    # Chart V
    armor=Table({
        "tl6_7":   ArmorLayer("TL6–7",   points=6,  percent=10, cost_per_ton=10_000),
        "tl8_9":   ArmorLayer("TL8–9",   points=8,  percent=8,  cost_per_ton=12_000),
        "tl10_11": ArmorLayer("TL10–11", points=10, percent=5,  cost_per_ton=12_000),
        "tl12_13": ArmorLayer("TL12–13", points=12, percent=4,  cost_per_ton=8_000),
        "tl14_15": ArmorLayer("TL14–15", points=12, percent=3,  cost_per_ton=5_000),
    }),
    slopings=Table({
        #                                                 TL  points  % of hull  % of price
        "none":          Sloping("No sloping",             6,      0,         0,  0),
        "advanced":      Sloping("Advanced sloping",       7,      2,         5, 25),
        "very_advanced": Sloping("Very advanced sloping",  8,      3,        10, 50),
    }),
    aspects=Table({"front": 100, "oblique": 75, "side": 50, "rear": 25, "top": 25}),
    ablative=Ablative(tech_level=9, points=1, laser_multiple=2),
    dischargers=Table({
        "smoke":         Equipment("Smoke discharger",      tech_level=6,  kg=0,  cost=2_500),
        "monochromatic": Equipment("Monochromatic aerosol", tech_level=9,  kg=50, cost=2_500),
        "prismatic":     Equipment("Prismatic aerosol",     tech_level=10, kg=50, cost=2_500),
    }),
    discharger_rounds=DischargerRounds(cost=10, smoke_kg=1, most_smoke=10),
    paint=Paint(tech_level=12, cost_per_ton=1_500),
    mine_strip=MineStrip(tech_level=12, percent=1, cost_per_ton=2_000, reload_cost=500, min_computer=4),

    # Chart VI
    computers=Table({
        1: Equipment("Mk 1 computer", tech_level=8,  kg=1_000, cost=200_000),
        2: Equipment("Mk 2 computer", tech_level=8,  kg=1_000, cost=900_000),
        3: Equipment("Mk 3 computer", tech_level=9,  kg=2_000, cost=1_800_000),
        4: Equipment("Mk 4 computer", tech_level=10, kg=2_000, cost=3_000_000),
        5: Equipment("Mk 5 computer", tech_level=11, kg=3_000, cost=4_500_000),
        6: Equipment("Mk 6 computer", tech_level=12, kg=4_000, cost=5_500_000),
        7: Equipment("Mk 7 computer", tech_level=13, kg=5_000, cost=8_000_000),
        8: Equipment("Mk 8 computer", tech_level=14, kg=6_000, cost=11_000_000),
        9: Equipment("Mk 9 computer", tech_level=15, kg=7_000, cost=20_000_000),
    }),

    # Chart VII
    power_plant=PowerPlant(base_percent=1, secondary_turret_percent=1, cost_per_ton=100_000),

    # Chart VIII
    sensors=Table({
        "passive_ir":        Equipment("Passive IR",        tech_level=6,  kg=10, cost=2_000),
        "active_ir":         Equipment("Active IR",         tech_level=7,  kg=15, cost=3_000),
        "light_intensifier": Equipment("Light intensifier", tech_level=8,  kg=10, cost=2_000),
        "laser_designator":  Equipment("Laser designator",  tech_level=8,  kg=20, cost=5_000),
        "tactical_ladar":    Equipment("Tactical ladar",    tech_level=10, kg=15, cost=8_000),
        "doppler_radar":     Equipment("Doppler radar",     tech_level=8,  kg=50, cost=5_000),
        "tactical_radar":    Equipment("Tactical radar",    tech_level=9,  kg=20, cost=10_000),
        "magnetoscope":      Equipment("Magnetoscope",      tech_level=12, kg=20, cost=10_000),
        "echo_sounder":      Equipment("Echo sounder",      tech_level=10, kg=40, cost=12_000),
    }),
    pod=Pod("Extensor pod", tech_level=10, kg=50, cost=10_000, capacity_kg=150, cost_per_ton_carried=100),
    communications=Table({
        "short_radio":            Equipment("Short-range radio",            tech_level=6, kg=1, cost=100),
        "short_radio_multiband":  Equipment("Short-range multiband radio",  tech_level=6, kg=1, cost=200),
        "medium_radio":           Equipment("Medium-range radio",           tech_level=6, kg=2, cost=200),
        "medium_radio_multiband": Equipment("Medium-range multiband radio", tech_level=6, kg=2, cost=400),
        "long_radio":             Equipment("Long-range radio",             tech_level=7, kg=4, cost=500),
        "long_radio_multiband":   Equipment("Long-range multiband radio",   tech_level=7, kg=4, cost=1_000),
        "counter_ecm":            Equipment("Counter-ECM unit",             tech_level=7, kg=2, cost=3_000),
        "laser_com":              Equipment("Laser-com unit", tech_level=9, kg=50, cost=150_000),
    }),
    modifications=Table({
        "streamlining":     Streamlining("Streamlining",  tech_level=9, kg=0,     cost=0, cost_per_ton=100),
        "pressurized_hull": Equipment("Pressurized hull", tech_level=9, kg=1_000, cost=50_000),
        "nbc_shields":      Equipment("NBC shields",      tech_level=7, kg=0,     cost=20_000),
        "battle_display":   Equipment("Battle display",   tech_level=9, kg=25,    cost=102_500),
        "ranging_gear":     Equipment("Ranging gear",     tech_level=6, kg=2_000, cost=0),
    }),
    firing_port=FiringPort(tech_level=7, cost=1_000, sealed_cost=5_000),
    configurations=Configurations(non_turreted_points=2, carriage_layers=1, aa_guns=4),

    # Chart X: Light, Medium, Heavy, and the two heaviest sizes
    speeds=Table({
        "wheels": _speeds(GROUND_TERRAINS, (120, 50, 20, 10), (100, 30, 10, 0), _TOO_HEAVY, _TOO_HEAVY),
        "tracks": _speeds(GROUND_TERRAINS, (70, 50, 40, 30), (50, 30, 30, 20), (40, 20, 20, 10), _TOO_HEAVY),
        "air_cushion": _speeds(
            GROUND_TERRAINS, (150, 120, 100, 0), (120, 100, 80, 0), (100, 80, 60, 0), (100, 80, 60, 0),
        ),
        "anti_gravity": _speeds(
            FLIGHT_MODES,
            (150, 300, 500, 700), (120, 250, 400, 600), (100, 200, 350, 500), (100, 200, 300, 400),
        ),
    }),

    # Artillery
    pieces=printed_weapons.PIECES,
    shells=Table({
        "high_explosive":    Shell("HE", tech_level=6, penetration=4),
        "flechette":         Shell("Flechette", 7, price_multiple=1, penetration=2, burst_multiple=2),
        "icm":               Shell("ICM", 7, price_multiple=2, penetration=4, burst_multiple=4),
        "white_phosphorus":  Shell("White phosphorus", 6, price_multiple=2),
        "smoke":             Shell("Smoke", 6, price_multiple=1),
        "clgm":              Shell("CLGM", 8, guided_cost=2_000, guided_kg=40),
        "anti_tank_bomblet": Shell("Anti-tank bomblet", 8, guided_cost=1_000, guided_kg=40, penetration=22),
    }),
    rockets=Rockets(
        tech_level=10, extra_weight_percent=10, extra_cost_percent=50, range_m_per_tech_level=6_000,
        shell_weight_percent=150, shell_price_multiple=4,
    ),

    # Combat
    throws=(5, 8, 10),
    to_hit=TO_HIT,
    firing_matrix=Table(FIRING_MATRIX),
    losses=Table(LOSSES),
    options=DEFAULT_OPTIONS,
)
# fmt: on
