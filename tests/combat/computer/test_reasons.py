"""The sentences that go with deploying and moving, checked against where the orders lead."""

import re
from math import dist

from combat.balance.playout import computer, playout
from combat.computer.advice import roughly
from combat.computer.player import advise
from combat.engine.commands import Deploy, Move
from combat.engine.model.setup import Objective
from combat.engine.scenarios.ready import READY
from combat.rules.terrain import Feature
from tests.combat.engine.helpers import on_map


def test_a_place_is_told_by_its_distance_and_direction():
    # The bank is 8 cm north of the farm, which is 400 m.
    bank = Feature(kind="hull_down", points=((50, 14),), facing=180)
    fields = {"situation": "set_piece", "turn_limit": 10, "objectives": (Objective("the farm", (50, 22)),)}
    battle = on_map(bank, reds=[(50, 90)], blues=[(20, 10)], hidden=True, **fields)
    [why] = [each.why for each in advise(battle.view("b"), "veteran") if isinstance(each.order, Deploy)]
    assert why == "Blue 1 sets up in the hull-down position, 400 m north of the farm."


def test_a_move_is_told_as_far_as_it_really_goes_and_is_on_its_way_only_if_it_gets_nearer():
    setup = READY["crossroads"].setup(on_map=True)
    goal, moves = setup.objectives[0].position, []

    def player(view):
        advice = advise(view, "veteran")
        for order, why in advice:
            if isinstance(order, Move) and order.path:
                moves.append((view.units[order.units[0]].state.position, order.path[-1], why))
        return [each.order for each in advice]

    playout(setup, "0", {"a": computer("recruit"), "b": player})
    assert moves
    for start, end, why in moves:
        assert abs(int(re.search(r"moves (\d+) m", why)[1]) - max(50 * dist(start, end), 50)) <= 25
        assert "on its way" not in why or dist(end, goal) < dist(start, goal)


def test_a_long_range_is_rounded_and_says_so():
    assert [roughly(metres) for metres in (799, 1253, 1500)] == ["799 m", "about 1.3 km", "1.5 km"]
