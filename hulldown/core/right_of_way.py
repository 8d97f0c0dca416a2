"""Lets a battle's orders pass other requests.

Python runs one thread at a time, and a request gives up its turn at every row that it reads. With several
pages being drawn, an order would wait behind all of them at each row. So other requests go one by one, and
none starts while an order is being carried out.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from threading import Condition, Lock
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase

# Nobody waits longer for a turn, so one slow request cannot hold up the site.
LONGEST_WAIT_SECONDS = 1.0
# How soon a thread that wants the interpreter gets it during an order. Always, it would cost too much.
_SWITCH_SECONDS_IN_AN_ORDER = 0.00005


def give_way(request: HttpRequest) -> None:
    """Ends this request's turn early. For one that has only to wait for another process."""
    if turn := request.META.get("hulldown.turn"):
        turn.close()


class RightOfWay:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response
        self._lane, self._orders_changed = Lock(), Condition()
        self._orders, self._usual_switch = 0, sys.getswitchinterval()

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        with ExitStack() as request.META["hulldown.turn"]:
            return self.get_response(request)

    def process_view(self, request: HttpRequest, *_: Any) -> None:
        route = request.resolver_match.view_name if request.resolver_match else ""
        if route not in settings.ROUTES_THAT_NEVER_WAIT:
            turn = self._first() if route in settings.ROUTES_THAT_GO_FIRST else self._in_line()
            request.META["hulldown.turn"].enter_context(turn)

    @contextmanager
    def _first(self) -> Iterator[None]:
        with self._orders_changed:
            if not self._orders:
                self._usual_switch = sys.getswitchinterval()
                sys.setswitchinterval(_SWITCH_SECONDS_IN_AN_ORDER)
            self._orders += 1
        try:
            yield
        finally:
            with self._orders_changed:
                self._orders -= 1
                if not self._orders:
                    sys.setswitchinterval(self._usual_switch)
                    self._orders_changed.notify_all()

    @contextmanager
    def _in_line(self) -> Iterator[None]:
        has_lane = self._lane.acquire(timeout=LONGEST_WAIT_SECONDS)
        try:
            with self._orders_changed:
                self._orders_changed.wait_for(lambda: not self._orders, LONGEST_WAIT_SECONDS)
            yield
        finally:
            if has_lane:
                self._lane.release()
