"""Corrections: an action is resolved again with its own rolls, and so is whatever followed and still fits."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from combat.engine.actions.play import ALL, APP, CHOICES
from combat.engine.commands import (
    Command,
    Correct,
    DeclareFire,
    EndPhase,
    Fire,
    Note,
    Resume,
    RollSighting,
    Target,
)
from combat.engine.dice import Dice
from combat.engine.events.history import Corrected, CorrectionBegan, OrdersLeftOut, PlayStopped
from combat.engine.events.sighting import RangeSet
from combat.engine.log import decide, rolls
from combat.engine.log.decide import Decision
from combat.engine.log.entries import Answers, Entry, History, actions
from combat.engine.log.undo import describe, route
from combat.engine.log.writer import CORRECTED, Writer, witnesses
from combat.engine.model.basics import ROLES, Phase, Refused, Role
from combat.engine.model.disguise import in_own_words
from combat.engine.model.prompts import Backlog
from combat.engine.model.state import State
from combat.engine.model.words import listed
from combat.engine.player.view import view

MOST_STEPS_TO_CORRECT = 300
_CORRECTABLE = ("fire", "declare_fire", "move", "roll_sighting", "inflict", "set_range", "report_fall")

Aim = TypeVar("Aim", Fire, Target)


class RemainingOrder(NamedTuple):
    turn: int
    phase: Phase
    text: str


class Remaining(NamedTuple):
    """The orders that a correction could not give again by itself."""

    orders: tuple[RemainingOrder, ...]
    # Why the first of them cannot simply be given now, and whether the referee may have it all the same.
    obstacle: str
    may_resume: bool


class _Again(NamedTuple):
    """An order as it would go if it were given again now."""

    command: Command
    by: Role
    answers: Answers
    decision: Decision


def is_correctable(entry: Entry) -> bool:
    return not entry.jump and entry.start > 0 and (bool(entry.rolls) or entry.command.kind in _CORRECTABLE)


def action_at(state: State, step: int, history: History) -> tuple[Entry, list[Entry]]:
    """The last entry of the action that this step belongs to, and of each later action, in order."""
    later: list[Entry] = []
    for entry in islice(actions(history, state.step), MOST_STEPS_TO_CORRECT):
        if entry.start < step:
            if entry.start and entry.is_action and not route(history, entry.number, step)[1]:
                return entry, [each for each in reversed(later) if _is_given_again(each)]
            break
        later.append(entry)
    raise Refused(f"Only one of the last {MOST_STEPS_TO_CORRECT} actions in effect can be corrected.")


def _is_given_again(entry: Entry) -> bool:
    return entry.is_action or isinstance(entry.command, Note)


def correct(writer: Writer, correction: Correct) -> None:
    was, history = writer.state, writer.history
    action, later = action_at(was, min(correction.step, was.entries), history)
    if correction.step > action.number:
        raise Refused("That step is not in effect.")
    if correction.command is not None and type(correction.command) is not type(action.command):
        raise Refused("A correction must be the same kind of action as the one that it corrects.")
    if {roll.key for roll in correction.rolls} - {roll.key for roll in action.rolls}:
        raise Refused("That action has no such roll.")

    way = route(history, was.step, action.start)
    seen = witnesses(way[0])
    request = was.undo_request if was.undo_request and was.undo_request.step <= action.start else None
    notice = CorrectionBegan(tuple(role for role in ROLES if role in seen))
    writer.go_to(action.start, way, notice, seen=seen, request=request)

    command = correction.command or action.command
    typed: Answers = {
        rolls.moved_key(roll.key, action.command, command, writer.state): roll.total
        for roll in correction.rolls
    }
    by = "referee" if correction.command else action.by
    again = _again(writer.state, action, writer.dice, history, command, by, typed | {CORRECTED: 1})
    writer.act(*again, replays=action.number)
    steps = (*(entry.number for entry in later), *was.backlog.steps)
    carry_on(writer, Backlog(steps, due=len(later)), undo_to=was.step)


def resume(writer: Writer, command: Resume) -> None:
    state = writer.state
    steps = _still_to_give(state, state.backlog.steps, writer.history)
    if not steps:
        raise Refused("No orders remain from a correction.")
    if command.skip:
        first = describe(writer.history, writer.history.entry(steps[0]), "referee")
        writer.remark(OrdersLeftOut(first, len(steps[: command.skip])))
    else:
        _give_again(writer, writer.history.entry(steps[0]), insisting=True)
    rest = steps[command.skip or 1 :]
    carry_on(writer, Backlog(rest, due=len(rest)), undo_to=state.step)


def carry_on(writer: Writer, backlog: Backlog, undo_to: int | None) -> None:
    """Give the orders that are due, until one asks for a roll or no longer fits."""
    steps, due = backlog.steps, backlog.due
    while due and not writer.state.pending:
        entry = writer.history.entry(steps[0])
        try:
            if not _has_lapsed(writer.state, entry, writer.history):
                _give_again(writer, entry)
        except Refused as refusal:
            writer.remark(PlayStopped(str(refusal)))
            due = 0
        else:
            steps, due = steps[1:], due - 1
    writer.mark_last(undo_to, Backlog(steps, due))


def remaining(state: State, dice: Dice, history: History) -> Remaining | None:
    steps = () if state.pending else _still_to_give(state, state.backlog.steps, history)
    if not steps:
        return None
    entries, orders = [history.entry(step) for step in steps], []
    for entry in entries:
        then = history.state_after(entry.start)
        orders.append(RemainingOrder(then.turn, then.phase, describe(history, entry, "referee")))
    if not entries[0].is_action:
        return Remaining(tuple(orders), "", may_resume=True)
    try:
        _next_order(state, entries[0], dice, history)
    except Refused as refusal:
        return Remaining(tuple(orders), in_own_words(state.setup, "referee", str(refusal)), may_resume=False)
    return Remaining(tuple(orders), _doubt(state, entries[0], history), may_resume=True)


def _still_to_give(state: State, steps: Sequence[int], history: History) -> tuple[int, ...]:
    return tuple(step for step in steps if not _has_lapsed(state, history.entry(step), history))


def _has_lapsed(state: State, entry: Entry, history: History) -> bool:
    """Whether it only ended a phase that is over, or a side's share in one."""
    if not isinstance(entry.command, EndPhase | RollSighting):
        return False
    then = history.state_after(entry.start)
    finished = (entry.command.side or entry.by) in state.done
    return bool(state.outcome) or then.clock < state.clock or (then.clock == state.clock and finished)


def _give_again(writer: Writer, entry: Entry, *, insisting: bool = False) -> None:
    if not entry.is_action:
        writer.put_back(entry)
        return
    again = _next_order(writer.state, entry, writer.dice, writer.history)
    if not insisting and (doubt := _doubt(writer.state, entry, writer.history)):
        raise Refused(doubt)
    writer.act(*again, replays=entry.number)


def _next_order(state: State, entry: Entry, dice: Dice, history: History) -> _Again:
    """Raises Refused if it cannot be given now."""
    then = history.state_after(entry.start)
    if then.clock > state.clock and not state.outcome:
        raise Refused(f"The next order was given in {_moment(then)}, and play is in {_moment(state)}.")
    command = entry.command if then.setup.map else _without_inherited_ranges(entry, state, then)
    return _again(state, entry, dice, history, command, entry.by, {})


def _doubt(state: State, entry: Entry, history: History) -> str:
    """Why the referee might not want an order, although it can be given."""
    then = history.state_after(entry.start)
    if then.clock < state.clock:
        return f"The next order was given in {_moment(then)}, which is over."
    if isinstance(entry.command, EndPhase) and (freed := _able(state) - _able(then)):
        names = listed(state.setup.with_own_labels.name_of[unit] for unit in state.units if unit in freed)
        return f"{names} can act in {state.phase.label}, and could not before the correction."
    return ""


def _moment(state: State) -> str:
    return f"{state.phase.label} of turn {state.turn}" if state.turn else state.phase.label


def _able(state: State) -> set[str]:
    units = view(state, "referee").units.values()
    return {unit.id for unit in units if unit.may_move or unit.may_fire}


def _again(
    state: State, entry: Entry, dice: Dice, history: History, command: Command, by: Role, changes: Answers
) -> _Again:
    """Decide an entry's action again. Where the correction makes no difference to it, its facts stand."""
    made = {roll.key for roll in entry.rolls}
    # Rolls that are new are asked for, even if the app was told to make the rest of the old ones.
    given = {CHOICES if key == ALL else key: value for key, value in entry.answers.items() if key not in made}

    def decided(state: State, command: Command, by: Role, extra: Answers) -> tuple[Answers, Decision | str]:
        answers = {rolls.moved_key(key, entry.command, command, state): value for key, value in given.items()}
        kept = rolls.kept_rolls(history, entry, command, state)
        try:
            return answers | extra, decide.decide(state, command, by, dice, answers | extra, kept=kept)
        except Refused as refusal:
            return answers, str(refusal)

    answers, decision = decided(state, command, by, changes)
    facts = tuple(event for event in entry.events if not isinstance(event, Corrected))

    def repeats(outcome: Decision | str) -> bool:
        return not isinstance(outcome, str) and not outcome.prompt and outcome.events == facts

    then = history.state_after(entry.start)
    if not (entry.pending or repeats(decision) or repeats(decided(then, entry.command, entry.by, {})[1])):
        # The rules have changed since. If they now lead to the same, corrected or not, that is all it is.
        _, corrected = decided(state, command, by, changes | {ALL: APP})
        _, uncorrected = decided(then, entry.command, entry.by, {ALL: APP})
        untouched = all(state.units.get(unit) == then.units.get(unit) for unit in _named(entry))
        if corrected == uncorrected and untouched:
            decision = Decision(facts, entry.rolls)
    if isinstance(decision, str):
        raise Refused(decision)
    return _Again(command, by, answers, decision)


def _named(entry: Entry) -> set[str]:
    named = (getattr(event, role, None) for event in entry.events for role in ("unit", "firer", "target"))
    return {item for item in named if item}


def _without_inherited_ranges(entry: Entry, state: State, then: State) -> Command:
    """A range or aspect that only repeated the known one was not typed for that pair, and follows it."""
    if entry.pending or state.ranges == then.ranges:
        return entry.command
    typed_for = {frozenset((event.a, event.b)) for event in entry.events if isinstance(event, RangeSet)}

    def bare(firer: str, aim: Aim) -> Aim:
        if frozenset((firer, aim.target)) in typed_for:
            return aim
        return replace(aim, range_m=None, aspect=None, firer_aspect=None)

    def bare_attack(attack: Fire) -> Fire:
        return replace(bare(attack.firer, attack), more=tuple(bare(attack.firer, aim) for aim in attack.more))

    match entry.command:
        case Fire() as attack:
            return bare_attack(attack)
        case DeclareFire(attacks):
            return DeclareFire(tuple(map(bare_attack, attacks)))
    return entry.command
