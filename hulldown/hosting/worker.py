"""One process that runs tasks, for as long as the process that started it lives."""

import os
import signal
import sys
import threading
import time
from contextlib import suppress

from django.db import Error as DatabaseFailure
from django.db import connection
from django.utils import timezone
from django_tasks_db.management.commands.db_worker import Worker as TaskRunner
from django_tasks_db.models import DBTaskResult

from hulldown.core.models import Worker
from hulldown.hosting import garbage

SECONDS_BETWEEN_BEATS = 5
_SECONDS_BETWEEN_LOOKS = 0.2


def work(name: str, queues: list[str]) -> None:
    # Ctrl+C reaches every process at a terminal. The parent decides when this one stops.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _say_alive(name)
    threading.Thread(target=_keep_saying_alive, args=[name], daemon=True).start()
    runner = TaskRunner(
        queue_names=queues,
        excluded_queue_names=[],
        interval=0,
        batch=True,
        backend_name="default",
        startup_delay=False,
        max_tasks=None,
        worker_id=name,
    )
    garbage.collect_less()
    while True:
        try:
            # The runner takes the write lock to look, so it is called only when there is work.
            if DBTaskResult.objects.ready().filter(queue_name__in=queues).exists():
                runner.run()
            connection.close_if_unusable_or_obsolete()
        except DatabaseFailure as error:
            # Its replacement will find whatever task it had taken.
            sys.exit(f"A worker cannot use the database: {error}".partition("\n")[0])
        time.sleep(_SECONDS_BETWEEN_LOOKS)


def _end_with_parent() -> None:
    """The pipe closes however the parent ends, even if it is killed."""
    while os.read(sys.stdin.fileno(), 1):
        pass
    os._exit(0)


def _say_alive(name: str) -> None:
    if not Worker.objects.filter(name=name).update(seen=timezone.now()):
        Worker.objects.create(name=name)


def _keep_saying_alive(name: str) -> None:
    while True:
        time.sleep(SECONDS_BETWEEN_BEATS)
        with suppress(DatabaseFailure):
            connection.close_if_unusable_or_obsolete()
            _say_alive(name)
