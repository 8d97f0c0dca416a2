"""What a draft would do to the library and the league."""

import pytest

from afvdesign.library import saving
from afvdesign.rules.charts.house import house_charts
from afvdesign.rules.design.examples import example
from combat.house_rules import views
from hulldown.core.models import Job
from tests.afvdesign.house_rules.helpers import Tab, as_member, start
from tests.support.house_rules import stored
from tests.support.pages import at
from tests.support.rule_sets import THURSDAY

pytestmark = pytest.mark.django_db
M1 = example("m1-abrams")


def tank(owner, name, gun, visibility="club", design=M1):
    """With 40 points of armor in front, so that penetration matters."""
    built = design.but(name=name, main_weapon={"type": gun, "rounds": 20}, armor={"layers": 5})
    return saving.create(owner, saving.Draft(built, visibility))


@pytest.fixture(params=["at once", "as a job"])
def as_a_job(request, monkeypatch):
    if request.param == "as a job":
        monkeypatch.setattr(views, "MAX_AT_ONCE", 0)
    return request.param == "as a job"


def test_prices_legality_and_places_move_and_private_designs_stay_private(admin, member, as_a_job):
    tank(admin, "Heavy", "heavy_turret_gun", "private")
    tank(member, "Smoothbore", "hvap_smoothbore")
    hidden = tank(member, "Secret", "hvap_smoothbore")
    client = as_member(admin)
    pk = start(client)
    address = at("rules_effect:draft", pk)
    assert "No figure changes" in client.get(address).text
    Tab(client, pk, "main-weapons").type(
        {"main_weapons.heavy_turret_gun.cost": "25000", "main_weapons.hvap_smoothbore.tech_level": "12"}
    )
    Tab(client, pk, "ranges").type({f"main_weapons.hvap_smoothbore.bands.{n}.1": "0" for n in range(3)})
    assert "Secret" in client.get(address).text
    saving.revise(hidden, saving.Draft(hidden.design, "private"), member, made_from=1)

    page = client.get(address)
    assert "Secret" not in page.text and page.context["compared"] == 2
    changed = [
        (each.name, each.cost_after - each.cost_before, each.verdict[:16]) for each in page.context["changed"]
    ]
    assert changed == [("Smoothbore", 0, "Becomes illegal."), ("Heavy", 5000, "")]
    # The smoothbore had 45 points against 40, and now has none.
    assert [(each.name, each.before, each.after) for each in page.context["places"]] == [
        ("Heavy", 2, 1),
        ("Smoothbore", 1, 2),
    ]
    assert page.context["places"][1].wins_after == "0%"
    client.get(address)
    assert list(Job.objects.values_list("owner", flat=True)) == [admin.pk] * 2 * as_a_job


def test_taking_a_weapon_away_names_the_designs_that_have_it(admin):
    revision = stored(admin, THURSDAY)
    tank(admin, "Longbow", "long_gun", design=M1.under(THURSDAY))
    client, pk = as_member(admin), revision.house_rules_id
    client.post(at("house_rules:remove_weapon", pk), {"weapon": "long_gun"})
    (changed,) = client.get(at("rules_effect:draft", pk)).context["changed"]
    # Cr3,000 less for the gun, and Cr20 less for each of 20 rounds.
    assert "Long gun" in changed.verdict and changed.cost_before - changed.cost_after == 3400
    as_default = client.get(at("rules_effect:default"), {"rules": revision.pk})
    assert (as_default.context["compared"], as_default.context["left_out"]) == (1, 0)
    other = stored(admin, house_charts("Other", {}, {"hull.cost_per_ton": 900}))
    as_default = client.get(at("rules_effect:default"), {"rules": other.pk})
    assert (as_default.context["compared"], as_default.context["left_out"]) == (0, 1)


def test_the_places_are_those_of_the_league_itself(admin):
    """Two that tie, and one with a gun that only one of the rule sets has."""
    revision = stored(admin, THURSDAY)
    for name in ("Twin A", "Twin B"):
        tank(admin, name, "heavy_turret_gun")
    tank(admin, "Longbow", "long_gun", design=M1.under(THURSDAY))
    client, pk = as_member(admin), revision.house_rules_id

    def league(rules):
        return [
            each.vehicle.name for each in client.get(at("odds:league"), {"rules": rules}).context["standings"]
        ]

    def moves(page):
        return [(each.name, each.before, each.after) for each in page.context["places"]]

    assert (league("printed"), league(revision.pk)) == (["Twin A", "Twin B"], ["Longbow", "Twin A", "Twin B"])
    page = client.get(at("rules_effect:default"), {"rules": revision.pk})
    assert moves(page) == [("Longbow", None, 1), ("Twin A", 1, 2), ("Twin B", 2, 3)]
    assert "Joins at 1" in page.text and "with the printed rules" in page.text
    client.post(at("house_rules:remove_weapon", pk), {"weapon": "long_gun"})
    page = client.get(at("rules_effect:draft", pk))
    assert moves(page) == [("Longbow", 1, None), ("Twin A", 2, 1), ("Twin B", 3, 2)]
    assert "Leaves from 1" in page.text and "with Thursday rules, revision 1" in page.text


def test_a_job_that_is_under_way_or_has_failed_says_so(admin, monkeypatch):
    monkeypatch.setattr(views, "MAX_AT_ONCE", 0)
    tank(admin, "Heavy", "heavy_turret_gun")
    client = as_member(admin)
    address = f"{at('rules_effect:default')}?rules={stored(admin, THURSDAY).pk}"
    client.get(address)
    Job.objects.update(state=Job.State.RUNNING, note="Playing the league…")
    assert "Playing the league…" in client.get(address).text
    Job.objects.update(state=Job.State.FAILED, note="It was cut off.")
    assert "It was cut off." in client.get(address).text
    assert client.get(address).context["changed_count"] == 1
