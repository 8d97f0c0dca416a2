"""A battle is a log of entries, and nothing in it is ever deleted.

The state after an entry is `after_entry(the state after entry.parent, entry)`. The entries from the latest
back to the first, parent by parent, are the line of play. A jump stands outside that line and only returns
to its parent: an undo's lies further back, and a message's is wherever play already stood.
"""

from collections.abc import Callable, Iterator
from functools import reduce
from typing import TYPE_CHECKING, NamedTuple, Protocol

from combat.engine.commands import AnswerUndo, Command, Correct, Note, RequestUndo, Resume
from combat.engine.events import (
    falls,
    fire,
    history,
    infantry,
    interception,
    missions,
    morale,
    movement,
    referee,
    sighting,
    turn,
)
from combat.engine.events.base import Event
from combat.engine.log import decide
from combat.engine.log.decide import Lines
from combat.engine.model.basics import Count, Role, Value, union_of
from combat.engine.model.prompts import Backlog, Line, Prompt, Question, RollMade, UndoRequest
from combat.engine.model.state import State

if TYPE_CHECKING:
    AnyEvent = Event
else:
    AnyEvent = union_of(
        Event,
        falls,
        fire,
        history,
        infantry,
        interception,
        missions,
        morale,
        movement,
        referee,
        sighting,
        turn,
    )

Answers = dict[str, int | str]


class Pending(Value, frozen=True):
    """An action that has stopped to ask something. It is run again from its start with each new answer."""

    command: Command
    by: Role
    prompt: Prompt
    start: int
    answers: Answers = {}
    # What has happened in it so far, for each role that can tell.
    lines: Lines = {}
    # The edition of the rules that asked, and the rolls that an earlier edition asked for.
    edition: int = 0
    settled: tuple[Prompt, ...] = ()


class Entry(Value, frozen=True):
    """One step. Its number betrays hidden steps, so players are never shown it."""

    number: Count
    parent: Count
    by: Role
    # The action, which is the same in every entry that answers one of its prompts.
    command: Command
    # The entry whose state the action started from.
    start: Count = 0
    answers: Answers = {}
    events: tuple[AnyEvent, ...] = ()
    rolls: tuple[RollMade, ...] = ()
    pending: Pending | None = None
    jump: bool = False
    # The entry that a redo would return to.
    redo: Count | None = None
    # The roles that could not tell that it happened, and those that it showed a roll or a revelation.
    unseen_by: tuple[Role, ...] = ()
    binds: tuple[Role, ...] = ()
    # The entry whose action a correction gave again as this one, and whose rolls it keeps.
    replays: Count | None = None
    # In the last entry of a correction: where play stood before it, which is where an undo goes.
    undo_to: Count | None = None
    # The orders that remain to be given again, if this entry changes them.
    backlog: Backlog | None = None
    # Every entry carries the request to undo that is open after it.
    request: UndoRequest | None = None
    # And whether the referee plays a side, which no undo changes.
    referee_plays: bool = False

    @property
    def step(self) -> int:
        """The latest entry in the line of play once this one is written."""
        return self.parent if self.jump else self.number

    @property
    def is_action(self) -> bool:
        """False for what is only said. The first release kept that in the line of play."""
        return not isinstance(self.command, Note | RequestUndo | AnswerUndo | Correct | Resume)

    @property
    def is_aside(self) -> bool:
        """A message or notice, which stays in the log whatever is undone."""
        return self.jump and bool(self.events)

    @property
    def is_told(self) -> bool:
        """Whether it is in effect as it is written. The first release's undos said nothing."""
        return self.is_aside or not self.jump


class History(Protocol):
    """Where a battle's entries are kept. `rebuild` helps with the second method."""

    def entry(self, number: int) -> Entry: ...

    def state_after(self, number: int) -> State:
        """0 stands for `decide.initial_state`."""


class Step(NamedTuple):
    """What one command adds. Save all of it in one transaction, or none."""

    entries: tuple[Entry, ...]
    # By entry number and role.
    lines: dict[int, Lines]
    state: State
    # The roles whose view or log has changed, and whose version therefore moves.
    changed: frozenset[Role]
    # Earlier entries that have left the line of play, and undone ones that are in it again.
    dropped: tuple[int, ...] = ()
    revived: tuple[int, ...] = ()


def stamp(state: State, entry: Entry) -> State:
    """Add the log's own bookkeeping to a state that the entry's events have just been applied to."""
    state.entries, state.step, state.redo = entry.number, entry.step, entry.redo
    state.undo_request, state.referee_plays = entry.request, entry.referee_plays
    if entry.jump:
        return state
    if isinstance(entry.command, RequestUndo) and (entry.by == "a" or entry.by == "b"):
        # The first release's requests named no action.
        state.undo_request = UndoRequest(entry.by, entry.parent)
    state.pending = Question(entry.pending.prompt, entry.pending.lines) if entry.pending else None
    state.events += len(entry.events)
    if entry.backlog is not None:
        state.backlog = entry.backlog
    if not entry.pending:
        decide.count_repeats(state, entry.rolls)
    return state


def after_entry(parent_state: State, entry: Entry) -> State:
    return stamp(decide.apply(parent_state, entry.events), entry)


def retell(parent_state: State, entry: Entry) -> tuple[State, Lines]:
    """`after_entry`, with the entry's lines for each role."""
    after, lines, _ = decide.narrate(parent_state, entry.events)
    return stamp(after, entry), lines


def rebuild(number: int, entry: Callable[[int], Entry], snapshot: Callable[[int], State | None]) -> State:
    """The state after an entry, from the nearest snapshot behind it. `snapshot(0)` must give the start."""
    entries = []
    while (state := snapshot(number)) is None:
        entries.append(entry(number))
        number = entries[-1].parent
    return reduce(after_entry, reversed(entries), state)


def line_of_play(history: History, step: int) -> Iterator[Entry]:
    """From this entry back to the first."""
    while step:
        entry = history.entry(step)
        yield entry
        step = entry.parent


def actions(history: History, step: int) -> Iterator[Entry]:
    """The same, with only the last entry of an action that stopped for answers."""
    while step:
        entry = history.entry(step)
        yield entry
        step = entry.start


def lines_of(history: History, entry: Entry, role: Role) -> tuple[Line, ...]:
    """What a role read of an entry, or has read so far of an action that is waiting."""
    before = history.state_after(entry.parent)
    if entry.pending:
        return entry.pending.lines.get(role if before.setup.has_secrets else "referee", ())
    return decide.narrate(before, entry.events)[1].get(role, ())
