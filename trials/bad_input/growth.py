"""Time and memory at ten times a usual size, as multiples of what the usual size takes."""

import gc
import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from afvdesign.library.transfer import arrivals_in
from afvdesign.rules.design import Design
from afvdesign.rules.design.examples import example
from afvdesign.rules.design.file import design_from_json, design_to_json, read_design, write_design
from afvdesign.rules.design.link import from_token, to_token
from afvdesign.rules.worlds import CLIENTS
from afvdesign.rules.worlds.sector_file import read_sector
from afvdesign.rules.worlds.sectors import judge_sector
from combat.battles.storage.transfer import import_battle
from combat.engine.battle import Battle
from combat.engine.commands import Answer, EndPhase
from combat.engine.dice import SeededDice
from combat.engine.scenarios import READY
from combat.engine.scenarios.file import read_scenario
from combat.models.battles import Battle as StoredBattle
from combat.rules.terrain import read_map
from reviews.imports.reader.files import read_ratings
from trials.bad_input import readers, samples
from trials.bad_input.browser import undone
from trials.bad_input.club import Club
from trials.bad_input.mutations import zipped

PART = "growth"
# Ten would be exact proportion and a hundred the square. The margin is for noise.
MOST_GROWTH = 20


class Sized(NamedTuple):
    name: str
    usual: int
    make: Callable[[int], bytes]
    read: Callable[[bytes], object]


def report(club: Club) -> bool:
    print(f"\n{'At ten times':34}{'Time':>7}{'Memory':>8}")
    worst = 0.0
    for each in _sized(club):
        small, large = (cost(partial(each.read, each.make(size))) for size in (each.usual, 10 * each.usual))
        seconds, memory = large[0] / small[0], large[1] / small[1]
        worst = max(worst, seconds, memory)
        verdict = "  FAILED" * (max(seconds, memory) > MOST_GROWTH)
        print(f"{each.name.format(each.usual):34}{seconds:6.1f}x{memory:7.1f}x{verdict}")
    return worst <= MOST_GROWTH


def cost(work: Callable[[], object]) -> tuple[float, int]:
    """The least processor time of two runs, and the peak of Python's memory in a third."""
    times = []
    for _ in range(2):
        gc.collect()
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    tracemalloc.start()
    try:
        work()
        return min(times), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def _design(extras: int) -> Design:
    more = {
        "notes": "A note. " * 20 * extras,
        "extras": [{"name": f"Crate {n}", "kg": n} for n in range(extras)],
    }
    return design_from_json(design_to_json(example("m1-abrams")) | more)


def _design_zip(designs: int) -> bytes:
    return zipped({f"{number}.json": write_design(_design(2)).encode() for number in range(designs)})


def _battle(entries: int) -> bytes:
    battle = Battle(replace(READY["crossroads"].setup(), turn_limit=None), SeededDice("trial"))
    while len(battle.entries) < entries:
        battle.do(Answer() if battle.state.pending else EndPhase())
    return samples.battle_file(battle)


def _sized(club: Club) -> Iterator[Sized]:
    last_battle = StoredBattle.objects.latest("pk").pk

    def import_and_forget(data: bytes) -> None:
        with undone():
            import_battle(club.admin, data)

    def backup(battles: int) -> bytes:
        for _ in range(battles):
            club.import_battle(club.played[0])
        return readers.backup_file()

    def judge(data: bytes) -> object:
        return judge_sector(read_sector(data).worlds, next(iter(CLIENTS.values())), 8)

    yield Sized("design file of {} extras", 2, lambda n: write_design(_design(n)).encode(), read_design)
    yield Sized(
        "design link of {} extras",
        2,
        lambda n: to_token(_design(n)).encode(),
        lambda d: from_token(d.decode()),
    )
    yield Sized("zip of {} designs", 20, _design_zip, lambda data: list(arrivals_in("designs.zip", data)))
    yield Sized("battle file of {} entries", 100, _battle, import_and_forget)
    yield Sized("scenario file of {} platoons", 25, samples.scenario_file, read_scenario)
    yield Sized("map file of {} features", 30, samples.map_file, lambda data: read_map(data.decode()))
    for layout in samples.SECTOR_LAYOUTS:
        yield Sized(f"sector of {{}} worlds, {layout}", 400, partial(samples.sector_file, layout), judge)
    yield Sized(
        "ratings csv of {} people", 100, lambda n: samples.as_csv(samples.ratings_tables(n)[0]), read_ratings
    )
    yield Sized(
        "ratings xlsx of {} people",
        100,
        lambda n: samples.as_xlsx(samples.ratings_tables(n)[1]),
        read_ratings,
    )
    yield Sized("backup of {} more battles", 3, backup, partial(readers.READERS["backup"].accepts, club))
    StoredBattle.objects.filter(pk__gt=last_battle).delete()
