"""A side's briefing reaches that side and the referee, and nobody else."""

import pytest
from django.test import Client

from combat.battles.seats import seats_of
from combat.battles.setup.draft import create
from combat.battles.storage import drafts, store
from combat.engine.battle import Battle
from combat.engine.dice import SeededDice
from combat.engine.log import codec
from combat.engine.scenarios import READY
from combat.models.maps import SavedScenario
from tests.combat.battles.setup.drafts import Draft
from tests.support.pages import at, settle

SECRETS = {"side_briefings": {"a": "ALPHA <b>", "b": "BRAVO"}, "referee_briefing": "UMPIRE"}
MAY_READ = {"referee": {"ALPHA", "BRAVO", "UMPIRE"}, "a": {"ALPHA"}, "b": {"BRAVO"}, "spectator": set()}


def secrets_in(text):
    return {word for word in MAY_READ["referee"] if word in text}


@pytest.mark.parametrize("key", ["crossroads", "combined"])
@pytest.mark.parametrize("mode", [{}, {"on_map": True}, {"on_map": True, "hidden": False}])
def test_a_view_holds_no_other_briefing_anywhere(key, mode):
    battle = Battle(READY[key].setup(**mode, **SECRETS), SeededDice("briefed"))
    assert {role: secrets_in(repr(battle.view(role))) for role in MAY_READ} == MAY_READ


def test_each_seat_is_served_its_own(referee, member):
    battle = store.start_battle(member, READY["crossroads"].setup(on_map=True, hidden=False, **SECRETS))
    for role, seat in seats_of(battle).items():
        client = referee if role == "referee" else Client()
        page = client.get(seat.get_absolute_url()).text
        assert secrets_in(page) == MAY_READ[role]
        assert "ALPHA <b>" not in page
        assert secrets_in(client.get(at("maps:replay", seat.token)).text) <= MAY_READ[role]
        if role != "referee":
            assert secrets_in(client.get(f"/api/v1/seats/{seat.token}").text) == MAY_READ[role]


def test_a_shared_scenario_stays_sealed_until_its_reader_takes_a_part(referee, other_member):
    setup = READY["crossroads"].setup(on_map=True, **SECRETS)
    saved = SavedScenario.objects.create(owner=other_member, name="Shared", setup=codec.dump(setup))
    draft = Draft(referee, at("maps:set_up_scenario", saved.pk))
    assert secrets_in(draft.page().text) == set()
    draft.save(plays="b", sealed=False)
    assert secrets_in(draft.page().text) == {"BRAVO"}
    draft.save(**{"briefing-a": "overwritten", "briefing-b": "BRAVO again"})
    draft.save(plays="")
    assert secrets_in(draft.page().text) == MAY_READ["referee"]
    assert draft.setup.side_briefings == {"a": "ALPHA <b>", "b": "BRAVO again"}


def test_briefings_are_typed_on_the_page_and_follow_their_forces(referee):
    draft = Draft(referee)
    draft.save(**{"briefing-a": "Hold\r\nfast", "briefing-referee": "Rain at noon"})
    draft.press("swap_sides")
    assert draft.setup.secret_briefings == {"referee": "Rain at noon", "b": "Hold\r\nfast"}


def test_a_set_up_without_them_is_stored_as_it_always_was(member):
    battle = drafts.create(member, READY["crossroads"].build())
    assert "briefing" not in battle.stored_setup.data


def test_unsealing_and_typing_in_a_browser(page, member, sign_in):
    battle = create(member, READY["crossroads"].setup(on_map=True, **SECRETS))
    sign_in(page, member)
    page.goto(at("battles:setup", battle.pk))
    page.get_by_label("Keep the secret briefings sealed").uncheck()
    page.get_by_label("Secret briefing for Side B").fill("BRAVO, hold on")
    page.get_by_label("Your part").select_option("a")
    settle(page)
    assert secrets_in(page.locator("#briefings").inner_html()) == {"ALPHA"}
    assert drafts.setup_of(battle).side_briefings == {"a": "ALPHA <b>", "b": "BRAVO, hold on"}
