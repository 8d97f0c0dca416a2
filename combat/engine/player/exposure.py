"""Who could see whom where a move would end, from what the mover's side knows."""

from contextlib import suppress
from typing import NamedTuple

from combat.engine.actions.movement import move
from combat.engine.commands import Move
from combat.engine.model.basics import ENEMY
from combat.engine.model.state import State
from combat.engine.player.rehearsal import Accepted, Rehearsal
from combat.engine.queries import geometry
from combat.engine.queries.geometry import Line
from combat.engine.queries.sighting import Search, looks_of
from combat.rules.dice import Throw
from combat.rules.profile import Aspect, Stance


class Encounter(NamedTuple):
    """One of the movers and one enemy, with nothing between them."""

    unit: str
    enemy: str
    range_m: int
    # What the mover shows to it.
    aspect: Aspect
    stance: Stance
    # Whether the enemy could sight it, once it looks that way.
    may_be_seen: bool
    # The mover's throw to sight the enemy, or else why it has none.
    sees: Throw | str


def encounters(play: Rehearsal, order: Move) -> list[Encounter]:
    before = dict(play.state.units)
    with suppress(Accepted):
        move(play, order)
    state = play.state
    movers = [unit for unit, own in state.units.items() if own != before[unit]]
    if not movers:
        return []
    side = state.setup.side_of[movers[0]]
    enemies = [unit for unit in state.in_field(ENEMY[side]) if state.units[unit].position]
    ours, theirs = Search(state, side, enemies), Search(state, ENEMY[side], movers)
    found = []
    for unit, row in zip(movers, geometry.lines(state, movers, enemies), strict=True):
        own, looks = state.units[unit], looks_of(state, unit)
        for enemy, line in zip(enemies, row, strict=True):
            if line.blocker:
                continue
            stance = Stance(
                own.travel.speed_kph, own.altitude, own.pop_up, geometry.hull_down_to(state, unit, enemy)
            )
            # An enemy that it has sighted already is kept whichever way it looks.
            held = enemy in state.sees.get(unit, ())
            chance = ours.chance(looks._replace(all_round=True) if held else looks, enemy, line, held)
            sees = chance if isinstance(chance, str) else chance.throw
            if state.conditions.everyone_sees:
                sees = Throw(0)
            aspect, seen = (
                geometry.aspect_towards(state, unit, enemy),
                _could_see(state, theirs, enemy, unit, line),
            )
            found.append(Encounter(unit, enemy, line.range_m, aspect, stance, seen, sees))
    return sorted(found, key=lambda each: each.range_m)


def _could_see(state: State, search: Search, enemy: str, unit: str, line: Line) -> bool:
    """Its turret may track, and its hatches and sensors may be secret. So only the chart can rule it out."""
    looks = looks_of(state, enemy)._replace(all_round=True, concealed=False)
    chance = search.chance(looks, unit, line, held=False)
    return not isinstance(chance, str) and (state.conditions.everyone_sees or chance.throw.base <= 12)
