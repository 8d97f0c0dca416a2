"""What the coach says, and the things that it looks at in every lesson."""

from collections.abc import Sequence
from typing import NamedTuple

from combat.engine.model.basics import Point, Side
from combat.engine.player.cards import UnitView
from combat.engine.player.view import View
from combat.engine.queries.geometry import place
from combat.rules import terrain

PLAYER: Side = "a"
MARK = "the mark"
# Any unit of a platoon that was sent to a mark ends about this close to it.
_THERE_CM = 2.5


class Tip(NamedTuple):
    # Whatever is to be tapped stands between asterisks, in order: a button's label, or `MARK`.
    text: str
    mark: Point | None = None

    @property
    def parts(self) -> list[tuple[str, bool]]:
        """Each run of the text, and whether it is something to tap."""
        return [(words, index % 2 == 1) for index, words in enumerate(self.text.split("*")) if words]


def own(view: View) -> list[UnitView]:
    return [unit for unit in view.units.values() if unit.side == PLAYER and unit.state.in_field]


def in_sight(view: View, key: str) -> UnitView | None:
    """The enemy unit, if it is in action and the player's side sees it now."""
    unit = view.units.get(key)
    return unit if unit and unit.age is None and unit.state.active else None


def is_beaten(view: View, key: str) -> bool:
    return key in view.units and not view.units[key].state.active


def platoon_of(view: View, unit: UnitView) -> str:
    return view.name_of(unit.platoon or unit.id)


def next_mark(units: Sequence[UnitView], course: Sequence[Point]) -> Point | None:
    """The first point that is still ahead, from wherever they have got to. None at the end of the course."""
    to_go = min(terrain.distance(place(unit.state), course[-1]) for unit in units)
    return next((mark for mark in course if terrain.distance(mark, course[-1]) < to_go - _THERE_CM), None)


def how_to_move(view: View, unit: UnitView) -> str:
    return f"Tap *{platoon_of(view, unit)}*, *{MARK}*, then *Move*."


def how_to_fire(view: View, unit: UnitView) -> str:
    return f"Tap *{platoon_of(view, unit)}*, then *Resolve*."


def shaken(view: View) -> Tip | None:
    """For a movement phase in which morale leaves the player nothing to order."""
    if any(unit.morale == "steady" for unit in own(view)):
        return None
    return Tip(
        "Losses have broken your troops’ morale, so they take no orders unless they rally as a turn begins. "
        "Tap *End movement*."
    )
