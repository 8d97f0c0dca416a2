import json
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from afvdesign.rules.charts import PRINTED
from afvdesign.rules.charts.file import read_rule_set
from combat.engine.selfplay.run import Broken, selfplay
from hulldown.core.files import FileRefused


class Command(BaseCommand):
    help = "Plays random legal battles through the engine, checks its invariants, and counts the events."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--battles", type=int, default=20, help="How many to play (default 20).")
        parser.add_argument("--seed", type=int, default=1, help="The same seed plays the same battles.")
        parser.add_argument("--mode", choices=("table", "map"), default="table")
        parser.add_argument("--artillery", action="store_true", help="Add artillery and infantry.")
        parser.add_argument("--rules", type=Path, metavar="FILE", help="Play under this rule-set file.")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["battles"] < 1:
            raise CommandError("--battles must be at least 1.")
        try:
            charts = read_rule_set(options["rules"].read_bytes()).charts if options["rules"] else PRINTED
        except (OSError, FileRefused) as cause:
            raise CommandError(f"The rule set cannot be read. {cause}") from None
        try:
            tally = selfplay(
                options["battles"],
                options["seed"],
                options["mode"],
                with_artillery=options["artillery"],
                charts=charts,
            )
        except Broken as fault:
            raise CommandError(f"The engine broke a rule of its own. {fault}") from fault
        self.stdout.write(json.dumps(tally, indent=2))
