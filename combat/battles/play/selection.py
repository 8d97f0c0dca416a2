"""What the page has picked, and which panel it asks for. Both are in its address."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from urllib.parse import urlencode

from django.http import QueryDict

from combat.engine.model.basics import MAX_FORMATIONS, Side
from combat.engine.player.cards import UnitView
from combat.engine.player.view import View

_NAMES_IN_A_TITLE = 2


class Asked(NamedTuple):
    # Units, formations and batteries, in the order in which they were picked.
    pick: tuple[str, ...] = ()
    # An order's kind, or a panel that is no order. Without one, the phase and the pick decide.
    panel: str = ""
    # The step to correct, or the side to defend.
    about: str = ""

    @classmethod
    def read(cls, query: QueryDict, view: View) -> "Asked":
        """Ids that this role does not know are dropped, like ids that do not exist."""
        ids = dict.fromkeys(query.get("pick", "").split()[:MAX_FORMATIONS])
        known = (
            key
            for key in ids
            if key in view.units or key in view.formations or any(key == each.id for each in view.batteries)
        )
        return cls(tuple(known), query.get("panel", "")[:40], query.get("about", "")[:40])

    @property
    def query(self) -> str:
        given = {"pick": " ".join(self.pick), "panel": self.panel, "about": self.about}
        return urlencode({name: value for name, value in given.items() if value}, errors="replace")


def whole_number_in(text: str | None) -> int:
    """A number that the page itself wrote, or else -1."""
    return int(text) if text and text.isascii() and text.isdigit() and len(text) < 10 else -1


def named(view: View, ids: Sequence[str]) -> str:
    """A unit that is picked as well as its formation only leads it, and is not named apart."""
    members = {unit for key in ids if key in view.formations for unit in view.formations[key].units}
    ids = [key for key in ids if key not in members]
    if len(ids) > _NAMES_IN_A_TITLE:
        return f"{view.name_of(ids[0])} and {len(ids) - 1} others"
    return " and ".join(map(view.name_of, ids))


def units_of(view: View, ids: Iterable[str]) -> list[UnitView]:
    """A formation stands for its members."""
    keys: dict[str, None] = {}
    for key in ids:
        if key in view.units:
            keys[key] = None
        elif key in view.formations:
            keys |= dict.fromkeys(view.formations[key].units)
    return [view.units[key] for key in keys]


@dataclass
class Selection:
    view: View
    ids: tuple[str, ...]

    @cached_property
    def units(self) -> list[UnitView]:
        return units_of(self.view, self.ids)

    @cached_property
    def side(self) -> Side | None:
        """The side that orders are for: of those picked, the one that acts, or else the first."""
        sides = [side for key in self.ids if self.view.role in ("referee", side := self._side_of(key))]
        return next((side for side in sides if side in self.view.acting), sides[0] if sides else None)

    @cached_property
    def own(self) -> tuple[str, ...]:
        return tuple(key for key in self.ids if self._side_of(key) == self.side)

    @cached_property
    def others(self) -> tuple[str, ...]:
        return tuple(key for key in self.ids if self._side_of(key) != self.side)

    @property
    def is_pair(self) -> bool:
        """One unit from each side, or one platoon from each."""
        view = self.view
        platoons = (key in view.formations and view.formations[key].echelon == "platoon" for key in self.ids)
        return len(self.own) == len(self.others) == 1 and (
            all(key in view.units for key in self.ids) or all(platoons)
        )

    def _side_of(self, key: str) -> Side:
        view = self.view
        if key in view.units:
            return view.units[key].side
        if key in view.formations:
            return view.formations[key].side
        return next(battery.side for battery in view.batteries if battery.id == key)
