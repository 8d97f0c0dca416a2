"""Times things against each other in one run, so that the figures are ratios and not this machine's speed.

A module in benchmarks/ offers `run(bench)`. Django is set up on the server's own database, so it can
make its data through the models:

    def run(bench: Bench) -> None:
        browser = bench.browser(bench.member())
        bench.against_ping("Home page", lambda: browser.get("/"), at_most=10)
"""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from django.conf import settings
from django.test import Client

from hulldown.core.models import Member
from tests.support.server import Browser, Server

Work = Callable[[], object]
_PINGS_TO_WARM_UP, _IN_A_RUN = 20, 5


def session_for(member: Member) -> str:
    client = Client()
    client.force_login(member)
    return client.cookies[settings.SESSION_COOKIE_NAME].value


def _time_of(work: Work) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def medians(*works: Work, rounds: int) -> list[float]:
    """Each work's median time in seconds. They take turns, so that a slow moment hits them alike."""
    warm_up = max(1, rounds // 10)
    times = [[_time_of(work) for work in works] for _ in range(warm_up + rounds)]
    return [statistics.median(each) for each in zip(*times[warm_up:], strict=True)]


@dataclass
class Bench:
    server: Server
    missed: list[str] = field(default_factory=list)

    def member(self, name: str = "benchmark") -> Member:
        return Member.objects.filter(username=name).first() or Member.objects.create_user(name)

    def browser(self, member: Member | None = None) -> Browser:
        return Browser(self.server.port, session_for(member) if member else "")

    @cached_property
    def _pinger(self) -> Browser:
        return self.browser()

    def ping(self) -> float:
        """The time of one /ping. The first few after other work take up to three times as long."""
        for _ in range(_PINGS_TO_WARM_UP):
            self._pinger.get("/ping")
        return _time_of(lambda: self._pinger.get("/ping"))

    def against_ping(self, label: str, work: Work, *, at_most: float, rounds: int = 200) -> None:
        """Both come in short runs, so that each is warm and a slow moment hits them alike."""
        times, pings, warm_up = [], [], max(1, rounds // 10)
        for number in range(warm_up + rounds):
            times.append(_time_of(work))
            if number % _IN_A_RUN == 0:
                pings += [self.ping(), self.ping()]
        taken, floor = statistics.median(times[warm_up:]), statistics.median(pings)
        self.report(f"{label} ÷ /ping", taken, floor, at_most=at_most)

    def compare(
        self,
        label: str,
        work: Work,
        baseline: Work,
        *,
        at_most: float | None = None,
        at_least: float | None = None,
        rounds: int = 100,
    ) -> None:
        """Reports work's time divided by the baseline's."""
        self.report(label, *medians(work, baseline, rounds=rounds), at_most=at_most, at_least=at_least)

    def report(
        self,
        label: str,
        taken: float,
        baseline: float,
        *,
        at_most: float | None = None,
        at_least: float | None = None,
        in_bytes: bool = False,
    ) -> None:
        ratio = taken / baseline
        met = (at_most is None or ratio <= at_most) and (at_least is None or ratio >= at_least)
        target = f"≤ {at_most:g}" if at_most is not None else f"≥ {at_least:g}"
        times = f"{taken * 1000:,.2f} ms ÷ {baseline * 1000:,.2f} ms"
        if in_bytes:
            times = f"{taken:,.0f} bytes ÷ {baseline:,.0f} bytes"
        print(f"{'met   ' if met else 'MISSED'} {ratio:8.2f} {target:>6}  {label} ({times})", flush=True)
        if not met:
            self.missed.append(label)
