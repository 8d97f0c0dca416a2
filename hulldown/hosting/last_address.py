"""Where the club was last served, so that other commands print links that work."""

from contextlib import suppress
from pathlib import Path

from django.conf import settings

_BEFORE_ANY_START = "http://127.0.0.1:8000"


def remember(address: str) -> None:
    # A full disk must not keep the server from starting.
    with suppress(OSError):
        _file().write_text(address, encoding="utf-8")


def recall(port: int | None = None) -> str:
    try:
        address = _file().read_text(encoding="utf-8").strip() or _BEFORE_ANY_START
    except OSError:
        address = _BEFORE_ANY_START
    return f"{address.rpartition(':')[0]}:{port}" if port else address


def _file() -> Path:
    return Path(settings.DATA_FOLDER, "last-address")
