"""Every restriction on a design. All that are broken are reported together."""

from collections.abc import Iterator
from typing import NamedTuple

from afvdesign.rules.charts import terms
from afvdesign.rules.charts.units import TON, format_weight
from afvdesign.rules.design import Design, MainWeapon
from afvdesign.rules.design.worksheet import crew_of, pod_load_grams
from hulldown.core.text import counted


class Problem(NamedTuple):
    code: str
    message: str
    field: str
    """The part of the design file at fault, such as "armor.sloping" or "secondary_weapons.1"."""
    item: str = ""
    """Which entry, where the field is a list of equipment."""
    tech_level: int = 0
    """The TL that would allow the part, where that is the trouble."""

    def is_same_as(self, other: "Problem") -> bool:
        """The same rule broken by the same part, if by another amount."""
        return (self.code, self.field, self.item) == (other.code, other.field, other.item)


# The problems that another tonnage, and nothing else, might cure.
TONNAGE_CODES = frozenset(
    {"overweight", "suspension_overloaded", "carriage_too_heavy", "both_secondary_mounts"}
)


def find_problems(design: Design, used_grams: int) -> tuple[Problem, ...]:
    return (
        *_tonnage(design, used_grams),
        *_tech_levels(design),
        *_protection(design),
        *(_main_weapon(design, design.main_weapon) if design.main_weapon else ()),
        *(_main_ammunition(design, design.main_weapon) if design.main_weapon else ()),
        *_secondary_weapons(design),
        *_fixed_missiles(design),
        *_fittings(design),
    )


def _carriage(design: Design) -> str:
    return "An AA vehicle" if design.configuration == "anti_aircraft" else "A self-propelled gun"


def _tonnage(design: Design, used_grams: int) -> Iterator[Problem]:
    charts = design.charts
    tons, suspension = design.tons, charts.suspensions[design.suspension]
    if used_grams > tons * TON:
        over = format_weight(used_grams - tons * TON)
        yield Problem("overweight", f"The parts weigh {over} more than the {tons}-ton hull holds.", "tons")
    if tons > suspension.max_tons:
        message = f"{suspension.name} carry {suspension.max_tons} tons at most, and this hull is {tons}."
        yield Problem("suspension_overloaded", message, "suspension")
    if design.configuration in terms.CARRIAGES and tons > charts.carriage_max_tons:
        message = (
            f"{_carriage(design)} must be Light or Light Medium: {charts.carriage_max_tons} tons at most."
        )
        yield Problem("carriage_too_heavy", message, "tons")
    if (
        tons < charts.both_mounts_min_tons
        and design.weapons_on("roof")
        and design.weapons_on("secondary_turret")
    ):
        message = (
            f"Roof weapons and a secondary turret go together only on hulls of {charts.both_mounts_min_tons} "
            "tons or more."
        )
        yield Problem("both_secondary_mounts", message, "secondary_weapons")


def _parts_with_tech_levels(design: Design) -> Iterator[tuple[int, str, str, str]]:
    """Each part's TL, name, field and item."""
    charts = design.charts
    suspension, sloping = charts.suspensions[design.suspension], charts.slopings[design.armor.sloping]
    yield suspension.tech_level, suspension.name, "suspension", ""
    yield sloping.tech_level, sloping.name, "armor.sloping", ""
    if design.armor.ablative_layers:
        yield charts.ablative.tech_level, "Ablative armor", "armor.ablative_layers", ""
    if design.discharger:
        discharger = charts.dischargers[design.discharger.type]
        yield discharger.tech_level, discharger.name, "discharger", ""
    if design.reflective_paint:
        yield charts.paint.tech_level, "Reflective paint", "reflective_paint", ""
    if design.mine_strips:
        yield charts.mine_strip.tech_level, "A mine strip", "mine_strips", ""
    if main := design.main_weapon:
        weapon = charts.main_weapons[main.type]
        yield weapon.tech_level, weapon.name, "main_weapon", ""
        if main.rocket and charts.can_be_rocket(main.type):
            yield charts.rockets.tech_level, "A rocket howitzer", "main_weapon.rocket", ""
        for key in main.shells.carried():
            if charts.can_fire(main.type, key):
                shell = charts.shells[key]
                yield shell.tech_level, f"{shell.name} ammunition", f"main_weapon.shells.{key}", ""
    for index, fitted in enumerate(design.secondary_weapons):
        weapon = charts.secondary_weapons[fitted.type]
        yield weapon.tech_level, weapon.name, f"secondary_weapons.{index}", fitted.type
    if design.fixed_missiles:
        yield terms.MISSILE_TECH_LEVEL, "A fixed missile", "fixed_missiles", ""
    if design.computer:
        yield (
            charts.computers[design.computer].tech_level,
            charts.computers[design.computer].name,
            "computer",
            "",
        )
    if design.pod_sensors:
        yield charts.pod.tech_level, charts.pod.name, "pod_sensors", ""
    for field, sensors in (("sensors", design.sensors), ("pod_sensors", design.pod_sensors)):
        for sensor in dict.fromkeys(sensors):
            yield charts.sensors[sensor].tech_level, charts.sensors[sensor].name, field, sensor
    for radio in dict.fromkeys(design.communications):
        yield (
            charts.communications[radio].tech_level,
            charts.communications[radio].name,
            "communications",
            radio,
        )
    for modification in dict.fromkeys(design.modifications):
        item = charts.modifications[modification]
        yield item.tech_level, item.name, "modifications", modification
    if design.firing_ports:
        yield charts.firing_port.tech_level, "A firing port", "firing_ports", ""


def _tech_levels(design: Design) -> Iterator[Problem]:
    for needed, name, field, item in _parts_with_tech_levels(design):
        if needed > design.tech_level:
            message = f"{name}: not available before TL{needed}."
            yield Problem("tech_level", message, field, item, needed)


def _protection(design: Design) -> Iterator[Problem]:
    charts = design.charts
    layers, tech_level = design.armor.total_layers, design.tech_level
    if layers > tech_level:
        message = f"TL{tech_level} allows {tech_level} layers of armor, ablative included; this has {layers}."
        yield Problem("too_many_layers", message, "armor.layers")
    if design.configuration in terms.CARRIAGES and layers > charts.configurations.carriage_layers:
        most = charts.configurations.carriage_layers
        allowed = {0: "no", 1: "one layer of"}.get(most, f"{most} layers of")
        message = f"{_carriage(design)} may have {allowed} armor; this has {layers}."
        yield Problem("carriage_armor", message, "armor.layers")
    discharger = design.discharger
    if discharger and discharger.type == "smoke" and discharger.rounds > charts.discharger_rounds.most_smoke:
        held = counted(charts.discharger_rounds.most_smoke, "round")
        message = f"A smoke discharger holds {held}, not {discharger.rounds:,}."
        yield Problem("too_much_smoke", message, "discharger.rounds")
    if design.mine_strips and design.computer < charts.mine_strip.min_computer:
        message = f"Mine strips need a Mk {charts.mine_strip.min_computer} computer or better."
        yield Problem("mine_strips_need_computer", message, "mine_strips")


def most_main_weapons(design: Design, main: MainWeapon) -> int:
    charts = design.charts
    on_aa_mount = (
        design.configuration == "anti_aircraft" and charts.main_weapons[main.type].kind != "point_defense"
    )
    return charts.configurations.aa_guns if on_aa_mount else 1


def _main_weapon(design: Design, main: MainWeapon) -> Iterator[Problem]:
    charts = design.charts
    weapon, configuration = charts.main_weapons[main.type], design.configuration
    if weapon.kind == "artillery" and configuration != "self_propelled":
        yield Problem(
            "wrong_carriage", f"{weapon.name}: artillery needs a self-propelled carriage.", "main_weapon"
        )
    elif weapon.kind in terms.AA_ONLY_KINDS and configuration != "anti_aircraft":
        message = f"{weapon.name}: as a main weapon, it needs an AA carriage."
        yield Problem("wrong_carriage", message, "main_weapon")
    elif configuration == "anti_aircraft" and weapon.kind not in terms.AA_KINDS:
        yield Problem("wrong_carriage", f"{weapon.name}: it cannot go on an AA mount.", "main_weapon")
    elif configuration == "self_propelled" and weapon.kind != "artillery":
        message = f"{weapon.name}: a self-propelled carriage takes only an artillery piece."
        yield Problem("wrong_carriage", message, "main_weapon")
    if main.count > (most := most_main_weapons(design, main)):
        if weapon.kind == "point_defense":
            message = "A carriage takes only one point-defense laser."
        elif configuration == "anti_aircraft":
            message = f"An AA mount takes up to {counted(most, 'gun')}, not {main.count}."
        else:
            message = "Only an AA vehicle may have more than one main weapon."
        yield Problem("too_many_main_weapons", message, "main_weapon.count")
    if main.rocket and not charts.can_be_rocket(main.type):
        yield Problem(
            "rocket_needs_howitzer", "Only a howitzer can be built for rocket shells.", "main_weapon.rocket"
        )


def _main_ammunition(design: Design, main: MainWeapon) -> Iterator[Problem]:
    charts = design.charts
    weapon = charts.main_weapons[main.type]
    if main.rounds and not weapon.ammunition:
        message = f"{weapon.name}: it cannot fire the {counted(main.rounds, 'gun round')} carried."
        yield Problem("wrong_ammunition", message, "main_weapon.rounds")
    if main.missiles and not weapon.fires_missiles:
        message = f"{weapon.name}: it cannot fire the {counted(main.missiles, 'missile')} carried."
        yield Problem("wrong_ammunition", message, "main_weapon.missiles")
    for shell in main.shells.carried():
        if not charts.can_fire(main.type, shell):
            message = f"{weapon.name}: it cannot fire {charts.shells[shell].name} shells."
            if weapon.kind == "artillery":
                message += " They are for medium and heavy howitzers and mass drivers."
            yield Problem("wrong_ammunition", message, f"main_weapon.shells.{shell}")


def _secondary_weapons(design: Design) -> Iterator[Problem]:
    charts = design.charts
    if design.configuration in terms.CARRIAGES and (design.secondary_weapons or design.fixed_missiles):
        message = f"{_carriage(design)} gives up all secondary weapons."
        yield Problem("carriage_secondary_weapons", message, "secondary_weapons")
    if len(design.secondary_weapons) > charts.mounts.weapons_per_mount:
        for mount, name in terms.MOUNTS.items():
            if (count := design.weapons_on(mount)) > charts.mounts.weapons_per_mount:
                taken = counted(charts.mounts.weapons_per_mount, "weapon")
                message = f"The {name.lower()} takes {taken}, not {count}."
                yield Problem("too_many_secondary_weapons", message, "secondary_weapons", mount)
    for index, fitted in enumerate(design.secondary_weapons):
        weapon, field = charts.secondary_weapons[fitted.type], f"secondary_weapons.{index}"
        if fitted.mount not in weapon.mounts:
            place = "on the roof" if weapon.mounts[0] == "roof" else "in a secondary turret"
            yield Problem(
                "wrong_mount", f"{weapon.name}: it can only go {place}.", f"{field}.mount", fitted.type
            )
        if fitted.internal and fitted.mount != "roof":
            message = f"{weapon.name}: internal operation is an option for roof weapons only."
            yield Problem("internal_needs_roof", message, f"{field}.internal", fitted.type)
        if fitted.rounds and not weapon.ammunition:
            message = f"{weapon.name}: it runs off its power pack and takes no rounds."
            yield Problem("wrong_ammunition", message, f"{field}.rounds", fitted.type)


def _fixed_missiles(design: Design) -> Iterator[Problem]:
    charts = design.charts
    if not design.fixed_missiles:
        return
    if design.fixed_missiles > charts.mounts.fixed_missiles:
        most = counted(charts.mounts.fixed_missiles, "fixed missile")
        message = f"A vehicle may carry {most}, not {design.fixed_missiles}."
        yield Problem("too_many_fixed_missiles", message, "fixed_missiles")
    if not design.main_weapon or not charts.main_weapons[design.main_weapon.type].carries_fixed_missiles:
        message = "Fixed missiles need a chain gun or a laser/autocannon as the main weapon."
        yield Problem("fixed_missiles_need_weapon", message, "fixed_missiles")
    if design.secondary_weapons:
        message = "Fixed missiles take the place of all other secondary weapons."
        yield Problem("fixed_missiles_with_secondary", message, "fixed_missiles")


def _fittings(design: Design) -> Iterator[Problem]:
    charts = design.charts
    if design.pod_sensors and (load := pod_load_grams(design)) > charts.pod.capacity_grams:
        message = (
            f"The pod holds {format_weight(charts.pod.capacity_grams)} of sensors, not {format_weight(load)}."
        )
        yield Problem("pod_overloaded", message, "pod_sensors")
    for key in dict.fromkeys(design.modifications):
        name = charts.modifications[key].name
        if key in terms.GRAV_ONLY_MODIFICATIONS and design.suspension != "anti_gravity":
            yield Problem("grav_only", f"{name}: for grav vehicles only.", "modifications", key)
        if key in terms.SEALING_MODIFICATIONS and design.open_topped:
            yield Problem(
                "open_top_sealed", f"{name}: an open-topped hull cannot be sealed.", "modifications", key
            )
    if design.firing_ports and design.firing_ports > (seats := crew_of(design) + design.passengers):
        message = f"There can be one firing port for each of the {seats} seats, not {design.firing_ports}."
        yield Problem("too_many_firing_ports", message, "firing_ports")
