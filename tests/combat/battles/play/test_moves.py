"""What a move's preview says of its dangers, and the order that a tap gives."""

import pytest

from combat.battles.play.dangers import dangers_of
from combat.battles.storage import store
from combat.engine.commands import EndPhase, Move
from combat.engine.log import codec
from hulldown.core.changes import KEY_FIELD
from tests.combat.battles.play.driving import play, state_of
from tests.combat.battles.table import Table, words
from tests.combat.engine.helpers import box, on_map, tank, until


def dangers(*features, to=(50, 57), facing=None, **fields):
    view = until(on_map(*features, **{"hidden": True, "open_sheets": True, **fields}), "a_move").view("a")
    return dangers_of(view, Move(("a1",), path=(to,), facing=facing), ["a1"])


def test_an_enemy_in_plain_view_could_hurt_it_and_be_seen():
    found = dangers()
    assert (found.seen_by, found.sees) == ("In view of Blue 1, who could hurt it.", "Could sight Blue 1.")


def test_behind_a_wood_it_is_out_of_sight_both_ways():
    found = dangers(box("woods", 52, 54, 60, 56), to=(54, 58))
    assert (found.seen_by, found.sees, found.threats) == ("No known enemy could see it there.", "", [])


def test_thick_armor_is_safe_until_it_shows_its_rear():
    # A penetration of 40, against 100 in front and 25 behind.
    assert dangers(red=tank(armor=100)).seen_by == "In view of Blue 1, who cannot hurt it."
    turned = dangers(red=tank(armor=100), to=(50, 58), facing=180)
    assert turned.seen_by == "In view of Blue 1, who could hurt it from the rear."
    assert turned.sees == "Could sight Blue 1."


def test_a_closed_sheet_gives_the_same_guess_whatever_is_on_it():
    armed, empty = (dangers(blue=blue, open_sheets=False) for blue in (tank(), tank(rounds=0)))
    assert armed.seen_by == empty.seen_by and "A guess" in armed.seen_by
    assert "cannot hurt" in dangers(blue=tank(rounds=0)).seen_by


def test_an_enemy_that_has_not_been_sighted_is_not_given_away():
    found = dangers(box("woods", 40, 58, 60, 59))
    assert found.seen_by.startswith("No enemy has been sighted") and not found.threats


@pytest.fixture
def red(client, member):
    battle = store.start_battle(member, on_map(box("water", 49, 57, 51, 58)).state.setup)
    while state_of(battle).phase != "a_move":
        play(battle, EndPhase())
    return Table(client, battle, "a")


def test_a_goal_is_routed_once_even_if_it_is_sent_twice(red):
    sent = {"order": codec.dump(Move(("a1",))), "to": "50,55.5", "path": ""}
    address = f"{red.address}order/?v={red.version}"
    assert [red.client.post(address, sent | {KEY_FIELD: "k" * 22}).status_code for _ in range(2)] == [
        200,
        200,
    ]
    moved = state_of(red.battle).units["a1"]
    assert moved.position == (50, 55.5) and len(moved.travel.path) > 2


@pytest.mark.parametrize("typed", ["here", "1,2 3,4", "nan,4", "-3,900"])
def test_a_goal_that_cannot_be_read_is_named(red, typed):
    sent = {"order": codec.dump(Move(("a1",))), "to": typed}
    for page in ("preview/", f"order/?v={red.version}"):
        assert "Go to (x,y in cm): " in words(red.client.post(red.address + page, sent).text)
    assert state_of(red.battle).units["a1"].position == (50, 60)
