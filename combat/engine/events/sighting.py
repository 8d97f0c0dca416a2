"""Contacts made and lost, and the ranges that they depend on at the table."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import ClassVar, Literal

from msgspec.structs import replace

from combat.engine.events.base import Event, Telling, Voice
from combat.engine.model.basics import ENEMY, Side, Value
from combat.engine.model.pairs import MOST_PAIRS_NAMED, pack, unpack
from combat.engine.model.ranges import Range
from combat.engine.model.setup import Setup
from combat.engine.model.state import LastKnown, State, UnitState
from combat.engine.model.words import listed, working
from combat.rules.dice import Modifier, Throw
from hulldown.core.text import counted

_MOST_ROLLS_LISTED = 12
_KEPT_BACK = "Hidden movement keeps back the rolls, and the modifiers for fire, bunching and electronic aids."


class Attempt(Value, frozen=True, array_like=True, gc=False):
    """`throw` indexes the event's throws. A `roll` of 0 was not needed."""

    observer: str
    target: str
    throw: int
    roll: int
    sighted: bool


def _is_open(modifier: Modifier) -> bool:
    """The others tell of the enemy's weapons, sensors or unseen neighbors."""
    return modifier.key in ("huge", "alerted", "buttoned")


def _by_observer(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    targets = defaultdict(list)
    for observer, target in pairs:
        targets[observer].append(target)
    return targets


class SightingRolled(Event, frozen=True, tag="sighting_rolled"):
    side: Side
    throws: tuple[Throw, ...] = ()
    attempts: tuple[Attempt, ...] = ()
    # Contacts that were held, and are not now. Their observers may still fire, at a penalty.
    lost: tuple[tuple[str, str], ...] = ()
    # How many pairs had no roll, by reason.
    skipped: dict[str, int] = {}
    # With many pairs, in place of `attempts` and `lost`: each throw's tries and successes, and packed pairs.
    tallies: tuple[tuple[int, int], ...] = ()
    packed_sighted: bytes = b""
    packed_lost: bytes = b""
    binding: ClassVar[bool] = True

    def condensed(self, setup: Setup) -> "SightingRolled":
        """The same outcome without the single rolls, if there are too many for anybody to read."""
        if len(self.attempts) + len(self.lost) <= MOST_PAIRS_NAMED:
            return self
        sighted = [(each.observer, each.target) for each in self.attempts if each.sighted]
        return SightingRolled(
            self.side,
            self.throws,
            skipped=self.skipped,
            tallies=self._tallies(),
            packed_sighted=pack(setup, self.side, sighted),
            packed_lost=pack(setup, self.side, self.lost),
        )

    def _tallies(self) -> tuple[tuple[int, int], ...]:
        if self.tallies:
            return self.tallies
        tried = Counter([each.throw for each in self.attempts])
        succeeded = Counter([each.throw for each in self.attempts if each.sighted])
        return tuple((tried[number], succeeded[number]) for number in range(len(self.throws)))

    def sighted_by(self, setup: Setup) -> dict[str, list[str]]:
        named = ((each.observer, each.target) for each in self.attempts if each.sighted)
        return _by_observer(named) | unpack(setup, self.side, self.packed_sighted)

    def _lost_by(self, setup: Setup) -> dict[str, list[str]]:
        return _by_observer(self.lost) | unpack(setup, self.side, self.packed_lost)

    def apply(self, state: State) -> None:
        for observer, seen in self.sighted_by(state.setup).items():
            state.gain_contacts(observer, frozenset(seen))
        for observer, targets in self._lost_by(state.setup).items():
            state.lose_contacts(observer, targets)
            state.lost = {**state.lost, observer: frozenset(targets)}

    def tell(self, voice: Voice) -> Telling | None:
        if not voice.is_on(self.side):
            return None
        held, known = voice.state.sees, voice.state.seen_by(self.side)
        sighted, losses = self.sighted_by(voice.setup), self._lost_by(voice.setup)
        gained = set[str]().union(
            *(set(seen).difference(held.get(unit, ())) for unit, seen in sighted.items())
        )
        enemies = voice.setup.forces[ENEMY[self.side]]
        new = [unit for unit in enemies if unit in gained and unit not in known]
        shared = [unit for unit in enemies if unit in gained and unit in known]
        lost = dict.fromkeys(target for targets in losses.values() for target in targets)
        side = voice.setup.side_name(self.side)
        parts = [f"Sighted by {side}: {voice.names(new)}."] if new else []
        if shared:
            parts.append(f"More of {side} now see {voice.names(shared)}.")
        if lost:
            observers = list(losses)
            verb = "loses" if len(observers) == 1 else "lose"
            parts.append(f"{voice.names(observers)} {verb} sight of {voice.names(list(lost))}.")
        if not voice.knows_all:
            # A failed roll, or even "nothing new", would tell a player that there was something to see.
            return Telling(" ".join(parts), detail=self._open_working()) if parts else None
        return Telling(" ".join(parts) or f"Nothing new is sighted by {side}.", detail=self._working(voice))

    def _open_working(self) -> tuple[str, ...]:
        """The throws that succeeded, without the totals and rolls, from which secrets could be worked out."""
        lines = {
            working(Throw(throw.base, tuple(filter(_is_open, throw.modifiers)), source=throw.source)) + "."
            for throw, (_, succeeded) in zip(self.throws, self._tallies(), strict=True)
            if succeeded
        }
        return (*sorted(lines), _KEPT_BACK) if lines else ()

    def _working(self, voice: Voice) -> tuple[str, ...]:
        lines = []
        for number, (throw, (tried, succeeded)) in enumerate(zip(self.throws, self._tallies(), strict=True)):
            if not throw.is_rolled:
                verdict = "automatic" if throw.automatic else "impossible"
                rolls = f"{counted(tried, 'sighting')}, {verdict} and so not rolled"
            elif tried > _MOST_ROLLS_LISTED or not self.attempts:
                rolls = f"{succeeded} of {counted(tried, 'roll')} succeed"
            else:
                rolls = ", ".join(
                    f"{voice.name(each.observer)} rolls {each.roll} for {voice.name(each.target)}"
                    for each in self.attempts
                    if each.throw == number
                )
            lines.append(f"Needs {max(throw.needs, 2)}+ ({working(throw)}): {rolls}.")
        lines += [f"No roll for {counted(count, 'pair')}: {why}." for why, count in self.skipped.items()]
        return tuple(lines)


class SceneNoted(Event, frozen=True, tag="scene_noted"):
    """Every contact has been tested against the way that things stand."""

    def apply(self, state: State) -> None:
        state.last_look = state.scene()


class ContactsGained(Event, frozen=True, tag="contacts_gained"):
    """Without a roll."""

    pairs: tuple[tuple[str, str], ...]
    cause: Literal["fire", "ambush", "referee"]
    # An ambush of many pairs, in place of `pairs`.
    packed: bytes = b""
    binding: ClassVar[bool] = True

    def _gained(self, setup: Setup) -> dict[str, list[str]]:
        return _by_observer(self.pairs) | unpack(setup, setup.ambusher or "a", self.packed)

    def apply(self, state: State) -> None:
        for observer, targets in self._gained(state.setup).items():
            state.gain_contacts(observer, frozenset(targets))

    def tell(self, voice: Voice) -> Telling | None:
        gained = {unit: seen for unit, seen in self._gained(voice.setup).items() if voice.owns(unit)}
        if not gained or self.cause == "fire":
            return None
        observers = voice.names(list(gained))
        targets = voice.names(list(dict.fromkeys(target for seen in gained.values() for target in seen)))
        if self.cause == "referee":
            return Telling(f"The referee rules that {observers} can see {targets}.", "override")
        return Telling(f"From ambush, {observers} can see {targets}.")


class Surprised(Event, frozen=True, tag="surprised"):
    """A side walks into effective range. On a map, further events say where."""

    side: Side
    weapon: str
    effective_m: int
    # Those that were in full defilade.
    exposed: tuple[str, ...] = ()

    def apply(self, state: State) -> None:
        state.ranges = replace(state.ranges, opening_m=min(state.ranges.opening_m, self.effective_m))
        for unit in self.exposed:
            state.change(unit, defilade="none")

    def tell(self, voice: Voice) -> str:
        text = f"{voice.setup.side_name(self.side)} walks into an ambush"
        if not voice.is_on(ENEMY[self.side]):
            return f"{text}."
        return f"{text}, in sight and within {self.effective_m:,} m: effective range for the {self.weapon}."


class ContactsLost(Event, frozen=True, tag="contacts_lost"):
    pairs: tuple[tuple[str, str], ...]
    by_referee: bool = False
    # A target that moved is remembered as it passed out of view, not as it ended.
    glimpsed: dict[str, UnitState] = {}

    def apply(self, state: State) -> None:
        for observer, targets in _by_observer(self.pairs).items():
            state.lose_contacts(observer, targets)
        state.last_known = state.last_known | {
            unit: LastKnown(state.turn, seen)
            for unit, seen in self.glimpsed.items()
            if unit in state.last_known
        }

    def tell(self, voice: Voice) -> Telling | None:
        pairs = [pair for pair in self.pairs if voice.owns(pair[0])]
        if not pairs:
            return None
        observers, targets = (voice.names(list(dict.fromkeys(units))) for units in zip(*pairs, strict=True))
        text = f"{observers} can no longer see {targets}."
        return Telling(f"The referee rules that {text}", "override") if self.by_referee else Telling(text)


class RangeSet(Event, frozen=True, tag="range_set"):
    """Between a Side A platoon or unit and a Side B one."""

    a: str
    b: str
    range: Range
    # Noted in passing, from an order to fire: it has no line, and finer ranges stand.
    in_passing: bool = False

    def apply(self, state: State) -> None:
        members = state.setup.members
        finer = () if self.in_passing else members.get(self.a, ()) + members.get(self.b, ())
        state.ranges = state.ranges.with_range(self.a, self.b, self.range, frozenset(finer))

    def tell(self, voice: Voice) -> str | None:
        if self.in_passing:
            return None
        known = self.range
        notes = [
            f"{voice.name(item)} shows its {aspect}"
            for item, aspect in ((self.a, known.a_aspect), (self.b, known.b_aspect))
            if aspect != "front"
        ]
        notes += ["the view is blocked"] * known.blocked + ["smoke lies between them"] * known.smoke
        apart = f"{voice.name(self.a)} and {voice.name(self.b)} are {known.range_m:,} m apart"
        return f"{apart}; {listed(notes)}." if notes else f"{apart}."


class RangesConfirmed(Event, frozen=True, tag="ranges_confirmed"):
    def apply(self, state: State) -> None:
        state.ranges = replace(state.ranges, confirmed=state.ranges.moves)

    def tell(self, voice: Voice) -> str:
        return "The ranges stand."
