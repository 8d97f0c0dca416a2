"""Rations each visitor's use of the processor, on whichever route the work turns out to be costly.

Unlike the throttle's counts, the tally is each server's own, as its processor is. So a cheap request costs no
query, and the routes that need no database still need none.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase

from hulldown.core.context import is_surely_a_visitor
from hulldown.core.right_of_way import give_way
from hulldown.core.throttle import too_much_at_once

# A request that takes less processor time than this is not counted.
COSTLY_SECONDS = 0.05
_ELSEWHERE = "hulldown.seconds_elsewhere"


@contextmanager
def waiting_for_a_process(request: HttpRequest) -> Iterator[None]:
    """Counts the wait as this request's work, and lets other requests go ahead meanwhile."""
    give_way(request)
    started = time.monotonic()
    try:
        yield
    finally:
        request.META[_ELSEWHERE] = request.META.get(_ELSEWHERE, 0) + time.monotonic() - started


class VisitorWorkload:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        started = time.thread_time()
        response = self.get_response(request)
        seconds = time.thread_time() - started + request.META.get(_ELSEWHERE, 0)
        if seconds > COSTLY_SECONDS and _is_rationed(request):
            _spent_this_minute()[request.META.get("REMOTE_ADDR")] += seconds
        return response

    def process_view(self, request: HttpRequest, *_: Any) -> HttpResponseBase | None:
        spent = _spent_this_minute().get(request.META.get("REMOTE_ADDR"), 0)
        if spent > settings.VISITOR_SECONDS_A_MINUTE and _is_rationed(request):
            return too_much_at_once(request)
        return None


def _is_rationed(request: HttpRequest) -> bool:
    """Members and the holders of a battle's links are never held up, and anyone may still sign in."""
    match = request.resolver_match
    if match is None or match.view_name in ("ping", settings.LOGIN_URL):
        return False
    if getattr(match.func, "access_rule", None) not in ("public", "browsing"):
        return False
    return is_surely_a_visitor(request)


def _spent_this_minute() -> defaultdict[str | None, float]:
    return _tally(int(time.time()) // 60)


@lru_cache(maxsize=1)
def _tally(minute: int) -> defaultdict[str | None, float]:
    return defaultdict(float)
