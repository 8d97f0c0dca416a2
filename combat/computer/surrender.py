"""Knowing when nothing is left to play for."""

from combat.computer.advice import Advice
from combat.computer.situation import Situation, place
from combat.engine.commands import Concede
from combat.engine.player.cards import ObjectiveView, UnitView
from combat.rules import movement, terrain


def concede(situation: Situation) -> list[Advice]:
    """Only if it can neither harm the enemy nor hope for a draw when time runs out."""
    view = situation.view
    left = [unit for unit in situation.force if unit.state.still_to_fight]
    if any(map(_is_armed, left)) or any(not battery.obstacle for battery in view.batteries):
        return []
    if situation.moves_left is not None:
        if any(unit.state.status == "waiting" for unit in left):
            return []
        within_reach = [each for each in view.objectives if _can_reach(situation, each)]
        lost = [each for each in view.objectives if each not in within_reach and _is_held(situation, each)]
        if len(lost) <= len(within_reach):
            return []
    return [Advice(Concede(situation.side), "Nothing is left that can fight, or save the battle.")]


def _is_armed(unit: UnitView) -> bool:
    weapons = unit.profile.weapons if unit.profile else ()
    loaded = (each.rounds is None or each.kind == "laser" or each.rounds > 0 for each in weapons)
    return unit.kind == "infantry" or any(loaded)


def _beyond_cm(unit: UnitView, objective: ObjectiveView) -> float:
    if objective.position is None:
        return 0
    return terrain.distance(place(unit), objective.position) - objective.radius_m / terrain.METRES_PER_CM


def _can_reach(situation: Situation, objective: ObjectiveView) -> bool:
    moves = situation.moves_left or 0
    return any(
        _beyond_cm(unit, objective) <= moves * movement.movement_points(max(unit.speeds.values()))
        for unit in situation.own
    )


def _is_held(situation: Situation, objective: ObjectiveView) -> bool:
    return any(_beyond_cm(enemy, objective) <= 0 for enemy in situation.in_sight)
