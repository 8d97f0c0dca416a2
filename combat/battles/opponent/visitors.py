"""Battles that belong to no member: whose they are, how many there may be, and how long they last."""

from datetime import timedelta

from django.db.models import F, Min, QuerySet
from django.http import HttpRequest
from django.middleware.csrf import get_token
from django.utils import timezone
from django.utils.crypto import salted_hmac

from combat.engine.model.basics import SIDES
from combat.models.battles import Battle, Seat, new_secret
from hulldown.core.models import Member

KEPT = timedelta(days=7)
MOST_IN_PLAY_FOR_A_BROWSER = 5
# A club's phones share one address.
MOST_FOR_AN_ADDRESS = 100
MOST_IN_ALL = 1000
_SESSION_KEY = "visitor"


class TooMany(Exception):
    def __init__(self, advice: str, seconds: int) -> None:
        super().__init__(advice)
        self.seconds = seconds


def _unowned() -> QuerySet[Battle]:
    return Battle.objects.filter(referee=None, from_challenge=False)


def _digest(text: str) -> str:
    return salted_hmac(_SESSION_KEY, text).hexdigest()[:32]


def mark_of(request: HttpRequest) -> str:
    """It comes from a cookie that the browser has already, so a request that is sent twice gets one mark."""
    get_token(request)
    return str(request.session.setdefault(_SESSION_KEY, _digest(request.META["CSRF_COOKIE"])))


def known_mark(request: HttpRequest) -> str:
    """Empty for a browser that has none, which is not given one."""
    return str(request.session.get(_SESSION_KEY, ""))


def address_of(request: HttpRequest) -> str:
    return _digest(request.META.get("REMOTE_ADDR", ""))


def check_room(mark: str, address: str) -> None:
    """Raises TooMany, with the time until the first of the battles in the way expires."""
    own = _unowned().filter(visitor=mark, stage=Battle.Stage.PLAYING) if mark else _unowned().none()
    limits = (
        (
            own,
            MOST_IN_PLAY_FOR_A_BROWSER,
            "You have {} battles in play. Finish or concede one from the home page, or sign in.",
        ),
        (
            _unowned().filter(started_from=address),
            MOST_FOR_AN_ADDRESS,
            "Visitors at your address have {} battles. Sign in, or try again when some have expired.",
        ),
        (_unowned(), MOST_IN_ALL, "The club keeps {} battles for visitors. Sign in, or try again later."),
    )
    for battles, most, advice in limits:
        if battles.count() >= most:
            expires = battles.aggregate(oldest=Min("updated"))["oldest"] + KEPT
            raise TooMany(
                advice.format(f"{most:,}"), max(int((expires - timezone.now()).total_seconds()), 60)
            )


def seats_of(request: HttpRequest) -> list[Seat]:
    """This browser's, those in play first."""
    if not (mark := request.session.get(_SESSION_KEY)):
        return []
    seats = Seat.objects.filter(battle__visitor=mark, role=F("battle__referee_plays"))
    return list(seats.select_related("battle").order_by("-battle__stage", "-battle__updated")[:8])


def keep_for(member: Member, request: HttpRequest) -> int:
    """The browser's battles become the member's. Returns how many there were."""
    mark = request.session.pop(_SESSION_KEY, None)
    battles = _unowned().filter(visitor=mark) if mark else _unowned().none()
    for side in SIDES:
        battles.filter(referee_plays=side, kept_private=False).update(**{f"player_{side}": member})
    # The new stamp makes any order that is on its way look at the battle again.
    return battles.update(referee=member, visitor="", started_from="", stamp=new_secret())


def clear_expired() -> None:
    expired = _unowned().filter(updated__lt=timezone.now() - KEPT)
    # One at a time, so that no order waits long.
    for pk in list(expired.values_list("pk", flat=True)):
        expired.filter(pk=pk).delete()
