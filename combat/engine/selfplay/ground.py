"""What self-play checks about who stands where: nobody is stacked, stranded or stuck."""

import shapely

from combat.engine.events.movement import Moved
from combat.engine.events.turn import PhaseBegan
from combat.engine.log.decide import apply
from combat.engine.log.entries import Entry
from combat.engine.model.state import State
from combat.engine.queries import geometry, move_plans, places
from combat.rules import terrain
from combat.rules.terrain.maps import MAX_SIDE_CM

# A gap that counts as a way through, which is just less than a bridge.
_NARROWEST_CM = 0.9


def misplaced(state: State) -> list[str]:
    names, faults = state.setup.name_of, []
    spots = [own.position for own in state.units.values() if own.position and own.on_table]
    if len(set(spots)) < len(spots):
        faults.append("two units stand on one spot")
    for unit, own in state.units.items():
        if own.carrier and own.still_to_fight and own.status != state.units[own.carrier].status:
            faults.append(f"{names[unit]} does not share its carrier's fate")
        if own.position and own.in_field and places.why_cannot_stand(state, unit, own.position):
            faults.append(f"{names[unit]} stands where it could never move")
    return faults


def stuck(state: State, entry: Entry) -> list[str]:
    """Units that could have withdrawn as a movement phase ended in this entry, and did not."""
    side, moved, faults = state.phase.side, set(), []
    if state.phase.activity != "move" or side is None:
        return []
    for index, event in enumerate(entry.events):
        if isinstance(event, Moved) and (event.distance_m or event.turned):
            moved.add(event.unit)
        if isinstance(event, PhaseBegan):
            after = apply(state, entry.events[:index])
            left = [unit for unit in after.in_field(side) if unit not in moved]
            faults = [
                f"{state.setup.name_of[unit]} does not withdraw" for unit in left if _could(state, unit)
            ]
            break
    return faults


def _could(state: State, unit: str) -> bool:
    """Judged without the search for a route, by whether its ground reaches its own edge."""
    own, setup = state.units[unit], state.setup
    fresh = own.in_field and own.moved_turn != state.turn and not own.movement_used
    if state.morale_of(unit) != "withdrawing" or not fresh or not move_plans.is_mobile(state, unit):
        return False
    if not setup.map:
        return True
    table, here = setup.terrain.map, shapely.Point(geometry.place(own))
    barrier = setup.terrain.barrier(places.impassable_to(setup.sheet_of[unit])).buffer(_NARROWEST_CM / 2)
    pieces = shapely.get_parts(shapely.box(0, 0, table.width, table.height).difference(barrier))
    home = terrain.home_edge(setup.terrain, setup.side_of[unit], geometry.place(own))
    across = terrain.forward_bearing(setup.terrain, setup.side_of[unit]) + 90
    edge = shapely.LineString([terrain.ahead(home, across, cm) for cm in (-MAX_SIDE_CM, MAX_SIDE_CM)])
    return any(piece.intersects(here) and piece.intersects(edge) for piece in pieces)
