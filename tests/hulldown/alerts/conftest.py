import pytest

from hulldown.alerts.models import Contact
from tests.support.alerts import Outbox


@pytest.fixture
def outbox(db, settings, monkeypatch):
    return Outbox(settings, monkeypatch)


@pytest.fixture
def anna(cast):
    Contact.objects.create(member=cast.a, address="anna@example.org")
    return cast.a
