from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from hulldown.core.files import FileRefused
from hulldown.hosting.restoring import ClubHasData, restore


class Command(BaseCommand):
    help = "Read a backup into this club's database. Stop the server first."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--replace", action="store_true", help="replace the club that is here now")

    def handle(self, *args: Any, file: Path, replace: bool, **options: Any) -> None:
        try:
            with open(file, "rb") as backup:
                copy, left_out = restore(backup, replace=replace)
        except OSError as error:
            raise CommandError(f"Cannot restore {file}: {error.strerror}.") from error
        except FileRefused as error:
            raise CommandError(f"{error} Nothing was changed.") from error
        except ClubHasData:
            raise CommandError(
                "There is a club here already. Add --replace to put the backup in its place."
            ) from None
        self.stdout.write(f"Restored {file}." + (f" The replaced database is kept as {copy}" if copy else ""))
        if missing := left_out.in_words():
            self.stdout.write(
                f"This copy was downloaded from the Club page, so these secrets were not in it: {missing}.\n"
                "To get them back, restore a backup from the old data folder's backups folder instead."
            )
