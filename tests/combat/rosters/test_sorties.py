from functools import partial

import pytest
from django.urls import reverse
from msgspec.structs import replace

from combat.battles.storage import drafts, store, transfer
from combat.engine.commands import EndBattle, EndPhase, Fire, Inflict, OverrideUnit, Undo
from combat.engine.events.morale import MoraleRolled
from combat.engine.model import drafting
from combat.engine.model.basics import Refused
from combat.engine.model.sheets import UNHARMED
from combat.engine.queries.setup_checks import problems
from combat.models.battles import Battle
from combat.rosters import ledger, supply, workshop
from combat.rosters.unit import Change
from tests.combat.rosters.helpers import (
    act,
    add_enemy,
    advance,
    begin,
    bought,
    bring_back,
    change,
    fought,
    play,
    sortie_of,
    url,
)


def test_results_come_back_once_and_go_into_the_next_battle(owner, member, roster):
    battle = fought(roster)
    copy = transfer.import_battle(member, transfer.export_battle(battle))
    assert "Bring them back" in owner.get(reverse("battles:report", args=[battle.pk])).text
    assert "1 destroyed" in bring_back(owner, roster, battle).text
    after = ledger.unit_of(roster)
    assert (after.value, after.vehicle(1).state) == (3 * 2_327_860, "wreck")
    for again in (battle, copy):
        assert "only once" in bring_back(owner, roster, again).text
        assert "Bring them back" not in owner.get(reverse("battles:report", args=[again.pk])).text
    assert ledger.unit_of(roster) == after
    entered = drafts.setup_of(begin(roster)).units[:3]
    assert [(each.label, each.harm.turret_damaged) for each in entered] == [
        ("Hammers 2", True),
        ("Hammers 3", False),
        ("Hammers 4", False),
    ]
    assert "only once" in bring_back(owner, roster, battle).text


def test_shots_fired_are_billed_and_a_broken_gun_stays_silent(owner, roster):
    change(roster, lambda unit: workshop.break_down(unit, 2, "main_weapon"))
    battle = ledger.send_to_battle(roster, roster.version, "a")
    add_enemy(battle, "kiyoshi")
    drafts.edit(battle, lambda setup: replace(setup, situation="b_surprised", everyone_sees=True))
    Battle.objects.update(seed="a-fixed-seed")
    store.start(battle)
    with pytest.raises(Refused):
        play(battle, Fire("u2", "u5", range_m=4000))
    play(battle, Fire("u1", "u5", range_m=4000), EndBattle("a"))
    fired = 40 - store.position_of(battle).state.left("u1", "main")
    bring_back(owner, roster, battle)
    assert fired > 0
    assert supply.resupply(ledger.unit_of(roster)).credits == -150 * fired
    assert drafts.setup_of(begin(roster)).units[0].spent == (("main", fired),)


def test_vehicles_in_a_battle_go_nowhere_else_until_recalled(owner, roster):
    battle = begin(roster)
    roster.refresh_from_db()
    reply = owner.post(url("to_battle"), {"unit": f"{roster.pk}:{roster.version}"}, follow=True)
    assert "no vehicle that is free" in reply.text
    assert Battle.objects.count() == 1
    act(owner, roster, "recall", subject=sortie_of(battle))
    assert len(ledger.unit_of(roster).fit) == 4
    play(battle, EndBattle())
    assert "was recalled" in owner.get(reverse("battles:report", args=[battle.pk])).text


def test_the_owner_takes_the_results_of_a_battle_that_was_handed_over(owner, roster, other_member):
    battle = fought(roster)
    Battle.objects.update(referee=other_member)
    assert bring_back(owner, roster, battle).status_code == 200


def test_two_units_with_the_same_labels_can_fight_each_other(owner, member, roster):
    rival = ledger.create(member, "Hammers Too")
    change(rival, bought)
    change(rival, lambda unit: bought(unit, count=1, platoon="HQ"))
    battle = drafts.create(member, drafting.blank_setup())
    assert "Add a standing unit" in owner.get(reverse("battles:setup", args=[battle.pk])).text
    for side, each in (("a", roster), ("b", rival)):
        owner.post(url("to_battle"), {"unit": f"{each.pk}:{each.version}", "side": side, "battle": battle.pk})
    setup = drafts.setup_of(battle)
    assert (problems(setup), len(setup.forces["a"]), len(setup.forces["b"])) == ([], 4, 5)
    assert [each.name for each in setup.formations if each.headquarters] == ["HQ"]


def reopened(battle, *commands):
    """Without the two hits that `fought` makes."""
    play(battle, Undo(3), *commands, EndBattle("a"))
    battle.refresh_from_db()


def test_a_reopened_battles_results_are_taken_again_in_one_step(owner, roster):
    battle = fought(roster)
    bring_back(owner, roster, battle)
    change(roster, lambda unit: Change(unit, "Pay", credits=5))
    change(roster, lambda unit: supply.reassign(unit, 3, "Boss", "HQ"))
    funds = ledger.unit_of(roster).funds
    play(
        battle,
        Undo(3),
        OverrideUnit(("u4",), status="surrendered"),
        Inflict("u3", effect="heavy", damage_die=6),
    )
    assert "once it is over" in owner.get(roster.get_absolute_url()).text
    assert "not over yet" in bring_back(owner, roster, battle).text
    play(battle, EndBattle("b"))
    for page in (roster.get_absolute_url(), reverse("battles:report", args=[battle.pk])):
        assert "Take the new results" in owner.get(page).text
    assert "1 knocked out and 1 captured" in bring_back(owner, roster, battle).text
    unit = ledger.unit_of(roster)
    assert [(each.label, each.knocked_out, each.harm == UNHARMED) for each in unit.vehicles] == [
        ("Hammers 1", False, True),
        ("Hammers 2", False, True),
        ("Boss", True, False),
    ]
    assert (unit.funds, len(unit.fit)) == (funds, 2)
    assert "Take the new results" not in owner.get(roster.get_absolute_url()).text
    assert "only once" in bring_back(owner, roster, battle).text


def test_what_was_done_since_stands_where_the_result_is_the_same(owner, roster):
    battle = fought(roster)
    bring_back(owner, roster, battle)
    change(roster, lambda unit: advance(workshop.start_repairs(unit).unit, 7))
    change(roster, workshop.write_off_wrecks)
    change(roster, lambda unit: supply.dispose_of(unit, 4, 100))
    turret_hit = partial(Inflict, effect="light", damage_die=5)
    # The first was not destroyed after all. The second's turret has been mended, and the fourth sold.
    reopened(battle, turret_hit("u2"), turret_hit("u4"))
    bring_back(owner, roster, battle)
    assert [(each.id, each.harm) for each in ledger.unit_of(roster).fit] == [(n, UNHARMED) for n in (1, 2, 3)]
    reopened(battle, turret_hit("u2"), turret_hit("u3"))
    bring_back(owner, roster, battle)
    assert [each.harm.turret_damaged for each in ledger.unit_of(roster).vehicles] == [False, False, True]


def test_new_results_wait_for_a_vehicle_that_is_in_another_battle(owner, roster):
    battle = fought(roster)
    bring_back(owner, roster, battle)
    begin(roster)
    reopened(battle)
    assert "Hammers 2 is in another battle" in bring_back(owner, roster, battle).text


def test_a_set_up_that_has_not_started_follows_recall_undo_and_redo(owner, roster):
    change(roster, lambda unit: bought(unit, count=1, platoon="Second"))
    battle = ledger.send_to_battle(roster, roster.version, "a")
    add_enemy(battle)
    sortie = sortie_of(battle)

    def after(do, **fields):
        assert act(owner, roster, do, **fields).status_code == 200
        setup = drafts.setup_of(battle)
        return len(setup.forces["a"]), len(setup.forces["b"]), len(setup.formations)

    home, away = (0, 2, 1), (5, 2, 4)
    assert after("recall", subject=sortie) == home
    assert after("undo", subject=5) == away
    assert after("undo", subject=4) == home
    assert after("redo") == away


def with_platoons(roster, count, vehicles=4):
    for number in range(2, count + 1):
        change(roster, partial(bought, platoon=f"Platoon {number}", count=vehicles))


@pytest.mark.parametrize(
    ("platoons", "above"),
    [
        (4, {"company": [4]}),
        (6, {"battalion": [2], "company": [3, 3]}),
        (9, {"battalion": [3], "company": [3, 3, 3]}),
        (27, {"brigade": [2], "battalion": [4, 3], "company": [4, 4, 4, 4, 4, 4, 3]}),
    ],
)
def test_platoons_go_into_battle_in_companies(roster, platoons, above):
    with_platoons(roster, platoons)
    change(roster, lambda unit: bought(unit, count=1, platoon="HQ"))
    formations = drafts.setup_of(ledger.send_to_battle(roster, roster.version, "a")).formations
    found = {}
    for each in formations:
        if parts := sum(part.parent == each.id and not part.headquarters for part in formations):
            found.setdefault(each.echelon, []).append(parts)
    assert found == above
    assert [each.parent for each in formations if each.headquarters] == [formations[0].id]


def test_when_one_of_nine_platoons_is_lost_one_company_checks(roster):
    with_platoons(roster, 9)
    battle = begin(roster)
    play(battle, *(Inflict(f"u{number}", effect="destroyed") for number in (1, 2, 3, 4)))
    battle.refresh_from_db()
    step = store.play(battle, EndPhase(), by="referee", version=battle.version_referee).step
    checked = [
        event.formation for entry in step.entries for event in entry.events if isinstance(event, MoraleRolled)
    ]
    assert [drafts.setup_of(battle).name_of[key] for key in checked] == ["Company 1"]
