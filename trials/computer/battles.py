"""Generated battles: ground, objectives and two forces from a seed."""

from functools import cache
from random import Random

from afvdesign.rules.charts import PRINTED
from afvdesign.rules.design.starters import Role, starter
from combat.balance.opponents import matched_force, with_force, with_opponent
from combat.engine.model.basics import ENEMY, SIDES, Point
from combat.engine.model.forces import Forces, sheet_from_design
from combat.engine.model.setup import Objective, Setup
from combat.engine.model.sheets import Sheet
from combat.rules.terrain import LANDSCAPES, generate_map, terrain_of

_FIRST_GRAV_LEVEL, _MOST_VEHICLES = 10, 10


@cache
def _stock(role: Role, level: int) -> Sheet:
    return sheet_from_design(starter(role, level))


def generated(seed: str) -> Setup:
    rng = Random(seed)
    level = rng.randint(6, 15)
    scale = 2 if level >= _FIRST_GRAV_LEVEL else 1
    width, height = scale * rng.randint(60, 100), scale * rng.randint(60, 85)
    table = generate_map(
        seed, width, height, rng.choice(list(LANDSCAPES)), grid=rng.random() < 0.15
    ).to_json()
    situation = rng.choice(("firefight", "firefight", "set_piece"))

    def dry_place() -> Point:
        while True:
            depth = rng.uniform(0.25, 0.45) if situation == "set_piece" else rng.uniform(0.4, 0.6)
            place = (round(width * rng.uniform(0.2, 0.8)), round(height * depth))
            if terrain_of(table).ground(place).going not in ("water", "mountain"):
                return place

    setup = Forces().setup(
        "Generated",
        map=table,
        hidden=True,
        situation=situation,
        night=rng.random() < 0.15,
        turn_limit=rng.randint(10, 14),
        objectives=tuple(Objective(f"point {n + 1}", dry_place()) for n in range(rng.choice((1, 1, 2, 3)))),
    )
    # One side is a match for some stock tanks and carriers, and the other for that side.
    stock = [_stock("tank", level)] * rng.randint(2, 5) + [_stock("apc", level)] * rng.randint(1, 4)
    first = rng.choice(SIDES)
    setup = with_force(
        setup, first, matched_force(stock, level, f"{seed} first", charts=PRINTED, most=_MOST_VEHICLES)
    )
    return with_opponent(setup, ENEMY[first], level, f"{seed} second", most=2 * _MOST_VEHICLES)


def of_size(seed: str, each_side: int) -> Setup:
    """Tanks in platoons of five, on a map of Heron Bridges' size."""
    rng, forces = Random(seed), Forces()
    tank = _stock("tank", rng.randint(6, 12))
    for side in SIDES:
        for number in range(1, each_side // 5 + 1):
            forces.platoon(side, f"{side.upper()}{number}", tank, 5, f"{side.upper()}{number}")
    table = generate_map(f"{seed} {each_side}", 110, 84).to_json()
    objectives = (Objective("the west", (35, 42)), Objective("the east", (75, 42)))
    return forces.setup("Generated", map=table, hidden=True, turn_limit=10, objectives=objectives)
