"""The Chromium that is installed on this machine, for tests and benchmarks."""

import os
import shutil

from playwright.sync_api import Browser, Playwright

# Only this machine resolves. By the name club.test it is an insecure origin, as it is to a phone.
_HOSTS = "MAP club.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"
# The shell is the same engine without the browser's own windows, which cost more than most pages do.
_NAMES = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]


def find_chromium() -> str | None:
    names = [os.environ["CHROMIUM"]] if "CHROMIUM" in os.environ else _NAMES
    return next(filter(None, map(shutil.which, names)), None)


def launch_chromium(playwright: Playwright) -> Browser:
    arguments = ["--disable-gpu", "--disable-quic", "--no-proxy-server", f"--host-resolver-rules={_HOSTS}"]
    return playwright.chromium.launch(executable_path=find_chromium(), args=arguments)
