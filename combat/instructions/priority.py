"""Fire by priority: each unit takes the first kind of target on its list that it can harm."""

from collections.abc import Callable, Iterator

from combat.computer.advice import Advice
from combat.computer.choosing import first_legal
from combat.computer.shots import shots_at
from combat.computer.situation import Situation
from combat.engine.commands import Fire
from combat.engine.player.cards import UnitView

_SIZES = ("super_heavy", "very_heavy", "heavy", "heavy_medium", "light_medium", "light")
_TARGETS_TRIED = 8

# Lowest first, and the nearest among equals.
RANKS: dict[str, Callable[[UnitView], int]] = {
    "nearest": lambda enemy: 0,
    "biggest": lambda enemy: _SIZES.index(enemy.size) if enemy.kind == "vehicle" else len(_SIZES),
    "soft": lambda enemy: enemy.kind == "vehicle",
}


def attacks(situation: Situation, priority: str) -> list[Advice]:
    """One for each unit. A unit whose target falls first chooses again."""
    firers = (unit for unit in situation.own if unit.may_fire)
    return [
        each for unit in firers for each in first_legal(situation.view, _shots(situation, unit, priority))
    ]


def _shots(situation: Situation, unit: UnitView, priority: str) -> Iterator[Advice]:
    view = situation.view
    targets = [target for key in view.targets(unit.id) if (target := view.units[key]).state.active]
    for target in sorted(targets, key=RANKS[priority])[:_TARGETS_TRIED]:
        for shot in sorted(shots_at(situation, unit, target), key=lambda shot: -shot.wins):
            if shot.wins:
                why = f"{unit.label} fires its {shot.weapon.name} at {target.label}."
                yield Advice(Fire(unit.id, target.id, weapon=shot.weapon.key), why)
