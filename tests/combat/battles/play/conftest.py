import pytest

from combat.battles.storage import store
from combat.models.battles import Battle
from tests.support.open_ground import in_the_open


@pytest.fixture
def phone(new_page, sign_in, member):
    page = new_page(width=390, has_touch=True, is_mobile=True, insecure=True)
    sign_in(page, member)
    return page


@pytest.fixture
def online(member):
    """Windmill Crossroads on its map, with hidden movement, in deployment."""
    battle = store.start_battle(member, in_the_open("crossroads"))
    Battle.objects.update(seed="three browsers")
    battle.refresh_from_db()
    return battle
