"""Orders that move the battle on, or end it."""

from typing import Annotated

from msgspec import Meta

from combat.engine.model.basics import (
    Bonus,
    Name,
    Order,
    Side,
)


class Begin(Order, frozen=True, tag="begin"):
    """The first entry of every battle."""


class EndPhase(Order, frozen=True, tag="end_phase"):
    """Go on to the next phase, making any sighting or morale rolls that are due first."""

    # In a phase that both sides share, the referee may end it for one side only.
    side: Side | None = None


class Answer(Order, frozen=True, tag="answer"):
    """The reply to a prompt: a typed total, or an option's key. Without either, the app rolls or chooses."""

    roll: Annotated[int, Meta(ge=-999, le=999)] | None = None
    choice: Name | None = None
    # Let the app make every other roll of this action too.
    rest: bool = False


class RollSighting(Order, frozen=True, tag="roll_sighting"):
    """All of one side's sighting rolls, or both sides'."""

    side: Side | None = None
    modifier: Bonus = 0


class Concede(Order, frozen=True, tag="concede"):
    side: Side
    # It let an agreed time limit run out, and its opponent claims the win.
    out_of_time: bool = False


class EndBattle(Order, frozen=True, tag="end_battle"):
    winner: Side | None = None
    reason: Name = ""
