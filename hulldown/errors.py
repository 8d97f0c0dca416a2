"""What people see when a request fails."""

import errno
import sys

from django.core.exceptions import (
    DisallowedHost,
    RequestDataTooBig,
    TooManyFieldsSent,
    TooManyFilesSent,
)
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse

from hulldown.core.context import is_surely_a_visitor
from hulldown.core.trouble import trouble

_BAD_REQUESTS: dict[type[Exception], str] = {
    DisallowedHost: "Hulldown is not set up for this address. Its host can set HULLDOWN_URL.",
    RequestDataTooBig: "It was too large.",
    TooManyFieldsSent: "It had too many fields.",
    TooManyFilesSent: "It had too many files. Send 500 at most.",
}


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    advice = _BAD_REQUESTS.get(type(exception), "The address or the form was damaged on its way.")
    return trouble(request, 400, "That request could not be read", advice)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return trouble(request, 403, "Not allowed", str(exception) or "That belongs to someone else.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    advice = "It may have been deleted or be private, or the link may be cut short or out of date."
    may_sign_in = request.method == "GET" and is_surely_a_visitor(request)
    return trouble(request, 404, "Nothing here", advice, may_be_for_members=may_sign_in)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    advice = "Nothing was changed. Allow cookies for this site, open the page again and send it from there."
    return trouble(request, 403, "That form has expired", advice)


def server_error(request: HttpRequest) -> HttpResponse:
    error = sys.exception()
    # Not "nothing was saved": a database can be lost between keeping a change and saying so.
    kept = "What you entered is still here. " if request.method == "POST" else ""
    again = f"{kept}Tell whoever runs Hulldown, then try again."
    if _is_disk_full(error):
        return trouble(request, 503, "The server's disk is full", again, retry=True)
    # All that SQLite says of a quota, a limit on file size, or a disk that fills at certain moments.
    if isinstance(error, OperationalError) and "disk I/O error" in str(error):
        return trouble(request, 503, "The server's disk is full or failing", again, retry=True)
    if isinstance(error, OperationalError | InterfaceError):
        return trouble(request, 503, "The database cannot be reached", again, retry=True)
    advice = "The fault is Hulldown's, and the server's log has the details."
    return trouble(request, 500, "Something went wrong", advice, retry=True)


def _is_disk_full(error: BaseException | None) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    return isinstance(error, OperationalError) and any(
        words in str(error) for words in ("disk is full", "No space left")
    )
