"""Reads a parcel, and writes its outcome by the deadline."""

import os
import sys
import threading
from functools import partial

import msgspec

from hulldown.alerts.courier.parcels import Attempt, Letter, Parcel


def main() -> None:
    parcel = msgspec.json.decode(sys.stdin.buffer.read(), type=Parcel)
    # Each library is loaded only by the process that sends with it.
    if isinstance(parcel.content, Letter):
        from hulldown.alerts.courier import mail

        send = partial(mail.send, parcel.content)
    else:
        from hulldown.alerts.courier import channel

        send = partial(channel.send, parcel.content)
    attempt = Attempt()
    report, sys.stdout = sys.stdout.buffer, sys.stderr
    # A socket's own time-out never ends a reply that comes a byte at a time.
    sending = threading.Thread(target=send, args=[parcel.seconds, attempt], daemon=True)
    sending.start()
    sending.join(parcel.seconds)
    report.write(msgspec.json.encode(attempt.outcome))
    report.flush()
    os._exit(0)


if __name__ == "__main__":
    main()
