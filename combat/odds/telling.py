"""A duel in the game's words."""

from fractions import Fraction
from typing import Any

from combat.rules.dice import Throw
from combat.rules.fire import damage, gunnery
from combat.rules.fire.duel import Fighter, Shot
from combat.rules.fire.shots import Volley
from hulldown.core.formats import format_percent

_CONSEQUENCES = {
    "secondary_weapon": "the firer picks one, if there is any; if it was manned or in a turret, a "
    "crewman dies and the vehicle checks morale",
    "exterior_system": "the firer picks a laser-com, a smoke or aerosol round or a mine strip, if any",
    "sensor": "the firer picks one, if there is any; one in a pod takes the pod with it",
    "turret_damaged": "it traverses at half speed",
    "turret_destroyed": "the turret crew are killed and the rest bail out",
    "severe_suspension": "immobilized, with 12D6 hours of repairs",
    "power_plant": "the crew bail out",
}


def volley_figures(name: str, volley: Volley, house_armor: bool) -> dict[str, Any]:
    """For the summary of one side's fire."""
    return {"name": name, "volley": volley, "throw": volley.throw_in(1), "house_armor": house_armor}


def exactly(chance: Fraction) -> str:
    """The fraction itself while it is short enough to read."""
    return str(chance) if chance.denominator < 10**6 else format_percent(chance, 3)


def needs(throw: Throw) -> str:
    return "cannot miss" if throw.automatic else "cannot hit" if throw.impossible else f"needs {throw.needs}+"


def shot_ratio(first: Volley, second: Volley) -> str:
    return ", ".join(f"{mine}:{theirs}" for mine, theirs in gunnery.impulses(first.shots, second.shots))


def tell_shot(shot: Shot, volley: Volley, target: Fighter) -> list[str]:
    """A sentence for each roll, made or skipped."""
    rolls, strike, lines = shot.rolls, shot.strike, []
    if shot.scrubbed is not None:
        outcome = "scrubs away an ablative layer" if shot.scrubbed else "misses"
        rolled = f"rolls {rolls['scrub']} and" if "scrub" in rolls else "needs no roll and"
        lines.append(f"The autocannon {rolled} {outcome}.")
    if "hit" in rolls:
        lines.append(f"Needs {shot.throw.needs}+, rolls {rolls['hit']}: {'a hit' if strike else 'a miss'}.")
    else:
        lines.append(f"It {needs(shot.throw)}, so there is no roll to hit.")
    if strike is None or shot.result == "miss":
        return lines

    effect = damage.EFFECT_LABELS[shot.result].lower()
    if strike.fixed:
        lines.append(f"{effect.capitalize()}: {strike.note}.")
    else:
        note = f" ({strike.note})" if strike.note else ""
        rolled = f"rolls {rolls['effect']} {strike.dm:+}" if "effect" in rolls else "on any roll"
        lines.append(
            f"Penetration {strike.penetration}{note} against armor {strike.armor}, {rolled}: {effect}."
        )
    if shot.damage:
        lines.append(
            f"Damage die {rolls['damage']}. {shot.damage.label}: {_consequence(shot, volley, target)}."
        )
    elif "damage" in rolls:
        lines.append("Damage die 1: harmless.")
    if shot.landed is not None:
        lines.append(
            f"Landing roll {rolls['landing']}: it {'lands' if shot.landed else 'crashes and is destroyed'}."
        )
    return lines


def _consequence(shot: Shot, volley: Volley, target: Fighter) -> str:
    assert shot.damage and shot.strike and volley.weapon
    if shot.weapon_shot_off:
        return "the weapon in use is lost"
    if shot.damage.key == "suspension":
        on_the_ground = target.profile.suspension in ("wheels", "tracks")
        return "immobilized, with 1D6 hours of repairs" if on_the_ground else "its speed is halved"
    if shot.damage.key == "fighting_compartment":
        highest = damage.survives_up_to(shot.strike.armor, volley.weapon.kind)
        if highest < 2:
            return "nobody aboard survives"
        who = "all live" if highest >= 12 else f"each occupant lives on a 2D6 roll of {highest} or less"
        return f"{who}, and the survivors bail out"
    return _CONSEQUENCES[shot.damage.key]
