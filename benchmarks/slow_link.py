"""The designer and a battle in a real browser on a slow link: the bytes moved, and how long people wait."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from random import Random
from typing import Any, TypeVar

from django.db import connection
from playwright.sync_api import Browser, sync_playwright

from afvdesign.rules.design.examples import example
from afvdesign.sharing.menu import address_of
from benchmarks.harness import Bench
from benchmarks.rule_set import ruled
from combat.battles.seats import seats_of
from combat.battles.storage import store
from combat.battles.storage.positions import position_of
from combat.engine.commands import EndPhase
from combat.engine.model.basics import SIDES
from combat.engine.model.forces import Forces, sheet_from_design
from combat.engine.model.setup import Setup
from combat.models.battles import Battle
from combat.rules.terrain import generate_map
from tests.support.chromium import launch_chromium

T = TypeVar("T")

FEW, MANY = 25, 250
KB = 1000
LINK = {"offline": False, "latency": 400, "downloadThroughput": 50_000, "uploadThroughput": 50_000}
IDLE_SECONDS = 50
# Two of a hidden tab's pauses.
HIDDEN_SECONDS = 250
# A headless browser never hides a page, so the page is told that it has.
_HIDE = """Object.defineProperties(document, {hidden: {value: true}, visibilityState: {value: "hidden"}});
document.dispatchEvent(new Event("visibilitychange"))"""
_SETTLED = "#battle:not([aria-busy], :has(.htmx-request, [inert], [data-state=waiting]))"


def _armies(each_side: int) -> Setup:
    """Lines of tanks that face each other across a generated table, under hidden movement."""
    chance, forces, tank = Random(each_side), Forces(), sheet_from_design(example("m1-abrams"))
    table = generate_map(0)
    for side, towards_home in zip(SIDES, (1, -1), strict=True):
        for number in range(each_side):
            if number % 5 == 0:
                platoon = forces.formation(side, f"Platoon {number // 5 + 1}")
            east = table.width / 2 + (number % 25 - 12) * 4 + chance.uniform(-1, 1)
            south = table.height / 2 + towards_home * (10 + number // 25 * 3)
            forces.unit(platoon, tank, f"{side.upper()} {number + 1}", position=(round(east, 2), south))
    return ruled(forces.setup("Benchmark", map=table.to_json(), hidden=True))


def _stored(work: Callable[[], T]) -> T:
    """Playwright runs an event loop in this thread, where Django will not use the database."""

    def then_close() -> T:
        try:
            return work()
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool:
        return pool.submit(then_close).result()


class Phone:
    """A page with an empty cache, which counts what crosses its link, headers included."""

    def __init__(self, browser: Browser, address: str) -> None:
        self.page = browser.new_context(viewport={"width": 390, "height": 844}).new_page()
        self.page.set_default_timeout(120_000)
        self.paths: dict[str, str] = {}
        self.sent, self.since = 0, time.perf_counter()
        self.received: list[tuple[str, int]] = []
        link = self.page.context.new_cdp_session(self.page)
        link.on(
            "Network.requestWillBeSent",
            lambda event: self.paths.update({event["requestId"]: event["request"]["url"]}),
        )
        link.on("Network.requestWillBeSentExtraInfo", self._note_request)
        link.on("Network.loadingFinished", self._note_reply)
        link.send("Network.enable")
        link.send("Network.emulateNetworkConditions", LINK)
        self.page.goto(address)

    def _note_request(self, event: dict[str, Any]) -> None:
        line = len(self.paths.get(event["requestId"], ""))
        self.sent += line + sum(len(name) + len(value) + 4 for name, value in event["headers"].items())

    def _note_reply(self, event: dict[str, Any]) -> None:
        self.received.append((self.paths[event["requestId"]], event["encodedDataLength"]))

    @property
    def bytes_received(self) -> int:
        return sum(size for _, size in self.received)

    @property
    def static_bytes(self) -> int:
        return sum(size for path, size in self.received if "/static/" in path)

    def start_counting(self) -> None:
        self.sent, self.received, self.since = 0, [], time.perf_counter()

    def bytes_an_hour(self, seconds: float) -> float:
        """Both ways, once the count has run for at least that long."""
        self.page.wait_for_timeout(max(0, self.since + seconds - time.perf_counter()) * 1000)
        return (self.sent + self.bytes_received) * 3600 / (time.perf_counter() - self.since)

    def latest(self, route: str) -> int:
        self.page.wait_for_timeout(100)
        return next(size for path, size in reversed(self.received) if f"/{route}/" in path)

    def touch(self, selector: str) -> None:
        self.page.locator(selector).first.dispatch_event("click")
        self.page.wait_for_selector(_SETTLED)

    @contextmanager
    def catching_up(self) -> Iterator[None]:
        version = self.page.get_attribute("#phase-bar", "data-version")
        yield
        self.page.wait_for_selector(f'#phase-bar:not([data-version="{version}"])')


def _at_blues_fire(bench: Bench, each_side: int) -> dict[str, str]:
    battle: Battle = store.start_battle(bench.member(), _armies(each_side))
    while position_of(battle).state.phase != "b_fire":
        store.play(battle, EndPhase(), by="referee", version=battle.version_referee)
    site = f"http://127.0.0.1:{bench.server.port}"
    return {role: site + seat.get_absolute_url() for role, seat in seats_of(battle).items()}


def _limit(bench: Bench, label: str, size: float, most: float) -> None:
    bench.report(f"{label} ÷ {most / KB:,.0f} KB", size, most, at_most=1, in_bytes=True)


def _load_again(bench: Bench, what: str, phone: Phone) -> None:
    first, address = phone.static_bytes, phone.page.url
    phone.page.goto("about:blank")
    phone.start_counting()
    phone.page.goto(address)
    phone.page.wait_for_timeout(2000)
    bench.report(
        f"Static files of {what}, a repeat load ÷ the first",
        phone.static_bytes,
        first,
        at_most=0,
        in_bytes=True,
    )


def _design(bench: Bench, browser: Browser) -> None:
    for what, path in (("the designer", "/design/"), ("a design's link", address_of(example("m1-abrams")))):
        phone = Phone(browser, f"http://127.0.0.1:{bench.server.port}{path}")
        # With the panel that the page asks for once it has loaded.
        phone.page.wait_for_selector(".rival-slot > *", state="attached")
        phone.page.wait_for_load_state("networkidle")
        _limit(bench, f"First load of {what}", phone.bytes_received, 130 * KB)
        _load_again(bench, what, phone)
        phone.page.context.close()


def _fight(bench: Bench, browser: Browser, each_side: int) -> tuple[int, int]:
    """Returns the most bytes that one unit's order sent to its giver, and to the other side."""
    addresses, size = _stored(lambda: _at_blues_fire(bench, each_side)), f"{each_side} a side"
    blue, red = Phone(browser, addresses["b"]), Phone(browser, addresses["a"])
    _limit(bench, f"First load of a battle, {size}", blue.bytes_received, 130 * KB)
    given, watched, waits, delays = [], [], [], []
    for _ in range(3):
        start = time.perf_counter()
        blue.touch(".unit.is-ready")
        waits.append(time.perf_counter() - start)
        blue.touch(".as-grid .btn")
        with red.catching_up():
            start = time.perf_counter()
            blue.touch("#main-button")
            waits.append(time.perf_counter() - start)
        delays.append(time.perf_counter() - start)
        given.append(blue.latest("order"))
        watched.append(red.latest("panel"))
    bench.report(f"Longest wait after a tap, {size} ÷ 2 s", max(waits), 2, at_most=1)
    # From the other's tap, so it includes that order's own way to the server.
    bench.report(f"Another's order shows, {size} ÷ 2 s", sorted(delays)[1], 2, at_most=1)
    if each_side == FEW:
        red.start_counting()
        _limit(bench, "An idle hour, headers included", red.bytes_an_hour(IDLE_SECONDS), 1000 * KB)
        _load_again(bench, "a battle", blue)
    for phone in (blue, red):
        phone.page.context.close()
    return max(given), max(watched)


def run(bench: Bench) -> None:
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        hidden = Phone(browser, _stored(lambda: _at_blues_fire(bench, FEW))["a"])
        hidden.page.wait_for_timeout(2000)
        hidden.page.evaluate(_HIDE)
        hidden.start_counting()
        _design(bench, browser)
        few, many = _fight(bench, browser, FEW), _fight(bench, browser, MANY)
        _limit(bench, "A hidden tab's hour, headers included", hidden.bytes_an_hour(HIDDEN_SECONDS), 100 * KB)
        browser.close()
    for whom, small, large in zip(("its giver", "a watcher"), few, many, strict=True):
        _limit(bench, f"One unit's order to {whom}, {FEW} a side", small, 6 * KB)
        bench.report(
            f"One unit's order to {whom}, {MANY} a side ÷ {FEW}", large, small, at_most=2, in_bytes=True
        )
