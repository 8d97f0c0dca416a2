from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from hulldown.core.models import Member
from hulldown.core.text import fold
from hulldown.hosting import last_address, startup
from hulldown.members.links import password_path


class Command(BaseCommand):
    help = "Print a one-time link that sets a member's password. With no name, print one for each admin."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", nargs="?")
        parser.add_argument("--port", type=int, help="by default, the port that Hulldown last served on")

    def handle(self, *args: Any, name: str | None, port: int | None, **options: Any) -> None:
        startup.prepare()
        active = Member.objects.filter(is_active=True)
        members = active.filter(name_key=fold(name)) if name else active.filter(is_admin=True)
        if not members and name:
            raise CommandError(f"No active member is called {name}.")
        if not members:
            raise CommandError("The club has no admin yet. `hulldown serve` prints the link that makes one.")
        address = settings.PUBLIC_URL or last_address.recall(port)
        for member in members:
            self.stdout.write(f"{member}: {address}{password_path(member)}")
