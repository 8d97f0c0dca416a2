from playwright.sync_api import expect

from afvdesign.library import builtin
from afvdesign.models import Vehicle
from combat.balance import games
from combat.battles.fairness import work
from combat.battles.storage import drafts
from tests.combat.balance.helpers import ABRAMS, battle, stand_in
from tests.combat.battles.map_helpers import photograph
from tests.support.pages import at, settle


def press(page, name):
    """By keyboard, as a tap so soon after another would count as a double tap."""
    page.get_by_role("button", name=name, exact=True).first.press("Enter")


def test_a_stalemate_is_warned_of_tried_and_evened_up_on_a_phone(
    new_page, sign_in, member, assert_accessible, queue, monkeypatch
):
    builtin.load()
    draft, page = drafts.create(member, battle([(ABRAMS, 8)], [])), new_page(width=390)
    sign_in(page, member)
    page.goto(at("battles:setup", draft.pk))
    page.locator("[name=add-vehicle]").select_option(str(Vehicle.objects.get(builtin_key="m1-abrams").pk))
    page.locator("[name=add-platoon]").select_option("b")
    settle(page)
    press(page, "Add them")
    expect(page.locator("#harm")).to_contain_text("Likely stalemate")
    expect(page.locator("#readiness")).to_contain_text("likely a stalemate")

    def play(setup, seed, number, pulse):
        if (seed, number) == ("trial", 40):
            expect(page.locator("#findings")).to_contain_text("From 40 games")
            expect(page.locator(".map-wrecks rect")).to_have_count(2)
            monkeypatch.setattr(work, "_SECONDS_BETWEEN_REPORTS", 60)
        return stand_in(setup, seed, number)

    monkeypatch.setattr(games, "play", play)
    monkeypatch.setattr(work, "_SECONDS_BETWEEN_REPORTS", 0)
    press(page, "Is this fair?")
    expect(page.locator("#playing")).to_contain_text("Waiting its turn")
    queue.run()
    press(page, "Even it up")
    expect(page.locator("#playing")).to_be_visible()
    queue.run()
    expect(page.locator("#playing")).to_have_count(0)
    expect(page.locator(".fair-proposal").first).to_contain_text("Checked by 60 further games")
    page.wait_for_load_state()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert_accessible(page)
    photograph(page, "fairness-390")
    press(page, "Apply")
    expect(page.get_by_text("Done: ")).to_be_visible()
    assert len(drafts.setup_of(draft).units) != 12
