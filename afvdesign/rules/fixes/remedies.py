"""The changes worth trying for each problem and warning."""

from collections.abc import Iterator

from afvdesign.rules.charts import terms
from afvdesign.rules.charts.ids import ConfigurationId
from afvdesign.rules.design import Design, MainWeapon
from afvdesign.rules.design.evaluation import Evaluation
from afvdesign.rules.design.problems import Problem, most_main_weapons
from afvdesign.rules.design.worksheet import pod_load_grams
from afvdesign.rules.fixes.edits import (
    Edit,
    changed,
    dropping_layers,
    in_sentence,
    with_part,
    without_item,
    without_secondaries,
)
from afvdesign.rules.fixes.tech_level import for_its_time, remove_equipment, stand_in_weapon
from afvdesign.rules.fixes.weight import lighten, other_suspensions
from hulldown.core.text import counted

# Cured by giving the field at fault one value.
_SETTINGS: dict[str, tuple[str, object]] = {
    "mine_strips_need_computer": ("Remove the mine strips", 0),
    "rocket_needs_howitzer": ("Do without rocket shells", False),
    "wrong_ammunition": ("Unload them", 0),
    "internal_needs_roof": ("Drop internal operation", False),
    "fixed_missiles_need_weapon": ("Remove the fixed missiles", 0),
    "fixed_missiles_with_secondary": ("Remove the fixed missiles", 0),
    "double_power_useless": ("Drop double power", False),
    "sloping_useless": ("Drop the sloping", "none"),
}


def remedies(evaluation: Evaluation, problem: Problem) -> Iterator[Edit]:
    design = evaluation.design
    if problem.code == "overweight":
        yield from lighten(evaluation)
    elif problem.code == "tech_level":
        yield from for_its_time(design, problem)
    else:
        yield from _hull(evaluation, problem)
        if design.main_weapon:
            yield from _main_weapon(design, design.main_weapon, problem)
        yield from _secondary_weapons(design, problem)
        yield from _fittings(evaluation, problem)
    if problem.code in _SETTINGS:
        label, value = _SETTINGS[problem.code]
        yield Edit(label, with_part(design, problem.field, value))


def _resized(design: Design, tons: int) -> Edit:
    return Edit(
        f"{'Shrink' if tons < design.tons else 'Enlarge'} the hull to {tons} tons", changed(design, tons=tons)
    )


def _rebuilt(design: Design, configuration: ConfigurationId) -> Edit:
    labels = {"turreted": "Give it an ordinary turret", "anti_aircraft": "Make it an AA vehicle"}
    return Edit(
        labels.get(configuration, "Make it a self-propelled gun"),
        changed(design, configuration=configuration),
    )


def _hull(evaluation: Evaluation, problem: Problem) -> Iterator[Edit]:
    charts = evaluation.design.charts
    design = evaluation.design
    match problem.code:
        case "suspension_overloaded":
            yield _resized(design, charts.suspensions[design.suspension].max_tons)
            yield from other_suspensions(design, refit=False)
        case "carriage_too_heavy":
            yield _resized(design, charts.carriage_max_tons)
        case "too_many_layers":
            yield dropping_layers(design, design.armor.total_layers - design.tech_level, ablative_first=False)
        case "carriage_armor":
            yield dropping_layers(design, design.armor.total_layers - charts.configurations.carriage_layers)
        case "carriage_secondary_weapons":
            yield Edit(
                "Remove the secondary weapons", changed(design, secondary_weapons=(), fixed_missiles=0)
            )
    if problem.code.startswith("carriage_") and _carriage_for(design) == "turreted":
        yield _rebuilt(design, "turreted")


def _carriage_for(design: Design) -> ConfigurationId:
    main = design.main_weapon
    kind = design.charts.main_weapons[main.type].kind if main else "gun"
    return (
        "self_propelled"
        if kind == "artillery"
        else "anti_aircraft"
        if kind in terms.AA_ONLY_KINDS
        else "turreted"
    )


def _main_weapon(design: Design, main: MainWeapon, problem: Problem) -> Iterator[Edit]:
    weapon = design.charts.main_weapons[main.type]
    match problem.code, problem.field:
        case "wrong_carriage", _:
            yield _rebuilt(design, _carriage_for(design))
            yield stand_in_weapon(design)
        case "too_many_main_weapons", field:
            most = most_main_weapons(design, main)
            yield Edit(f"Mount {most}", with_part(design, field, most))
            if weapon.kind in terms.AA_KINDS:
                yield _rebuilt(design, "anti_aircraft")
        case (("wrong_ammunition" | "no_ammunition"), "main_weapon.rounds"):
            rounds = main.rounds or {"chain_gun": 10, "launcher": 10, "light": 1_000}.get(weapon.kind, 40)
            unloaded = with_part(design, "main_weapon.rounds", 0)
            if weapon.ammunition:
                yield Edit(
                    f"Load {counted(rounds, 'round')}", with_part(design, "main_weapon.rounds", rounds)
                )
            elif weapon.fires_missiles and not main.missiles:
                yield Edit(
                    f"Load {counted(rounds, 'missile')}", with_part(unloaded, "main_weapon.missiles", rounds)
                )
            elif weapon.kind == "artillery" and not main.shells.high_explosive:
                loaded = with_part(unloaded, "main_weapon.shells.high_explosive", rounds)
                yield Edit(f"Load {counted(rounds, 'HE shell')}", loaded)


def _secondary_weapons(design: Design, problem: Problem) -> Iterator[Edit]:
    charts = design.charts
    match problem.code:
        case "both_secondary_mounts":
            yield Edit(
                "Remove the roof weapons", without_secondaries(design, lambda weapon: weapon.mount == "roof")
            )
            yield Edit(
                "Remove the secondary turret",
                without_secondaries(design, lambda weapon: weapon.mount != "roof"),
            )
            if charts.suspensions[design.suspension].max_tons >= charts.both_mounts_min_tons:
                yield _resized(design, charts.both_mounts_min_tons)
        case "too_many_secondary_weapons":
            fitted = design.secondary_weapons
            surplus = [n for n, weapon in enumerate(fitted) if weapon.mount == problem.item][
                charts.mounts.weapons_per_mount :
            ]
            kept = tuple([weapon for n, weapon in enumerate(fitted) if n not in surplus])
            yield Edit(
                f"Keep the first {charts.mounts.weapons_per_mount}", changed(design, secondary_weapons=kept)
            )
        case "wrong_mount":
            mount = charts.secondary_weapons[problem.item].mounts[0]
            yield Edit(
                f"Move it to the {terms.MOUNTS[mount].lower()}", with_part(design, problem.field, mount)
            )
            yield remove_equipment(design, problem)
        case "too_many_fixed_missiles":
            most = charts.mounts.fixed_missiles
            yield Edit(f"Carry {most}", changed(design, fixed_missiles=most))
        case "fixed_missiles_with_secondary":
            yield Edit("Remove the other secondary weapons", changed(design, secondary_weapons=()))
        case "no_ammunition" if problem.field.startswith("secondary_weapons"):
            yield Edit("Load 400 rounds", with_part(design, problem.field, 400))


def _fittings(evaluation: Evaluation, problem: Problem) -> Iterator[Edit]:
    charts = evaluation.design.charts
    design = evaluation.design
    match problem.code:
        case "mine_strips_need_computer":
            mark = charts.mine_strip.min_computer
            yield Edit(f"Fit a Mk {mark} computer", changed(design, computer=mark))
        case "pod_overloaded":
            yield _lighter_pod(design)
        case "grav_only":
            yield remove_equipment(design, problem)
            if design.tech_level >= charts.suspensions["anti_gravity"].tech_level:
                yield Edit("Switch to anti-gravity", changed(design, suspension="anti_gravity"))
        case "open_top_sealed":
            yield Edit("Close the top", changed(design, open_topped=False))
            yield remove_equipment(design, problem)
        case "too_many_firing_ports":
            seats = evaluation.crew + design.passengers
            yield Edit(f"Fit {counted(seats, 'port')}", changed(design, firing_ports=seats))
            more = design.firing_ports - seats
            yield Edit(
                f"Add {counted(more, 'passenger seat')}", changed(design, passengers=design.passengers + more)
            )
        case "no_ammunition" | "too_much_smoke" if problem.field == "discharger.rounds":
            rounds = charts.discharger_rounds.most_smoke
            verb = "Load" if problem.code == "no_ammunition" else "Carry"
            yield Edit(f"{verb} {counted(rounds, 'round')}", with_part(design, problem.field, rounds))


def _lighter_pod(design: Design) -> Edit:
    """Moves the heaviest sensors down into the hull."""
    charts = design.charts
    moved = []
    while pod_load_grams(design) > charts.pod.capacity_grams:
        heaviest = max(design.pod_sensors, key=lambda key: charts.sensors[key].grams)
        moved.append(in_sentence(charts.sensors[heaviest].name))
        in_hull = tuple([key for key in charts.sensors if key == heaviest or key in design.sensors])
        design = changed(without_item(design, "pod_sensors", heaviest), sensors=in_hull)
    return Edit(f"Move the {' and '.join(moved)} into the hull", design)
