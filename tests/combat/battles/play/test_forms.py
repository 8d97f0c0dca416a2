"""Each of the dock's forms, sent as a browser would send it, does what it says."""

import pytest
from django.test import Client
from msgspec.structs import replace

from afvdesign.rules.charts.options import RulesOptions
from afvdesign.rules.design.examples import example
from combat.battles.play.previews import barred_choices
from combat.battles.storage import store
from combat.battles.storage.positions import position_of
from combat.engine.commands import EndPhase, Fire, Move, OverrideContact, SetConditions
from combat.engine.log import codec
from combat.engine.model.forces import sheet_from_design
from combat.engine.scenarios import READY
from tests.combat.battles.table import Table, words
from tests.combat.engine.artillery_helpers import shoot, squad
from tests.combat.engine.helpers import fight, on_map


def last_order(table):
    return codec.load_entry(table.battle.entries.latest("number").data).command


def until(table, phase):
    while table.state.phase != phase:
        table.give(EndPhase())
    return table


def test_a_platoon_moves_over_two_kinds_of_ground_and_ends_hull_down(table):
    legs = {"legs__0__distance_m": "100", "legs__0__ground": "rough"}
    table.fill("pick=a-1", distance_m="250", ground="road", defilade="hull", turret="315", **legs)
    for unit in ("a1", "a4"):
        moved = table.state.units[unit]
        assert (moved.travel.speed_kph, moved.defilade, moved.turret) == (35, "hull", 315)


def test_a_form_left_alone_sends_nothing_of_its_own(table):
    """A known range that was sent would count as typed, and a correction would not reach it."""
    table.fill("pick=a1")
    assert last_order(table) == Move(("a1",))
    table.give(EndPhase())
    table.fill("pick=b1+a1")
    assert last_order(table) == Fire("b1", "a1")


def test_ranges_conditions_orders_and_objectives(table):
    table.fill("pick=b-1+a-1", range_m="1,250", first_aspect="side", smoke="true")
    assert "1,250 m, smoke" in table.dock("panel=ranges").text
    assert table.dock("pick=b3+a2").form["first_aspect"] == ["side"]
    table.fill("panel=set_conditions", night="true", real_dice="morale")
    conditions = table.state.conditions
    assert (conditions.night, conditions.everyone_sees, conditions.real_dice) == (True, True, ("morale",))
    table.fill("panel=set_conditions", night="true", poor_weather="true")
    assert table.state.conditions.real_dice == ("morale",)
    table.fill("pick=b-1&panel=set_orders", fire_on_at_disabled="ask", return_fire="false")
    orders = table.state.units["b3"].orders
    assert (orders.fire_on_at_disabled, orders.return_fire) == ("ask", False)
    table.fill("pick=a1&panel=traverse", turret="90")
    assert table.state.units["a1"].turret == 90
    table.press("Blue", "panel=hold_objective")
    assert table.state.holders == {0: "b"}


def test_the_referees_overrides_are_marked_in_the_log(table):
    assert "Bogged" in table.fill(
        "pick=a1&panel=override_unit", immobilized="true", left="7", reason="Bogged"
    )
    assert 'class="override"' in table.get(version=1)
    assert table.state.units["a1"].harm.immobilized and table.state.left("a1", "main") == 7
    table.fill("pick=a2&panel=inflict", effect="heavy", damage_die="6")
    assert table.state.units["a2"].harm.power_lost
    table.fill("pick=b1&panel=override_formation", morale="broken")
    assert table.state.morale_of("b2") == "broken"
    table.fill("panel=end_battle", winner="a")
    assert table.state.outcome.winner == "a"


def test_a_contact_is_granted(table):
    table.give(SetConditions(everyone_sees=False))
    table.fill("pick=a1&panel=override_contact", targets="b-1")
    assert table.state.sees["a1"] == {"b1", "b2", "b3"}


def test_a_blank_that_must_be_filled_is_named(table):
    assert "Ship needs (2D6): This cannot be left blank" in table.fill("pick=b1&panel=orbital_fire", 422)


def test_two_platoons_pair_off(firing):
    shown = firing.fill("pick=a-1+b-1", attacks__2__target="")
    assert (
        "Blue 1 engages Red 1" in shown and "Blue 2 engages Red 2" in shown and "Blue 3 engages" not in shown
    )


def test_a_player_fires_by_platoon_on_the_map_without_knowing_the_enemys_platoons(online, referee):
    table, blue = Table(referee, online), Table(Client(), online, "b")
    until(table, "b_track")
    for unit, east in (("b1", 28), ("b2", 30), ("b3", 32)):
        table.send("override_unit", units=[unit], position=[east, 34], facing=180)
    table.give(OverrideContact(("b-1",), ("a1", "a2")))
    until(table, "b_fire")
    assert blue.dock("pick=b-1+a2").text.count("at Red 2’s") == 3
    blue.fill("pick=b-1")
    attacks = last_order(table).attacks
    assert [each.firer for each in attacks] == ["b1", "b2", "b3"] and attacks[0].target != attacks[1].target


def test_declared_fire_waits_for_the_end_of_the_phase(referee, member):
    setup = READY["crossroads"].setup(everyone_sees=True)
    setup = replace(setup, options=RulesOptions(declaring="all_first"))
    table = until(Table(referee, store.start_battle(member, setup)), "b_fire")
    assert table.dock("pick=b1+a1").text.endswith("Declare")
    assert "engages" not in table.fill("pick=b1+a1")
    table.press("Resolve fire")
    assert table.state.units["b1"].spent


def test_fire_is_split_and_a_modifier_overridden(referee, member):
    table = Table(referee, store.start_battle(member, READY["river"].setup(everyone_sees=True)))
    table.give(SetConditions(real_dice=("hit",)))
    until(table, "a_fire")
    # The M-1's Mk 2 computer allows two targets, at +1 each. At 1,000 m its gun needs 5+.
    split = {"more.0.target": "b2", "adjustments.shot-computer.value": "-3", "first": "firer"}
    shown = table.fill("pick=a1+b1", range_m="1000", **split)
    assert "shot 1 of 2" in shown and "-3 Mk 2 computer" in shown and "needs 7+" in shown


def test_a_further_target_is_struck_out_for_a_weapon_that_cannot_split_its_fire(referee, member):
    table = Table(referee, store.start_battle(member, READY["river"].setup(everyone_sees=True)))
    seen = position_of(until(table, "a_fire").fresh()).view()
    gun, *_, machinegun = seen.units["a1"].sheet.profile.weapons
    order = Fire("a1", "b1", range_m=100)
    assert "b2" not in barred_choices(seen, replace(order, weapon=gun.key))["more.*.target"]
    barred = barred_choices(seen, replace(order, weapon=machinegun.key))["more.*.target"]
    assert "only 1 target" in barred["b2"]


def test_a_firer_without_a_turret_cannot_be_said_to_show_its_rear(firing):
    barred = barred_choices(position_of(firing.fresh()).view(), Fire("b1", "a1"))["firer_aspect"]
    assert "rear" in barred and "front" not in barred


def test_the_result_is_shown_to_somebody_who_has_a_unit_picked(firing):
    firing.send("concede", side="a")
    assert "victory to Blue" in firing.dock("pick=b1+a1").text
    assert "Read the report" in firing.press("Go to the result", "pick=b1+a1").text


def test_a_move_is_corrected(table):
    table.fill("pick=a1", distance_m="200", cover="true", buttoned="true")
    table.give(EndPhase())
    table.fill("panel=correct&about=2", distance_m="100")
    moved = table.state.units["a1"]
    assert (moved.travel.speed_kph, moved.cover, moved.buttoned, table.state.phase) == (
        10,
        True,
        True,
        "b_fire",
    )


@pytest.mark.parametrize("pick", ["b1+a1", "b-1+a-1"])
def test_a_correction_left_alone_changes_nothing(firing, pick):
    firing.fill(f"pick={pick}")
    assert "would change nothing" in firing.preview(f"panel=correct&about={firing.version}")


def test_a_correction_keeps_the_dice_and_is_offered_mid_exchange(firing):
    firing.give(SetConditions(real_dice=("hit",)))
    firing.give(Fire("b1", "a1", 1400, reply=False))
    assert "needs 8+, rolls 2" in firing.press("2").text
    correcting = firing.dock().button("Correct").go
    assert firing.dock(correcting).form["range_m"] == ["1400"]
    assert "needs 5+, rolls 2" in firing.fill(correcting, range_m="400")


def test_orders_that_no_longer_fit_are_offered_after_a_correction(firing):
    firing.send("inflict", unit="a1", effect="no_effect")
    step = firing.version
    until(firing, "a_fire").give(Fire("a1", "b2", shots=1, reply=False))
    correcting = f"panel=correct&about={step}"
    assert "would stop short" in firing.preview(correcting, effect="destroyed")
    assert "These orders remain" in firing.fill(correcting, effect="destroyed")
    assert "These orders remain" not in firing.press("Discard them all").text
    firing.press("Undo")


def test_a_mission_is_called_on_a_place_and_its_roll_can_be_corrected(referee, member):
    table = until(Table(referee, store.start_battle(member, shoot(7).setup)), "a_artillery")
    calling = table.dock().button("Call fire").go
    assert "Rounds a gun: Enter a whole number" in table.fill(calling, 422, rounds="lots")
    table.fill(calling, place="<i>the mill</i>")
    assert (last_order(table).target, last_order(table).place) == (None, "<i>the mill</i>")
    assert "<i>the mill" not in table.get(version=1)
    assert "fires a ranging round" in table.dock(f"panel=correct&about={table.state.step}").text
    table.send("end_battle")
    assert "HE shells 1 100" in words(table.client.get(table.url("report")).text).replace("Cr", "")


def test_a_meson_gun_is_fired_and_who_was_under_it_can_be_corrected(referee, member):
    setup = fight(sheet_from_design(example("meson-carrier")), blues=3, opening_range_m=45_000).setup
    table = until(Table(referee, store.start_battle(member, setup)), "a_artillery")
    table.give(SetConditions(real_dice=("artillery", "hit")))
    table.fill(table.dock().button("Red 1: meson gun").go, target="b2", modifier="1")
    assert (last_order(table).target, last_order(table).modifier) == ("b2", 1)
    while table.state.pending:
        table.press("12")
    table.fill("", units="b1")
    table.fill(table.dock().button("Correct that").go, units="b3")
    assert [table.state.units[key].status for key in ("b1", "b2", "b3")] == [
        "active",
        "destroyed",
        "destroyed",
    ]


def test_riflemen_are_marked_as_able_to_fire(referee, member):
    setup = fight(squad(), squad(), opening_range_m=100).setup
    table = until(Table(referee, store.start_battle(member, setup)), "a_fire")
    assert 'data-ready="a1"' in table.get(version=1)
    assert "Fire small arms" in table.press("Red 1: small arms").text


def test_a_side_that_moves_on_is_told_of_its_edge_and_the_defender_of_its_zone(referee, member):
    setup = on_map(reds=(None,), blues=(None,), hidden=True, move_on=True, situation="set_piece").setup
    battle = store.start_battle(member, setup)
    for role, edge, zone in (("a", True, False), ("b", False, True), ("referee", True, True)):
        table = Table(referee, battle, role)
        for query in ("", f"pick={role}1")[: 1 if role == "referee" else 2]:
            text = table.dock(query).text
            assert ("edge" in text, "set-up zone" in text) == (edge, zone), text
