"""Sound files of each kind, to be damaged or measured."""

import io
import json
from collections.abc import Iterable
from dataclasses import asdict
from random import Random
from typing import Any

from msgspec.structs import replace
from openpyxl import Workbook

from afvdesign.rules.charts import PRINTED
from afvdesign.rules.charts.options import DEFAULT_OPTIONS
from afvdesign.rules.design import Design
from afvdesign.rules.design.examples import EXAMPLES, example
from afvdesign.rules.design.file import design_to_json
from afvdesign.rules.design.starters import FIRST_TECH_LEVEL, ROLES, starter
from combat.engine.battle import Battle
from combat.engine.commands import Answer, EndBattle
from combat.engine.dice import SeededDice
from combat.engine.log.battle_file import write_battle
from combat.engine.model.setup import Mode
from combat.engine.scenarios import READY
from combat.engine.scenarios.writing import write_scenario
from combat.engine.selfplay import guns_and_troops
from combat.engine.selfplay.run import offered_order
from combat.engine.selfplay.setups import random_setup
from combat.odds.conditions import Conditions
from combat.rules.terrain import generate_map

SECTOR_LAYOUTS = {
    "tabs": ("Hex\tName\tUWP\tBases\n", "{hex}\t{name}\t{uwp}\tNW\n"),
    "columns": (
        "Hex  Name           UWP       B\n---- -------------- --------- --\n",
        "{hex} {name:14} {uwp} N\n",
    ),
    "legacy": ("# A sector\n", "{name:14}{hex} {uwp}  N Ri  703 Im\n"),
}
_GAMES = ("Ogre", "Melee", "Wizard", "Traveller", "Stellar Conquest", "A Game of Our Own")


def as_json(value: Any) -> bytes:
    return json.dumps(value).encode()


def rule_set_file() -> bytes:
    gun = {"like": "heavy_turret_gun", "name": "Long gun", "bands": [[1200, 45], [2400, 40], [4500, 35]]}
    return as_json(
        {
            "format": "hulldown-rules/1",
            "name": "Thursday rules",
            "main_weapons": {"long_gun": gun, "plasma_a": {"kg": [3000, 2000, 500]}},
            "speeds": {"wheels": {"medium": {"mountain": 5}}},
            "options": {"effect_roll": "1d6"},
            "reasons": {"main_weapons.long_gun": "For the desert"},
        }
    )


def designs() -> list[Design]:
    starters = [starter(role, level) for role in ROLES for level in (FIRST_TECH_LEVEL[role], 15)]
    return [*map(example, EXAMPLES), *starters]


def design_files() -> list[bytes]:
    """With every key written out, so that every key can be damaged."""
    extras = {"extras": [{"name": "Fuel", "kg": 1.5, "cost": 10}]}
    return [as_json(design.model_dump(mode="json") | extras) for design in designs()]


def duels(**more: Any) -> list[bytes]:
    conditions, all_designs = Conditions().model_dump(mode="json"), designs()
    rest = {"range_m": 1000, "first_aspect": "front", "second_aspect": "side", **more}
    rest |= {"first_conditions": conditions, "options": asdict(DEFAULT_OPTIONS)}
    return [
        as_json({"first": design_to_json(first), "second": design_to_json(second), **rest})
        for first, second in zip(all_designs, reversed(all_designs), strict=True)
    ]


def played(seed: int, mode: Mode, orders: int) -> Battle:
    """A random battle with artillery, brought to an end."""
    rng = Random(seed)
    battle = Battle(guns_and_troops.equip(random_setup(rng, mode, PRINTED), rng), SeededDice("trial"))
    play_on(battle, rng, orders)
    while not battle.state.outcome:
        battle.do(Answer() if battle.state.pending else EndBattle("a"))
    return battle


def play_on(battle: Battle, rng: Random, orders: int) -> None:
    for _ in range(orders):
        if battle.state.outcome:
            return
        battle.do(*offered_order(rng, battle))


def battle_file(battle: Battle, entries: int | None = None) -> bytes:
    return write_battle(battle.setup, "trial", battle.entries[:entries])


def scenario_files(battles: Iterable[Battle]) -> list[bytes]:
    """The last has every record sheet written out, so that every figure can be damaged."""
    setup = READY["combined"].setup(on_map=True)
    in_full = replace(setup, sheets={key: replace(sheet, cost=1) for key, sheet in setup.sheets.items()})
    return [*map(write_scenario, (setup, *(battle.setup for battle in battles), in_full))]


def scenario_file(platoons: int) -> bytes:
    """So many a side, each of one vehicle of its own design."""
    design = design_to_json(example("mastiff"))
    sides = {
        side: {"platoons": [{"count": 1, "design": design | {"name": f"{side}{n}"}} for n in range(platoons)]}
        for side in "ab"
    }
    return as_json({"format": "hulldown-scenario/1", "name": "Trial", "sides": sides})


def map_file(features: int = 12) -> bytes:
    return generate_map("trial", features=features).to_json().encode()


def sector_file(layout: str, worlds: int = 12) -> bytes:
    rng, (heading, line) = Random(0), SECTOR_LAYOUTS[layout]
    rows = (
        line.format(
            hex=f"{number // 40 % 32 + 1:02}{number % 40 + 1:02}",
            name=f"World {number}",
            uwp=f"{rng.choice('ABCX')}{rng.randrange(10**5, 10**6)}-{rng.choice('6789ACF')}",
        )
        for number in range(worlds)
    )
    return (heading + "".join(rows)).encode()


def ratings_tables(people: int = 4) -> list[list[list[Any]]]:
    """As a list, as a grid and as one person's collection."""
    rng, names = Random(0), [f"Player {number}" for number in range(people)]
    return [
        [["respondent", "game", "rating"], *([n, game, rng.randint(1, 9)] for n in names for game in _GAMES)],
        [["Name", *_GAMES], *([name, *(rng.choice((3, 7, 9, "X", "")) for _ in _GAMES)] for name in names)],
        [["objectname", "objectid", "rating", "own"], *([game, 5, 7.5, 1] for game in _GAMES)],
    ]


def as_csv(table: list[list[Any]]) -> bytes:
    return "".join(",".join(map(str, row)) + "\r\n" for row in table).encode()


def as_xlsx(table: list[list[Any]]) -> bytes:
    workbook, saved = Workbook(), io.BytesIO()
    for row in table:
        workbook.worksheets[0].append(row)
    workbook.save(saved)
    return saved.getvalue()
