"""Ground for a battle that was set up for the table, which the computer can play only on a map."""

from functools import lru_cache

from msgspec.structs import replace

from combat.engine.model.basics import ENEMY, Point, Side
from combat.engine.model.setup import Setup
from combat.rules.terrain import METRES_PER_CM, Feature, Kind, Terrain, generate_map, terrain_of

SHORTEST_OPENING_M, LONGEST_OPENING_M = 200, 8000
_ZONE_DEPTH_CM = 10
_LEAST_WIDTH_CM, _WIDTH_FOR_A_UNIT_CM, _GREATEST_WIDTH_CM = 60, 3, 200
# A battle is tried on two tables, from each end of both, so that neither side always has the better end.
_TRIAL_GROUNDS = (("1", False), ("1", True), ("2", False), ("2", True))


def grounds_for(setup: Setup) -> int:
    return 1 if setup.map else len(_TRIAL_GROUNDS)


def as_tried(setup: Setup, ground: int) -> Setup:
    """On its own map, or else on this one of `grounds_for` generated ones."""
    if setup.map:
        return setup
    seed, turned = _TRIAL_GROUNDS[ground]
    return on_generated_ground(setup, seed, turned=turned)


def opening_range_m(setup: Setup) -> int:
    """As near to the set-up's as generated ground allows."""
    wanted = min(max(setup.opening_range_m, SHORTEST_OPENING_M), LONGEST_OPENING_M)
    return round(wanted / METRES_PER_CM) * METRES_PER_CM


def on_generated_ground(setup: Setup, seed: str, *, turned: bool = False) -> Setup:
    """On farmland, with the opening range between the set-up zones. Side A is south, unless `turned`.

    Objectives lie along the front of the defender's zone, or else midway. Preregistered zones lie on the
    enemy's way forward.
    """
    gap = opening_range_m(setup) // METRES_PER_CM
    # In wide steps, so that a vehicle more or less seldom changes the ground.
    room = _WIDTH_FOR_A_UNIT_CM * max(map(len, setup.forces.values())) // _LEAST_WIDTH_CM * _LEAST_WIDTH_CM
    text = _table(seed, min(_LEAST_WIDTH_CM + room, _GREATEST_WIDTH_CM), gap, turned)
    terrain = terrain_of(text)

    def place(index: int, among: int, towards: Side | None, share: float) -> Point:
        southwards = 0 if towards is None else 1 if (towards == "a") != turned else -1
        y = terrain.map.height / 2 + southwards * share * gap / 2
        return _open_ground_near(terrain, (terrain.map.width * (index + 1) / (among + 1), y))

    objectives, zones = setup.objectives, setup.artillery.zones
    objectives = tuple(
        replace(each, position=place(n, len(objectives), setup.defender, 1))
        for n, each in enumerate(objectives)
    )
    zones = tuple(replace(z, position=place(n, len(zones), ENEMY[z.side], 0.5)) for n, z in enumerate(zones))
    return replace(
        setup,
        map=text,
        objectives=objectives,
        artillery=replace(setup.artillery, zones=zones),
        units=tuple(replace(unit, position=None, facing=None) for unit in setup.units),
    )


@lru_cache(maxsize=16)
def _table(seed: str, width: int, gap: int, turned: bool) -> str:
    table = generate_map(seed, width, gap + 2 * _ZONE_DEPTH_CM)
    north, south = (Kind.ZONE_A, Kind.ZONE_B) if turned else (Kind.ZONE_B, Kind.ZONE_A)
    zones = (
        Feature(kind=kind, points=((0, top), (width, top), (width, bottom), (0, bottom)))
        for kind, top, bottom in ((north, 0, _ZONE_DEPTH_CM), (south, _ZONE_DEPTH_CM + gap, table.height))
    )
    return table.model_copy(update={"features": (*table.features, *zones)}).to_json()


def _open_ground_near(terrain: Terrain, wanted: Point) -> Point:
    """It moves sideways only, so that it stays as far from each side."""
    x, y = round(wanted[0]), round(wanted[1], 1)
    row = [(float(across), y) for across in sorted(range(1, terrain.map.width), key=lambda at: abs(at - x))]
    goings = (ground.going for ground in terrain.grounds(row))
    return next(
        (at for at, going in zip(row, goings, strict=True) if going not in ("water", "mountain")), row[0]
    )
