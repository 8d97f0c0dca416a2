"""Chart IV, direct fire: who may shoot, in what order, and what they need to hit."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Literal

from afvdesign.rules.charts.options import RulesOptions
from combat.rules.dice import Modifier, Throw
from combat.rules.profile import Aspect, Band, Profile, Stance, Weapon
from hulldown.core.text import counted

Side = Literal["first", "second"]

# Degrees off the bow at which front, oblique and side end.
ASPECT_LIMITS = {"hull_shape": (18.4, 36.9, 153.4), "sectors": (22.5, 67.5, 157.5)}
FIXED_GUN_ARC_DEGREES = 22.5
MINE_STRIP_COMPUTER = 4

# Best first.
LASER_SENSORS = (
    Modifier("tactical_ladar", 3, "Tactical ladar"),
    Modifier("laser_designator", 1, "Laser designator"),
)
RADARS = (
    Modifier("tactical_radar", 3, "Tactical radar, target off the ground"),
    Modifier("doppler_radar", 2, "Doppler radar, target off the ground"),
)
BATTLE_DISPLAY = Modifier("battle_display", 2, "Battle display")
FLYING_NOE = Modifier("noe", -1, "Target flying nap of the earth")
HULL_DOWN = Modifier("hull_down", -2, "Target hull down")
POP_UPS = {
    "up": Modifier("pop_up", -2, "Target popping up"),
    "up_and_down": Modifier("pop_up", -3, "Target popping up and dropping"),
}
LOST_SIGHTING = {
    1: Modifier("lost_sighting", -2, "Lost sight of the target, first fire"),
    2: Modifier("lost_sighting", -1, "Lost sight of the target, second fire"),
}


def aspect_shown(degrees_off_bow: float, options: RulesOptions) -> Aspect:
    """The aspect seen from a bearing measured from the target's bow, in either direction."""
    angle = degrees_off_bow % 360
    angle = min(angle, 360 - angle)
    front, oblique, side = ASPECT_LIMITS[options.aspects]
    if angle < front:
        return "front"
    return "oblique" if angle <= oblique else "side" if angle <= side else "rear"


def band_at(bands: tuple[Band, ...], range_m: float) -> Band | None:
    for band in bands:
        if range_m <= band.max_m:
            return band
    return None


def first_fire(phasing_er: int, other_er: int, *, surprise: bool = False, bonus: bool = True) -> bool:
    """Whether the side whose phase it is fires first. It loses its +2 `bonus` with its sighting."""
    return surprise or phasing_er + (2 if bonus else 0) >= other_er


def most_targets(firer: Profile, weapon: Weapon) -> int:
    """How many targets the first firer may split its shots between."""
    return max(1, min(weapon.rof, firer.computer)) if firer.tech_level >= 8 and weapon.main else 1


def shared_evenly(shots: int, targets: int) -> list[int]:
    """The last target takes any remainder, as in the article's example."""
    return [shots // targets + (shots % targets if target == targets - 1 else 0) for target in range(targets)]


def shots_available(weapon: Weapon, stance: Stance, rounds_left: int | None) -> int:
    """Shots in one phase: the rate of fire, halved by a pop-up and drop, and limited by ammunition."""
    rof = max(1, weapon.rof // 2) if stance.pop_up == "up_and_down" and weapon.rof else weapon.rof
    if rounds_left is None or weapon.kind == "laser":
        return rof
    return min(rof, rounds_left // weapon.rounds_per_shot)


def why_cannot_fire(
    firer: Profile,
    weapon: Weapon,
    stance: Stance,
    target_stance: Stance,
    range_m: float,
    *,
    rounds_left: int | None,
    target_ahead: bool = True,
) -> str | None:
    """The reason that this weapon cannot engage, or None. `target_ahead` matters only without a turret."""
    if not shots_available(weapon, stance, rounds_left):
        return f"{weapon.name} is out of ammunition"
    if range_m > weapon.max_range_m:
        return f"{weapon.name} reaches only {weapon.max_range_m:,} m"
    if weapon.main and not firer.turreted and not target_ahead:
        return f"{weapon.name} has no turret and does not bear"
    if weapon.main and target_stance.altitude == "high" and not firer.anti_aircraft:
        return f"{weapon.name} cannot elevate to a target above nap of the earth"
    if weapon.kind == "meson" and (stance.airborne or stance.speed_kph):
        return f"{weapon.name} fires only when grounded and halted"
    return None


def default_weapon(
    firer: Profile, range_m: float, rounds_left: Mapping[str, int | None] | None = None
) -> Weapon | None:
    """The main weapon to use unless told: the first that is loaded and in range, so a gun before a missile.

    If none can fire, the first anyway, so that `why_cannot_fire` can explain.
    """
    fallback = None
    for weapon in firer.weapons:
        if weapon.main:
            rounds = weapon.rounds if rounds_left is None else rounds_left.get(weapon.key, weapon.rounds)
            loaded = rounds is None or weapon.kind == "laser" or rounds >= weapon.rounds_per_shot
            if loaded and range_m <= weapon.max_range_m:
                return weapon
            if fallback is None or (loaded and weapon.max_range_m > fallback.max_range_m):
                fallback = weapon
    return fallback


@lru_cache(maxsize=1024)
def impulses(first_shots: int, second_shots: int) -> tuple[tuple[int, int], ...]:
    """The shot ratio: how many shots each side fires in each impulse, the first firer's first."""
    count = max(min(first_shots, second_shots), min(first_shots, 2), 1)

    def share(shots: int, impulse: int) -> int:
        if shots < count:
            return int(impulse <= shots)
        return shots * impulse // count - shots * (impulse - 1) // count

    return tuple((share(first_shots, k), share(second_shots, k)) for k in range(1, count + 1))


@lru_cache(maxsize=1024)
def shot_order(first_shots: int, second_shots: int) -> tuple[tuple[Side, int], ...]:
    """Every shot in firing order, as (who fires, its impulse counted from 1)."""
    order: list[tuple[Side, int]] = []
    for impulse, (first, second) in enumerate(impulses(first_shots, second_shots), start=1):
        order.extend([("first", impulse)] * first)
        order.extend([("second", impulse)] * second)
    return tuple(order)


def to_hit(
    firer: Profile,
    weapon: Weapon,
    stance: Stance,
    target: Profile,
    target_stance: Stance,
    range_m: float,
    options: RulesOptions,
    *,
    targets: int = 1,
) -> Throw | None:
    """The throw to hit with every modifier that applies, or None when out of range."""
    band = band_at(weapon.bands, range_m)
    if band is None:
        return None
    modifiers = _shared_modifiers(firer, band, stance, target, target_stance, options, targets)
    if weapon.direct_fire_dm:
        modifiers.append(Modifier("direct_fire", weapon.direct_fire_dm, "Artillery firing directly"))
    if weapon.kind == "missile" and target.jammer and target_stance.jamming:
        level = weapon.tech_level
        value = -3 if level <= 9 else -2 if level <= 12 else -1
        modifiers.append(Modifier("jamming", value, f"Target jamming a TL{level} missile"))
    if target_stance.mine_strips and mine_strips_work(target, weapon):
        strips = target_stance.mine_strips
        reason = f"{counted(strips, 'mine strip')} fired by a Mk {target.computer} computer"
        modifiers.append(Modifier("mine_strips", -(strips + target.computer - MINE_STRIP_COMPUTER), reason))
    source = f"{weapon.name}, {band.name.lower()} range"
    return Throw(band.needs, tuple(modifiers), options.natural_two == "misses", source)


def to_scrub(
    firer: Profile,
    weapon: Weapon,
    stance: Stance,
    target: Profile,
    target_stance: Stance,
    range_m: float,
    options: RulesOptions,
    *,
    targets: int = 1,
) -> Throw | None:
    """The coaxial autocannon's throw, rolled before each laser shot; None when scrubbing can do nothing.

    Each try spends one round. Skip it when the rounds or the target's ablative layers have run out.
    """
    band = band_at(weapon.scrub_bands, range_m)
    if band is None or not target.armor.ablative_layers or laser_proof(target, target_stance):
        return None
    modifiers = _shared_modifiers(firer, band, stance, target, target_stance, options, targets)
    source = f"Autocannon, {band.name.lower()} range"
    return Throw(band.needs, tuple(modifiers), options.natural_two == "misses", source)


def after_lost_sighting(throw: Throw, impulse: int) -> Throw:
    """The throw in this impulse for a first firer that lost sight of its target as it moved."""
    return throw.plus(LOST_SIGHTING[impulse]) if impulse in LOST_SIGHTING else throw


def mine_strips_work(target: Profile, weapon: Weapon) -> bool:
    return target.computer >= MINE_STRIP_COMPUTER and weapon.kind in ("gun", "missile")


def laser_proof(target: Profile, target_stance: Stance) -> bool:
    return target.painted or target_stance.aerosol == "prismatic"


def blinds_designator(target: Profile, target_stance: Stance, tech_level: int) -> bool:
    """Whether a laser of this TL fails to range or mark the target, for a gun or for artillery."""
    monochromatic = target_stance.aerosol == "monochromatic" and tech_level <= 9
    return monochromatic or laser_proof(target, target_stance)


def _shared_modifiers(
    firer: Profile,
    band: Band,
    stance: Stance,
    target: Profile,
    target_stance: Stance,
    options: RulesOptions,
    targets: int,
) -> list[Modifier]:
    modifiers = []
    if band.automatic_dm:
        modifiers.append(Modifier("automatic", band.automatic_dm, "Firing full automatic"))
    if firer.computer:
        modifiers.append(_computer(firer.computer, targets))
    if firer.battle_display:
        modifiers.append(BATTLE_DISPLAY)
    if firer.sensors:
        modifiers += _aiming_sensors(firer, target, target_stance, options)
    difference = abs(stance.speed_kph - target_stance.speed_kph)
    if difference > 50:
        value = -min(3, (difference - 1) // 50)
        modifiers.append(Modifier("speed", value, f"Speeds differ by {difference} kph"))
    # A grav vehicle that is on the ground got there at nap of the earth, or was shot down.
    landed = target.suspension == "anti_gravity" and target_stance.altitude == "grounded"
    if target_stance.altitude == "noe":
        modifiers.append(FLYING_NOE)
    elif not landed and target_stance.moved_in_view_m >= 100 and options.moved_in_view != "off":
        meters = target_stance.moved_in_view_m
        value = min(3, meters // 100) if options.moved_in_view == "capped" else meters // 100
        modifiers.append(Modifier("moved_in_view", value, f"Target moved {meters:,} m in view"))
    if target_stance.hull_down:
        modifiers.append(HULL_DOWN)
    if target_stance.pop_up != "none":
        modifiers.append(POP_UPS[target_stance.pop_up])
    return modifiers


@lru_cache(maxsize=128)
def _computer(mark: int, targets: int) -> Modifier:
    shared = f", shared between {targets} targets" if targets > 1 else ""
    return Modifier("computer", max(1, mark // targets), f"Mk {mark} computer{shared}")


def _aiming_sensors(
    firer: Profile, target: Profile, target_stance: Stance, options: RulesOptions
) -> list[Modifier]:
    fitted = firer.sensors
    blinded = blinds_designator(target, target_stance, firer.tech_level)
    lasers = [] if blinded else [sensor for sensor in LASER_SENSORS if sensor.key in fitted]
    radars = [sensor for sensor in RADARS if sensor.key in fitted] if target_stance.airborne else []
    if options.aiming_sensors == "all":
        return lasers + radars
    best_of_each = lasers[:1] + radars[:1]
    if options.aiming_sensors == "best" and best_of_each:
        return [max(best_of_each, key=lambda sensor: sensor.value)]
    return best_of_each
