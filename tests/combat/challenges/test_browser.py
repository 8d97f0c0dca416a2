"""Two members go from a challenge to the ladder with no referee, and at most two visits each a turn."""

import re
from collections import Counter

from playwright.sync_api import expect

from combat.battles.storage import history
from combat.models.battles import Battle
from tests.combat.battles.map_helpers import photograph, tap
from tests.combat.battles.play.driving import catch_up, fits_the_phone, press, settled, state_of, touch
from tests.combat.challenges.helpers import challenge_from, fielded, vehicle
from tests.support.by_post import without_pauses

TURNS = 2


def follow(page, name):
    page.get_by_role("link", name=name).first.click()
    page.wait_for_load_state()


def send(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).click()


def buy(page, name, left):
    page.get_by_role("button", name=f"Add {name}").click()
    expect(page.locator("#lineup")).to_contain_text(f"1 × {name}")
    page.get_by_role("button", name=f"Fill the budget with {name}").click()
    expect(page.locator(".force-bar")).to_contain_text(f"{left} left")
    expect(page.locator(".force-bar")).to_be_in_viewport()


def order(page, choose):
    """For the first platoon that can still be given one."""
    platoons = page.locator("#dock").get_by_role("button", name=re.compile("Platoon$"))
    if platoons.count():
        platoons.first.dispatch_event("click")
        expect(page.locator("[data-ends-phase]")).to_have_count(0)
        settled(page)
        choose(page)
        touch(page, "#main-button")
        expect(page.locator("[data-ends-phase]")).to_have_count(1)
        settled(page)


def head_for_the_middle(page):
    press(page, "Fit")
    tap(page, (45, 45))
    expect(page.locator("#preview")).to_contain_text("As far as")
    settled(page)


def aim(page):
    if not page.get_by_role("button", name="Resolve").count():
        touch(page, "#dock .as-grid button")


def visit(page, battle, side):
    """Follows "Your turn" from the home page, and plays the phases that wait. False if none did."""
    page.goto("/")
    if not page.title().startswith("Your turn"):
        return False
    page.locator("#waiting").get_by_role("link", name="Your turn").click()
    page.wait_for_load_state()
    while page.locator("[data-ends-phase]").count():
        if choose := {"End movement": head_for_the_middle, "End firing": aim}.get(
            page.inner_text("#main-button")
        ):
            order(page, choose)
        version = page.locator("#phase-bar").get_attribute("data-version")
        touch(page, "[data-ends-phase]")
        expect(page.locator("#phase-bar")).not_to_have_attribute("data-version", version)
        # The reply may show a phase that the instructions have since passed.
        catch_up(page, battle, side)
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
        for side, page in (("a", anna), ("b", boris)):
            turn = state_of(battle).turn
            visits[side, turn] += visit(page, battle, side)
        if state_of(battle).outcome:
            break
    assert state_of(battle).outcome and state_of(battle).turn == TURNS
    told = " ".join(line.text for passage in history.passages(battle, "referee") for line in passage.lines)
    for side in ("Red", "Blue"):
        assert re.search(rf"{side} \d+ moves?", told) and re.search(rf"{side} \d+ (engages|fires at)", told)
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


def test_quick_taps_all_count_and_the_button_stays_under_the_finger(new_page, sign_in, cast):
    page = new_page(width=390, has_touch=True, is_mobile=True)
    sign_in(page, cast.a)
    page.goto(challenge_from(cast.clients["a"], cast.b).get_absolute_url())
    mastiff = page.get_by_role("button", name="Add Mastiff")
    mastiff.evaluate("button => button.scrollIntoView({block: 'end', behavior: 'instant'})")
    place = mastiff.bounding_box()["y"]
    # All before the first is answered.
    page.evaluate(
        "ids => ids.forEach(id => document.querySelector(`#shelf [value='${id}']`).click())",
        [vehicle(key) for key in ("mastiff", "mastiff", "polecat", "mastiff")],
    )
    expect(page.locator("#lineup li b")).to_have_text(["3 × Mastiff", "1 × Polecat armored car"])
    settled(page)
    assert abs(mastiff.bounding_box()["y"] - place) < 2
