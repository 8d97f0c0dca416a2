"""Ways to deal with a part that comes from a later TL than the design."""

from collections.abc import Iterator, Sequence

from afvdesign.rules.charts.ids import MainWeaponId
from afvdesign.rules.design import Design, MainWeapon
from afvdesign.rules.design.problems import Problem
from afvdesign.rules.fixes.edits import (
    Edit,
    changed,
    in_sentence,
    with_part,
    without_item,
    without_secondaries,
)

_REMOVALS: dict[str, tuple[str, object]] = {
    "armor.ablative_layers": ("Remove the ablative armor", 0),
    "reflective_paint": ("Leave off the paint", False),
    "mine_strips": ("Remove the mine strips", 0),
    "main_weapon.rocket": ("Make it an ordinary howitzer", False),
    "fixed_missiles": ("Remove the fixed missiles", 0),
    "pod_sensors": ("Remove the pod and its sensors", ()),
    "firing_ports": ("Remove the firing ports", 0),
}
# Stand-ins for a main weapon, the hardest hitting first.
_STAND_INS: dict[str, tuple[MainWeaponId, ...]] = {
    "anti_aircraft": ("fusion_y", "fusion_x", "plasma_b", "plasma_a", "chain_gun", "light_machinegun"),
    "self_propelled": ("field_howitzer",),
    "turreted": (
        "fusion_z",
        "fusion_y",
        "fusion_x",
        "plasma_b",
        "plasma_a",
        "hvap_smoothbore",
        "heavy_turret_gun",
    ),
}
_USUAL_ROUNDS = {"chain_gun": 10, "light_machinegun": 2_000}


def for_its_time(design: Design, problem: Problem) -> Iterator[Edit]:
    yield _do_without(design, problem)
    yield Edit(f"Raise the TL to {problem.tech_level}", changed(design, tech_level=problem.tech_level))


def all_for_their_time(design: Design, problems: Sequence[Problem]) -> Iterator[Edit]:
    older = design
    for problem in problems:
        older = _do_without(older, problem).design
    yield Edit(f"Replace or remove all {len(problems)} parts", older)
    needed = max(problem.tech_level for problem in problems)
    yield Edit(f"Raise the TL to {needed}", changed(design, tech_level=needed))


def remove_equipment(design: Design, problem: Problem) -> Edit:
    charts = design.charts
    if problem.field.startswith("secondary_weapons"):
        name = charts.secondary_weapons[problem.item].name
        lighter = without_secondaries(design, lambda weapon: weapon.type == problem.item)
    else:
        # Each list of equipment in a design has the name of its chart.
        name = getattr(charts, problem.field.removeprefix("pod_"))[problem.item].name
        lighter = without_item(design, problem.field, problem.item)
    return Edit(f"Remove the {in_sentence(name)}", lighter)


def stand_in_weapon(design: Design) -> Edit:
    """A main weapon that suits the design's TL and carriage, loaded."""
    charts = design.charts
    choices = _STAND_INS.get(design.configuration, _STAND_INS["turreted"])
    key = next((key for key in choices if charts.main_weapons[key].tech_level <= design.tech_level), None)
    if key is None:
        return Edit("Remove the main weapon", changed(design, main_weapon=None))
    weapon = charts.main_weapons[key]
    count = design.main_weapon.count if design.main_weapon and design.configuration == "anti_aircraft" else 1
    main = MainWeapon.model_validate(
        {
            "type": key,
            "count": count,
            "rounds": _USUAL_ROUNDS.get(key, 40) if weapon.ammunition else 0,
            "shells": {"high_explosive": 40 if weapon.kind == "artillery" else 0},
        }
    )
    return Edit(f"Fit the {in_sentence(weapon.name)} instead", changed(design, main_weapon=main))


def _do_without(design: Design, problem: Problem) -> Edit:
    charts = design.charts
    tech_level, field = design.tech_level, problem.field
    if problem.item:
        return remove_equipment(design, problem)
    if field in _REMOVALS:
        label, nothing = _REMOVALS[field]
        return Edit(label, with_part(design, field, nothing))
    match field:
        case "suspension":
            hovers = tech_level >= charts.suspensions["air_cushion"].tech_level
            label = "Switch to air cushion" if hovers else "Switch to tracks"
            return Edit(label, changed(design, suspension="air_cushion" if hovers else "tracks"))
        case "armor.sloping":
            key = [key for key, sloping in charts.slopings.items() if sloping.tech_level <= tech_level][-1]
            return Edit(f"Use {charts.slopings[key].name.lower()}", with_part(design, field, key))
        case "discharger":
            for spray, item in reversed(charts.dischargers.items()):
                if item.tech_level <= tech_level:
                    return Edit(f"Fit a {item.name.lower()}", with_part(design, "discharger.type", spray))
            return Edit("Remove the discharger", changed(design, discharger=None))
        case "computer":
            mark = charts.best_computer(tech_level)
            return Edit(
                f"Fit a Mk {mark} computer" if mark else "Remove the computer", changed(design, computer=mark)
            )
        case "main_weapon":
            return stand_in_weapon(design)
    return Edit("Unload those shells", with_part(design, field, 0))
