"""A backup as an admin downloads it: whole, but for what would show them a secret force.

That is each challenge that was not over, all that hangs on it, its players' named forces, and the sessions
of signed-in members.
"""

import json
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from graphlib import TopologicalSorter
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.db import models

from hulldown.backups import tables
from hulldown.backups.writing import MANIFEST, LeftOut, Manifest

Row = dict[str, Any]
Test = Callable[[Row], bool]
# The keys of the rows that are left out, by table.
Gone = dict[str, set[Any]]
_UNDER_WAY = ("open", "accepted")


def without_secrets(path: Path) -> IO[bytes]:
    """A temporary file, which goes when it is closed."""
    file = tempfile.TemporaryFile(dir=path.parent)  # noqa: SIM115
    with ZipFile(path) as whole, ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as copy:
        manifest = Manifest.model_validate_json(whole.read(MANIFEST))
        secret, gone = _secret_rows(whole, manifest), Gone()
        for name, table in _parents_first(tables.tables_after(manifest.migrations)):
            links = [field for field in _links(table) if gone.get(_target(field))]
            with (
                whole.open(f"{name}.jsonl") as source,
                copy.open(f"{name}.jsonl", "w", force_zip64=True) as out,
            ):
                if not (links or name in secret):
                    shutil.copyfileobj(source, out)
                    continue
                listing, gone[name] = manifest.tables[name], set()
                for row in _rows(source, listing.columns):
                    if (name in secret and secret[name](row)) or not _stands_alone(row, links, gone):
                        gone[name].add(row[table._meta.pk.attname])
                        listing.rows -= 1
                    else:
                        out.write(json.dumps(list(row.values()), separators=(",", ":")).encode() + b"\n")
        manifest.left_out = _left_out(whole, manifest, gone)
        copy.writestr(MANIFEST, manifest.model_dump_json(indent=1))
    file.seek(0)
    return file


def _left_out(archive: ZipFile, manifest: Manifest, gone: Gone) -> LeftOut:
    challenges = _read(archive, manifest, "combat_challenge") if gone.get("combat_challenge") else ()
    return LeftOut(
        battles=len(gone.get("combat_battle", ())),
        challenges=sum(row["state"] in _UNDER_WAY for row in challenges),
        forces=len(gone.get("combat_force", ())),
        ledger_entries=len(gone.get("combat_ledgerentry", ())),
    )


def _read(archive: ZipFile, manifest: Manifest, name: str) -> Iterator[Row]:
    with archive.open(f"{name}.jsonl") as source:
        yield from _rows(source, manifest.tables[name].columns)


def _secret_rows(archive: ZipFile, manifest: Manifest) -> dict[str, Test]:
    read = partial(_read, archive, manifest)
    secret: dict[str, Test] = {"django_session": lambda row: True}
    if "combat_challenge" not in manifest.tables:
        return secret
    in_play = {row["id"] for row in read("combat_battle") if row["from_challenge"] and row["stage"] != "over"}
    going = [
        row for row in read("combat_challenge") if row["battle_id"] in in_play or row["state"] in _UNDER_WAY
    ]
    picking = {row[who] for row in going if row["own_forces"] for who in ("challenger_id", "opponent_id")}
    # A standing unit's ledger would say what it sent, so it goes back to how it stood before it set out.
    set_out: dict[int, int] = {}
    for row in read("combat_ledgerentry") if in_play else ():
        if row["battle_id"] in in_play:
            set_out.setdefault(row["roster_id"], row["number"])
    return secret | {
        "combat_challenge": lambda row: row["battle_id"] is None,
        "combat_force": lambda row: row["owner_id"] in picking,
        "combat_battle": lambda row: row["id"] in in_play,
        "combat_ledgerentry": lambda row: row["number"] >= set_out.get(row["roster_id"], row["number"] + 1),
    }


def _rows(source: IO[bytes], columns: list[str]) -> Iterator[Row]:
    return (dict(zip(columns, json.loads(line), strict=True)) for line in source)


def _stands_alone(row: Row, links: list["models.ForeignKey[Any, Any]"], gone: Gone) -> bool:
    """As when its parents are deleted: it goes with them, or else its links to them are cleared."""
    for field in links:
        if row[field.attname] in gone[_target(field)]:
            if field.remote_field.on_delete is not models.SET_NULL:
                return False
            row[field.attname] = None
    return True


def _links(table: tables.Table) -> list["models.ForeignKey[Any, Any]"]:
    return [field for field in tables.columns(table).values() if isinstance(field, models.ForeignKey)]


def _target(field: "models.ForeignKey[Any, Any]") -> str:
    return field.target_field.model._meta.db_table


def _parents_first(found: Mapping[str, tables.Table]) -> Iterator[tuple[str, tables.Table]]:
    parents = {name: {_target(field) for field in _links(table)} - {name} for name, table in found.items()}
    return ((name, found[name]) for name in TopologicalSorter(parents).static_order() if name in found)
