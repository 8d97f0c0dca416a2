"""Rule sets in the designer and the library. An M-1 weighs 53 tons and costs Cr2,327,860 as printed."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest

from afvdesign.library import saving
from afvdesign.library.changes import changes_between
from afvdesign.models import Vehicle
from afvdesign.rules.charts import PRINTED
from afvdesign.rules.design.examples import example
from afvdesign.rules.design.link import from_token, to_token
from tests.afvdesign.house_rules.helpers import as_member, thursday
from tests.support.house_rules import stored
from tests.support.pages import at
from tests.support.rule_sets import THURSDAY

pytestmark = pytest.mark.django_db
M1 = example("m1-abrams")


def design_at(address):
    return from_token(parse_qs(urlsplit(address).query)["d"][0])


def test_new_designs_start_under_the_default_and_links_stay_as_they_are(client, admin):
    stored(admin, THURSDAY, default=True)
    stored(admin, thursday(hull__cost_per_ton=5))
    page = client.get(at("designer:index"))
    assert page.context["design"].charts == THURSDAY and "Thursday rules" in page.text
    for role in ("blank", "tank"):
        assert design_at(client.get(at("designer:start"), {"tl": 8, "role": role}).url).charts == THURSDAY
    assert from_token(client.get(at("learn:first_design")).context["token"]).charts == THURSDAY
    assert client.get(at("designer:index"), {"d": to_token(M1)}).context["design"].charts is PRINTED


def test_switching_shows_the_effect_and_keeps_the_place(member):
    stored(member, thursday(hull__cost_per_ton=1100))
    armed = M1.under(THURSDAY).but(main_weapon={"type": "long_gun", "rounds": 10})
    client = as_member(member)
    (dearer,) = client.get(at("house_rules:switch"), {"d": to_token(M1), "vehicle": 7}).context["choices"]
    assert dearer.move.effects == [("Cost", "Cr2,327,860", "Cr2,333,160", "+Cr5,300")]
    assert design_at(dearer.address).charts.hull.cost_per_ton == 1100 and dearer.address.endswith(
        "&vehicle=7"
    )
    page = client.get(at("house_rules:switch"), {"d": to_token(armed)})
    assert "These rules have no Long gun" in page.text
    assert design_at(page.context["choices"][-1].address).main_weapon.type == "heavy_turret_gun"
    assert client.get(at("house_rules:switch"), {"d": "1x"}).status_code == 400


def test_a_saved_design_stays_as_it_is_until_its_owner_takes_the_newer_revision(member, other_member):
    first = stored(other_member, thursday(hull__cost_per_ton=1100))
    vehicle = saving.create(member, saving.Draft(M1.under(first.charts), "club", ("tank",)))
    client, address = as_member(member), vehicle.get_absolute_url()
    assert "newer-rules" not in client.get(address).text
    newer = stored(other_member, thursday(hull__cost_per_ton=1200, hull__seat_kg=5000))
    assert Vehicle.objects.get().cost == 2_333_160
    assert "newer-rules" not in as_member(other_member).get(address).text
    offer = client.get(address).text.partition("newer-rules")[2].partition("</section>")[0]
    # Four of crew, each 4.5 tons heavier.
    assert "(+Cr5,300)" in offer and "(+18.000 t)" in offer and "Legal: Yes → <b>No" in offer
    assert client.get(at("house_rules:show", first.house_rules_id)).context["behind"] == [vehicle]

    stale = client.post(at("house_rules:move", vehicle.pk), {"rules": newer.pk, "revision": 0}, follow=True)
    assert "saved again meanwhile" in stale.text
    moved = client.post(at("house_rules:move", vehicle.pk), {"rules": newer.pk, "revision": 1}, follow=True)
    now = Vehicle.objects.get()
    assert (now.version, now.cost, now.legal, now.tags) == (2, 2_338_460, False, ("tank",))
    assert "newer-rules" not in moved.text and now.revisions.get(number=1).design.charts == first.charts


def test_the_clubs_default_is_offered_before_a_revision_that_no_admin_has_chosen(member):
    revisions = [stored(member, thursday(hull__cost_per_ton=cost), default=cost == 2) for cost in (1, 2, 3)]
    oldest, current = (saving.create(member, saving.Draft(M1.under(each.charts))) for each in revisions[:2])
    client = as_member(member)
    assert "Move it to revision 2" in client.get(oldest.get_absolute_url()).text
    page = client.get(current.get_absolute_url()).text
    assert "Move it to revision 3" in page and "default is still revision 2" in page


def test_the_offer_tells_of_figures_that_show_in_no_total(member):
    first = thursday(main_weapons__field_howitzer__range_m=14_000, hull__cost_per_ton=1100)
    gun = M1.but(rules=first, main_weapon={"type": "field_howitzer"})
    vehicle = saving.create(member, saving.Draft(gun))
    stored(member, first)
    later = {"secondary_weapons__light_machinegun__bands__0__1": 5, "main_weapons__chain_gun__cost": 1}
    stored(member, thursday(hull__cost_per_ton=1100, **later))
    page = as_member(member).get(vehicle.get_absolute_url()).text
    assert re.findall("<li>(.*?)</li>", page.partition("on the charts")[2].partition("</ul>")[0]) == [
        "Light machinegun: effective penetration 3 → 5",
        "Field howitzer: range 14,000 m → 11,000 m",
    ]


def test_the_history_gives_a_revised_figure_once():
    old, new = (saving.Draft(M1.under(thursday(hull__cost_per_ton=price))) for price in (1100, 1200))
    assert changes_between(old, new) == [("House figures", "Hull: price a ton Cr1,100 → Cr1,200")]
