"""The first lesson: moving and sighting. The enemy can neither move nor shoot."""

from functools import cache

from afvdesign.rules.design.examples import example
from combat.battles.coach import ground, tips, turrets
from combat.battles.coach.tips import Tip
from combat.engine.commands import Fire
from combat.engine.model.forces import Forces, sheet_from_design
from combat.engine.model.setup import Setup
from combat.engine.model.sheets import Harm
from combat.engine.player.cards import UnitView
from combat.engine.player.view import View
from combat.engine.scenarios.ready import sheet_of
from combat.rules.terrain.maps import Kind

_CAR, _HIDEOUT = "b1", (20.0, 5.0)
_COURSE = ((5.0, 10.0), (10.5, 4.2), (15.5, 4.0))


@cache
def setup() -> Setup:
    forces, tank = Forces(), sheet_from_design(example("mastiff"))
    troop = forces.formation("a", "Tank Troop", rating=9)
    for number, place in enumerate(((5, 17), (5, 19.5)), start=1):
        forces.unit(troop, tank, f"Red {number}", position=place, facing=0)
    car = sheet_of("Radio car", 6, "wheels", armor={"layers": 2}, communications=["short_radio"])
    signals = forces.formation("b", "Signals")
    forces.unit(signals, car, "Blue 1", position=_HIDEOUT, facing=270, harm=Harm(immobilized=True))
    table = ground.table(
        "Crow Wood",
        26,
        22,
        ground.road((5, 22), (5, 15), (5, 9), (8, 4.5), (15, 4), (19, 1), (21, 0)),
        ground.area(Kind.HILL, "Barrow Hill", (12, 12), 4.5, 5.5),
        ground.area(Kind.WOODS, "Crow Wood", (22.3, 5.5), 3.2, 3),
        ground.area(Kind.ROUGH, "Scrub", (21, 17), 3, 2),
    )
    return forces.setup("", "Red", "Blue", map=table, turn_limit=6)


def tip(view: View) -> Tip:
    car, activity = tips.in_sight(view, _CAR), view.phase.activity
    if activity == "move":
        return _move(view, car)
    if firer := next((unit for unit in tips.own(view) if unit.may_fire), None):
        return _fire(view, firer)
    if activity == "track":
        return turrets.tracking(view, _HIDEOUT)
    return Tip("No tank has a shot left in this phase. Tap *End firing*.")


def _move(view: View, car: UnitView | None) -> Tip:
    troop = tips.own(view)
    movers = [unit for unit in troop if unit.may_move]
    mark = tips.next_mark(movers, _COURSE) if movers else None
    is_round_the_hill = tips.next_mark(troop, _COURSE) in (_COURSE[-1], None)
    looks_away = (car or is_round_the_hill) and turrets.all_look_away(view, _HIDEOUT)
    if looks_away and (turn := turrets.turn_towards(view, _HIDEOUT)):
        return turn
    if movers and len(movers) < len(troop):
        return Tip("One tank has moved. You may move the other the same way; when done, tap *End movement*.")
    if not movers:
        return Tip(
            "Each unit moves once a turn. Crews look for the enemy afterwards, and fire comes after that: "
            "tap *End movement*."
        )
    if (car or mark is None) and (drive := turrets.drive_towards(view, _HIDEOUT)):
        return drive
    if car:
        return Tip(
            "Your crews have sighted the car, so there is no need to go closer. Tap *End movement*, "
            "and your fire phase will follow."
        )
    if mark is None:
        return Tip(
            "Nobody has spotted it yet: something halted in cover takes a throw of the dice to see, even "
            "this close. Crews try again every turn, so tap *End movement*."
        )
    if mark == _COURSE[0]:
        why = "An enemy car is stuck in a wood beyond the hill, which blocks your line of sight."
        why += " Take the road: it is quickest."
    elif mark == _COURSE[1]:
        why = (
            "An enemy is not on your map until a crew sights it. Round the hill, you can look into the wood."
        )
    else:
        why = "Nothing yet: sighting a vehicle halted in cover takes 8+ on two dice, or 6+ within 500 m."
    return Tip(f"{why} {tips.how_to_move(view, movers[0])}", mark)


def _fire(view: View, firer: UnitView) -> Tip:
    shot = view.preview_fire(Fire(firer.id, _CAR))
    return Tip(
        f"Sighted! At {shot.range_m:,} m each shot hits on {shot.needs.lowest} or more with two dice, and a "
        f"tank fires {shot.shots} shots a phase. {tips.how_to_fire(view, firer)}"
    )
