"""How a trial starts and ends. Django is not yet set up when this is imported."""

import os
import signal
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import django


@dataclass
class Trial:
    folder: Path
    # The PostgreSQL database that was given, or nothing for SQLite.
    database_url: str
    misses: int = 0

    def report(self, met: bool, check: str, found: str) -> None:
        print(f"{'met   ' if met else 'MISSED'}  {check:<58}  {found}", flush=True)
        self.misses += not met

    def report_faults(self, check: str, faults: list[str], otherwise: str) -> None:
        self.report(not faults, check, f"{len(faults)} wrong" if faults else otherwise)
        for fault in faults[:5]:
            print(f"        {fault}", flush=True)


@contextmanager
def new_trial() -> Iterator[Trial]:
    """Sets Django up away from any real club's data, and exits with a failure if a check was missed."""
    # So that servers are stopped and folders removed when the trial itself is told to stop.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with tempfile.TemporaryDirectory(prefix="hulldown-trial-") as folder:
        trial = Trial(Path(folder), os.environ.pop("DATABASE_URL", ""))
        os.environ.update(HULLDOWN_DATA=f"{folder}/data", DJANGO_SETTINGS_MODULE="hulldown.settings")
        os.environ.pop("HULLDOWN_URL", None)
        django.setup()
        yield trial
    sys.exit(f"Missed {trial.misses} checks." if trial.misses else 0)
