"""What the veteran would do in a seat's place. It is given that seat's view, and nothing else.

Thinking is costly, so a plan is kept while it is being followed, and a process gives it only so much time.
"""

import time
from collections import OrderedDict, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from threading import Lock
from typing import NamedTuple

from combat.battles.seats import Sitting
from combat.computer.advice import Advice
from combat.engine.commands import Command, EndPhase
from combat.engine.model.basics import SIDES, Refused

# A larger force is advised a part at a time.
MOST_UNITS = 30
# Processor time in a minute, for one battle and for all of them.
SECONDS_A_BATTLE, SECONDS_IN_ALL = 10, 20
_LONGEST_WAIT_S = 3
_PLANS_KEPT = 64
_BUSY = "The adviser has had a lot to think about. Ask again in a minute."


class Plan(NamedTuple):
    advice: list[Advice]
    # The units that it is for, if not the whole force.
    only: frozenset[str] = frozenset()


_plans: OrderedDict[object, Plan] = OrderedDict()
_thinking, _filing = Lock(), Lock()


def plan_for(sitting: Sitting, picked: Sequence[str]) -> Plan:
    """Raises Refused if there is no time for it. `picked` are units of the seat's own side."""
    only = _part(sitting, picked)
    plan = _plans.get(_key(sitting, sitting.version))
    # With nothing picked, a part that is being given its orders is finished before the next is begun.
    under_way = plan and not picked and any(not isinstance(each.order, EndPhase) for each in plan.advice)
    if plan is None or not (plan.only == only or under_way):
        plan = _keep(sitting, Plan(_think(sitting, only), only))
    return plan


def note_given(sitting: Sitting, version_before: int, order: Command) -> None:
    """The rest of a plan still stands after one of its orders, unless that raised a question."""
    if sitting.role not in SIDES:
        return
    plan = _plans.get(_key(sitting, version_before))
    if (
        plan is None
        or isinstance(order, EndPhase)
        or sitting.view.waiting
        or sitting.version != version_before + 1
    ):
        return
    rest = [each for each in plan.advice if each.order != order]
    if 0 < len(rest) < len(plan.advice):
        _keep(sitting, plan._replace(advice=rest))


def _part(sitting: Sitting, picked: Sequence[str]) -> frozenset[str]:
    own = [unit for unit in sitting.view.units.values() if unit.side == sitting.role and unit.state.in_field]
    if len(own) <= MOST_UNITS:
        return frozenset()
    first = [sitting.view.units[key] for key in picked] or [
        unit for unit in own if unit.may_move or unit.may_fire
    ]
    platoon = (first or own)[0].platoon
    return frozenset(
        [*dict.fromkeys([*picked, *(unit.id for unit in own if unit.platoon == platoon)])][:MOST_UNITS]
    )


def _think(sitting: Sitting, only: frozenset[str]) -> list[Advice]:
    # It brings scipy, which a club that never asks need not load.
    from combat.computer.player import advise

    if not _thinking.acquire(timeout=_LONGEST_WAIT_S):
        raise Refused(_BUSY)
    spent, started = _spent_in(int(time.time()) // 60), time.thread_time()
    try:
        if spent[sitting.battle.pk] >= SECONDS_A_BATTLE or sum(spent.values()) >= SECONDS_IN_ALL:
            raise Refused(_BUSY)
        return advise(sitting.view, "veteran", only=only or None)
    finally:
        spent[sitting.battle.pk] += time.thread_time() - started
        _thinking.release()


@lru_cache(maxsize=1)
def _spent_in(minute: int) -> defaultdict[int, float]:
    return defaultdict(float)


def _key(sitting: Sitting, version: int) -> object:
    return sitting.seat.token, version, sitting.view.turn, sitting.view.phase


def _keep(sitting: Sitting, plan: Plan) -> Plan:
    with _filing:
        _plans[_key(sitting, sitting.version)] = plan
        if len(_plans) > _PLANS_KEPT:
            _plans.popitem(last=False)
    return plan
