import pytest

from afvdesign.rules.charts import PRINTED
from combat.engine.commands import (
    Answer,
    CallFire,
    Disembark,
    Embark,
    EndPhase,
    EnterCasualties,
    Fire,
    FireSmallArms,
    FireStrips,
    Move,
    OverrideUnit,
    RollSighting,
)
from combat.engine.model.forces import Forces
from combat.engine.model.troop_sheets import soft_skinned
from tests.combat.engine.artillery_helpers import add, gun, logged, refusal, squad, status
from tests.combat.engine.helpers import fight, needs, on_map, start, table, tank, until


def mounted(carrier, rider=None, **fields):
    """a1 carries, a2 may ride, and b1 is infantry."""
    forces = Forces()
    add(forces, "a", "Car", [(carrier, (50, 60))])
    add(forces, "a", "Men", [(rider or squad(), (51, 60))])
    add(
        forces,
        "b",
        "Foe",
        [(squad(), (50, 40)), (soft_skinned("Truck", 8, charts=PRINTED, crew=2), (60, 40))],
    )
    return until(start(forces, map=table(), **fields), "a_move")


def apc(**figures):
    return tank(sheet={"passengers": 9, **figures})


def test_infantry_rides_and_gets_out_where_the_carrier_stops():
    battle = mounted(apc(), hidden=True)
    battle.do(Embark(("a2",), "a1"), "a")
    assert "a2" not in battle.view("b").units
    battle.do(Move(("a1",), path=((50, 55),)), "a")
    assert "own movement phase" in refusal(until(battle, "b_move"), Disembark(("a2",)), "a")
    until(battle, "a_move").do(Disembark(("a2",)), "a")
    assert battle.state.units["a2"].position == (50, 55.5), "25 m behind it"
    assert "moved already" in refusal(battle, Move(("a2",), path=((50, 54),)), "a")


def test_boarding_needs_seats_and_a_carrier_close_by():
    assert "8 seats, and that would be 9 men" in refusal(mounted(apc(passengers=8)), Embark(("a2",), "a1"))
    battle = mounted(apc())
    battle.do(OverrideUnit(("a2",), position=(51.1, 60)))
    assert "55 m from Car 1" in refusal(battle, Embark(("a2",), "a1"))
    battle.do(Embark(("a2",), "a1", force=True))
    assert battle.lines()[-1].tone == "override"


def test_a_gun_on_tow_cannot_fire():
    battle = mounted(tank(), gun(13), hidden=True)
    battle.do(Embark(("a2",), "a1"))
    assert "on tow" in refusal(until(battle, "a_artillery"), CallFire("a-2", point=(5, 5)))


@pytest.mark.parametrize(("figures", "men"), [({"firing_ports": 4}, 4), ({"open_topped": True}, 9), ({}, 0)])
def test_riders_fire_through_ports_or_over_an_open_top(figures, men):
    battle = mounted(apc(**figures))
    battle.do(Embark(("a2",), "a1"))
    until(battle, "a_fire")
    if not men:
        assert "needs firing ports or an open top" in refusal(battle, FireSmallArms("a2", "b1"))
        return
    assert str(men) in refusal(battle, FireSmallArms("a2", "b1", men + 1))
    battle.do(FireSmallArms("a2", "b1"))
    assert battle.view("b").casualties_due == {"b1": (f"the small arms of {men} men",)}


def test_small_arms_kill_a_soft_skinned_vehicle_only_through_its_crew():
    battle = until(mounted(apc()), "a_fire")
    assert "Only the referee" in refusal(battle, EnterCasualties("b2", 1), "b")
    battle.do(FireSmallArms("a2", "b2"), "a")
    battle.do(EnterCasualties("b2", 1), "b")
    assert status(battle, "b2") == ["active"]
    battle.do(EnterCasualties("b2", 1))
    assert status(battle, "b2") == ["knocked_out"]


@pytest.mark.parametrize(
    ("weapon", "tech_level", "metres", "throw", "penetration"),
    [
        ("tac_missile", 9, 3000, 5, 50),
        ("ram_grenade_launcher", 8, 400, 8, 22),
        ("pgmp_12", 12, 975, 10, 4),
        ("pgmp_13", 13, 450, 5, 12),
        ("fgmp_15", 15, 900, 8, 10),
    ],
)
def test_anti_tank_weapons_use_the_printed_figures(weapon, tech_level, metres, throw, penetration):
    men = squad(9, weapon, tech_level, rounds=2)
    battle = until(fight(men, tank(None, armor=8), rolls={"hit": 12}, opening_range_m=metres), "a_fire")
    assert needs(battle.do(Fire("a1", "b1")), "a1") == throw
    assert logged(battle, "struck")[0].strike.penetration == penetration


def test_a_tank_gun_puts_infantry_on_the_casualty_list_and_destroys_a_truck():
    battle = until(mounted(apc(), rolls={"hit": 12}), "a_fire")
    battle.do(Fire("a1", "b1"))
    assert list(battle.view().casualties_due) == ["b1"]
    battle.do(EnterCasualties("b1", 0))
    until(battle, "a_fire", 2).do(Fire("a1", "b2"))
    assert status(battle, "b1", "b2") == ["active", "destroyed"]


def test_infantry_is_a_category_harder_to_sight_than_a_vehicle():
    def base(sheet):
        battle = fight(blue=sheet, everyone_sees=False)
        battle.do(RollSighting("a"))
        return logged(battle, "sighting_rolled")[0].throws[0].base

    assert (base(squad()), base(soft_skinned("Truck", 8, charts=PRINTED)), base(gun(8))) == (6, 4, 4)


MINED = tank(tech_level=12, computer=4, mine_strips=3)


@pytest.mark.parametrize(("ends_at", "left"), [(50, 1), (49.9, 3)])
def test_mine_strips_fire_at_infantry_that_comes_within_500_m(ends_at, left):
    battle = until(on_map(red=MINED, blue=squad(18), blues=((50, 49),)), "b_move")
    battle.do(Move(("b1",), path=((50, ends_at),)))
    battle.do(EndPhase())
    if left < 3:
        assert "18 RAM HE grenades" in battle.view().prompt.title
        battle.do(Answer(choice="0"))
    assert (battle.state.phase, battle.state.left("a1", "mine-strips")) == ("a_track", left)


def test_at_the_table_the_referee_is_reminded_of_mine_strips():
    battle = until(fight(MINED, squad(), opening_range_m=500), "a_fire")
    assert battle.view().due == ("Blue 1 is within reach of Red 1's mine strips.",)
    assert "reach 500 m" in refusal(battle, FireStrips("a1", "b1", range_m=501))
    battle.do(FireStrips("a1", "b1"))
    assert "9 RAM HE grenades" in battle.view().casualties_due["b1"][0]


def test_riflemen_have_a_fire_phase_against_riflemen():
    battle = until(fight(squad(), squad()), "a_fire", 1)
    battle.do(FireSmallArms("a1", "b1"))
    assert "already" in refusal(battle, FireSmallArms("a1", "b1"))


@pytest.mark.parametrize(("weapon", "expected"), [("ram_grenade_launcher", 5), ("tac_missile", 7)])
def test_mine_strips_spoil_an_infantry_missile_but_not_a_grenade(weapon, expected):
    # 5+ at effective range; one strip and a Mk 5 computer make it 2 harder.
    battle = fight(tank(armor=20, computer=5, mine_strips=1), squad(9, weapon, rounds=4), opening_range_m=200)
    assert needs(until(battle, "b_fire").do(Fire("b1", "a1", reply=False)), "b1") == expected
