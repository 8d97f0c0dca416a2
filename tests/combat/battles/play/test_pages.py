"""The screen's requests: what they send, and what they refuse."""

import re

import pytest
from django.test import Client

from combat.battles.play.forms import FORMS
from combat.battles.storage import positions, store
from combat.engine.commands import EndPhase, Fire, Inflict, Move, OverrideUnit, SetConditions
from combat.engine.scenarios import READY
from tests.combat.battles.table import Dock, Table, words
from tests.combat.engine.artillery_helpers import squad
from tests.combat.engine.helpers import fight

PANELS = ("more", "sheet", "ranges", "hold_objective", "artillery", "nonsense", *FORMS)


def test_the_shot_is_previewed_with_the_charts_numbers(firing):
    # A heavy turret gun needs 5+ to 1 km and 8+ to 2 km; hull defilade is -2.
    assert "needs 5+" in firing.dock("pick=a1+b1").text
    firing.give(OverrideUnit(("a1",), defilade="hull"))
    shown = firing.preview("pick=b1+a1", range_m="24 cm")
    assert "needs 10+" in shown and "-2 Target hull down" in shown and "wins" in shown


def test_riflemen_are_offered_their_small_arms_at_rest_and_against_a_picked_target(member, referee):
    setup = fight(squad(), squad(), reds=2, blues=2, opening_range_m=200).setup
    table = Table(referee, store.start_battle(member, setup))
    while table.state.phase != "a_fire":
        table.give(EndPhase())
    assert "Small arms of Red 1" in table.press("Red 1: small arms").text
    table.fill("pick=a1+b2")
    assert list(table.state.casualties_due) == ["b2"]
    assert "Red 1: small arms" not in table.dock().text and "Red 2: small arms" in table.dock().text


@pytest.mark.parametrize(("blues", "shown"), [(1, "Resolve"), (2, "Red 2 fires at…")])
def test_a_platoon_with_one_firer_is_asked_for_a_target_only_if_it_has_two(member, referee, blues, shown):
    table = Table(referee, store.start_battle(member, fight(reds=2, blues=blues).setup))
    while table.state.phase != "a_fire":
        table.give(EndPhase())
    table.give(OverrideUnit(("a1",), status="destroyed"))
    assert shown in table.dock("pick=a1+a2").text


def test_only_a_side_with_turrets_is_told_to_turn_them(online, referee):
    table = Table(referee, online)
    for side, advice in (("b", "No unit of Blue has a turret to turn."), ("a", "Red may turn turrets")):
        while table.state.phase != f"{side}_track":
            table.give(EndPhase())
        assert advice in Table(Client(), online, side).dock().text


def test_a_throw_that_hangs_on_a_secret_is_shown_as_a_range(online, referee):
    table, blue = Table(referee, online), Table(Client(), online, "b")
    for command in (
        SetConditions(everyone_sees=True),
        EndPhase(),
        Move(("a1",), path=((28, 42),)),
        EndPhase(),
    ):
        table.give(command)
    table.give(OverrideUnit(("b1",), position=(28, 30), facing=180))
    while table.state.phase != "b_fire":
        table.give(EndPhase())
    shown = blue.dock("pick=b1+a1").text
    assert re.search(r"needs \d+\+ to \d+\+", shown) and "Not known: " in shown and "A shot hits" not in shown


def test_only_what_changed_is_sent(online, referee):
    table, red = Table(referee, online), Table(Client(), online, "a")
    table.give(EndPhase())
    version = red.version
    for reply in (table.give(Move(("a2",), path=((30, 42),))), red.get(version=version)):
        assert re.findall('id="(?:pick|piece)-(.*?)"', reply) == ["a2", "a2"]
        assert "markers" not in reply and reply.count("data-passage") == 1
    assert "data-passage" not in red.get() and "phase-bar" not in red.get()


def test_a_page_that_is_too_far_behind_is_sent_everything(online, referee):
    table = Table(referee, online)
    table.give(EndPhase())
    positions.forget_positions()
    reply = table.get(version=1)
    assert (reply.count("data-unit="), reply.count('class="unit '), reply.count("data-passage")) == (7, 7, 2)


def test_a_stale_order_changes_nothing_and_a_repeat_is_the_same_order(table):
    old, sent = table.version, {"order": '{"kind": "end_phase"}', "change_key": "one tap"}
    assert table.post(sent, version=old).text == table.post(sent, version=old).text
    for version in (old, old + 5, "x", "9" * 50):
        reply = table.give(EndPhase(), 409, version=version)
        assert "nothing was changed" in reply and "Blue to fire" in reply
    assert table.version == old + 1


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"range_m": "far"}, "Range: Enter a distance"),
        ({"range_m": "-5"}, "Range: Enter at least 0 m"),
        ({"range_m": "90km"}, "reaches only 4,000 m"),
        ({"aspect": "belly"}, "aspect"),
        ({"reason": "a\0b"}, "not allowed"),
        ({"more.0.target": "b2"}, "must be an enemy"),
        ({"order": ""}, "not an order"),
        ({"order": "[" * 100_000}, "not an order"),
        ({"order": '{"kind": "dance"}'}, "dance"),
    ],
)
def test_a_bad_order_gets_its_reason(firing, fields, reason):
    before = firing.version
    assert reason in words(firing.post(firing.dock("pick=b1+a1").form | fields, 422).text)
    assert firing.version == before


def test_real_dice_survive_a_closed_tab_and_refuse_an_impossible_roll(firing):
    firing.give(SetConditions(real_dice=("hit",)))
    assert "2D6: needs 5+" in words(firing.give(Fire("b1", "a1")))
    assert "13 is not a result on 2D6" in firing.fill("", 422, roll="13")
    positions.forget_positions()
    assert "shot 1 of" in firing.client.get(firing.url("battle")).text
    assert "rolls 4" in firing.press("4").text


def test_a_sighting_roll_is_explained(referee, member):
    table = Table(referee, store.start_battle(member, READY["crossroads"].setup(real_dice=("sighting",))))
    assert re.search(r"2D6: needs \d+\+ .*ategory \d", table.press("Roll sighting").text)


def test_a_full_move_is_the_charts_allowance_less_the_turn(table):
    # A tracked medium hull makes 30 kph across country: 6 points. A right angle costs 1, and reverse is half.
    def full_move(**fields):
        return re.search(r"Full move: (\d+) m", table.preview("pick=a-1", **fields))[1]

    assert (full_move(), full_move(turn_degrees="90"), full_move(gait="reverse")) == ("300", "250", "150")


def test_moved_platoons_have_their_range_offered_for_confirmation(table):
    table.give(Move(("a-1",), 200))
    assert "1st Troop to Gun Section 900 m?" in table.press("End movement").text
    assert "900 m?" not in table.press("The ranges stand").text


def test_what_cannot_be_done_is_not_offered_but_has_its_reason(table):
    table.give(Move(("a1",), 100))
    dock = table.dock("pick=a1&panel=more")
    assert "Move" not in [each.label for each in dock.buttons]
    assert "Move Red 1 has moved already" in dock.text
    assert "Red 1 has moved already" in table.dock("pick=a1&panel=move").text


@pytest.mark.one_database_is_enough
@pytest.mark.parametrize("on_map", [False, True])
def test_every_panel_draws_for_any_pick_in_every_phase(referee, member, on_map):
    table = Table(referee, store.start_battle(member, READY["combined"].setup(on_map=on_map)))
    setup, seen = table.state.setup, set()
    a, b = setup.forces["a"][0], setup.forces["b"][0]
    picks = [
        "",
        a,
        f"{a}+{b}",
        f"{setup.unit[a].platoon}+{setup.unit[b].platoon}",
        *list(setup.batteries)[:1],
        "nobody",
    ]
    while table.state.phase not in seen:
        seen.add(table.state.phase)
        for place, pick in enumerate(picks):
            for panel in ("", *PANELS[(place + len(seen)) % 8 :: 8]):
                table.dock(f"pick={pick}&panel={panel}")
        table.give(EndPhase())
    for step in (0, 1, 2, table.version + 1, "x"):
        table.dock(f"panel=correct&about={step}")


def test_a_players_dock_offers_no_rulings_or_unseen_enemies(online):
    red = Table(Client(), online, "a")
    assert red.get("pick=b1&panel=sheet") == red.get("pick=b99&panel=sheet")
    assert "rulings" not in red.dock("pick=a1&panel=more").text
    assert "cannot be ordered" in red.dock("pick=a1&panel=override_unit").text
    assert "Only the referee" in red.dock("panel=correct&about=1").text
    assert not [each for each in Table(Client(), online, "spectator").dock().buttons if each.order]


def test_a_note_stays_text(table):
    reply = table.send("note", text="<b>note</b>")
    assert "&lt;b&gt;note" in reply and "<b>note" not in reply


def test_a_long_passage_is_cut_short_until_it_is_asked_for(table, monkeypatch):
    monkeypatch.setattr("combat.battles.play.log._FIRST_CHARACTERS", 10)
    assert "more line" in words(table.give(Inflict("a1", effect="destroyed")))
    whole = table.client.get(f"{table.address}log/?v={table.version}&skip=0&whole").text
    assert "Red 1 is destroyed" in whole and "more line" not in whole


def test_the_address_holds_the_pick(firing):
    assert "Blue 1 fires at Red 1" in Dock(firing.client.get(firing.url("battle") + "?pick=b1+a1").text).text
