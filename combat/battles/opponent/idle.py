"""Phases that a player has only to end.

With hidden movement the engine skips none, as that would tell the enemy something. The computer does not
notice how quickly a phase was ended, and this goes by the player's own view, so neither side learns anything.
"""

from combat.battles.storage import summons
from combat.engine.commands import EndPhase
from combat.engine.player.view import View
from combat.models.battles import Battle

_CHOICES = {
    "sighting": (),
    "track": ("traverse",),
    "fire": ("fire_small_arms", "sweep_laser", "fire_strips"),
    "artillery": ("fire_meson",),
}
_MISSIONS = ("call_fire", "adjust_fire", "fire_for_effect", "counter_battery", "abort_mission")


def passes_by_itself(battle: Battle, view: View) -> bool:
    """Whether the phase is about to be ended for the player."""
    return battle.ends_idle_phases and summons.is_due(battle) and has_nothing_to_decide(view)


def has_nothing_to_decide(view: View) -> bool:
    """Never in deployment or movement, so every turn stops for the player at least once.

    Smoke is no reason to stop: the player's movement phase comes just before the enemy's fire.
    """
    activity = view.phase.activity
    if view.role not in view.acting or view.waiting or view.casualties_due or activity not in _CHOICES:
        return False
    if view.why_not(EndPhase()):
        return False
    own = [unit for unit in view.units.values() if unit.side == view.role and unit.state.in_field]
    choices = [(kind, unit.id) for kind in _CHOICES[activity] for unit in own]
    if activity == "artillery":
        choices += [(kind, battery.id) for kind in _MISSIONS for battery in view.batteries]
    return not (
        any(unit.may_fire for unit in own)
        or any((offer := view.offer(kind, key)) and offer.order for kind, key in choices)
    )
