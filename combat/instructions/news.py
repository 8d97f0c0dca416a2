"""What has changed for a side since its player last looked."""

from collections.abc import Collection, Iterator

from combat.engine.player.cards import UnitView
from combat.engine.player.view import View

_MOST_NAMED = 3


def in_sight(view: View) -> tuple[str, ...]:
    """A mark for each enemy: its id while it is in sight, and otherwise when and where it last was too."""
    return tuple(_marks(view).values())


def _marks(view: View) -> dict[str, str]:
    enemies = (unit for unit in view.units.values() if unit.side != view.role and unit.state.in_field)
    return {unit.id: _mark(view, unit) for unit in enemies}


def _mark(view: View, enemy: UnitView) -> str:
    if enemy.age is None:
        return enemy.id
    return "/".join(map(str, (enemy.id, view.turn - enemy.age, *(enemy.state.position or ()))))


def conditions(view: View) -> dict[str, str]:
    """For each of the side's own units, a mark that changes when it is fired at or harmed."""
    return {unit.id: _condition(unit) for unit in view.units.values() if unit.side == view.role}


def _condition(unit: UnitView) -> str:
    own = unit.state
    return f"{own.still_to_fight:d} {own.attacked_turn} {' '.join(unit.damage)}"


def sightings(view: View, known: Collection[str]) -> Iterator[str]:
    """Also of enemies that have been lost from sight again."""
    if new := [key for key, mark in _marks(view).items() if key not in known and mark not in known]:
        yield f"{listed(view, new)} {_has(new)} been sighted."


def attacks(view: View, before: dict[str, str]) -> Iterator[str]:
    if hit := [key for key, now in conditions(view).items() if before.get(key, now) != now]:
        yield f"{listed(view, hit)} {_has(hit)} come under fire or been damaged."


def listed(view: View, keys: Collection[str]) -> str:
    names = [view.name_of(key) for key in keys]
    if len(names) > _MOST_NAMED + 1:
        names[_MOST_NAMED:] = [f"{len(names) - _MOST_NAMED} others"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _has(keys: Collection[str]) -> str:
    return "has" if len(keys) == 1 else "have"
