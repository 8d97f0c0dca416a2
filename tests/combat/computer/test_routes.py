import numpy as np
import pytest

from combat.computer.maneuver.board import GOINGS, OPEN, Board
from combat.computer.maneuver.routes import OVERREACH, Network
from combat.rules.terrain import Terrain, generate_map


@pytest.mark.parametrize("kph", [15, 50])
def test_the_best_hop_is_the_best_of_the_spots_that_a_search_reaches(kph):
    board = Board(Terrain(generate_map(1, landscape="farmland")), ())
    network = Network(board, tuple(0 if going == "water" else kph for going in GOINGS))
    values = np.random.default_rng(kph).random(len(board.spots))
    limits = network.hop_turns * np.where(board.shelter == OPEN, OVERREACH, 1)
    expected = [values[network.search(spot, 99)[0] <= limits].max() for spot in range(len(values))]
    assert network.best_hop(values).tolist() == expected
