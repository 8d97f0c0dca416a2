import pytest
from scipy.stats import binomtest

from combat.balance.tally import Game, Tally, chance


def tally(a, b, drawn=0):
    return Tally([Game(winner, 5) for winner in ["a"] * a + ["b"] * b + [None] * drawn])


@pytest.mark.parametrize(("times", "games"), [(0, 1), (0, 100), (1, 8), (50, 100), (81, 263), (60, 60)])
def test_the_interval_is_wilsons(times, games):
    expected = binomtest(times, games).proportion_ci(0.95, "wilson")
    assert chance(times, games)[1:] == pytest.approx((times / games, *expected))


@pytest.mark.parametrize(
    ("counts", "verdict"),
    [
        ((19, 0), "too_few"),
        ((60, 40), "level"),
        ((20, 30, 50), "level"),
        ((61, 39), "favors"),
        ((13, 7), "leans"),
        ((24, 25, 51), "drawn"),
        ((0, 0, 100), "drawn"),
    ],
)
def test_the_verdict(counts, verdict):
    assert tally(*counts).verdict == verdict


def test_length_and_losses():
    games = Tally([Game("a", turns, (turns, 1)) for turns in (9, 1, 4, 5, 2, 30, 6, 3)])
    assert (games.median_turns, games.usual_turns) == (4.5, (3, 6))
    assert (games.mean_losses("a"), games.mean_losses("b")) == (7.5, 1)
