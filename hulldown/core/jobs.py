"""Slow work that somebody waits for. It runs as a task, and a page shows its progress."""

import io
import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from django.core.files.uploadedfile import UploadedFile
from django.db.models import F
from django.http import HttpRequest
from django.utils.module_loading import import_string
from django_tasks import task

from hulldown.core.changes import change_key
from hulldown.core.files import FileRefused
from hulldown.core.models import Job, Member, UploadPart, new_token

# Each queue has workers of its own, so that a short job never waits behind a long one.
SHORT, LONG = "short", "long"
# Long work that needs the data folder, and so is never given to a worker on another computer.
HOST = "host"
CUT_OFF = "It was cut off before it finished, perhaps by a restart. Try again."
_MOST_RUNS = 2
_PART_BYTES = 2**20
_SECONDS_BETWEEN_REPORTS = 0.5

logger = logging.getLogger(__name__)


class JobRefused(Exception):
    """The work cannot be done. The message names the cause, for the user."""


@dataclass(frozen=True)
class Done:
    """Where to send whoever is waiting, what to tell them there, and anything to keep for that page."""

    address: str
    message: str = ""
    result: Any = None


class Running:
    """What a job's function is given."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self._reported = float("-inf")

    def progress(self, done: float, total: float, note: str = "") -> None:
        """Cheap to call often. Others see it only if it is called outside a transaction."""
        if time.monotonic() - self._reported >= _SECONDS_BETWEEN_REPORTS:
            self._reported = time.monotonic()
            Job.objects.filter(pk=self.job.pk).update(share_done=done / total if total else None, note=note)

    def show(self, result: Any, share_done: float | None, note: str) -> bool:
        """Stores the result so far, for a page that fills in. False if the job has been stopped."""
        mine = Job.objects.unfinished().filter(pk=self.job.pk)
        return bool(mine.update(result=result, share_done=share_done, note=note))

    def upload(self) -> bytes:
        whole = io.BytesIO()
        for part in self.job.upload_parts.order_by("pk").values_list("data", flat=True).iterator(1):
            whole.write(part)
        return whole.getvalue()


Work = TypeVar("Work", bound=Callable[..., Done])


def job(queue: str, *, run_again: bool = False) -> Callable[[Work], Work]:
    """Marks a job's function. If its worker is killed, the job is run again or else reported as cut off."""

    def mark(work: Work) -> Work:
        work.queue, work.run_again = queue, run_again  # type: ignore[attr-defined]
        return work

    return mark


def start(
    request: HttpRequest,
    work: Callable[..., Done],
    title: str,
    *,
    back: str,
    upload: "UploadedFile[bytes] | None" = None,
    anyone_may_watch: bool = False,
    **arguments: Any,
) -> Job:
    """Queues `work(running, **arguments)`. A repeat of the same request gets the same job.

    Call it outside a transaction if there is an upload, which is stored in pieces so that others can write.
    """
    fields = {
        "owner": request.user if isinstance(request.user, Member) and not anyone_may_watch else None,
        "title": title[:200],
        "work": f"{work.__module__}.{work.__name__}",
        "arguments": arguments,
        "back": back,
    }
    made, is_new = Job.objects.get_or_create(token=change_key(request) or new_token(), defaults=fields)
    if is_new:
        try:
            for part in upload.chunks(_PART_BYTES) if upload else ():
                UploadPart.objects.create(job=made, data=part)
            run.using(queue_name=work.queue).enqueue(made.pk)  # type: ignore[attr-defined]
        except BaseException:
            made.delete()
            raise
        made.refresh_from_db()
    return made


@task(queue_name=LONG)
def run(job_id: int) -> None:
    if not Job.objects.unfinished().filter(pk=job_id).update(state=Job.State.RUNNING, runs=F("runs") + 1):
        return
    found = Job.objects.get(pk=job_id)
    try:
        work = import_string(found.work)
        if found.runs > (_MOST_RUNS if work.run_again else 1):
            raise JobRefused(CUT_OFF)
        done = work(Running(found), **found.arguments)
    except (JobRefused, FileRefused) as refusal:
        fail(found, str(refusal))
    except MemoryError:
        fail(found, "The server has too little memory for that.")
    except Exception:
        logger.exception("The job %s failed", found.work)
        fail(found, "The fault is Hulldown's, and the server's log has the details.")
    else:
        _end(found, state=Job.State.DONE, address=done.address, note=done.message, result=done.result)


def fail(ended: Job, cause: str) -> None:
    _end(ended, state=Job.State.FAILED, note=cause)


def stop(ended: Job, message: str) -> None:
    """It keeps what it has shown so far. Its function finds out when it next calls `show`."""
    _end(ended, state=Job.State.DONE, address=ended.back, note=message)


def _end(ended: Job, **fields: Any) -> None:
    Job.objects.unfinished().filter(pk=ended.pk).update(**fields)
    # One by one, so that others can write in between. Any that a crash leaves are cleared with the job.
    for part in list(ended.upload_parts.values_list("pk", flat=True)):
        UploadPart.objects.filter(pk=part).delete()
