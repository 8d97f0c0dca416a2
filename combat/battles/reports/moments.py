"""The moments that decided a stored battle. They tell both sides' secrets, as the report does."""

from functools import lru_cache, reduce
from operator import or_

from django.db.models import Q
from django.urls import reverse

from combat.battles.reports import replay
from combat.battles.storage import positions
from combat.engine.log import codec
from combat.engine.log.moments import TELLING_EVENTS, Moment, moments
from combat.models.battles import Battle, LogEntry, Seat


def moments_of(battle: Battle) -> list[Moment]:
    """There are none until it is over."""
    return _moments(battle, battle.stamp) if battle.stage == Battle.Stage.OVER else []


@lru_cache(maxsize=16)
def _moments(battle: Battle, stamp: str) -> list[Moment]:
    """`stamp` only keys the cache."""
    telling = reduce(or_, (Q(data__contains=f'"{kind}"') for kind in TELLING_EVENTS))
    rows = LogEntry.objects.filter(
        telling, battle_id=battle.pk, in_effect=True, number__lte=battle.version_referee
    )
    entries = map(codec.load_entry, rows.order_by("number").values_list("data", flat=True).iterator(20))
    return moments(positions.position_of(battle).state, entries, positions.history_of(battle))


def with_links(battle: Battle, seat: Seat | None, *, is_referee: bool) -> list[tuple[Moment, str]]:
    """To the reader's replay. A battle at the table has only the referee's log."""
    if not (found := moments_of(battle)):
        return []
    if battle.on_map:
        return [(each, replay.address_of(battle, seat, each.entry)) for each in found]
    report = reverse("battles:report", args=[battle.pk])
    return [(each, f"{report}?log#step-{each.entry}" if is_referee else "") for each in found]
