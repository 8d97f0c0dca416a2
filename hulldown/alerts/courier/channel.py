import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any
from unittest.mock import patch

import requests
from apprise import Apprise, AppriseAsset, NotifyFormat
from requests.adapters import HTTPAdapter
from urllib3.connection import HTTPConnection

from hulldown.alerts.courier.network import comes_of, unreachable
from hulldown.alerts.courier.parcels import BROKEN_OFF, NOT_BEGUN, UNANSWERED, Attempt, Fate, Outcome, Post

_NOT_UNDERSTOOD = "HULLDOWN_NOTIFY is not one address that Apprise understands."
_NO_REASON = Outcome(Fate.SERVICE_FAILED, "Apprise could not deliver it. Check HULLDOWN_NOTIFY.")
_MEANINGS = {
    401: "It refused the token or password",
    403: "It refused the token or password",
    404: "It does not know that address, which may have been deleted",
    429: "It asks for fewer messages",
}


def send(post: Post, seconds: float, attempt: Attempt) -> None:
    # A redirect would let the service choose where this computer connects.
    asset = AppriseAsset(
        app_id="Hulldown",
        app_desc="Hulldown",
        app_url="",
        image_url_mask="",
        image_url_logo="",
        http_redirects=False,
        async_mode=False,
    )
    apprise = Apprise(asset=asset)
    if not apprise.add(_without_format(post.apprise_url)) or len(apprise) != 1:
        attempt.outcome = Outcome(Fate.SERVICE_FAILED, _NOT_UNDERSTOOD)
        return
    service = apprise[0]
    service.retry, service.optional, service.socket_read_timeout = 0, False, seconds
    attempt.outcome = UNANSWERED
    with _Watch(attempt).installed() as watch:
        sent = apprise.notify(post.body, body_format=NotifyFormat.TEXT)
    attempt.outcome = Outcome(Fate.SENT) if sent else watch.failure


def _without_format(url: str) -> str:
    """Alerts are plain text. Asked for Markdown, Apprise would escape the dots in their link."""
    address, _, query = url.partition("?")
    kept = "&".join(each for each in query.split("&") if not each.lower().startswith("format="))
    return f"{address}?{kept}" if kept else address


@dataclass
class _Watch:
    """Apprise says only that it failed. Why, and whether it is safe to try again, is seen underneath it."""

    attempt: Attempt
    failure: Outcome = _NO_REASON
    request_has_gone: bool = False

    @contextmanager
    def installed(self) -> Iterator["_Watch"]:
        plain_send, plain_wait = HTTPAdapter.send, HTTPConnection.getresponse

        def send(*args: Any, **kwargs: Any) -> requests.Response:
            return self._request(partial(plain_send, *args, **kwargs))

        def wait(connection: HTTPConnection) -> Any:
            self.request_has_gone, self.attempt.outcome = True, UNANSWERED
            return plain_wait(connection)

        with patch.object(HTTPAdapter, "send", send), patch.object(HTTPConnection, "getresponse", wait):
            yield self

    def _request(self, make: Callable[[], requests.Response]) -> requests.Response:
        if not self.request_has_gone:
            self.attempt.outcome = NOT_BEGUN
        try:
            reply = make()
            # Read here, where a failure to read it is seen.
            _ = reply.content
        except requests.RequestException as error:
            silence = UNANSWERED if comes_of(error, TimeoutError) else BROKEN_OFF
            self.failure = silence if self.request_has_gone else unreachable(error)
            raise
        self.failure = _refusal(reply) if reply.status_code >= 300 else _NO_REASON
        if reply.status_code == 429:
            # Or else Apprise would sleep and try again by itself.
            raise requests.HTTPError
        return reply


def _refusal(reply: requests.Response) -> Outcome:
    status = reply.status_code
    if status == 504:
        # A gateway gave up waiting for the service behind it, which may yet have taken the message.
        return UNANSWERED
    usual = "It has moved" if status < 400 else "It refused the message" if status < 500 else "It has a fault"
    cause = f"{_MEANINGS.get(status, usual)} (HTTP {status})."
    return Outcome(Fate.SERVICE_FAILED, cause, _seconds(reply.headers.get("Retry-After", "")))


def _seconds(header: str) -> float:
    try:
        return float(header) if math.isfinite(float(header)) else 0
    except ValueError:
        return 0
