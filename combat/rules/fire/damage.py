"""What a hit does: penetration against armor, the effects chart, both damage tables and their sequels."""

from dataclasses import dataclass
from typing import Literal

from msgspec import Struct

from afvdesign.rules.charts.options import RulesOptions
from combat.rules.dice import ONE_DIE, TWO_DICE, Modifier, Throw
from combat.rules.fire.gunnery import band_at, laser_proof
from combat.rules.profile import Altitude, Aspect, Profile, Stance, Weapon

Effect = Literal["no_effect", "light", "heavy", "destroyed"]
EFFECT_LABELS: dict[Effect, str] = {
    "no_effect": "No effect",
    "light": "Light damage",
    "heavy": "Heavy damage",
    "destroyed": "Destroyed",
}


class Strike(Struct, frozen=True):
    """A hit's penetration against the armor struck. `fixed` is its effect when no roll is made at all."""

    penetration: int
    armor: int
    fixed: Effect | None = None
    note: str = ""

    @property
    def dm(self) -> int:
        return self.penetration - self.armor


@dataclass(frozen=True)
class Damage:
    """A row of a damage table. With `knocks_out` the crew bails out; with `may_crash` a flyer must land."""

    key: str
    label: str
    knocks_out: bool = False
    may_crash: bool = False


_SEVERE_SUSPENSION = Damage("severe_suspension", "Severe suspension damage", may_crash=True)
LIGHT_DAMAGE = {
    2: Damage("secondary_weapon", "Secondary weapon hit"),
    3: Damage("exterior_system", "Exterior system hit"),
    4: Damage("sensor", "Sensor hit"),
    5: Damage("turret_damaged", "Main turret damaged"),
    6: Damage("suspension", "Suspension damaged"),
}
HEAVY_DAMAGE = {
    2: Damage("turret_destroyed", "Main turret destroyed", knocks_out=True),
    3: _SEVERE_SUSPENSION,
    4: _SEVERE_SUSPENSION,
    5: Damage("fighting_compartment", "Fighting compartment hit", knocks_out=True),
    6: Damage("power_plant", "Power plant hit", knocks_out=True, may_crash=True),
}
# Dice of repair hours: for wheels or tracks after light damage, and for anything after severe damage.
REPAIR_DICE = {"suspension": 1, "severe_suspension": 12}


def strike(
    weapon: Weapon,
    range_m: float,
    target: Profile,
    target_stance: Stance,
    aspect: Aspect,
    *,
    layers_lost: int = 0,
) -> Strike:
    """What a hit meets. `layers_lost` counts ablative layers stripped earlier or scrubbed for this shot."""
    band = band_at(weapon.bands, range_m)
    if band is None:
        raise ValueError(f"{weapon.name} cannot reach {range_m} m")
    laser = weapon.kind == "laser"
    armor = target.armor.at(aspect, laser=laser, layers_lost=layers_lost)
    if weapon.kind == "meson":
        return Strike(0, armor, "destroyed", "no armor stops a meson gun")
    if laser and laser_proof(target, target_stance):
        defense = "reflective paint" if target.painted else "prismatic aerosol"
        return Strike(0, armor, "no_effect", f"{defense} defeats the laser")
    if laser and target_stance.aerosol == "monochromatic" and weapon.tech_level <= 9:
        return Strike(band.penetration // 2, armor, note="aerosol halves the laser's penetration")
    return Strike(band.penetration, armor)


def effect_dice(options: RulesOptions) -> dict[int, int]:
    """The totals that the effect roll can show, each with its number of ways."""
    return TWO_DICE if options.effect_roll == "2d6" else ONE_DIE


def effect_of_total(total: int) -> Effect:
    """The hit result chart."""
    return "no_effect" if total <= 3 else "light" if total <= 7 else "heavy" if total <= 11 else "destroyed"


def effect_of(hit: Strike, roll: int) -> Effect:
    return hit.fixed or effect_of_total(roll + hit.dm)


def certain_effect(hit: Strike, options: RulesOptions) -> Effect | None:
    """The effect, if every roll gives the same one and so none need be made."""
    dice = effect_dice(options)
    lowest, highest = effect_of(hit, min(dice)), effect_of(hit, max(dice))
    return lowest if lowest == highest else None


def damage_faces(options: RulesOptions) -> range:
    """The equally likely faces of the damage die."""
    return range(2, 7) if options.damage_die == "reroll_ones" else range(1, 7)


def damage_of(effect: Effect, die: int, options: RulesOptions) -> Damage | None:
    """The row for a light or heavy effect, or None for a harmless 1."""
    if die == 1 and options.damage_die == "one_is_harmless":
        return None
    return (LIGHT_DAMAGE if effect == "light" else HEAVY_DAMAGE)[max(die, 2)]


def disables(effect: Effect, damage: Damage | None, options: RulesOptions) -> bool:
    """Whether this result puts the target out of the fight. A failed landing does so too."""
    if effect == "destroyed":
        return True
    if effect != "heavy" or damage is None:
        return False
    return damage.knocks_out or options.disabled_by == "any_heavy"


def flying_altitude(target: Profile, stance: Stance) -> Altitude:
    """How far the target can fall: only grav vehicles fly, and a pop-up is at nap of the earth."""
    if target.suspension != "anti_gravity" or not stance.airborne:
        return "grounded"
    return "high" if stance.altitude == "high" else "noe"


def landing_throw(altitude: Altitude) -> Throw | None:
    """The throw for a controlled landing after `may_crash` damage. Failing it destroys the vehicle."""
    if altitude == "grounded":
        return None
    high = (Modifier("altitude", -2, "Flying above nap of the earth"),) if altitude == "high" else ()
    return Throw(7, high, source="A controlled landing")


def survives_up_to(armor_struck: int, kind: str) -> int:
    """The highest 2D6 total on which an occupant lives through a fighting compartment hit.

    Below 2 nobody can; from 12 everybody does. `kind` is the weapon's.
    """
    return (armor_struck - 1) // 10 - (2 if kind == "energy" else 0)
