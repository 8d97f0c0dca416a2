"""Fire against shells and missiles, and fire from orbit."""

from afvdesign.rules.charts import Charts
from afvdesign.rules.design.duties import DIRECTING_MIN_COMPUTER
from combat.rules.dice import Modifier, Throw, ways_at_least

VEHICLES_TO_A_DIRECTOR = 17
PULSES_A_TURN = 12
ATMOSPHERE = {"laser": -3, "energy": -2, "missile": 0}


def laser_reach_m(charts: Charts) -> int:
    """The article gives a point-defense laser no range, so it has that of the laser/autocannon."""
    return charts.bands_of("laser_autocannon")[-1].max_m


def destroys_up_to(shots: int, shells: int, computer: int) -> int:
    """The highest 2D6 total that destroys a shell. With less than a shot for each, nothing does."""
    each = shots // shells
    return each + computer - DIRECTING_MIN_COMPUTER if each else 0


def best_concentration(shots: int, shells: int, computer: int) -> int:
    """How many of the shells to fire at, so as to destroy the most on average."""
    choices = {shells, *(min(shells, shots // each) for each in range(1, 13))} - {0}
    return max(choices, key=lambda n: (n * ways_at_least(14 - destroys_up_to(shots, n, computer)), -n))


def missile_throw(pulses: int, missile_tech_level: int) -> Throw:
    modifiers = []
    if extra := pulses // 2 - 1:
        modifiers.append(Modifier("pulses", extra, f"{pulses} pulses"))
    if missile_tech_level >= 12:
        value = -1 if missile_tech_level <= 13 else -2
        modifiers.append(Modifier("missile", value, f"TL{missile_tech_level} missile"))
    return Throw(12, tuple(modifiers), source="Two pulses at a missile")


def orbital_throw(needs: int, weapon: str, vacuum: bool) -> Throw:
    value = 0 if vacuum else ATMOSPHERE[weapon]
    return Throw(needs, (Modifier("atmosphere", value, "Through the atmosphere"),) * bool(value))
