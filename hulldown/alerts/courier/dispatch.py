import subprocess
import sys
from pathlib import Path

import msgspec
from django.conf import settings

import hulldown
from hulldown.alerts.courier.parcels import UNANSWERED, Fate, Letter, Outcome, Parcel, Post

SECONDS_TO_START = 30
_NO_COURIER = "The server could not run its sender. It may be short of memory, or need installing again."


def deliver(content: Letter | Post) -> Outcome:
    try:
        ended = subprocess.run(
            [sys.executable, "-m", "hulldown.alerts.courier"],
            input=msgspec.json.encode(Parcel(content, settings.ALERT_SECONDS)),
            stdout=subprocess.PIPE,
            # What the libraries log may hold the host's secrets.
            stderr=subprocess.DEVNULL,
            # A checkout is not installed.
            cwd=Path(hulldown.__file__).parents[1],
            timeout=settings.ALERT_SECONDS + SECONDS_TO_START,
        )
        return msgspec.json.decode(ended.stdout, type=Outcome)
    except subprocess.TimeoutExpired:
        return UNANSWERED
    except OSError:
        return Outcome(Fate.SERVICE_FAILED, _NO_COURIER)
    except msgspec.DecodeError:
        return Outcome(Fate.UNKNOWN, _NO_COURIER)
