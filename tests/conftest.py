import gc
import os
import shutil
from pathlib import Path
from random import Random
from types import SimpleNamespace

import pytest
from django.conf import settings as django_settings
from django.core.servers.basehttp import WSGIRequestHandler
from django.test import Client
from hypothesis import HealthCheck, settings
from playwright.sync_api import expect, sync_playwright

from tests.support.chromium import find_chromium, launch_chromium
from tests.support.roles import Cast
from tests.support.webkit import running_webkit

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
expect.set_options(timeout=15_000)
# Otherwise the live server holds a short reply back for 40 ms.
WSGIRequestHandler.disable_nagle_algorithm = True
# At Python's default of 700, a tenth of the time goes on looking for garbage.
gc.set_threshold(50_000)

PASSWORD = "tracks and turrets"
AXE = Path(__file__).parent / "vendor" / "axe-core" / "axe.min.js"
NO_CHROMIUM = "Chromium was not found. Install it, or set CHROMIUM to its path"
NO_WEBKIT = "WebKit was not found. Install webkit2gtk-driver and xvfb"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"browser", "webkit"} & set(item.fixturenames):
            item.add_marker("browser")
        elif item.get_closest_marker("django_db") or {"db", "transactional_db"} & set(item.fixturenames):
            item.add_marker("database")


def pytest_terminal_summary(terminalreporter):
    skipped = [str(report.longrepr) for report in terminalreporter.stats.get("skipped", [])]
    for cause in (NO_CHROMIUM, NO_WEBKIT):
        if count := sum(cause in report for report in skipped):
            terminalreporter.write_line(f"Skipped {count} browser tests: {cause}.", yellow=True)


@pytest.fixture(autouse=True)
def _same_dice_on_every_run(request, monkeypatch):
    """A test's battles and units get the same seeds each time it runs, and no two get the same."""
    random = Random(request.node.nodeid)
    seeded = SimpleNamespace(token_hex=lambda size: random.randbytes(size).hex())
    monkeypatch.setattr("combat.models.battles.secrets", seeded)


@pytest.fixture
def member(django_user_model):
    return django_user_model.objects.create_user("member", PASSWORD)


@pytest.fixture
def other_member(django_user_model):
    return django_user_model.objects.create_user("other member", PASSWORD)


@pytest.fixture
def admin(django_user_model):
    return django_user_model.objects.create_user("admin", PASSWORD, is_admin=True)


@pytest.fixture
def cast(db):
    return Cast()


@pytest.fixture(scope="session")
def browser():
    if find_chromium() is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(NO_CHROMIUM)
    with sync_playwright() as playwright:
        chromium = launch_chromium(playwright)
        yield chromium
        chromium.close()


@pytest.fixture
def new_page(browser, live_server, transactional_db, settings):
    """Opens a page in a browser of its own. A script error or a blocked resource fails the test."""
    contexts, errors = [], []
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, "club.test"]

    def note(message):
        # Chromium and htmx also log every refused request, which tests make on purpose.
        expected = ("Failed to load resource", "Response Status Error", "htmx:")
        if message.type == "error" and not message.text.startswith(expected):
            errors.append(message.text)

    def open_page(width=1280, height=None, insecure=False, **options):
        url = live_server.url.replace("localhost", "club.test") if insecure else live_server.url
        viewport = {"width": width, "height": height or (844 if width < 600 else 900)}
        contexts.append(browser.new_context(base_url=url, viewport=viewport, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(20_000)
        page.on("console", note)
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("response", lambda reply: reply.status == 500 and errors.append(f"500 from {reply.url}"))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def webkit(live_server, transactional_db, tmp_path):
    """The engine of an iPhone's browser."""
    if not (shutil.which("WebKitWebDriver") and shutil.which("Xvfb")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(NO_WEBKIT)
    with running_webkit(live_server.url, tmp_path) as tab:
        yield tab


@pytest.fixture
def sign_in():
    def sign_in(page, member):
        client = Client()
        client.force_login(member)
        name = django_settings.SESSION_COOKIE_NAME
        cookie = {"name": name, "value": client.cookies[name].value, "path": "/"}
        page.context.add_cookies([cookie | {"domain": domain} for domain in ("localhost", "club.test")])

    return sign_in


@pytest.fixture
def assert_accessible():
    def check(page):
        if not page.evaluate("'axe' in window"):
            page.evaluate(AXE.read_text(encoding="utf-8"))
        # A button that is still fading in has too little contrast. A delayed fade dims what is out of date.
        page.evaluate(
            """document.getAnimations()
                .filter(each => each instanceof CSSTransition && !each.effect.getTiming().delay)
                .forEach(each => each.finish())"""
        )
        # The rule about regions is slow, and never serious.
        options = {"resultTypes": ["violations"], "selectors": False, "rules": {"region": {"enabled": False}}}
        violations = page.evaluate("options => axe.run(options).then(found => found.violations)", options)
        serious = [
            f"{violation['id']}: {node['html'][:160]} {node['failureSummary']}"
            for violation in violations
            if violation["impact"] in ("serious", "critical")
            for node in violation["nodes"][:3]
        ]
        assert serious == [], f"{page.url}\n" + "\n".join(serious)

    return check
