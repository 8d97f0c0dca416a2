"""Asking whether an order is legal, by starting to carry it out on what its giver knows."""

from combat.engine.actions.play import HANDLERS, Asking, Play
from combat.engine.events.base import Event
from combat.engine.model.basics import Order, Refused, Role
from combat.engine.model.state import State


class Accepted(Exception):
    pass


def _no_dice(key: str, count: int, lowest_face: int = 1) -> int:
    raise Accepted


class Rehearsal(Play):
    """It stops as soon as the order can no longer be refused: at a roll, a choice or a revelation."""

    def __init__(self, known: State, by: Role) -> None:
        super().__init__(known, by, _no_dice, {})

    def accept(self) -> None:
        raise Accepted

    def emit(self, event: Event) -> None:
        if event.binding:
            raise Accepted
        super().emit(event)


def why_refused(known: State, by: Role, order: Order) -> str:
    """The sentence that would refuse it, or nothing."""
    try:
        HANDLERS[type(order)](Rehearsal(known, by), order)
    except Refused as refusal:
        return str(refusal)
    except (Accepted, Asking):
        pass
    return ""
