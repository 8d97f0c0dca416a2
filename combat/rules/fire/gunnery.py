"""Chart IV, direct fire: who may shoot, in what order, and what they need to hit."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from afvdesign.rules.charts import PRINTED, Charts
from afvdesign.rules.charts.options import RulesOptions
from afvdesign.rules.charts.to_hit import TO_HIT_LABELS
from combat.rules.armory import is_house_weapon
from combat.rules.dice import Modifier, Throw
from combat.rules.marks import house_name, house_rule
from combat.rules.profile import Aspect, Band, Profile, Stance, Weapon
from hulldown.core.text import counted

Side = Literal["first", "second"]

# Degrees off the bow at which front, oblique and side end.
ASPECT_LIMITS = {"hull_shape": (18.4, 36.9, 153.4), "sectors": (22.5, 67.5, 157.5)}
FIXED_GUN_ARC_DEGREES = 22.5
LASER_SENSORS = ("tactical_ladar", "laser_designator")
RADARS = ("tactical_radar", "doppler_radar")
_AIMING_SENSORS = frozenset(LASER_SENSORS + RADARS)


@dataclass(frozen=True, eq=False)
class Modifiers:
    """Those that are the same for every shot under one rule set. Sensors are listed best first.

    The others are remembered under this, which is quicker to look up than its charts.
    """

    charts: Charts
    lasers: tuple[Modifier, ...]
    radars: tuple[Modifier, ...]
    battle_display: Modifier
    nap_of_the_earth: Modifier
    hull_down: Modifier
    pop_ups: Mapping[str, Modifier]
    # In the first impulse, and in the second.
    lost_sighting: tuple[Modifier, ...]


@lru_cache(maxsize=64)
def modifiers_of(charts: Charts) -> Modifiers:
    def plain(figure: str, key: str = "") -> Modifier:
        return _counted(charts, figure, 1, key or figure, TO_HIT_LABELS[figure])

    def best_first(sensors: tuple[str, ...]) -> tuple[Modifier, ...]:
        return tuple(sorted(map(plain, sensors), key=lambda sensor: -sensor.value))

    return Modifiers(
        charts,
        best_first(LASER_SENSORS),
        best_first(RADARS),
        plain("battle_display"),
        plain("nap_of_the_earth", "noe"),
        plain("hull_down"),
        {"up": plain("pop_up"), "up_and_down": plain("pop_up_and_drop", "pop_up")},
        (plain("lost_sighting_first", "lost_sighting"), plain("lost_sighting_second", "lost_sighting")),
    )


def _counted(charts: Charts, figure: str, times: int, key: str, reason: str) -> Modifier:
    """So many times one figure of the chart of modifiers."""
    each = getattr(charts.to_hit, figure)
    return Modifier(key, each * times, house_rule(reason, each != getattr(PRINTED.to_hit, figure)))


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
    if rounds_left is None or weapon.kind == "laser" or rounds_left >= rof * weapon.rounds_per_shot:
        return rof
    return rounds_left // weapon.rounds_per_shot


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
    charts: Charts,
    *,
    targets: int = 1,
) -> Throw | None:
    """The throw to hit with every modifier that applies, or None when out of range."""
    band = band_at(weapon.bands, range_m)
    if band is None:
        return None
    modifiers = _shared_modifiers(firer, band, stance, target, target_stance, options, charts, targets)
    if dm := weapon.direct_fire_dm:
        modifiers.append(_direct_fire(dm, charts))
    if weapon.kind == "missile" and target.jammer and target_stance.jamming:
        level = weapon.tech_level
        figure = "jamming_to_tl9" if level <= 9 else "jamming_to_tl12" if level <= 12 else "jamming_from_tl13"
        modifiers.append(_counted(charts, figure, 1, "jamming", f"Target jamming a TL{level} missile"))
    if target_stance.mine_strips and mine_strips_work(target, weapon, charts):
        modifiers.append(_mine_strips(target_stance.mine_strips, target.computer, charts))
    return _throw(weapon.name, band, modifiers, options, charts)


@lru_cache(maxsize=512)
def _direct_fire(dm: int, charts: Charts) -> Modifier:
    is_house = charts.is_house("to_hit.artillery") and dm == charts.to_hit.artillery
    is_house |= charts.is_house("to_hit.rocket_howitzer") and dm == charts.to_hit.rocket_howitzer
    return Modifier("direct_fire", dm, house_rule("Artillery firing directly", is_house))


@lru_cache(maxsize=512)
def _mine_strips(strips: int, computer: int, charts: Charts) -> Modifier:
    value = charts.to_hit.per_mine_strip * (strips + computer - charts.mine_strip.min_computer)
    is_house = charts.is_house("to_hit.per_mine_strip") or charts.is_house("mine_strip.min_computer")
    reason = f"{counted(strips, 'mine strip')} fired" + f" by a Mk {computer} computer" * bool(computer)
    return Modifier("mine_strips", value, house_rule(reason, is_house))


def _throw(
    weapon: str, band: Band, modifiers: list[Modifier], options: RulesOptions, charts: Charts
) -> Throw:
    source = f"{weapon}, {band.name.lower()} range"
    if charts.throws != PRINTED.throws:
        source = house_rule(source, (band.name, band.needs) not in PRINTED.band_throws)
    return Throw(band.needs, tuple(modifiers), options.natural_two == "misses", source)


def to_scrub(
    firer: Profile,
    weapon: Weapon,
    stance: Stance,
    target: Profile,
    target_stance: Stance,
    range_m: float,
    options: RulesOptions,
    charts: Charts,
    *,
    targets: int = 1,
) -> Throw | None:
    """The coaxial autocannon's throw, rolled before each laser shot; None when scrubbing can do nothing.

    Each try spends one round. Skip it when the rounds or the target's ablative layers have run out.
    """
    band = band_at(weapon.scrub_bands, range_m)
    if band is None or not target.armor.ablative_layers or laser_proof(target, target_stance):
        return None
    modifiers = _shared_modifiers(firer, band, stance, target, target_stance, options, charts, targets)
    name = house_name("Autocannon", is_house_weapon("autocannon", charts))
    return _throw(name, band, modifiers, options, charts)


def mine_strips_work(target: Profile, weapon: Weapon, charts: Charts) -> bool:
    return target.computer >= charts.mine_strip.min_computer and weapon.kind in ("gun", "missile")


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
    charts: Charts,
    targets: int,
) -> list[Modifier]:
    modifiers, usual = [], modifiers_of(charts)
    if band.automatic_dm:
        modifiers.append(Modifier("automatic", band.automatic_dm, "Firing full automatic"))
    if firer.computer:
        modifiers.append(_computer(firer.computer, targets, usual))
    if firer.battle_display:
        modifiers.append(usual.battle_display)
    if fitted := _AIMING_SENSORS.intersection(firer.sensors):
        blinded = blinds_designator(target, target_stance, firer.tech_level)
        modifiers += _aiming_sensors(fitted, blinded, target_stance.airborne, options.aiming_sensors, usual)
    difference = abs(stance.speed_kph - target_stance.speed_kph)
    if difference > 50:
        modifiers.append(_speed(difference, usual))
    # A grav vehicle that is on the ground got there at nap of the earth, or was shot down.
    landed = target.suspension == "anti_gravity" and target_stance.altitude == "grounded"
    if target_stance.altitude == "noe":
        modifiers.append(usual.nap_of_the_earth)
    elif not landed and target_stance.moved_in_view_m >= 100 and options.moved_in_view != "off":
        modifiers.append(_moved(target_stance.moved_in_view_m, options.moved_in_view == "capped", usual))
    if target_stance.hull_down:
        modifiers.append(usual.hull_down)
    if target_stance.pop_up != "none":
        modifiers.append(usual.pop_ups[target_stance.pop_up])
    return modifiers


@lru_cache(maxsize=512)
def _speed(difference: int, usual: Modifiers) -> Modifier:
    steps = min(3, (difference - 1) // 50)
    return _counted(usual.charts, "per_50_kph", steps, "speed", f"Speeds differ by {difference} kph")


@lru_cache(maxsize=512)
def _moved(meters: int, capped: bool, usual: Modifiers) -> Modifier:
    steps = min(3, meters // 100) if capped else meters // 100
    reason = f"Target moved {meters:,} m in view"
    return _counted(usual.charts, "per_100_m_in_view", steps, "moved_in_view", reason)


@lru_cache(maxsize=512)
def _computer(mark: int, targets: int, usual: Modifiers) -> Modifier:
    shared = f", shared between {targets} targets" if targets > 1 else ""
    return _counted(
        usual.charts, "per_computer_mark", max(1, mark // targets), "computer", f"Mk {mark} computer{shared}"
    )


@lru_cache(maxsize=512)
def _aiming_sensors(
    fitted: frozenset[str], blinded: bool, airborne: bool, reading: str, usual: Modifiers
) -> tuple[Modifier, ...]:
    lasers = () if blinded else tuple(sensor for sensor in usual.lasers if sensor.key in fitted)
    radars = tuple(sensor for sensor in usual.radars if sensor.key in fitted) if airborne else ()
    if reading == "all":
        return lasers + radars
    best_of_each = lasers[:1] + radars[:1]
    if reading == "best" and best_of_each:
        return (max(best_of_each, key=lambda sensor: sensor.value),)
    return best_of_each
