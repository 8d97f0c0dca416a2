"""Tries one input under a cap on time, and keeps one example of each kind of failure."""

import signal
import time
import traceback
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, NoReturn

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
            with _time_cap(self.cpu_seconds):
                outcome = "accepted" if attempt() else "refused"
        except (Exception, Hang) as error:
            outcome, place = "failed", _place_of(error)
            cause = f"{type(error).__name__} at {place}: {str(error)[:200]!a}"
            kind = cause if isinstance(error, WrongAnswer) else f"{type(error).__name__} {place}"
            self.failures.setdefault(kind, Failure(part, cause, given))
        self.counts.setdefault(part, Counter())[outcome] += 1
        self.slowest[part] = max(self.slowest.get(part, (0, "")), (time.process_time() - started, given))
        return outcome


def _hang(*_: object) -> NoReturn:
    raise Hang("it ran out of time")


@contextmanager
def _time_cap(seconds: float) -> Iterator[None]:
    """On processor time, which a busy machine does not stretch."""
    before = signal.signal(signal.SIGPROF, _hang)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)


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
