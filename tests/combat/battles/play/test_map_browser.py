"""Battles on the map, each person in a browser of their own."""

import re

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from combat.battles.storage import store
from combat.engine.commands import EndPhase, Note, SetConditions, Undo
from combat.models.battles import Seat
from tests.combat.battles.map_helpers import drag, on_screen, photograph, tap
from tests.combat.battles.play.driving import (
    catch_up,
    fits_the_phone,
    play,
    press,
    settled,
    sit,
    state_of,
    touch,
)
from tests.combat.engine.helpers import on_map
from tests.support.open_ground import in_the_open

# All that the page shows, but for where labels lie, and for what only a page that was open still holds.
SHOWN = """() => ["#phase-bar", "#forces", "#dock", "#pieces", "#log > li"].map(part =>
    document.querySelector(part).innerHTML.replace(/\\s+/g, " ").replace(/<defs>.*<.defs>/, "")
        .replace(/ (class=""|data-whole=""|style="(transform|opacity|")[^>]*)/g, ""))"""


def test_a_referee_and_two_sides_play_a_scenario_to_its_end(
    new_page, online, member, sign_in, assert_accessible
):
    referee = new_page()
    sign_in(referee, member)
    sit(referee, online, "referee")
    red = sit(new_page(), online, "a")
    blue = sit(new_page(width=390, insecure=True, color_scheme="dark"), online, "b")
    expect(referee.locator(".map-piece")).to_have_count(7)
    photograph(blue, "map-start-phone")

    # Each deploys unseen: Red by dragging one tank, Blue by placing its platoon.
    drag(red, state_of(online).units["a1"].position, (29, 40))
    expect(referee.locator("#piece-a1")).to_have_attribute("data-at", "29,40")
    press(blue, "Gun Section")
    tap(blue, (32, 30))
    expect(blue.locator("#refusal")).to_contain_text("outside your set-up zone")
    expect(blue.locator("#refusal")).to_be_in_viewport(ratio=1)
    photograph(blue, "map-deploy-phone")
    tap(blue, (32, 13))
    expect(blue.locator("#refusal")).to_be_empty()
    expect(blue.locator(".map-piece")).to_have_count(3)
    expect(red.locator(".map-piece")).to_have_count(4)

    # Blue's half-written message outlasts Red's news and a lost connection.
    for name in ("Done", "More", "Write a message"):
        press(blue, name)
    blue.get_by_label("Message").fill("Good luck")
    blue.context.set_offline(True)
    expect(blue.locator("#trouble-banner")).to_contain_text("No connection")
    press(red, "Ready")
    blue.context.set_offline(False)
    expect(blue.locator("#trouble-banner")).to_be_hidden()
    expect(blue.locator("#log")).to_contain_text("Ready: Red")
    expect(blue.get_by_label("Message")).to_have_value("Good luck")
    press(blue, "Send")
    press(blue, "Ready")

    # Red sees the cost of a path before giving the order, and moves in formation.
    red.get_by_role("button", name="End movement").wait_for()
    drag(red, (29, 40), (29, 20))
    expect(red.locator("#preview")).to_contain_text("Red 1 would need")
    press(red, "Whole platoon")
    expect(red.get_by_role("heading", name="Move 1st Troop")).to_be_visible()
    before = state_of(online).units["a4"].position
    drag(red, (29, 40), (29, 35))
    expect(red.locator("#preview")).to_contain_text("250 m")
    expect(red.locator(".map-plan")).to_have_count(4)
    photograph(red, "map-move")
    assert_accessible(red)
    press(red, "Move")
    assert state_of(online).units["a4"].position == (before[0], before[1] - 5)

    volleys = 0
    while not (state := state_of(online)).outcome:
        page = red if state.phase.side == "a" else blue
        catch_up(page, online, state.phase.side)
        if state.phase.activity == "fire" and page.locator(".unit.is-ready").count():
            touch(page, ".formation")
            if page.locator("#order").count():
                photograph(page, f"map-volley-{state.phase.side}")
                volleys += page.locator(".attacks").count()
                press(page, "Resolve")
                continue
            press(page, "Done")
        touch(page, "#main-button")
    assert volleys and any(not unit.active for unit in state.units.values())

    for role, page in (("referee", referee), ("a", red), ("b", blue)):
        catch_up(page, online, role)
        expect(page.get_by_role("heading", name=state.outcome.text)).to_be_visible()
        live = page.evaluate(SHOWN)
        page.reload()
        assert page.evaluate(SHOWN) == live
    assert fits_the_phone(blue)
    assert_accessible(blue)
    photograph(referee, "map-over")


def test_dragging_another_tank_keeps_the_first_ones_path(page, online):
    play(online, EndPhase())
    sit(page, online, "a")
    (x1, y1), (x2, y2) = (state_of(online).units[unit].position for unit in ("a1", "a4"))
    drag(page, (x1, y1), (x1, y1 - 3))
    # The second drag is over before any panel has come for it.
    held = []
    page.route("**/panel/*", lambda route: held.append(route))
    drag(page, (x2, y2), (x2, y2 - 2))
    expect(page.locator("[data-layer=draft] .map-course")).to_have_count(2)
    held[-1].continue_()
    page.unroute("**/panel/*")
    expect(page.locator("#preview")).to_contain_text("100 m")
    play(online, Note("Any news.", public=True))
    catch_up(page, online, "a")
    photograph(page, "map-drafts")
    press(page, "Move")

    page.once("dialog", lambda dialog: dialog.dismiss())
    press(page, "End movement")
    press(page, "Move Red 1")
    expect(page.locator("#preview")).to_contain_text("150 m")
    press(page, "Move")
    units = state_of(online).units
    assert (units["a1"].position, units["a4"].position) == ((x1, y1 - 3), (x2, y2 - 2))


def test_a_shot_on_a_phone_and_a_request_to_undo_it(new_page, online):
    play(online, SetConditions(everyone_sees=True), EndPhase(), EndPhase())
    while state_of(online).phase != "b_fire":
        play(online, EndPhase())
    red, blue = sit(new_page(), online, "a"), sit(new_page(width=390, has_touch=True), online, "b")
    firer = blue.locator(".unit.is-ready").first.get_attribute("data-pick")
    tap(blue, state_of(online).units[firer].position)
    expect(blue.locator(".as-grid .btn").first).to_contain_text(re.compile(r"Red \d+\s+[\d,]+ m, needs"))
    photograph(blue, "map-aim-phone")
    touch(blue, ".as-grid .btn")
    photograph(blue, "map-fire-phone")
    press(blue, "Resolve")
    blue.once("dialog", lambda dialog: dialog.accept())
    press(blue, "Ask to undo")
    expect(red.locator(".request")).to_contain_text("Blue asks to take this back")
    photograph(red, "map-request")
    press(red, "Allow it")
    expect(blue.locator(f"#pick-{firer}")).to_have_class(re.compile("is-ready"))


def test_the_opponent_answers_a_referee_who_asks_to_look(page, online, referee):
    def change_lock(wish):
        return referee.post(reverse("maps:change_lock", args=[online.pk]), {"lock": wish}, follow=True).text

    page.goto(re.search(r"/maps/invitations/[\w-]+/", change_lock("a"))[0])
    page.get_by_role("button", name="Take the seat").click()
    expect(page.locator("#dock")).to_be_visible()
    change_lock("open")
    expect(page.locator(".request")).to_contain_text("asks to open the referee’s view")
    press(page, "Allow it")
    expect(page.locator(".request")).to_have_count(0)
    assert referee.get(reverse("battles:export", args=[online.pk])).status_code == 200


def test_the_referee_by_keyboard_and_a_player_by_touch(new_page, member, sign_in, assert_accessible):
    battle = store.start_battle(member, in_the_open("river"))
    referee, phone = new_page(color_scheme="dark"), new_page(width=390, has_touch=True)
    sign_in(referee, member)
    press(sit(referee, battle, "referee"), "Begin the battle")
    x, y = state_of(battle).units["a1"].position

    referee.locator(".map-svg").press("n")
    expect(referee.get_by_role("heading", name="Move Sabre 1")).to_be_visible()
    expect(referee.locator(".map-within")).to_be_visible()
    expect(referee.locator(".map-arc:visible, .map-band:visible")).to_have_count(0)
    press(referee, "Arcs")
    expect(referee.locator(".map-arc-search:visible, .map-band:visible")).to_have_count(4)
    for key in ("ArrowUp", "ArrowUp", "ArrowUp", "Enter"):
        referee.keyboard.press(key)
    expect(referee.locator("#preview")).to_contain_text("150 m")
    referee.keyboard.press("Control+Enter")
    expect(referee.locator("#piece-a1")).to_have_attribute("data-at", f"{x:g},{y - 3:g}")

    touch(referee, "#pick-b1")
    press(referee, "More")
    photograph(referee, "map-orders")
    press(referee, "Overrule")
    referee.get_by_label("Tap a new place").fill("54,50")
    press(referee, "Override")
    expect(referee.locator("#piece-b1")).to_have_attribute("data-at", "54,50")
    touch(referee, "#pick-a1")
    press(referee, "Fire smoke or aerosol")
    expect(referee.locator("#markers .map-cloud")).to_contain_text("smoke, 4 turns")
    play(battle, Undo())
    expect(referee.locator("#markers .map-cloud")).to_have_count(0)
    press(referee, "Ruler")
    drag(referee, (40, 40), (40, 50))
    expect(referee.locator(".map-readout")).to_contain_text("500 m")
    assert_accessible(referee)

    sit(phone, battle, "a")
    x, y = state_of(battle).units["a2"].position
    finger = phone.context.new_cdp_session(phone)
    for kind, cm in (("Start", 0), ("Move", 6), ("Move", 30), ("End", None)):
        points = [] if cm is None else [dict(zip("xy", on_screen(phone, (x, y - cm)), strict=True))]
        finger.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    expect(phone.locator("#preview")).to_contain_text("would need")
    settled(phone)
    photograph(phone, "map-far-phone")
    press(phone, "As far as it can")
    expect(phone.locator("#preview")).to_contain_text("movement points.")
    press(phone, "Move")
    assert state_of(battle).units["a2"].position[1] < y

    Seat.objects.filter(role="a").update(open=False)
    expect(phone.locator("#trouble-banner")).to_contain_text("no longer open")


def test_on_a_phone_the_map_fills_the_screen_and_a_platoon_moves_or_fires_in_three_taps(new_page, member):
    start = on_map(reds=((47, 60), (50, 60), (53, 60)), blues=((48, 42), (52, 42)), everyone_sees=True)
    battle = store.start_battle(member, start.state.setup)
    while state_of(battle).phase != "a_move":
        play(battle, EndPhase())
    phone = sit(new_page(width=390, has_touch=True, is_mobile=True), battle, "a")
    board, dock = (phone.locator(part).bounding_box() for part in (".map-board", "#dock"))
    assert board["width"] == 390 and board["y"] < 100 and board["y"] + board["height"] >= dock["y"]
    assert dock["y"] - board["y"] > 0.6 * phone.viewport_size["height"]
    phone.evaluate("taps = 0; addEventListener('pointerdown', () => taps++)")

    def finger(where):
        # Any sooner would be a double tap.
        phone.wait_for_timeout(650)
        if isinstance(where, str):
            phone.locator("#dock").get_by_role("button", name=where, exact=True).tap()
        else:
            phone.touchscreen.tap(*on_screen(phone, where))
        settled(phone)

    for where in ("Reds", (50, 56)):
        finger(where)
    expect(phone.locator(".dangers")).to_contain_text("In view of Blue 1 and Blue 2")
    expect(phone.locator(".dangers")).to_be_in_viewport(ratio=1)
    expect(phone.locator("[data-pointing]:visible")).to_have_count(0)
    finger("Move")
    places = [state_of(battle).units[unit].position for unit in ("a1", "a2", "a3")]
    assert places == [pytest.approx((x, 56), abs=0.2) for x in (47, 50, 53)]
    assert phone.evaluate("taps") == 3

    while state_of(battle).phase != "a_fire":
        play(battle, EndPhase())
    catch_up(phone, battle, "a")
    for where in ("Reds", (52, 42)):
        finger(where)
    expect(phone.locator(".attacks tr", has_text="at Blue 2")).to_have_count(3)
    finger("Resolve")
    assert state_of(battle).units["a1"].attacked_with and phone.evaluate("[taps, scrollY]") == [6, 0]
