"""The editor's autosave."""

import json
from urllib.parse import urlencode

import pytest
import shapely

from combat.models.maps import SavedMap
from combat.rules.terrain import generate_map, read_map
from tests.support.pages import hidden_fields

SQUARE = [[10, 10], [20, 10], [20, 20], [10, 20]]
FLAT = [[1, 1], [2, 2], [3, 3]]


class Tab:
    def __init__(self, client, saved):
        page = client.get(saved.get_absolute_url())
        table, hidden = page.context["map"], hidden_fields(page)
        self.client, self.address = client, f"{saved.get_absolute_url()}save/"
        self.fields = {name: hidden[name] for name in ("version", "tab", "stamp", "drawn_table")}
        self.fields |= {"name": table.name, "width": table.width, "height": table.height}

    def send(self, *features, **fields):
        self.body = urlencode(self.fields | {"features": json.dumps(features)} | fields)
        return self.client.post(self.address, self.body, content_type="application/x-www-form-urlencoded")


@pytest.fixture
def tab(client, saved):
    return Tab(client, saved)


def stored():
    return read_map(SavedMap.objects.get().text)


def woods(number, points=SQUARE, **keys):
    return {"number": number, "kind": "woods", "points": points} | keys


def test_an_outline_that_crosses_itself_is_mended(tab):
    tab.send(woods(0, [[10, 10], [30, 10], [30, 30], [10, 30], [12, 8], [8, 8]], sketch="corners"))
    assert (30, 30) in stored().features[0].points


@pytest.mark.parametrize(
    ("bad", "words"),
    [
        (woods(1, FLAT, sketch="corners"), "encloses nothing"),
        (woods(1, [[1, 1]], kind="road", sketch="corners"), "at least 2"),
        (woods(1, [[1, 1], [130, 1], [1, 9]]), "runs off the 120 by 90 cm table"),
        (woods(1, kind="lava"), "must be one of road"),
    ],
)
def test_a_bad_shape_is_named_and_the_good_ones_are_kept(tab, bad, words):
    reply = tab.send(woods(0, name="Before"), bad, woods(2, name="After"))
    assert "A new shape was left out" in reply.text and words in reply.text
    assert [each.name for each in stored().features] == ["Before", "After"]


def test_a_bad_height_costs_neither_the_shape_nor_the_height_before(tab):
    tab.send(woods(0, height_m="30"))
    reply = tab.send(woods(0, height_m="tall", name="Old"), woods(1, height_m="9000"))
    assert "must be a whole number" in reply.text and "at most 3,000" in reply.text
    assert [(each.name, each.height_m) for each in stored().features] == [("Old", 30), ("", None)]


def test_a_full_map_takes_what_fits(tab, monkeypatch):
    monkeypatch.setattr("combat.rules.terrain.maps.MAX_POINTS", 12)
    reply = tab.send(*(woods(number, name=str(number)) for number in range(5)))
    assert [each.name for each in stored().features] == ["0", "1", "2"]
    assert reply.text.count("A new shape was left out") == 2


def test_a_table_too_small_for_its_features_is_refused_and_the_rest_is_saved(tab):
    reply = tab.send(woods(0), width="15", name="Renamed")
    assert reply.status_code == 422 and "runs off" in reply.text
    assert (stored().width, stored().name, len(stored().features)) == (120, "Renamed", 1)


def test_the_pictures_on_offer_follow_the_tables_size(tab):
    reply = tab.send(width="400", height="300").text
    assert "4,000 × 3,000" in reply and "scale=10" in reply and "scale=20" not in reply


def test_numbers_outlast_removals_and_reloads(client, saved, tab):
    tab.send(*(woods(number, name=name) for number, name in enumerate("ABC")))
    tab.send({"number": 0})
    later = Tab(client, saved)
    later.send(woods(2, name="Changed"))
    later.send(woods(0, name="A"))
    assert [each.name for each in stored().features] == ["A", "B", "Changed"]


def test_an_older_tab_cannot_overwrite_but_a_save_whose_reply_was_lost_passes(client, saved, tab):
    older = Tab(client, saved)
    assert [tab.send(woods(0), name="First").status_code for _ in range(2)] == [200, 200]
    assert "changed in another tab" in older.send(name="Stale").text
    assert (stored().name, len(stored().features), SavedMap.objects.get().version) == ("First", 1, 2)


@pytest.mark.parametrize("features", ["{", "{}", "[1]", '[{"number": -1}]', '[{"number": true}]'])
def test_a_garbled_change_changes_nothing(tab, saved, features):
    assert tab.send(features=features, name="Other").status_code == 422
    assert SavedMap.objects.get().text == saved.text


def test_an_edit_costs_what_changed_however_large_the_map(client, saved):
    def bytes_both_ways(features):
        text = generate_map(1, 400, 400, features=features).to_json()
        SavedMap.objects.update(text=text, feature_numbers=[])
        tab = Tab(client, saved)
        reply = tab.send(woods(3, name="Crow Wood"), {"number": 4})
        assert stored().features[3].name == "Crow Wood"
        return len(tab.body), len(reply.content)

    small, large = bytes_both_ways(20), bytes_both_ways(1000)
    assert large[0] <= small[0] + 10 < 600
    assert large[1] <= small[1] + 10 < 2000


def test_an_edit_checks_the_outline_of_no_other_feature(client, saved, monkeypatch):
    SavedMap.objects.update(text=generate_map(1, 400, 400, features=100).to_json(), feature_numbers=[])
    tab, checked = Tab(client, saved), set()
    monkeypatch.setattr(shapely, "is_valid", lambda outline: checked.add(outline) or True)
    tab.send(woods(3), name="Renamed")
    assert checked == {shapely.Polygon(SQUARE)}


def test_roads_that_were_saved_before_count_towards_the_limit(tab, monkeypatch):
    # Of its eight stretches, the 7th and 8th lie on the 1st, and the 8th on the 2nd: three overlaps.
    to_and_fro = [[10, 10], [20, 10]] * 4 + [[10, 10]]
    monkeypatch.setattr("combat.rules.terrain.maps.MAX_ROAD_OVERLAPS", 5)
    replies = [tab.send({"number": number, "kind": "road", "points": to_and_fro}) for number in (0, 1)]
    assert ["runs over itself" in reply.text for reply in replies] == [False, True]
    assert len(stored().features) == 1
