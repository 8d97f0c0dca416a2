"""The pack as it comes out of the printer."""

import re
from collections import Counter
from itertools import groupby

import pytest
from msgspec.structs import replace

from combat.battles.seats import seats_of
from combat.battles.storage import drafts, store
from combat.engine.scenarios import READY
from tests.combat.battles.pack import printing
from tests.combat.battles.pack.forces import fullest
from tests.combat.battles.pack.printing import faults_of, owner_of, printed, scale_bar_mm, text_of
from tests.support.pages import at, settle

SECRETS = {"side_briefings": {"a": "ALPHA", "b": "BRAVO"}, "referee_briefing": "UMPIRE"}
LARGEST = max(READY.values(), key=lambda scenario: len(scenario.setup().units))


def roster_labels(page):
    """Only a unit's label on its roster is set in 11 pt."""
    runs = groupby(page.chars, key=lambda letter: abs(letter["size"] - 11) < 0.1)
    return ["".join(each["text"] for each in run).strip() for is_label, run in runs if is_label]


def assert_sheets_have_one_owner(pages):
    owners = [owner_of(page) for page in pages]
    assert all(len(set(owners[front : front + 2]) - {None}) == 1 for front in range(0, len(owners), 2))


def test_the_largest_ready_scenario(page, member, sign_in):
    setup = LARGEST.setup(on_map=True, **SECRETS)
    battle = store.start_battle(member, setup)
    seats = seats_of(battle)
    sign_in(page, member)
    pages = printed(page, at("battles:pack", battle.pk))
    assert (round(pages[0].width), round(pages[0].height)) == (595, 842)
    assert [(each.page_number, faults_of(each)) for each in pages if faults_of(each)] == []
    assert_sheets_have_one_owner(pages)

    found = Counter((owner_of(each), label) for each in pages for label in roster_labels(each))
    assert found == {(f"Side {setup.side_of[unit.id].upper()} only", unit.label): 1 for unit in setup.units}

    words = {"Referee only": ["UMPIRE", seats["referee"].token]}
    for side, secret in SECRETS["side_briefings"].items():
        words[f"Side {side.upper()} only"] = [secret, seats[side].token]
    for owner, secrets in words.items():
        for secret in secrets:
            assert {owner_of(each) for each in pages if secret in text_of(each)} == {owner}
    for key, name in setup.name_of.items():
        readers = {owner_of(each) for each in pages if name in text_of(each)}
        assert readers - {"Referee only"} == {f"Side {setup.side_of[key].upper()} only"}

    # The map's grid lines are 10 cm apart, whatever its scale.
    overview = next(each for each in pages if "on the table" in text_of(each) and "north" in text_of(each))
    bar_cm = int(re.search(r"or (\d+) cm on the table", text_of(overview))[1])
    assert scale_bar_mm(overview) == pytest.approx(printing.grid_mm(overview)[0] * bar_cm / 10, rel=0.01)
    true_size = [each for each in pages if "10 cm at true size" in text_of(each)]
    assert [scale_bar_mm(each) for each in true_size] == pytest.approx([100] * 3, rel=0.01)
    assert all(each.page_number % 2 for each in true_size)
    reference = [each.page_number for each in pages if "Reference:" in text_of(each)]
    assert reference[0] % 2 and reference == [reference[0], reference[0] + 1]


def test_tiles_are_at_true_scale_and_cover_the_map(page, member, sign_in):
    sign_in(page, member)
    address = at("battles:scenario_pack", "crossroads")
    pages = printed(page, f"{address}?reader=a&parts=tiles&paper=letter&sides=1")
    # 64 by 64 cm, in tiles of 18 by 21.
    assert (pages[0].width, pages[0].height, len(pages)) == (612, 792, 4 * 4)
    for tile in (pages[0], pages[5]):
        assert scale_bar_mm(tile) == pytest.approx(100, rel=0.01)
        assert printing.grid_mm(tile) == pytest.approx([100] * 5, rel=0.01)
    assert "match the marks on the north, east, south, west edges" in text_of(pages[5])


def crowd(count):
    """All on one spot of Side A's zone."""
    setup = READY["crossroads"].setup(on_map=True)
    first, *_ = setup.units
    copies = (replace(first, id=f"x{number}", label=f"X{number}") for number in range(count))
    return replace(setup, units=(*setup.units, *copies))


@pytest.mark.parametrize(("count", "has_room"), [(30, True), (150, False)])
def test_the_map_names_every_unit_of_a_crowd_or_says_that_it_cannot(page, member, sign_in, count, has_room):
    sign_in(page, member)
    address = at("battles:pack", drafts.create(member, crowd(count)).pk)
    (sheet,) = printed(page, f"{address}?reader=a&parts=map")
    assert faults_of(sheet) == []
    names = set(page.locator(".map-short").all_text_contents())
    assert (names >= {f"X{number}" for number in range(count)}) == has_room
    assert ("Some names have no room" not in text_of(sheet)) == has_room
    # No more than eight fit beside one counter, and the rest need a line to it.
    assert not has_room or page.locator(".map-leaders").get_attribute("d").count("M") >= count - 8


def test_the_fullest_forces_and_longest_words_run_on_without_loss(page, member, sign_in):
    setup = fullest()
    sign_in(page, member)
    pages = printed(page, f"{at('battles:pack', drafts.create(member, setup).pk)}?paper=letter")
    assert [(each.page_number, faults_of(each)) for each in pages if faults_of(each)] == []
    assert_sheets_have_one_owner(pages)
    assert sum("Reference:" in text_of(each) for each in pages) == 2
    labels = ["".join(label.split()) for each in pages for label in roster_labels(each)]
    # A unit that runs over a page has its label on both.
    assert [label for label, _ in groupby(labels)] == ["".join(unit.label.split()) for unit in setup.units]
    orders = "".join(text_of(each) for each in pages if owner_of(each) == "Side A only")
    assert re.findall(r"Order (\d+)\.", orders) == [str(number) for number in range(80)]


def test_choosing_the_parts_on_a_phone(new_page, member, sign_in):
    page = new_page(width=390)
    sign_in(page, member)
    battle = drafts.create(member, replace(READY["crossroads"].setup(), **SECRETS))
    page.goto(at("battles:setup", battle.pk))
    page.get_by_role("link", name="Print the game pack").click()
    page.get_by_label("Blue only").check()
    for part in ("Reference sheet", "Counters to cut out", "Turning and aspect gauges"):
        page.get_by_label(part).uncheck()
    page.get_by_label("Paper").select_option("letter")
    settle(page)
    assert page.locator(".pack-page h2").all_inner_texts() == ["Windmill Crossroads", "Gun Section"]
    assert "BRAVO" in page.content() and "ALPHA" not in page.content()
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert [(each.width, each.height) for each in printed(page)] == [(612, 792)] * 2
