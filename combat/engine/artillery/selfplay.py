"""What `hulldown selfplay --artillery` adds to a battle."""

from random import Random
from typing import Any

from combat.engine.basics import Role
from combat.engine.battle import Battle
from combat.engine.commands import Command
from combat.engine.forces import Forces


def add_forces(rng: Random, forces: Forces, tech_level: int, *, on_map: bool) -> dict[str, Any]:
    """Add units to both sides, and return any further fields of the set-up."""
    return {}


def order(rng: Random, battle: Battle) -> tuple[Command, Role] | None:
    """An order to try before the ordinary players choose one. It may be refused."""
    return None
