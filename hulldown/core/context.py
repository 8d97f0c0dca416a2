from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from hulldown.core.models import Club


def club_of(request: HttpRequest) -> Club:
    """The club's settings, read at most once a request."""
    if "hulldown.club" not in request.META:
        request.META["hulldown.club"] = Club.current()
    found: Club = request.META["hulldown.club"]
    return found


def club(request: HttpRequest) -> dict[str, object]:
    return {"club": SimpleLazyObject(lambda: club_of(request))}
