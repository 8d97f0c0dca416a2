"""A standing unit as a challenge's force."""

import pytest

from combat.battles.storage import store
from combat.engine.commands import Inflict
from combat.models.battles import Battle
from combat.rosters import ledger
from tests.combat.challenges.helpers import accepted, battle_of, concede, fielded, lock, unit_for
from tests.combat.rosters.helpers import bought, bring_back, change, play


@pytest.fixture
def roster(cast):
    return unit_for(cast.a, "mastiff", 3)


def test_its_losses_come_home(cast, anna, boris, roster):
    challenge, theirs = accepted(cast), unit_for(cast.b, "m1-abrams", 1)
    address = challenge.get_absolute_url()
    assert boris.post(address, {"unit": roster.pk}).status_code == 422
    for client, unit in ((anna, roster), (boris, theirs)):
        client.post(address, {"unit": unit.pk})
        lock(client, address)
    battle = battle_of(challenge)
    setup = store.position_of(battle).state.setup
    assert (fielded(battle, "a"), setup.a_name) == (["Mastiff"] * 3, "Red")
    assert {each.rating for each in setup.formations} == {7}
    assert not ledger.unit_of(roster).fit
    assert "Anna’s Own" not in boris.get(battle.get_play_url(), follow=True).text
    assert battle.get_play_url() in anna.get(roster.get_absolute_url()).text
    play(battle, Inflict(setup.forces["a"][0], effect="destroyed"))
    concede(battle)
    assert "Bring them back" in anna.get(battle.get_report_url()).text
    assert bring_back(anna, roster, battle).status_code == 200
    assert len(ledger.unit_of(roster).fit) == 2


def test_a_unit_that_outgrows_the_budget_after_it_is_locked_is_unlocked(cast, anna, boris, roster):
    address = accepted(cast).get_absolute_url()
    anna.post(address, {"unit": roster.pk})
    lock(anna, address)
    change(roster, lambda unit: bought(unit, "m1-abrams", 1))
    assert "Anna is picking" in boris.get(lock(boris, address).url).text
    assert not Battle.objects.exists() and len(ledger.unit_of(roster).fit) == 4
    # Three Mastiffs at Cr566,260 and an M-1 at Cr2,327,860.
    assert "changed since you locked it. It is Cr1,026,640 over" in anna.get(address).text
