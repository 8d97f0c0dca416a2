"""Keeps a worker running for each queue, does the housekeeping, and stops the workers at the end."""

import logging
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from django.db import Error as DatabaseFailure
from django.db import connection

import hulldown
from combat.battles import turn_alerts
from hulldown.core.models import Worker, new_token
from hulldown.hosting import housekeeping
from hulldown.hosting.in_use import InUse

_SECONDS_BETWEEN_CHECKS = 2
_SECONDS_BETWEEN_LOOKS_FOR_NEWS = 15
_SECONDS_BETWEEN_CLEARINGS = 3600

logger = logging.getLogger(__name__)


@dataclass
class _Child:
    queues: list[str]
    name: str = field(default_factory=lambda: f"worker-{new_token()}")

    def __post_init__(self) -> None:
        command = [sys.executable, "-m", "hulldown", "worker", "--as", self.name, "--queue", *self.queues]
        # A checkout is not installed, and may have been started from any folder.
        paths = [str(Path(hulldown.__file__).parents[1]), os.environ.get("PYTHONPATH", "")]
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, paths))}
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, env=environment
        )

    def bury(self) -> None:
        """Its task, if it had one, is then free for another."""
        self.process.kill()
        self.process.communicate()
        Worker.objects.filter(name=self.name).delete()


class _Supervisor(threading.Thread):
    def __init__(self, crews: list[list[str]], hourly: Callable[[], None], in_use: InUse) -> None:
        super().__init__(daemon=True)
        self.children = [_Child(queues) for queues in crews]
        self.hourly, self.in_use = hourly, in_use
        self.stopping = threading.Event()
        self.next_clearing = self.next_look_for_news = time.monotonic()

    def run(self) -> None:
        while not self.stopping.is_set():
            try:
                self._check()
            except DatabaseFailure:
                # Pages say so to whoever is using them, and the next check tries again.
                connection.close()
            except Exception:
                logger.exception("Housekeeping failed")
            self.stopping.wait(_SECONDS_BETWEEN_CHECKS)
        for child in self.children:
            with suppress(DatabaseFailure):
                child.bury()
        connection.close()

    def _check(self) -> None:
        connection.close_if_unusable_or_obsolete()
        self.in_use.hold()
        for place, child in enumerate(self.children):
            if child.process.poll() is not None:
                Worker.objects.filter(name=child.name).delete()
                logger.warning("The worker for %s jobs ended, and is started again.", child.queues[0])
                self.children[place] = _Child(child.queues)
        housekeeping.recover_tasks()
        if time.monotonic() >= self.next_look_for_news:
            self.next_look_for_news = time.monotonic() + _SECONDS_BETWEEN_LOOKS_FOR_NEWS
            turn_alerts.tell_the_awaited()
        if time.monotonic() >= self.next_clearing:
            self.next_clearing = time.monotonic() + _SECONDS_BETWEEN_CLEARINGS
            housekeeping.clear_expired()
            self.hourly()


@contextmanager
def workers(
    crews: list[list[str]], in_use: InUse, hourly: Callable[[], None] = lambda: None
) -> Iterator[None]:
    """One worker for each list of queues. Ctrl+C and SIGTERM both leave the block."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    supervisor = _Supervisor(crews, hourly, in_use)
    supervisor.start()
    try:
        yield
    finally:
        supervisor.stopping.set()
        supervisor.join(timeout=10)
