"""Time limits: setting one, the reminder, and what follows when it runs out."""

import logging
from datetime import datetime, timedelta
from functools import partial

from django.db import Error as DatabaseFailure
from django.db.models import Q
from django.utils import timezone

from combat.battles.post import clock, terms
from combat.battles.storage import lock, store
from combat.engine.commands import Concede, Note
from combat.engine.model.basics import ENEMY, SIDES, Refused, Side
from combat.instructions.wishes import LEVEL
from combat.models.battles import Battle
from hulldown.alerts.models import Occasion
from hulldown.alerts.telling import tell
from hulldown.core.models import Member

logger = logging.getLogger(__name__)


def why_not_set(battle: Battle) -> str:
    """Why the referee may not change it."""
    if battle.stage != Battle.Stage.PLAYING:
        return "The battle is over."
    if battle.solo:
        return "A battle against the computer has no time limit."
    if battle.referee_plays and lock.opponent_is_seated(battle):
        return "You are playing, so the time limit stays as it was when your opponent took their seat."
    return ""


def set_limit(battle: Battle, time_limit_hours: int | None, when_late: str) -> None:
    """For the referee. Everybody's log says so, and the clocks start again. Raises Refused."""
    said = Note(terms.in_words(time_limit_hours, when_late, is_challenge=battle.from_challenge), public=True)
    change = partial(
        Battle.objects.filter(pk=battle.pk).update,
        time_limit_hours=time_limit_hours,
        when_late=when_late,
        clocks_reset=timezone.now(),
    )
    while said.text != terms.stated_for(battle):
        if reason := why_not_set(battle):
            raise Refused(reason)
        store.try_to_play(battle, said, "referee", alongside=change)


def may_claim(battle: Battle, side: Side) -> bool:
    """In deployment both may be late, and then neither may."""
    return (
        clock.when_late(battle) == Battle.WhenLate.CLAIM
        and not battle.computer_at(side)
        and clock.has_run_out(battle, ENEMY[side])
        and not clock.runs_for(battle, side)
    )


def claim(battle: Battle, side: Side) -> None:
    """Raises Refused, unless the battle is over already."""
    while battle.stage == Battle.Stage.PLAYING:
        if not may_claim(battle, side):
            raise Refused("Your opponent is not out of time, so the battle goes on.")
        store.try_to_play(battle, Concede(ENEMY[side], out_of_time=True), "referee")
    lock.follow_the_end(battle)


def sweep() -> None:
    """For the housekeeping, which calls it every few seconds."""
    if not clock.tick():
        return
    awaited = Q(awaited_a_since__isnull=False) | Q(awaited_b_since__isnull=False)
    limited = Q(time_limit_hours__isnull=False) | Q(from_challenge=True)
    for battle in Battle.objects.filter(awaited, limited, binned=False):
        try:
            for side in SIDES:
                _see_to(battle, side)
        except DatabaseFailure:
            raise
        except Exception:
            logger.exception("The time limit of battle %s cannot be kept", battle.pk)


def _see_to(battle: Battle, side: Side) -> None:
    notice = clock.notice_of(battle)
    left = clock.time_left(battle, side)
    if left is None or left > notice:
        return
    if left > timedelta():
        _remind(battle, side, left, since=timezone.now() - (notice - left))
    elif clock.when_late(battle) == Battle.WhenLate.COMPUTER:
        _hand_to_the_computer(battle, side)


def _remind(battle: Battle, side: Side, left: timedelta, since: datetime) -> None:
    member = Member.objects.filter(pk=battle.person_id_at(side) or 0).first()
    if member is None or not clock.runs_for(battle, side):
        return
    key, then = _turn_key(battle, side), terms.consequence(clock.when_late(battle))
    text = f"You have {clock.in_words(left)} left for your turn in {battle.name}. After that, {then}."
    waits = partial(is_still_waiting, battle.pk, side, key)
    began = clock.started(battle, side) or since
    earliest = began + clock.limit_of(battle) - clock.notice_of(battle)
    path = battle.get_play_url()
    tell(member, Occasion.TIME_SHORT, key, text, path, since=since, earliest=earliest, only_while=waits)


def _turn_key(battle: Battle, side: Side) -> str:
    since = clock.started(battle, side)
    return f"{battle.pk}/{side}/{since.timestamp():.3f}" if since else ""


def is_still_waiting(battle_pk: int, side: Side, key: str) -> bool:
    battle = Battle.objects.filter(pk=battle_pk, binned=False).first()
    return battle is not None and _turn_key(battle, side) == key


def _hand_to_the_computer(battle: Battle, side: Side) -> None:
    def hand_over() -> None:
        Battle.objects.filter(pk=battle.pk).update(late=battle.late + side, computer_due=timezone.now())

    def plan() -> lock.Plan | None:
        return ("late", hand_over) if side not in battle.late and clock.has_run_out(battle, side) else None

    lock.change(battle, plan, side, LEVEL)
