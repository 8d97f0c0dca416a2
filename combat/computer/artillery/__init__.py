"""Indirect fire."""

from combat.computer.artillery.checking import check_fire
from combat.computer.artillery.orders import missions
from combat.computer.artillery.preparation import prepare

__all__ = ["check_fire", "missions", "prepare"]
