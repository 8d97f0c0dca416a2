import pytest
from playwright.sync_api import expect

from afvdesign.library import builtin
from afvdesign.models import Vehicle
from combat.battles.storage import drafts
from combat.models.battles import Battle
from tests.combat.battles.map_helpers import photograph, tap
from tests.support.pages import settle


def press(page, name, role="button"):
    """By keyboard, as a tap so soon after another would count as a double tap."""
    page.get_by_role(role, name=name, exact=True).first.press("Enter")
    settle(page)
    expect(page.locator(".htmx-settling")).to_have_count(0)


@pytest.mark.parametrize("width", [390, 1280])
def test_a_combined_battle_on_a_map_is_set_up_on_one_page(
    new_page, sign_in, member, assert_accessible, width
):
    builtin.load()
    abrams, page = Vehicle.objects.get(builtin_key="m1-abrams"), new_page(width=width)
    page.on("dialog", lambda dialog: dialog.accept())
    sign_in(page, member)
    page.goto("/battles/")
    page.get_by_role("button", name="Set up a battle").click()
    forces = page.locator("#forces")
    page.locator("[name=add-vehicle]").select_option(str(abrams.pk))
    expect(page.locator("#units-preview")).to_contain_text(f"Cr{4 * abrams.cost:,}")
    photograph(page, f"setup-blank-{width}")
    press(page, "Add them")
    expect(forces).to_contain_text("Red 4")

    page.locator("#settings [name=b]").fill("Zhodani")
    expect(page.locator("[name=add-platoon] option:checked")).to_have_text("Zhodani")
    for tab, added in (("Infantry", "Rifle squad"), ("Trucks", "Truck"), ("Guns", "Field howitzer")):
        press(page, tab, "link")
        expect(page.locator("#units-preview")).to_contain_text(added)
        page.locator("[name=add-platoon]").select_option("b")
        press(page, "Add them")
        expect(forces).to_contain_text(f"4 × {added}")
    press(page, "Assign an observer", "link")
    press(page, "Save")
    expect(forces).to_contain_text("Directed by Zhodani 1")
    press(page, "Remove Zhodani 2nd Platoon")
    expect(forces).not_to_contain_text("Truck")
    press(page, "Edit Red 1st Platoon", "link")
    page.get_by_label("Remove Red 4").check()
    photograph(page, f"setup-platoon-{width}")
    press(page, "Save")
    expect(forces).to_contain_text(f"3 × {abrams.name}")

    assert len({tick.bounding_box()["x"] for tick in page.locator("[name=real_dice]").all()}) == 1
    page.get_by_label("Morale and rallying").check()
    page.get_by_label("Objectives").fill("The mill")
    page.locator("[name=map]").select_option("river")
    expect(page.locator("[name=real_dice][value=hit]")).to_be_hidden()
    expect(page.locator("#readiness")).to_contain_text("Place “The mill” on the map.")
    page.get_by_label("Morale and rallying").click()
    page.get_by_label("Open record sheets").check()
    page.locator("[name=real_dice][value=hit]").check()
    press(page, "Pick the place of The mill")
    tap(page, (30, 40))
    expect(page.locator(".map-objective circle")).to_be_visible()
    page.get_by_label("Your part").select_option("a")
    settle(page)
    assert_accessible(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    photograph(page, f"setup-ready-{width}")

    # Start waits for the last thing typed.
    page.get_by_label("Name of the battle").fill("Mill Race")
    page.get_by_role("button", name="Start the battle").click()
    page.wait_for_url("**/links/")
    battle = Battle.objects.get()
    setup = drafts.setup_of(battle)
    assert (setup.name, setup.real_dice, battle.referee_plays) == ("Mill Race", ("hit",), "a")
    assert setup.objectives[0].position == pytest.approx((30, 40), abs=0.5)


def test_a_half_filled_form_outlasts_a_look_at_another_tab(new_page, sign_in, member):
    page = new_page(width=390)
    sign_in(page, member)
    page.goto("/battles/")
    page.get_by_role("button", name="Set up a battle").click()
    press(page, "Infantry", "link")
    page.get_by_label("How many").fill("7")
    page.get_by_label("Platoon’s name").fill("Foresters")
    page.locator("[name=add-platoon]").select_option("b")
    press(page, "Trucks", "link")
    expect(page.locator("#units-preview")).to_contain_text("4 × Truck")
    press(page, "Infantry", "link")
    expect(page.locator("#units-preview")).to_contain_text("7 × Rifle squad")
    press(page, "Add them")
    expect(page.locator("#forces")).to_contain_text("Blue 7")
    expect(page.locator("#forces")).to_contain_text("Foresters")
    press(page, "Trucks", "link")
    expect(page.locator("#units-preview")).to_contain_text("Truck")
    press(page, "Infantry", "link")
    expect(page.locator("#units-preview")).to_contain_text("Rifle squad")
    expect(page.get_by_label("Platoon’s name")).to_have_value("")
