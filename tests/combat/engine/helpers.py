"""Small battles with scripted dice."""

from afvdesign.rules.charts import PRINTED
from combat.engine.battle import Battle
from combat.engine.commands import EndPhase
from combat.engine.model.basics import Phase
from combat.engine.model.forces import Forces, sheet_from_profile
from combat.engine.scenarios.ready import sheet_of
from combat.rules.armory import stat_line
from combat.rules.terrain import BattleMap, Feature

# Unless a test says otherwise: everybody is sighted and steady, every shot misses, and a hit does little.
USUAL = {"sight": 12, "hit": 2, "scrub": 2, "check": 2, "rally": 2, "sprint": 12, "landing": 12}


class Script:
    """Dice by the end of a roll's key: `{"a1/b1/main/1/hit": 9, "effect": 7}`. The longest match wins."""

    def __init__(self, rolls=None):
        self.rolls = USUAL | (rolls or {})
        self.asked = []

    def __call__(self, key, count, lowest_face=1):
        self.asked.append(key)
        matches = [ending for ending in self.rolls if key.endswith(f"/{ending}")]
        return self.rolls[max(matches, key=len)] if matches else count * 2


def tank(weapon="heavy_turret_gun", armor=36, tech_level=8, rounds=40, missiles=0, sheet=None, **figures):
    """By default: ROF 4, penetration 40 to 1 km, armor 36/27/18/9, 50 kph on roads and 30 off them."""
    profile = stat_line(
        "Tank", tech_level, armor, weapon, charts=PRINTED, rounds=rounds, missiles=missiles, **figures
    )
    return sheet_from_profile(profile, PRINTED, **{"crew": 4, "turret_crew": 3, **(sheet or {})})


def grav(**figures):
    """120 kph at nap of the earth, 250 cruising and 600 in a sprint."""
    return tank(**{"tech_level": 12, "suspension": "anti_gravity", **figures})


def designed(tech_level=9, suspension="tracks", **keys):
    keys.setdefault("armor", {"layers": 4})
    return sheet_of("Designed", tech_level, suspension, **keys)


def fight(red=None, blue=None, *, reds=1, blues=1, rolls=None, ratings=(7, 7), **fields):
    """Platoon a-1 (a1, a2...) against b-1, at 1,000 m with everybody in sight unless told."""
    forces = Forces()
    forces.platoon("a", "Reds", red or tank(), reds, "Red", rating=ratings[0])
    forces.platoon("b", "Blues", blue or tank(), blues, "Blue", rating=ratings[1])
    return start(forces, rolls, **fields)


def start(forces, rolls=None, **fields):
    fields = {"opening_range_m": 1000, "everyone_sees": True, **fields}
    return Battle(forces.setup("Test", "Red", "Blue", **fields), Script(rolls))


def until(battle, phase, turn=None):
    """End phases until the next of this name, or the one in this turn."""
    for _ in range(200):
        if battle.state.phase == Phase(phase) and turn in (None, battle.state.turn):
            return battle
        battle.do(EndPhase())
    raise AssertionError(f"never reached {phase}")


def events(step, kind):
    return [event for entry in step.entries for event in entry.events if event.kind == kind]


def shots(step):
    """Who fired, in order."""
    return [shot.firer for shot in events(step, "shot_fired")]


def needs(step, firer):
    return next(shot.throw.needs for shot in events(step, "shot_fired") if shot.firer == firer)


def unit(battle, key):
    return battle.state.units[key]


def text(battle, role="referee"):
    return "\n".join(" ".join((line.text, *line.detail)) for line in battle.lines(role))


def box(kind, west, north, east, south, **fields):
    return Feature(kind=kind, points=((west, north), (east, north), (east, south), (west, south)), **fields)


def table(*features, **fields):
    """100 cm square. Side A's zone is south of y = 80 and Side B's north of y = 20."""
    return BattleMap(width=100, height=100, features=features, **fields).to_json()


def on_map(
    *features, reds=((50, 60),), blues=((50, 40),), red=None, blue=None, rolls=None, grid=False, **fields
):
    """Red faces north and Blue south, 1,000 m apart unless told."""
    forces = Forces()
    for side, name, sheet, places in (("a", "Red", red, reds), ("b", "Blue", blue, blues)):
        platoon = forces.formation(side, f"{name}s")
        for number, place in enumerate(places, start=1):
            forces.unit(platoon, sheet or tank(), f"{name} {number}", position=place)
    return start(forces, rolls, **{"map": table(*features, grid=grid), "everyone_sees": False, **fields})
