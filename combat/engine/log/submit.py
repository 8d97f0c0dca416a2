"""`submit` turns a command into new entries of the log."""

from collections.abc import Callable

from msgspec.structs import replace

from combat.engine.actions.play import ALL, APP
from combat.engine.commands import (
    Answer,
    AnswerUndo,
    ChangeLock,
    Command,
    Concede,
    Correct,
    EndBattle,
    Note,
    Redo,
    RequestUndo,
    Resume,
    Undo,
)
from combat.engine.dice import Dice
from combat.engine.events.history import LockChanged, Noted
from combat.engine.log import correct, decide, rolls, undo
from combat.engine.log.entries import Entry, History, Step, line_of_play
from combat.engine.log.writer import EDITION, Writer
from combat.engine.model.basics import MAX_EVENTS, Order, Refused, Role
from combat.engine.model.disguise import in_own_words
from combat.engine.model.prompts import Prompt
from combat.engine.model.state import State
from combat.engine.player.view import Past, View, view
from combat.engine.queries import admission

# All that a full log still takes.
LAST_ORDERS = (Undo, EndBattle, Concede, ChangeLock)
_REFEREE_PLAYS = {"locked": True, "solo": True, "agreed": False, "opened": False}


def submit(state: State, command: Command, *, by: Role, dice: Dice, history: History) -> Step:
    """Carry out a command against the latest state. Raises Refused, and then nothing is to be saved."""
    if by == "spectator":
        raise Refused(admission.SPECTATING)
    if max(state.events, state.entries) >= MAX_EVENTS and not isinstance(command, LAST_ORDERS):
        raise Refused(f"The battle has reached the limit of {MAX_EVENTS:,} events. It can only be ended.")
    writer = Writer(state, command, by, dice, history)
    try:
        _carry_out(writer)
    except Refused as refusal:
        raise Refused(in_own_words(state.setup, by, str(refusal))) from None
    return writer.finish()


def view_with_past(state: State, role: Role, dice: Dice, history: Callable[[], History]) -> View:
    """A view that also offers undoing and correcting. The log is read only when it is asked about those."""

    def why_not(order: Order) -> str:
        if not (isinstance(order, Correct | Resume) or (isinstance(order, Undo) and order != Undo())):
            return undo.why_not(state, role, order, history())
        try:
            submit(state, order, by=role, dice=dice, history=history())
        except Refused as refusal:
            return str(refusal)
        return ""

    return view(state, role, Past(why_not, lambda: undo.what_would_go(state, role, history())))


def _carry_out(writer: Writer) -> None:
    state, command, by = writer.state, writer.command, writer.by
    if reason := undo.why_not(state, by, command, writer.history):
        raise Refused(reason)
    match command:
        case Answer():
            _answer(writer, command)
        case Undo():
            undo.undo(writer, command)
        case Redo():
            undo.redo(writer)
        case RequestUndo():
            undo.request_undo(writer)
        case AnswerUndo():
            undo.answer_undo(writer, command)
        case Correct():
            correct.correct(writer, command)
        case Note():
            if reason := admission.why_not_note(command):
                raise Refused(reason)
            writer.say(Noted(command.text.strip(), by, command.public, command.sealed), state.undo_request)
        case ChangeLock():
            if by != "referee":
                raise Refused("Only the referee has a lock.")
            writer.referee_plays = _REFEREE_PLAYS.get(command.change, state.referee_plays)
            writer.say(LockChanged(command.change, command.side, command.level), state.undo_request)
        case _ if state.pending and not admission.may_interrupt(command):
            raise Refused(admission.WAITING)
        case Resume():
            correct.resume(writer, command)
        case _:
            writer.act(command, by, {}, decide.decide(state, command, by, writer.dice))


def _answer(writer: Writer, answer: Answer) -> None:
    state, history = writer.state, writer.history
    entry = history.entry(state.step)
    pending = entry.pending
    if reason := admission.why_not_answer(answer, pending.prompt if pending else None, writer.by):
        raise Refused(reason)
    assert pending is not None
    value = next((given for given in (answer.roll, answer.choice) if given is not None), APP)
    given = pending.answers | {pending.prompt.key: value} | ({ALL: APP} if answer.rest else {})
    answers = {rolls.present_key(key): value for key, value in given.items()}
    settled = pending.settled if pending.edition == EDITION else _rolls_asked(history, entry)
    kept = rolls.kept_rolls(history, entry, pending.command, state)
    decision = decide.decide(
        state, pending.command, pending.by, writer.dice, answers, kept=kept, settled=settled
    )
    writer.act(pending.command, pending.by, answers, decision, replays=entry.replays, settled=settled)
    if entry.undo_to and entry.replays:
        # The rolls that a correction asks for are part of it. Those that were waiting anyway are not.
        was_waiting = history.entry(entry.replays).pending is not None and not state.backlog.due
        correct.carry_on(writer, state.backlog, None if was_waiting else entry.undo_to)


def _rolls_asked(history: History, waiting: Entry) -> tuple[Prompt, ...]:
    """Every roll that an action has asked for, with the number that the table was given."""
    asked = []
    for entry in line_of_play(history, waiting.number):
        if entry.pending is None:
            break
        asked.append(replace(entry.pending.prompt, key=rolls.present_key(entry.pending.prompt.key)))
    return tuple(prompt for prompt in asked if not prompt.options)
