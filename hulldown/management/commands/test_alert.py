from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from hulldown.alerts.courier.dispatch import deliver
from hulldown.alerts.courier.parcels import Fate, Letter, Post
from hulldown.alerts.forms import AddressForm

_MESSAGE = "This is a test of Hulldown's alerts."


class Command(BaseCommand):
    help = "Send one message to the club's channel at once, or say why it cannot be sent."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--mail", metavar="ADDRESS", help="test the mail server instead")

    def handle(self, *args: Any, mail: str | None, **options: Any) -> None:
        outcome = deliver(_post() if mail is None else _letter(mail))
        service = "The club's channel" if mail is None else "The mail server"
        if outcome.fate is not Fate.SENT:
            raise CommandError(f"{service} failed the test. {outcome.cause}")
        self.stdout.write(f"{service} took the message.")


def _post() -> Post:
    if not settings.NOTIFY_URL:
        raise CommandError("HULLDOWN_NOTIFY is not set. To test mail instead, add --mail ADDRESS.")
    return Post(settings.NOTIFY_URL, _MESSAGE)


def _letter(address: str) -> Letter:
    if not settings.MAIL_SERVER:
        raise CommandError("HULLDOWN_MAIL is not set.")
    form = AddressForm({"address": address})
    if not form.is_valid():
        raise CommandError(form.errors["address"][0])
    return Letter(settings.MAIL_SERVER, form.cleaned_data["address"], "A test from Hulldown", _MESSAGE)
