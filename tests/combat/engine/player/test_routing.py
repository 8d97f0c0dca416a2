"""The ground that a unit can reach, and the way there. The tank has 6 points off roads and 10 on them."""

import math
from itertools import product
from random import Random

import pytest
import shapely

from combat.engine.commands import Move, OverrideUnit, Route
from combat.rules.terrain import Feature, snap
from tests.combat.engine.helpers import box, grav, on_map, tank, until

ONE = Move(("a1",))
either_map = pytest.mark.parametrize("grid", [False, True])


def moving(*features, **fields):
    return until(on_map(*features, **{"reds": ((50.5, 60.5),), "blues": ((5.5, 5.5),), **fields}), "a_move")


def shaded(outlines, point):
    return sum(shapely.contains_xy(shapely.Polygon(outline), *point) for outline in outlines) % 2 == 1


def road(*points):
    return Feature(kind="road", points=points)


def end_of(view, order, goal):
    return view.preview_move(view.routed(order, goal).order)[0].path[-1]


@either_map
def test_the_shading_stops_at_water_and_pays_for_turning(grid):
    outlines = moving(box("water", 52, 50, 70, 70), grid=grid).view("a").reach(ONE).every
    assert shaded(outlines, (50.5, 55.2)) and not shaded(outlines, (50.5, 53.9))
    assert shaded(outlines, (51.3, 58.5)) and not shaded(outlines, (52.5, 58.5))
    # An about-turn takes three of its six points.
    assert shaded(outlines, (50.5, 63.1)) and not shaded(outlines, (50.5, 65.5))


@either_map
def test_a_road_beside_it_takes_it_further(grid):
    view = moving(road((51.5, 0), (51.5, 100)), grid=grid).view("a")
    # 1.5 cm to the road is a quarter of the turn at most, and 7 cm along it is seven tenths.
    goal = (51.5, 52.5)
    order, short = view.routed(ONE, goal)
    assert order.path[-1] == goal and not short and not view.why_not(order)
    assert shaded(view.reach(ONE).every, goal) and not shaded(view.reach(ONE).every, (48.5, 52.5))


@either_map
def test_a_turn_at_the_end_comes_out_of_its_reach(grid):
    outlines = moving(grid=grid).view("a").reach(Move(("a1",), facing=180)).every
    # Five points to get there would leave one, and an about-turn takes three.
    assert shaded(outlines, (50.5, 58.2)) and not shaded(outlines, (50.5, 55.5))


def test_two_free_turns_are_found_where_one_would_be_paid_for():
    view = moving().view("a")
    # By way of north-east it is 1.1 + 4.8 cm, where one turn of 80° and 5.6 cm is 6.6 points.
    goal = (56, 59.5)
    assert "would need" in view.why_not(Move(("a1",), path=(goal,)))
    assert end_of(view, ONE, goal) == goal


@either_map
@pytest.mark.parametrize(("sheet", "cm"), [(tank(), 6), (grav(), 24)])
def test_beyond_its_reach_in_the_open_it_goes_straight_for_a_whole_move(grid, sheet, cm):
    view = moving(grid=grid, red=sheet).view("a")
    assert view.routed(ONE, (50.5, 10.5)).short == ("a1",)
    assert end_of(view, ONE, (50.5, 10.5)) == pytest.approx((50.5, 60.5 - cm), abs=0.03)


def test_in_reverse_it_has_half_its_speed_and_need_not_turn():
    view = moving().view("a")
    assert end_of(view, Move(("a1",), gait="reverse"), (50.5, 90)) == pytest.approx((50.5, 63.5), abs=0.03)


@either_map
def test_a_platoon_finds_a_distant_bridge_and_files_over_it(grid):
    reds = ((47.5, 60.5), (50.5, 60.5), (53.5, 60.5))
    battle = moving(box("water", 0, 55, 100, 57), road((62.5, 52), (62.5, 60)), reds=reds, grid=grid)
    # The furthest has 15.5 + 2 + 16.5 cm to go: six moves, with little to spare for a poor route.
    for turn in range(1, 7):
        order, short = until(battle, "a_move", turn).view("a").routed(Move(("a-1",)), (50.5, 48.5))
        battle.do(order, "a")
    assert not short
    places = shapely.MultiPoint([battle.state.units[f"a{n}"].position for n in (1, 2, 3)])
    assert places.centroid.distance(shapely.Point(50.5, 48.5)) < 0.8 and places.bounds[3] < 55


@either_map
def test_with_no_way_across_it_goes_to_the_bank(grid):
    view = moving(box("water", 0, 55, 100, 57), grid=grid).view("a")
    assert math.dist(end_of(view, ONE, (50.5, 20.5)), (50.5, 57)) < 0.8


def test_an_unseen_enemy_changes_neither_the_shading_nor_the_route():
    wood = box("woods", 45, 56, 55, 58)
    near, far = (
        moving(wood, blues=(blue,), hidden=True, rolls={"sight": 2}).view("a")
        for blue in ((50.5, 55.5), (50.5, 5.5))
    )
    assert "b1" not in near.units
    assert near.reach(ONE) == far.reach(ONE) and near.routed(ONE, (50.5, 55.5)) == far.routed(
        ONE, (50.5, 55.5)
    )


def test_a_route_for_a_unit_that_is_not_moving_is_refused():
    view = moving().view("a")
    assert "Each route" in view.why_not(Move(("a1",), routes=(Route("b1", ((5, 6),)),)))


@either_map
@pytest.mark.parametrize("seed", range(3))
def test_on_any_ground_the_shading_is_true_and_no_path_with_one_corner_does_better(grid, seed):
    rng = Random(seed)
    features = [road((rng.uniform(40, 60), 40), (rng.uniform(48, 53), 59), (rng.uniform(40, 60), 80))]
    for kind in ("water", "water", "mountain", "mountain"):
        x, y = rng.uniform(44, 54), rng.choice((rng.uniform(53, 57), rng.uniform(62, 64)))
        features.append(box(kind, x, y, x + rng.uniform(0.3, 4), y + rng.uniform(0.3, 2)))
    view = moving(*features, grid=grid).view("a")
    outlines, reached = view.reach(ONE).every, 0
    for _ in range(14):
        spot = (round(rng.uniform(44, 57), 2), round(rng.uniform(52, 65), 2))
        goal = snap(spot) if grid else spot
        order, short = view.routed(ONE, goal)
        assert not view.why_not(order) and not (short and shaded(outlines, goal))
        corners = ((50.5 + east, 60.5 + south) for east, south in product((-3, -1, 0, 1, 3), (-4, -2, -1, 1)))
        plans = [view.preview_move(Move(("a1",), path=(corner, goal)))[0] for corner in corners]
        best = min((plan.used for plan in plans if not plan.problem), default=9)
        if view.why_not(Move(("a1",), path=(goal,))):
            assert best > (0.95 if short else view.preview_move(order)[0].used - 0.05), goal
        else:
            assert order.path == (goal,)
        reached += not short
    assert 2 < reached < 14


@pytest.mark.parametrize(("stuck", "mover"), [("a1", "a2"), ("a2", "a1")])
def test_a_platoon_is_routed_without_its_immobilized(stuck, mover):
    battle = moving(reds=((50.5, 60.5), (54.5, 60.5)))
    battle.do(OverrideUnit((stuck,), immobilized=True))
    view = battle.view("a")
    order, short = view.routed(Move((view.units[stuck].platoon,)), (52.5, 57.5))
    assert [(plan.unit, plan.path[-1]) for plan in view.preview_move(order)] == [(mover, (52.5, 57.5))]
    assert not short
