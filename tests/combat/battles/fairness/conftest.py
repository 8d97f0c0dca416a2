import pytest

from combat.balance import games
from hulldown.core import jobs
from tests.combat.balance.helpers import stand_in


@pytest.fixture(autouse=True)
def quick_games(settings, monkeypatch):
    settings.FAIRNESS_SECONDS = 600
    monkeypatch.setattr(games, "play", stand_in)


@pytest.fixture
def queue(monkeypatch):
    """Jobs wait here, as their ids, until the test runs them with `queue.run()`."""

    class Queue(list):
        def using(self, queue_name):
            return self

        def enqueue(self, job):
            self.append(job)

        def run(self):
            real.call(self.pop(0))

    real = jobs.run
    monkeypatch.setattr(jobs, "run", waiting := Queue())
    return waiting
