"""Advise me."""

import re
from collections import defaultdict

import pytest
from django.http import QueryDict
from django.test import Client
from playwright.sync_api import expect

from combat.battles.play import counsel
from combat.battles.play.forms import read_order
from combat.battles.seats import seats_of
from combat.battles.storage import store
from combat.computer import player
from combat.computer.advice import Advice
from combat.engine.commands import DeclareFire, EndPhase, Fire, Move
from combat.engine.model.forces import Forces
from combat.engine.model.setup import Objective
from combat.models.battles import Battle
from tests.combat.battles.map_helpers import photograph
from tests.combat.battles.play.driving import fits_the_phone, play, press, sit, state_of, touch
from tests.combat.battles.table import Dock, words
from tests.combat.engine import helpers


@pytest.fixture(autouse=True)
def spent(monkeypatch):
    """The processor time that advice has had, in a minute that never ends."""
    seconds = defaultdict(float)
    monkeypatch.setattr(counsel, "_spent_in", lambda minute: seconds)
    return seconds


@pytest.fixture
def asked(monkeypatch):
    """The views that the computer has been given."""
    views, advise = [], player.advise
    monkeypatch.setattr(
        player, "advise", lambda view, *rest, **more: views.append(view) or advise(view, *rest, **more)
    )
    return views


def ask(battle, role, query="panel=advice", **post):
    battle.refresh_from_db()
    address, query = seats_of(battle)[role].get_absolute_url(), f"?v={battle.version_for(role)}&{query}"
    return Client().post(f"{address}order/{query}", post) if post else Client().get(f"{address}panel/{query}")


def dock(battle, role, query="panel=advice", **post):
    return Dock(ask(battle, role, query, **post).text)


def agreed(battle):
    Battle.objects.update(agreed_to_advice="ab")
    return battle


def meeting(member, phase, platoons=1, **fields):
    """In this phase, with platoons of three that are 1,500 m from Blue."""
    forces = Forces()
    for row in range(platoons):
        platoon = forces.formation("a", f"Troop {row + 1}")
        for place in range(3):
            forces.unit(
                platoon, helpers.tank(), f"Red {3 * row + place + 1}", position=(40 + 4 * place, 82 + 3 * row)
            )
    forces.unit(forces.formation("b", "Blues"), helpers.tank(armor=12), "Blue 1", position=(44, 52))
    setup = forces.setup(
        "Test",
        "Red",
        "Blue",
        map=helpers.table(),
        turn_limit=4,
        objectives=(Objective("the ford", (44, 60)),),
        **fields,
    )
    battle = store.start_battle(member, setup)
    while state_of(battle).phase != phase:
        play(battle, EndPhase())
    return agreed(battle)


def test_against_a_person_both_must_agree_and_either_may_withdraw(online, asked):
    assert "Advise me" not in dock(online, "a", "").text
    assert ask(online, "a", advice="follow").status_code == 422
    ask(online, "a", advice="agree")
    ask(online, "a", advice="agree")
    assert "Waiting for Blue to agree" in dock(online, "a").text
    assert "Red asks that you may both use Advise me" in dock(online, "b", "").text
    assert ask(online, "spectator", advice="agree").status_code == 422
    assert not asked

    ask(online, "b", advice="agree")
    assert all("Do it" in dock(online, side).text for side in "ab")
    assert [view.role for view in asked] == ["a", "b"]
    assert set(asked[0].units) == {"a1", "a2", "a3", "a4"}
    assert "for the two players" in dock(online, "spectator").text

    ask(online, "b", advice="withdraw")
    assert "you must both agree" in dock(online, "a").text
    log = words(Client().get(seats_of(online)["spectator"].get_absolute_url()).text)
    assert log.count("Red: May we both use Advise me?") == 1
    assert "Blue: I agree" in log
    assert "Blue: I withdraw" in log


def test_against_the_computer_it_needs_no_agreement(online):
    Battle.objects.update(computer_b="recruit")
    assert dock(online, "a", "").button("Advise me").go == "panel=advice"
    assert dock(online, "a", "panel=advice&pick=a3").text.split("Do it")[0].count("Red 3") == 1


def test_a_plan_is_thought_out_once_and_followed_to_the_end_of_the_phase(online, asked):
    shown = dock(agreed(online), "a")
    first = shown.button("Do it").order
    shown = dock(online, "a", order=first)
    assert first not in [each.order for each in shown.buttons]
    assert "Give all 3 orders" in shown.text
    ask(online, "a", advice="follow")
    assert (state_of(online).done, dock(online, "a").button("Ready").order) == ((), '{"kind":"end_phase"}')
    assert len(asked) == 1


@pytest.mark.parametrize(
    ("phase", "order"),
    [
        ("a_move", Move(("a1",), path=((40.123, 80.456), (41, 79)), facing=17, turret=45)),
        ("a_fire", DeclareFire((Fire("a1", "b1", weapon="main"), Fire("a3", "b1", weapon="main")))),
    ],
)
def test_a_form_that_is_left_as_it_was_filled_in_gives_the_advised_order(member, monkeypatch, phase, order):
    monkeypatch.setattr(player, "advise", lambda *given, only: [Advice(order, "For <good> reasons.")])
    shown, sent = (
        dock(meeting(member, phase, everyone_sees=True), "a", "panel=advice&about=0"),
        QueryDict(mutable=True),
    )
    for name, values in shown.form.items():
        sent.setlist(name, values)
    assert read_order(sent) == order
    assert "For <good> reasons." in shown.text


def test_a_large_force_is_advised_a_platoon_at_a_time(member, monkeypatch):
    monkeypatch.setattr(counsel, "MOST_UNITS", 5)
    battle = meeting(member, "deployment", platoons=2, hidden=True)
    text = dock(battle, "a", "panel=advice&pick=a5").text
    assert "This is for Troop 2" in text
    assert set(re.findall(r"Red (\d)", text)) == {"4", "5", "6"}
    ask(battle, "a", "panel=advice&pick=a5", advice="follow")
    assert "This is for Troop 1" in dock(battle, "a").text


@pytest.mark.parametrize(("whose", "seconds"), [(0, counsel.SECONDS_A_BATTLE), (1, counsel.SECONDS_IN_ALL)])
def test_the_time_that_it_takes_is_rationed(online, spent, asked, whose, seconds):
    spent[online.pk + whose] = seconds
    assert "Ask again in a minute" in dock(agreed(online), "a").text
    assert not asked


def test_two_players_agree_and_one_follows_the_advice_on_a_phone(new_page, online, assert_accessible):
    red, blue = sit(new_page(width=390), online, "a"), sit(new_page(), online, "b")
    for name in ("More", "Advise me", "Ask Blue"):
        press(red, name)
    blue.get_by_role("button", name="Agree").wait_for()
    press(blue, "Agree")
    press(blue, "Ready")
    expect(red.locator("#log")).to_contain_text("Ready: Blue")
    for name in ("Advise me", "Give all 4 orders", "Ready"):
        press(red, name)
    red.get_by_role("button", name="End movement").wait_for()
    photograph(red, "advice-rest")

    advice = player.advise(store.position_of(Battle.objects.get()).view("a"))
    movers = [each.order.units[0] for each in advice if isinstance(each.order, Move) and each.order.path]
    touch(red, f"#pick-{movers[-1]}")
    press(red, "Advise me")
    expect(red.locator(".advised").first).to_contain_text(f"Red {movers[-1][1]}")
    expect(red.locator("#plans .map-plan")).to_have_count(len(movers))
    photograph(red, "advice-list")
    assert fits_the_phone(red)
    assert_accessible(red)
    before = state_of(online).units[movers[-1]].position
    press(red, "Show")
    expect(red.locator("#plans .map-plan")).to_have_count(1)
    photograph(red, "advice-form")
    press(red, "Move")
    assert state_of(online).units[movers[-1]].position != before
    expect(red.locator("#plans .map-plan")).to_have_count(len(movers) - 1)
