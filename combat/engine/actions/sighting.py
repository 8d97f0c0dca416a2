"""Sighting: the rolls of the first phase, the second look after movement, and contacts cut by terrain."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from msgspec.structs import replace

from combat.engine.actions.play import Play, handles
from combat.engine.commands import ConfirmRanges, OverrideContact, SetRange
from combat.engine.events.sighting import (
    Attempt,
    ContactsGained,
    ContactsLost,
    RangesConfirmed,
    RangeSet,
    SceneNoted,
    SightingRolled,
)
from combat.engine.model.basics import ENEMY, SIDES, Point, Refused, Side
from combat.engine.model.state import State
from combat.engine.queries import geometry, sighting
from combat.rules import terrain

_GLIMPSES_ALONG_A_PATH = 40
_NOBODY: frozenset[str] = frozenset()


def has_rolls_to_make(state: State, side: Side) -> bool:
    """Whether this side has an enemy still to sight, or a contact to keep."""
    if state.conditions.everyone_sees:
        return False
    enemies = state.in_field(ENEMY[side])
    if any(not state.sees.get(observer, _NOBODY).issuperset(enemies) for observer in state.in_field(side)):
        return True
    return bool(sighting.contacts_in_doubt(state, side))


def sight_afresh(play: Play, side: Side, modifier: int = 0) -> None:
    """Each unit tries for every enemy that it does not see already."""
    state = play.state
    _roll(play, side, state.in_field(side), state.in_field(ENEMY[side]), modifier=modifier)


def sight_after_movement(play: Play, moved: Side) -> None:
    """Anything that moved may see and be seen; a target whose category changed must be sighted again."""
    state, watching = play.state, ENEMY[moved]
    changed = [unit for unit, category_changed in state.stirred.items() if category_changed]
    _roll(play, watching, state.in_field(watching), state.stirred, again=changed)
    _roll(play, moved, state.stirred, state.in_field(watching))


def remember_the_scene(play: Play) -> None:
    """Once every contact has been tested, so that the next test can tell what has changed."""
    state = play.state
    if not state.conditions.everyone_sees and state.last_look != state.scene():
        play.emit(SceneNoted())


def _roll(
    play: Play,
    side: Side,
    seekers: Collection[str],
    wanted: Collection[str],
    *,
    again: Collection[str] = (),
    modifier: int = 0,
) -> None:
    """The `seekers` look for those `wanted` that they do not see, or must see `again`.

    Every unit of the side also rolls to keep its contacts that are in doubt.
    """
    state = play.state
    if state.conditions.everyone_sees:
        return
    enemies, sought = state.in_field(ENEMY[side]), sighting.contacts_in_doubt(state, side)
    present = frozenset(wanted).intersection(enemies)
    for unit in seekers:
        unseen = present - state.sees.get(unit, _NOBODY).difference(again)
        sought[unit] = sought.get(unit, _NOBODY) | unseen
    observers = [unit for unit in state.in_field(side) if sought.get(unit)]
    if not observers:
        return
    sought_by_any = _NOBODY.union(*sought.values())
    targets = [unit for unit in enemies if unit in sought_by_any]
    search = sighting.Search(state, side, enemies, modifier)
    attempts, lost = [], []
    skipped: Counter[str] = Counter()
    for observer, row in zip(observers, geometry.lines(state, observers, targets), strict=True):
        held = state.sees.get(observer, _NOBODY)
        outlook = search.outlook(sighting.looks_of(state, observer), targets, row, held, sought[observer])
        for target, reason in outlook.hopeless:
            skipped[reason] += 1
            if target in held:
                lost.append((observer, target))
        made = _attempts(play, side, observer, outlook.chances) if outlook.chances else []
        attempts += made
        if held:
            lost += [(observer, each.target) for each in made if not each.sighted and each.target in held]
    if attempts or skipped:
        rolled = SightingRolled(side, tuple(search.throws), tuple(attempts), tuple(lost), dict(skipped))
        play.emit(rolled.condensed(play.setup))


def _attempts(
    play: Play, side: Side, observer: str, chances: list[tuple[str, sighting.Chance, int]]
) -> list[Attempt]:
    names = play.setup.name_of
    throws = {f"{observer}/{target}/sight": chance.throw for target, chance, _ in chances}
    titles = (
        f"{names[observer]} looks for {names[target]} at {range_m:,} m" for target, _, range_m in chances
    )
    results = play.throws("sighting", throws, titles, side=side)
    return [
        Attempt(observer, target, chance.number, roll or 0, sighted)
        for (target, chance, _), (sighted, roll) in zip(chances, results, strict=True)
    ]


def _contacts_cut(state: State, units: Sequence[str], before: State | None) -> ContactsLost | None:
    """The contacts, held by or on these units of one side, that terrain or defilade has ended."""
    enemy = ENEMY[state.setup.side_of[units[0]]]
    watched = frozenset().union(*(state.sees.get(unit, ()) for unit in units))
    others = [
        other
        for other in state.setup.forces[enemy]
        if other in watched or not state.sees.get(other, _NOBODY).isdisjoint(units)
    ]
    pairs = []
    hiding = {unit for unit in (*units, *others) if state.units[unit].concealed}
    for unit, row in zip(units, geometry.blocked(state, units, others), strict=True):
        for other, blocked in zip(others, row, strict=True):
            if not (blocked or unit in hiding or other in hiding):
                continue
            for observer, target in ((unit, other), (other, unit)):
                if target in state.sees.get(observer, ()) and (
                    blocked or target in hiding or _blind(state, observer)
                ):
                    pairs.append((observer, target))
    if not pairs:
        return None
    glimpsed, watchers_of = {}, defaultdict(list)
    for observer, target in pairs:
        watchers_of[target].append(observer)
    for unit in units:
        if (watchers := watchers_of[unit]) and before:
            glimpsed[unit] = before.as_seen(unit)
            if glimpse := _last_glimpse(state, unit, watchers):
                glimpsed[unit] = replace(glimpsed[unit], position=glimpse[0], facing=glimpse[1])
    return ContactsLost(tuple(pairs), glimpsed=glimpsed)


def _blind(state: State, observer: str) -> bool:
    unit = state.units[observer]
    return unit.concealed and not sighting.sensors_of(state.setup.sheet_of[observer], unit)[1]


def _last_glimpse(state: State, unit: str, watchers: Sequence[str]) -> tuple[Point, float] | None:
    """The last point of its path that any of them could see, and its heading there."""
    path = state.units[unit].travel.path
    if len(path) < 2 or path[-1] != state.units[unit].position:
        return None
    step = terrain.path_length(path) / _GLIMPSES_ALONG_A_PATH
    pieces = [terrain.shorten(path, step * count) for count in range(1, _GLIMPSES_ALONG_A_PATH + 1)]
    eyes = [geometry.eye(state.units[watcher]) for watcher in watchers]
    clear = terrain.sight_table(state.setup.terrain, [piece[-1] for piece in pieces], eyes).clear
    seen = [piece for piece, row in zip(pieces, clear, strict=True) if any(row) and len(piece) > 1]
    if not seen:
        return None
    before, last = seen[-1][-2:]
    gait = state.units[unit].travel.gait
    heading = terrain.bearing(before, last) + 180 * (gait == "reverse")
    return last, state.units[unit].facing if gait == "side_vector" else heading % 360


def cut_contacts(play: Play, units: Sequence[str], before: State | None = None) -> None:
    """After these units have moved or hidden. `before` is how things stood, which is what the enemy saw."""
    for side in SIDES:
        own = [unit for unit in units if play.setup.side_of[unit] == side]
        if own and (event := _contacts_cut(play.state, own, before)):
            play.emit(event)


@handles(SetRange)
def set_range(play: Play, order: SetRange) -> None:
    state, setup = play.state, play.setup
    _require_table(play)
    pair = (order.first, order.second)
    units = all(item in setup.unit for item in pair)
    if not units and not all(item in setup.formation and not setup.parts[item] for item in pair):
        raise Refused("A range is between two platoons, or between two units.")
    if setup.side_of[order.first] == setup.side_of[order.second]:
        raise Refused("A range is between opposing sides.")
    a, b = geometry.in_side_order(state, *pair)
    aspects = (order.first_aspect, order.second_aspect)[:: 1 if a == order.first else -1]
    given = {
        "range_m": order.range_m,
        "a_aspect": aspects[0],
        "b_aspect": aspects[1],
        "blocked": order.blocked,
        "smoke": order.smoke,
    }
    known = geometry.table_range(state, a, b) if units else state.ranges.of_platoons(a, b)
    known = replace(known, **{name: value for name, value in given.items() if value is not None})
    play.emit(RangeSet(a, b, known))
    if known.blocked:
        cut_contacts(play, setup.members.get(a, (a,)))


@handles(ConfirmRanges)
def confirm_ranges(play: Play, order: ConfirmRanges) -> None:
    _require_table(play)
    play.emit(RangesConfirmed())


def _require_table(play: Play) -> None:
    play.require_referee("give ranges")
    if play.setup.map:
        raise Refused("On a map, ranges are measured. To overrule one, give it with the order to fire.")


@handles(OverrideContact)
def override_contact(play: Play, order: OverrideContact) -> None:
    play.require_referee("say who sees whom")
    state, side_of = play.state, play.setup.side_of
    observers = play.units(order.units, lambda unit: "" if state.units[unit].in_field else "is not in action")
    targets = play.units(
        order.targets, lambda unit: "" if state.units[unit].on_table else "is not on the table"
    )
    pairs = tuple(
        (observer, target)
        for observer in observers
        for target in targets
        if side_of[observer] != side_of[target] and (target in state.sees.get(observer, ())) != order.sighted
    )
    if not pairs:
        raise Refused("That would change no contact between enemies.")
    play.emit(ContactsGained(pairs, "referee") if order.sighted else ContactsLost(pairs, by_referee=True))
