"""Tries one input under a cap on time, and keeps one example of each kind of failure."""

import signal
import sys
import time
import traceback
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, NoReturn
from unittest.mock import patch

from hulldown.core import jobs
from hulldown.core.files import FileRefused
from hulldown.core.models import Job

CPU_SECONDS = 5.0
_TRIAL = Path(__file__).resolve().parent
_PROJECT = _TRIAL.parent.parent


class Hang(BaseException):
    """Not an Exception, so that nothing under trial can swallow it."""


class WrongAnswer(Exception):
    """A reply that is neither a result nor a clear refusal."""


class Failure(NamedTuple):
    part: str
    cause: str
    given: str


@dataclass
class Verdicts:
    cpu_seconds: float = CPU_SECONDS
    counts: dict[str, Counter[str]] = field(default_factory=dict)
    slowest: dict[str, tuple[float, str]] = field(default_factory=dict)
    failures: dict[str, Failure] = field(default_factory=dict)

    def judge(self, part: str, given: str, attempt: Callable[[], bool]) -> str:
        """`attempt` says whether the input was accepted. Whatever it raises is a failure."""
        started = time.process_time()
        try:
            with _time_cap(self.cpu_seconds), _crashes_in_jobs():
                outcome = "accepted" if attempt() else "refused"
        except (Exception, Hang) as error:
            outcome, place = "failed", _place_of(error)
            cause = f"{type(error).__name__} at {place}: {str(error)[:200]!a}"
            kind = cause if isinstance(error, WrongAnswer) else f"{type(error).__name__} {place}"
            self.failures.setdefault(kind, Failure(part, cause, given))
        self.counts.setdefault(part, Counter())[outcome] += 1
        self.slowest[part] = max(self.slowest.get(part, (0, "")), (time.process_time() - started, given))
        return outcome


@contextmanager
def _crashes_in_jobs() -> Iterator[None]:
    """A job turns its own crash into a polite page, which would pass for a refusal."""
    crashes, fail = list[BaseException](), jobs.fail

    def watched(job: Job, cause: str) -> None:
        if (error := sys.exception()) and not isinstance(error, jobs.JobRefused | FileRefused):
            crashes.append(error)
        fail(job, cause)

    with patch.object(jobs, "fail", watched):
        yield
    if crashes:
        raise crashes[0]


@contextmanager
def _time_cap(seconds: float) -> Iterator[None]:
    """On processor time, which a busy machine does not stretch."""
    hangs = list[Hang]()

    def hang(*_: object) -> NoReturn:
        hangs.append(Hang("it ran out of time"))
        raise hangs[0]

    before = signal.signal(signal.SIGPROF, hang)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)
    # What runs a job swallows even this.
    if hangs:
        raise hangs[0]


def _place_of(error: BaseException) -> str:
    """The project's innermost line, or else the innermost of all."""
    frames = [(Path(each.filename), each.lineno) for each in traceback.extract_tb(error.__traceback__)]
    outside = [(path, line) for path, line in frames if path.parent != _TRIAL] or frames
    own = [
        (path.relative_to(_PROJECT), line)
        for path, line in outside
        if path.is_relative_to(_PROJECT) and "site-packages" not in path.parts
    ]
    return "{}:{}".format(*(own or outside)[-1])
