"""Helping a player whose tanks are looking the wrong way."""

from combat.battles.coach import tips
from combat.battles.coach.tips import Tip
from combat.engine.commands import Traverse
from combat.engine.model.basics import Point
from combat.engine.player.cards import UnitView
from combat.engine.player.menus import HEADINGS
from combat.engine.player.view import View
from combat.engine.queries.geometry import place
from combat.rules import terrain
from combat.rules.sighting import in_search_arc

_WHY = "A tank sees and shoots only within 45° of where its turret points."
_STEP_CM = 2


def _off_the_bow(unit: UnitView, spot: Point) -> float:
    return terrain.bearing(place(unit.state), spot) - unit.state.facing


def _looking_away(view: View, spot: Point) -> list[UnitView]:
    return [unit for unit in tips.own(view) if not in_search_arc(_off_the_bow(unit, spot), unit.state.turret)]


def all_look_away(view: View, spot: Point) -> bool:
    return len(_looking_away(view, spot)) == len(tips.own(view))


def turn_towards(view: View, spot: Point) -> Tip | None:
    """For tanks with no move to make: a tap on any other would begin its move."""
    away = [unit for unit in _looking_away(view, spot) if not unit.may_move]
    for units in ([away] if len(away) > 1 else []) + [[unit] for unit in away]:
        ids, wanted = tuple(unit.id for unit in units), _off_the_bow(units[0], spot)
        for heading in sorted(HEADINGS, key=lambda each: terrain.angle_between(each, wanted)):
            bears = all(in_search_arc(_off_the_bow(unit, spot), heading) for unit in units)
            if bears and not view.why_not(Traverse(ids, turret=heading)):
                whom = f"*{tips.MARK}*" + ", then *Whole platoon*" * (len(units) > 1)
                how = f"Tap {whom}, set Turret to *{HEADINGS[heading]}*, and tap *Turn*."
                return Tip(f"{_WHY} {how}", place(units[0].state))
    return None


def drive_towards(view: View, spot: Point) -> Tip | None:
    """For a troop in which nobody looks the right way, and which has still to move."""
    movers = [unit for unit in tips.own(view) if unit.may_move]
    if not (movers and all_look_away(view, spot)):
        return None
    here = place(movers[0].state)
    mark = terrain.ahead(here, terrain.bearing(here, spot), _STEP_CM)
    return Tip(f"{_WHY} Come round to face the enemy. {tips.how_to_move(view, movers[0])}", mark)


def tracking(view: View, spot: Point) -> Tip:
    return turn_towards(view, spot) or Tip(
        "This is tracking: once you have sighted an enemy, you may turn turrets after its move. "
        "Leave them as they are, and tap *End tracking*."
    )
