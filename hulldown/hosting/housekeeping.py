"""Picks up after dead workers, and clears away what has expired."""

from datetime import timedelta

from django.contrib.sessions.models import Session
from django.db import transaction
from django.utils import timezone
from django_tasks import TaskResultStatus
from django_tasks_db.models import DBTaskResult

from combat.battles.opponent import visitors
from combat.battles.post import limits
from combat.battles.storage import summons
from combat.challenges import answering
from combat.models.battles import Battle
from hulldown.alerts import sending, services
from hulldown.core import jobs
from hulldown.core.changes import RECEIPTS_KEPT
from hulldown.core.models import Job, Receipt, Worker

SILENCE_OF_THE_DEAD = timedelta(seconds=45)
JOBS_KEPT = timedelta(weeks=1)
UNTOUCHED_DRAFTS_KEPT = timedelta(days=1)
_LONGEST_UPLOAD = timedelta(minutes=5)
_MOST_WORKERS_KILLED = 3


def recover_tasks() -> None:
    """The queue leaves a killed worker's task marked as running for ever. Give it to another."""
    alive = Worker.objects.filter(seen__gt=timezone.now() - SILENCE_OF_THE_DEAD)
    for task in DBTaskResult.objects.running():
        if not alive.filter(name=task.worker_ids[-1]).exists():
            again = len(task.worker_ids) < _MOST_WORKERS_KILLED
            unchanged = DBTaskResult.objects.running().filter(pk=task.pk, started_at=task.started_at)
            unchanged.update(status=TaskResultStatus.READY if again else TaskResultStatus.FAILED)
    report_abandoned_jobs(older_than=_LONGEST_UPLOAD)
    summons.send_for_the_overdue()
    limits.sweep()
    sending.queue_the_due()


def report_abandoned_jobs(older_than: timedelta) -> None:
    unfinished = Job.objects.unfinished().filter(made__lte=timezone.now() - older_than)
    if not unfinished.exists():
        return
    with transaction.atomic():
        tasks = DBTaskResult.objects.ready() | DBTaskResult.objects.running()
        queued = tasks.filter(task_path=jobs.run.module_path).values_list("args_kwargs", flat=True)
        for job in unfinished.exclude(pk__in=[arguments["args"][0] for arguments in queued]):
            jobs.fail(job, jobs.CUT_OFF)


def clear_expired() -> None:
    now = timezone.now()
    Receipt.objects.filter(made__lt=now - RECEIPTS_KEPT).delete()
    Job.objects.filter(made__lt=now - JOBS_KEPT).delete()
    DBTaskResult.objects.finished().filter(enqueued_at__lt=now - JOBS_KEPT).delete()
    Worker.objects.filter(seen__lt=now - JOBS_KEPT).delete()
    Battle.objects.filter(untouched=True, updated__lt=now - UNTOUCHED_DRAFTS_KEPT).delete()
    visitors.clear_expired()
    services.clear_expired()
    answering.clear_expired()
    Session.objects.filter(expire_date__lt=now).delete()
