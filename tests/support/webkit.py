"""Drives WebKitGTK. Playwright can drive only a WebKit of its own, which it would have to download."""

import os
import subprocess
from contextlib import ExitStack, contextmanager
from shutil import which

from django.conf import settings
from django.test import Client
from selenium import webdriver
from selenium.common import WebDriverException
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait
from selenium.webdriver.webkitgtk.service import Service

_PATIENCE_SECONDS = 30


class Tab:
    def __init__(self, driver, site):
        self.driver, self.site = driver, site

    def until(self, found):
        waiting = WebDriverWait(self.driver, _PATIENCE_SECONDS, 0.05, ignored_exceptions=[WebDriverException])
        return waiting.until(lambda _: found())

    def goto(self, path):
        self.driver.get(self.site + path)

    def sign_in(self, member):
        client = Client()
        client.force_login(member)
        self.goto("/rulings/")
        name = settings.SESSION_COOKIE_NAME
        self.driver.add_cookie({"name": name, "value": client.cookies[name].value, "path": "/"})

    def find(self, selector, words=""):
        def first():
            found = self.driver.find_elements(By.CSS_SELECTOR, selector)
            return next((each for each in found if words in each.get_property("textContent")), None)

        element = self.until(first)
        self.driver.execute_script(
            "arguments[0].scrollIntoView({block: 'center', behavior: 'instant'})", element
        )
        return element

    def tap(self, selector, words=""):
        self.until(lambda: self.find(selector, words).click() is None)

    def drag(self, selector, right, down):
        """By its place in the window, as the driver will not take hold of a part of a drawing."""
        box = self.driver.execute_script("return arguments[0].getBoundingClientRect()", self.find(selector))
        x, y = round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2)
        actions = ActionBuilder(self.driver)
        pointer = actions.pointer_action.move_to_location(x, y).pointer_down()
        pointer.move_to_location(x + right // 2, y + down // 2).move_to_location(x + right, y + down)
        pointer.pointer_up()
        actions.perform()

    def fill(self, name, text):
        field = self.find(f'[name="{name}"]')
        self.driver.execute_script("arguments[0].focus(); arguments[0].select()", field)
        field.send_keys(text)

    def value(self, name):
        return self.find(f'[name="{name}"]').get_property("value")

    def shows(self, words, selector="main"):
        self.find(selector, words)

    def settle(self):
        self.until(
            lambda: not self.driver.find_elements(By.CSS_SELECTOR, "[data-state=waiting], .htmx-request")
        )

    def leave_and_come_back(self):
        """WebKit resets forms a moment after the page is shown again, so this waits for that moment."""
        self.settle()
        self.tap('.site-footer a[href="/rulings/"]')
        self.until(lambda: self.driver.current_url.endswith("/rulings/"))
        self.driver.back()
        self.until(lambda: not self.driver.current_url.endswith("/rulings/"))
        self.driver.execute_async_script("setTimeout(arguments[0], 300)")


@contextmanager
def running_webkit(site, home):
    with ExitStack() as stack:
        quiet = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
        screen = subprocess.Popen(["Xvfb", "-displayfd", "1", "-screen", "0", "1280x1000x24"], **quiet)
        stack.enter_context(screen)
        stack.callback(screen.terminate)
        environment = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()} | {
            "DISPLAY": f":{screen.stdout.readline().strip()}",
            "HOME": str(home),
            "NO_AT_BRIDGE": "1",
            "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
        }
        driver = webdriver.WebKitGTK(service=Service(which("WebKitWebDriver"), env=environment))
        stack.callback(driver.quit)
        driver.set_window_size(1200, 950)
        yield Tab(driver, site)
