from collections import Counter
from importlib import import_module

import pytest
from django.apps import apps
from django.db import connection
from django.test.utils import CaptureQueriesContext

from afvdesign.library import saving
from afvdesign.library.saving import Draft
from afvdesign.rules.design.examples import example
from afvdesign.rules.design.file import design_from_json, design_to_json
from combat.battles.opponent.trial import trial_of
from combat.battles.storage import store
from combat.engine.commands import Concede, Correct, EndBattle, Inflict, OverrideUnit, Redo, Undo
from combat.engine.events.falls import UnitShelled
from combat.engine.events.fire import UnitLost
from combat.engine.model.disguise import disguised
from combat.engine.model.fitting import under_rules
from combat.engine.model.sheets import UNHARMED
from combat.models.battles import Battle
from combat.models.records import BattleResult, RevisionLikeness, Service
from combat.records.designs import record_of
from combat.records.likeness import likeness_of
from combat.records.tally import tallies
from tests.support.club import begin, fought, give, revise, saved, shoot_down, tank, two_platoons
from tests.support.rule_sets import THURSDAY

KILLS = [("a1", "b1"), ("b2", "a2"), ("a1", "b2")]


@pytest.fixture
def hound(cast):
    return saved(cast.a, "Hound")


@pytest.fixture
def stag(cast):
    return saved(cast.b, "Stag")


@pytest.fixture
def setup(hound, stag):
    return two_platoons(hound.design, stag.design)


def killers(vehicle, viewer):
    return [(killer.name, killer.losses) for killer in record_of(vehicle, viewer).killers]


def test_battles_kills_losses_and_killers_add_up(cast, hound, stag, setup):
    fought(cast.referee, "a", setup, KILLS, all_agree=True)
    second = begin(cast.referee, setup, all_agree=True)
    give(shoot_down(second, "b3", "a3"), Inflict("a1", effect="destroyed"), EndBattle("b"))
    # Battles, won, fielded, kills, losses.
    assert record_of(hound, cast.other).totals == (2, 1, 6, 2, 3)
    assert record_of(stag, cast.other).totals == (2, 1, 6, 2, 2)
    assert killers(hound, cast.other) == [("Stag", 2), ("Other causes", 1)]
    assert killers(stag, cast.other) == [("Hound", 2)]


def test_the_page_shows_it_to_members_without_reading_a_log(cast, hound, stag, setup):
    fought(cast.referee, "a", setup, KILLS, all_agree=True)
    revise(hound, visibility="public")
    store.forget_positions()
    with CaptureQueriesContext(connection) as queries:
        replies = cast.replies(hound.get_absolute_url())
    assert not [query for query in queries if "logentry" in query["sql"]]
    told = {role for role, reply in replies.items() if f'{stag.get_absolute_url()}">Stag<' in reply.text}
    assert told == {"a", "b", "referee", "other", "admin"}
    assert "A skirmish" not in replies["visitor"].text


def test_it_follows_an_undo_a_redo_the_bin_and_a_deletion(cast, hound, setup):
    battle = fought(cast.referee, "a", setup, KILLS[:1], all_agree=True)
    give(battle, Undo())
    assert (record_of(hound, cast.referee), Service.objects.count()) == (None, 0)
    give(battle, Redo())
    assert record_of(hound, cast.other).totals == (1, 1, 3, 1, 0)
    give(shoot_down(give(battle, Undo()), "b2", "a2"), Concede("a"))
    assert record_of(hound, cast.other).totals == (1, 0, 3, 1, 1)
    type(battle).objects.update(binned=True)
    assert record_of(hound, cast.other) is None
    battle.delete()
    assert not Service.objects.exists()


def test_a_kill_that_was_undone_or_overruled_is_none(cast, hound, stag, setup):
    battle = begin(cast.referee, setup)
    start = battle.version_referee
    give(shoot_down(battle, "a1", "b1"), Undo(to=start))
    give(shoot_down(battle, "a1", "b2"), OverrideUnit(("b2",), status="active"))
    give(battle, Inflict("b1", effect="destroyed"), Inflict("b2", effect="destroyed"), EndBattle("a"))
    assert record_of(hound, cast.referee).totals.kills == 0
    assert killers(stag, cast.referee) == [("Other causes", 2)]


def test_a_correction_that_leaves_the_winner_still_mends_the_record(cast, hound, stag, setup):
    battle = give(begin(cast.referee, setup), Inflict("b1", effect="destroyed"))
    step = battle.version_referee
    ended = give(battle, EndBattle("a")).result.ended
    give(battle, Correct(step, Inflict("a1", effect="destroyed")))
    assert battle.stage == "over"
    assert [record_of(each, cast.referee).totals.losses for each in (hound, stag)] == [1, 0]
    assert BattleResult.objects.get().ended == ended


def test_the_first_blow_has_the_kill_and_a_friends_blow_has_none(cast):
    red, blue = tank("Hound"), tank("Stag")
    battle = begin(cast.referee, two_platoons(red, blue, each=4))
    give(battle, *(Inflict(unit, effect="destroyed") for unit in ("b1", "b2", "b3")))
    steps = [
        [UnitLost("b1", "knocked_out", UNHARMED, "a1")],
        [UnitLost("b1", "destroyed", UNHARMED, "a2")],
        [UnitShelled("b2", 4, "HE"), UnitLost("b2", "knocked_out", UNHARMED)],
        [UnitLost("b2", "destroyed", UNHARMED, "a2")],
        [UnitLost("b3", "destroyed", UNHARMED, "b4")],
    ]
    found = tallies(store.position_of(battle).state, steps)
    assert found["a", likeness_of(red)].kills == 1
    assert found["b", likeness_of(blue)].kills == 0
    assert found["b", likeness_of(blue)].lost_to == Counter([likeness_of(red), "artillery", "other"])


def test_an_edited_design_keeps_its_earlier_record_apart(cast, hound, stag, setup):
    fought(cast.referee, "a", setup, KILLS, all_agree=True)
    hound = revise(hound, notes="Only the notes.")
    assert record_of(hound, cast.other).parts == []
    hound = revise(hound, name="Hound II", mine_strips=9)
    fought(cast.referee, "b", two_platoons(hound.design, stag.design, each=2), all_agree=True)
    assert record_of(hound, cast.other).parts == [
        ("Between people", (1, 0, 2, 0, 0)),
        ("Between people, in earlier revisions", (1, 1, 3, 2, 1)),
    ]
    assert killers(stag, cast.other) == [("Hound II", 2)]


def test_battles_under_house_rules_or_against_the_computer_have_lines_of_their_own(cast, hound, stag, setup):
    fought(cast.referee, "a", setup, solo=True)
    housed = two_platoons(hound.design.under(THURSDAY), stag.design.under(THURSDAY), each=2)
    fought(cast.referee, "b", under_rules(housed, THURSDAY))
    assert record_of(hound, cast.referee).parts == [
        ("Against the computer", (1, 1, 3, 0, 0)),
        ("Between people, under house rules", (1, 0, 2, 0, 0)),
    ]


def test_a_variant_and_a_namesake_start_with_no_record(cast, hound, setup):
    fought(cast.referee, "a", setup, all_agree=True)
    variant = saved(cast.other, "Hound (variant)")
    namesake = saving.create(cast.other, Draft(tank("Hound", mine_strips=9)))
    assert [record_of(each, cast.other) for each in (variant, namesake)] == [None, None]


def test_a_design_saved_after_its_trial_has_that_battle(cast):
    fought(cast.a, "a", two_platoons(tank("Sketch"), tank("Other")))
    assert record_of(saved(cast.a, "Sketch"), cast.a).totals.battles == 1


def test_a_disguise_hides_nothing_from_the_record(cast, hound, setup):
    masked = disguised(setup, "seed")
    fought(cast.referee, "a", masked, [(masked.forces["a"][0], masked.forces["b"][0])])
    assert record_of(hound, cast.referee).totals == (1, 1, 3, 1, 0)


def test_on_both_sides_it_fights_one_battle_and_wins_none(cast, hound):
    fought(cast.referee, "a", two_platoons(hound.design, hound.design), KILLS[:1])
    assert record_of(hound, cast.referee).totals == (1, 0, 6, 1, 1)


def test_a_killer_is_named_only_to_those_who_may_see_that_revision(cast, stag):
    secret = saved(cast.a, "Secret", "private")
    fought(cast.referee, "a", two_platoons(secret.design, stag.design), KILLS[:1], all_agree=True)
    assert killers(stag, cast.a) == [("Secret", 1)]
    assert killers(stag, cast.admin) == [("Other vehicles", 1)]
    secret = revise(secret, name="Shown", visibility="club")
    assert killers(stag, cast.admin) == [("Other vehicles", 1)]
    assert record_of(secret, cast.admin) is None


@pytest.mark.parametrize("fields", [{"lesson": "flanking"}, {"kept_private": True}])
def test_a_lesson_or_a_battle_from_an_earlier_release_leaves_nothing(cast, hound, setup, fields):
    fought(cast.referee, "a", setup, **fields)
    assert not BattleResult.objects.exists()


def test_a_likeness_survives_a_file_and_a_rule_set_and_never_changes():
    design = tank("Hound", extras=({"name": "Winch", "kg": 50, "cost": 100},))
    by_file = design_from_json(design_to_json(design.but(credit=("Anna",), notes="Hers.")))
    assert likeness_of(by_file) == likeness_of(design) == likeness_of(design.under(THURSDAY))
    # Clubs have this stored.
    assert likeness_of(example("mastiff")) == "a989b879f344d3b9a5254ce8cbf9eed1"


def test_designs_from_an_earlier_release_get_their_likenesses(cast, hound, setup):
    RevisionLikeness.objects.all().delete()
    import_module("combat.migrations.0016_likenesses_of_saved_designs").note_likenesses(apps, None)
    fought(cast.referee, "a", setup)
    assert record_of(hound, cast.referee).totals.battles == 1


def test_a_killer_that_was_made_up_for_the_computer_is_named_and_a_private_one_is_not(cast, stag):
    trial = trial_of(stag.design, "seed")
    made_up = trial.sheet_of[trial.forces["b"][0]].name
    for name, solo in ((made_up, True), (made_up, False), ("Secret", True)):
        battle = begin(cast.a, two_platoons(tank(name), stag.design), all_agree=True)
        shoot_down(battle, "a1", "b1")
        Battle.objects.filter(pk=battle.pk).update(solo=solo, computer_a="regular")
        battle.refresh_from_db()
        give(battle, EndBattle("a"))
    assert killers(stag, cast.other) == [("Other vehicles", 2), (made_up, 1)]


def test_a_private_designs_trial_is_not_named_in_its_enemys_record(cast, stag):
    secret = saved(cast.a, "Secret", "private")
    fought(
        cast.a, "a", two_platoons(secret.design, stag.design, "Secret on trial"), solo=True, all_agree=True
    )
    page = cast.clients["other"].get(stag.get_absolute_url()).text
    assert ("A design on trial" in page, "Secret" in page) == (True, False)
