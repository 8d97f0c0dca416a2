"""python -m trials.bad_input [--seconds N] [--seed S] [--only PART]"""

import argparse
import faulthandler
import logging
import os
import resource
import sys
import tempfile
from contextlib import suppress

import django
from django.conf import settings

MEMORY_BYTES = 2 * 2**30
# A hang that uses no processor time, or that no signal reaches, ends the trial with a traceback.
_GRACE_SECONDS = 300


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m trials.bad_input", description="Try bad input.")
    parser.add_argument("--seconds", type=float, default=60, help="How long to spend on damaged inputs.")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--only",
        default="",
        help='How a part\'s name starts: "battle", "growth", "routes", "routes/library/".',
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="hulldown-trial-") as folder:
        os.environ.pop("HULLDOWN_URL", None)
        os.environ |= {"HULLDOWN_DATA": folder, "DJANGO_SETTINGS_MODULE": "hulldown.settings"}
        os.environ["OPENBLAS_NUM_THREADS"] = "1"
        # Jobs run inside their request, and so under its caps.
        settings.TASKS["default"]["BACKEND"] = "django_tasks.backends.immediate.ImmediateBackend"
        django.setup()
        logging.disable()
        # Otherwise hashing passwords would take most of the time.
        settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
        settings.VISITOR_SECONDS_A_MINUTE = float("inf")
        with suppress(ValueError):  # macOS has no such cap.
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
        faulthandler.dump_traceback_later(options.seconds + _GRACE_SECONDS, exit=True)
        from trials.bad_input.run import run

        return run(options.seconds, options.seed, options.only)


if __name__ == "__main__":
    sys.exit(main())
