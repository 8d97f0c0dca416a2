from playwright.sync_api import expect

from combat.engine.commands import EndBattle, Inflict
from combat.models.battles import Battle
from combat.rosters import ledger
from combat.rosters.unit import Change
from tests.combat.rosters.helpers import altered, change, play


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def fits_the_screen(page):
    return page.evaluate("document.documentElement.scrollWidth <= window.innerWidth")


def test_from_purchase_through_battle_and_salvage_to_repair(
    new_page, sign_in, member, abrams, assert_accessible
):
    page = new_page(width=390)
    sign_in(page, member)
    page.goto("/units/")
    page.get_by_label("Name").fill("Hammers")
    page.get_by_label("Opening funds").fill("10,000,000")
    press(page, "Raise the unit")
    page.get_by_role("link", name="Name and people").click()
    page.get_by_label("Other people").fill("2")
    page.get_by_label("First mechanic's Mechanical").fill("5")
    press(page, "Save")

    page.get_by_role("link", name="Buy vehicles").click()
    page.locator("select[name=vehicle]").select_option(str(abrams.pk))
    expect(page.locator("#price")).to_contain_text("Cr9,311,440 to pay now")
    assert_accessible(page)
    press(page, "Buy them")
    expect(page.locator("#figures")).to_contain_text("Cr688,560")

    press(page, "Take 4 into battle")
    page.locator("select[name=add-vehicle]").select_option(str(abrams.pk))
    press(page, "Add them")
    expect(page.locator("#forces")).to_contain_text("Blue 1")
    press(page, "Start the battle")
    page.wait_for_url(lambda address: "setup" not in address)
    battle = Battle.objects.get()
    # A smoke round is lost to the exterior hit, and the turret is damaged.
    hits = [Inflict("u4", effect="light", damage_die=die) for die in (3, 5)]
    play(battle, *hits, *(Inflict(f"u{n}", effect="destroyed") for n in (1, 2, 3)), EndBattle("b"))
    page.goto(f"/battles/{battle.pk}/report/")
    press(page, "Bring them back")

    expect(page.locator("#figures")).to_contain_text("1 of 1")
    expect(page.locator("#salvage")).to_contain_text("102% in all, enough for 1 vehicle")
    expect(page.locator("#resupply")).to_contain_text("1 × Cr10")
    assert fits_the_screen(page)
    assert_accessible(page)

    steps = {
        "Salvage the wrecks": "Recovered 1 vehicle from 3 wrecks",
        "Undo": "Undid 1 entry",
        "Redo": "Redone",
        "Start all repairs": "Sent 2 vehicles to the workshop",
        "Replace the crews": "Took on 4 crewmen",
        "Pay and resupply": "Resupplied 2 vehicles",
    }
    for button, news in steps.items():
        press(page, button)
        expect(page.locator("#news")).to_contain_text(news)
    for fit in (1, 2):
        press(page, "Wait 3 days for the next vehicle")
        expect(page.locator("#figures")).to_contain_text(f"{fit} of 2")
    expect(page.locator("#vehicles .standing")).to_have_text(["Ready", "Ready"])


def test_a_contract_on_borrowed_tanks(new_page, sign_in, member, roster, abrams, assert_accessible):
    page = new_page(width=390)
    sign_in(page, member)
    page.goto(f"/units/{roster.pk}/buy/?vehicle={abrams.pk}&count=1")
    expect(page.locator("#price")).to_contain_text("below zero")
    page.get_by_label("a share of each mission").check()
    page.get_by_label("Share of pay").fill("50")
    expect(page.locator("#price")).to_contain_text(
        "50% of each mission's pay, to clear Cr1,629,502 by day 336"
    )
    page.get_by_role("link", name="Which worlds").click()
    page.go_back()
    expect(page.get_by_label("Share of pay")).to_have_value("50")
    press(page, "Buy them")

    page.get_by_role("link", name="Marches, fuel").click()
    page.get_by_label("Distance").fill("1,500")
    page.get_by_label("Infantry rate").fill("lots")
    expect(page.locator("#id_rate_error")).to_contain_text("whole credits")
    page.get_by_label("Infantry rate").fill("60,000")
    expect(page.locator("#needs-figures")).to_contain_text("Cr900,000")
    expect(page.locator("#needs-figures")).to_contain_text("7.5 t of fuel, Cr3,750")
    press(page, "Buy it")
    press(page, "March")
    expect(page.locator("#ledger")).to_contain_text("Burned 7.5 t of fuel")

    page.get_by_role("link", name="Contract and debts").click()
    page.get_by_label("Mission").fill("Striker")
    page.get_by_label("Pay when it ends").fill("MCr2")
    press(page, "Sign it")
    expect(page.locator("#contract")).to_contain_text("0 of 5 vehicles lost. At 2,")
    assert fits_the_screen(page)
    assert_accessible(page)
    press(page, "Take the pay and end the contract")
    expect(page.locator("#debts")).to_contain_text("Cr629,502 is still to pay")


def test_garrison_lasts_and_a_double_tap_is_one_week(page, sign_in, member, roster):
    sign_in(page, member)
    page.goto(roster.get_absolute_url())
    press(page, "Go into garrison")
    expect(page.locator("#time strong")).to_have_text("In garrison")
    page.get_by_role("button", name="Advance a week").dblclick(delay=100)
    expect(page.locator("#news")).to_contain_text("A week in garrison: no rolls were due")
    press(page, "Advance a month")
    expect(page.locator("#news")).to_contain_text("in 4 rolls")
    assert ledger.unit_of(roster).day == 35


def test_an_abstract_battle_round_by_round(new_page, sign_in, member, roster, assert_accessible):
    page = new_page(width=390)
    sign_in(page, member)
    page.goto("/units/abstract-battle/")
    page.get_by_text("Fill in from a unit").first.click()
    press(page, "Hammers")
    expect(page.locator("#fire-a")).to_contain_text("Platoon of 4 vehicles")
    page.locator("#id_b-strength").fill("many")
    expect(page.locator("#id_b-strength_error")).to_contain_text("whole number")
    page.locator("#id_b-strength").fill("127")
    page.get_by_label("Situation").select_option("a_attacks")
    # Battalion at company +2, attacking -2, cloth +1, size +6, anti-tank -3, Tactics -1, TL -1.
    expect(page.locator("#fire-a tfoot")).to_contain_text("+2")
    page.get_by_label("Side A's die").select_option("3")
    page.get_by_label("Side B's die").select_option("5")
    page.locator("#id_a-name").fill("Anvils")
    expect(page.locator("#fire-a")).to_contain_text("Anvils")
    expect(page.get_by_label("Side A's die")).to_have_value("3")
    page.reload()
    expect(page.get_by_label("Side A's die")).to_have_value("3")
    page.get_by_role("button", name="Fight a round").dblclick(delay=100)
    expect(page.locator("#fire-b")).to_contain_text("25 lost; it stops at 51")
    expect(page.get_by_label("Side A's die")).to_have_value("")
    page.reload()
    expect(page.locator("#rounds tbody tr")).to_have_count(1)
    press(page, "Fight to the end")
    expect(page.locator("#outcome")).to_contain_text("preservation level")
    assert fits_the_screen(page)
    assert_accessible(page)
    press(page, "Start again")
    expect(page.locator("#fire-b")).to_contain_text("0 lost")
    # Company at battalion -1, anti-tank +3, size -6, Tactics +1, TL +1: a 6 costs 10%.
    for fought in (1, 2):
        page.get_by_label("Side A's die").select_option("1")
        page.get_by_label("Side B's die").select_option("6")
        press(page, "Fight a round")
        expect(page.locator("#rounds tbody tr")).to_have_count(fought)
    page.get_by_role("button", name="Apply the losses").click()
    expect(page.locator("#figures")).to_contain_text("3 of 3")


def test_each_repair_button_sends_its_own_vehicle(page, sign_in, member, roster):
    change(roster, lambda unit: Change(altered(unit, 1, 2, 3, knocked_out=True), "Knocked out."))
    sign_in(page, member)
    page.goto(roster.get_absolute_url())
    for number in (2, 3):
        press(page, f"Repair Hammers {number}")
        expect(page.locator(f"#vehicle-{number}")).to_contain_text("In the workshop")
    expect(page.locator("#vehicle-1")).to_contain_text("Deadlined")
    expect(page.locator("#vehicle-4")).to_contain_text("Ready")
