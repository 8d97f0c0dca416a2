"""Orders about the log itself: undoing and correcting."""

from typing import TYPE_CHECKING, Annotated, Literal

from msgspec import Meta

from combat.engine.commands import artillery, fire, infantry, movement, referee, turn
from combat.engine.model.basics import (
    Count,
    Name,
    Order,
    Side,
    Text,
    Value,
    union_of,
)

LockChange = Literal[
    "locked", "invited", "taken", "asked", "withdrawn", "refused", "agreed", "opened", "ended",
    "solo", "left", "absent", "returned", "handed_back", "late",
]  # fmt: skip

# Every order of the other modules.
if TYPE_CHECKING:
    Action = Order
else:
    Action = union_of(Order, artillery, fire, infantry, movement, referee, turn)


class Undo(Order, frozen=True, tag="undo"):
    """Go back some steps, or (the referee only) to just after the entry numbered `to`."""

    steps: Annotated[int, Meta(ge=1, le=1_000_000)] = 1
    to: Count | None = None


class Redo(Order, frozen=True, tag="redo"):
    """Take back the latest undo."""


class RequestUndo(Order, frozen=True, tag="request_undo"):
    """A player asks to take back their last action, although dice were rolled or something was revealed."""


class AnswerUndo(Order, frozen=True, tag="answer_undo"):
    agree: bool


class Roll(Value, frozen=True):
    """The total to use for the roll with this key."""

    key: Text
    total: Annotated[int, Meta(ge=-999, le=999)]


class Correct(Order, frozen=True, tag="correct"):
    """Resolve the action in entry `step` again with the same dice, and then whatever followed it."""

    step: Count
    # The action as it should have been. Without one, only `rolls` change.
    command: Action | None = None
    rolls: Annotated[tuple[Roll, ...], Meta(max_length=200)] = ()


class Resume(Order, frozen=True, tag="resume"):
    """Give the orders that remain from a correction as far as they fit, leaving out the first `skip`."""

    skip: Count = 0


class ChangeLock(Order, frozen=True, tag="change_lock"):
    """The site's own note of a change in the lock of a referee who plays `side`, or in who plays it."""

    change: LockChange
    side: Side | None = None
    # The computer's, if it takes a seat.
    level: Name = ""


if TYPE_CHECKING:
    Command = Order
else:
    Command = Action | Undo | Redo | RequestUndo | AnswerUndo | Correct | Resume | ChangeLock
