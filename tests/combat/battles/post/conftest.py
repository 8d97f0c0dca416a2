import pytest

from tests.support.by_post import Clock


@pytest.fixture
def clock(db, monkeypatch):
    return Clock(monkeypatch)
