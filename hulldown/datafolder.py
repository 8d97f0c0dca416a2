"""The folder that holds a club's SQLite database and its secret key."""

import os
import secrets
import tempfile
from pathlib import Path

from platformdirs import user_data_path

KEY_FILE = "secret-key"


class UnusableSetting(Exception):
    """Hulldown cannot start as configured. The message is one line, for the person starting it."""


def data_folder() -> Path:
    named = os.environ.get("HULLDOWN_DATA")
    return Path(named).expanduser().absolute() if named else user_data_path("hulldown", appauthor=False)


def check_writable(folder: Path) -> None:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise _unwritable(folder, error) from error


def secret_key(folder: Path) -> str:
    """The folder's key, made on first use."""
    try:
        key = (folder / KEY_FILE).read_text(encoding="ascii").strip()
    except (OSError, UnicodeError):
        key = ""
    if not key:
        key = secrets.token_urlsafe(50)
        store_secret_key(folder, key)
    return key


def store_secret_key(folder: Path, key: str) -> None:
    check_writable(folder)
    try:
        # Written aside and renamed, so that nobody reads half a key. Only the owner may read it.
        with tempfile.NamedTemporaryFile("w", dir=folder, delete=False, encoding="ascii") as draft:
            draft.write(key)
        os.replace(draft.name, folder / KEY_FILE)
    except OSError as error:
        raise _unwritable(folder, error) from error


def _unwritable(folder: Path, error: OSError) -> UnusableSetting:
    return UnusableSetting(
        f"Cannot write to the data folder {folder} ({error.strerror}); set HULLDOWN_DATA to one that you can."
    )
