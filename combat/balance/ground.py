"""Ground for a battle that was set up for the table, which the computer can play only on a map."""

from msgspec.structs import replace

from combat.engine.model.basics import ENEMY, Point, Side
from combat.engine.model.setup import Setup
from combat.rules.terrain import METRES_PER_CM, BattleMap, Feature, Kind, Terrain, generate_map, terrain_of

SHORTEST_OPENING_M, LONGEST_OPENING_M = 200, 8000
_ZONE_DEPTH_CM = 10
_LEAST_WIDTH_CM, _WIDTH_FOR_A_UNIT_CM, _GREATEST_WIDTH_CM = 60, 3, 200


def opening_range_m(setup: Setup) -> int:
    """As near to the set-up's as generated ground allows."""
    wanted = min(max(setup.opening_range_m, SHORTEST_OPENING_M), LONGEST_OPENING_M)
    return round(wanted / METRES_PER_CM) * METRES_PER_CM


def on_generated_ground(setup: Setup, seed: str, *, turned: bool = False) -> Setup:
    """On farmland, with the opening range between the set-up zones. Side A is south, unless `turned`."""
    return _laid_out(setup, generate_map(seed, *_size(setup)), turned)


def on_bare_ground(setup: Setup) -> Setup:
    """What all of its generated grounds have in common: the size, the zones and the objectives."""
    width, height = _size(setup)
    return _laid_out(setup, BattleMap(name="the generated ground", width=width, height=height), turned=False)


def _size(setup: Setup) -> tuple[int, int]:
    # In wide steps, so that a vehicle more or less seldom changes the ground.
    room = _WIDTH_FOR_A_UNIT_CM * max(map(len, setup.forces.values())) // _LEAST_WIDTH_CM * _LEAST_WIDTH_CM
    height = opening_range_m(setup) // METRES_PER_CM + 2 * _ZONE_DEPTH_CM
    return min(_LEAST_WIDTH_CM + room, _GREATEST_WIDTH_CM), height


def _laid_out(setup: Setup, table: BattleMap, turned: bool) -> Setup:
    """Objectives go along the defender's front, or else midway; preregistered zones, in the enemy's way."""
    text, gap = _with_zones(table, turned).to_json(), table.height - 2 * _ZONE_DEPTH_CM
    terrain = terrain_of(text)

    def place(index: int, among: int, towards: Side | None, share: float) -> Point:
        southwards = 0 if towards is None else 1 if (towards == "a") != turned else -1
        y = terrain.map.height / 2 + southwards * share * gap / 2
        return open_ground_near(terrain, (terrain.map.width * (index + 1) / (among + 1), y))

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


def _with_zones(table: BattleMap, turned: bool) -> BattleMap:
    north, south = (Kind.ZONE_A, Kind.ZONE_B) if turned else (Kind.ZONE_B, Kind.ZONE_A)
    width, depth = table.width, _ZONE_DEPTH_CM
    zones = (
        Feature(kind=kind, points=((0, top), (width, top), (width, top + depth), (0, top + depth)))
        for kind, top in ((north, 0), (south, table.height - depth))
    )
    return table.model_copy(update={"features": (*table.features, *zones)})


def open_ground_near(terrain: Terrain, wanted: Point) -> Point:
    """It moves sideways only, so that it stays as far from each side."""
    x, y = round(wanted[0]), round(wanted[1], 1)
    row = [(float(across), y) for across in sorted(range(1, terrain.map.width), key=lambda at: abs(at - x))]
    goings = (ground.going for ground in terrain.grounds(row))
    return next(
        (at for at, going in zip(row, goings, strict=True) if going not in ("water", "mountain")), row[0]
    )
