"""A full disk and a lost database: people are told, keep what they typed, and carry on afterwards."""

import os
import resource
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

from django.db import connection
from django.utils.html import escape

from trials.club.crowd import Crowd
from trials.club.fights import bad_replays
from trials.club.postgres import Postgres
from trials.club.running import Trial
from trials.club.site import Site
from trials.club.writers import Refusal, Writer, lost_writes, tally

_DISK_MB = 64
Outage = Callable[[], AbstractContextManager[None]]


def full_disk(trial: Trial) -> None:
    with _small_disk() as disk:
        site = Site(disk or trial.folder)
        if disk:
            _endure(trial, site, "SQLite: a full disk", partial(_filled, disk), "disk is full")
        else:
            _endure(trial, site, "SQLite: a limit on file size", partial(_size_limit, site), "disk is full")


def lost_file(trial: Trial) -> None:
    site = Site(trial.folder)
    _endure(
        trial, site, "SQLite: the data folder moved away", partial(_moved, site.folder), "cannot be reached"
    )


def lost_postgres(trial: Trial, postgres: Postgres) -> None:
    site = Site(trial.folder, postgres.new_database("outage"))
    _endure(trial, site, "PostgreSQL: a crash", partial(_crashed, postgres), "cannot be reached")


def _endure(trial: Trial, site: Site, title: str, outage: Outage, words: str) -> None:
    with site.serving(quietly=True):
        crowd = Crowd(site)
        connection.close()
        with ExitStack() as until_mended:
            with crowd.writing():
                until_mended.enter_context(outage())
                crowd.wait_for_failures()
            faults = [fault for writer in crowd.writers for fault in _unclear(crowd, writer, words)]
        trial.report_faults(f"{title} is explained", faults, f"“{words}”, with what was typed")
        with crowd.writing():
            pass
        trial.report_faults(
            "  it recovers with no restart", crowd.errors(), "every failed write was sent again"
        )
        faults = lost_writes(crowd.writers) + bad_replays(crowd.writers)
        trial.report_faults("  nothing is lost or doubled; battles replay", faults, tally(crowd.writers))


def _unclear(crowd: Crowd, writer: Writer, words: str) -> Iterator[str]:
    """The write that failed as the page sends it, and then as a plain form."""
    failure, write = crowd.failures.get(writer), writer.waiting
    if not (write and isinstance(failure, Refusal) and failure.reply.status == 503):
        yield f"{writer.name} met {failure!r}"
        return
    if words not in failure.reply.text:
        yield f"{writer.name} was told {failure.reply.text[:200]!r}"
    page = write.visitor.post(write.path, write.form, htmx=False, expect=None)
    fields = [f'name="{name}" value="{escape(value)}"' for name, value in write.form.items()]
    if page.status != 503 or not all(part in page.text for part in (words, "Try again", *fields)):
        yield f"{writer.name}'s form was not offered again ({page.status})"


@contextmanager
def _small_disk() -> Iterator[Path | None]:
    """Only root can mount one."""
    with tempfile.TemporaryDirectory(prefix="hulldown-trial-") as folder:
        command = ["mount", "-t", "tmpfs", "-o", f"size={_DISK_MB}m", "hulldown-trial", folder]
        mounted = os.geteuid() == 0 and subprocess.run(command, check=False).returncode == 0
        try:
            yield Path(folder) if mounted else None
        finally:
            if mounted:
                subprocess.run(["umount", folder], check=True)


@contextmanager
def _filled(disk: Path) -> Iterator[None]:
    with open(disk / "ballast", "wb", buffering=0) as ballast, suppress(OSError):
        for _ in range(_DISK_MB):
            ballast.write(bytes(2**20))
    try:
        yield
    finally:
        (disk / "ballast").unlink()


@contextmanager
def _size_limit(site: Site) -> Iterator[None]:
    process = site.servers[0].process.pid
    usual = resource.prlimit(process, resource.RLIMIT_FSIZE)
    resource.prlimit(process, resource.RLIMIT_FSIZE, (0, usual[1]))
    try:
        yield
    finally:
        resource.prlimit(process, resource.RLIMIT_FSIZE, usual)


@contextmanager
def _moved(folder: Path) -> Iterator[None]:
    elsewhere = folder.rename(folder.with_suffix(".moved"))
    try:
        yield
    finally:
        elsewhere.rename(folder)


@contextmanager
def _crashed(postgres: Postgres) -> Iterator[None]:
    postgres.crash()
    yield
    postgres.start()
