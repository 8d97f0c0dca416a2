"""Writing the entries of one command."""

from collections.abc import Collection, Iterable

from msgspec.structs import replace

from combat.engine.commands import Command
from combat.engine.dice import Dice
from combat.engine.events.base import Event
from combat.engine.events.history import Corrected
from combat.engine.log import decide
from combat.engine.log.decide import Decision, Lines
from combat.engine.log.entries import Answers, Entry, History, Pending, Step, retell, stamp
from combat.engine.model.basics import ROLES, SIDES, Role
from combat.engine.model.prompts import Backlog, Prompt, UndoRequest
from combat.engine.model.state import State
from combat.engine.player.view import view

# Raise it whenever a rule changes a throw, so that an exchange which is under way keeps its numbers.
EDITION = 1
# Among an action's answers, so that it stays marked through any prompts that follow.
CORRECTED = "corrected"


def witnesses(entries: Iterable[Entry]) -> set[Role]:
    return {role for entry in entries for role in ROLES if role not in entry.unseen_by}


def _seen_by(before: State, after: State, lines: Lines) -> Collection[Role]:
    if not before.setup.has_secrets:
        return ROLES
    return [
        role
        for role in ROLES
        if role == "referee" or role in lines or view(before, role) != view(after, role)
    ]


class Writer:
    """`state` is the battle as it stands after the entries written so far. `history` holds none of them."""

    def __init__(self, state: State, command: Command, by: Role, dice: Dice, history: History) -> None:
        self.state, self.command, self.by, self.dice, self.history = state, command, by, dice, history
        self.referee_plays = state.referee_plays
        self.entries: list[Entry] = []
        self._lines: dict[int, Lines] = {}
        self._changed: set[Role] = {"referee"}
        self._dropped: list[int] = []
        self._revived: list[int] = []

    def finish(self) -> Step:
        changed, dropped, revived = frozenset(self._changed), tuple(self._dropped), tuple(self._revived)
        return Step(tuple(self.entries), self._lines, self.state, changed, dropped, revived)

    def act(
        self,
        command: Command,
        by: Role,
        answers: Answers,
        decision: Decision,
        *,
        replays: int | None = None,
        settled: tuple[Prompt, ...] = (),
    ) -> None:
        """Write an action as it was decided: whole, or as far as its next question."""
        state = self.state
        start = self.history.entry(state.step).start if state.pending else state.step
        events = (Corrected(),) * (CORRECTED in answers) + decision.events
        entry = Entry(state.entries + 1, state.step, by, command, start, answers, events, decision.rolls)
        if decision.prompt:
            so_far = decide.narrate(state, events)[1]
            if not state.setup.has_secrets:
                so_far = {"referee": so_far.get("referee", ())}
            pending = Pending(command, by, decision.prompt, start, answers, so_far, EDITION, settled)
            entry = replace(entry, events=(), pending=pending)
        self._add_to_play(replace(entry, replays=replays))

    def remark(self, event: Event) -> None:
        """A line about the command itself, which is undone with it."""
        step = self.state.step
        self._add_to_play(Entry(self.state.entries + 1, step, self.by, self.command, step, events=(event,)))

    def _add_to_play(self, entry: Entry) -> None:
        entry = replace(entry, request=self.state.undo_request, referee_plays=self.referee_plays)
        after, lines, bound = decide.narrate(self.state, entry.events)
        if after.outcome:
            # Whoever asked did not agree to play on against somebody who may since have seen everything.
            entry = replace(entry, request=None)
        seen = _seen_by(self.state, stamp(after, entry), lines)
        binding = seen if entry.pending or entry.by == "referee" else bound
        unseen_by = tuple(role for role in ROLES if role not in seen)
        binds = tuple(side for side in SIDES if side in binding)
        self._changed.update(seen)
        self._add(replace(entry, unseen_by=unseen_by, binds=binds), after, lines)

    def put_back(self, entry: Entry) -> None:
        """Write an entry again as it was, which tells nobody anything new."""
        state, request = self.state, self.state.undo_request
        number = state.entries + 1
        if request and request.step == entry.number:
            request = replace(request, step=number)
        entry = replace(entry, number=number, parent=state.step, start=state.step, request=request)
        entry = replace(entry, referee_plays=self.referee_plays)
        self._add(entry, *retell(state, entry))

    def mark_last(self, undo_to: int | None, backlog: Backlog) -> None:
        """Make the latest entry the end of a correction, which no player can undo alone."""
        entry = replace(self.entries[-1], undo_to=undo_to, backlog=backlog, binds=SIDES)
        self.entries[-1], self.state.backlog = entry, backlog

    def say(self, event: Event, request: UndoRequest | None) -> None:
        """A message or notice. Play stands where it was, even if a roll is waiting."""
        self._jump(self.state, (event,), (), self.state.redo, request)

    def go_to(
        self,
        target: int,
        route: tuple[list[Entry], list[Entry]],
        notice: Event,
        *,
        seen: Collection[Role],
        redo: int | None = None,
        request: UndoRequest | None = None,
    ) -> None:
        """Make `target` the latest entry in play. `route` is the entries that leave play, and that return."""
        self._dropped += [entry.number for entry in route[0]]
        self._revived += [entry.number for entry in route[1]]
        self._jump(self.history.state_after(target), (notice,), seen, redo, request)

    def _jump(
        self,
        to: State,
        events: tuple[Event, ...],
        seen: Collection[Role],
        redo: int | None,
        request: UndoRequest | None,
    ) -> None:
        entry = Entry(self.state.entries + 1, to.step, self.by, self.command, events=events, jump=True)
        entry = replace(entry, redo=redo, request=request, referee_plays=self.referee_plays)
        after, lines = retell(to, entry)
        seen = {"referee", *seen, *lines, *(ROLES if request != self.state.undo_request else ())}
        self._changed |= seen
        self._add(replace(entry, unseen_by=tuple(role for role in ROLES if role not in seen)), after, lines)

    def _add(self, entry: Entry, after: State, lines: Lines) -> None:
        self.entries.append(entry)
        self._lines[entry.number] = lines
        self.state = after
