"""A legal, varied force of a given TL, sized to match another by the quick estimate. No games are played."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import cycle, islice
from random import Random
from typing import NamedTuple

from afvdesign.rules.charts import Charts
from afvdesign.rules.charts.options import DEFAULT_OPTIONS, RulesOptions
from afvdesign.rules.design import Design
from combat.balance import designs, estimate
from combat.balance.harm import best_aspect
from combat.balance.kinds import sheets_of
from combat.engine.model import drafting
from combat.engine.model.basics import ENEMY, Refused, Side
from combat.engine.model.forces import sheet_from_design
from combat.engine.model.setup import Setup
from combat.engine.model.sheets import Sheet
from combat.rules.armory import profile_of

MOST_VEHICLES = 20
_LARGEST_PLATOON = 5
_FORMS_OF_EACH_ROLE = 3
# Which of the three kinds each vehicle in turn is, so that a larger force holds every smaller one.
_ORDER_OF_JOINING = (0, 1, 0, 1, 0, 1, 2, 2, 0)
# How much chance, and a dull fight, count against being an equal of the enemy's vehicles.
_WHIM, _DULLNESS = 0.8, 0.7
_NAMES = (
    *("Adder", "Bison", "Caracal", "Dingo", "Ermine", "Ferret", "Gannet", "Harrier", "Ibex", "Jackal"),
    *("Kite", "Lynx", "Marten", "Nightjar", "Ocelot", "Panther", "Raven", "Stoat", "Tapir", "Viper"),
)
MADE_UP_NAMES = frozenset(f"{name} {role.name}" for name in _NAMES for role in designs.ROLES)


class Platoon(NamedTuple):
    name: str
    sheet: Sheet
    count: int  # type: ignore[assignment]


class Muster(NamedTuple):
    """The kinds of vehicle chosen to face an enemy, each with how it fares against that enemy."""

    kinds: list[tuple[Sheet, estimate.Trade]]
    enemy: Sequence[Sheet]

    def size_for(self, strength: float, most: int) -> int:
        def miss(size: int) -> float:
            trades = [self.kinds[kind][1] for kind in self._joining(size)]
            return abs(math.log(estimate.advantage(trades, self.enemy) / strength))

        return min(range(1, most + 1), key=miss)

    def platoons(self, size: int) -> list[Platoon]:
        found = []
        for kind, count in sorted(Counter(self._joining(size)).items()):
            sheet, parts = self.kinds[kind][0], math.ceil(count / _LARGEST_PLATOON)
            for part in range(parts):
                name = f"{sheet.name.split()[0]} Platoon" + f" {part + 1}" * (parts > 1)
                found.append(Platoon(name, sheet, len(range(part, count, parts))))
        return found

    def _joining(self, size: int) -> list[int]:
        """House rules may leave fewer kinds than are wanted."""
        return [kind % len(self.kinds) for kind in islice(cycle(_ORDER_OF_JOINING), size)]


def muster(
    enemy: Sequence[Sheet], tech_level: int, seed: str, options: RulesOptions, charts: Charts
) -> Muster:
    """Three kinds in different roles. It prefers those that can both harm the enemy and be harmed by it."""
    if not enemy:
        raise Refused("There is no force to match.")
    dice = Random(f"{seed}/{tech_level}")
    tried = [
        (role, design, estimate.trade(profile_of(design), enemy, options, charts))
        for role, design in designs.assorted(tech_level, dice, _FORMS_OF_EACH_ROLE, charts)
    ]
    tried.sort(key=lambda each: _drawback(each[2]) + dice.uniform(0, _WHIM))
    # The first kind is in a force of any size, so it is the one that must keep the fight from a stalemate.
    lead = next((each for each in tried if _can_fight_head_on(each[1], enemy, options, charts)), tried[0])
    names, roles = dice.sample(_NAMES, len(set(_ORDER_OF_JOINING))), set()
    kinds: list[tuple[Sheet, estimate.Trade]] = []
    for role, design, trade in (lead, *tried):
        if names and role not in roles:
            roles.add(role)
            kinds.append((sheet_from_design(design.but(name=f"{names.pop()} {role.name}")), trade))
    return Muster(kinds, enemy)


def _can_fight_head_on(design: Design, enemy: Sequence[Sheet], options: RulesOptions, charts: Charts) -> bool:
    own = [sheet_from_design(design)]
    its, theirs = best_aspect(own, enemy, options, charts), best_aspect(enemy, own, options, charts)
    return its is not None and "front" in (its, theirs)


def _drawback(trade: estimate.Trade) -> float:
    return abs(math.log(trade.ratio)) - _DULLNESS * math.log(trade.gain + 0.01)


def matched_force(
    enemy: Sequence[Sheet],
    tech_level: int,
    seed: str,
    *,
    charts: Charts,
    options: RulesOptions = DEFAULT_OPTIONS,
    strength: float = 1.0,
    most: int = MOST_VEHICLES,
) -> list[Platoon]:
    """`enemy` has a sheet for each unit. The force is as near to `strength` times as strong as can be."""
    chosen = muster(enemy, tech_level, seed, options, charts)
    return chosen.platoons(chosen.size_for(strength, most))


def with_opponent(
    setup: Setup, side: Side, tech_level: int, seed: str, *, strength: float = 1.0, most: int = MOST_VEHICLES
) -> Setup:
    """With this side's force replaced by a match for the other's."""
    enemy = sheets_of(setup, ENEMY[side])
    force = matched_force(
        enemy, tech_level, seed, charts=setup.charts, options=setup.options, strength=strength, most=most
    )
    return with_force(setup, side, force)


def with_force(setup: Setup, side: Side, platoons: Sequence[Platoon]) -> Setup:
    """In place of all that the side had, on the table and off it."""
    setup = drafting.without_side(setup, side)
    for platoon in platoons:
        setup, key = drafting.add_formation(setup, side, name=platoon.name)
        setup = drafting.add_units(setup, key, [drafting.Recruit(platoon.sheet)] * platoon.count)
    return setup
