"""The points at which the turn calls on artillery."""

from combat.engine.actions.hits import Hit
from combat.engine.artillery.values import ArtilleryView
from combat.engine.basics import Role, Side
from combat.engine.play import Play
from combat.engine.setup import Setup
from combat.engine.sheets import Store
from combat.engine.state import State
from combat.rules.profile import Weapon


def problems(setup: Setup) -> list[str]:
    """What is wrong with the artillery's part of a set-up."""
    return []


def in_play(setup: Setup) -> bool:
    """Whether the battle has artillery phases at all. Both sides can tell, so it must not be a secret."""
    return False


def has_business(state: State, side: Side) -> bool:
    """Whether play stops in this side's artillery phase. With hidden movement it always does."""
    return False


def phase_begins(play: Play) -> None:
    """Called as every phase begins, even one that is then skipped."""


def phase_ends(play: Play) -> None:
    """Called as every phase ends, before its morale checks."""


def missile_stopped(play: Play, firer: str, target: str, weapon: Weapon, purpose: str) -> bool:
    """Asked before each missile's roll to hit. If it is stopped, the round is spent and does nothing."""
    return False


def after_hit(play: Play, hit: Hit, weapon: Weapon) -> None:
    """Called when a direct-fire hit has been resolved."""


def due(state: State, role: Role) -> tuple[str, ...]:
    """For the phase bar."""
    return ()


def view(state: State, role: Role) -> ArtilleryView:
    return ArtilleryView()


def shells_fired(state: State, side: Side) -> list[tuple[Store, int]]:
    """For the after-battle bill: whatever is not counted in a unit's own stores."""
    return []
