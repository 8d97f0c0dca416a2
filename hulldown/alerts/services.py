"""Which ways of sending are switched on, and what is kept of their alerts."""

from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from hulldown.alerts.addresses import UNUSED_KEPT
from hulldown.alerts.models import Alert, Occasion, Service, Way

ALERTS_KEPT = timedelta(days=30)
_UNSENT = (Alert.State.WAITING, Alert.State.SENDING)


def set_up_by_the_host() -> list[Way]:
    settings_of = {Way.MAIL: settings.MAIL_SERVER, Way.CHANNEL: settings.NOTIFY_URL}
    return [way for way, setting in settings_of.items() if setting]


@transaction.atomic
def follow_the_settings(site: str) -> None:
    """At each start. The host may have mended what was wrong, so nothing rests any longer."""
    ways = set_up_by_the_host()
    _switch_off([way for way in Way if way not in ways])
    for way in ways:
        Service.objects.update_or_create(way=way, defaults={"site": site, "rests_until": timezone.now()})


def forget_the_unsent() -> None:
    """After a restore, as they may have been sent since the backup. The next start switches on afresh."""
    _switch_off(list(Way))


def _switch_off(ways: list[Way]) -> None:
    Service.objects.filter(way__in=ways).delete()
    Alert.objects.filter(way__in=ways, state__in=_UNSENT).update(state=Alert.State.DROPPED, text="")


def clear_expired() -> None:
    now = timezone.now()
    Alert.objects.filter(made__lt=now - ALERTS_KEPT).delete()
    Alert.objects.filter(made__lt=now - UNUSED_KEPT, occasion=Occasion.CONFIRM).delete()


@dataclass(frozen=True)
class Health:
    """For admins. It says nothing of who was told what."""

    name: str
    service: Service | None
    waiting: int
    lost_this_week: int


def health() -> list[Health]:
    services = Service.objects.in_bulk()
    recent = Alert.objects.filter(made__gt=timezone.now() - timedelta(weeks=1))
    return [
        Health(
            way.label,
            services.get(way),
            waiting=recent.filter(way=way, state__in=_UNSENT).count(),
            lost_this_week=recent.filter(way=way, state=Alert.State.FAILED).count(),
        )
        for way in Way
    ]
