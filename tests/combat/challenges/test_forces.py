"""Named forces, and the builder."""

from dataclasses import replace

import pytest

from afvdesign.library import builtin, saving
from afvdesign.models import Vehicle
from combat.models.challenges import Force
from tests.combat.challenges.helpers import add, challenge_from, vehicle
from tests.support.pages import at, hidden_fields
from tests.support.roles import NAMES


@pytest.fixture
def force(anna):
    anna.post(at("forces:index"), {"name": "Hammers <b>", "budget": "3 MCr", "tech_level": 8})
    return Force.objects.get()


def test_the_money_left_follows_each_tap(anna, force):
    address = force.get_absolute_url()
    add(anna, address, m1_abrams=1)
    assert "Cr672,140 left" in anna.get(address).text  # 3,000,000 - 2,327,860
    anna.post(address, {"fill": vehicle("polecat")})
    page = anna.get(address).text
    assert "5 × Polecat" in page and "Cr10,940 left" in page  # 672,140 - 5 × 132,240
    assert anna.post(address, {"fill": vehicle("polecat")}).status_code == 422
    fragment = anna.post(address, {"more": vehicle("polecat")}, headers={"HX-Request": "true"}).text
    assert "Cr121,300 over" in fragment and "<html" not in fragment
    anna.post(address, {"fewer": vehicle("m1-abrams")})
    assert Force.objects.get().lines == [[vehicle("polecat"), 6]]
    assert "Hammers &lt;b&gt;" in anna.get(at("forces:index")).text


def test_the_shelf_has_only_what_fits_and_is_shared(cast, anna, force):
    draft = builtin.built_in_drafts()["boar"]
    secret = saving.create(cast.b, replace(draft, visibility="private"))
    page = anna.get(force.get_absolute_url()).text
    assert "Mastiff" in page and "Oryx" not in page and "Boar" not in page
    assert anna.post(force.get_absolute_url(), {"more": secret.pk}).status_code == 422
    found = anna.get(force.get_absolute_url(), {"q": "polecat"}, headers={"HX-Request": "true"}).text
    assert "Polecat" in found and "Mastiff" not in found


def test_a_vehicle_that_is_made_private_is_not_shown_and_can_be_removed(cast, anna, force):
    shared = saving.create(cast.b, builtin.built_in_drafts()["boar"])
    anna.post(force.get_absolute_url(), {"more": shared.pk})
    Vehicle.objects.filter(pk=shared.pk).update(visibility="private")
    page = anna.get(force.get_absolute_url()).text
    assert "no longer shared" in page and "Boar" not in page
    anna.post(force.get_absolute_url(), {"drop": shared.pk})
    assert Force.objects.get().lines == []


@pytest.mark.parametrize("sent", [{}, {"more": "x"}, {"more": "9" * 30}, {"fill": "999"}, {"version": "old"}])
def test_bad_input_changes_nothing(anna, force, sent):
    assert anna.post(force.get_absolute_url(), sent).status_code == 422
    assert Force.objects.values_list("lines", "name").get() == ([], "Hammers <b>")


def test_a_force_stops_at_sixty_vehicles(anna, force):
    address = force.get_absolute_url()
    terms = {"name": "Horde", "budget": "100,000,000", "tech_level": 8}
    anna.post(address, terms | {"version": hidden_fields(anna.get(address))["version"]})
    anna.post(address, {"fill": vehicle("polecat")})
    assert "at most 60" in anna.post(address, {"more": vehicle("mastiff")}).text
    assert Force.objects.values_list("name", "lines").get() == ("Horde", [[vehicle("polecat"), 60]])


def test_only_its_owner_reaches_a_force(cast, force):
    address = force.get_absolute_url()
    assert cast.admitted(address) == cast.admitted(address, {"more": vehicle("mastiff")}) == {"a"}
    assert cast.admitted(at("forces:delete", force.pk), {}) == {"a"}
    assert cast.admitted(at("forces:index")) == cast.admitted(at("forces:index"), {}) == set(NAMES)
    for page in (at("forces:index"), f"{at('challenges:new')}?force={force.pk}"):
        assert [role for role, reply in cast.replies(page).items() if "Hammers" in reply.text] == ["a"]
    theirs = challenge_from(cast.clients["b"], "club").get_absolute_url()
    assert cast.clients["b"].post(theirs, {"force": force.pk}).status_code == 422
