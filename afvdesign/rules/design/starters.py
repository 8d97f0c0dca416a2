"""A sound, legal vehicle for each role at each TL, by the printed charts. `refitted` suits one to others."""

from functools import cache
from typing import Any, Literal

from afvdesign.rules.charts import PRINTED, Charts, terms
from afvdesign.rules.charts.ids import MainWeaponId
from afvdesign.rules.design import Design, duties, new_design
from afvdesign.rules.design.evaluation import evaluate
from afvdesign.rules.design.hull import fit_hull

Role = Literal["tank", "apc", "scout", "aa", "artillery", "point_defense", "ranging", "director"]
ROLES: dict[Role, str] = {
    "tank": "Tank",
    "apc": "APC",
    "scout": "Scout",
    "aa": "AA vehicle",
    "artillery": "Self-propelled gun",
    "point_defense": "Point-defense vehicle",
    "ranging": "Ranging vehicle",
    "director": "Fire director",
}
FIRST_TECH_LEVEL: dict[Role, int] = dict.fromkeys(ROLES, terms.MIN_TECH_LEVEL) | {
    "point_defense": PRINTED.main_weapons["point_defense_laser"].tech_level,
    "director": duties.ANTI_ARTILLERY_TECH_LEVEL,
}

Fields = dict[str, Any]
_MACHINEGUN = {"type": "light_machinegun", "mount": "roof", "rounds": 1_000}
_ROUNDS = {
    "light_turret_gun": 60,
    "chain_gun": 10,
    "light_machinegun": 4_000,
    "autocannon": 1_000,
    "vrf_gauss_gun": 10_000,
}

# The weapon that each role carries from each TL on.
_WEAPONS: dict[Role, dict[int, MainWeaponId]] = {
    "tank": {
        6: "heavy_turret_gun",
        7: "hvap_smoothbore",
        11: "plasma_b",
        12: "fusion_x",
        13: "fusion_y",
        14: "fusion_z",
    },
    "apc": {6: "light_turret_gun", 8: "chain_gun", 11: "plasma_a", 13: "plasma_b", 14: "plasma_c"},
    "scout": {6: "light_turret_gun", 8: "chain_gun", 12: "plasma_a", 13: "plasma_b"},
    "aa": {
        6: "light_machinegun",
        8: "autocannon",
        9: "chain_gun",
        12: "plasma_a",
        13: "plasma_b",
        14: "plasma_c",
    },
    "artillery": {6: "field_howitzer", 8: "medium_howitzer"},
    "point_defense": {9: "point_defense_laser"},
}


def blank(tech_level: int = 8) -> Design:
    return new_design(name="New vehicle", tech_level=tech_level, tons=20, suspension="tracks")


@cache
def starter(role: Role, tech_level: int) -> Design:
    """On its smallest hull. A role that does not exist yet at this TL comes at its first TL."""
    tech_level = max(tech_level, FIRST_TECH_LEVEL[role])
    name = ROLES[role] if ROLES[role][1].isupper() else ROLES[role].lower()
    fields = _common(role, tech_level) | _BY_ROLE[role](tech_level)
    design = fit_hull(new_design(name=f"TL{tech_level} {name}", tech_level=tech_level, tons=200, **fields))
    while not evaluate(design).legal and design.armor.layers:
        design = fit_hull(design.but(armor=design.armor.but(layers=design.armor.layers - 1)))
    return design


def usual_rounds(charts: Charts, weapon: MainWeaponId) -> int:
    return _ROUNDS.get(charts.original_of(weapon), 40) if charts.main_weapons[weapon].ammunition else 0


def _at(tech_level: int, choices: dict[int, Any]) -> Any:
    return choices[max(level for level in choices if level <= tech_level)]


def _common(role: Role, tech_level: int) -> Fields:
    fields: Fields = {
        "suspension": _at(tech_level, {6: "tracks", 10: "anti_gravity"}),
        "armor": {"layers": 1},
        "computer": _at(tech_level, {6: 0, 8: 1, 11: 2}),
        "sensors": _at(
            tech_level, {6: ["passive_ir"], 7: ["active_ir"], 8: ["active_ir", "light_intensifier"]}
        ),
        "communications": _at(
            tech_level, {6: ["medium_radio"], 7: ["medium_radio_multiband", "counter_ecm"]}
        ),
    }
    if role in _WEAPONS:
        key = _at(tech_level, _WEAPONS[role])
        fields["main_weapon"] = {
            "type": key,
            "rounds": usual_rounds(PRINTED, key),
            "count": 4 if role == "aa" else 1,
        }
    return fields


def _fighting_gear(tech_level: int) -> Fields:
    aiming = _at(tech_level, {6: [], 8: ["laser_designator"], 10: ["tactical_ladar"]})
    return {
        "sensors": _common("tank", tech_level)["sensors"] + aiming,
        "discharger": {
            "type": _at(tech_level, {6: "smoke", 9: "monochromatic", 10: "prismatic"}),
            "rounds": 6,
        },
        "secondary_weapons": [_MACHINEGUN],
        "modifications": _at(tech_level, {6: [], 7: ["nbc_shields"]}),
    }


def _tank(tech_level: int) -> Fields:
    return _fighting_gear(tech_level) | {
        "armor": {
            "layers": _at(tech_level, {6: 5, 10: 6, 12: 7, 14: 9}),
            "sloping": _at(tech_level, {6: "none", 7: "advanced", 8: "very_advanced"}),
        },
        "computer": _at(tech_level, {6: 0, 8: 2, 9: 3, 10: 4, 13: 5, 15: 6}),
    }


def _apc(tech_level: int) -> Fields:
    return _fighting_gear(tech_level) | {
        "armor": {
            "layers": _at(tech_level, {6: 2, 10: 3, 12: 4}),
            "sloping": _at(tech_level, {6: "none", 7: "advanced"}),
        },
        "passengers": 9,
        "firing_ports": _at(tech_level, {6: 0, 7: 6}),
    }


def _scout(tech_level: int) -> Fields:
    return _fighting_gear(tech_level) | {
        "suspension": _at(tech_level, {6: "wheels", 9: "air_cushion", 10: "anti_gravity"}),
        "armor": {"layers": _at(tech_level, {6: 1, 10: 2})},
        "pod_sensors": _at(
            tech_level, {6: [], 10: ["tactical_radar"], 12: ["tactical_radar", "magnetoscope"]}
        ),
        "communications": _at(
            tech_level, {6: ["medium_radio_multiband"], 7: ["long_radio_multiband", "counter_ecm"]}
        ),
    }


def _aa(tech_level: int) -> Fields:
    radar = _at(tech_level, {6: ["passive_ir"], 8: ["doppler_radar"], 9: ["tactical_radar"]})
    return {"configuration": "anti_aircraft", "sensors": radar}


def _artillery(tech_level: int) -> Fields:
    piece = _at(tech_level, _WEAPONS["artillery"])
    shells = {
        shell: 30 if shell == "high_explosive" else 6
        for shell in ("high_explosive", "smoke", "icm", "clgm")
        if PRINTED.shells[shell].tech_level <= tech_level and PRINTED.can_fire(piece, shell)
    }
    return {
        "configuration": "self_propelled",
        "main_weapon": {"type": piece, "shells": shells},
        "computer": 0,
    }


def _ranging(tech_level: int) -> Fields:
    if not PRINTED.best_computer(tech_level):
        return {"modifications": ["ranging_gear"]}
    return {
        "sensors": [duties.best_radar(PRINTED, tech_level)],
        "computer": PRINTED.best_computer(tech_level),
    }


def _director(tech_level: int) -> Fields:
    return {
        "communications": ["long_radio_multiband", "laser_com"],
        "computer": PRINTED.best_computer(tech_level),
    }


_BY_ROLE = {
    "tank": _tank,
    "apc": _apc,
    "scout": _scout,
    "aa": _aa,
    "artillery": _artillery,
    "point_defense": _aa,
    "ranging": _ranging,
    "director": _director,
}
