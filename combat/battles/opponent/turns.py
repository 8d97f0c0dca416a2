"""The computer's turns, a slice at a time. It is given its side's view, and gives orders as a player does."""

import logging
import time
from datetime import timedelta
from hashlib import blake2b
from typing import Any, cast

import msgspec
from django.db import Error as DatabaseFailure
from django.utils import timezone

from combat.battles.opponent.idle import has_nothing_to_decide
from combat.battles.post import deputy
from combat.battles.storage import lock, store, summons
from combat.computer.levels import Level
from combat.computer.player import advise
from combat.engine.commands import Answer, AnswerUndo, Command, Concede, EndPhase, Note
from combat.engine.model.basics import ENEMY, SIDES, Phase, Side
from combat.engine.player.view import View
from combat.models.battles import Battle

SLICE_SECONDS = 0.3
NO_UNDO = "The computer lets nothing be taken back once dice have been rolled or something has been seen."
# In one phase. Beyond this it is going round in circles.
_MOST_LOOKS, _MOST_LOOKS_A_UNIT = 50, 10
# By then the position has killed two workers.
_ATTEMPT_WITHOUT_THOUGHT = 3
_PAUSE_AFTER_A_FAULT = timedelta(minutes=5)

logger = logging.getLogger(__name__)


class Plan(msgspec.Struct):
    """What one slice hands to the next. The orders hold only while the side's version is this one."""

    orders: list[Command] = []
    version: int = 0
    phase: str = ""
    looks: int = 0


def play_a_slice(battle_pk: int, handed_on: dict[str, Any] | None = None, *, attempt: int = 1) -> None:
    battle = Battle.objects.filter(pk=battle_pk).first()
    if battle is None:
        return
    deadline = time.monotonic() + SLICE_SECONDS
    try:
        turn = _Turn(battle, _read(handed_on), thinks=attempt < _ATTEMPT_WITHOUT_THOUGHT)
        while summons.is_due(battle):
            turn.step()
            if time.monotonic() >= deadline:
                break
        summons.send(battle, msgspec.json.decode(msgspec.json.encode(turn.plan)))
        if battle.stage == Battle.Stage.OVER:
            lock.follow_the_end(battle)
    except DatabaseFailure:
        raise
    except Exception:
        logger.exception("The computer cannot play in battle %s, and will try again", battle_pk)
        Battle.objects.filter(pk=battle_pk).update(computer_due=timezone.now() + _PAUSE_AFTER_A_FAULT)


def _read(handed_on: dict[str, Any] | None) -> Plan:
    try:
        return msgspec.json.decode(msgspec.json.encode(handed_on or {}), type=Plan)
    except msgspec.ValidationError:
        return Plan()


class _Turn:
    def __init__(self, battle: Battle, plan: Plan, *, thinks: bool) -> None:
        self.battle, self.plan, self.thinks = battle, plan, thinks

    def view(self, side: Side) -> View:
        return store.position_of(self.battle).view(side)

    def step(self) -> None:
        """Gives one order, or finds that there is none to give."""
        battle = self.battle
        side = summons.side_awaited(battle, store.position_of(battle).state)
        if side is None:
            self._stand_by()
        elif self.view(side).undo_request:
            own = self.view(side).undo_request == side
            if self._give(side, AnswerUndo(agree=False)) and not own:
                self._give(side, Note(NO_UNDO, public=True))
        else:
            self._give_the_next(side)

    def _stand_by(self) -> None:
        battle = self.battle
        for side in (side for side in SIDES if battle.computer_at(side)):
            if battle.ends_idle_phases and has_nothing_to_decide(self.view(ENEMY[side])):
                self._give(ENEMY[side], EndPhase())
                return
            if self.view(side).phase is Phase.DEPLOYMENT:
                # Its first look at a map is slow, so it takes that while the player deploys.
                self._advice(side)
        stamp, due = battle.stamp, battle.computer_due
        again = deputy.carry_on(battle) if battle.has_deputies and self.thinks else None
        # An order, or a change of instructions, sets its own time.
        Battle.objects.filter(pk=battle.pk, stamp=stamp, computer_due=due).update(computer_due=again)
        battle.refresh_from_db()

    def _give_the_next(self, side: Side) -> None:
        plan, view = self.plan, self.view(side)
        if plan.phase != (phase := f"{view.turn}/{view.phase}"):
            plan.orders, plan.phase, plan.looks = [], phase, 0
        if not plan.orders or plan.version != self.battle.version_for(side):
            plan.looks += 1
            plan.orders = self._advice(side) or [_plainest(view)]
        order = plan.orders.pop(0)
        try:
            given = self._give(side, order)
        except DatabaseFailure:
            raise
        except Exception:
            logger.exception("The computer's order failed in battle %s: %r", self.battle.pk, order)
            if isinstance(order, Concede):
                raise
            # The rest of its orders may still be good. If it cannot even end the phase, the battle must end.
            plan.orders = [Concede(side)] if order == _plainest(view) else plan.orders or [_plainest(view)]
            given = True
        if not given or (self.view(side).waiting and not view.waiting):
            plan.orders = []
        plan.version = self.battle.version_for(side)

    def _advice(self, side: Side) -> list[Command]:
        view = self.view(side)
        if not self.thinks or self.plan.looks > _MOST_LOOKS + _MOST_LOOKS_A_UNIT * len(view.units):
            logger.error("The computer gives up on %s in battle %s", view.phase.label, self.battle.pk)
            return []
        try:
            level = cast(Level, self.battle.computer_at(side))
            return [each.order for each in advise(view, level, whim=_whim(self.battle))]
        except Exception:
            logger.exception("The computer failed to choose its orders in battle %s", self.battle.pk)
            return []

    def _give(self, side: Side, order: Command) -> bool:
        """False if the side's view changed first, as it does when a twin of this task gives the order."""
        battle, version = self.battle, self.battle.version_for(side)
        while not store.try_to_play(battle, order, side, key=summons.BY_COMPUTER):
            if battle.version_for(side) != version or not summons.is_due(battle):
                return False
        return True


def _plainest(view: View) -> Command:
    return Answer() if view.prompt else EndPhase()


def _whim(battle: Battle) -> str:
    """A digest, which tells nothing of the dice. A lesson's enemy does what its coach expects."""
    return "" if battle.lesson else blake2b(battle.seed.encode(), digest_size=8).hexdigest()
