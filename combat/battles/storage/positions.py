"""How each battle stands. A process remembers that, and rebuilds it from the log whenever it does not."""

from collections import OrderedDict
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field
from functools import partial
from threading import Lock
from typing import NamedTuple

from combat.battles.storage.history import Passage, StoredHistory, Told
from combat.engine.dice import Dice, SeededDice
from combat.engine.log.entries import Step
from combat.engine.log.submit import view_with_past
from combat.engine.model.basics import Role
from combat.engine.model.state import State
from combat.engine.player.view import View
from combat.models.battles import Battle

_BATTLES_REMEMBERED = 32
_STATES_REMEMBERED = 12
_VERSIONS_REMEMBERED = 6


@dataclass
class Position:
    """A battle as it stands, with each role's view once it has been asked for."""

    state: State
    dice: Dice
    history: Callable[[], StoredHistory]
    _views: dict[Role, View] = field(default_factory=dict)

    def view(self, role: Role = "referee") -> View:
        if role not in self._views:
            self._views[role] = view_with_past(self.state, role, self.dice, self.history)
        return self._views[role]


class News(NamedTuple):
    """What has changed for a role since some version."""

    before: View
    # Newest first. If play was `rewound`, earlier passages have gone or come back as well.
    passages: list[Passage]
    rewound: bool


class _Change(NamedTuple):
    version_before: int
    before: Position
    passages: list[Passage]
    rewound: bool


class _Memory(NamedTuple):
    stamp: str
    position: Position
    # The latest states by entry number, which make an undo quick.
    states: dict[int, State]
    # Kept apart for each role, so that what is forgotten tells nobody of steps that they could not see.
    changes: dict[Role, list[_Change]]


_memories: OrderedDict[int, _Memory] = OrderedDict()
_memories_lock = Lock()


def position_of(battle: Battle) -> Position:
    """As of this `Battle` row."""
    return _memory_of(battle).position


def history_of(battle: Battle) -> StoredHistory:
    return position_of(battle).history()


def news_since(battle: Battle, role: Role, version: int) -> News | None:
    """None if that version is not remembered."""
    memory = _memory_of(battle)
    if version == battle.version_for(role):
        return News(memory.position.view(role), [], rewound=False)
    since = [change for change in memory.changes.get(role, ()) if change.version_before >= version]
    if not since or since[0].version_before != version:
        return None
    passages = [passage for change in reversed(since) for passage in change.passages]
    return News(since[0].before.view(role), passages, any(change.rewound for change in since))


def note_step(before: Battle, after: Battle, step: Step) -> None:
    """A step has been saved. `before` and `after` are the battle's row."""
    memory = _memories.get(before.pk)
    if memory is None or memory.stamp != before.stamp:
        _keep(before.pk, _remembered(after, step.state, {}, {}))
        return
    told = [(entry.number, Told.of(entry, step.lines[entry.number])) for entry in reversed(step.entries)]
    changes = dict(memory.changes)
    for role in step.changed:
        passages = [each.passage(number, role) for number, each in told if each.lines(role)]
        change = _Change(
            before.version_for(role), memory.position, passages, bool(step.dropped or step.revived)
        )
        changes[role] = [*changes.get(role, ()), change][-_VERSIONS_REMEMBERED:]
    states = dict(list(memory.states.items())[-_STATES_REMEMBERED:])
    _keep(before.pk, _remembered(after, step.state, states, changes))


def forget_positions() -> None:
    with _memories_lock:
        _memories.clear()


def _remembered(
    battle: Battle, state: State, states: dict[int, State], changes: dict[Role, list[_Change]]
) -> _Memory:
    # After a jump it differs from its step's own state only in what the next entry stamps anew.
    states = states | {state.entries: state, state.step: state}
    history = partial(StoredHistory, copy(battle), state.setup, states)
    return _Memory(battle.stamp, Position(state, SeededDice(battle.seed), history), states, changes)


def _memory_of(battle: Battle) -> _Memory:
    memory = _memories.get(battle.pk)
    if memory is None or memory.stamp != battle.stamp:
        state = StoredHistory(battle).state_after(battle.version_referee)
        newer = memory is not None and memory.position.state.entries > state.entries
        memory = _remembered(battle, state, {}, {})
        # A request that read its row just before another's order must not make the process forget that order.
        if not newer or Battle.objects.filter(pk=battle.pk, stamp=battle.stamp).exists():
            _keep(battle.pk, memory)
    return memory


def _keep(battle_pk: int, memory: _Memory) -> None:
    with _memories_lock:
        _memories[battle_pk] = memory
        _memories.move_to_end(battle_pk)
        if len(_memories) > _BATTLES_REMEMBERED:
            _memories.popitem(last=False)
