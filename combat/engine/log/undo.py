"""Taking steps back, bringing them back again, and asking for leave to."""

from combat.engine.commands import (
    AnswerUndo,
    Correct,
    EndPhase,
    Redo,
    RequestUndo,
    Resume,
    RollSighting,
    Undo,
)
from combat.engine.events.history import TakenBack, UndoDeclined, UndoRequested
from combat.engine.log.entries import Entry, History, actions, lines_of
from combat.engine.log.writer import Writer, witnesses
from combat.engine.model.basics import ROLES, Order, Refused, Role, Side
from combat.engine.model.prompts import UndoRequest
from combat.engine.model.state import State
from combat.engine.queries import admission
from hulldown.core.text import counted

_NOTHING = "There is nothing to undo."
_REFEREE_PLAYED = (
    "You played in this battle, so it stands as it ended unless your opponent agrees. "
    "Ask to undo from your own side."
)


def why_not(state: State, role: Role, order: Order, history: History) -> str:
    """Why this role may not take play back in this way. The referee's is answered without reading the log."""
    if role == "referee":
        if (
            state.outcome
            and state.referee_plays
            and isinstance(order, Undo | Redo | AnswerUndo | Correct | Resume)
        ):
            return _REFEREE_PLAYED
        match order:
            case Undo() if state.step <= 1:
                return _NOTHING
            case Redo() if state.redo is None:
                return "There is nothing to redo."
            case RequestUndo():
                return "The referee can undo without asking."
        return ""
    match order:
        case Redo():
            return "Only the referee can redo."
        case Correct() | Resume():
            return "Only the referee can correct an action."
        case RequestUndo() if state.undo_request:
            return "A request to undo is waiting for its answer."
        case Undo() | RequestUndo():
            if (action := _last_action(history, state.step, role)) is None:
                return _NOTHING
            since = route(history, state.step, action.start)[0]
            if isinstance(order, Undo) and any(role in each.binds for each in since):
                return "Dice have been rolled, or something revealed, since then. Ask for consent to undo."
    return ""


def what_would_go(state: State, role: Role, history: History) -> str:
    """What this role's undo, or request to undo, would take back."""
    if role == "referee":
        target = _steps_back(history, state.step, 1)
        return _summary(history, route(history, state.step, target), role) if target else ""
    action = _last_action(history, state.step, role)
    return describe(history, action, role) if action else ""


def route(history: History, step: int, target: int) -> tuple[list[Entry], list[Entry]]:
    """The entries that leave play between two steps, and those that return to it, each latest first."""
    leaving: list[Entry] = []
    returning: list[Entry] = []
    while step != target:
        if step > target:
            leaving.append(history.entry(step))
            step = leaving[-1].parent
        else:
            returning.append(history.entry(target))
            target = returning[-1].parent
    return leaving, returning


def describe(history: History, action: Entry, role: Role) -> str:
    """An action in one sentence, as this role knows it."""
    if role in action.unseen_by and action.parent == action.start:
        return "An order that you did not see."
    before = history.state_after(action.start)
    if isinstance(action.command, EndPhase | RollSighting):
        return f"The end of {before.phase.label}."
    lines = [line.text for line in lines_of(history, action, role) if line.kind != "corrected"]
    if lines:
        return lines[0]
    return f"{action.pending.prompt.title}." if action.pending and role == "referee" else "An order."


def _summary(history: History, way: tuple[list[Entry], list[Entry]], role: Role) -> str:
    """What a jump undoes or brings back, as far as this role saw it: the first of it, and how much more."""
    leaving, returning = way
    if leaving and returning:
        return "A correction."
    entries = [entry for entry in reversed(leaving or returning) if role not in entry.unseen_by]
    # An action's last entry tells all of it.
    by_start = {entry.start: entry for entry in entries if entry.is_action}
    if not by_start:
        return "What was said of the remaining orders." if role == "referee" else "A ruling."
    first, *others = by_start.values()
    opening = next(entry for entry in entries if entry.start == first.start)
    if opening.parent == opening.start:
        what = describe(history, first, role)
    else:
        what = _describe_answer(history, opening, role)
    return f"{what} Also {counted(len(others), 'later action')}." if others else what


def _describe_answer(history: History, entry: Entry, role: Role) -> str:
    asked = history.state_after(entry.parent)
    prompt = asked.pending.prompt if asked.pending else None
    if prompt is None or (asked.setup.has_secrets and role not in ("referee", prompt.side)):
        return "The latest roll or choice."
    return f"The {'choice' if prompt.options else 'roll'} for “{prompt.title}”."


def _jump(writer: Writer, target: int, *, redo: int | None, again: bool = False) -> None:
    history, request = writer.history, writer.state.undo_request
    way = route(history, writer.state.step, target)
    seen = witnesses([*way[0], *way[1]])
    notice = TakenBack(
        writer.by, {role: _summary(history, way, role) for role in ROLES if role in seen}, again
    )
    if request and any(entry.number == request.step for entry in way[0]):
        request = None
    writer.go_to(target, way, notice, seen=seen, redo=redo, request=request)


def _steps_back(history: History, step: int, steps: int) -> int | None:
    """Where so many undos lead. A correction is one step, and a message is none."""
    target = None
    while steps and (entry := history.entry(step)).parent:
        step = entry.undo_to or entry.parent
        if entry.is_action or entry.undo_to:
            target, steps = step, steps - 1
    return target


def undo(writer: Writer, command: Undo) -> None:
    state, history = writer.state, writer.history
    if writer.by == "a" or writer.by == "b":
        _undo_own(writer, writer.by)
        return
    target = _steps_back(history, state.step, command.steps) if command.to is None else command.to
    if not target or target == state.step:
        raise Refused(_NOTHING)
    if command.to is not None and (target > state.step or route(history, state.step, target)[1]):
        raise Refused("That step is not in effect.")
    _jump(writer, target, redo=state.entries)


def _undo_own(writer: Writer, side: Side) -> None:
    """Take back a player's latest action and keep what others did meanwhile, unseen or not."""
    history, step = writer.history, writer.state.step
    entry = _last_action(history, step, side)
    assert entry is not None
    later = route(history, step, entry.number)[0]
    seen, request = witnesses([entry]), writer.state.undo_request
    notice = TakenBack(side, {role: describe(history, entry, role) for role in ROLES if role in seen})
    if request and request.step == entry.number:
        request = None
    writer.go_to(entry.parent, ([*later, entry], []), notice, seen=seen, request=request)
    for kept in reversed(later):
        writer.put_back(kept)


def redo(writer: Writer) -> None:
    assert writer.state.redo is not None
    was = writer.history.entry(writer.state.redo)
    _jump(writer, was.step, redo=was.redo, again=True)


def _last_action(history: History, step: int, side: Role) -> Entry | None:
    return next((entry for entry in actions(history, step) if entry.by == side and entry.is_action), None)


def request_undo(writer: Writer) -> None:
    side, history = writer.by, writer.history
    action = _last_action(history, writer.state.step, side)
    assert action is not None and (side == "a" or side == "b")
    what = {role: describe(history, action, role) for role in ROLES}
    writer.say(UndoRequested(side, what), UndoRequest(side, action.number, what))


def answer_undo(writer: Writer, command: AnswerUndo) -> None:
    request = writer.state.undo_request
    if reason := admission.why_not_verdict(command, request.side if request else None, writer.by):
        raise Refused(reason)
    assert request is not None
    action = _last_action(writer.history, request.step, request.side)
    if not (command.agree and action):
        writer.say(UndoDeclined(withdrawn=writer.by == request.side), None)
        return
    history = writer.history
    way = route(history, writer.state.step, action.start)
    seen = witnesses(way[0])
    # Everybody was told of the request, so everybody is told of its end.
    what = {
        role: _summary(history, way, role) if role in seen else describe(history, action, role)
        for role in ROLES
    }
    writer.go_to(action.start, way, TakenBack(writer.by, what, asked_by=request.side), seen=ROLES)
