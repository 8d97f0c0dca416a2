"""Downloading a battle, and importing one."""

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from combat.battles.storage import transfer
from combat.battles.storage.access import started_battle
from combat.engine.log.battle_file import MAX_BYTES, MAX_LOG_BYTES
from hulldown.core.access import members_only
from hulldown.core.changes import repeatable
from hulldown.core.downloads import streamed_attachment
from hulldown.core.files import FileRefused
from hulldown.core.jobs import LONG, SHORT, Done, Running, job
from hulldown.core.throttle import rate_limited
from hulldown.core.uploads import start_import

# About a second's work.
_MOST_BYTES_FOR_A_SHORT_JOB = 10**6


@members_only
@require_safe
@never_cache
def export(request: HttpRequest, pk: int) -> HttpResponseBase:
    battle = started_battle(request, pk)
    # Only a battle from a release that set no limit on the log can be too large for a file.
    if battle.bytes_logged > MAX_LOG_BYTES and "anyway" not in request.GET:
        size = sum(map(len, transfer.export_pieces(battle)))
        if size > MAX_BYTES:
            context = {"battle": battle, "limit_mb": MAX_BYTES // 10**6}
            return render(request, "combat/battles/reports/too_large.html", context)
    return streamed_attachment(
        transfer.export_pieces(battle), f"{battle.name}.battle.json", "application/json"
    )


@members_only
@require_POST
@rate_limited("battle import", per_minute=20)
@repeatable
def import_file(request: HttpRequest) -> HttpResponseBase:
    size = getattr(request.FILES.get("file"), "size", 0)
    work = import_short_battle if size <= _MOST_BYTES_FOR_A_SHORT_JOB else import_long_battle
    return start_import(request, work, "battle", MAX_BYTES, back=reverse("battles:index"))


@job(LONG, run_again=True)
def import_long_battle(running: Running) -> Done:
    def progress(done: int, total: int) -> None:
        running.progress(done, total, f"Checking step {done:,} of {total:,}")

    owner = running.job.owner
    assert owner is not None
    try:
        battle = transfer.import_battle(owner, running.upload(), attempt=running.job.token, progress=progress)
    except FileRefused as refusal:
        raise FileRefused(f"Nothing was imported. {refusal}") from None
    return Done(battle.get_absolute_url())


@job(SHORT, run_again=True)
def import_short_battle(running: Running) -> Done:
    return import_long_battle(running)
