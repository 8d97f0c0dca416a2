import pytest
from django.contrib.auth.models import AnonymousUser
from django_tasks import task_backends

from combat.battles.opponent import starting, turns
from combat.engine.scenarios import READY
from combat.models.battles import Battle


@pytest.fixture
def alone(db, rf):
    """Starts a visitor's battle, in deployment."""

    def start(side="a", level="recruit", mark="a browser", scenario="crossroads", setup=None):
        request = rf.post("/")
        request.user = AnonymousUser()
        seat = starting.start(request, setup or READY[scenario].setup(on_map=True), side, level, mark=mark)
        Battle.objects.update(seed="a fixed seed", stamp=f"seeded {seat.token}"[:32])
        return Battle.objects.get(pk=seat.battle_id)

    return start


@pytest.fixture
def queued(settings, db):
    """Tasks wait in the database, as they do in use."""
    backend = {**settings.TASKS["default"], "BACKEND": "django_tasks_db.DatabaseBackend"}
    settings.TASKS = {"default": backend}
    assert task_backends["default"].supports_defer


@pytest.fixture
def no_brain(monkeypatch):
    """For tests of who plays, which need no good orders: it only ends its phases."""
    monkeypatch.setattr(turns, "advise", lambda view, level, whim: [])
