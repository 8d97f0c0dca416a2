"""The order of things in an exchange of fire: scrub, hit, effect, damage, landing.

A battle and the quick exchange run `fight`, each with its own dice and record. The odds run its two steps,
`fire_shot` and `land_hit`, for each way that the dice can go.
"""

from abc import ABC, abstractmethod
from typing import Literal

from msgspec import Struct

from afvdesign.rules.charts.options import RulesOptions
from combat.rules.dice import Modifier, Throw
from combat.rules.fire import damage, gunnery
from combat.rules.fire.damage import Damage, Effect, Strike
from combat.rules.profile import Altitude, Weapon

Fate = Literal["fights_on", "knocked_out", "destroyed"]


class Volley(Struct, frozen=True):
    """One side's fire, fixed as the exchange begins. With no shots, `silent` says why."""

    weapon: Weapon | None = None
    shots: int = 0
    throw: Throw = Throw(13)
    # What a hit meets with 0, 1, 2... ablative layers scrubbed away.
    strikes: tuple[Strike, ...] = ()
    target_altitude: Altitude = "grounded"
    scrub: Throw | None = None
    scrub_rounds: int = 0
    # For a firer that lost sight of its target: the modifier in each impulse, from the first.
    lost_sighting: tuple[Modifier, ...] = ()
    silent: str = ""

    def throw_in(self, impulse: int) -> Throw:
        return (
            self.throw.plus(self.lost_sighting[impulse - 1])
            if impulse <= len(self.lost_sighting)
            else self.throw
        )

    def scrub_for(self, shots_fired: int, layers_stripped: int) -> Throw | None:
        """The autocannon's throw before the next shot, while there are rounds and layers left."""
        useful = shots_fired < self.scrub_rounds and layers_stripped < len(self.strikes) - 1
        return self.scrub if useful else None

    @property
    def can_be_shot_off(self) -> bool:
        """Whether light damage can end this fire: the enemy picks the secondary weapon that is lost."""
        return self.weapon is not None and not self.weapon.main


class Barrel(ABC):
    """What fires a shot."""

    # Both count the shot in hand, once its scrubbing is done.
    fired = layers_stripped = 0

    @abstractmethod
    def scrubs(self, throw: Throw) -> bool: ...

    @abstractmethod
    def shoot(self, throw: Throw, strike: Strike) -> None:
        """Throw to hit, and have a hit land by `land_hit`."""


class Shooter(Barrel):
    """One side of an exchange."""

    def __init__(self, shots: int) -> None:
        self.shots = shots

    @abstractmethod
    def aim(self, impulse: int) -> Volley | None:
        """Its figures for the next shot, or None if it no longer can or will fire."""


class Victim(ABC):
    """What a hit lands on."""

    @abstractmethod
    def roll_effect(self, strike: Strike) -> int: ...

    @abstractmethod
    def struck(self, effect: Effect, roll: int | None) -> None: ...

    @abstractmethod
    def roll_damage(self, effect: Effect) -> int: ...

    @abstractmethod
    def damaged(self, row: Damage | None, die: int) -> None: ...

    @abstractmethod
    def altitude(self) -> Altitude:
        """How far it can fall."""

    @abstractmethod
    def lands(self, throw: Throw) -> bool: ...


def fight(options: RulesOptions, first: Shooter, second: Shooter | None = None) -> None:
    """Shot by shot, in the ratio of their rates of fire."""
    for by, impulse in gunnery.shot_order(first.shots, second.shots if second else 0):
        shooter = second if second and by == "second" else first
        if volley := shooter.aim(impulse):
            fire_shot(volley, impulse, options, shooter)


def fire_shot(volley: Volley, impulse: int, options: RulesOptions, shooter: Barrel) -> None:
    layers_lost = shooter.layers_stripped
    if scrub := volley.scrub_for(shooter.fired, layers_lost):
        layers_lost += shooter.scrubs(scrub)
        if scrubs_for_good(options):
            shooter.layers_stripped = layers_lost
    shooter.fired += 1
    shooter.shoot(volley.throw_in(impulse), volley.strikes[layers_lost])


def scrubs_for_good(options: RulesOptions) -> bool:
    """Or else a layer is lost only to the shot that follows."""
    return options.scrubbing == "strips"


def land_hit(strike: Strike, options: RulesOptions, victim: Victim) -> Fate:
    effect, roll = damage.certain_effect(strike, options), None
    if effect is None:
        roll = victim.roll_effect(strike)
        effect = damage.effect_of(strike, roll)
    victim.struck(effect, roll)
    if effect in ("no_effect", "destroyed"):
        return "destroyed" if effect == "destroyed" else "fights_on"
    die = victim.roll_damage(effect)
    row = damage.damage_of(effect, die, options)
    victim.damaged(row, die)
    landing = damage.landing_throw(victim.altitude()) if row and row.may_crash else None
    if landing and not victim.lands(landing):
        return "destroyed"
    return "knocked_out" if damage.disables(effect, row, options) else "fights_on"
