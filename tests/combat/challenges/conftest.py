import pytest

from tests.combat.challenges.helpers import stock_the_library


@pytest.fixture
def cast(cast):
    stock_the_library()
    return cast


@pytest.fixture
def anna(cast):
    return cast.clients["a"]


@pytest.fixture
def boris(cast):
    return cast.clients["b"]
