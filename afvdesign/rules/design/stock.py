"""Our own vehicles: a tank, a carrier and a support vehicle for each TL, and those of the ready scenarios."""

from functools import cache
from typing import Any, NamedTuple

from afvdesign.rules.design import Design, new_design
from afvdesign.rules.design.examples import example
from afvdesign.rules.design.hull import fit_hull
from afvdesign.rules.design.starters import Role, starter


class _Starter(NamedTuple):
    role: Role
    tech_level: int
    name: str
    notes: str


# Clubs' libraries know a vehicle by its key, so none is ever changed.
_RANGE = {
    "ram": _Starter("tank", 6, "Ram battle tank", "A heavy gun behind flat plate."),
    "mule": _Starter("apc", 6, "Mule APC", "Gets a squad through shellfire, but not past a tank."),
    "curlew": _Starter("artillery", 6, "Curlew self-propelled gun", "A field howitzer on tracks."),
    "low-tank": _Starter("tank", 7, "Badger battle tank", "The backbone of a low-tech armored company."),
    "low-apc": _Starter("apc", 7, "Drover APC", "Carries a squad behind the Badgers."),
    "low-support": _Starter(
        "artillery", 7, "Bittern self-propelled gun", "Fire support. Keep it out of sight."
    ),
    "aurochs": _Starter("tank", 8, "Aurochs battle tank", "Steeply sloped. Keep its front to the enemy."),
    "packhorse": _Starter("apc", 8, "Packhorse APC", "A squad, and a chain gun that tanks must respect."),
    "bellman": _Starter("artillery", 8, "Bellman self-propelled gun", "Carries a few guided shells."),
    "whippet": _Starter("scout", 8, "Whippet scout car", "Fast on a road, with a radio to call the guns."),
    "mammoth": _Starter("tank", 9, "Mammoth battle tank", "The last of the tracked tanks."),
    "dromedary": _Starter("apc", 9, "Dromedary APC", "Its aerosol spoils a laser's aim."),
    "parasol": _Starter("point_defense", 9, "Parasol point-defense vehicle", "A laser against shellfire."),
    "buzzard": _Starter("tank", 10, "Buzzard grav tank", "An old gun on a new, flying hull."),
    "stork": _Starter("apc", 10, "Stork grav APC", "Takes a squad over rivers and woods."),
    "petrel": _Starter("artillery", 10, "Petrel grav howitzer", "Keeps up with a flying column."),
    "middle-tank": _Starter("tank", 11, "Harrier grav tank", "An energy gun on a flying hull."),
    "middle-apc": _Starter("apc", 11, "Pelican grav APC", "Lifts a squad and covers it once it is down."),
    "middle-support": _Starter("aa", 11, "Hornet AA vehicle", "Four guns, to keep enemy fliers low."),
    "goshawk": _Starter("tank", 12, "Goshawk grav tank", "The first with a fusion gun."),
    "cormorant": _Starter("apc", 12, "Cormorant grav APC", "A squad, and a rapid-fire plasma gun."),
    "skua": _Starter("aa", 12, "Skua AA vehicle", "Four plasma guns and a radar."),
    "griffin": _Starter("tank", 13, "Griffin grav tank", "Can hit nearly anything that it can see."),
    "condor": _Starter("apc", 13, "Condor grav APC", "Armed well enough to hunt light tanks."),
    "thunderbird": _Starter("artillery", 13, "Thunderbird grav howitzer", "Reaches what is behind a hill."),
    "high-tank": _Starter("tank", 14, "Wyvern grav tank", "A front-line tank for a high-tech army."),
    "high-apc": _Starter("apc", 14, "Albatross grav APC", "Carries a squad at the Wyverns' side."),
    "high-support": _Starter(
        "point_defense", 14, "Aegis point-defense vehicle", "Shoots down incoming shells."
    ),
    "dragon": _Starter("tank", 15, "Dragon grav tank", "Its own gun cannot pierce its front."),
    "roc": _Starter("apc", 15, "Roc grav APC", "Lifts a squad into the thick of it."),
    "basilisk": _Starter("aa", 15, "Basilisk AA vehicle", "Nothing should fly high within its sight."),
}


def _own(name: str, tech_level: int, suspension: str, layers: int, slope: str = "none", **more: Any) -> Any:
    armor = {"layers": layers, "sloping": slope}
    return {"name": name, "tech_level": tech_level, "suspension": suspension, "armor": armor, **more}


_FOR_SCENARIOS: dict[str, dict[str, Any]] = {
    "badger-destroyer": _own(
        *("Badger tank destroyer", 6, "tracks", 4),
        configuration="non_turreted",
        main_weapon={"type": "heavy_turret_gun", "rounds": 40},
        discharger={"type": "smoke", "rounds": 4},
        communications=["short_radio"],
    ),
    "polecat": _own(
        *("Polecat armored car", 7, "wheels", 2, "advanced"),
        main_weapon={"type": "heavy_turret_gun", "rounds": 30},
        discharger={"type": "smoke", "rounds": 4},
        communications=["medium_radio"],
    ),
    "boar": _own(
        *("Boar battle tank", 8, "tracks", 4, "advanced"),
        main_weapon={"type": "hvap_smoothbore", "rounds": 40},
        secondary_weapons=[{"type": "light_machinegun", "rounds": 500}],
        computer=1,
        sensors=["passive_ir", "laser_designator"],
        discharger={"type": "smoke", "rounds": 6},
        communications=["medium_radio"],
    ),
    "hornet-car": _own(
        *("Hornet missile car", 8, "wheels", 2),
        main_weapon={"type": "missile_launcher", "missiles": 10},
        sensors=["light_intensifier"],
        communications=["medium_radio"],
    ),
    "sirocco": _own(
        *("Sirocco hover tank", 9, "air_cushion", 3, "advanced"),
        main_weapon={"type": "hvap_smoothbore", "rounds": 30},
        computer=2,
        sensors=["laser_designator"],
        communications=["medium_radio"],
    ),
    "oryx": _own(
        *("Oryx cruiser tank", 9, "tracks", 4, "advanced"),
        main_weapon={"type": "hvap_smoothbore", "rounds": 40},
        computer=2,
        sensors=["laser_designator"],
        discharger={"type": "smoke", "rounds": 6},
        communications=["medium_radio"],
    ),
    "owl": _own(
        *("Owl grav raider", 10, "anti_gravity", 3, "advanced"),
        main_weapon={"type": "plasma_a"},
        computer=3,
        sensors=["passive_ir", "light_intensifier"],
        communications=["medium_radio"],
    ),
    "bulldog": _own(
        *("Bulldog guard tank", 10, "tracks", 4, "advanced"),
        main_weapon={"type": "hvap_smoothbore", "rounds": 40},
        sensors=["active_ir"],
        discharger={"type": "smoke", "rounds": 6},
        communications=["medium_radio"],
    ),
    "osprey": _own(
        *("Osprey light grav tank", 11, "anti_gravity", 4, "advanced"),
        main_weapon={"type": "plasma_b"},
        computer=3,
        sensors=["tactical_ladar"],
        communications=["medium_radio"],
    ),
    "lanner": _own(
        *("Lanner light grav tank", 12, "anti_gravity", 4, "advanced"),
        main_weapon={"type": "plasma_c"},
        computer=3,
        sensors=["tactical_ladar"],
        discharger={"type": "prismatic", "rounds": 4},
        communications=["long_radio"],
    ),
    "saker": _own(
        *("Saker grav destroyer", 12, "anti_gravity", 3),
        configuration="non_turreted",
        main_weapon={"type": "fusion_x"},
        computer=3,
        sensors=["tactical_radar"],
        communications=["long_radio"],
    ),
    "kestrel": _own(
        *("Kestrel grav tank", 13, "anti_gravity", 5, "advanced"),
        main_weapon={"type": "fusion_x"},
        computer=4,
        mine_strips=2,
        sensors=["tactical_ladar", "active_ir"],
        discharger={"type": "prismatic", "rounds": 6},
        communications=["long_radio", "counter_ecm"],
    ),
    "shrike": _own(
        *("Shrike missile sled", 13, "anti_gravity", 4),
        main_weapon={"type": "missile_launcher", "missiles": 12},
        computer=3,
        pod_sensors=["tactical_radar", "magnetoscope"],
        communications=["long_radio"],
    ),
    "warden": _own(
        *("Warden grav tank", 13, "anti_gravity", 5, "very_advanced"),
        main_weapon={"type": "fusion_x"},
        computer=3,
        reflective_paint=True,
        sensors=["tactical_radar", "light_intensifier"],
        communications=["long_radio"],
    ),
    "phoenix": _own(
        *("Phoenix strike tank", 15, "anti_gravity", 5, "very_advanced"),
        main_weapon={"type": "fusion_z"},
        computer=5,
        sensors=["tactical_ladar", "light_intensifier"],
        discharger={"type": "prismatic", "rounds": 6},
        communications=["long_radio", "counter_ecm"],
    ),
    "gorgon": _own(
        *("Gorgon grav destroyer", 15, "anti_gravity", 5, "advanced"),
        configuration="non_turreted",
        main_weapon={"type": "fusion_z"},
        computer=5,
        sensors=["tactical_radar", "magnetoscope"],
        communications=["long_radio"],
    ),
}
STOCK = (*_RANGE, "mastiff", *_FOR_SCENARIOS)


@cache
def stock(key: str) -> Design:
    """One of STOCK."""
    if key in _RANGE:
        role, tech_level, name, notes = _RANGE[key]
        return starter(role, tech_level).but(name=name, notes=notes)
    if key in _FOR_SCENARIOS:
        return fit_hull(new_design(tons=60, **_FOR_SCENARIOS[key]))
    return example(key)


def tag_of(key: str) -> str:
    """What the library files it under."""
    if key not in _RANGE:
        return "scenario"
    role = _RANGE[key].role
    return role if role in ("tank", "apc", "scout") else "support"
