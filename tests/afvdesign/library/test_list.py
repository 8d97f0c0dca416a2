import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from afvdesign.library import builtin, listing, picker
from afvdesign.library.filters import VehicleFilter
from afvdesign.models import Revision, Vehicle
from afvdesign.rules.charts import PRINTED
from afvdesign.rules.charts.figures import with_values
from afvdesign.rules.design.stock import STOCK
from tests.afvdesign.library.helpers import PANEL, PickForm, listed, pick, words

pytestmark = pytest.mark.django_db


@pytest.fixture
def four(shelve, other_member):
    """TL 6, 8, 15, 15; 35, 53, 12, 200 tons; each dearer than the last; front armor 30, 55, 12, 42."""
    return [
        shelve("Mâtin", tags=("militia",), notes="Built on Regina, 100% local"),
        shelve("abrams", like="m1-abrams", tags=("militia reserve", "terran")),
        shelve("Kiyoshi", like="kiyoshi", owner=other_member),
        shelve("Meson", like="meson-carrier", owner=None),
    ]


def test_search_filters_and_order(mine, four, other_member):
    expected = {
        "": "Meson Kiyoshi abrams Mâtin",
        "q=MATIN": "Mâtin",
        "q=regina+militia": "Mâtin",
        "q=%25": "Mâtin",
        "q=smoothbore": "abrams",
        "q=regina+smoothbore": "",
        "tl_min=8&tl_max=14": "abrams",
        "size=super_heavy": "Meson",
        "suspension=tracks": "abrams Mâtin",
        "weapon=fusion_y": "Kiyoshi",
        "weapon=none": "",
        "cost_min=2,327,860&cost_max=Cr6257000": "Kiyoshi abrams",
        "cost_max=2,327,859": "Mâtin",
        "armor_min=30&armor_max=42": "Meson Mâtin",
        "legal=no": "Meson",
        "legal=yes&tl_min=15": "Kiyoshi",
        f"designer={other_member.pk}": "Kiyoshi",
        "designer=built-in": "Meson",
        "tag=Militia": "Mâtin",
        "sort=name": "abrams Kiyoshi Mâtin Meson",
        "sort=tl": "Mâtin abrams Kiyoshi Meson",
        "sort=-tons&view=table": "Meson abrams Mâtin Kiyoshi",
        "sort=cost": "Mâtin abrams Kiyoshi Meson",
        "sort=-armor": "abrams Meson Mâtin Kiyoshi",
    }
    assert {query: " ".join(listed(mine, query)) for query in expected} == expected


def test_an_unreadable_filter_is_named_and_left_out(mine, four):
    page = mine.get("/library/?cost_max=lots&size=light")
    assert "Cost up to (Cr) was left out. Enter whole credits" in words(page)
    assert 'value="lots"' in page.text
    assert "1 vehicle " in words(page)


@pytest.mark.parametrize("junk", ["%00", "9" * 22, "-1", "%ED%A0%80", "%22%3E%3Cscript%3Ex"])
def test_junk_in_the_address_is_harmless(mine, four, junk):
    page = mine.get(
        "/library/?" + "&".join(f"{key}={junk}" for key in (*VehicleFilter.base_filters, "page", "deleted"))
    )
    assert page.status_code == 200
    assert "<script>x" not in page.text


def test_a_filter_in_place_leaves_a_tidy_address(mine, four):
    fragment = mine.get("/library/?q=&size=light&tag=&sort=-updated&view=table", headers=PANEL)
    assert fragment.headers["HX-Replace-Url"] == "/library/?size=light&view=table"
    assert "<form" not in fragment.text


def test_pages_hold_each_vehicle_once_with_a_fixed_number_of_queries(mine, shelve):
    def queries():
        with CaptureQueriesContext(connection) as made:
            listed(mine, "tl_min=6&tag=a")
        return len(made)

    shelve("00", tags=("a",))
    for_one = queries()
    for number in range(1, 30):
        shelve(f"{number:02}", tags=("a",))
    assert queries() == for_one
    assert listed(mine, "sort=cost") + listed(mine, "sort=cost&page=99") == [f"{n:02}" for n in range(30)]
    by_table = [listed(mine, f"sort=-cost&view=table&page={page}") for page in (1, 2)]
    assert by_table[0] + by_table[1] == [f"{n:02}" for n in reversed(range(30))]
    assert 'href="?tag=a&amp;page=2"' in mine.get("/library/?q=&tag=a&size=", headers=PANEL).text


def test_a_search_finds_the_same_whether_the_word_is_rare_or_common(mine, four, monkeypatch):
    for few in (0, 1, 2):
        monkeypatch.setattr("afvdesign.library.filters._FEW", few)
        assert listed(mine, "q=militia&sort=-name") == ["Mâtin", "abrams"]
        assert listed(mine, "q=militia&sort=name&view=table") == ["abrams", "Mâtin"]


def test_a_comparison_marks_what_differs(mine, shelve):
    first, second = shelve("First"), shelve("Second", armor={"layers": 4})
    page = words(mine.get(f"/library/compare/?id={second.pk}&id={first.pk}"))
    assert "Armor, front ≠ 24 30" in page
    assert "Armor layers ≠ 4 5" in page
    assert "Suspension Tracks Tracks" in page
    assert "Rate of fire 4 4 Penetration 40 within 1 km" in page


def test_five_are_too_many_to_compare(mine, four, shelve):
    ids = [vehicle.pk for vehicle in four]
    assert mine.get("/library/compare/", {"id": ids}).status_code == 200
    assert "Up to 4 vehicles" in words(
        mine.get("/library/compare/", {"id": [*ids, shelve().pk]}, follow=True)
    )


def test_listed_figures_follow_a_corrected_chart(mine, shelve, monkeypatch):
    vehicle = shelve()
    builtin.load()
    monkeypatch.setattr("afvdesign.rules.design.PRINTED", with_values(PRINTED, {"armor.tl6_7.points": 7}))
    monkeypatch.setattr(listing, "rules_fingerprint", lambda: "next release")
    builtin.load()
    assert listed(mine, "armor_min=35&tl_max=6&q=Mastiff") == ["Mastiff"] * 2
    refreshed = Vehicle.objects.get(pk=vehicle.pk)
    assert (refreshed.front_armor, refreshed.version, refreshed.updated) == (35, 1, vehicle.updated)
    assert listing.refresh_stale() == 0


def test_the_fingerprint_notices_an_edited_chart(monkeypatch, tmp_path):
    monkeypatch.setattr("afvdesign.rules.__file__", str(tmp_path / "__init__.py"))
    fingerprints = set()
    for chart in ("POINTS = 6", "POINTS = 7"):
        (tmp_path / "charts.py").write_text(chart)
        fingerprints.add(listing.rules_fingerprint.__wrapped__())
    assert len(fingerprints) == 2


def test_the_built_in_vehicles_load_once(client):
    builtin.load()
    builtin.load()
    assert Vehicle.objects.count() == Revision.objects.count() == 3 + len(STOCK)
    assert listed(client, "legal=no") == ["Imperium Meson Gun Carrier"]
    by_key = {vehicle.builtin_key: vehicle for vehicle in Vehicle.objects.built_in()}
    assert [by_key[key].cost for key in ("m1-abrams", "kiyoshi")] == [2_327_860, 6_257_000]
    for era, levels in {"low": range(6, 9), "middle": range(9, 13), "high": range(13, 16)}.items():
        tank, apc, support = (by_key[f"{era}-{role}"] for role in ("tank", "apc", "support"))
        assert all(vehicle.tech_level in levels and vehicle.weapon for vehicle in (tank, apc, support))
        assert tank.front_armor > apc.front_armor
        assert apc.design.passengers >= 8


def test_an_upgrade_adds_stock_vehicles_below_the_members_own(mine, shelve, monkeypatch):
    with monkeypatch.context() as before:
        before.setattr(builtin, "STOCK", ("low-tank",))
        builtin.load()
    own = shelve("Ram battle tank")
    builtin.load()
    assert Vehicle.objects.built_in().count() == 3 + len(STOCK)
    newest = Vehicle.objects.latest("updated")
    assert (newest.pk, newest.version, newest.design) == (own.pk, 1, own.design)


def test_the_picker_takes_only_what_the_viewer_may_see(shelve, member, other_member):
    secret = shelve("Nightshade", visibility="private")
    assert pick(member, str(secret.pk)).is_valid()
    for value in (str(secret.pk), "9" * 30, "\0", "0"):
        form = pick(other_member, value)
        assert "not shared with you" in str(form.errors)
        assert "Nightshade" not in str(form["vehicle"])
    assert not PickForm({"vehicle": secret.pk}).is_valid()


def test_the_picker_stays_short_but_keeps_its_choice(shelve, member, mine, monkeypatch):
    monkeypatch.setattr(picker, "SHORT_LIST", 2)
    oldest, *_ = [shelve(name) for name in ("Oldest", "Old", "New", "Newest")]
    drawn = str(pick(member, oldest.pk)["vehicle"])
    assert f'<option value="{oldest.pk}" selected>Oldest (TL6, 35 t, by member)' in drawn
    assert ">Old (" not in drawn
    assert words(mine.get("/library/search/?q=OLDEST")) == "Oldest (TL6, 35 t, by member), Cr566,260"


def test_guessed_figures_link_to_their_rulings(mine, shelve):
    plain = shelve(secondary_weapons=[])
    wheeled = shelve(suspension="wheels", secondary_weapons=[{"type": "autocannon"}])
    assert "/rulings/#" not in mine.get(plain.get_absolute_url()).text
    for address in (wheeled.get_absolute_url(), f"/library/compare/?id={plain.pk}&id={wheeled.pk}"):
        page = mine.get(address).text
        for ruling in ("secondary-figures", "secondary-turret-power", "mountains"):
            assert f'href="/rulings/#{ruling}"' in page


@pytest.mark.parametrize("view", ["", "table"])
def test_a_page_never_reads_every_match(mine, four, view):
    with CaptureQueriesContext(connection) as made:
        listed(mine, f"view={view}&sort=cost")
    ordered = [query["sql"] for query in made if 'ORDER BY "afvdesign_vehicle"."cost"' in query["sql"]]
    assert ordered and all("LIMIT" in sql for sql in ordered)


def test_a_tag_stays_text_and_leads_to_its_vehicles(mine, shelve):
    tagged = shelve("Tagged", tags=("<b>r&d 100%",))
    shelve("Plain")
    link = "/library/?tag=%3Cb%3Er%26d%20100%25"
    for address in ("/library/", tagged.get_absolute_url()):
        assert f'<a class="tag" href="{link}">&lt;b&gt;r&amp;d 100%</a>' in mine.get(address).text
    assert listed(mine, link.partition("?")[2]) == ["Tagged"]
