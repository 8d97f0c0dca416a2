"""The backups that Hulldown makes by itself, one for each day, in the data folder."""

import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from django.conf import settings
from django.urls import reverse
from django.utils import timezone
from django_tasks import task

from hulldown.backups.writing import DRAFT_PREFIX, back_up
from hulldown.core.jobs import HOST, Done, JobRefused, Running, job
from hulldown.core.models import Member

DAYS_KEPT = 7
# A draft that was written to more lately may be another server's, and still growing.
_SECONDS_UNTIL_ABANDONED = 3600


@dataclass(frozen=True)
class KeptBackup:
    path: Path
    made: datetime
    size: int


def kept_backups() -> list[KeptBackup]:
    """Newest first."""
    found = [(path, path.stat()) for path in sorted(_folder().glob("hulldown-????-??-??.zip"), reverse=True)]
    zone = timezone.get_current_timezone()
    return [KeptBackup(path, datetime.fromtimestamp(s.st_mtime, zone), s.st_size) for path, s in found]


def queue_todays() -> None:
    if not _todays().exists() and Member.objects.exists():
        make_todays.enqueue()


@task(queue_name=HOST)
def make_todays() -> None:
    _folder().mkdir(mode=0o700, exist_ok=True)
    _clear_abandoned_drafts()
    back_up(_todays())
    for old in kept_backups()[DAYS_KEPT:]:
        old.path.unlink()


@job(HOST, run_again=True)
def back_up_now(running: Running) -> Done:
    try:
        make_todays.call()
    except OSError as error:
        raise JobRefused(f"The backup could not be written: {error.strerror}.") from error
    return Done(reverse("members:club"), "Today's backup is up to date, and ready to download below.")


def _clear_abandoned_drafts() -> None:
    """Stopping the server in the middle of a backup leaves a hidden file, with the club's secrets in it."""
    for draft in _folder().glob(f"{DRAFT_PREFIX}*"):
        with suppress(FileNotFoundError):
            if time.time() - draft.stat().st_mtime > _SECONDS_UNTIL_ABANDONED:
                draft.unlink()


def _folder() -> Path:
    return Path(settings.DATA_FOLDER, "backups")


def _todays() -> Path:
    return _folder() / f"hulldown-{timezone.localdate()}.zip"
