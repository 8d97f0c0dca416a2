"""The number to hit, or the range that it can take, and how far a unit can go."""

from collections import Counter
from random import Random

import pytest

from combat.engine.commands import Fire, Move, OverrideUnit, SetOrders
from combat.engine.log.decide import decide
from combat.engine.model.basics import Refused
from tests.combat.engine.helpers import designed, fight, needs, on_map, tank, until
from tests.combat.engine.player.playing import moments


def first_number(battle, order, by):
    """What the attacker's first shot really needs, if it lives to fire one."""
    decision = decide(battle.state, order, by, lambda key, count, lowest=1: count * lowest, {"*": "app"})
    fired = [event for event in decision.events if event.kind == "shot_fired" and event.firer == order.firer]
    return min(max(fired[0].throw.needs, 2), 13) if fired and fired[0].target == order.target else None


@pytest.mark.parametrize("fields", [{"open_sheets": False}, {"open_sheets": True}, {"hidden": False}])
def test_the_true_number_always_lies_in_the_range_shown(fields):
    tally, rng = Counter(), Random(1)
    for seed in range(9):
        for battle, order, by in moments(seed, "map", most=90, **{"hidden": True, **fields}):
            view = battle.view(by)
            if view.options.declaring == "all_first":
                break
            firers = [unit.id for unit in view.units.values() if unit.may_fire]
            shots = [Fire(firer, rng.choice(view.targets(firer))) for firer in firers[:3]]
            for shot in shots + [order] * isinstance(order, Fire):
                shown, true = view.preview_fire(shot).needs, first_number(battle, shot, by)
                assert true is None or shown.lowest <= true <= shown.highest, (seed, shot, shown, true)
                tally[shown.exact] += true is not None
    assert tally.total() > 100 and (tally[False] or not fields.get("hidden", True))


def facing(target, firer=None, **fields):
    """Blue is about to fire at Red from 1,000 m, which needs 5+ of a heavy turret gun."""
    return until(on_map(red=target, blue=firer, hidden=True, **fields), "a_move")


def test_a_target_that_has_moved_may_have_done_so_in_view():
    battle = facing(tank(), open_sheets=True)
    battle.do(Move(("a1",), path=((50, 56),)), "a")
    shot = until(battle, "b_fire").view("b").preview_fire(Fire("b1", "a1"))
    # It went 200 m: +1 for each 100 m of it that was in view.
    assert (shot.needs.text, shot.unknowns) == ("needs 3+ to 5+", ("how far it moved in view",))
    assert shot.shot_odds is None
    assert battle.view().preview_fire(Fire("b1", "a1")).needs.text == "needs 3+"


def test_a_halted_target_with_an_open_sheet_gives_an_exact_number():
    shot = until(facing(tank(), open_sheets=True), "b_fire").view("b").preview_fire(Fire("b1", "a1"))
    assert (shot.needs.text, shot.needs.exact, shot.unknowns) == ("needs 5+", True, ())
    assert shot.shot_odds.hit * 36 == 30


def test_a_closed_sheet_may_hide_paint_and_mine_strips():
    ladar = tank(sensors=("tactical_ladar",))
    mined = designed(12, "anti_gravity", computer=4, mine_strips=3, reflective_paint=True)
    shown = []
    for target in (tank(), mined):
        battle = until(facing(target, ladar), "b_fire")
        shown.append(battle.view("b").preview_fire(Fire("b1", "a1")).needs)
    # The ladar's +3 is lost against paint, and one strip fired by a Mk 4 computer is -1.
    assert shown[0] == shown[1] == (2, 13, "needs 2+ to 5+, or worse if it fires mine strips")
    assert needs(battle.do(Fire("b1", "a1"), "b"), "b1") == 6


def test_a_defense_that_will_be_asked_about_makes_a_range_even_in_the_open():
    battle = until(fight(designed(12, "anti_gravity", computer=4, mine_strips=3)), "b_fire")
    assert battle.view().preview_fire(Fire("b1", "a1")).needs.text == "needs 6+"
    battle.do(SetOrders(("a1",), mine_strips="ask"))
    assert battle.view().preview_fire(Fire("b1", "a1")).needs.text == "needs 5+ to 8+"


def test_a_preview_is_refused_as_its_order_would_be():
    with pytest.raises(Refused, match="only in its own fire phase"):
        until(fight(), "a_move").view().preview_fire(Fire("a1", "b1"))


@pytest.mark.parametrize(("ground", "metres"), [("road", 500), ("cross_country", 300)])
def test_reach_at_the_table_is_the_longest_move_that_is_accepted(ground, metres):
    # 50 kph on a road and 30 off it. Each 5 kph is a movement point, which goes 50 m.
    view = until(fight(reds=3), "a_move").view()
    order = Move(("a-1",), ground=ground)
    reach = view.full_move_m(order)
    assert not view.why_not(Move(("a-1",), reach, ground)) and view.why_not(Move(("a-1",), reach + 1, ground))
    assert reach == metres == view.as_far_as(Move(("a-1",), 5000, ground)).distance_m


def test_a_path_that_is_too_long_is_cut_short():
    view = until(on_map(), "a_move").view("a")
    assert view.as_far_as(Move(("a1",), path=((50, 58), (50, 10)))).path == ((50, 58), (50, 54))


def test_an_immobilized_unit_reaches_nowhere():
    battle = until(on_map(), "a_move")
    battle.do(OverrideUnit(("a1",), immobilized=True))
    view = battle.view("a")
    assert view.reach(Move(("a1",))) == ((), ()) and not view.units["a1"].may_move
