"""Infantry and soft-skinned vehicles: room to ride, and the weapons that can be turned on them."""

from combat.engine.model.basics import ENEMY, SIDES, Point, Side
from combat.engine.model.sheets import MINE_STRIPS, Sheet
from combat.engine.model.state import State
from combat.engine.queries import geometry, places
from combat.engine.queries.batteries import computer_of
from combat.engine.queries.readiness import out_of_action
from combat.rules.artillery import infantry
from hulldown.core.text import counted


def why_no_room(carrier: Sheet, loads: list[tuple[Sheet, int]]) -> str:
    """`loads` are all that would be aboard, each with its men. The words follow the carrier's label."""
    if carrier.kind not in ("vehicle", "soft_skinned"):
        return "is not a vehicle"
    if any(sheet.kind not in ("infantry", "towed_gun") for sheet, _ in loads):
        return "can take only infantry or a towed gun"
    if sum(not sheet.on_foot for sheet, _ in loads) > 1:
        return "can tow only one gun"
    men = sum(men for sheet, men in loads if sheet.on_foot)
    return f"has {counted(carrier.passengers, 'seat')}, and that would be {men} men" * (
        men > carrier.passengers
    )


def alighting_place(state: State, rider: str, carrier: str) -> tuple[Point | None, float, bool]:
    """Where it stands once it is out, with its facing and cover. On a map that is just behind the carrier."""
    vehicle = state.units[carrier]
    if vehicle.position is None:
        return None, vehicle.facing, vehicle.cover
    spot = places.free_place(state, rider, vehicle.position, towards=vehicle.facing + 180)
    return spot, vehicle.facing, state.setup.terrain.ground(spot).cover is not None


def why_no_strips(state: State, unit: str) -> str:
    if not state.left(unit, MINE_STRIPS):
        return "has no mine strips"
    if computer_of(state, unit) < (mark := state.setup.charts.mine_strip.min_computer):
        return f"needs a Mk {mark} computer to fire mine strips"
    return out_of_action(state, unit)


def strip_targets(state: State) -> dict[str, str]:
    """Infantry within reach of mine strips that are set to fire, each with the nearest such vehicle."""
    sheets, found = state.setup.sheet_of, {}
    for side in SIDES:
        troops = [unit for unit in state.in_field(ENEMY[side]) if sheets[unit].kind == "infantry"]
        mined = [
            unit
            for unit in (state.in_field(side) if troops else ())
            if not why_no_strips(state, unit) and state.units[unit].orders.mine_strips != 0
        ]
        for target, row in zip(troops, geometry.lines(state, troops, mined), strict=True) if mined else ():
            near = [
                (line.range_m, unit)
                for unit, line in zip(mined, row, strict=True)
                if line.range_m <= infantry.MINE_STRIP_REACH_M and not line.blocker
            ]
            if near:
                found[target] = min(near)[1]
    return found


def has_soft_targets(state: State, side: Side) -> bool:
    """Whether small arms, a point-defense laser or mine strips give this side a use for its fire phase."""
    sheets = state.setup.sheet_of
    return any(
        sheets[unit].kind != "vehicle" and state.units[unit].active for unit in state.seen_by(side)
    ) and any(
        sheets[unit].kind == "infantry" or sheets[unit].point_defense or sheets[unit].profile.mine_strips
        for unit in state.setup.forces[side]
        if state.units[unit].active
    )
