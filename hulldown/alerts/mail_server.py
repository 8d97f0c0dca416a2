"""Reads the host's mail settings. No message repeats them, since they hold a password."""

import re
from email.utils import formataddr, parseaddr
from urllib.parse import unquote

from hulldown.alerts.courier.parcels import MailServer
from hulldown.datafolder import UnusableSetting

_USUAL_PORTS = {"smtp": 587, "smtps": 465, "smtp+plain": 25}
_THIS_COMPUTER = ("localhost", "127.0.0.1", "::1")
# Looser than a URL, since names hold @ and passwords hold anything.
_ADDRESS = re.compile(
    r"(?P<scheme>smtp|smtps|smtp\+plain)://(?:(?P<user>[^:]+):(?P<password>.+)@)?"
    r"(?P<host>[\w.-]+|\[[0-9a-f:]+\])(?::(?P<port>[0-9]{1,5}))?/?",
    re.IGNORECASE,
)


def mail_server(address: str, sender: str) -> MailServer | None:
    if not address.strip():
        return None
    found = _ADDRESS.fullmatch(address.strip())
    if not found or not 0 < int(found["port"] or 1) < 2**16:
        raise UnusableSetting("HULLDOWN_MAIL must look like smtp://NAME:PASSWORD@mail.example.org:587.")
    scheme, host = found["scheme"].lower(), found["host"].strip("[]").lower()
    user, password = unquote(found["user"] or ""), unquote(found["password"] or "")
    port = int(found["port"] or _USUAL_PORTS[scheme])
    # A server on this computer seldom has a certificate for that name, and nobody can listen in.
    if scheme == "smtp" and host in _THIS_COMPUTER:
        scheme = "smtp+plain"
    return MailServer(host, port, scheme, _sender(sender.strip() or user), user, password)


def _sender(typed: str) -> str:
    name, address = parseaddr(typed)
    if not (typed.isprintable() and address.isascii() and re.fullmatch(r"[^@\s]+@[\w.-]+", address)):
        raise UnusableSetting("Set HULLDOWN_MAIL_FROM to the sender's address, such as club@example.org.")
    return formataddr((name or "Hulldown", address))
