"""The second lesson: armor, flanks and first fire. The enemy cannot move, and its gun points only ahead."""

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
from combat.engine.queries.geometry import place
from combat.engine.scenarios.ready import sheet_of
from combat.rules import terrain
from combat.rules.fire.gunnery import aspect_shown, band_at
from combat.rules.terrain.maps import Kind

_GUN, _POST, _FACING = "b1", (8.0, 4.0), 180
_OWN_RATING, _ENEMY_RATING = 10, 6
_COURSE = ((14.3, 15.0), (18.0, 9.5), (17.0, 4.5))
_WEAK = ("side", "rear")


@cache
def setup() -> Setup:
    forces, tank = Forces(), sheet_from_design(example("mastiff"))
    troop = forces.formation("a", "Tank Troop", rating=_OWN_RATING)
    for number, spot in enumerate(((12.3, 18), (10.3, 18)), start=1):
        forces.unit(troop, tank, f"Red {number}", position=spot, facing=0)
    gun = sheet_of(
        "Tortoise assault gun",
        6,
        "tracks",
        configuration="non_turreted",
        armor={"layers": 8},
        main_weapon={"type": "light_turret_gun", "rounds": 40},
    )
    block = forces.formation("b", "Roadblock", rating=_ENEMY_RATING)
    forces.unit(block, gun, "Blue 1", position=_POST, facing=_FACING, harm=Harm(immobilized=True))
    table = ground.table(
        "Tollgate",
        26,
        22,
        ground.road((8, 0), (8, 7), (8, 14), (6, 22)),
        ground.area(Kind.WATER, "Toll Pond", (3, 10), 2.2, 3),
        ground.area(Kind.WOODS, "Gate Wood", (23.3, 17), 2.2, 3.5),
    )
    return forces.setup("", "Red", "Blue", map=table, open_sheets=True, everyone_sees=True, turn_limit=6)


def tip(view: View) -> Tip:
    activity = view.phase.activity
    if activity == "move":
        return tips.shaken(view) or _move(view)
    if firers := [unit for unit in tips.own(view) if unit.may_fire]:
        return _fire(view, max(firers, key=lambda unit: _is_on_a_flank(view, unit)))
    if activity == "track":
        return turrets.tracking(view, _POST)
    if view.turn == 1 and any(unit.state.attacked_with for unit in tips.own(view)):
        return Tip(
            "It is still there. Hitting is not enough: a shell has to beat the armor. Tap *End firing*."
        )
    return Tip("No tank has a shot left in this phase. Tap *End firing*.")


def _is_on_a_flank(view: View, unit: UnitView) -> bool:
    return aspect_shown(terrain.bearing(_POST, place(unit.state)) - _FACING, view.options) in _WEAK


def _move(view: View) -> Tip:
    troop = tips.own(view)
    movers = [unit for unit in troop if unit.may_move]
    if view.turn == 1 and len(movers) == len(troop):
        return Tip(
            "An assault gun blocks the road. Armor is thickest in front, and its light gun cannot pierce "
            "yours there. Stay facing it, and test its armor: tap *End movement*."
        )
    if turn := turrets.turn_towards(view, _POST):
        return turn
    if all(_is_on_a_flank(view, unit) for unit in troop):
        return turrets.drive_towards(view, _POST) or Tip(
            "You are on its flank, where its armor is thin. It has lost a track and has no turret, so it "
            "cannot turn to face you. Tap *End movement*."
        )
    if len(movers) < len(troop) and not all(
        unit.state.harm.immobilized for unit in troop if unit not in movers
    ):
        return Tip(
            "The enemy fires after your move, so always mind which armor you leave facing it. "
            "When your tanks have moved, tap *End movement*."
        )
    mark = tips.next_mark(movers, _COURSE) if movers else None
    if mark is None:
        return Tip("No tank can get a better angle in this turn. Tap *End movement*.")
    why = (
        "You cannot hurt its front, but its sides have half the armor. Drive round it."
        if mark == _COURSE[0]
        else "From a corner you strike oblique armor, which is still thick. Go on until you see its side."
    )
    return Tip(f"{why} {tips.how_to_move(view, movers[0])}", mark)


def _fire(view: View, firer: UnitView) -> Tip:
    shot, profile = view.preview_fire(Fire(firer.id, _GUN)), view.units[_GUN].profile
    band = band_at(shot.weapon.bands, shot.range_m)
    assert band and profile
    odds = f"penetration {band.penetration} against {shot.aspect} armor {profile.armor.at(shot.aspect)}"
    how = tips.how_to_fire(view, firer)
    if shot.aspect in _WEAK:
        return Tip(
            f"{firer.label} now has {odds}. The difference is added to each hit’s roll for effect. {how}"
        )
    if view.turn == 1:
        return Tip(
            f"First fire goes to the better crew: efficiency rating {_OWN_RATING} (+2 in your phase) beats "
            f"{_ENEMY_RATING}. Try {odds}. {how}"
        )
    return Tip(f"You have only {odds}, so save your rounds for its side. Tap *End firing*.")
