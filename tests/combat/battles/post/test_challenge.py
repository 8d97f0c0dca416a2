"""A challenge with its defaults left alone, played by two members."""

import pytest

from tests.combat.battles.post.players import Player
from tests.combat.challenges.helpers import started, stock_the_library


def seated(cast, **terms):
    stock_the_library()
    battle = started(cast, **terms)
    players = Player(battle, "a"), Player(battle, "b")
    for player in players:
        player.client = cast.clients[player.side]
        player.end()
    return players


def test_each_turn_takes_one_visit_from_each(cast, clock):
    players, visits = seated(cast), ""
    while players[0].view.turn < 4:
        clock.run(hours=8)
        (player,) = (each for each in players if each.battle.awaited_since(each.side))
        visits += player.side
        player.look()
        while player.side in player.view.acting:
            player.end()
            clock.run(seconds=6)
    assert visits == "abababa"


@pytest.mark.parametrize("when_late", ["claim", "computer"])
def test_its_time_limit_needs_no_referee(cast, clock, when_late):
    red, blue = seated(cast, time_limit_hours=12, when_late=when_late)
    clock.run_the_server(hours=13)
    clock.run(minutes=1)
    if when_late == "claim":
        blue.send(post="claim")
        assert red.view.outcome.winner == "b"
    else:
        assert blue.view.phase == "b_fire"


def test_with_no_time_limit_a_battle_left_for_four_weeks_can_be_claimed(cast, clock):
    red, blue = seated(cast)
    clock.run_the_server(days=20)
    assert "days left" not in red.look() + blue.look()
    clock.run_the_server(days=2, hours=12)
    assert "You have 5 days left. After that, the opponent may claim the win." in red.look()
    clock.run_the_server(days=5, hours=11)
    blue.send(post="claim", status=422)
    clock.run_the_server(hours=2)
    assert red.view.phase == "a_move" and "Claim the win" in blue.look()
    red.send(post="claim", status=422)
    blue.send(post="claim")
    assert red.view.outcome.winner == "b"


def test_the_wait_names_the_opponent(cast):
    assert "Waiting for Red (Anna)" in seated(cast)[1].look()


def test_an_absent_side_a_runs_out_once_for_its_fire_and_the_move_that_follows(cast, clock):
    red, blue = seated(cast, time_limit_hours=24)
    red.end()
    for _ in range(2):
        clock.run(minutes=1)
        blue.end()
    clock.run(minutes=1)
    assert (red.view.turn, red.view.phase) == (1, "a_fire")
    clock.run_the_server(hours=25)
    clock.run(minutes=2)
    assert (blue.view.turn, blue.view.phase, blue.battle.late) == (2, "b_fire", "")
    assert sum("time limit has run out" in line for line in blue.log) == 1
