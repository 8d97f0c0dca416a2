"""Reading a battle's log from the database: its entries, its sentences, and the state after any entry."""

import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

import msgspec
from django.db.models import Subquery

from combat.battles.storage import drafts
from combat.engine.log import codec
from combat.engine.log.correct import is_correctable
from combat.engine.log.decide import Lines, initial_state
from combat.engine.log.entries import Entry, rebuild
from combat.engine.model.basics import ROLES, Refused, Role
from combat.engine.model.prompts import Line
from combat.engine.model.setup import Setup
from combat.engine.model.state import FormationState, State, UnitState
from combat.models.battles import Battle, LogEntry, Snapshot

# A prime, so that no rhythm of doing and undoing keeps stepping over the snapshots.
SNAPSHOT_EVERY = 37
RECENT_SNAPSHOTS = 20
OLD_SNAPSHOTS_KEPT_ONE_IN = 11
_STATES_KEPT_IN_A_REQUEST = 8
# A snapshot from a release with other fields is ignored.
_FIELDS = repr([kind.__struct_fields__ for kind in (State, UnitState, FormationState)])
_SHAPE = f"z{zlib.crc32(_FIELDS.encode()):08x}"


class Passage(NamedTuple):
    """What one role read of one entry."""

    lines: tuple[Line, ...]
    # The entry's number, for a step that the referee can go back to. It would betray hidden steps to others.
    step: int = 0
    correctable: bool = False


class Told(msgspec.Struct, frozen=True, omit_defaults=True):
    """An entry's sentences. If every role reads the same, they are stored once."""

    shared: tuple[Line, ...] = ()
    apart: dict[Role, tuple[Line, ...]] = {}
    correctable: bool = False
    aside: bool = False

    @classmethod
    def of(cls, entry: Entry, lines: Lines) -> "Told":
        shared = lines.get("referee", ())
        if all(lines.get(role) == shared for role in ROLES):
            return cls(shared, {}, is_correctable(entry), entry.is_aside)
        return cls((), lines, is_correctable(entry), entry.is_aside)

    def lines(self, role: Role) -> tuple[Line, ...]:
        return self.shared or self.apart.get(role, ())

    def passage(self, number: int, role: Role) -> Passage:
        if role != "referee" or self.aside:
            return Passage(self.lines(role))
        return Passage(self.lines(role), number, self.correctable)


read_told = msgspec.json.Decoder(Told).decode


def row_for(battle: Battle, entry: Entry, data: str, lines: Lines, *, in_effect: bool) -> LogEntry:
    told = msgspec.json.encode(Told.of(entry, lines)).decode() if lines else ""
    return LogEntry(battle_id=battle.pk, number=entry.number, data=data, lines=told, in_effect=in_effect)


def snapshot_for(battle: Battle, state: State) -> Snapshot:
    # Who sees whom takes a megabyte in the largest battles.
    packed = b64encode(zlib.compress(codec.dump_state(state).encode(), 1)).decode()
    return Snapshot(battle_id=battle.pk, number=state.entries, data=_SHAPE + packed)


def keeps_snapshot(number: int, latest: int) -> bool:
    """Recent snapshots make an undo quick; a few older ones are enough for the rest."""
    place, beyond = divmod(number, SNAPSHOT_EVERY)
    recent = latest - number < RECENT_SNAPSHOTS * SNAPSHOT_EVERY
    return not beyond and (recent or place % OLD_SNAPSHOTS_KEPT_ONE_IN == 0)


def passages(battle: Battle, role: Role, *, page: int = 100) -> Iterator[Passage]:
    """The log in effect as this role reads it, newest entry first, fetched only as far as it is read."""
    rows = LogEntry.objects.filter(battle_id=battle.pk, in_effect=True).exclude(lines="").order_by("-number")
    before = battle.version_referee + 1
    while fetched := list(rows.filter(number__lt=before).values_list("number", "lines")[:page]):
        for number, text in fetched:
            if (passage := read_told(text).passage(number, role)).lines:
                yield passage
        if len(fetched) < page:
            return
        before = fetched[-1][0]


def since_last_key_but(battle: Battle, role: Role, key: str) -> list[Passage]:
    """Oldest first: the latest entry that has another key than this, and all those after it."""
    rows = LogEntry.objects.filter(battle_id=battle.pk, number__lte=battle.version_referee)
    first = rows.exclude(key=key).order_by("-number").values("number")[:1]
    told = rows.filter(number__gte=Subquery(first)).order_by("number").values_list("lines", "in_effect")
    return [Passage(read_told(text).lines(role) if text and counts else ()) for text, counts in told]


class StoredHistory:
    """The engine's `History`, for one request."""

    def __init__(
        self, battle: Battle, setup: Setup | None = None, known: Mapping[int, State] | None = None
    ) -> None:
        """`known` holds states that need no rebuilding, by entry number."""
        self.battle, self._known = battle, known or {}
        self.setup = setup or drafts.setup_of(battle)
        self._unread: dict[int, str] = {}
        self._entries: dict[int, Entry] = {}
        self._rebuilt: dict[int, State] = {}
        self._rows_a_query = 2

    def entry(self, number: int) -> Entry:
        if number not in self._entries:
            if number not in self._unread and 0 < number <= self.battle.version_referee:
                # The log is walked backwards, so earlier entries come too: more as the walk goes on.
                near = (number - self._rows_a_query + 1, number)
                rows = LogEntry.objects.filter(battle_id=self.battle.pk, number__range=near)
                self._unread.update(rows.values_list("number", "data"))
                self._rows_a_query = min(4 * self._rows_a_query, 128)
            if number not in self._unread:
                raise Refused("The log has no such step.")
            self._entries[number] = codec.load_entry(self._unread.pop(number))
        return self._entries[number]

    def state_after(self, number: int) -> State:
        state = self._rebuilt[number] = rebuild(number, self.entry, self._snapshot)
        if len(self._rebuilt) > _STATES_KEPT_IN_A_REQUEST:
            del self._rebuilt[next(iter(self._rebuilt))]
        return state

    def _snapshot(self, number: int) -> State | None:
        if state := self._known.get(number) or self._rebuilt.get(number):
            return state
        if number == 0:
            return initial_state(self.setup)
        if number % SNAPSHOT_EVERY == 0:
            for snapshot in Snapshot.objects.filter(battle_id=self.battle.pk, number=number):
                with suppress(Refused, ValueError, zlib.error):
                    if snapshot.data.startswith(_SHAPE):
                        packed = b64decode(snapshot.data.removeprefix(_SHAPE))
                        return codec.load_state(zlib.decompress(packed), self.setup)
        return None
