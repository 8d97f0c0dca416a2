"""Maps: one edit, the poll that finds nothing new, and a whole sighting phase."""

import itertools
import json
import math
import random
import statistics
import time
from collections.abc import Callable

from afvdesign.rules.design.examples import example
from benchmarks.harness import Bench
from benchmarks.rule_set import ruled
from combat.battles.seats import seats_of
from combat.battles.storage import store
from combat.engine.model.basics import SIDES
from combat.engine.model.forces import Forces, sheet_from_design
from combat.engine.model.setup import Setup
from combat.models.maps import SavedMap
from combat.rules.terrain import BattleMap, generate_map, read_map
from combat.rules.terrain.maps import MAX_FEATURES, MAX_POINTS, MAX_SIDE_CM

ROUNDS = 25
FIELD_CM = (120, 90)


def _thirty_against_thirty(battle_map: BattleMap, seed: int) -> Setup:
    """Scattered about the middle of the table, facing each other, and near enough to be sighted."""
    dice, forces, tank = random.Random(seed), Forces(), sheet_from_design(example("m1-abrams"))
    x, y = battle_map.width / 2, battle_map.height / 2
    for side, towards_home in zip(SIDES, (1, -1), strict=True):
        for number in range(30):
            if number % 5 == 0:
                platoon = forces.formation(side, f"Platoon {number // 5 + 1}")
            place = (round(x + dice.uniform(-20, 20), 2), round(y + towards_home * dice.uniform(5, 25), 2))
            forces.unit(platoon, tank, f"{side.upper()} {number + 1}", position=place)
    return ruled(forces.setup("Benchmark", map=battle_map.to_json(), hidden=True))


def _ring(number: int) -> dict[str, object]:
    """One of the features of the fullest map. Every tenth is a road."""
    x, y, corners = 10 + number % 45 * 17, 10 + number // 45 * 17, MAX_POINTS // MAX_FEATURES
    turns = [math.tau * corner / corners for corner in range(corners)]
    points = [(round(x + 7 * math.cos(turn), 2), round(y + 7 * math.sin(turn), 2)) for turn in turns]
    return {"kind": "woods" if number % 10 else "road", "points": points}


def _editing(bench: Bench, features: int) -> Callable[[], bytes]:
    """Each call renames one wood, on a map of that many features."""
    table = {"name": "Benchmark", "width": MAX_SIDE_CM, "height": MAX_SIDE_CM}
    text = read_map(table | {"features": [_ring(number) for number in range(features)]}).to_json()
    saved = SavedMap.objects.create(owner=bench.member(), name="Benchmark", text=text)
    browser, stamps = bench.browser(bench.member()), itertools.count()

    def edit() -> bytes:
        stamp = next(stamps)
        wood = json.dumps([_ring(3) | {"number": 3, "name": f"Wood {stamp}"}])
        form = table | {"version": saved.version, "tab": "one", "stamp": stamp, "features": wood}
        return browser.post(f"{saved.get_absolute_url()}save/", form, htmx=True).body

    return edit


def _edits(bench: Bench) -> None:
    small, largest = _editing(bench, 20), _editing(bench, MAX_FEATURES)
    label = "One edit of the fullest map ÷ of 20 features"
    bench.report(f"{label}, the reply", len(largest()), len(small()), at_most=1.1, in_bytes=True)
    # A map is stored as one text, so its reading and writing still grow with it.
    bench.compare(label, largest, small, at_most=10, rounds=20)


def run(bench: Bench) -> None:
    _edits(bench)
    member = bench.member()
    referee, player = bench.browser(member), bench.browser()

    def sighting_phase(battle_map: BattleMap, seed: int) -> float:
        """The order that ends deployment: both sides' sighting is rolled and saved, and the page redrawn."""
        battle = store.start_battle(member, _thirty_against_thirty(battle_map, seed))
        address = seats_of(battle)["referee"].get_absolute_url()
        referee.get(address)
        start = time.perf_counter()
        referee.post(f"{address}order/?v={battle.version_referee}", {"order": '{"kind": "end_phase"}'})
        taken = time.perf_counter() - start
        battle.refresh_from_db()
        assert store.position_of(battle).state.turn == 1
        return taken

    battle = store.start_battle(member, _thirty_against_thirty(generate_map(0), 0))
    poll = f"{seats_of(battle)['a'].get_absolute_url()}poll/?v={battle.version_a}"
    bench.against_ping(
        "Unchanged poll", lambda: player.get(poll, htmx=True, expect=204), at_most=2, rounds=400
    )

    # A crowded table blocks more lines and so needs fewer rolls. A larger one, as dense, needs as many.
    width, height = FIELD_CM
    tables = (
        (width, height, 100),
        (width, height, 1000),
        (round(width * 10**0.5), round(height * 10**0.5), 1000),
    )
    rounds = []
    for seed in range(ROUNDS):
        maps = [generate_map(seed, east, south, features=count) for east, south, count in tables]
        rounds.append([*(sighting_phase(each, seed) for each in maps), bench.ping()])
    usual, crowded, larger, floor = map(statistics.median, zip(*rounds, strict=True))
    bench.report("Sighting phase, 30 against 30 among 100 features ÷ /ping", usual, floor, at_most=100)
    bench.report("Sighting phase, 1,000 features on the same table ÷ 100", crowded, usual, at_most=3)
    bench.report("Sighting phase, 1,000 features on ten times the area ÷ 100", larger, usual, at_most=3)
