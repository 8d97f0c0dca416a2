"""Handing a posted file to the job that imports it."""

from collections.abc import Callable

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from hulldown.core import jobs
from hulldown.core.files import FileRefused, check_size


def start_import(
    request: HttpRequest, work: Callable[..., jobs.Done], kind: str, max_bytes: int, *, back: str
) -> HttpResponse:
    """The way to the job's page, or `back` with the reason if there is no file or it is too large."""
    upload = request.FILES.get("file")
    try:
        if upload is None:
            raise FileRefused(f"Choose a {kind} file first.")
        check_size(upload.size or 0, max_bytes)
    except FileRefused as refusal:
        messages.error(request, f"Nothing was imported. {refusal}")
        return redirect(back)
    return redirect(jobs.start(request, work, f"Importing a {kind}", back=back, upload=upload))
