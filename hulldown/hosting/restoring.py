"""Reads a backup into the database, all or nothing."""

import json
import lzma
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import IO, Any, NamedTuple
from zipfile import BadZipFile, ZipFile

from django.core.exceptions import MultipleObjectsReturned, ObjectDoesNotExist, ValidationError
from django.core.management import call_command
from django.db import DataError, IntegrityError, ProgrammingError, connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.utils import load_backend
from django_tasks_db.models import DBTaskResult

from hulldown.alerts import services
from hulldown.backups import tables
from hulldown.backups.writing import FORMAT, MANIFEST, LeftOut, Manifest, write_backup
from hulldown.core.files import FileRefused, read_json
from hulldown.core.models import Member
from hulldown.databases import database_settings
from hulldown.hosting import housekeeping, in_use, startup

MAX_MANIFEST_BYTES = 2**20
MAX_ROW_BYTES = 64 * 2**20

# What zipfile, json, the fields and the database raise when they meet bytes that no backup holds.
_DAMAGE = (
    *(BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError),
    *(ValueError, TypeError, LookupError, AttributeError, OverflowError, ValidationError),
    *(DataError, IntegrityError, ProgrammingError, ObjectDoesNotExist, MultipleObjectsReturned),
)


class ClubHasData(Exception):
    pass


class Restored(NamedTuple):
    # The copy that was kept of a replaced database.
    replaced: Path | None
    left_out: LeftOut


def restore(file: IO[bytes], *, replace: bool) -> Restored:
    with _refusing_damage():
        archive = ZipFile(file)
        manifest = _manifest(archive)
    with in_use.alone():
        return Restored(_restore(archive, manifest, replace), manifest.left_out)


def _restore(archive: ZipFile, manifest: Manifest, replace: bool) -> Path | None:
    startup.migrate()
    has_data = Member.objects.exists()
    if has_data and not replace:
        raise ClubHasData
    with tempfile.TemporaryDirectory(prefix="hulldown-restore-") as folder:
        if manifest.migrations != tables.known_migrations():
            archive = _brought_up_to_date(archive, manifest, Path(folder))
            manifest = _manifest(archive)
        with archive:
            copy = startup.copy_database("restore") if has_data else None
            try:
                # A club whose built-in data cannot be brought up to date could never be served.
                with _refusing_damage(), transaction.atomic():
                    _load(archive, manifest)
                    startup.load_builtin_data()
                    DBTaskResult.objects.all().delete()
                    services.forget_the_unsent()
                    housekeeping.report_abandoned_jobs(older_than=timedelta(0))
            except FileRefused:
                if copy:
                    copy.unlink()
                raise
    startup.prepare()
    return copy


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except FileRefused:
        raise
    except _DAMAGE as error:
        raise _damaged() from error


def _damaged(cause: str = "") -> FileRefused:
    return FileRefused(f"The file is damaged, or is not a Hulldown backup{cause and ': '}{cause}.")


def _manifest(archive: ZipFile) -> Manifest:
    with archive.open(MANIFEST) as file:
        content = read_json(file.read(MAX_MANIFEST_BYTES + 1), max_bytes=MAX_MANIFEST_BYTES)
    newer = FileRefused("This backup was made by a newer Hulldown. Upgrade Hulldown, then restore it.")
    if str(content["format"]).startswith("hulldown-backup/") and content["format"] != FORMAT:
        raise newer
    manifest = Manifest.model_validate(content)
    if set(tables.migration_keys(manifest.migrations)) - set(
        tables.migration_keys(tables.known_migrations())
    ):
        raise newer
    expected = {
        name: sorted(tables.columns(t)) for name, t in tables.tables_after(manifest.migrations).items()
    }
    if not expected or {name: sorted(listed.columns) for name, listed in manifest.tables.items()} != expected:
        raise _damaged("its list of tables is wrong")
    return manifest


def _load(archive: ZipFile, manifest: Manifest) -> None:
    wanted = tables.tables_after(manifest.migrations)
    with _refusing_damage(), transaction.atomic():
        tables.empty(wanted.values())
        for name, listing in manifest.tables.items():
            tables.insert_rows(wanted[name], listing.columns, _rows(archive, name, listing.rows))


def _rows(archive: ZipFile, table: str, expected: int) -> Iterator[list[Any]]:
    count = 0
    with archive.open(f"{table}.jsonl") as lines:
        while line := lines.readline(MAX_ROW_BYTES):
            count += 1
            if count > expected:
                break
            yield json.loads(line)
    if count != expected:
        raise _damaged(f"{table} should have {expected} rows")


def _brought_up_to_date(archive: ZipFile, manifest: Manifest, folder: Path) -> ZipFile:
    """Load an older backup into a scratch database of its own time, migrate that, and back it up."""
    with _scratch_database(folder), open(folder / "current.zip", "wb") as current:
        latest = [(app, max(names)) for app, names in manifest.migrations.items() if names]
        MigrationExecutor(connection).migrate(latest)
        _load(archive, manifest)
        call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
        write_backup(current)
    return ZipFile(folder / "current.zip")


@contextmanager
def _scratch_database(folder: Path) -> Iterator[None]:
    """Stands in as the default database, so that data migrations need not know about it."""
    real = connections["default"]
    scratch = connections.configure_settings({"default": database_settings("", folder)})["default"]
    connections["default"] = load_backend(scratch["ENGINE"]).DatabaseWrapper(scratch, "default")
    try:
        yield
    finally:
        connections["default"].close()
        connections["default"] = real
