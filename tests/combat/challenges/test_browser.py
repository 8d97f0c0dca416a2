"""Two members go from a challenge to the ladder with no referee, and at most two visits each a turn."""

from collections import Counter

from playwright.sync_api import expect

from combat.models.battles import Battle
from tests.combat.battles.map_helpers import photograph
from tests.combat.battles.play.driving import fits_the_phone, settled, state_of
from tests.combat.challenges.helpers import fielded
from tests.support.by_post import without_pauses

TURNS = 3


def follow(page, name):
    page.get_by_role("link", name=name).first.click()
    page.wait_for_load_state()


def send(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).click()


def buy(page, vehicle, left):
    page.get_by_role("button", name=f"Add {vehicle}").click()
    expect(page.locator("#lineup")).to_contain_text(f"1 × {vehicle}")
    page.get_by_role("button", name=f"Fill the budget with {vehicle}").click()
    expect(page.locator(".force-bar")).to_contain_text(f"{left} left")
    expect(page.locator(".force-bar")).to_be_in_viewport()


def visit(page):
    """Follows "Your turn" from the home page, and ends each phase that is the player's. False if none was."""
    page.goto("/")
    if not page.title().startswith("Your turn"):
        return False
    page.locator("#waiting").get_by_role("link", name="Your turn").click()
    page.wait_for_load_state()
    while page.locator("[data-ends-phase]").count():
        version = page.locator("#phase-bar").get_attribute("data-version")
        page.keyboard.press("n")
        expect(page.locator("#phase-bar")).not_to_have_attribute("data-version", version)
        settled(page)
    page.goto("about:blank")
    return True


def test_from_challenge_to_ladder(new_page, sign_in, cast, monkeypatch):
    without_pauses(monkeypatch)
    anna, boris = new_page(width=390, has_touch=True, is_mobile=True), new_page()
    sign_in(anna, cast.a)
    sign_in(boris, cast.b)

    anna.goto("/battles/")
    follow(anna, "Challenges")
    follow(anna, "Challenge somebody")
    anna.get_by_label("Against").select_option(label="Boris")
    anna.get_by_text("Side, time limit and referee").click()
    anna.get_by_label("Turns").fill(str(TURNS))
    send(anna, "Send the challenge")
    buy(anna, "Mastiff", "Cr168,700")  # 3,000,000 - 5 × 566,260
    assert fits_the_phone(anna)
    photograph(anna, "picking")
    send(anna, "Lock this force")

    boris.goto("/")
    boris.locator("#waiting a").click()
    send(boris, "Accept and pick a force")
    expect(boris.get_by_text("Anna has locked a force")).to_be_visible()
    expect(boris.locator("main")).not_to_contain_text("× Mastiff")
    buy(boris, "Polecat", "Cr90,720")  # 3,000,000 - 22 × 132,240
    photograph(boris, "picking-wide")
    send(boris, "Lock this force")
    expect(boris.locator("#battle")).not_to_contain_text("Mastiff")
    boris.goto("about:blank")

    battle, visits = Battle.objects.get(), Counter()
    assert (battle.referee, len(fielded(battle, "a")), len(fielded(battle, "b"))) == (None, 5, 22)
    for _ in range(2 * (TURNS + 1)):
        for name, page in (("Anna", anna), ("Boris", boris)):
            turn = state_of(battle).turn
            visits[name, turn] += visit(page)
        if state_of(battle).outcome:
            break
    assert state_of(battle).outcome and state_of(battle).turn == TURNS
    assert max(visits.values()) <= 2, visits

    anna.goto("/ladder/")
    expect(anna.locator("#ladder tbody th")).to_have_text(["Anna", "Boris"])
    anna.goto("/battles/")
    follow(anna, battle.name)
    expect(anna.locator("main")).to_contain_text("22 × Polecat")
    photograph(anna, "report")
    send(anna, "Rematch, sides swapped")
    expect(anna.locator("main")).to_contain_text("You play Blue")
    expect(anna.locator("#lineup")).to_contain_text("5 × Mastiff")
