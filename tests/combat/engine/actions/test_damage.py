"""Each row of both damage tables, and what it does to later play."""

import pytest

from afvdesign.rules.charts.options import RulesOptions
from combat.engine.commands import (
    Answer,
    Discharge,
    EndPhase,
    Fire,
    Inflict,
    Move,
    OverrideUnit,
    SetOrders,
    Traverse,
)
from combat.engine.model.basics import Refused
from combat.engine.model.forces import Forces
from combat.engine.player.report import report
from tests.combat.engine.both_modes import duel, in_both_modes
from tests.combat.engine.helpers import (
    designed,
    events,
    fight,
    grav,
    needs,
    shots,
    start,
    tank,
    text,
    unit,
    until,
)

ONE = ("a1",)
LIGHT, HEAVY = 2, 6
GUN = {"type": "heavy_turret_gun", "rounds": 40}


def hit(sheet, effect_roll, die, *before, firer=None, rolls=None, **fields):
    """Blue 1 hits Red 1 once, with penetration 4 above its armor."""
    rolls = {"b1/a1/main/1/hit": 12, "effect": effect_roll, "damage": die, **(rolls or {})}
    battle = until(fight(sheet, firer, reds=2, rolls=rolls, **fields), "b_fire")
    for command in before:
        battle.do(command)
    battle.do(Fire("b1", "a1", shots=1, reply=False))
    battle.dice.rolls["b1/a1/main/1/hit"] = 2
    return battle


def armed(**keys):
    """Armor 36, as `tank()` has."""
    return designed(12, armor={"layers": 3}, main_weapon=GUN, **keys)


@pytest.mark.parametrize(
    ("roll", "effect"),
    [(3, "no_effect"), (4, "light"), (7, "light"), (8, "heavy"), (11, "heavy"), (12, "destroyed")],
)
def test_the_effects_chart(roll, effect):
    battle = until(fight(tank(armor=40), rolls={"b1/a1/main/1/hit": 12, "effect": roll}), "b_fire")
    assert events(battle.do(Fire("b1", "a1")), "struck")[0].effect == effect


@pytest.mark.parametrize(
    ("aspect", "armor"), [("front", 36), ("oblique", 27), ("side", 18), ("rear", 9), ("top", 9)]
)
def test_the_aspect_decides_the_armor(aspect, armor):
    battle = until(fight(rolls={"hit": 12}), "b_fire")
    assert events(battle.do(Fire("b1", "a1", aspect=aspect)), "struck")[0].strike.armor == armor


@pytest.mark.parametrize(
    ("fitting", "buttoned", "killed"),
    [
        ({"type": "light_machinegun"}, False, 1),
        ({"type": "light_machinegun"}, True, 0),
        ({"type": "light_machinegun", "internal": True}, False, 0),
        ({"type": "autocannon"}, True, 1),
    ],
)
def test_a_secondary_weapon_is_lost_with_any_gunner_and_that_calls_for_a_check(fitting, buttoned, killed):
    sheet = armed(secondary_weapons=[{**fitting, "rounds": 100}])
    battle = hit(
        sheet, LIGHT, 2, SetOrders(ONE, jamming=False), OverrideUnit(ONE, buttoned=buttoned, cover=True)
    )
    assert unit(battle, "a1").harm.crew_killed == killed
    assert len(events(battle.do(EndPhase()), "morale_rolled")) == killed
    with pytest.raises(Refused, match="no such weapon"):
        until(battle, "a_fire").do(Fire("a1", "b1", weapon="secondary-1"))


def test_an_exterior_system_is_lost():
    battle = hit(armed(discharger={"type": "prismatic", "rounds": 1}), LIGHT, 3)
    with pytest.raises(Refused, match="no smoke or aerosol"):
        battle.do(Discharge(ONE))
    battle = hit(tank(computer=4, mine_strips=1), LIGHT, 3, SetOrders(ONE, mine_strips=0))
    battle.do(SetOrders(ONE, mine_strips=1))
    assert needs(until(battle, "b_fire", 2).do(Fire("b1", "a1")), "b1") == 5


def test_a_lost_laser_com_cuts_a_platoon_off_from_its_headquarters():
    forces, quiet = Forces(), tank(sheet={"radio": False, "laser_com": True})
    company = forces.formation("a", "Company", "company")
    platoon = forces.platoon("a", "Reds", quiet, 1, "Red", parent=company)
    forces.platoon("a", "HQ", quiet, 1, "HQ", parent=company, headquarters=True)
    forces.platoon("b", "Blues", tank(), 1, "Blue")
    battle = start(forces)
    assert battle.view().formations[platoon].rating == 9
    battle.do(Inflict("a1", effect="light", damage_die=3))
    assert battle.view().formations[platoon].rating == 7


def test_the_best_sensor_is_lost_and_stops_counting_from_the_next_exchange():
    battle = until(fight(tank(sensors=("laser_designator", "tactical_ladar")), tank(armor=41)), "b_fire")
    battle.dice.rolls |= {"b1/a1/main/1/hit": 12, "effect": LIGHT, "damage": 4}
    step = battle.do(Fire("b1", "a1"))
    assert {shot.throw.needs for shot in events(step, "shot_fired") if shot.firer == "a1"} == {2}
    assert needs(until(battle, "a_fire").do(Fire("a1", "b1")), "a1") == 4


def test_the_firer_may_choose_the_sensor_and_a_pod_goes_whole():
    sheet = armed(sensors=["tactical_ladar"], pod_sensors=["magnetoscope", "tactical_radar"])
    battle = hit(sheet, LIGHT, 4, SetOrders(("b1",), gear_to_hit="ask"))
    battle.dice.rolls["b1/a1/main/1/hit"] = 12
    assert [option.key for option in battle.view().prompt.options] == ["pod", "tactical_ladar"]
    battle.do(Answer(choice="pod"), "b")
    assert set(unit(battle, "a1").harm.sensors_lost) == {"magnetoscope", "tactical_radar"}


def test_a_damaged_turret_traverses_at_half_speed():
    battle = until(hit(tank(), LIGHT, 5), "a_move")
    with pytest.raises(Refused, match="damaged turret can turn only 45°"):
        battle.do(Traverse(ONE, turret=90))


@pytest.mark.parametrize("die", [2, 3, 4])
def test_damage_to_gear_that_is_absent_does_nothing(die):
    assert hit(tank(), LIGHT, die).view().units["a1"].damage == []


@pytest.mark.parametrize(("effect", "die", "hours"), [(LIGHT, 6, 5), (HEAVY, 3, 47), (HEAVY, 4, 47)])
def test_an_immobilized_tank_fights_on_and_its_repairs_are_in_the_report(effect, die, hours):
    battle = hit(tank(), effect, die, rolls={"repair": hours})
    assert "a1" in shots(until(battle, "a_fire").do(Fire("a1", "b1")))
    with pytest.raises(Refused, match="is immobilized"):
        until(battle, "a_move").do(Move(ONE, 50))
    assert report(battle.state).sides[0].repair_hours == hours


@in_both_modes
def test_a_suspension_that_is_hit_again_takes_the_longest_of_its_times(mode):
    battle, hours = duel(mode), []
    light, severe = Inflict("a1", effect="light", damage_die=6), Inflict("a1", effect="heavy", damage_die=3)
    for blow, roll in ((light, 5), (light, 6), (light, 4), (severe, 12), (light, 6)):
        battle.dice.rolls["repair"] = roll
        battle.do(blow)
        hours.append(report(battle.state).sides[0].repair_hours)
    assert hours == [5, 6, 6, 12, 12]


def test_any_heavy_damage_can_be_made_to_disable():
    assert (
        unit(hit(tank(), HEAVY, 3, options=RulesOptions(disabled_by="any_heavy")), "a1").status
        == "knocked_out"
    )


@pytest.mark.parametrize(("suspension", "metres"), [("anti_gravity", 600), ("air_cushion", 500)])
def test_light_suspension_damage_halves_a_hovering_vehicles_speed(suspension, metres):
    battle = until(hit(tank(suspension=suspension), LIGHT, 6), "a_move")
    with pytest.raises(Refused, match="would need"):
        battle.do(Move(ONE, metres + 50))
    battle.do(Move(ONE, metres))


@pytest.mark.parametrize(("die", "killed"), [(2, 3), (5, 4), (6, 0)])
def test_a_crew_that_bails_out_fights_no_more(die, killed):
    battle = hit(tank(), HEAVY, die)
    assert (unit(battle, "a1").status, unit(battle, "a1").harm.crew_killed) == ("knocked_out", killed)
    assert events(battle.do(EndPhase()), "morale_rolled")
    with pytest.raises(Refused, match="is knocked out"):
        until(battle, "a_fire").do(Fire("a1", "b1"))


def test_each_man_rolls_to_survive_and_plasma_makes_it_harder():
    men = {f"a1/{man}": roll for man, roll in enumerate((2, 3, 4, 12), start=1)}
    assert unit(hit(tank(), HEAVY, 5, rolls=men), "a1").harm.crew_killed == 2
    plasma = tank("plasma_a", tech_level=10, rounds=0)
    assert unit(hit(tank(armor=41), HEAVY, 5, rolls=men, firer=plasma), "a1").harm.crew_killed == 3


@pytest.mark.parametrize(
    ("die", "altitude", "roll", "status"),
    [
        (3, "noe", 7, "active"),
        (3, "noe", 6, "destroyed"),
        (4, "high", 9, "active"),
        (4, "high", 8, "destroyed"),
        (6, "noe", 7, "knocked_out"),
        (6, "noe", 6, "destroyed"),
        (3, "grounded", 2, "active"),
    ],
)
def test_a_flyer_must_make_a_controlled_landing(die, altitude, roll, status):
    flak = tank(anti_aircraft=True)
    battle = hit(
        grav(),
        HEAVY,
        die,
        OverrideUnit(ONE, altitude=altitude, cover=True),
        rolls={"landing": roll},
        firer=flak,
    )
    assert (unit(battle, "a1").status, unit(battle, "a1").altitude) == (status, "grounded")


def test_a_one_can_be_harmless():
    battle = hit(tank(), HEAVY, 1, options=RulesOptions(damage_die="one_is_harmless"))
    assert unit(battle, "a1").active and "no harm is done" in text(battle)


def test_any_hit_destroys_a_soft_skinned_vehicle_and_its_riders():
    forces = Forces()
    forces.platoon("a", "Trucks", tank(None, 0, sheet={"kind": "soft_skinned", "passengers": 9}), 2, "Truck")
    rifles = forces.formation("a", "Rifles")
    forces.unit(rifles, tank(None, 0, sheet={"kind": "infantry", "crew": 9}), "Squad", carrier="a1")
    forces.platoon("b", "Blues", tank(), 1, "Blue")
    battle = start(forces)
    battle.do(Inflict("a1", penetration=1))
    assert [unit(battle, key).status for key in ("a1", "a3")] == ["destroyed", "destroyed"]
    assert report(battle.state).sides[0].men_killed == 4 + 9


def test_the_referee_can_put_a_unit_back_in_action_and_set_its_ammunition():
    battle = hit(tank(), HEAVY, 5)
    battle.do(OverrideUnit(ONE, status="active", store="main", left=1, reason="It was a decoy"))
    assert battle.lines()[-1].tone == "override" and battle.view().units["a1"].damage == []
    assert shots(until(battle, "a_fire").do(Fire("a1", "b1"))).count("a1") == 1
    with pytest.raises(Refused, match="room for only 40"):
        battle.do(OverrideUnit(ONE, store="main", left=41))


def test_a_vehicle_whose_last_man_dies_at_a_roof_weapon_is_knocked_out():
    battle = fight(designed(secondary_weapons=[{"type": "light_machinegun", "rounds": 100}]), reds=2)
    battle.do(OverrideUnit(ONE, crew_killed=battle.setup.sheet_of["a1"].crew - 1))
    battle.do(Inflict("a1", effect="light", damage_die=2))
    assert unit(battle, "a1").status == "knocked_out"


@pytest.mark.parametrize(("lost", "expected"), [(False, 7), (True, 5)])
def test_a_mine_strip_that_is_shot_off_spoils_no_attack(lost, expected):
    # 5+ at effective range; one strip and a Mk 5 computer make it 2 harder.
    battle = until(fight(tank(computer=5, mine_strips=1)), "b_fire")
    if lost:
        battle.do(Inflict("a1", effect="light", damage_die=3))
    assert needs(battle.do(Fire("b1", "a1", reply=False)), "b1") == expected


def test_a_round_of_smoke_that_is_shot_off_cannot_be_fired():
    battle = fight(designed(discharger={"type": "smoke", "rounds": 1}))
    battle.do(Inflict("a1", effect="light", damage_die=3))
    with pytest.raises(Refused, match="has no smoke or aerosol"):
        battle.do(Discharge(ONE))


def test_infantry_losses_are_entered_as_casualties_and_not_as_a_hit():
    battle = until(fight(tank(None, 0, sheet={"kind": "infantry"}), rolls={"hit": 12}), "b_fire")
    with pytest.raises(Refused, match="enter its casualties instead"):
        battle.do(Inflict("a1", penetration=20))
    step = battle.do(Fire("b1", "a1", shots=1))
    assert events(step, "casualties_due") and not events(step, "struck")
