import os
import shutil
import subprocess
import sys
from functools import partial

import pytest

from tests.support.server import ROOT

FIRST_START = "from hulldown.hosting import startup, static_files; static_files.publish(); startup.prepare()"


def club_in(folder):
    return {
        "HULLDOWN_DATA": str(folder),
        "DATABASE_URL": "",
        "DJANGO_ALLOW_ASYNC_UNSAFE": "",
        "DJANGO_SETTINGS_MODULE": "hulldown.settings",
    }


def run_hulldown(*arguments, **environment):
    command = [sys.executable, "-m", "hulldown", *map(str, arguments)]
    environment = {**os.environ, **environment}
    return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True, timeout=180)


@pytest.fixture
def own_club(tmp_path):
    """The environment of a club of its own, on SQLite, that has never been started."""
    return club_in(tmp_path / "data")


@pytest.fixture(scope="session")
def started_folder(tmp_path_factory):
    """A data folder as a first start leaves it, which takes several times as long as a later one."""
    folder = tmp_path_factory.mktemp("started")
    made = run_hulldown("shell", "-c", FIRST_START, **club_in(folder))
    assert made.returncode == 0, made.stderr
    return folder


@pytest.fixture
def started_club(own_club, started_folder):
    shutil.copytree(started_folder, own_club["HULLDOWN_DATA"])
    return own_club


@pytest.fixture
def hulldown(own_club):
    return partial(run_hulldown, **own_club)
