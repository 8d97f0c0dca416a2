"""Whom a battle waits for, and since when.

It goes by the phase alone, which both sides know, and never by what a side has, sees or has left
instructions for. So it may be shown to the opponent, and told to the club.
"""

from datetime import datetime
from typing import Any

from combat.engine.model.basics import ENEMY, SIDES, Side
from combat.engine.model.state import State
from combat.engine.queries.readiness import acting
from combat.models.battles import Battle


def holding_up(state: State) -> tuple[Side, ...]:
    """The sides without whom play cannot go on."""
    if state.pending and not state.outcome:
        return (state.pending.prompt.side,) if state.pending.prompt.side else ()
    return acting(state)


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
