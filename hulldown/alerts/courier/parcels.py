"""What a courier is given, and what it reports."""

from dataclasses import dataclass, field
from enum import StrEnum

from msgspec import Struct


@dataclass(frozen=True)
class MailServer:
    host: str
    port: int
    scheme: str
    sender: str
    user: str = field(default="", repr=False)
    password: str = field(default="", repr=False)


class Letter(Struct, frozen=True, tag=True):
    server: MailServer
    to: str
    subject: str
    body: str


class Post(Struct, frozen=True, tag=True):
    apprise_url: str
    body: str


class Parcel(Struct, frozen=True):
    content: Letter | Post
    seconds: float


class Fate(StrEnum):
    SENT = "sent"
    # The service certainly did not take it, so it can be tried again.
    SERVICE_FAILED = "service failed"
    # The service works, but not yet or not ever for this message.
    PUT_OFF = "put off"
    REFUSED = "refused"
    # It may have arrived, so it is never tried again.
    UNKNOWN = "unknown"


class Outcome(Struct, frozen=True):
    """The cause is in Hulldown's own words, since a service's or a library's may repeat a password."""

    fate: Fate
    cause: str = ""
    wait_seconds: float = 0


NOT_BEGUN = Outcome(Fate.SERVICE_FAILED, "It did not answer in time.")
UNANSWERED = Outcome(Fate.UNKNOWN, "It did not answer in time. That alert may not have arrived.")
BROKEN_OFF = Outcome(Fate.UNKNOWN, "It broke off without an answer. That alert may not have arrived.")


@dataclass
class Attempt:
    """Its outcome is always what would be true if it were cut off now."""

    outcome: Outcome = NOT_BEGUN
