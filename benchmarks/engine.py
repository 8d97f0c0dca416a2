"""The engine among many units: what a first sighting stores, and what a view costs."""

from django.db.models import Sum
from django.db.models.functions import Length

from afvdesign.rules.design.examples import example
from benchmarks.harness import Bench
from benchmarks.rule_set import ruled
from combat.battles.storage import store
from combat.engine.battle import Battle
from combat.engine.commands import EndPhase
from combat.engine.dice import SeededDice
from combat.engine.model.basics import SIDES
from combat.engine.model.forces import Forces, sheet_from_design
from combat.engine.model.setup import Setup
from combat.models.battles import LogEntry

FEW, MANY = 25, 250
PLATOON = 5


def _armies(each_side: int) -> Setup:
    forces, tank = Forces(), sheet_from_design(example("m1-abrams"))
    for side in SIDES:
        for number in range(1, each_side // PLATOON + 1):
            forces.platoon(side, f"Platoon {side}{number}", tank, PLATOON, f"{side.upper()}{number}")
    return ruled(forces.setup("Benchmark"))


def _about_to_fire(each_side: int) -> Battle:
    battle = Battle(_armies(each_side), SeededDice("benchmark"))
    while battle.state.phase.activity != "fire":
        battle.do(EndPhase())
    return battle


def run(bench: Bench) -> None:
    def first_sighting_bytes(each_side: int) -> int:
        battle = store.start_battle(bench.member(), _armies(each_side))
        before = battle.version_referee
        store.play(battle, EndPhase(), by="referee", version=before)
        rows = LogEntry.objects.filter(battle=battle, number__gt=before)
        stored: int = rows.aggregate(size=Sum(Length("data") + Length("lines")))["size"]
        return stored

    stored = [first_sighting_bytes(each_side) for each_side in (MANY, FEW)]
    bench.report("Bytes stored for a first sighting, 250 a side ÷ 25", *stored, at_most=15, in_bytes=True)

    many, few = _about_to_fire(MANY), _about_to_fire(FEW)
    bench.compare(
        "Every unit's card in a fire phase, 250 a side ÷ 25",
        lambda: many.view().units,
        lambda: few.view().units,
        at_most=15,
        rounds=20,
    )
