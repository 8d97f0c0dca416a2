from datetime import timedelta

import pytest
from django.utils import timezone

from afvdesign.library import builtin
from afvdesign.models import Vehicle
from combat.battles.storage import store
from combat.engine.model import drafting
from combat.engine.model.basics import Refused
from combat.engine.scenarios import READY
from combat.models.battles import Battle
from combat.rules.profile import Faces
from hulldown.hosting import housekeeping
from tests.combat.battles.setup.drafts import Draft, messages_of, words
from tests.support.pages import at


def test_four_of_a_library_design_as_a_platoon(draft):
    builtin.load()
    abrams = Vehicle.objects.get(builtin_key="m1-abrams")
    draft.add("vehicles", vehicle=abrams.pk, name="1st Platoon", labels="A11")
    setup = draft.setup
    assert [unit.label for unit in setup.units] == ["A11", "A12", "A13", "A14"]
    assert [formation.name for formation in setup.formations] == ["1st Platoon"]
    assert [sheet.profile.armor.at("front") for sheet in setup.sheets.values()] == [55]


def test_a_stat_line_takes_the_usual_armor_shares_and_the_charts_speeds(draft):
    draft.add()
    (sheet,) = draft.setup.sheets.values()
    assert sheet.profile.armor.normal == (Faces(30, 22, 15, 9, 7),)
    assert (sheet.size, sheet.speeds["road"]) == ("heavy_medium", 50)
    assert [store.load for store in sheet.stores] == [1000, 3]


def test_a_form_sent_twice_adds_once(draft):
    draft.add(key="same"), draft.add(key="same")
    assert len(draft.setup.units) == 4


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"count": "497"}, "at most 500 units"),
        ({"labels": "1,2,3,4,5"}, "5 labels for 4"),
        ({"labels": "x" * 200}, "120"),
        ({"tons": "200"}, "cannot carry"),
        ({"front": "thick"}, "whole number"),
    ],
)
def test_a_refused_form_keeps_what_was_typed(draft, fields, reason):
    draft.add()
    reply = draft.add(kind="Kept as typed", **fields)
    assert reply.status_code == 422 and reason in reply.text and "Kept as typed" in reply.text
    assert len(draft.setup.units) == 4


def test_settings_save_field_by_field_whatever_else_is_wrong(draft):
    draft.add()
    draft.save(night="on", a="Zhodani", objectives="The bridge\n\nThe hill", effect_roll="1d6")
    reply = draft.save(turn_limit="soon", opening_range_m="2 km", real_dice=["hit", "morale"])
    assert list(messages_of(reply)) == ["turn_limit"]
    setup = draft.setup
    assert (setup.night, setup.opening_range_m, setup.real_dice) == (True, 2000, ("hit", "morale"))
    assert (setup.units[0].label, setup.formations[0].name) == ("Zhodani 1", "Zhodani 1st Platoon")
    assert (len(setup.objectives), setup.options.effect_roll) == (2, "1d6")


def test_an_older_tab_is_refused_but_a_save_whose_reply_was_lost_is_not(draft):
    first, second = draft.settings(), draft.settings()
    assert draft.send(first | {"name": "One"}).status_code == 200
    assert draft.send(first | {"name": "Two"}).status_code == 200
    assert "another tab" in messages_of(draft.send(second | {"night": "on"}))["__all__"]
    assert (draft.setup.name, draft.setup.night) == ("Two", False)


def test_blank_pages_leave_no_drafts_behind(referee):
    for address in (at("battles:new"), at("battles:new") + "?map=river", at("battles:new")):
        referee.post(address, follow=True)
    assert Battle.objects.count() == 1
    assert "Being set up" not in referee.get(at("battles:index")).text
    Draft(referee).save(name="Saturday")
    assert Draft(referee).setup.name != "Saturday"
    assert referee.get(at("battles:index")).text.count("Being set up") == 1


def test_housekeeping_throws_away_only_the_drafts_that_nobody_changed_in_a_day(referee):
    Draft(referee).save(name="Saturday")
    for key in ("river", "crossroads"):
        referee.post(at("battles:scenario", key), {"how": "edit"})
    referee.post(at("battles:new"))
    Battle.objects.update(updated=timezone.now() - timedelta(hours=25))
    referee.post(at("battles:scenario", "river"), {"how": "edit"})
    housekeeping.clear_expired()
    assert sorted(Battle.objects.values_list("name", flat=True)) == ["Heron Bridges", "Saturday"]


def test_a_scenario_that_is_only_looked_at_leaves_no_draft_in_the_list(referee):
    river = Draft(referee, at("battles:scenario", "river"), how="edit")
    for key in ("crossroads", "crossroads"):
        referee.post(at("battles:scenario", key), {"how": "edit"}, follow=True)
    referee.post(at("battles:new"), follow=True)
    assert Battle.objects.count() == 3
    assert "Being set up" not in referee.get(at("battles:index")).text
    river.save(turn_limit="7")
    assert (river.setup.name, river.setup.turn_limit) == ("Heron Bridges", 7)
    assert referee.get(at("battles:index")).text.count("Being set up") == 1


def test_hidden_movement_comes_and_goes_with_the_map(draft):
    draft.save(map="crossroads")
    assert draft.setup.map and draft.setup.hidden and Battle.objects.get().on_map
    draft.save(map="")
    assert not draft.setup.map and not draft.setup.hidden


def test_real_dice_that_cannot_apply_are_never_dropped_unseen(draft):
    draft.add(), draft.add(platoon="b")
    draft.save(real_dice=["hit", "morale"])
    draft.save(map="river", open_sheets="on")
    assert draft.setup.real_dice == ("hit", "morale")
    assert "give secrets away for: Morale and rallying." in draft.start().text
    draft.save(real_dice=["hit"])
    draft.start()
    assert store.position_of(Battle.objects.get()).state.setup.real_dice == ("hit",)


def test_a_referee_who_plays_is_locked_from_the_start_and_keeps_their_force_in_a_swap(draft):
    draft.add(), draft.add(platoon="b")
    draft.save(map="river", plays="a")
    draft.press("swap_sides")
    assert draft.start().resolver_match.view_name == "maps:links"
    assert (Battle.objects.get().referee_plays, draft.setup.b_name) == ("b", "Red")
    assert draft.client.get(at("battles:export", draft.battle.pk)).status_code == 403


def test_the_articles_choices_are_offered(draft):
    draft.add(rating="8"), draft.add(platoon="b"), draft.add(rating="8", count="40")
    draft.press("change_forces", organize="a company")
    draft.edit(
        "formation",
        "f1",
        name="HQ",
        parent="f4",
        headquarters="on",
        rating=8,
        arrives_turn=1,
        remove_u1="on",
        remove_u2="on",
        remove_u3="on",
    )
    draft.save(move_on="on", declaring="all_first", small_arms="dice")
    setup, page = draft.setup, words(draft.page())
    assert (setup.move_on, setup.options.declaring, setup.options.small_arms) == (True, "all_first", "dice")
    assert "Red has the higher efficiency rating" in page
    assert "Under strength: its headquarters needs" in page
    draft.start()
    assert Battle.objects.get().stage == "playing"


def test_a_company_with_headquarters_reinforcements_and_orders(draft):
    draft.add(), draft.add(count="1"), draft.add(platoon="b")
    draft.press("change_forces", organize="a company")
    own = {"name": "HQ", "parent": "f4", "headquarters": "on", "rating": "9", "arrives_turn": "3"}
    orders = {"mine_strips": "ask", "return_fire": "False", "split_reply": "yes"}
    draft.edit("formation", "f2", **own, **orders, label_u5="Boss", defilade="hull")
    setup = draft.setup
    assert [part.id for part in setup.parts["f4"]] == ["f1", "f2"]
    assert (setup.formation["f2"].headquarters, setup.formation["f2"].arrives_turn) == (True, 3)
    boss = setup.unit["u5"]
    assert (boss.label, boss.orders.mine_strips, boss.orders.return_fire) == ("Boss", "ask", False)
    assert (boss.defilade, boss.cover, boss.orders.split_reply) == ("hull", False, "yes")
    draft.press("change_forces", take_out="formation f4")
    assert [(each.parent, each.headquarters) for each in draft.setup.formations] == [(None, False)] * 3


def test_an_older_tab_changes_no_platoon_and_starts_no_battle(draft):
    draft.add(), draft.add(platoon="b")
    older, seen = draft.tool_fields("formation", "f1"), draft.version()
    draft.edit("formation", "f1", name="Newer")
    assert "changed somewhere else" in draft.use("formation", "f1", older).text
    draft.press("change_forces", take_out="formation f1", version=seen)
    draft.press("start", version=seen)
    assert (draft.setup.formations[0].name, Battle.objects.get().stage) == ("Newer", "draft")


def test_a_battle_starts_only_when_fit_and_is_then_fixed(draft):
    draft.add()
    assert "Blue has no units" in draft.start().text
    assert Battle.objects.get().stage == "draft"
    draft.add(platoon="b")
    seen = draft.version()
    draft.press("start", version=seen), draft.press("start", version=seen)
    assert (Battle.objects.get().stage, Battle.objects.get().version_referee) == ("playing", 1)
    assert draft.add(count="1").status_code == 410


def test_swapping_sides_leaves_the_same_force_surprised():
    setup = READY["crossroads"].setup(situation="a_surprised")
    swapped = drafting.swap_sides(setup)
    assert (swapped.b_name, swapped.forces["b"]) == (setup.a_name, setup.forces["a"])
    assert swapped.situation == "b_surprised"


def test_a_formation_belongs_only_to_a_larger_one_of_its_side():
    setup, company = drafting.add_formation(drafting.blank_setup(), "a", "company")
    for side, echelon in (("b", "platoon"), ("a", "company")):
        with pytest.raises(Refused, match="larger formation"):
            drafting.add_formation(setup, side, echelon, parent=company)


@pytest.mark.parametrize(
    ("typed", "labels"),
    [
        ("09", "09 10 11"),
        ("Ajax, Bo, Cid", "Ajax Bo Cid"),
        ("Fox", "Fox 1 Fox 2 Fox 3"),
        ("HQ, 21", "HQ 21 22"),
    ],
)
def test_labels_count_on(typed, labels):
    assert " ".join(drafting.labels_from(typed, 3)) == labels


@pytest.mark.parametrize(("die", "rating"), [(1, 4), (6, 9)])
def test_a_rating_is_rolled_as_experience_plus_a_die(draft, monkeypatch, die, rating):
    monkeypatch.setattr("secrets.randbelow", lambda faces: die - 1)
    draft.add(rating="3", roll_rating="on"), draft.add(platoon="b")
    draft.edit("formation", "f2", rating="3", roll_rating="on")
    assert [each.rating for each in draft.setup.formations] == [rating, rating]


@pytest.mark.parametrize("hidden", [False, True])
def test_with_hidden_movement_no_id_or_label_counts_the_forces(draft, hidden):
    draft.add(), draft.add(platoon="b", labels="Ann, Bea, Cy, Di")
    draft.save(map="crossroads", hidden="on" if hidden else "")
    store.start(draft.battle)
    setup = store.position_of(Battle.objects.get()).state.setup
    assert ("u8" in setup.unit, setup.units[3].label == "Red 4") == (not hidden, not hidden)
    assert (setup.with_own_labels.units[7].label, setup.secret_forces) == ("Di", hidden)
