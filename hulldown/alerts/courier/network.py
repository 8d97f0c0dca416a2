"""Why a connection could not be made."""

import socket
import ssl
from collections.abc import Iterator

from hulldown.alerts.courier.parcels import Fate, Outcome

_CAUSES = {
    ssl.SSLCertVerificationError: "Its certificate is not trusted.",
    ssl.SSLError: "No encrypted connection could be made. Check the port and the start of the address.",
    socket.gaierror: "Its name could not be looked up.",
    ConnectionRefusedError: "It refused the connection.",
    TimeoutError: "It did not answer in time.",
}


def unreachable(error: BaseException) -> Outcome:
    found = (cause for kind, cause in _CAUSES.items() if comes_of(error, kind))
    return Outcome(Fate.SERVICE_FAILED, next(found, "It could not be reached."))


def comes_of(error: BaseException, *kinds: type[BaseException]) -> bool:
    return any(isinstance(link, kinds) for link in _chain(error))


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__
