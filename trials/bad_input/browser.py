"""Requests through Django's test client, each held to the trial's rule: a result or a clear refusal."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING, Any
from unittest.mock import patch
from urllib.parse import urljoin

from django.conf import settings
from django.db import connection, transaction
from django.test import Client

from hulldown.core.models import Member
from hulldown.core.requests import with_ordinary_requests
from trials.bad_input.verdicts import WrongAnswer

if TYPE_CHECKING:
    from django.test.client import _MonkeyPatchedWSGIResponse as Reply

FORM = "application/x-www-form-urlencoded"
MULTIPART = "multipart/form-data; boundary=BoUnDaRy"
_CSRF_TOKEN = "t" * 32
_MOST_REDIRECTS = 6


def multipart(fields: list[tuple[str, str]], files: list[tuple[str, str, bytes]]) -> bytes:
    parts = [(f'name="{name}"', value.encode(errors="surrogatepass")) for name, value in fields]
    parts += [(f'name="{name}"; filename="{filename}"', content) for name, filename, content in files]
    opening = b"--BoUnDaRy\r\nContent-Disposition: form-data; "
    written = (opening + head.encode(errors="surrogatepass") + b"\r\n\r\n" + body for head, body in parts)
    return b"\r\n".join([*written, b"--BoUnDaRy--\r\n"])


@contextmanager
def undone() -> Iterator[None]:
    """Every input meets the same club."""
    # A backup cannot begin its own transaction inside this one, and has no need to.
    with transaction.atomic(), patch("hulldown.backups.writing._one_moment", nullcontext):
        yield
        if connection.vendor == "postgresql":
            connection.check_constraints()
        transaction.set_rollback(True)


class Browser:
    def __init__(self, member: Member | None) -> None:
        self._client = Client(enforce_csrf_checks=True, SERVER_NAME="localhost")
        self._client.handler = with_ordinary_requests(self._client.handler)  # type: ignore[assignment]
        self._cookies = {settings.CSRF_COOKIE_NAME: _CSRF_TOKEN}
        if member:
            self._client.force_login(member)
            self._cookies |= {name: cookie.value for name, cookie in self._client.cookies.items()}

    def send(self, method: str, address: str, body: bytes = b"", kind: str = FORM, **environ: Any) -> "Reply":
        """Follows redirects, since what was stored must also be shown."""
        self._client.cookies.clear()
        self._client.cookies.load(self._cookies)
        environ = {"HTTP_X_CSRFTOKEN": _CSRF_TOKEN, "CONTENT_TYPE": kind, **environ}
        reply: Reply = self._client.generic(method, address, body, **environ)
        for _ in range(_MOST_REDIRECTS):
            _check(reply)
            if not reply.get("Location", "").startswith("/"):
                return reply
            reply = self._client.get(urljoin(address, reply["Location"]))
        raise WrongAnswer("the redirects do not end")

    def open(self, address: str) -> "Reply":
        """A page that has no reason to be refused."""
        reply = self.send("GET", address)
        if reply.status_code != 200:
            raise WrongAnswer(f"{reply.resolver_match.view_name} answered {reply.status_code}")
        return reply

    def upload(self, address: str, content: bytes, field: str = "file", name: str = "sent") -> "Reply":
        return self.send("POST", address, multipart([], [(field, name, content)]), MULTIPART)


def _check(reply: "Reply") -> None:
    if reply.streaming:
        return
    status = reply.status_code
    needs_words = status >= 400 and status != 405 and reply.request["REQUEST_METHOD"] != "HEAD"
    if status >= 500 or (needs_words and not reply.content.strip()):
        raise WrongAnswer(f"{reply.resolver_match.view_name} answered {status} with {reply.content[:80]!r}")
    if reply.get("Content-Type", "").startswith("text/html") and b"<script>odd()" in reply.content:
        raise WrongAnswer(f"{reply.resolver_match.view_name} shows what was typed as markup")
