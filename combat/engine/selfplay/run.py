"""Playing the battles, and checking the engine as they go."""

from collections import Counter
from random import Random
from typing import TypedDict

from msgspec.structs import replace

from afvdesign.rules.charts import PRINTED, Charts
from combat.engine.battle import Battle
from combat.engine.commands import (
    AnswerUndo,
    Command,
    Correct,
    Fire,
    Redo,
    RequestUndo,
    Resume,
    Undo,
)
from combat.engine.dice import SeededDice
from combat.engine.events.fire import ExchangeBegan, ShotFired, StripsFired
from combat.engine.events.movement import Moved, ScreenFired, Traversed
from combat.engine.events.sighting import SightingRolled
from combat.engine.log import codec, invariants
from combat.engine.log import decide as core
from combat.engine.log.entries import Entry
from combat.engine.model.basics import ENEMY, SIDES, Refused, Role
from combat.engine.model.disguise import disguised
from combat.engine.model.setup import Mode
from combat.engine.model.state import State
from combat.engine.player.report import report
from combat.engine.queries.readiness import acting
from combat.engine.selfplay import ground, guns_and_troops
from combat.engine.selfplay.players import next_order
from combat.engine.selfplay.setups import random_setup

MOST_ORDERS = 5000
_SECOND_THOUGHTS, _REFEREEING = 0.03, 0.15


class Broken(Exception):
    """The engine did something that it never should."""


class Tally(TypedDict):
    battles: int
    finished: int
    events: dict[str, int]


def selfplay(
    battles: int, seed: int, mode: Mode = "table", *, with_artillery: bool = False, charts: Charts = PRINTED
) -> Tally:
    events: Counter[str] = Counter()
    finished = 0
    for number in range(1, battles + 1):
        name = f"{seed}/{number}"
        try:
            battle = play_one(name, mode, with_artillery=with_artillery, charts=charts)
        except Exception as error:
            raise Broken(f"Battle {number} of seed {seed}: {type(error).__name__}: {error}") from error
        finished += battle.state.outcome is not None
        events.update(event.kind for entry in battle.in_effect() for event in entry.events)
    return {"battles": battles, "finished": finished, "events": dict(sorted(events.items()))}


def play_one(seed: str, mode: Mode, *, with_artillery: bool = False, charts: Charts = PRINTED) -> Battle:
    rng = Random(seed)
    setup = random_setup(rng, mode, charts)
    if with_artillery:
        setup = guns_and_troops.equip(setup, rng)
    if setup.hidden and rng.random() < 0.3:
        setup = disguised(setup, seed)
    return play_out(Battle(setup, SeededDice(seed)), rng)


def play_out(battle: Battle, rng: Random) -> Battle:
    """From wherever it stands to its end. Raises Broken."""
    for _ in range(MOST_ORDERS):
        if battle.state.outcome:
            _check_the_record(battle)
            return battle
        if rng.random() < _SECOND_THOUGHTS:
            _try(battle, *_second_thought(rng, battle))
        elif rng.random() < 0.05:
            _undo_then_redo(battle, rng.randint(1, 8))
        else:
            order, by = offered_order(rng, battle)
            refusal = _try(battle, order, by)
            _require(not refusal, f"{by} was offered {codec.dump(order)}, and refused: {refusal}")
    raise Broken(f"it did not end in {MOST_ORDERS:,} orders")


def offered_order(rng: Random, battle: Battle) -> tuple[Command, Role]:
    """On a map the sides play from their own views, with a referee who steps in now and then."""
    state = battle.state
    if request := state.undo_request:
        by: Role = rng.choice(("referee", ENEMY[request.side]))
        return AnswerUndo(rng.random() < 0.5), by
    side = state.pending.prompt.side if state.pending else rng.choice(acting(state))
    by = side if side and battle.setup.map and rng.random() > _REFEREEING else "referee"
    return next_order(rng, battle.view(by), side or "a"), by


def _second_thought(rng: Random, battle: Battle) -> tuple[Command, Role]:
    """Undoing and correcting depend on the log, which no view holds, so these may be refused."""
    if battle.state.backlog.steps and rng.random() < 0.5:
        return Resume(rng.choice((0, 1, 99))), "referee"
    if rng.random() < 0.3:
        return rng.choice((Undo(), RequestUndo())), rng.choice(SIDES)
    thoughts: list[Command] = [Undo(rng.randint(1, 3)), Redo()]
    for entry in battle.in_effect()[-6:]:
        if isinstance(entry.command, Fire):
            thoughts.append(Correct(entry.number, replace(entry.command, modifier=rng.choice((-3, 2)))))
    return rng.choice(thoughts), "referee"


def _require(holds: object, fault: str) -> None:
    if not holds:
        raise Broken(fault)


def _try(battle: Battle, command: Command, by: Role) -> str:
    """The refusal, if there is one."""
    before = battle.state
    snapshot = codec.dump_state(before)
    try:
        step, refusal = battle.do(command, by), ""
    except Refused as error:
        step, refusal = None, str(error)
    _require(codec.load_state(snapshot, battle.setup) == before, f"{command.kind} altered an earlier state")
    if step is None:
        return refusal
    for fault in invariants.broken(battle.state) + ground.misplaced(battle.state):
        raise Broken(f"after {command.kind}, {fault}")
    guns_and_troops.check(battle.state)
    for entry in step.entries:
        _check_actors(battle.state_after(entry.parent), entry)
        for fault in ground.stuck(battle.state_after(entry.parent), entry):
            raise Broken(fault)
    return ""


def _check_actors(state: State, entry: Entry) -> None:
    """No dead unit acts, and ammunition is never negative, even in the middle of an exchange."""
    for event in entry.events:
        actors = []
        if isinstance(event, ShotFired | ExchangeBegan):
            actors = [event.firer]
        elif isinstance(event, Moved | Traversed | ScreenFired | StripsFired):
            actors = [event.unit]
        elif isinstance(event, SightingRolled):
            actors = [*event.sighted_by(state.setup), *(attempt.observer for attempt in event.attempts)]
        _require(all(state.units[unit].active for unit in actors), f"a dead unit acted in {event.kind}")
        state = core.apply(state, [event])
        if isinstance(event, ShotFired):
            _require((state.left(event.firer, event.weapon) or 0) >= 0, "ammunition went negative")


def _lines_of_play(battle: Battle) -> list[str]:
    return [line.text for line in battle.lines() if line.kind != "taken_back"]


def _undo_then_redo(battle: Battle, steps: int) -> None:
    before, lines = battle.state, _lines_of_play(battle)
    if not _try(battle, Undo(steps), "referee"):
        _require(not _try(battle, Redo(), "referee"), "an undo could not be redone")
        after = replace(battle.state, entries=before.entries, undo_request=before.undo_request)
        same = after == before and _lines_of_play(battle) == lines
        _require(same, "undo and redo did not restore the battle")


def _check_the_record(battle: Battle) -> None:
    again = Battle.from_file(battle.to_file())
    _require(again.entries == battle.entries, "the log changed when it was saved and read")
    _require(again.state == battle.state, "the replay differs from the live state")
    _require(report(again.state) == report(battle.state), "the replay's report differs")
