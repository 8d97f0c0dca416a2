"""Whom a battle waits for, and since when.

It goes by the phase alone, which both sides know, and never by what a side has, sees or has left
instructions for. So it may be shown to the opponent, and told to the club.
"""

from datetime import datetime
from typing import Any

from combat.engine.log.entries import Step
from combat.engine.model.basics import ENEMY, SIDES, Phase, Role, Side
from combat.engine.model.state import State
from combat.engine.queries.readiness import acting
from combat.models.battles import Battle


def holding_up(state: State) -> tuple[Side, ...]:
    """The sides without whom play cannot go on."""
    if state.pending and not state.outcome:
        return (state.pending.prompt.side,) if state.pending.prompt.side else ()
    return acting(state)


def _has_the_turn(state: State, side: Side) -> bool:
    """Also while a question to the enemy interrupts it, or the phases between Side A's fire and its move."""
    between = side == "a" and state.phase in (Phase.B_ARTILLERY, Phase.SIGHTING) and not state.outcome
    return between or side in (*holding_up(state), *acting(state))


def changes(battle: Battle, before: State | None, after: State, now: datetime) -> dict[str, Any]:
    """Those of the `awaited_…_since` fields that must change. Most orders change neither."""
    found = {}
    asked = (ENEMY[after.undo_request.side],) if after.undo_request else ()
    playing, played = holding_up(after), holding_up(before) if before else ()
    for side in SIDES:
        was = battle.awaited_since(side)
        # A table is played from the referee's seat, and the computer does not mind waiting.
        has_person = battle.on_map and not battle.solo and not battle.computer_at(side)
        if not (has_person and side in (*playing, *asked)):
            since = None
        else:
            # The time spent on a request to undo is not taken out of the turn that follows.
            since = now if was is None or (side in playing and side not in played) else was
        if since != was:
            found[f"awaited_{side}_since"] = since
    return found


def for_deputies(
    battle: Battle, before: State, step: Step, player: Role | None, now: datetime
) -> dict[str, Any]:
    """The fields that say when something may act in a side's name. `player` gave the order in person."""
    after, own = step.state, player if player in holding_up(before) and step.entries[-1].is_action else None
    found: dict[str, Any] = {
        "late": "".join(s for s in SIDES if s in battle.late and s != own and _has_the_turn(after, s))
    }
    if (before.turn, before.phase) != (after.turn, after.phase):
        # A phase that has been taken back is wanted by somebody, and must not pass again.
        return found | {"wait_began": now, "by_hand": "ab" if step.dropped or step.revived else ""}
    if before.pending != after.pending or (before.undo_request and not after.undo_request):
        found["wait_began"] = now
    taken = "ab" if step.dropped or step.revived else own if own in acting(after) else ""
    return found | {"by_hand": "".join(side for side in SIDES if side in battle.by_hand + (taken or ""))}
