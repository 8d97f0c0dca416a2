"""A standing unit whose vehicles were made under house rules."""

import pytest

from afvdesign.library import saving
from afvdesign.rules.charts.house import house_charts
from afvdesign.rules.design.examples import example
from afvdesign.rules.worlds.quotes import quote
from combat.battles.storage import drafts
from combat.rosters import ledger, supply
from combat.rosters.unit import FORMAT, Staff, Unit
from tests.combat.rosters.helpers import advance, altered
from tests.support.house_rules import stored
from tests.support.pages import at
from tests.support.rule_sets import THURSDAY, with_a_copy_of

MASTIFF = example("mastiff")


def after_a_month(charts, gun):
    """Two vehicles that have each fired ten rounds, and fail every roll for a breakdown."""
    design = MASTIFF.but(rules=charts, main_weapon={"type": gun, "rounds": 20})
    unit = supply.buy(Unit(FORMAT, "Hammers", Staff()), design, quote(design, 2), "First").unit
    return advance(altered(unit, 1, 2, spent=(("main", 10),)), 30, roll=2, die=4).unit


def test_a_copy_of_a_gun_costs_and_wears_as_the_original_does():
    copied = after_a_month(with_a_copy_of("heavy_turret_gun"), "copy")
    original = after_a_month(None, "heavy_turret_gun")
    assert copied.vehicles == original.vehicles and copied.vehicle(1).harm.weapons_lost == ("main",)
    assert [line.cost for line in supply.shortages(copied)] == [20 * 100]


def test_rounds_are_bought_at_the_prices_of_the_vehicles_own_rules():
    assert [line.cost for line in supply.shortages(after_a_month(THURSDAY, "long_gun"))] == [20 * 120]


def test_a_unit_is_sent_to_a_battle_under_the_clubs_default(roster, member):
    charts = house_charts("Club", {}, {"to_hit.hull_down": -3})
    stored(member, charts, default=True)
    assert drafts.setup_of(ledger.send_to_battle(roster, roster.version, "a")).charts == charts


@pytest.mark.parametrize(("box", "dearer"), [({}, 5_000), ({"as_printed": "on"}, 0)])
def test_a_printed_design_is_bought_under_the_clubs_default(client, roster, member, box, dearer):
    stored(member, THURSDAY, default=True)
    vehicle, before = saving.create(member, saving.Draft(MASTIFF)), ledger.unit_of(roster)
    order = {
        "vehicle": vehicle.pk,
        "count": 2,
        "platoon": "New",
        "delivery": "stock",
        "payment": "cash",
    } | box
    client.force_login(member)
    assert ("† Priced under Thursday rules" in client.get(at("rosters:buy", roster.pk), order).text) == bool(
        dearer
    )
    client.post(at("rosters:buy", roster.pk), order | {"version": roster.version})
    roster.refresh_from_db()
    unit = ledger.unit_of(roster)
    assert before.funds - unit.funds == 2 * (vehicle.cost + dearer)
    assert unit.design_of(unit.vehicles[-1]).rules == (THURSDAY if dearer else None)
    page = client.get(roster.get_absolute_url()).text
    assert (
        ("priced under Thursday rules" in page) == ("† Priced under Thursday rules" in page) == bool(dearer)
    )
