"""A database's rows as plain JSON values, out and in, alike on SQLite and PostgreSQL.

The models are those of the migrations that the database has had, not today's classes.
"""

import base64
import datetime
from collections.abc import Iterable, Iterator
from typing import Any

from django.core.management.color import no_style
from django.db import connection, models
from django.db.migrations.loader import MigrationLoader

APPS = ("core", "alerts", "afvdesign", "combat", "reviews", "sessions")
_BATCH = 200
_BATCH_BYTES = 8 * 2**20

Table = type[models.Model]
Migrations = dict[str, list[str]]


def applied_migrations() -> Migrations:
    return _by_app(MigrationLoader(connection).applied_migrations)


def known_migrations() -> Migrations:
    return _by_app(MigrationLoader(None).disk_migrations)


def _by_app(keys: Iterable[tuple[str, str]]) -> Migrations:
    return {app: sorted(name for owner, name in keys if owner == app) for app in APPS}


def migration_keys(migrations: Migrations) -> list[tuple[str, str]]:
    return [(app, name) for app, names in migrations.items() for name in names]


def tables_after(migrations: Migrations) -> dict[str, Table]:
    state = MigrationLoader(None).project_state(migration_keys(migrations))
    found = state.apps.get_models(include_auto_created=True)
    return {t._meta.db_table: t for t in found if t._meta.app_label in APPS and not t._meta.proxy}


def columns(table: Table) -> dict[str, "models.Field[Any, Any]"]:
    return {field.attname: field for field in table._meta.local_concrete_fields}


def read_rows(table: Table) -> Iterator[list[Any]]:
    rows = table._base_manager.order_by("pk").values_list(*columns(table))
    for row in rows.iterator(chunk_size=_BATCH):
        yield [_plain(value) for value in row]


def _plain(value: Any) -> Any:
    if value is None or isinstance(value, str | int | float | list | dict):
        return value
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    return value.isoformat() if isinstance(value, datetime.date | datetime.time) else str(value)


def empty(tables: Iterable[Table]) -> None:
    with connection.cursor() as cursor:
        for statement in connection.ops.sql_flush(no_style(), [table._meta.db_table for table in tables]):
            cursor.execute(statement)


def insert_rows(table: Table, names: list[str], rows: Iterator[list[Any]]) -> None:
    """Plain SQL, because the ORM would stamp today's date on the rows."""
    fields = [columns(table)[name] for name in names]
    quote = connection.ops.quote_name
    listed = ", ".join(quote(str(field.column)) for field in fields)
    sql = f"INSERT INTO {quote(table._meta.db_table)} ({listed}) VALUES ({', '.join(['%s'] * len(fields))})"
    stored = ([_stored(field, value) for field, value in zip(fields, row, strict=True)] for row in rows)
    with connection.cursor() as cursor:
        while batch := _next_batch(stored):
            cursor.executemany(sql, batch)
        for statement in connection.ops.sequence_reset_sql(no_style(), [table]):
            cursor.execute(statement)


def _next_batch(rows: Iterator[list[Any]]) -> list[list[Any]]:
    """Bounded by size too, since a small zip can hold many huge rows."""
    batch, size = [], 0
    for row in rows:
        batch.append(row)
        size += sum(len(value) for value in row if isinstance(value, str | bytes | memoryview))
        if len(batch) == _BATCH or size > _BATCH_BYTES:
            break
    return batch


def _stored(field: "models.Field[Any, Any]", value: Any) -> Any:
    if isinstance(field, models.BinaryField) and not isinstance(value, str | None):
        raise ValueError(f"{field.name} is not base64 text")
    return field.get_db_prep_save(None if value is None else field.to_python(value), connection)
