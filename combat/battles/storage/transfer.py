"""A battle out to a file, and in again. Neither holds more than a few of its entries at once."""

from collections.abc import Callable, Iterator
from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from combat.battles.storage import drafts, history, store, waiting
from combat.engine.log import codec
from combat.engine.log.battle_file import OpenFile, file_pieces
from combat.engine.model.basics import ROLES
from combat.models.battles import Battle, LogEntry, Snapshot, new_secret
from hulldown.core.models import Member

# One write takes at most about this much, so that nobody else's order waits for long.
_ROWS_A_WRITE = 200
_BYTES_A_WRITE = 500_000
_ROWS_A_READ = 25
_LONGEST_IMPORT = timedelta(days=1)


def export_pieces(battle: Battle) -> Iterator[bytes]:
    """The battle as of this row. Entries never change, so play can go on meanwhile."""
    return file_pieces(codec.dump(drafts.setup_of(battle)), battle.seed, _entries(battle))


def export_battle(battle: Battle) -> bytes:
    return b"".join(export_pieces(battle))


def _entries(battle: Battle) -> Iterator[str]:
    rows = LogEntry.objects.filter(battle_id=battle.pk, number__lte=battle.version_referee).order_by("number")
    for first in range(0, battle.version_referee, _ROWS_A_READ):
        yield from rows.filter(number__gt=first).values_list("data", flat=True)[:_ROWS_A_READ]


def import_battle(
    referee: Member, data: bytes, *, attempt: str = "", progress: Callable[[int, int], None] | None = None
) -> Battle:
    """A new battle, with its whole log. Raises FileRefused, and then nothing is kept.

    Nobody sees it until it is whole. What a killed run with the same `attempt` left behind is cleared away.
    """
    file, stamp = OpenFile(data), attempt[:32] or new_secret()
    abandoned = Q(stamp=stamp) | Q(created__lt=timezone.now() - _LONGEST_IMPORT)
    for leftover in Battle.objects.filter(abandoned, stage=Battle.Stage.IMPORTING):
        _remove(leftover)
    with transaction.atomic():
        battle = drafts.create(referee, file.setup)
        Battle.objects.filter(pk=battle.pk).update(stage=Battle.Stage.IMPORTING, stamp=stamp, seed=file.seed)
    try:
        _store_log(battle, file, progress)
    except Exception:
        _remove(battle)
        raise
    battle.refresh_from_db()
    return battle


def _store_log(battle: Battle, file: OpenFile, progress: Callable[[int, int], None] | None) -> None:
    versions, events, stored_bytes = dict.fromkeys(ROLES, 0), 0, 0
    rows, waiting_bytes = [], 0
    for entry, text, lines, state, in_effect in file.replay():
        rows.append(history.row_for(battle, entry, text, lines, in_effect=in_effect))
        events, stored_bytes = events + len(entry.events), stored_bytes + len(text.encode())
        waiting_bytes += len(text) + len(rows[-1].lines)
        for role in ROLES:
            versions[role] += role == "referee" or role not in entry.unseen_by
        if history.keeps_snapshot(entry.number, len(file)):
            history.snapshot_for(battle, state).save()
        if len(rows) >= _ROWS_A_WRITE or waiting_bytes >= _BYTES_A_WRITE or entry.number == len(file):
            LogEntry.objects.bulk_create(rows)
            rows, waiting_bytes = [], 0
            if progress:
                progress(entry.number, len(file))
    Battle.objects.filter(pk=battle.pk).update(
        stamp=new_secret(),
        updated=timezone.now(),
        events_logged=events,
        bytes_logged=stored_bytes,
        **{f"version_{role}": version for role, version in versions.items()},
        **store.summary_of(state),
        **waiting.changes(battle, None, state, timezone.now()),
    )


def _remove(battle: Battle) -> None:
    for model, at_once in ((LogEntry, _ROWS_A_WRITE), (Snapshot, 5)):
        rows = model.objects.filter(battle_id=battle.pk)
        while some := list(rows.values_list("pk", flat=True)[:at_once]):
            rows.filter(pk__in=some).delete()
    battle.delete()
