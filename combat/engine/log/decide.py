"""The two halves of a battle: `decide` turns a command into events, and `apply` turns events into state."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from combat.engine.actions import turn
from combat.engine.actions.play import HANDLERS, Asking, Play
from combat.engine.dice import REPEATABLE, Dice
from combat.engine.events.base import Event, Telling, Voice
from combat.engine.model.basics import ROLES, Order, Refused, Role
from combat.engine.model.disguise import in_own_words
from combat.engine.model.prompts import Line, Prompt, RollMade
from combat.engine.model.ranges import RangeBook
from combat.engine.model.real_dice import usable_real_dice
from combat.engine.model.setup import Setup
from combat.engine.model.state import Conditions, FormationState, State, UnitState
from combat.engine.queries import admission

Lines = dict[Role, tuple[Line, ...]]


class Decision(NamedTuple):
    """With a `prompt`, the events are only what has happened so far, and are not yet recorded."""

    events: tuple[Event, ...]
    rolls: tuple[RollMade, ...]
    prompt: Prompt | None = None


def initial_state(setup: Setup) -> State:
    """Before the first entry, which is `Begin`."""
    units = {
        spec.id: UnitState(
            status="waiting"
            if any(each.arrives_turn > 1 for each in setup.chain(spec.platoon))
            else "active",
            cover=spec.cover,
            defilade=spec.defilade,
            harm=spec.harm,
            spent=spec.spent,
            orders=spec.orders,
            carrier=spec.carrier,
        )
        for spec in setup.units
    }
    real_dice = tuple(kind for kind in setup.real_dice if kind in usable_real_dice(setup))
    return State(
        units,
        {formation.id: FormationState() for formation in setup.formations},
        Conditions(setup.night, setup.poor_weather, setup.everyone_sees, real_dice),
        RangeBook(setup.opening_range_m),
        attached_setup=setup,
    )


def decide(
    state: State,
    command: Order,
    by: Role,
    dice: Dice,
    answers: Mapping[str, int | str] | None = None,
    *,
    kept: Mapping[str, RollMade] | None = None,
    settled: Iterable[Prompt] = (),
) -> Decision:
    """What a command leads to. Raises Refused. It changes nothing."""
    if state.outcome:
        raise Refused(admission.OVER)
    if type(command) not in HANDLERS:
        raise Refused("That is not an order that can be carried out.")
    play = Play(state, by, dice, answers or {})
    play.kept, play.settled = kept or {}, {prompt.key: prompt for prompt in settled}
    try:
        HANDLERS[type(command)](play, command)
        turn.end_if_decided(play)
    except Asking as asking:
        return Decision(tuple(play.events), tuple(play.rolls), asking.prompt)
    return Decision(tuple(play.events), tuple(play.rolls))


def carried_out(
    state: State, command: Order, by: Role, dice: Dice, answers: Mapping[str, int | str]
) -> State:
    """The state after a command, for play that keeps no log. The answers must leave nothing to ask."""
    play = Play(state, by, dice, answers)
    HANDLERS[type(command)](play, command)
    turn.end_if_decided(play)
    count_repeats(play.state, play.rolls)
    return play.state


def count_repeats(state: State, rolls: Iterable[RollMade]) -> None:
    """So that the next roll for the same purpose in this phase gets other dice."""
    if keys := [roll.key for roll in rolls if REPEATABLE in roll.key]:
        now = f"{state.turn}/{state.phase}/"
        times = Counter(state.times_rolled) + Counter(keys)
        state.times_rolled = {key: count for key, count in times.items() if key.startswith(now)}


def apply(state: State, events: Iterable[Event]) -> State:
    """Facts only: no dice and no charts."""
    after = state.copy()
    for event in events:
        event.apply(after)
    return after


def narrate(state: State, events: Sequence[Event]) -> tuple[State, Lines, frozenset[Role]]:
    """Apply events, and also give each role's lines, and the roles that were told of a roll or revelation."""
    after = state.copy()
    apart = state.setup.has_secrets or any(event.private for event in events)
    roles = ROLES if apart else ROLES[:1]
    voices = [Voice(after, role) for role in roles]
    lines: dict[Role, list[Line]] = {role: [] for role in roles}
    bound = set()
    for event in events:
        tellings = [event.tell(voice) for voice in voices]
        event.apply(after)
        for role, telling in zip(roles, tellings, strict=True):
            if telling:
                text, tone, detail = Telling(telling) if isinstance(telling, str) else telling
                if state.setup.disguises:
                    text, *working = (in_own_words(state.setup, role, each) for each in (text, *detail))
                    detail = tuple(working)
                lines[role].append(Line(text, after.turn, after.phase, event.kind, tone, detail))
                if event.binding:
                    bound.add(role)
    if apart:
        return after, {role: tuple(told) for role, told in lines.items() if told}, frozenset(bound)
    shared = tuple(lines["referee"])
    return after, dict.fromkeys(ROLES if shared else (), shared), frozenset(ROLES if bound else ())
