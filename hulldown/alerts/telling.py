"""The one way to tell a member something while they are away."""

from datetime import datetime, timedelta
from functools import partial

from django.db.models import Min
from django.utils import timezone

from hulldown.alerts.models import Alert, Contact, Occasion, Service, Way
from hulldown.core.models import Member

# Older news is not worth sending.
FRESH_FOR = timedelta(days=1)
# A challenge is the one alert that somebody else can cause as often as they like.
CHALLENGES_A_DAY = 10


def tell(
    member: Member,
    occasion: Occasion,
    key: str,
    text: str,
    path: str,
    *,
    since: datetime | None = None,
    earliest: datetime | None = None,
    only_while: "partial[bool] | None" = None,
) -> None:
    """Notes an alert, which a worker sends. A repeat of the member, occasion and key does nothing.

    `text` and `path` go only into the member's own mail. The path must hold no seat's link.
    `since` is when this became news, if that was not just now: what is older than the last restore, or
    than the switching on of alerts, is not sent.
    `earliest` is for news on a clock that a restore winds back: the first moment at which it could have
    been told. It then decides, in place of `since`, what is older than the restore.
    `only_while` is a module's function with positional JSON arguments. It is asked before each try.
    """
    now = timezone.now()
    since = since or now
    services = list(Service.objects.filter(on_since__lte=earliest or since))
    if not services or not member.is_active or since < now - FRESH_FOR:
        return
    if occasion == Occasion.CHALLENGED and len(told_lately(occasion, member=member)) >= CHALLENGES_A_DAY:
        return
    contact = contact_of(member)
    check = only_while and [f"{only_while.func.__module__}.{only_while.func.__name__}", *only_while.args]
    alerts = [
        Alert(member=member, way=s.way, occasion=occasion, key=key, text=text, path=path, only_while=check)
        for s in services
        if wants(contact, s.way, since)
    ]
    Alert.objects.bulk_create(alerts, ignore_conflicts=True)


def oldest_news() -> datetime | None:
    """For whoever goes looking for news: nothing older would be sent. None if nothing is set up."""
    first_on = Service.objects.aggregate(first=Min("on_since"))["first"]
    return max(first_on, timezone.now() - FRESH_FOR) if first_on else None


def told_lately(occasion: Occasion, **narrower: Member) -> set[tuple[int, str]]:
    """Members' ids and keys, to save asking `tell` about each again."""
    lately = Alert.objects.filter(occasion=occasion, made__gte=timezone.now() - FRESH_FOR)
    return set(lately.filter(**narrower).values_list("member", "key"))


def contact_of(member: Member) -> Contact:
    return Contact.objects.filter(member=member).first() or Contact(member=member)


def wants(contact: Contact, way: str, news_of: datetime) -> bool:
    if way == Way.MAIL:
        is_on, since = contact.by_mail and bool(contact.address), contact.mail_since
    else:
        is_on, since = contact.in_channel, contact.channel_since
    return is_on and (since is None or since <= news_of)
