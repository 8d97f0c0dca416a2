"""The types that a view is written in, for a player that may import nothing else of the engine."""

from combat.engine.model.basics import ENEMY, Order, Phase, Point, Refused, Side
from combat.engine.model.prompts import Prompt
from combat.engine.model.sheets import DISCHARGER, MINE_STRIPS, Sheet
from combat.engine.model.state import UnitState

__all__ = [
    "DISCHARGER",
    "ENEMY",
    "MINE_STRIPS",
    "Order",
    "Phase",
    "Point",
    "Prompt",
    "Refused",
    "Sheet",
    "Side",
    "UnitState",
]
