"""What each part does in play, in a sentence, for a design that has it."""

from afvdesign.rules.charts import PRINTED, Charts
from afvdesign.rules.charts.ids import SensorId
from afvdesign.rules.charts.terms import SPEED_NAMES
from afvdesign.rules.design import Design
from afvdesign.rules.design.armor import armor_values
from combat.battles.pack.charts import signed
from combat.engine.model.words import listed
from combat.rules import sighting
from combat.rules.armory import main_weapons
from combat.rules.artillery.defense import PULSES_A_TURN
from combat.rules.fire import damage, gunnery
from combat.rules.profile import Weapon
from hulldown.core.formats import format_distance
from hulldown.core.text import counted

_NOT_IN_BATTLE = "It changes no roll in a battle."
_RADIO = "Keeps it in touch with its headquarters, for a better ER. In a battle, all radios are alike."

_CONFIGURATIONS = {
    "turreted": "Its gun turns to any side, and it can go hull down.",
    "non_turreted": f"Thicker armor, but it fires only within {gunnery.FIXED_GUN_ARC_DEGREES:g}° of the bow, "
    "and cannot go hull down.",
    "self_propelled": "Carries one artillery piece.",
}
DISCHARGERS = {
    "smoke": "A cloud that makes it harder to sight.",
    "monochromatic": "A cloud that blinds designators up to TL9, and halves a TL9 laser’s penetration.",
    "prismatic": "A cloud that stops every laser, designator and ladar.",
}
COMMUNICATIONS = {key: _RADIO for key in PRINTED.communications if "radio" in key} | {
    "counter_ecm": "Jams missiles that are fired at it, so that they hit less often.",
    "laser_com": "Keeps it in touch with its headquarters. With a good computer and a high TL, "
    "it can direct artillery or help to shoot down shells.",
}
_MODIFICATIONS = {
    "streamlining": f"With a pressurized hull, it can fly to the edge of space. {_NOT_IN_BATTLE}",
    "pressurized_hull": f"Seals the crew against vacuum and poisons. {_NOT_IN_BATTLE}",
    "nbc_shields": f"Seals the crew against fallout and poisons. {_NOT_IN_BATTLE}",
    "ranging_gear": "Lets an early, light and unarmed vehicle find enemy artillery.",
}


def of_configuration(design: Design) -> str:
    if design.configuration != "anti_aircraft":
        return _CONFIGURATIONS[design.configuration]
    return f"Mounts up to {design.charts.configurations.aa_guns} guns, which can fire at high flyers."


def of_modification(key: str, charts: Charts) -> str:
    return (
        f"{signed(charts.to_hit.battle_display)} to hit." if key == "battle_display" else _MODIFICATIONS[key]
    )


def of_drive(design: Design) -> str:
    speeds = design.charts.speeds_kph(design.suspension, design.tons, design.double_power)
    if speeds is None:
        return "It cannot move at this weight."
    each = (f"{SPEED_NAMES[going]} {f'{kph} kph' if kph else 'never'}" for going, kph in speeds.items())
    more = {"air_cushion": " It crosses water, and can pop up.", "anti_gravity": " It flies, and can pop up."}
    return f"{' · '.join(each)}.{more.get(design.suspension, '')}"


def of_armor(design: Design) -> str:
    armor, best_roll = armor_values(design), max(damage.effect_dice(design.charts.options))
    faces = f"Front {armor.front}, side {armor.side}, rear {armor.rear}."
    margin = next(short for short in range(20) if damage.effect_of_total(best_roll - short) == "no_effect")
    stopped = armor.front - margin
    return f"{faces} The front stops every shot of penetration {stopped} or less." if stopped > 0 else faces


def of_ablative(design: Design) -> str:
    laser = armor_values(design, against_laser=True)
    return f"Front {laser.front} against lasers, and {armor_values(design).front} against all else."


def of_weapon(weapon: Weapon) -> str:
    if weapon.kind == "meson":
        pierces = f"Destroys whatever it hits, out to {format_distance(weapon.max_range_m)}"
    else:
        bands = (f"{band.penetration} within {format_distance(band.max_m)}" for band in weapon.bands)
        pierces = f"Penetration {listed(bands)}"
    burst = f" Up to {signed(bonus)} to hit." if (bonus := weapon.bands[0].automatic_dm) else ""
    return f"{pierces}. {counted(weapon.rof, 'shot')} a phase.{burst}"


def of_main_weapon(design: Design) -> str:
    main, charts = design.main_weapon, design.charts
    if main is None:
        return "Unarmed, but for any secondary weapons."
    if piece := charts.pieces.get(main.type):
        return (
            f"Shells what an observer sees, out to {format_distance(piece.range_m)}: "
            f"{counted(piece.rof_at(design.tech_level), 'round')} a turn, "
            f"each with a burst of {piece.burst_radius_m} m."
        )
    if charts.main_weapons[main.type].kind == "point_defense":
        return f"{PULSES_A_TURN} pulses a turn against missiles. It cannot fire at vehicles."
    return " With missiles: ".join(of_weapon(mode) for mode in main_weapons(main, design.tech_level, charts))


def of_computer(mark: int, charts: Charts) -> str:
    if not mark:
        return "Nothing is added to its rolls to hit."
    split = f" It can split its shots among up to {mark} targets." if mark > 1 else ""
    return f"{signed(mark * charts.to_hit.per_computer_mark)} to hit.{split}"


def of_sensor(sensor: SensorId, charts: Charts) -> str:
    for aids, when in (
        (gunnery.LASER_SENSORS, ", unless paint or aerosol blinds it. Only the best laser device counts"),
        (gunnery.RADARS, " a target that is flying or popping up. Only the best radar counts"),
    ):
        if sensor in aids:
            return f"{signed(getattr(charts.to_hit, sensor))} to hit{when}."
    vehicle = sighting.Signature(sighting.Category(0, ""))
    dark, murky = (sighting.electronic_aid([sensor], vehicle, night=True, obscured=o) for o in (False, True))
    if dark and murky:
        return (
            f"{signed(dark.value)} to sight a vehicle at night, and {signed(murky.value)} in smoke. "
            "Only the best such aid counts."
        )
    return f"Finds tunnels, if the referee has any. {_NOT_IN_BATTLE}"
