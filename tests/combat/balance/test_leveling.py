"""The search, with a stand-in for the games whose true chances are known."""

import pytest
from msgspec.structs import replace

from combat.balance import leveling
from combat.balance.ladders import ladders
from combat.balance.tally import Game
from combat.engine.model.basics import Refused
from combat.engine.model.setup import Objective
from combat.engine.queries.setup_checks import problems
from combat.engine.scenarios import READY
from tests.combat.balance.helpers import ABRAMS, battle, stand_in, tank, true_chance

EIGHT_TO_FIVE = battle([(tank(), 4), (tank(), 4)], [(tank(), 5)])


def words_of(setup, weaker, **options):
    return {way.words: [rung.words for rung in way.rungs] for way in ladders(setup, weaker, **options)}


def test_each_ladder_starts_with_its_smallest_change():
    setup = replace(EIGHT_TO_FIVE, situation="set_piece", turn_limit=6, objectives=(Objective("the hill"),))
    found = words_of(setup, "b")
    assert found["adding vehicles to Blue"][:2] == ["Add 1 × Tank 30 to Blue", "Add 2 × Tank 30 to Blue"]
    assert found["taking vehicles from Red"] == [f"Take {n} × Tank 30 from Red" for n in range(1, 8)]
    assert found["changing the efficiency ratings"][2:4] == [
        "Raise the efficiency ratings of Blue by 3",
        "Raise the efficiency ratings of Blue by 3, and lower those of Red by 1",
    ]
    assert found["changing the turn limit"] == [f"Shorten the battle from 6 to {n} turns" for n in (5, 4, 3)]
    assert words_of(setup, "a")["changing the turn limit"][0] == "Lengthen the battle from 6 to 8 turns"


@pytest.mark.parametrize("key", ["crossroads", "river", "combined"])
@pytest.mark.parametrize("weaker", "ab")
def test_every_change_leaves_a_battle_that_can_start(key, weaker):
    setup = READY[key].setup(on_map=True)
    changed = [rung.setup for way in ladders(setup, weaker) for rung in way.rungs]
    assert len(changed) > 6
    assert all(each != setup and problems(each) == [] for each in changed)
    assert all(each.artillery == setup.artillery for each in changed)


def test_what_it_proposes_is_truly_near_level_and_small():
    found = [
        leveling.smallest_change(way, "b", str(seed), stand_in)
        for seed in range(30)
        for way in ladders(EIGHT_TO_FIVE, "b")
    ]
    chances = [true_chance(each.change.setup) for each in found if each]
    assert len(chances) >= 0.85 * len(found)
    assert sum(0.35 <= chance <= 0.65 for chance in chances) >= 0.9 * len(chances)
    assert sum(chance < 0.45 for chance in chances) <= 0.15 * len(chances)


def test_a_proposal_shows_only_games_that_had_no_part_in_choosing_it():
    played = []

    def play(setup, seed, number):
        played.append((setup, seed, number, game := stand_in(setup, seed, number)))
        return game

    found = leveling.smallest_change(ladders(EIGHT_TO_FIVE, "b")[0], "b", "seed", play)
    assert len({(seed, number) for _, seed, number, _ in played}) == len(played)
    its = [game for setup, *_, game in played if setup is found.change.setup]
    assert (len(its), its[16:]) == (76, list(found.tally.games))


@pytest.mark.parametrize("winner", ["a", None])
def test_it_gives_up_quickly_when_nothing_helps(winner):
    played = []
    for way in ladders(EIGHT_TO_FIVE, "b"):
        assert (
            leveling.smallest_change(way, "b", "seed", lambda *_: played.append(1) or Game(winner, 5)) is None
        )
    # Eight games each on rungs 1, 2, 4, 8 and 12; 1, 2, 4 and 7; and 1, 2, 4 and 6.
    assert len(played) == 8 * 13


@pytest.mark.parametrize("tech_level", [6, 9, 15])
def test_an_opponent_is_adjusted_by_games_whatever_the_estimate_said(tech_level):
    found = leveling.even_opponent(battle([(ABRAMS, 6)], []), "b", tech_level, "seed", stand_in)
    assert (found.is_level, len(found.tally.games), problems(found.change.setup)) == (True, 60, [])
    assert 0.35 <= true_chance(found.change.setup) <= 0.65


def test_ratings_make_up_for_half_a_vehicle():
    def play(setup, seed, number):
        rating = next(each.rating for each in setup.formations if each.side == "b")
        lead = 4 * len(setup.forces["b"]) + rating - 7 - 10
        return Game("b" if lead > 0 or (lead == 0 and number % 2) else "a", 5)

    found = leveling.even_opponent(battle([(tank(), 2)], []), "b", 6, "seed", play)
    assert found.is_level
    assert found.change.words.endswith(("at efficiency 9", "at efficiency 5"))


def test_an_opponent_that_is_not_level_is_not_called_so():
    found = leveling.even_opponent(battle([(tank(), 2)], []), "b", 6, "seed", lambda *_: Game("a", 5))
    assert (found.is_level, found.tally.wins["a"]) == (False, 60)


def test_a_tl_that_can_do_no_harm_is_refused_before_any_game():
    with pytest.raises(Refused, match="no TL6 vehicle that can harm Red"):
        leveling.even_opponent(battle([(tank(300), 2)], []), "b", 6, "seed", None)
