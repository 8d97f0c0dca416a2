import pytest
from django.db.models.signals import pre_save

from combat.models.battles import Battle


@pytest.fixture
def seeded():
    """A lesson rolls its first dice as it starts, so the seed is set before the battle is stored."""

    def seed(instance, **_):
        instance.seed = "a lesson"

    pre_save.connect(seed, sender=Battle)
    yield
    pre_save.disconnect(seed, sender=Battle)
