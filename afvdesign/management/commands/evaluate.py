import json
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from afvdesign.rules.design.evaluation import evaluate
from afvdesign.rules.design.file import MAX_FILE_BYTES, read_design
from afvdesign.rules.design.house import reported
from hulldown.core.files import FileRefused, read_path


class Command(BaseCommand):
    help = (
        "Prints the evaluation of a design file as JSON. A design that breaks the rules is still evaluated."
    )
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", help="a design file")

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            design = read_design(read_path(options["file"], max_bytes=MAX_FILE_BYTES))
        except FileRefused as refusal:
            raise CommandError(str(refusal)) from None
        self.stdout.write(json.dumps(reported(evaluate(design)), indent=2))
