"""The special jobs in the combat rules, and what a vehicle lacks for each, if anything."""

from afvdesign.rules.charts import Charts, terms
from afvdesign.rules.charts.ids import SensorId
from afvdesign.rules.design import Design

ANTI_ARTILLERY_TECH_LEVEL = 11
DIRECTING_MIN_COMPUTER = 4


def has_radars(charts: Charts, tech_level: int) -> bool:
    return tech_level >= charts.sensors[best_radar(charts, tech_level)].tech_level


def best_radar(charts: Charts, tech_level: int) -> SensorId:
    return "tactical_radar" if tech_level >= charts.sensors["tactical_radar"].tech_level else "doppler_radar"


def lacks_for_ranging(design: Design) -> list[str]:
    """Locating enemy batteries for counter-battery fire."""
    charts = design.charts
    lacks = _lacks_light_and_unarmed(design)
    if not has_radars(charts, design.tech_level):
        return lacks + ([] if "ranging_gear" in design.modifications else ["ranging gear"])
    if (radar := best_radar(charts, design.tech_level)) not in design.all_sensors:
        lacks.append(f"a {charts.sensors[radar].name.lower()}")
    return lacks + _lacks_computer(design, charts.best_computer(design.tech_level))


def lacks_for_directing(design: Design, computer: int = DIRECTING_MIN_COMPUTER) -> list[str]:
    """Directing anti-artillery fire by vehicles whose best computer is `computer`."""
    return _lacks_light_and_unarmed(design) + _lacks_laser_com(design) + _lacks_computer(design, computer)


def lacks_for_anti_artillery(design: Design) -> list[str]:
    lacks = [] if design.tech_level >= ANTI_ARTILLERY_TECH_LEVEL else [f"TL{ANTI_ARTILLERY_TECH_LEVEL}"]
    if not design.main_weapon or design.charts.main_weapons[design.main_weapon.type].kind not in (
        "plasma",
        "fusion",
    ):
        lacks.append("a plasma or fusion gun")
    return lacks + _lacks_laser_com(design) + _lacks_computer(design, DIRECTING_MIN_COMPUTER)


def can_fly_suborbital(design: Design) -> bool:
    fitted = all(key in design.modifications for key in terms.GRAV_ONLY_MODIFICATIONS)
    return design.suspension == "anti_gravity" and fitted


def duties(design: Design) -> list[str]:
    """What the vehicle qualifies for, in words."""
    qualifies = {
        "Counter-battery ranging": not lacks_for_ranging(design),
        "Anti-artillery director": not lacks_for_directing(design),
        "Anti-artillery fire": not lacks_for_anti_artillery(design),
        "Suborbital flight": can_fly_suborbital(design),
    }
    return [duty for duty, qualified in qualifies.items() if qualified]


def _lacks_light_and_unarmed(design: Design) -> list[str]:
    lacks = [] if design.charts.category_of(design.tons) == "light" else ["a Light hull"]
    return lacks + (["no main weapon"] if design.main_weapon else [])


def _lacks_laser_com(design: Design) -> list[str]:
    return [] if "laser_com" in design.communications else ["a laser-com unit"]


def _lacks_computer(design: Design, mark: int) -> list[str]:
    return [] if design.computer >= mark else [f"a Mk {mark} computer"]
