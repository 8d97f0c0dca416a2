"""A turn by post on two phones: a member who follows "Your turn", and a guest with a link."""

from playwright.sync_api import expect

from combat.battles.seats import seats_of
from combat.battles.storage import store
from combat.engine.commands import EndPhase, Move
from combat.models.battles import Battle
from tests.combat.battles.map_helpers import photograph, tap
from tests.combat.battles.play.driving import fits_the_phone, play, press, settled, state_of
from tests.combat.battles.post.ground import behind_red
from tests.combat.battles.post.players import begin
from tests.support.by_post import without_pauses


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).click()
    page.wait_for_load_state()


def test_one_plots_and_leaves_and_the_other_plays_on(
    new_page, sign_in, member, admin, monkeypatch, assert_accessible
):
    without_pauses(monkeypatch)
    battle = store.start_battle(admin, behind_red(facing=180))
    Battle.objects.update(player_a=member, instructed="ab", time_limit_hours=48)
    play(battle, EndPhase())
    red, blue = (new_page(width=390, has_touch=True, is_mobile=True) for _ in "ab")

    blue.goto(seats_of(battle)["b"].get_absolute_url())
    follow(blue, "Standing instructions")
    blue.get_by_label("Firing", exact=False).first.select_option("at_will")
    blue.get_by_label("Hold back my plotted moves").check()
    blue.get_by_role("button", name="Save").click()
    follow(blue, "Plot your next move")
    press(blue, "Blues")
    tap(blue, (50, 64))
    expect(blue.locator("#preview")).to_contain_text("200 m")
    settled(blue)
    blue.locator("#main-button").click()
    expect(blue.locator("#dock")).to_contain_text("Blue 1: move 200 m.")
    expect(blue.locator("#outlook .map-plan")).to_have_count(1)
    assert fits_the_phone(blue)
    assert_accessible(blue)
    photograph(blue, "plotted")
    blue.goto("about:blank")

    sign_in(red, member)
    red.goto("/library/")
    assert red.title().startswith("Your turn · ") and fits_the_phone(red)
    follow(red, "Your turn")
    expect(red.locator("#dock")).to_contain_text("You have 47 hours left.")
    press(red, "End movement")
    expect(red.get_by_role("button", name="End firing")).to_be_visible()
    assert state_of(battle).units["b1"].position == (50, 64)

    blue.goto(seats_of(battle)["b"].get_absolute_url())
    expect(blue.locator(".request")).to_contain_text("Blue 1: move 200 m.")
    assert not blue.title().startswith("Your turn") and fits_the_phone(blue)
    assert_accessible(blue)


def test_the_menu_has_room_for_it_beside_an_admins_long_name(page, sign_in, admin):
    admin.username = "Bartholomew Featherstonehaugh"
    admin.save()
    for _ in range(2):
        store.start_battle(admin, behind_red())
    Battle.objects.update(player_a=admin)
    sign_in(page, admin)
    page.goto("/aids/")
    for width in (320, 390, 992, 1200, 1400, 1920):
        page.set_viewport_size({"width": width, "height": 800})
        expect(page.get_by_role("link", name="Your turn (2)")).to_be_visible()
        assert fits_the_phone(page) and page.locator(".site-header").bounding_box()["height"] < 65, width


def test_a_plot_is_not_lost_to_the_main_button(page, admin):
    _, blue = players = begin(admin, behind_red(facing=180, blues=((50, 60), (56, 60))))
    blue.plot(Move(("b1",), path=((50, 62),)))
    players[0].end()
    blue.end()
    blue.end()
    page.goto(blue.address)
    expect(page.locator("#main-button")).to_have_text("Give these orders")

    blue.give(Move(("b2",), path=((56, 62),)))
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    page.reload()
    press(page, "End movement")
    assert "Your plotted orders" in asked[0] and blue.view.phase == "b_move"
    press(page, "Give these orders")
    press(page, "End movement")
    expect(page.locator("#dock")).to_contain_text("Waiting for Red")
    assert (len(asked), blue.view.units["b1"].state.position) == (1, (50, 62))
