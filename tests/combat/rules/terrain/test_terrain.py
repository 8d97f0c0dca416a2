import math
import random

import pytest
import shapely

from afvdesign.rules.charts.options import RulesOptions
from combat.rules import terrain as t
from combat.rules.fire.gunnery import aspect_shown
from combat.rules.terrain import BattleMap, Cloud, Eye, Feature, Kind, Terrain


def box(kind, west, north, east, south, **more):
    return Feature(kind=kind, points=((west, north), (east, north), (east, south), (west, south)), **more)


def table(*features, **more):
    return Terrain(BattleMap(width=100, height=100, features=features, **more))


WOOD = box("woods", 40, 40, 60, 60, name="Crow Wood")


@pytest.mark.parametrize(
    ("a", "b", "words"),
    [
        ((10, 50), (90, 50), "blocked by Crow Wood"),
        ((10, 39), (90, 39), "clear"),
        ((10, 50), (39, 50), "clear"),
        ((10, 50), (42, 50), "clear"),
        ((10, 50), (42.1, 50), "blocked by Crow Wood"),
        ((50, 50), (52, 50), "clear"),
        ((50, 50), (53, 50), "blocked by Crow Wood"),
        ((50, 50), (50, 50), "clear"),
        (Eye(10, 50, 14), Eye(90, 50, 14), "clear"),
        (Eye(10, 50, 12), Eye(90, 50, 12), "blocked by Crow Wood"),
        # From 2 m to 37 m over 80 cm: 15.1 m up at the near edge, 30 cm along. To 36 m: 14.75 m.
        ((10, 50), Eye(90, 50, 35), "clear"),
        ((10, 50), Eye(90, 50, 34), "blocked by Crow Wood"),
    ],
)
def test_woods(a, b, words):
    assert t.line_of_sight(table(WOOD), a, b).describe() == words
    assert t.line_of_sight(table(WOOD), b, a).describe() == words


def test_a_hill_sees_over_a_wood_but_not_into_the_ground_behind_it():
    terrain = table(box("hill", 0, 40, 20, 60, height_m=40), WOOD)
    assert t.line_of_sight(terrain, (10, 50), (25, 50)).clear
    assert not t.line_of_sight(terrain, (10, 50), (65, 50)).clear
    assert t.line_of_sight(terrain, (10, 50), (90, 50)).clear
    assert t.line_of_sight(terrain, (10, 30), (10, 70)).describe() == "blocked by the hill at 10, 50"


def test_a_wood_on_a_hill_stands_on_top_of_it():
    terrain = table(box("hill", 0, 0, 100, 100, height_m=40), WOOD)
    assert t.line_of_sight(terrain, (10, 50), (90, 50)).blocker == WOOD


def test_clouds_are_named_and_do_not_block():
    clouds = [Cloud(50, 11), Cloud(70, 11.1, "prismatic"), Cloud(92, 10, "prismatic")]
    sight = t.line_of_sight(table(), (10, 10), (90, 10), clouds)
    assert (sight.clear, sight.clouds, sight.describe()) == (True, (clouds[0],), "obscured by smoke")


def blocked_by_shapely(terrain, a, b):
    """The same model, one line and one feature at a time."""
    low, high = (2 + eye.above_m + terrain.ground(eye[:2]).height_m for eye in (a, b))
    if low > high:
        a, b, low, high = b, a, high, low
    line = shapely.LineString([a[:2], b[:2]])
    for feature, shape in zip(terrain.features, terrain.shapes, strict=True):
        if not feature.height or not shape.intersects(line):
            continue
        top = feature.height
        if feature.kind == "woods":
            top += terrain.ground(shape.point_on_surface().coords[0]).height_m
        if top <= low:
            continue
        share = 1 if top >= high else (top - low) / (high - low)
        depth = shape.intersection(
            shapely.LineString([a[:2], line.interpolate(share, normalized=True)])
        ).length
        within = shape.intersects(shapely.MultiPoint([a[:2], b[:2]]))
        if depth > (0 if not within else 2 if feature.kind == "woods" else math.inf) + 1e-6:
            return True
    return False


@pytest.mark.parametrize(("landscape", "features"), [("highlands", 30), ("forest", 60), ("farmland", 200)])
def test_sight_agrees_with_shapely(landscape, features):
    dice = random.Random(features)
    terrain = Terrain(t.generate_map(1, landscape=landscape, features=features))
    eyes = [Eye(dice.uniform(0, 120), dice.uniform(0, 90), dice.choice([0, 0, 25])) for _ in range(30)]
    clear = t.sight_table(terrain, eyes[:15], eyes[15:]).clear
    assert clear == [[not blocked_by_shapely(terrain, a, b) for b in eyes[15:]] for a in eyes[:15]]
    assert {True, False} == {seen for row in clear for seen in row}


def test_a_line_that_is_asked_again_has_the_answer_for_its_own_heights():
    dice = random.Random(0)
    terrain = Terrain(t.generate_map(1, landscape="forest", features=30))
    places = [(dice.uniform(0, 120), dice.uniform(0, 90)) for _ in range(5)]
    for _ in range(60):
        eyes = [Eye(*place, dice.choice([0, 25])) for place in dice.sample(places, 4)]
        clear = t.sight_table(terrain, eyes[:2], eyes[2:]).clear
        assert clear == [[not blocked_by_shapely(terrain, a, b) for b in eyes[2:]] for a in eyes[:2]]


@pytest.mark.parametrize("seed", range(5))
def test_sight_is_symmetric_even_along_edges_and_through_corners(seed):
    dice = random.Random(seed)
    corners = [(dice.randrange(18), dice.randrange(18)) for _ in range(10)]
    terrain = table(*(box(dice.choice(["woods", "hill"]), x, y, x + 3, y + 2) for x, y in corners))
    eyes = [Eye(dice.randrange(21), dice.randrange(21), dice.choice([0, 13, 25])) for _ in range(60)]
    sights = t.sight_table(terrain, eyes, eyes, [Cloud(5, 5), Cloud(12, 9)])
    assert all(sights.sight(a, b) == sights.sight(b, a) for a in range(60) for b in range(a))
    assert all(
        sights.sight(0, b).blocker == t.line_of_sight(terrain, eyes[b], eyes[0]).blocker for b in range(60)
    )


@pytest.mark.parametrize(("sectors", "limits"), [(False, (18.4, 36.9, 153.4)), (True, (22.5, 67.5, 157.5))])
def test_aspect_on_both_sides_of_every_boundary_however_the_table_is_turned(sectors, limits):
    dice = random.Random(1)
    options = RulesOptions(aspects="sectors" if sectors else "hull_shape")
    names = ("front", "oblique", "side", "rear")
    cases = [(0, "front"), (180, "rear"), *zip(limits, ("oblique", "oblique", "side"), strict=True)]
    for index, limit in enumerate(limits):
        cases += [(limit - 0.01, names[index]), (limit + 0.01, names[index + 1])]
    for turned in [0, 45, 90, 180, 359.99, *(dice.uniform(0, 360) for _ in range(40))]:
        target = (dice.uniform(0, 800), dice.uniform(0, 800))
        for angle, expected in cases:
            for hand in (1, -1):
                direction = math.radians(turned + hand * angle)
                firer = (target[0] + 30 * math.sin(direction), target[1] - 30 * math.cos(direction))
                assert aspect_shown(t.off_bow(target, turned, firer), options) == expected


def test_bearings_and_arcs():
    assert [t.bearing((5, 5), to) for to in ((5, 0), (9, 5), (5, 9), (0, 0))] == [0, 90, 180, 315]
    assert t.in_arc((5, 5), 0, (0, 0))
    assert not t.in_arc((5, 5), 0, (0, 0.1))


def test_a_path_is_cut_into_turns_and_stretches():
    road = Feature(kind="road", points=((50, 0), (50, 100)))
    first, second = table(WOOD, road, box("water", 0, 70, 100, 75)).legs([(30, 50), (70, 50), (70, 80)], 0)
    assert (first.turn, first.facing, second.turn, second.facing) == (90, 90, 90, 180)
    assert [(s.going, s.cm) for s in first.stretches] == [
        ("cross_country", 10), ("rough", 9.5), ("road", 1), ("rough", 9.5), ("cross_country", 10),
    ]  # fmt: skip
    assert [s.going for s in second.stretches] == ["cross_country", "water", "cross_country"]


def test_reversing_keeps_the_bow_the_other_way():
    (leg,) = table().legs([(5, 5), (5, 5), (5, 9)], 0, reverse=True)
    assert (leg.turn, leg.facing, leg.cm) == (0, 0, 4)


def test_diagonals_cost_one_and_a_half_on_the_grid():
    assert t.range_m((0.5, 0.5), (1.5, 1.5), grid=True) == 75
    assert t.range_m((0.5, 0.5), (5.2, 2.9), grid=True) == 300
    legs = table(WOOD, grid=True).legs([(36.5, 46.5), (42.2, 48.9)], 90)
    assert [[(s.going, s.cm) for s in leg.stretches] for leg in legs] == [
        [("cross_country", 3)],
        [("cross_country", 1), ("rough", 3)],
    ]


def test_distance_moved_in_view():
    # From 50, 20 the wood's near corners hide x = 20 to 80 of the line y = 80.
    assert t.moved_in_view(table(WOOD), (50, 20), [(10, 80), (50, 80)]) == 500
    assert t.moved_in_view(table(WOOD), (50, 20), [(10, 80)]) == 0


def test_cover_and_hull_down_positions():
    bank = Feature(kind="hull_down", points=((20, 50),), facing=0)
    terrain = table(WOOD, bank)
    assert terrain.ground((50, 50)).cover == WOOD
    assert terrain.ground((5, 5)).cover is None
    assert terrain.ground((20, 50)).shields_from((20, 50), (30, 45))
    assert not terrain.ground((20, 50)).shields_from((20, 50), (30, 55))
    assert terrain.cover_near((35, 50), 20)[0] == (40.5, 50)
    assert not terrain.cover_near((35, 50), 5)
    assert terrain.cover_near((35, 50), 20, towards=270)[0] == (20.5, 50)


@pytest.mark.parametrize("landscape", t.LANDSCAPES)
@pytest.mark.parametrize("size", [(10, 10), (120, 90), (800, 10), (10, 800)])
def test_generated_maps_repeat_and_survive_their_file(landscape, size):
    made = t.generate_map(7, *size, landscape)
    assert made == t.generate_map(7, *size, landscape) == t.read_map(made.to_json())
    assert made.features != t.generate_map(8, *size, landscape).features


@pytest.mark.parametrize("key", t.READY_MAPS)
def test_each_side_has_room_to_set_up(key):
    terrain = t.terrain_of(t.ready_map(key).to_json())
    for side, forward in (("A", 0), ("B", 180)):
        places = t.starting_places(terrain, side, 30)
        assert len(set(places)) == 30
        assert all(t.in_zone(terrain, side, place) for place in places)
        assert {ground.going for ground in terrain.grounds(places)}.isdisjoint({"water", "mountain"})
        assert t.forward_bearing(terrain, side) == forward
    assert t.home_edge(terrain, "B", (9, 30)) == (9, 0)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ({"width": 801}, "Width: it must be at most 800"),
        ({"format": "hulldown-map/2"}, "hulldown-map/1"),
        (
            {"features": [{"kind": Kind.WOODS, "points": [[0, 0], [5, 5], [5, 0], [0, 5]]}]},
            "Feature 1: its outline",
        ),
        ({"features": [{"kind": "road", "points": [[0, 0], [500, 5]]}]}, "runs off the 120 by 90 cm table"),
        ({"features": [{"kind": "road", "points": [[0, 0], [math.nan, 5]]}]}, "Feature 1 point 2"),
        ({"name": "a\0b"}, "control characters"),
        ({"name": "\ud800"}, "Name"),
        ("{", "JSON"),
    ],
)
def test_bad_maps_are_refused_with_the_reason(data, words):
    with pytest.raises(t.MapRefused, match=words):
        t.read_map(data)
