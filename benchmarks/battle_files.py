"""A 95 MB battle goes into a real server and out again: the memory that takes, and others' waiting."""

import statistics
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from msgspec.structs import replace

from benchmarks.harness import Bench
from benchmarks.rule_set import ruled
from combat.battles.seats import seats_of
from combat.battles.storage import store
from combat.engine.battle import Battle
from combat.engine.commands import Answer, EndPhase, Fire, Undo
from combat.engine.dice import SeededDice
from combat.engine.log import codec
from combat.engine.log.battle_file import file_pieces
from combat.engine.log.entries import Entry
from combat.engine.scenarios import READY
from combat.models.battles import Battle as StoredBattle
from hulldown.core.models import Job, UploadPart

FILE_BYTES = 95 * 10**6


def long_file(size: int) -> bytes:
    """A fire phase with real dice, played and undone until the file is so large."""
    battle = Battle(ruled(READY["river"].setup(everyone_sees=True, real_dice=("hit",))), SeededDice("long"))
    while battle.state.phase != "b_fire":
        battle.do(EndPhase())
    start = battle.state.step
    for firer in battle.setup.forces["b"]:
        if targets := battle.view().targets(firer):
            battle.do(Fire(firer, targets[0]))
            while battle.state.pending:
                battle.do(Answer(2) if battle.state.pending.prompt.dice else Answer())
    battle.do(Undo(to=start))
    opening, phase = battle.entries[:start], battle.entries[start:]

    def entries() -> Iterator[str]:
        yield from map(codec.dump, opening)
        for again in range(size // sum(len(codec.dump(entry)) + 16 for entry in phase)):
            yield from (codec.dump(_moved(entry, start, again * len(phase))) for entry in phase)

    return b"".join(file_pieces(codec.dump(battle.setup), "long", entries()))


def _moved(entry: Entry, start: int, by: int) -> Entry:
    def moved(number: int) -> int:
        return number + by if number > start else number

    return replace(
        entry,
        number=moved(entry.number),
        parent=moved(entry.parent),
        start=moved(entry.start),
        redo=entry.redo and moved(entry.redo),
        pending=entry.pending and replace(entry.pending, start=moved(entry.pending.start)),
    )


class Peak:
    """How far the memory of a process and its children has risen. It needs Linux."""

    def __init__(self, pid: int) -> None:
        children = " ".join(each.read_text() for each in Path(f"/proc/{pid}/task").glob("*/children"))
        self._folders = [Path(f"/proc/{each}") for each in (str(pid), *children.split())]
        for folder in self._folders:
            (folder / "clear_refs").write_text("5")
        self._before = self._highest()

    def _highest(self) -> int:
        lines = [line for folder in self._folders for line in (folder / "status").read_text().splitlines()]
        return 1024 * sum(int(line.split()[1]) for line in lines if line.startswith("VmHWM"))

    def rise(self) -> int:
        return self._highest() - self._before


def run(bench: Bench) -> None:
    if not Path("/proc/self/clear_refs").exists():
        print("Battle files: memory is measured only on Linux.")
        return
    member, player = bench.member("importer"), bench.browser()
    other = store.start_battle(bench.member(), ruled(READY["crossroads"].setup(on_map=True)))
    seat = f"/api/v1/seats/{seats_of(other)['a'].token}"
    versions = iter(range(other.version_a, 10**6))

    def wait_for_an_order() -> float:
        time.sleep(0.05)
        began = time.perf_counter()
        player.post(
            f"{seat}/orders", json={"version": next(versions), "order": {"kind": "note", "text": "Hm"}}
        )
        return time.perf_counter() - began

    idle = [wait_for_an_order() for _ in range(120)][20:]
    data, browser = long_file(FILE_BYTES), bench.browser(member)
    peak, loaded = Peak(bench.server.process.pid), []
    with ThreadPoolExecutor() as pool:
        sent = pool.submit(browser.upload, "/battles/import/", "file", "long.json", data)
        while not sent.done() or Job.objects.unfinished().filter(owner=member) or UploadPart.objects.exists():
            loaded.append(wait_for_an_order())
        sent.result()
    imported = StoredBattle.objects.get(referee=member, stage="playing")
    bench.report(
        "Importing a battle: peak memory ÷ its file", peak.rise(), len(data), at_most=5, in_bytes=True
    )
    slow = [statistics.quantiles(times, n=20)[-1] for times in (loaded, idle)]
    bench.report("Another player's 95th percentile, importing ÷ idle", slow[0], slow[1], at_most=5)
    print(f"{'':22}Their longest wait was {max(loaded):.2f} s, of {len(loaded)} orders.")

    peak = Peak(bench.server.process.pid)
    exported = bench.browser(member).get(f"/battles/{imported.pk}/download/").body
    if exported.partition(b'"entries"')[2] != data.partition(b'"entries"')[2]:
        bench.missed.append("The exported battle is not the one that was imported")
    bench.report("Exporting it: peak memory ÷ its file", peak.rise(), len(data), at_most=5, in_bytes=True)
