"""Choosing weapons and targets. The helper's tank hits on 5+ to 1 km, and penetrates 40."""

from msgspec.structs import replace

from combat.computer.player import advise
from combat.engine.commands import EndPhase, Fire, Traverse
from combat.engine.model.forces import Forces
from tests.combat.computer.arms import of_kind, orders
from tests.combat.engine.helpers import box, start, table, tank, until


def facing(red, blues, *features, phase="a_fire", **fields):
    """Red 1 is at (50, 60) and faces north. Each Blue is a sheet, a place and a facing."""
    forces = Forces()
    forces.unit(forces.formation("a", "Reds"), red, "Red 1", position=(50, 60))
    platoon = forces.formation("b", "Blues")
    for number, (sheet, place, heading) in enumerate(blues, start=1):
        forces.unit(platoon, sheet, f"Blue {number}", position=place, facing=heading)
    fields = {"map": table(*features), "hidden": True, "open_sheets": True, "everyone_sees": False, **fields}
    return until(start(forces, **fields), phase)


def unarmed(armor=36):
    return tank(None, armor)


def test_it_prefers_a_far_flank_to_a_near_front_and_a_recruit_does_not():
    # Armor 44 in front leaves 2D6 - 4, and 22 at the side is always destroyed.
    battle = facing(tank(rounds=1), [(unarmed(44), (50, 52), 180), (unarmed(44), (54, 44), 90)])
    [advice] = advise(battle.view("a"))
    assert advice.order.target == "b2"
    # One round, at 5+: 30 ways in 36.
    assert "Blue 2's flank" in advice.why and "83%" in advice.why and "guess" not in advice.why
    assert orders(battle, level="recruit")[0].target == "b1"


def test_odds_against_a_closed_sheet_are_called_a_guess():
    battle = facing(tank(), [(unarmed(), (50, 50), 90)], open_sheets=False)
    assert "on a guess at its armor" in advise(battle.view("a"))[0].why


def test_it_takes_the_weapon_with_the_better_odds():
    # At 2.5 km the gun needs 10+ and penetrates 30, and the missile needs 5+ and penetrates 45.
    launcher = tank("gun_missile_launcher", missiles=4)
    assert orders(facing(launcher, [(unarmed(), (50, 10), 180)]))[0].weapon == "missile"
    # At 500 m both need 5+ and destroy it from the side, and the gun has two shots to one.
    assert orders(facing(launcher, [(unarmed(), (50, 50), 90)]))[0].weapon == "main"


def test_it_wastes_nothing_on_what_it_cannot_harm():
    assert orders(facing(tank(), [(unarmed(200), (50, 50), 180)])) == [EndPhase()]


def test_a_veteran_with_a_computer_splits_its_fire_and_a_regular_does_not():
    battle = facing(tank(computer=2), [(unarmed(), (48, 50), 90), (unarmed(), (53, 50), 90)])
    [order] = orders(battle)
    assert {order.target: order.shots} | {each.target: each.shots for each in order.more} == {
        "b1": 2,
        "b2": 2,
    }
    assert orders(battle, level="regular")[0].more == ()
    battle.do(order, "a")


def test_a_veteran_in_cover_does_not_give_itself_away_for_a_long_shot():
    # At 2.5 km one round needs 10+, and penetration 30 against 30 disables about one hit in three.
    wood, blues = box("woods", 45, 59, 55, 70), [(unarmed(30), (50, 10), 180)]
    battle = facing(tank(rounds=1), blues, wood, turn_limit=10)
    assert not of_kind(orders(battle), Fire) and of_kind(orders(battle, level="regular"), Fire)
    assert of_kind(orders(facing(tank(rounds=1), blues, wood, turn_limit=1)), Fire)


def test_it_tracks_an_enemy_that_is_outside_its_arc():
    battle = facing(tank(), [(unarmed(), (70, 55), 0)], phase="a_track", everyone_sees=True)
    [order] = of_kind(orders(battle), Traverse)
    # The enemy bears 76° from the bow.
    assert order == replace(order, turret=90)
    battle.do(order, "a")
    assert until(battle, "a_fire").view("a").targets("a1") == ("b1",)
