"""The fire in one entry of the log, as much of it as a role was told, and only at places that it knows."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, get_args

from combat.engine.events.base import Event, Voice
from combat.engine.events.falls import UnitShelled
from combat.engine.events.fire import MenLost, ShotFired, Struck, UnitLost
from combat.engine.events.infantry import SmallArmsFired
from combat.engine.model.basics import Point, Role
from combat.engine.model.state import State
from combat.engine.player.knowledge import known_to

# Each says more than those before it.
Result = Literal["fired_on", "miss", "hit", "no_effect", "light", "heavy", "men", "knocked_out", "destroyed"]
_FIRE = (ShotFired, SmallArmsFired, UnitShelled, Struck)


class Shot(NamedTuple):
    """All of one unit's fire at one target."""

    # None for artillery, and for a firer whose place this role does not know.
    origin: Point | None
    target: Point
    result: Result


def has_fire(events: Sequence[Event]) -> bool:
    return any(isinstance(event, _FIRE) for event in events)


def shots_in(before: State, events: Sequence[Event], role: Role) -> list[Shot]:
    after = before.copy()
    voice = Voice(after, role)
    results: dict[tuple[str | None, str], Result] = {}
    latest_firer: dict[str, str | None] = {}

    def note(target: str, result: Result) -> None:
        pair = latest_firer.get(target), target
        results[pair] = max(results.get(pair, result), result, key=get_args(Result).index)

    for event in events:
        match event if isinstance(event, (*_FIRE, MenLost, UnitLost)) and event.tell(voice) else None:
            case ShotFired(firer=firer, target=target, hit=hit):
                latest_firer[target] = firer
                note(target, "no_effect" if hit is None else "hit" if hit else "miss")
            case SmallArmsFired(firer=firer, target=target, carrier=carrier):
                latest_firer[target] = (carrier or firer) if voice.owns(firer) else None
                note(target, "fired_on")
            case UnitShelled(unit=unit):
                latest_firer[unit] = None
                note(unit, "fired_on")
            case Struck(unit=unit, effect=effect):
                note(unit, effect)
            case MenLost(unit=unit):
                note(unit, "men")
            case UnitLost(unit=unit, status="knocked_out" | "destroyed" as status):
                note(unit, status)
        event.apply(after)
    known = [known_to(state, role) for state in (after, before)] if results else []
    return [
        Shot(_place(known, firer, role) if firer else None, there, result)
        for (firer, target), result in results.items()
        if (there := _place(known, target, role))
    ]


def _place(known: Sequence[State], unit: str, role: Role) -> Point | None:
    """Where it is seen. A spectator sees a unit only as it stood in an exchange of fire."""
    for state in known:
        last = state.last_known.get(unit)
        is_own = unit in state.units and Voice(state, role).owns(unit)
        is_seen = is_own or last is None or (role == "spectator" and last.turn == state.turn)
        if unit in state.units and is_seen and (position := state.units[unit].position):
            return position
    return None
