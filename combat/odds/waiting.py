"""Searches and leagues run as jobs. Their pages show the progress, and anyone may be watching."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest

from hulldown.core import jobs
from hulldown.core.models import Job

MAX_WAITING = 20
TOO_MANY = f"{MAX_WAITING} searches and leagues are already waiting. Try again in a minute."


def is_full() -> bool:
    return (
        Job.objects.filter(work__startswith=f"{__package__}.", state=Job.State.WAITING).count() >= MAX_WAITING
    )


def job_about(subject: str) -> Job | None:
    """A job that has failed is returned once, so that asking again tries again."""
    found = Job.objects.filter(work__startswith=f"{__package__}.", arguments__subject=subject).first()
    if found and found.state == Job.State.FAILED:
        Job.objects.filter(pk=found.pk).delete()
    return found


def begin(request: HttpRequest, work: Callable[..., jobs.Done], title: str, subject: str, **more: Any) -> Job:
    back = request.get_full_path()
    return jobs.start(request, work, title, back=back, anyone_may_watch=True, subject=subject, **more)
