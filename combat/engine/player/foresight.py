"""What a side knows, carried forward to a phase that is still to come."""

from combat.engine.events.turn import PhaseBegan, TurnBegan
from combat.engine.model.basics import TURN, Phase, Role
from combat.engine.model.state import State


def at_next(known: State, role: Role, activity: str) -> State | None:
    """None before the first turn, after the last, and while that phase is being played."""
    phase = next((each for each in TURN if (each.side, each.activity) == (role, activity)), None)
    if phase is None or known.outcome or known.phase not in TURN or known.phase is phase:
        return None
    later = known.copy()
    if TURN.index(phase) < TURN.index(known.phase):
        if known.turn == known.setup.turn_limit:
            return None
        TurnBegan(known.turn + 1).apply(later)
    PhaseBegan(phase).apply(later)
    if phase in (Phase.A_ARTILLERY, Phase.B_ARTILLERY):
        # These land as the phase opens, and leave their batteries free.
        for key, battery in known.batteries.items():
            if battery.mission and battery.mission.doctrine != "ranging":
                later.change_battery(key, mission=None)
    return later
