"""Ready scenarios with the two sides in sight of each other, for tests that shoot on the first turn."""

from combat.engine.scenarios import READY
from combat.rules.terrain import Feature, Kind, ready_map

# The ridge that hides Side A, and a zone across the whole table in place of the one behind it.
_OPENED = {"crossroads": ("Long Barrow", (2, 39, 62, 49)), "river": ("Chalk Down", (3, 64, 107, 82))}


def in_the_open(key, **changes):
    table, (ridge, (west, north, east, south)) = ready_map(READY[key].map), _OPENED[READY[key].map]
    zone = Feature(kind=Kind.ZONE_A, points=((west, north), (east, north), (east, south), (west, south)))
    features = tuple(
        zone if each.kind is zone.kind else each for each in table.features if each.name != ridge
    )
    return READY[key].setup(
        on_map=True, map=table.model_copy(update={"features": features}).to_json(), **changes
    )
