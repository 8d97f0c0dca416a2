"""A side's view, sorted into what every decision starts from."""

from collections.abc import Collection
from functools import cached_property

from combat.computer import guesses
from combat.computer.levels import Judgement
from combat.engine.player.cards import UnitView
from combat.engine.player.terms import Point, Side
from combat.engine.player.view import View
from combat.rules.profile import Profile
from combat.rules.terrain import Terrain


def place(unit: UnitView) -> Point:
    assert unit.state.position is not None
    return unit.state.position


class Situation:
    def __init__(
        self,
        view: View,
        side: Side,
        judgement: Judgement,
        only: Collection[str] | None = None,
        whim: str = "",
    ) -> None:
        assert view.terrain is not None
        self.view, self.side, self.judgement, self.whim = view, side, judgement, whim
        self.terrain: Terrain = view.terrain
        self._only = only

    def commands(self, unit: UnitView) -> bool:
        """Whether this unit of its own is to be placed, moved and fired."""
        return self._only is None or unit.id in self._only

    @cached_property
    def force(self) -> list[UnitView]:
        """Every unit of the side, wrecks and reinforcements included."""
        return [unit for unit in self.view.units.values() if unit.side == self.side]

    @cached_property
    def own(self) -> list[UnitView]:
        """Those in action, and not riding."""
        return [unit for unit in self.force if unit.state.in_field]

    @cached_property
    def enemies(self) -> list[UnitView]:
        """Those in action that are in sight, or were when last seen."""
        return [unit for unit in self.view.units.values() if unit.side != self.side and unit.state.in_field]

    @cached_property
    def in_sight(self) -> list[UnitView]:
        return [unit for unit in self.enemies if unit.age is None]

    @property
    def can_wait(self) -> bool:
        """It defends, and the clock will bring the enemy to it."""
        view = self.view
        return view.defender == self.side and bool(view.turn_limit and view.objectives)

    @property
    def moves_left(self) -> int | None:
        """Its movement phases still to end, or None with no turn limit. Ask in one, or in deployment."""
        limit = self.view.turn_limit
        return limit and limit - max(self.view.turn, 1) + 1

    @cached_property
    def _guesses(self) -> guesses.Vehicles:
        return guesses.vehicles_like(
            tuple(dict.fromkeys(unit.sheet for unit in self.force if unit.sheet)), self.view.charts
        )

    @property
    def typical_enemy(self) -> tuple[Profile, ...]:
        """What a vehicle that it has not seen may be. The second is its own best."""
        return self._guesses.unseen

    def is_spotted(self, unit: UnitView) -> bool:
        """Whether it has fired, or been fired at, in this turn or the last."""
        return max(unit.state.fired_turn, unit.state.attacked_turn) >= max(self.view.turn - 1, 0)

    def profiles_of(self, enemy: UnitView) -> tuple[Profile, ...]:
        """Its own if its sheet is open, and otherwise some that it is equally likely to have."""
        if profile := enemy.profile:
            return (profile,)
        if enemy.kind == "vehicle":
            return self._guesses.light if enemy.size == "light" else self._guesses.heavier
        return guesses.unarmored(enemy.kind == "infantry", self.typical_enemy[0].tech_level, self.view.charts)
