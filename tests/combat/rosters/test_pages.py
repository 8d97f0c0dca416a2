import pytest

from combat.battles.storage import drafts
from combat.engine.model import drafting
from combat.rosters import ledger
from tests.combat.rosters.helpers import (
    act,
    bought,
    change,
    url,
)
from tests.support.pages import hidden_fields

HX = {"HX-Request": "true"}


def test_undo_and_redo_restore_everything_and_keep_the_dice(owner, roster):
    start = ledger.unit_of(roster)
    act(owner, roster, "month")
    rolled = ledger.entries_of(roster).first().working
    act(owner, roster, "fuel", subject=1000)
    end = ledger.unit_of(roster)
    assert (end.day, end.funds) == (28, 10_000_000 - 4 * 2_327_860 - 2000)
    assert "Undid 2 entries" in act(owner, roster, "undo", subject=3).text
    assert ledger.unit_of(roster) == start
    assert [act(owner, roster, "redo").status_code for _ in range(3)] == [200, 200, 422]
    assert ledger.unit_of(roster) == end
    act(owner, roster, "undo", subject=3)
    act(owner, roster, "month")
    assert ledger.entries_of(roster).first().working == rolled
    assert act(owner, roster, "undo", subject=1).status_code == 422


def test_a_double_press_counts_once_and_an_older_tab_not_at_all(owner, roster):
    form = {"do": "week", "version": roster.version}
    replies = [owner.post(url("act", roster.pk), form | {"change_key": key}, headers=HX) for key in "aab"]
    assert [reply.status_code for reply in replies] == [200, 200, 409]
    assert "A week on active service" in replies[1].text
    assert ledger.unit_of(roster).day == 7


def test_buying_shows_prices_and_says_when_funds_go_below_zero(owner, roster, abrams):
    assert "Cr2,327,860" in owner.get(url("buy", roster.pk)).text
    form = {"vehicle": abrams.pk, "count": 1, "platoon": "First", "delivery": "stock", "payment": "cash"}
    assert "takes the unit's funds below zero" in owner.get(url("buy", roster.pk), form).text
    # Cr10,000,000 less five at Cr2,327,860.
    reply = owner.post(url("buy", roster.pk), form | {"version": roster.version}, follow=True)
    assert "Funds are below zero, at −Cr1,639,300." in reply.text


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("count", "0"),
        ("count", "9" * 40),
        ("platoon", "a\0b"),
        ("labels", "1,2,3"),
        ("interest", "nan"),
        ("months", ""),
    ],
)
def test_a_bad_purchase_is_marked_at_its_field_and_keeps_the_rest(owner, roster, abrams, field, value):
    form = {"vehicle": abrams.pk, "count": 2, "platoon": "Kept", "delivery": "stock", "payment": "credit"}
    form |= {"months": 12, "version": roster.version, field: value}
    reply = owner.post(url("buy", roster.pk), form)
    assert (reply.status_code, list(reply.context["form"].errors)) == (422, [field])
    assert field == "platoon" or 'value="Kept"' in reply.text
    assert "to pay now" not in owner.get(url("buy", roster.pk), form).text
    assert len(ledger.unit_of(roster).vehicles) == 4


@pytest.mark.parametrize(
    "do",
    [
        "",
        "undo",
        "return",
        "recall",
        "repair_one",
        "fuel",
        "wait",
        "salvage",
        "crews",
        *["march", "active", "pay_off", "repossess", "cancel_contract", "abstract_losses"],
    ],
)
def test_a_senseless_action_changes_nothing(owner, roster, do):
    assert act(owner, roster, do, subject="\0" + "9" * 30, battle="9" * 30).status_code == 422
    assert ledger.entries_of(roster).count() == 2


def test_selling_a_vehicle_and_the_ledger_as_a_file(owner, roster):
    owner.post(url("vehicle", roster.pk, 4), {"form": "dispose", "dispose-price": "1,000", "version": 1})
    owner.post(url("ledger", roster.pk), {"text": "=bonus", "credits": "-60", "version": 2})
    rows = owner.get(url("ledger_csv", roster.pk)).text.splitlines()
    assert rows[-2:] == ["3,0,Sold Hammers 4 (M-1 Abrams).,1000,689560,", "4,0,'=bonus,-60,689500,"]


def test_a_disbanded_unit_is_frozen_until_raised_again(owner, roster):
    owner.post(url("disband", roster.pk))
    assert act(owner, roster, "week").status_code == 422
    owner.post(url("disband", roster.pk), {"restore": 1})
    assert act(owner, roster, "week").status_code == 200


@pytest.mark.parametrize(
    ("who", "read", "write"), [("other_member", 404, 404), ("admin", 404, 404), (None, 302, 401)]
)
def test_only_its_owner_reaches_a_unit(request, client, member, roster, who, read, write):
    pages = [
        url(name, roster.pk)
        for name in ("unit", "needs", "buy", "contract", "people", "ledger", "ledger_csv")
    ]
    pages.append(url("vehicle", roster.pk, 1))
    client.force_login(member)
    assert {client.get(page).status_code for page in pages} == {200}
    client.logout()
    if who:
        client.force_login(request.getfixturevalue(who))
    assert {client.get(page).status_code for page in pages} == {read}
    form = {"do": "week", "version": roster.version, "unit": f"{roster.pk}:{roster.version}", "text": "x"}
    routes = [*pages[2:-2], pages[-1], url("act", roster.pk), url("disband", roster.pk), url("to_battle")]
    assert {client.post(route, form).status_code for route in routes} == {write}
    for page in (url("index"), url("abstract") + f"?a_unit={roster.pk}"):
        assert "Hammers" not in client.get(page).text
    roster.refresh_from_db()
    assert (roster.version, roster.disbanded) == (1, False)


def test_a_unit_cannot_join_or_read_another_referees_battle(client, member, other_member):
    battle, rival = drafts.create(member, drafting.blank_setup()), ledger.create(other_member, "Rivals")
    change(rival, bought)
    client.force_login(other_member)
    assert client.post(url("to_battle"), {"unit": f"{rival.pk}:1", "battle": battle.pk}).status_code == 404
    assert "cannot be found" in act(client, rival, "return", subject="a", battle=battle.pk).text


def test_an_abstract_battle_is_kept_in_its_address(owner, roster):
    reply = owner.get(url("abstract"), {"a_unit": roster.pk, "do": "finish"}, follow=True)
    battle = reply.context["fight"]
    force = battle.firings[0].firer.force
    assert (force.strength, force.tech_level, force.category, battle.over) == (4, 8, "heavy_medium", True)
    assert owner.get(reply.redirect_chain[-1][0]).context["fight"] == battle


def test_an_abstract_battles_losses_reach_the_roster_in_one_step_and_once(owner, roster):
    change(roster, lambda unit: bought(unit, count=6))
    address = owner.get(url("abstract"), {"a_unit": roster.pk}).url
    # A battalion at a company that counts as a reinforced battalion -1, anti-tank +3, hulls -6,
    # Tactics +1, TL +1. A 6 then totals 4, which is 10%: two rounds cost two of the ten.
    page = owner.get(f"{address}&dice=16-16")
    assert "Hammers has 2 vehicles to lose" in page.text
    form = hidden_fields(page)
    assert "Lost 2 vehicles" in owner.post(url("act", roster.pk), form, follow=True).text
    unit = ledger.unit_of(roster)
    assert [each.harm.killer_tech_level for each in unit.vehicles if each.state == "wreck"] == [9, 9]
    assert "has taken this battle's losses" in owner.get(f"{address}&dice=16-16-16").text
    again = act(owner, roster, "abstract_losses", subject=form["subject"], lost=2, level=9)
    assert (again.status_code, ledger.unit_of(roster)) == (422, unit)
