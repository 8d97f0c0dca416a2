"""Moves and shots on the map: as they come, to a seat that comes back, and in the report."""

import re

import pytest
from django.test import Client
from playwright.sync_api import expect

from combat.battles.seats import seats_of
from combat.battles.storage import store
from combat.engine.commands import Concede, EndPhase, Fire, Move, Undo
from combat.models.battles import Battle
from tests.combat.battles.play.driving import catch_up, play, sit, state_of
from tests.combat.engine.helpers import on_map, tank

DOG_LEG = Move(("a1",), path=((50, 58), (52, 56)))
# Notes each animation as it is started, so that the test need not catch one in flight.
WATCH = """const animate = Element.prototype.animate;
window.glides = [];
Element.prototype.animate = function (frames, timing) {
    if (this.matches(".map-piece")) glides.push(frames.map((frame) => frame.translate));
    return animate.call(this, frames, timing);
};"""


@pytest.fixture
def duel(member):
    """Red to move, at 50,60. Blue, at 50,40, cannot be hurt and kills with any hit."""
    setup = on_map(red=tank(armor=1), blue=tank(armor=200), hidden=True, everyone_sees=True).state.setup
    battle = store.start_battle(member, setup)
    Battle.objects.update(seed="film")
    while state_of(battle).phase != "a_move":
        play(battle, EndPhase())
    return battle


def move_and_be_shot(battle, after_moving=lambda: None):
    play(battle, DOG_LEG)
    after_moving()
    while state_of(battle).phase != "b_fire":
        play(battle, EndPhase())
    play(battle, Fire("b1", "a1"))
    assert state_of(battle).units["a1"].status == "destroyed"


def film(battle, role, query):
    battle.refresh_from_db()
    return Client().get(f"{seats_of(battle)[role].get_absolute_url()}film/?{query}").json()


def test_the_film_has_what_came_between_two_versions_and_was_not_undone(duel):
    start = duel.version_b
    move_and_be_shot(duel)
    end = duel.version_b
    assert 'points="50,40 52,56"' in film(duel, "b", f"since={end - 1}&until={end}")["shots"]
    for query in (f"since={start}&until={end - 1}", f"since={end}&until={end}", "since=x&until=-4", ""):
        assert film(duel, "b", query) == {"shots": ""}
    scenes = film(duel, "b", f"since={start}&until={end}&scenes")["scenes"]
    assert [re.search(r'"a1" data-at="(.*?)"', each["pieces"])[1] for each in scenes] == [
        "50,60",
        "52,56",
        "52,56",
    ]
    assert "map-trail" not in str(scenes) and "Destroyed" in scenes[-1]["shots"]
    play(duel, Undo())
    assert film(duel, "b", f"since={start}&until=999") == {"shots": ""}


def test_the_report_opens_with_the_routes_the_losses_and_the_drawings(duel):
    move_and_be_shot(duel)
    if not state_of(duel).outcome:
        play(duel, Concede(), by="a")
    page = Client().get(f"{seats_of(duel)['b'].get_absolute_url()}report/").text
    opening = page.partition("What decided it")[0]
    assert re.findall(r'map-route side-(.)"><polyline points="(.*?)"', opening) == [
        ("a", "50,60 50,58 52,56")
    ]
    assert re.search(r'"row">1</th>\s*<td class="side-a"><span><svg.*?</svg>Red 1</span>', opening)
    assert opening.count('class="vehicle-drawing"') == 2


def test_a_move_glides_a_shot_is_drawn_and_coming_back_plays_both(new_page, duel):
    red, blue = new_page(), new_page(width=390, reduced_motion="reduce")
    for page, role in ((red, "a"), (blue, "b")):
        page.add_init_script(WATCH)
        expect(sit(page, duel, role).locator(".map-svg")).to_have_attribute("data-film", "ready")
    blue.goto("about:blank")
    move_and_be_shot(duel, after_moving=lambda: catch_up(red, duel, "a"))
    assert red.evaluate("glides") == [["-2px 4px", "-2px 2px", "0px 0px"]]
    catch_up(red, duel, "a")
    expect(red.locator(".map-shot.is-destroyed polyline")).to_have_attribute("points", "50,40 52,56")

    sit(blue, duel, "b")
    expect(blue.locator(".map-film")).to_contain_text("While you were away")
    expect(blue.locator("#piece-a1")).to_be_hidden()
    expect(blue.locator(".map-shot.is-destroyed text")).to_have_text("Destroyed")
    assert blue.evaluate("glides") == [], "It asks for reduced motion."
    blue.get_by_role("button", name="Skip").click()
    expect(blue.locator("#piece-a1")).to_be_visible()
    expect(blue.locator(".map-film, .map-shot")).to_have_count(0)
