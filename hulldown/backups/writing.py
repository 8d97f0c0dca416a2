"""Writes a backup: a zip of manifest.json and one file of JSON lines for each table."""

import json
import os
import tempfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Literal
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.db import connection, transaction
from pydantic import BaseModel

from hulldown.backups import tables

MANIFEST = "manifest.json"
DRAFT_PREFIX = ".hulldown-"
FORMAT: Literal["hulldown-backup/1"] = "hulldown-backup/1"
# These matter only to a running server, so a backup lists them as empty.
_PASSING = ("core_receipt", "core_uploadpart", "core_worker")


class TableListing(BaseModel):
    columns: list[str]
    rows: int


class LeftOut(BaseModel):
    """What a downloaded copy lacks."""

    battles: int = 0
    challenges: int = 0
    forces: int = 0
    ledger_entries: int = 0

    def in_words(self) -> str:
        kinds = [
            (self.battles, "battle in play", "battles in play"),
            (self.challenges, "challenge that had not started", "challenges that had not started"),
            (self.forces, "named force", "named forces"),
            (self.ledger_entries, "entry in a standing unit's ledger", "entries in standing units' ledgers"),
        ]
        return ", ".join(f"{count:,} {one if count == 1 else many}" for count, one, many in kinds if count)


class Manifest(BaseModel):
    format: Literal["hulldown-backup/1"]
    migrations: tables.Migrations
    tables: dict[str, TableListing]
    left_out: LeftOut = LeftOut()


def is_backup(path: Path) -> bool:
    try:
        with ZipFile(path) as archive, archive.open(MANIFEST) as manifest:
            return b'"hulldown-backup/' in manifest.read(200)
    except (BadZipFile, KeyError, RuntimeError, zlib.error):
        return False


def back_up(path: Path, emptied: Collection[str] = ()) -> Manifest:
    """The file appears whole or not at all, readable by its owner alone."""
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=DRAFT_PREFIX)
    try:
        with open(descriptor, "wb") as file:
            manifest = write_backup(file, emptied)
            file.flush()
            os.fsync(descriptor)
        os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)
    return manifest


def write_backup(file: IO[bytes], emptied: Collection[str] = ()) -> Manifest:
    with _one_moment(), ZipFile(file, "w", ZIP_DEFLATED) as archive:
        manifest = Manifest(format=FORMAT, migrations=tables.applied_migrations(), tables={})
        for name, table in tables.tables_after(manifest.migrations).items():
            listing = manifest.tables[name] = TableListing(columns=list(tables.columns(table)), rows=0)
            with archive.open(f"{name}.jsonl", "w", force_zip64=True) as lines:
                for row in () if name in (*_PASSING, *emptied) else tables.read_rows(table):
                    lines.write(json.dumps(row, separators=(",", ":")).encode() + b"\n")
                    listing.rows += 1
        archive.writestr(MANIFEST, manifest.model_dump_json(indent=1))
    return manifest


@contextmanager
def _one_moment() -> Iterator[None]:
    """Every table is read as it stood at one moment, and the server goes on writing meanwhile."""
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
        return
    # Not atomic(), which would take the write lock.
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")
