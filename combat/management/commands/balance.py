import json
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from combat.balance import games
from combat.balance.tally import Tally
from combat.engine.model.basics import SIDES, Side
from combat.engine.model.setup import Setup
from combat.engine.scenarios import READY
from combat.engine.scenarios.file import MAX_BYTES, read_scenario
from hulldown.core.files import FileRefused, read_path

MOST_BATTLES = 100_000
_OUTCOMES: dict[str, Side | None] = {"a": "a", "b": "b", "draw": None}


class Command(BaseCommand):
    help = "Has the computer play both sides of a scenario many times, and prints how the games ended."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("scenario", help=f"A scenario file, or a ready one: {', '.join(READY)}.")
        parser.add_argument("--battles", type=int, default=100, help="How many to play (default 100).")
        parser.add_argument("--seed", type=int, default=1, help="The same seed gives the same counts.")
        parser.add_argument("--cores", type=int, help="The most cores to use (default all).")

    def handle(self, *args: Any, scenario: str, battles: int, seed: int, cores: int | None, **_: Any) -> None:
        if not 1 <= battles <= MOST_BATTLES:
            raise CommandError(f"--battles must be from 1 to {MOST_BATTLES:,}.")
        if cores is not None and cores < 1:
            raise CommandError("--cores must be at least 1.")
        setup, usable = _setup_of(scenario), games.usable_cores()
        try:
            tally = Tally(games.play_many(setup, str(seed), battles, min(cores or usable, usable)))
        except games.Unfinished as fault:
            raise CommandError(str(fault)) from fault
        chances = {key: tally.chance_of(winner) for key, winner in _OUTCOMES.items()}
        printed = {
            "battles": battles,
            "wins": {key: each.times for key, each in chances.items()},
            "median_turns": tally.median_turns,
            "intervals": {key: [round(each.low, 3), round(each.high, 3)] for key, each in chances.items()},
            "mean_losses": {side: round(tally.mean_losses(side), 2) for side in SIDES},
        }
        self.stdout.write(json.dumps(printed, indent=2))


def _setup_of(scenario: str) -> Setup:
    if scenario in READY:
        return READY[scenario].setup(on_map=True)
    try:
        return read_scenario(read_path(scenario, max_bytes=MAX_BYTES))
    except FileRefused as refusal:
        hint = "" if Path(scenario).suffix else f" The ready scenarios are {', '.join(READY)}."
        raise CommandError(f"{refusal}{hint}") from None
