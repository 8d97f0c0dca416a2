"""The few steps that decided a finished battle. They are chosen by a rule of thumb, and told from the log."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from combat.engine.actions.morale import still_fighting
from combat.engine.events.base import Event
from combat.engine.events.falls import UnitShelled
from combat.engine.events.fire import ExchangeBegan, ShotFired, Struck, UnitLost
from combat.engine.events.morale import MoraleChanged
from combat.engine.events.referee import UnitOverridden
from combat.engine.events.turn import TurnBegan
from combat.engine.log.entries import Entry, History, after_entry, line_of_play
from combat.engine.model.basics import ENEMY, SIDES, Side
from combat.engine.model.setup import Setup
from combat.engine.model.state import State
from combat.engine.model.words import listed
from combat.engine.queries import geometry
from combat.engine.queries.objectives import holder_of
from combat.rules import terrain
from combat.rules.morale import Morale
from hulldown.core.text import counted

# An entry that holds none of these plays no part, so a long log need not be read whole.
TELLING_EVENTS = tuple(
    str(kind.__struct_config__.tag) for kind in (UnitLost, MoraleChanged, UnitOverridden, TurnBegan)
)
_MOST, _FEWEST, _MOST_NAMED = 3, 2, 3
_LAST_TURNS = 3
_LONG_SHOT = 10
_FOR_A_FEAT, _FOR_A_SCARE = 1.25, 0.4
# What a unit counts for, in choosing the moments only.
_WORTH = {"vehicle": 1, "towed_gun": 0.5, "infantry": 0.5, "soft_skinned": 0.2}
_WILL: dict[Morale, float] = {"steady": 1, "broken": 0.5, "pinned": 0.5, "withdrawing": 0, "surrendered": 0}
_GIVING_WAY = {
    "broken": "breaks",
    "pinned": "is pinned",
    "withdrawing": "withdraws",
    "surrendered": "surrenders",
}
_FROM = {"side": " from the flank", "rear": " from behind", "top": " from above"}


class Moment(NamedTuple):
    turn: int
    text: str
    # Its number in the log.
    entry: int


class _Blow(NamedTuple):
    """A unit lost, or a platoon giving way."""

    against: Side
    text: str
    stress: float = 1


class _Swing(NamedTuple):
    entry: int
    turn: int
    blows: list[_Blow]
    # The change in Side A's share of the strength.
    towards_a: float

    def size_for(self, side: Side) -> float:
        stress = max((blow.stress for blow in self.blows if blow.against != side), default=0)
        return stress * (self.towards_a if side == "a" else -self.towards_a)


def moments(end: State, entries: Iterable[Entry], history: History) -> list[Moment]:
    """In order of play. `entries` are those in effect, oldest first. They tell both sides' secrets."""
    if end.outcome is None:
        return []
    setup, winner = end.setup.with_own_labels, end.outcome.winner
    swings, ground = list(_swings(end, entries)), _objective(end, history)

    def largest(sides: Sequence[Side], number: int) -> list[_Swing]:
        sized = [(max(each.size_for(side) for side in sides), each) for each in swings]
        return [each for size, each in sorted(sized, key=lambda pair: -pair[0]) if size > 0][: max(number, 0)]

    chosen = largest([winner] if winner else SIDES, _MOST - len(ground))
    # A battle that was won on the ground, or given up, may have gone the other way in the fighting.
    chosen += largest([ENEMY[winner]], _FEWEST - len(ground) - len(chosen)) if winner else []
    told = [
        Moment(each.turn, _told(each, setup, history.state_after(each.entry)), each.entry) for each in chosen
    ]
    return sorted([*told, *ground], key=lambda moment: moment.entry)


def _swings(end: State, entries: Iterable[Entry]) -> Iterator[_Swing]:
    setup, turn = end.setup.with_own_labels, 0
    worth = {unit: _WORTH[sheet.kind] for unit, sheet in setup.sheet_of.items()}
    whole = {side: sum(worth[unit] for unit in setup.forces[side]) for side in SIDES}
    will: dict[str, float] = dict.fromkeys(setup.formation, 1)
    gone: set[str] = set()

    def share_of_a() -> float:
        """By Lanchester's square law, with the sides taken as level at the start."""
        a, b = (
            sum(
                worth[unit] * will[setup.unit[unit].platoon]
                for unit in setup.forces[side]
                if unit not in gone
            )
            / whole[side]
            for side in SIDES
        )
        return a * a / (a * a + b * b) if a or b else 0.5

    share = share_of_a()
    for entry in entries:
        blows: list[_Blow] = []
        began_in = turn
        for place, event in enumerate(() if entry.jump else entry.events):
            match event:
                case TurnBegan():
                    turn = event.turn
                case UnitOverridden():
                    (gone.discard if event.state.still_to_fight else gone.add)(event.unit)
                case UnitLost(unit=unit) if unit not in gone:
                    gone.add(unit)
                    # The referee may have put it back in the fight.
                    if event.status in ("knocked_out", "destroyed") and not end.units[unit].still_to_fight:
                        began_in = began_in if blows else turn
                        blows.append(_loss(setup, event, entry.events[:place]))
                case MoraleChanged(platoon=platoon):
                    if _WILL[event.morale] < will[platoon] and not gone.issuperset(setup.members[platoon]):
                        began_in = began_in if blows else turn
                        text = f"{setup.name_of[platoon]} {_GIVING_WAY[event.morale]}"
                        rallied = end.formations[platoon].morale == "steady"
                        blows.append(_Blow(setup.side_of[platoon], text, _FOR_A_SCARE if rallied else 1))
                    will[platoon] = _WILL[event.morale]
        if any(event.kind in TELLING_EVENTS for event in entry.events):
            before, share = share, share_of_a()
            if blows:
                yield _Swing(entry.number, began_in, blows, share - before)


def _loss(setup: Setup, lost: UnitLost, earlier: Sequence[Event]) -> _Blow:
    unit, by, side = lost.unit, lost.by, setup.side_of[lost.unit]
    name, destroyed = setup.name_of[unit], lost.status == "destroyed"
    if by is None or by not in setup.unit:
        shelled = any(isinstance(each, UnitShelled) and each.unit == unit for each in earlier)
        fate = (
            "wiped out"
            if setup.sheet_of[unit].kind == "infantry"
            else "destroyed"
            if destroyed
            else "knocked out"
        )
        return _Blow(side, f"{name} is {fate}{' under shellfire' * shelled}")
    exchange = next((each for each in reversed(earlier) if isinstance(each, ExchangeBegan)), None)
    shot = next((each for each in reversed(earlier) if isinstance(each, ShotFired)), None)
    struck = next(
        (each for each in reversed(earlier) if isinstance(each, Struck) and each.unit == unit), None
    )
    angle = _FROM.get(struck.aspect, "") if struck and setup.sheet_of[unit].kind == "vehicle" else ""
    text = f"{setup.name_of[by]} {'destroys' if destroyed else 'knocks out'} {name}{angle}"
    if exchange and {exchange.firer, exchange.target} == {by, unit}:
        text += f" at {exchange.range_m:,} m"
        if exchange.firer == unit:
            text += " in reply" if exchange.firer_first else " by firing first"
    needs = shot.throw.needs if shot and shot.hit and (shot.firer, shot.target) == (by, unit) else 0
    if needs >= _LONG_SHOT:
        text += f" with a shot that needed {needs}+"
    return _Blow(side, text, _FOR_A_FEAT if angle or needs >= _LONG_SHOT else 1)


def _told(swing: _Swing, setup: Setup, after: State) -> str:
    """The blows against the side that came off worse are named first."""
    worse: Side = "b" if swing.towards_a > 0 else "a"
    blows = sorted(swing.blows, key=lambda blow: blow.against != worse)
    sentences = [f"{blow.text}." for blow in blows[:_MOST_NAMED]]
    if more := len(blows[_MOST_NAMED:]):
        sentences.append(f"The log has {counted(more, 'more loss', 'more losses')} in this step.")
    left = {side: sum(still_fighting(after, unit) for unit in setup.forces[side]) for side in SIDES}
    ahead = max(SIDES, key=left.__getitem__)
    most, fewest = left[ahead], left[ENEMY[ahead]]
    if most == fewest:
        sentences.append(f"That leaves {counted(most, 'unit')} a side in the fight.")
    else:
        sentences.append(
            f"That leaves {setup.side_name(ahead)} with {counted(most, 'unit')} against {fewest or 'none'}."
        )
    return " ".join(sentences)


def _objective(end: State, history: History) -> list[Moment]:
    """When time ran out: the last change of hands that counted, or else who was there."""
    assert end.outcome is not None
    setup, winner = end.setup.with_own_labels, end.outcome.winner
    holders = {index: holder_of(end, index) for index in range(len(setup.objectives))}
    counted_ones = [index for index, side in holders.items() if winner in (None, side)]
    if end.outcome.cause != "time" or not counted_ones:
        return []
    last_turns = []
    for entry in line_of_play(history, end.step):
        last_turns.append(entry)
        if any(
            isinstance(each, TurnBegan) and each.turn <= end.turn - _LAST_TURNS + 1 for each in entry.events
        ):
            break
    state, found = history.state_after(last_turns.pop().number), []
    held = {index: holder_of(state, index) for index in counted_ones}
    for entry in reversed(last_turns):
        turn, state = state.turn, after_entry(state, entry)
        for index, was in held.items():
            if (now := holder_of(state, index)) != was and now == holders[index]:
                name = setup.objectives[index].name
                if now:
                    text = f"{setup.side_name(now)} takes {name}{_there(state, index, now)}, and keeps it."
                elif was:
                    text = f"{setup.side_name(was)} loses its hold on {name}, and nobody holds it at the end."
                found = [Moment(turn, text, entry.number)]
            held[index] = now
    if found or not winner:
        return found
    name, there = setup.objectives[counted_ones[0]].name, _there(end, counted_ones[0], winner)
    return [
        Moment(end.turn, f"As time runs out, {setup.side_name(winner)} still holds {name}{there}.", end.step)
    ]


def _there(state: State, index: int, side: Side) -> str:
    setup = state.setup.with_own_labels
    objective = setup.objectives[index]
    if index in state.holders or not (setup.map and objective.position):
        return ""
    names = [
        setup.name_of[unit]
        for unit in state.in_field(side)
        if state.morale_of(unit) == "steady"
        and terrain.range_m(geometry.place(state.units[unit]), objective.position) <= objective.radius_m
    ]
    return f" with {listed(names) if len(names) <= _MOST_NAMED else counted(len(names), 'unit')}"
