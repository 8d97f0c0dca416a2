"""Settles the oddities that no browser sends. Django trips on some of them before any middleware runs."""

import re
from collections.abc import Callable
from typing import Any

_BOUNDARY = re.compile(r';\s*boundary=(?:"[^"]*"|[^;]*)', re.IGNORECASE)


def with_ordinary_requests(application: Callable[..., Any]) -> Callable[..., Any]:
    """Wraps a WSGI application."""

    def handle(environ: dict[str, Any], *rest: Any) -> Any:
        # Django would decode with any codec that the sender names, even "hex" or "unicode_escape".
        media_type, has_parameters, _ = environ.get("CONTENT_TYPE", "").partition(";")
        if has_parameters:
            boundary = _BOUNDARY.search(environ["CONTENT_TYPE"])
            environ["CONTENT_TYPE"] = media_type + (boundary[0] if boundary else "")
        # PostgreSQL cannot even look for text with a NUL in it.
        environ["PATH_INFO"] = environ.get("PATH_INFO", "").replace("\0", "%00")
        return application(environ, *rest)

    return handle
