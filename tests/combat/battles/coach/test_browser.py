"""A visitor with a phone, who taps the very words that the coach prints in bold, or pays it no heed."""

import pytest
from playwright.sync_api import expect

from combat.battles.coach.lessons import LESSONS
from combat.battles.coach.tips import MARK
from combat.engine.player.menus import HEADINGS
from combat.models.battles import Battle
from tests.combat.battles.map_helpers import photograph, tap
from tests.combat.battles.play.driving import catch_up, fits_the_phone, press, settled, state_of, touch

pytestmark = pytest.mark.usefixtures("seeded")

ONWARD = {
    "sighting": ("Next lesson", "Armor, flanks and first fire"),
    "flanking": ("Next lesson", "Artillery and infantry"),
    "shelling": ("Play a real battle", "Play Windmill Crossroads"),
}


@pytest.fixture
def phone(new_page):
    page = new_page(width=390, has_touch=True, is_mobile=True, insecure=True)
    page.emulate_media(reduced_motion="reduce")
    return page


def start(page, key):
    page.goto("/")
    page.get_by_role("link", name="Learn to play").tap()
    page.get_by_role("link", name=LESSONS[key].title).tap()
    page.get_by_role("button", name="Start the lesson").tap()
    expect(page.locator("#phase-bar")).to_contain_text("Turn 1 of")
    return Battle.objects.get()


def obey(page, words):
    if words == MARK:
        tap(page, map(float, page.locator(".coach-mark").get_attribute("data-at").split(",")))
    elif words in HEADINGS.values():
        page.get_by_label("Turret", exact=True).select_option(label=words)
    else:
        press(page, words)
    settled(page)


def is_all_in_view(page):
    """The coach's words need no scrolling, and lie over neither the map nor the buttons."""
    return fits_the_phone(page) and page.evaluate("""() => {
        const [words, map, dock] = ["#coach-words", ".map-board", "#dock"].map(
            (each) => document.querySelector(each).getBoundingClientRect());
        return words.top >= 0 && words.bottom <= map.top && words.bottom <= dock.top;
    }""")


@pytest.mark.parametrize("key", LESSONS)
def test_a_player_who_follows_the_coach_wins_and_is_led_on(phone, key, caplog):
    battle = start(phone, key)
    for step in range(30):
        catch_up(phone, battle, "a")
        photograph(phone, f"{key}-{step}")
        assert is_all_in_view(phone)
        if state_of(battle).outcome:
            break
        before = battle.version_a
        for place, words in enumerate(phone.locator("#coach-words b").all_inner_texts()):
            obey(phone, words)
            photograph(phone, f"{key}-{step}-{place}")
        battle.refresh_from_db()
        assert battle.version_a > before
    expect(phone.locator("#coach-words")).to_contain_text("You have won.")
    assert "The computer" not in caplog.text
    link, heading = ONWARD[key]
    phone.get_by_role("link", name=link).dispatch_event("click")
    expect(phone.get_by_role("heading", level=1)).to_have_text(heading)


@pytest.mark.parametrize("key", LESSONS)
def test_a_player_who_dismisses_the_coach_and_only_waits_still_gets_to_the_end(phone, key, assert_accessible):
    battle, words = start(phone, key), phone.locator("#coach-words")
    if key == "sighting":
        assert_accessible(phone)
    phone.get_by_role("button", name="Hide coach").tap()
    phone.reload()
    expect(words).to_be_hidden()
    expect(phone.locator(".coach-mark")).to_be_hidden()
    photograph(phone, f"{key}-hidden")
    while not state_of(battle).outcome:
        catch_up(phone, battle, "a")
        touch(phone, "[data-ends-phase]")
    catch_up(phone, battle, "a")
    phone.get_by_role("button", name="Show coach").tap()
    expect(words).to_be_visible()
    expect(words).to_contain_text("Time ran out")
    expect(phone.get_by_role("link", name="Try it again")).to_have_attribute(
        "href", f"/battles/lessons/{key}/"
    )
    expect(phone.get_by_role("link", name=ONWARD[key][0])).to_be_visible()
