"""Before the battle: zones for the guns, and standing orders against the enemy's."""

from collections.abc import Iterator

from combat.computer.advice import Advice
from combat.computer.choosing import first_legal
from combat.computer.situation import Situation
from combat.engine.commands import RegisterZone, SetDefense
from combat.engine.player.terms import ENEMY, Point
from combat.rules import terrain

# Two zones' width, so that they touch without overlapping.
_ZONES_APART_CM = 10


def prepare(situation: Situation) -> list[Advice]:
    return first_legal(situation.view, (*_defenses(situation), *_zones(situation)))


def _defenses(situation: Situation) -> Iterator[Advice]:
    for defense in situation.view.defenses:
        if defense.guns and defense.orders.massed != "best":
            why = "Energy guns will concentrate on as many incoming shells as they can best destroy."
            yield Advice(SetDefense(situation.side, massed="best"), why)
        if defense.lasers and defense.orders.lasers != "any":
            why = "Point-defense lasers will fire at both shells and missiles."
            yield Advice(SetDefense(situation.side, lasers="any"), why)


def _zones(situation: Situation) -> Iterator[Advice]:
    """Only a ranging round gains by a zone."""
    view, table = situation.view, situation.terrain.map
    if not any(battery.doctrine == "ranging" and battery.observers for battery in view.batteries):
        return
    taken = [zone.position for zone in view.zones if zone.position]
    for name, point in _places(situation):
        if table.holds(point) and all(terrain.distance(point, each) > _ZONES_APART_CM - 1 for each in taken):
            why = f"The enemy is likely to come to {name}, and ranging rounds fall closer in a zone."
            yield Advice(RegisterZone(situation.side, point=point), why)


def _places(situation: Situation) -> Iterator[tuple[str, Point]]:
    """The objectives, and then the ways to them from the enemy's side."""
    table = situation.terrain.map
    goals = [(each.name, each.position) for each in situation.view.objectives if each.position]
    goals = goals or [("the middle of the map", (table.width / 2, table.height / 2))]
    yield from goals
    whence = terrain.forward_bearing(situation.terrain, ENEMY[situation.side]) + 180
    for steps in (1, 2):
        for name, point in goals:
            yield f"the approach to {name}", terrain.ahead(point, whence, steps * _ZONES_APART_CM)
