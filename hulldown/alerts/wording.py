"""What an alert says."""

import re
import unicodedata

from django.urls import reverse

from hulldown.alerts import addresses
from hulldown.alerts.models import Alert, Occasion
from hulldown.core.models import Club

_HARMLESS = "'’\"“”,;!?%()-–—.:"
_FIGURE = re.compile(r"\(?[0-9]+[.:][0-9]+[.,;)]?")
_LONGEST_NAME, _LONGEST_TEXT = 80, 600


def defused(text: str, longest: int = _LONGEST_TEXT) -> str:
    """One line in which no service finds a mention, markup, a command or a link.

    Each service has an escape of its own, so the signs are left out instead.
    """
    letters = unicodedata.normalize("NFKC", text).replace("&", " and ")
    words = "".join(map(_kept, letters)).split()
    parted = (
        word if _FIGURE.fullmatch(word) else re.sub(r"([.:])(?![.,)\"”’])", r"\1 ", word) for word in words
    )
    return " ".join(" ".join(parted).split())[:longest].strip()


def _kept(letter: str) -> str:
    kind = unicodedata.category(letter)
    if kind[0] in "LMN" or kind == "So" or letter in _HARMLESS:
        return letter
    return "" if kind == "Cf" else " "


def for_the_channel(alert: Alert, site: str) -> str:
    """Everybody reads it, so it names no battle and no opponent, and leads only to the home page."""
    name = defused(alert.member.username, _LONGEST_NAME).rstrip(".:") or "member"
    return f"{Occasion(alert.occasion).label}, {name}.\n{site}{reverse('home')}"


def subject(alert: Alert) -> str:
    return f"{Occasion(alert.occasion).label} ({_club_name()})"


def letter(alert: Alert, site: str) -> str:
    if alert.occasion == Occasion.CONFIRM:
        # It may reach a stranger, so it holds nothing that the member wrote.
        return (
            f"A member of {_club_name()} asked for alerts about their games at this address.\n\n"
            "If that was you, open this link within a day:\n"
            f"{site}{addresses.confirming_path(alert.member, alert.address)}\n\n"
            "If it was not, do nothing, and no alerts will come.\n"
        )
    return (
        f"{defused(alert.text)}\n\n{site}{alert.path}\n\n"
        f"To stop these mails, go to your account:\n{site}{addresses.choices_path()}\n"
    )


def _club_name() -> str:
    return defused(Club.current().name, _LONGEST_NAME) or "your club"
