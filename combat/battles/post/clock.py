"""How much of a time limit is left. It runs only while the server does."""

from datetime import datetime, timedelta

from django.utils import timezone

from combat.battles.post import terms
from combat.battles.storage import store, waiting
from combat.engine.model.basics import Side
from combat.models.battles import Battle, Seat
from combat.models.post import Uptime
from hulldown.core.text import counted

TICK = timedelta(minutes=1)
# A longer silence means that the server was off.
_LONGEST_SILENCE = timedelta(minutes=5)
# Nobody could play, or knew when they could again, so nobody runs out just after the server is back.
_LONG_OUTAGE, _LEAST_AFTER_IT = timedelta(days=1), timedelta(hours=12)


def tick() -> bool:
    """Notes that the server is running. True about once a minute."""
    now, latest = timezone.now(), Uptime.objects.order_by("-seen").first()
    if latest and now - latest.seen < TICK:
        return False
    if latest and now - latest.seen < _LONGEST_SILENCE:
        Uptime.objects.filter(pk=latest.pk).update(seen=now)
    else:
        Uptime.objects.create(began=now, seen=now)
    return True


def started(battle: Battle, side: Side) -> datetime | None:
    since = battle.awaited_since(side)
    return max(since, battle.clocks_reset or since) if since and terms.limit_in(battle) else None


def runs_for(battle: Battle, side: Side) -> bool:
    """Not for one who is only asked to allow an undo, or who has no way into the battle."""
    if not started(battle, side) or side not in waiting.holding_up(store.position_of(battle).state):
        return False
    return not Seat.objects.filter(battle_id=battle.pk, role=side, open=False).exists()


def time_left(battle: Battle, side: Side) -> timedelta | None:
    """Below nothing once it has run out. None if play does not wait for this side, or has no limit."""
    reached, now = started(battle, side), timezone.now()
    if reached is None:
        return None
    left = limit_of(battle)
    spans = Uptime.objects.filter(seen__gt=reached - _LONGEST_SILENCE).order_by("began")
    for began, seen in [*spans.values_list("began", "seen"), (now, now)]:
        if began - reached < _LONGEST_SILENCE:
            began = reached
        elif began - reached > _LONG_OUTAGE and left > timedelta():
            left = max(left, _LEAST_AFTER_IT)
        if seen > reached:
            left, reached = left - (seen - began), seen
    return left


def has_run_out(battle: Battle, side: Side) -> bool:
    left = time_left(battle, side)
    return left is not None and left <= timedelta() and runs_for(battle, side)


def limit_of(battle: Battle) -> timedelta:
    limit = terms.limit_in(battle)
    return timedelta(hours=limit.hours if limit else 0)


def when_late(battle: Battle) -> str:
    limit = terms.limit_in(battle)
    return limit.when_late if limit else ""


def notice_of(battle: Battle) -> timedelta:
    """What is left at the reminder."""
    return limit_of(battle) / 4


def in_words(left: timedelta) -> str:
    """Rounded down, so that nobody is promised more than they have."""
    minutes = int(left.total_seconds() // 60)
    hours, days = minutes // 60, minutes // (24 * 60)
    if days >= 2:
        return counted(days, "day")
    return counted(hours, "hour") if hours >= 2 else counted(minutes, "minute")
