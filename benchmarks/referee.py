"""The referee's page with 60 vehicles: a command with its page update, early in a battle and late."""

import random
import statistics
import time
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple
from urllib.parse import urlencode

from afvdesign.rules.design.examples import example
from benchmarks.harness import Bench
from benchmarks.rule_set import ruled
from combat.battles.seats import seats_of
from combat.battles.storage import transfer
from combat.engine.battle import Battle
from combat.engine.commands import Command, EndPhase, Fire, Move, OverrideFormation, OverrideUnit, Undo
from combat.engine.dice import SeededDice
from combat.engine.log import battle_file, codec
from combat.engine.model import forces
from combat.engine.model.basics import SIDES
from combat.engine.model.setup import Setup
from combat.rules.profile import Aspect

_AT_MOST = 25
_ASPECTS: tuple[Aspect, ...] = ("front", "front", "oblique", "side")
_COMMANDS = {
    "fire": "an exchange of fire",
    "move": "a platoon's move",
    "end_phase": "next phase",
    "sighting": "both sides' sighting",
    "undo": "undo",
}


class Order(NamedTuple):
    """An order as the battle screen sends it."""

    command: Command
    version: int

    @property
    def path(self) -> str:
        return f"order/?v={self.version}"

    @property
    def form(self) -> dict[str, str]:
        return {"order": codec.dump(self.command)}

    @property
    def picked(self) -> str:
        """The query of the panel in which it is filled in."""
        ids = getattr(self.command, "units", None) or [
            getattr(self.command, name, None) for name in ("firer", "target")
        ]
        return urlencode({"v": self.version, "pick": " ".join(filter(None, ids))})


def thirty_a_side() -> Setup:
    both, tank = forces.Forces(), forces.sheet_from_design(example("m1-abrams"))
    for side in SIDES:
        for company in "XY":
            parent = both.formation(side, f"{company} Company", "company")
            for number in (1, 2, 3):
                name = f"{side.upper()}{company}{number}"
                both.platoon(side, name, tank, 5, name, parent=parent, rating=11)
    return ruled(both.setup("Sixty vehicles"))


class Game:
    """A real fight that never ends, played in memory so that each command sent to the server is legal."""

    def __init__(self, seed: str) -> None:
        self.seed, self.chance = seed, random.Random(seed)
        self.twin = Battle(thirty_a_side(), SeededDice(seed))
        self.script = self._script()

    def next_order(self) -> Order:
        order = Order(next(self.script), self.twin.state.entries)
        self.twin.do(order.command)
        return order

    def play_to_a_fire_phase(self, events: int) -> "Game":
        """Stops as Side B is about to fire, with every vehicle in action."""
        while self.twin.state.events < events or self.twin.state.phase == "b_fire":
            self.next_order()
        while self.twin.state.phase != "b_fire":
            self.next_order()
        return self

    def on_the_server(self, bench: Bench) -> str:
        data = battle_file.write_battle(self.twin.setup, self.seed, self.twin.entries)
        address = seats_of(transfer.import_battle(bench.member(), data))["referee"].get_absolute_url()
        bench.browser(bench.member()).get(address)
        return address

    def _script(self) -> Iterator[Command]:
        while True:
            phase = self.twin.state.phase
            if phase.activity == "move":
                yield from self._moves(mend=phase.side == "a")
            elif phase.activity == "fire":
                yield from self._attacks()
            yield EndPhase()

    def _moves(self, *, mend: bool) -> Iterator[Command]:
        if mend and self.twin.state.turn > 1:
            yield OverrideUnit(
                tuple(self.twin.setup.unit), status="active", repair=True, store="main", left=40
            )
            for platoon in self.twin.view().formations.values():
                if platoon.morale != "steady":
                    yield OverrideFormation(platoon.id, morale="steady")
        view = self.twin.view()
        for platoon in view.formations.values():
            able = [view.units[unit] for unit in platoon.units if view.units[unit].may_move]
            if platoon.echelon == "platoon" and any(not unit.state.harm.immobilized for unit in able):
                yield Move((platoon.id,), self.chance.randint(20, 200))

    def _attacks(self) -> Iterator[Command]:
        for firer in islice((unit for unit in self.twin.view().units.values() if unit.may_fire), 20):
            view = self.twin.view()
            targets = sorted(target for target in view.targets(firer.id) if view.units[target].state.active)
            if targets and not view.units[firer.id].state.shots:
                target, range_m = self.chance.choice(targets), self.chance.randint(400, 3000)
                yield Fire(firer.id, target, range_m, self.chance.choice(_ASPECTS))
                if self.chance.random() < 0.15:
                    yield Undo()


def run(bench: Bench) -> None:
    browser = bench.browser(bench.member())

    def timed(address: str, order: Order | None = None) -> float:
        start = time.perf_counter()
        browser.post(address + order.path, order.form, htmx=True) if order else browser.get(address)
        return time.perf_counter() - start

    game = Game("whole-turns")
    address, pings = game.on_the_server(bench), []
    times: dict[str, list[float]] = defaultdict(list)
    for _ in range(700):
        rolls_sighting = game.twin.state.phase.activity in ("sighting", "track")
        order = game.next_order()
        if isinstance(order.command, Fire):
            times["odds"].append(timed(f"{address}panel/?{order.picked}"))
        times["sighting" if rolls_sighting else order.command.kind].append(timed(address, order))
        pings.append(bench.ping())
    for kind, label in (_COMMANDS | {"odds": "the odds before a shot"}).items():
        taken, floor = statistics.median(times[kind]), statistics.median(pings)
        bench.report(f"Referee, 60 vehicles: {label} ÷ /ping", taken, floor, at_most=_AT_MOST)

    # The heaviest order: nobody is sighted yet, so all 1,800 pairs are rolled.
    openings, pings = [], []
    for trial in range(61):
        fresh = Game(f"opening-{trial}")
        openings.append(timed(fresh.on_the_server(bench), fresh.next_order()))
        pings.append(bench.ping())
    label = "Referee, 60 vehicles: the battle's first sighting ÷ /ping"
    bench.report(label, statistics.median(openings), statistics.median(pings), at_most=_AT_MOST)

    late = Game("late")
    exchanges: tuple[list[float], list[float]] = ([], [])
    for trial in range(6):
        games = (late.play_to_a_fire_phase(5000), Game(f"early-{trial}").play_to_a_fire_phase(0))
        addresses = [each.on_the_server(bench) for each in games]
        for _ in range(12):
            for each, its_address, taken_so_far in zip(games, addresses, exchanges, strict=True):
                taken_so_far.append(timed(its_address, each.next_order()))
    label = "Referee: an order at event 5,000 ÷ one at event 50"
    bench.report(label, *map(statistics.median, exchanges), at_most=1.5)
