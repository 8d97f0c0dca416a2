"""Sends the alerts that are due. Each way has a queue and a worker to itself, named after it."""

import logging
from datetime import timedelta

from django.conf import settings
from django.db import Error as DatabaseFailure
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string
from django_tasks import task
from django_tasks_db.models import DBTaskResult

from hulldown.alerts import wording
from hulldown.alerts.courier import dispatch
from hulldown.alerts.courier.parcels import Fate, Letter, Outcome, Post
from hulldown.alerts.models import Alert, Occasion, Service, Way
from hulldown.alerts.telling import FRESH_FOR, contact_of, wants

# Telegram, the strictest, takes 20 messages a minute in a group.
PAUSES = {Way.MAIL: timedelta(0), Way.CHANNEL: timedelta(seconds=3)}
FIRST_WAIT, LONGEST_WAIT = timedelta(seconds=30), timedelta(minutes=15)
LONGEST_WAIT_ASKED_FOR = timedelta(hours=1)
_CUT_OFF = Outcome(Fate.UNKNOWN, "The server stopped while sending. That alert may not have arrived.")
_ENDINGS = {Fate.SENT: Alert.State.SENT, Fate.REFUSED: Alert.State.FAILED, Fate.UNKNOWN: Alert.State.FAILED}

logger = logging.getLogger(__name__)


def queue_the_due() -> None:
    """Waits are kept with the alerts, so a way has at most one task waiting, and a restart loses none."""
    for way in Service.objects.filter(rests_until__lte=timezone.now()).values_list("way", flat=True):
        if _due(way).exists() and not DBTaskResult.objects.ready().filter(queue_name=way).exists():
            send_the_due.using(queue_name=way).enqueue(way)


def _due(way: str) -> QuerySet[Alert]:
    unsent = Alert.objects.filter(way=way, state__in=[Alert.State.WAITING, Alert.State.SENDING])
    return unsent.filter(due__lte=timezone.now()).select_related("member").order_by("due", "pk")


@task(queue_name=Way.MAIL.value)
def send_the_due(way: str) -> None:
    awake = Service.objects.filter(way=way)
    while (alert := _due(way).first()) and (service := awake.filter(rests_until__lte=timezone.now()).first()):
        unchanged = Alert.objects.filter(pk=alert.pk, state=alert.state, tries=alert.tries)
        if alert.state == Alert.State.SENDING:
            _record(alert, service, _CUT_OFF)
        elif not _is_still_wanted(alert):
            unchanged.update(state=Alert.State.DROPPED, text="")
        elif alert.made < timezone.now() - FRESH_FOR:
            unchanged.update(state=Alert.State.FAILED, text="")
        else:
            content = _content(alert, service.site)
            if _claim(unchanged, service):
                alert.tries += 1
                _record(alert, service, dispatch.deliver(content))


def _is_still_wanted(alert: Alert) -> bool:
    if not alert.member.is_active:
        return False
    contact = contact_of(alert.member)
    if alert.occasion == Occasion.CONFIRM:
        return bool(alert.address) and contact.unconfirmed == alert.address
    if not wants(contact, alert.way, alert.made):
        return False
    if not alert.only_while:
        return True
    name, *arguments = alert.only_while
    try:
        return bool(import_string(name)(*arguments))
    except DatabaseFailure:
        raise
    except Exception:
        # Perhaps it was noted by an earlier release. It must not hold up those behind it.
        logger.exception("An alert was dropped, as %s could not be asked about it", name)
        return False


def _content(alert: Alert, site: str) -> Letter | Post:
    if alert.way == Way.CHANNEL:
        return Post(settings.NOTIFY_URL, wording.for_the_channel(alert, site))
    assert settings.MAIL_SERVER
    to = alert.address or contact_of(alert.member).address
    return Letter(settings.MAIL_SERVER, to, wording.subject(alert), wording.letter(alert, site))


@transaction.atomic
def _claim(unchanged: QuerySet[Alert], service: Service) -> bool:
    """Stored before anything is sent, so that no other worker sends it too, now or after a crash."""
    given_up = timezone.now() + timedelta(seconds=settings.ALERT_SECONDS + 2 * dispatch.SECONDS_TO_START)
    if not unchanged.update(state=Alert.State.SENDING, tries=F("tries") + 1, due=given_up):
        return False
    if Service.objects.filter(pk=service.pk, rests_until=service.rests_until).update(rests_until=given_up):
        return True
    transaction.set_rollback(True)
    return False


@transaction.atomic
def _record(alert: Alert, service: Service, outcome: Outcome) -> None:
    now = timezone.now()
    this = Alert.objects.filter(pk=alert.pk, state=Alert.State.SENDING)
    if ending := _ENDINGS.get(outcome.fate):
        this.update(state=ending, cause=outcome.cause, text="")
    else:
        this.update(state=Alert.State.WAITING, cause=outcome.cause, due=now + _back_off(alert.tries))
    service.rests_until = now + PAUSES[Way(alert.way)]
    if outcome.fate is Fate.SENT:
        service.last_sent, service.failures_in_a_row = now, 0
    else:
        service.last_failed, service.cause = now, outcome.cause
        logger.warning("An alert was not sent. %s: %s", service, outcome.cause)
    # One bad address holds up nobody else's mail, and a stopped server is no fault of the service.
    if outcome.fate in (Fate.SERVICE_FAILED, Fate.UNKNOWN) and outcome is not _CUT_OFF:
        service.failures_in_a_row += 1
        asked_for = timedelta(seconds=min(max(outcome.wait_seconds, 0), LONGEST_WAIT_ASKED_FOR.seconds))
        service.rests_until = now + max(_back_off(service.failures_in_a_row), asked_for)
    changed = ("rests_until", "last_sent", "last_failed", "cause", "failures_in_a_row")
    Service.objects.filter(pk=service.pk).update(**{name: getattr(service, name) for name in changed})


def _back_off(failures: int) -> timedelta:
    return min(FIRST_WAIT * (1 << min(failures - 1, 10)), LONGEST_WAIT)
