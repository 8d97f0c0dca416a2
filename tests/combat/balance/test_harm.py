"""A knock-out needs an effect total of 8, so a hit must come within 4 of the armor that it strikes."""

from itertools import compress
from random import Random

from msgspec.structs import replace

from afvdesign.rules.charts import PRINTED
from afvdesign.rules.charts.house import house_charts
from afvdesign.rules.charts.options import DEFAULT_OPTIONS
from afvdesign.rules.design.examples import example
from afvdesign.rules.design.starters import starter
from combat.balance import designs, harm
from combat.balance.harm import who_hurts_whom
from combat.engine.model.fitting import under_rules
from combat.engine.model.forces import sheet_from_design
from combat.engine.model.sheets import Harm
from combat.engine.model.troop_sheets import infantry_unit, soft_skinned
from combat.rules.fire.duel import Fighter
from combat.rules.odds import matchup
from tests.combat.balance.helpers import ABRAMS, battle, tank

GRAV_TANK = sheet_from_design(starter("tank", 10))


def test_five_grav_tanks_and_eight_m1s_cost_much_the_same_and_are_a_stalemate():
    assert 0.9 < 5 * GRAV_TANK.cost / (8 * ABRAMS.cost) < 1.1
    table = who_hurts_whom(battle([(GRAV_TANK, 5)], [(ABRAMS, 8)]))
    # Both have the smoothbore: 45 to 1.5 km, 40 to 2.5 km, 35 to 5 km. Armor is 55/41/27/13 and 78/58/39/19.
    assert [row.reaches for side in table.sides for row in side.rows] == [
        ("", "out to 2.5 km", "out to 5 km", "out to 5 km"),
        ("", "", "out to 5 km", "out to 5 km"),
    ]
    assert table.is_stalemate
    assert table.warnings == [
        "Likely stalemate: neither side can knock out the other’s vehicles from the front. "
        "Red needs an oblique shot. Blue needs a side shot."
    ]


def test_a_truck_on_each_side_does_not_hide_a_stalemate():
    truck = soft_skinned("Truck", 8, charts=PRINTED)
    assert who_hurts_whom(battle([(GRAV_TANK, 5), (truck, 9)], [(ABRAMS, 8), (truck, 9)])).is_stalemate


def test_the_line_falls_at_four_points_of_armor_over_the_penetration():
    table = who_hurts_whom(battle([(tank(44), 1)], [(tank(45), 1)]))
    assert [side.rows[0].reaches[0] for side in table.sides] == ["", "out to 1 km"]
    assert not table.is_stalemate
    assert table.warnings == [
        "Red cannot knock out the other side’s vehicles from the front, and needs an oblique shot."
    ]
    assert who_hurts_whom(battle([(tank(44), 1)], [(tank(44), 1)])).warnings == []


def test_nothing_can_harm_anything():
    fort = tank(200)
    assert who_hurts_whom(battle([(fort, 1)], [(fort, 1)])).warnings == [
        "Stalemate: neither side can knock out the other’s vehicles from any direction."
    ]


def test_riflemen_count_by_their_missiles_and_are_no_target():
    team = infantry_unit("Team", 10, 3, "tac_missile", charts=PRINTED, rounds=4)
    table = who_hurts_whom(battle([(team, 2)], [(ABRAMS, 1)]))
    assert (table.sides[0].rows[0].reaches[0], table.sides[1].rows, table.warnings) == ("out to 4 km", [], [])


def test_a_gun_lost_in_an_earlier_battle_does_not_count():
    setup = battle([(tank(), 1)], [(tank(), 1)])
    worn = replace(setup.units[0], harm=Harm(weapons_lost=("main",)))
    table = who_hurts_whom(replace(setup, units=(worn, setup.units[1])))
    assert table.warnings == ["Red cannot knock out the other side’s vehicles from any direction."]


def test_with_many_kinds_the_table_is_cut_short_and_the_warnings_are_not(monkeypatch):
    worked_out, danger = [], matchup.danger
    monkeypatch.setattr(matchup, "danger", lambda *given: worked_out.append(given) or danger(*given))
    many = [(tank(20, name=f"Kind {n}"), 2) for n in range(100)]
    table = who_hurts_whom(battle(many, [*many, (tank(200, name="Fort"), 1)]))
    assert [(len(side.rows), side.left_out) for side in table.sides] == [(36, 100 * 101 - 36)] * 2
    assert table.warnings == ["Red has nothing that can knock out the Fort from any direction."]
    assert len(worked_out) <= 72


def test_the_table_agrees_with_the_odds_labs_whole_volleys_and_with_the_warnings():
    dice = Random(1)
    pool = [design for level in range(6, 16) for _, design in designs.assorted(level, dice, 1, PRINTED)]
    for _ in range(60):
        one, other = (each.but(secondary_weapons=[]) for each in dice.sample(pool, 2))
        other = other.but(armor=other.armor.but(ablative_layers=dice.choice([0, 0, 2])))
        firer, target = sheet_from_design(one), sheet_from_design(other)
        table = who_hurts_whom(battle([(firer, 1)], [(target, 1)]))
        reaches = table.sides[0].rows[0].reaches
        lab = matchup.danger(Fighter(firer.profile), Fighter(target.profile), DEFAULT_OPTIONS, PRINTED)
        if len(firer.profile.weapons) == 1:
            assert reaches == tuple(map(matchup.reach, lab.values()))
        assert harm.best_aspect([firer], [target], DEFAULT_OPTIONS, PRINTED) == next(
            compress(lab, reaches), None
        )
        assert table.is_stalemate == (not reaches[0] and not table.sides[1].rows[0].reaches[0])


def test_a_house_throw_that_cannot_be_made_is_a_stalemate():
    charts = house_charts("Blind", {}, {"throws.0": 13, "throws.1": 14, "throws.2": 15})
    plain = example("mastiff").but(rules=charts, armor={"layers": 1}, secondary_weapons=[], computer=0)
    blind, aimed = (sheet_from_design(each) for each in (plain, plain.but(tech_level=8, computer=1)))

    def table(*red):
        return who_hurts_whom(under_rules(battle([(each, 1) for each in red], [(blind, 1)]), charts))

    assert table(blind).is_stalemate
    # A Mk 1 computer brings 13+ down to 12+, and one such tank among others with its gun is enough.
    for red in ((blind, aimed), (aimed, blind)):
        assert table(*red).warnings == ["Blue cannot knock out the other side’s vehicles from any direction."]
