"""Ways to make an overweight design fit, the likeliest first."""

from collections.abc import Iterator

from afvdesign.rules.charts.units import PERCENT_OF_TON, TON
from afvdesign.rules.design import Armor, Design
from afvdesign.rules.design.evaluation import Evaluation
from afvdesign.rules.design.hull import fit_hull, footprint
from afvdesign.rules.fixes.edits import Edit, changed, dropping_layers, in_sentence, with_part
from hulldown.core.text import counted


def lighten(evaluation: Evaluation) -> Iterator[Edit]:
    design = evaluation.design
    if tons := evaluation.fitting_tons:
        yield Edit(f"Enlarge the hull to {tons} tons", changed(design, tons=tons))
    found = False
    for edit in _single_savings(design, -evaluation.spare_grams):
        found = True
        yield edit
    if not tons:
        yield from other_suspensions(design, refit=True)
    if not found and not tons:
        yield _stripped(design)


def other_suspensions(design: Design, *, refit: bool) -> Iterator[Edit]:
    """Those of this TL that carry a heavier hull."""
    charts = design.charts
    for key, suspension in charts.suspensions.items():
        stronger = suspension.max_tons > charts.suspensions[design.suspension].max_tons
        if stronger and suspension.tech_level <= design.tech_level:
            switched = changed(design, suspension=key)
            yield Edit(f"Switch to {suspension.name.lower()}", fit_hull(switched) if refit else switched)


def _single_savings(design: Design, excess: int) -> Iterator[Edit]:
    """Each cut that would shed the excess by itself."""
    charts = design.charts
    one_percent, armor = design.tons * PERCENT_OF_TON, design.armor

    def how_many(grams_each: int) -> int:
        return -(-excess // grams_each)

    for index, extra in enumerate(design.extras):
        if extra.grams >= excess:
            others = design.extras[:index] + design.extras[index + 1 :]
            yield Edit(f"Leave out “{extra.name}”", changed(design, extras=others))
            break
    if (
        layers := how_many(charts.armor_layer(design.tech_level).percent * one_percent)
    ) <= armor.total_layers:
        yield dropping_layers(design, layers)
    if main := design.main_weapon:
        weapon = charts.main_weapons[main.type]
        if weapon.ammunition and (fewer := how_many(weapon.ammunition.grams)) < main.rounds:
            yield Edit(
                f"Unload {counted(fewer, 'round')}",
                with_part(design, "main_weapon.rounds", main.rounds - fewer),
            )
        if weapon.fires_missiles and (fewer := how_many(charts.missile.ammunition.grams)) < main.missiles:
            lighter = with_part(design, "main_weapon.missiles", main.missiles - fewer)
            yield Edit(f"Unload {counted(fewer, 'missile')}", lighter)
    if design.double_power and charts.suspensions[design.suspension].power_percent * one_percent >= excess:
        yield Edit("Drop double power", changed(design, double_power=False))
    if charts.slopings[armor.sloping].percent * one_percent >= excess:
        yield Edit("Drop the sloping", with_part(design, "armor.sloping", "none"))
    if charts.hull.seat_grams and (seats := how_many(charts.hull.seat_grams)) <= design.passengers:
        yield Edit(
            f"Take out {counted(seats, 'passenger seat')}",
            changed(design, passengers=design.passengers - seats),
        )
    if (strips := how_many(charts.mine_strip.percent * one_percent)) <= design.mine_strips:
        yield Edit(
            f"Remove {counted(strips, 'mine strip')}",
            changed(design, mine_strips=design.mine_strips - strips),
        )
    if design.computer and (computer := charts.computers[design.computer]).grams >= excess:
        yield Edit(f"Remove the {in_sentence(computer.name)}", changed(design, computer=0))


# Taken together, these leave only the drive and the crew, which by the printed charts always fit.
_STRIPPING: tuple[tuple[str, dict[str, object]], ...] = (
    ("extras", {"extras": ()}),
    ("double power", {"double_power": False}),
    ("mine strips", {"mine_strips": 0}),
    ("secondary weapons", {"secondary_weapons": (), "fixed_missiles": 0}),
    ("passengers", {"passengers": 0, "firing_ports": 0}),
    ("armor", {"armor": Armor()}),
    ("main weapon", {"main_weapon": None}),
    ("computer", {"computer": 0}),
    ("discharger", {"discharger": None}),
    ("equipment", {"sensors": (), "pod_sensors": (), "communications": (), "modifications": ()}),
)


def _stripped(design: Design) -> Edit:
    """The last resort: no more of the parts above than have to go."""

    def without(cuts: dict[str, dict[str, object]]) -> Design:
        return changed(
            design, **{field: value for fields in cuts.values() for field, value in fields.items()}
        )

    cuts = {name: fields for name, fields in _STRIPPING if changed(design, **fields) != design}
    for name in reversed(list(cuts)):
        fewer = {other: fields for other, fields in cuts.items() if other != name}
        if footprint(without(fewer)).grams_at(design.tons) <= design.tons * TON:
            cuts = fewer
    return Edit(f"Strip out the {', '.join(cuts)}", without(cuts))
