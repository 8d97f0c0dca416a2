"""Real games, of very small battles."""

import io
import json

import pytest
from django.core.management import CommandError, call_command

from combat.balance import games
from combat.balance.ground import on_bare_ground
from combat.balance.playout import playout, steps
from combat.engine.model.state import Outcome
from combat.engine.scenarios.writing import write_scenario
from combat.rules.terrain import BattleMap, in_zone
from tests.combat.balance.helpers import battle, tank

# With nowhere to hide, these are fought out whatever the computer's taste for cover.
BARE = {"map": BattleMap(width=20, height=20).to_json(), "everyone_sees": True, "situation": "a_surprised"}
DUEL = battle([(tank(), 3)], [(tank(), 2)], turn_limit=3, **BARE)


def balance(*arguments):
    call_command("balance", *map(str, arguments), stdout=(printed := io.StringIO()))
    return json.loads(printed.getvalue())


def test_a_game_records_how_its_playout_ended():
    game, end = games.play(DUEL, "seed", 5), playout(DUEL, "seed/5")
    dead = [unit for unit, own in end.units.items() if not own.still_to_fight and own.on_table]
    assert dead
    assert (game.winner, game.turns) == (end.outcome.winner, end.turn)
    assert game.losses == tuple(sum(unit[0] == side for unit in dead) for side in "ab")
    assert [side for side, *_ in game.wrecks] == [unit[0] for unit in dead]


def test_a_table_battle_has_new_ground_each_game_and_its_wrecks_lie_the_same_way_round(monkeypatch):
    grounds = []

    def lost_at_the_start(setup, seed):
        grounds.append(setup.terrain.map.features[:-2])
        state = next(steps(setup, seed))
        state.change("a1", status="destroyed")
        state.outcome = Outcome("b", "side_gone", "")
        yield state

    monkeypatch.setattr(games, "steps", lost_at_the_start)
    table = battle([(tank(), 1)], [(tank(), 1)])
    wrecks = [games.play(table, "seed", number).wrecks[0] for number in range(4)]
    assert len(set(grounds)) == 4
    assert all(in_zone(on_bare_ground(table).terrain, side, (x, y)) for side, x, y in wrecks)


def test_the_same_seed_gives_the_same_games_on_any_number_of_cores():
    alone = games.play_many(DUEL, "7", 8, cores=1)
    assert games.play_many(DUEL, "7", 8, cores=2) == alone
    assert games.play_many(DUEL, "8", 8, cores=1) != alone


def test_the_command_plays_a_scenario_file(tmp_path):
    helpless = battle([(tank(200), 2)], [(tank(5), 1)], **BARE)
    (path := tmp_path / "helpless.json").write_bytes(write_scenario(helpless))
    printed = balance(path, "--battles", 4, "--seed", 3, "--cores", 1)
    assert (printed["battles"], printed["wins"]) == (4, {"a": 4, "b": 0, "draw": 0})
    assert printed["intervals"]["a"] == [0.51, 1]
    assert 1 <= printed["median_turns"] < 30


def test_the_command_plays_a_ready_scenario():
    assert sum(balance("crossroads", "--battles", 1)["wins"].values()) == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["rivre"], "The ready scenarios are .*river"),
        (["river", "--battles", 0], "--battles must be from 1"),
        (["river", "--cores", 0], "--cores must be at least 1"),
        ([__file__], "JSON"),
    ],
)
def test_the_command_says_what_is_wrong(arguments, message):
    with pytest.raises(CommandError, match=message):
        balance(*arguments)
