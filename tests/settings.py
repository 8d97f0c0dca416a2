"""The site's settings, in a throwaway data folder."""

import atexit
import os
import shutil
import tempfile

os.environ["HULLDOWN_DATA"] = tempfile.mkdtemp(prefix="hulldown-test-")
atexit.register(shutil.rmtree, os.environ["HULLDOWN_DATA"], ignore_errors=True)
for _name in ("HULLDOWN_URL", "HULLDOWN_MAIL", "HULLDOWN_MAIL_FROM", "HULLDOWN_NOTIFY"):
    os.environ.pop(_name, None)
# Playwright runs an event loop in the test's thread.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"

from hulldown.settings import *  # noqa: E402, F403
from hulldown.settings import DATA_FOLDER, DATABASES, TASKS  # noqa: E402

TASKS["default"]["BACKEND"] = "django_tasks.backends.immediate.ImmediateBackend"
# Jobs run at once here, so only the tests that want the computer's games give them any time.
FAIRNESS_SECONDS = 0.0
# Otherwise every new test client lists and examines all the static files.
WHITENOISE_AUTOREFRESH = True
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
DATABASES["default"]["CONN_MAX_AGE"] = 0
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A real file, so that threads lock it as they do in use.
    DATABASES["default"]["TEST"] = {"NAME": DATA_FOLDER / "test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += ";PRAGMA synchronous=OFF"
