"""Writing the records as things happen, so that no page has to read a log."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import reduce
from operator import or_
from typing import Any

import msgspec
from django.db.models import Q
from django.db.models.signals import post_save
from django.dispatch import receiver

from afvdesign.models import Revision
from combat.battles.storage import summons
from combat.battles.storage.signals import outcome_changed
from combat.engine.events.base import Event
from combat.engine.log import codec
from combat.engine.model.basics import SIDES
from combat.engine.model.state import State
from combat.models.battles import Battle, LogEntry
from combat.models.records import BattleResult, RevisionLikeness, Service
from combat.records.likeness import likeness_of
from combat.records.picture import picture_of_the_end
from combat.records.tally import TALLIED_EVENTS, tallies


@receiver(post_save, sender=Revision)
def note_likeness(instance: Revision, created: bool, **_: Any) -> None:
    if created:
        RevisionLikeness.objects.create(revision=instance, likeness=likeness_of(instance.design))


@receiver(outcome_changed)
def keep_result(battle: Battle, state: State, **_: Any) -> None:
    # A lesson is staged, and so says nothing of a design or a player.
    if battle.kept_private or battle.lesson:
        return
    if state.outcome is None:
        BattleResult.objects.filter(battle=battle).delete()
        return
    # A correction keeps the date, and with it the battle's place on the ladder.
    result, _is_new = BattleResult.objects.update_or_create(
        battle_id=battle.pk,
        defaults={
            "winner": state.outcome.winner or "",
            "turns": state.turn,
            "house_rules": not state.setup.charts.is_printed,
            "level": _level_faced(battle),
            "stood_in": _stood_in(battle),
            "picture": str(picture_of_the_end(state)),
        },
    )
    computers = [side for side in SIDES if battle.solo and battle.computer_at(side)]
    result.services.all().delete()
    Service.objects.bulk_create(
        Service(
            result=result,
            side=side,
            likeness=likeness,
            fielded=tally.fielded,
            kills=tally.kills,
            lost_to=dict(tally.lost_to),
        )
        for (side, likeness), tally in tallies(state, _steps_with_losses(battle), computers).items()
    )


def _steps_with_losses(battle: Battle) -> Iterator[Sequence[Event]]:
    telling = reduce(or_, (Q(data__contains=f'"{kind}"') for kind in TALLIED_EVENTS))
    rows = LogEntry.objects.filter(telling, battle_id=battle.pk, in_effect=True).order_by("number")
    entries = map(codec.load_entry, rows.values_list("data", flat=True))
    return (entry.events for entry in entries if not entry.jump)


def _level_faced(battle: Battle) -> str:
    """Nothing if the player has opened the referee's view, and so could see or change anything."""
    return battle.computer_a or battle.computer_b if battle.solo and battle.referee_plays else ""


class _Giver(msgspec.Struct):
    """All that is read of an entry."""

    by: str
    jump: bool = False


def _stood_in(battle: Battle) -> str:
    rows = LogEntry.objects.filter(battle_id=battle.pk, in_effect=True)
    if battle.solo or not rows.filter(key=summons.BY_COMPUTER).exists():
        return ""
    lead = Counter[str]()
    for key, data in rows.values_list("key", "data").iterator(50):
        if not (giver := msgspec.json.decode(data, type=_Giver)).jump:
            lead[giver.by] += 1 if key == summons.BY_COMPUTER else -1
    return "".join(side for side in SIDES if lead[side] > 0)
