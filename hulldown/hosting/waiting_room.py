"""Keeps battles' polls waiting for news before they are given a thread.

Asking again and again would cost a page either megabytes or seconds. A poll that waits here takes only its
connection, and one query looks for news for all of them.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from threading import Condition, Thread
from typing import Any, NamedTuple

from django.db import Error as DatabaseFailure
from django.db import connection

from combat.battles.play import polling

# Under the 20 s of silence after which a page gives up.
HOLD_SECONDS = 16.0
LOOK_EVERY_SECONDS = 0.25


class _Waiter(NamedTuple):
    channel: Any
    shown: polling.Shown
    until: float


class WaitingRoom:
    def __init__(self, serve: Callable[[Any], None], seats: int) -> None:
        """`serve` hands one of waitress's channels to a thread. A poll with no seat goes straight on."""
        self._serve, self._seats = serve, seats
        self._waiters: list[_Waiter] = []
        self._changed = Condition()

    def admit(self, channel: Any) -> None:
        request = channel.requests[0]
        if not request.error and (shown := polling.waiting_at(request.path, request.query)):
            with self._changed:
                if len(self._waiters) < self._seats:
                    self._waiters.append(_Waiter(channel, shown, time.monotonic() + HOLD_SECONDS))
                    self._changed.notify()
                    return
        self._serve(channel)

    def look(self) -> None:
        """Serves the polls that have news, or have waited long enough."""
        with self._changed:
            waiters = list(self._waiters)
        quiet, now = _without_news({waiter.shown for waiter in waiters}), time.monotonic()
        due = {waiter for waiter in waiters if waiter.shown not in quiet or waiter.until <= now}
        with self._changed:
            self._waiters = [waiter for waiter in self._waiters if waiter not in due]
        for waiter in due:
            self._serve(waiter.channel)

    def keep_watch(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiters)
            self.look()
            time.sleep(LOOK_EVERY_SECONDS)


def add_to(server: Any) -> None:
    """Half of the server's connections are kept for everything else."""
    room = WaitingRoom(server.add_task, seats=server.adj.connection_limit // 2)
    server.add_task = room.admit
    Thread(target=room.keep_watch, name="waiting room", daemon=True).start()


def _without_news(shown: set[polling.Shown]) -> set[polling.Shown]:
    """It asks the database, as the change may come from another process or another machine."""
    try:
        return polling.without_news(shown)
    except DatabaseFailure:
        # Each poll then meets the failure itself, and tells its page.
        with suppress(DatabaseFailure):
            connection.close()
        return set()
