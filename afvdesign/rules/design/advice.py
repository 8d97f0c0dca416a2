"""Choices that are legal but probably not what the designer meant."""

from collections.abc import Iterator

from afvdesign.rules.charts import terms
from afvdesign.rules.design import Design, duties
from afvdesign.rules.design.problems import Problem


def find_warnings(design: Design) -> tuple[Problem, ...]:
    return (*_wasted_weight(design), *_empty_magazines(design))


def _wasted_weight(design: Design) -> Iterator[Problem]:
    charts = design.charts
    if design.double_power:
        single, double = (charts.speeds_kph(design.suspension, design.tons, power) for power in (False, True))
        if single and single == double:
            category = charts.categories[charts.category_of(design.tons)].name
            message = f"Double power makes this {category} vehicle no faster."
            yield Problem("double_power_useless", message, "double_power")
    if design.armor.sloping != "none" and not design.armor.layers:
        yield Problem(
            "sloping_useless", "Sloping adds nothing without a standard layer of armor.", "armor.sloping"
        )
    if "passive_ir" in design.all_sensors and "active_ir" in design.all_sensors:
        yield Problem("passive_ir_redundant", "Active IR already does all that passive IR does.", "sensors")
    if "nbc_shields" in design.modifications and "pressurized_hull" in design.modifications:
        yield Problem(
            "nbc_redundant", "A pressurized hull already serves as NBC protection.", "modifications"
        )
    for field, fitted in (("sensors", design.all_sensors), ("modifications", design.modifications)):
        if len(set(fitted)) < len(fitted):
            yield Problem("fitted_twice", f"One of the {field} is fitted twice, and paid for twice.", field)
    if "ranging_gear" in design.modifications and (lacks := duties.lacks_for_ranging(design)):
        message = f"To range for counter-battery fire, this vehicle needs {' and '.join(lacks)}."
        yield Problem("cannot_range", message, "modifications")
    if design.configuration in terms.CARRIAGES and not design.main_weapon:
        yield Problem("empty_carriage", "The carriage has no weapon on it.", "main_weapon")


def _empty_magazines(design: Design) -> Iterator[Problem]:
    charts = design.charts
    if main := design.main_weapon:
        weapon = charts.main_weapons[main.type]
        loaded = (
            (weapon.ammunition and main.rounds)
            or (weapon.fires_missiles and main.missiles)
            or (weapon.kind == "artillery" and main.shells.carried())
        )
        if not loaded and weapon.kind == "laser":
            message = "Without rounds the laser still fires, but its autocannon cannot scrub ablative armor."
            yield Problem("no_ammunition", message, "main_weapon.rounds")
        elif not loaded and (weapon.ammunition or weapon.fires_missiles or weapon.kind == "artillery"):
            yield Problem("no_ammunition", f"{weapon.name}: no ammunition is carried.", "main_weapon.rounds")
    for index, fitted in enumerate(design.secondary_weapons):
        if charts.secondary_weapons[fitted.type].ammunition and not fitted.rounds:
            message = f"{charts.secondary_weapons[fitted.type].name}: no ammunition is carried."
            yield Problem("no_ammunition", message, f"secondary_weapons.{index}.rounds")
    if design.discharger and not design.discharger.rounds:
        yield Problem("no_ammunition", "The discharger has no rounds.", "discharger.rounds")
