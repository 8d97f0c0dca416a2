"""A challenge's set-up: the ground that is offered, and then the two forces on it."""

from collections.abc import Mapping, Sequence
from math import ceil

from msgspec.structs import replace

from afvdesign.rules.design import Design
from combat.balance.ground import open_ground_near
from combat.battles.setup.forces import forces_of
from combat.engine.model import drafting
from combat.engine.model.artillery import Observer
from combat.engine.model.basics import SIDES, Refused, Side
from combat.engine.model.forces import sheet_from_design
from combat.engine.model.setup import FormationSpec, Objective, Setup
from combat.engine.queries.batteries import middle
from combat.engine.queries.setup_checks import problems
from combat.forces.tally import Limits
from combat.rosters import sorties
from combat.rosters.unit import Unit
from combat.rules.artillery.fall import doctrine_of
from combat.rules.terrain import terrain_of
from combat.rules.terrain.zones import zone_features

_LARGEST_PLATOON = 5
_OBSERVERS_FOR_A_BATTERY = 3
# Nobody checks what a player types for a standing unit, and a budget buys no training.
_BEST_RATING = FormationSpec("", "", "a").rating


def on_a_map(name: str, map_json: str, turns: int) -> Setup:
    """A firefight for the ground midway between the zones, so that it does not pay to hide."""
    terrain = terrain_of(map_json)
    zones = ([point for zone in zone_features(terrain.map, side) for point in zone.points] for side in SIDES)
    between = open_ground_near(terrain, middle([middle(points) for points in zones]))
    objectives = (Objective("the middle ground", between),)
    return replace(
        drafting.blank_setup(name), map=map_json, hidden=True, turn_limit=turns, objectives=objectives
    )


def unrefereed(setup: Setup) -> Setup:
    """A scenario with its own forces. Nobody is there to roll real dice, and no standing unit is at stake."""
    units = tuple(replace(unit, reference="") for unit in setup.with_own_labels.units)
    setup = replace(setup, hidden=True, real_dice=(), units=units)
    if faults := problems(setup):
        raise Refused(f"That scenario cannot be fought as it is. {faults[0]}")
    return setup


def emptied(setup: Setup) -> tuple[Setup, dict[Side, Limits]]:
    """A scenario without its forces, and for each side as much as its force was worth."""
    forces = forces_of(setup)
    if any(force.unpriced == force.units for force in forces):
        raise Refused("A side in that scenario has no price to go by. Fight it with its own forces.")
    sheets = [*setup.sheets.values(), *(battery.sheet for battery in setup.artillery.batteries)]
    tech_level = max(sheet.profile.tech_level for sheet in sheets)
    for side in SIDES:
        setup = drafting.without_side(setup, side)
    # Its briefings tell of forces that are no longer there.
    bare = replace(
        setup, briefing="", side_briefings={}, referee_briefing="", open_sheets=False, everyone_sees=False
    )
    return bare, {force.side: Limits(force.cost, tech_level) for force in forces}


def bought(ground: Setup, side: Side, lines: Sequence[tuple[Design, int]]) -> Setup:
    """This side alone, with each design shared evenly among platoons of its own."""
    for design, number in lines:
        platoons, recruit = ceil(number / _LARGEST_PLATOON), drafting.Recruit(sheet_from_design(design))
        for place in range(platoons):
            ground, platoon = drafting.add_formation(ground, side)
            ground = drafting.add_units(ground, platoon, [recruit] * len(range(place, number, platoons)))
    return ground


def sent(ground: Setup, side: Side, unit: Unit, sortie: str) -> Setup:
    """This side alone. Its labels always end in its letter, since a clash would tell of the enemy's."""
    staff = replace(unit.staff, rating=min(unit.staff.rating, _BEST_RATING))
    alone = sorties.joined(ground, replace(unit, staff=staff), side, sortie)
    units = tuple(replace(each, label=f"{each.label[:110]} ({side.upper()})") for each in alone.units)
    return replace(ground, sheets=alone.sheets, formations=alone.formations, units=units)


def together(ground: Setup, sides: Mapping[Side, Setup]) -> Setup:
    """Each side was mustered alone, so nothing about it depends on the other."""
    for side, alone in sides.items():
        mark = f"{side}-"
        formations = (
            replace(each, id=mark + each.id, parent=each.parent and mark + each.parent)
            for each in alone.formations
        )
        units = (
            replace(each, id=mark + each.id, platoon=mark + each.platoon, sheet=mark + each.sheet)
            for each in alone.units
        )
        ground = replace(
            ground,
            sheets=ground.sheets | {mark + key: sheet for key, sheet in alone.sheets.items()},
            formations=(*ground.formations, *formations),
            units=(*ground.units, *units),
        )
    return replace(ground, artillery=replace(ground.artillery, observers=_observers(ground)))


def _observers(setup: Setup) -> tuple[Observer, ...]:
    """The leaders of the first few other platoons call each battery's fire, or else its own first gun."""
    leaders = [setup.members[each.id][0] for each in setup.formations if each.echelon == "platoon"]
    found: list[Observer] = []
    for battery in setup.batteries.values():
        if doctrine_of(battery.tech_level) != "map":
            own = [
                unit
                for unit in leaders
                if setup.side_of[unit] == battery.side and not setup.sheet_of[unit].gun
            ]
            found += [
                Observer(unit, battery.id) for unit in own[:_OBSERVERS_FOR_A_BATTERY] or battery.units[:1]
            ]
    return tuple(found)
