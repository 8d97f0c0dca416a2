from contextlib import suppress

from django.contrib.auth import SESSION_KEY
from django.db import Error as DatabaseFailure
from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from hulldown.core.models import Club, Member

SUSPENDED = "Your membership is suspended. Your work is kept, and an admin can let you back in."


def club_of(request: HttpRequest) -> Club:
    """The club's settings, read at most once a request."""
    if "hulldown.club" not in request.META:
        request.META["hulldown.club"] = Club.current()
    found: Club = request.META["hulldown.club"]
    return found


def is_surely_a_visitor(request: HttpRequest) -> bool:
    """For what must work without the database, when nobody can be told from a member."""
    with suppress(DatabaseFailure):
        return not request.user.is_authenticated
    return False


def is_suspended(request: HttpRequest) -> bool:
    """Django treats a suspended member's browser as a visitor's, but its session still names them."""
    if request.user.is_authenticated or SESSION_KEY not in request.session:
        return False
    return Member.objects.filter(pk=request.session[SESSION_KEY], is_active=False).exists()


def club(request: HttpRequest) -> dict[str, object]:
    return {
        "club": SimpleLazyObject(lambda: club_of(request)),
        "suspension": SimpleLazyObject(lambda: SUSPENDED if is_suspended(request) else ""),
    }
