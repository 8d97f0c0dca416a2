"""Tells a player of a turn that they have not taken up. Only an order takes it up, never an open page."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import NamedTuple

from django.db.models import Q
from django.utils import timezone

from combat.engine.model.basics import SIDES, Side
from combat.models.battles import Battle
from hulldown.alerts import telling
from hulldown.alerts.models import Occasion
from hulldown.core.models import Member

A_FEW_MINUTES = timedelta(minutes=3)
# Somebody who gave an order and went away may think that their turn is done.
LEFT_UNFINISHED = timedelta(hours=1)


class _Turn(NamedTuple):
    battle: Battle
    side: Side
    member_id: int
    began: datetime

    @property
    def key(self) -> str:
        return f"{self.battle.pk} {self.side} {self.began.astimezone(UTC).isoformat()}"

    @property
    def is_neglected(self) -> bool:
        ordered = self.battle.ordered_a_at if self.side == "a" else self.battle.ordered_b_at
        taken_up = ordered and ordered > self.began and ordered > timezone.now() - LEFT_UNFINISHED
        return not taken_up and self.began <= timezone.now() - A_FEW_MINUTES


def tell_the_awaited() -> None:
    if not (oldest := telling.oldest_news()):
        return
    earliest = oldest - A_FEW_MINUTES
    recent = Q(awaited_a_since__gte=earliest) | Q(awaited_b_since__gte=earliest)
    turns = [t for battle in Battle.objects.filter(recent) for t in _turns_of(battle) if t.is_neglected]
    told = telling.told_lately(Occasion.TURN) if turns else set()
    untold = [turn for turn in turns if (turn.member_id, turn.key) not in told]
    members = Member.objects.in_bulk({turn.member_id for turn in untold})
    for turn in untold:
        telling.tell(
            members[turn.member_id],
            Occasion.TURN,
            turn.key,
            f"It is your turn in “{turn.battle.name}”.",
            turn.battle.get_play_url(),
            since=turn.began + A_FEW_MINUTES,
            only_while=partial(is_still_neglected, turn.battle.pk, turn.member_id, turn.key),
        )


def is_still_neglected(battle_id: int, member_id: int, key: str) -> bool:
    turns = (turn for battle in Battle.objects.filter(pk=battle_id) for turn in _turns_of(battle))
    return any((turn.member_id, turn.key) == (member_id, key) and turn.is_neglected for turn in turns)


def _turns_of(battle: Battle) -> Iterator[_Turn]:
    if battle.stage == Battle.Stage.PLAYING and not battle.binned:
        for side in SIDES:
            if (began := battle.awaited_since(side)) and (member_id := battle.person_id_at(side)):
                yield _Turn(battle, side, member_id, began)
