"""What a view offers is accepted, and what it rules out is refused for the reason that it gives."""

from collections import Counter
from random import Random
from typing import get_args

import pytest
from msgspec.structs import replace

from combat.engine.commands import (
    Answer,
    CallFire,
    Command,
    Fire,
    Move,
    OverrideUnit,
    SetRange,
    Traverse,
)
from combat.engine.log.submit import submit
from combat.engine.model.basics import NO_CHANGE, Refused
from combat.engine.player.catalogue import CATALOGUE
from tests.combat.engine.artillery_helpers import shoot, squad
from tests.combat.engine.helpers import box, fight, grav, on_map, tank, until
from tests.combat.engine.player.playing import moments


def refusal(battle, order, by):
    """By the engine itself, on the real state."""
    try:
        submit(battle.state, order, by=by, dice=battle.dice, history=battle)
    except Refused as error:
        return str(error)
    return ""


def reasons(choices):
    return {choice.value: choice.reason for choice in choices}


KINDS = [("table", False), ("table", True), ("map", False), ("map", True)]


@pytest.mark.parametrize(("mode", "guns"), KINDS)
@pytest.mark.parametrize("seed", range(2))
def test_every_offer_and_choice_agrees_with_the_engine(seed, mode, guns):
    rng, tally = Random(seed), Counter()
    for battle, _, by in moments(seed, mode, guns=guns, most=90):
        if rng.random() < 0.75:
            continue
        view = battle.view(by)
        own = rng.choice([unit for unit in view.units.values() if by in ("referee", unit.side)])
        subjects = [(), (own.id,), (own.platoon,), *((battery.id,) for battery in view.batteries)]
        for offer in view.offers(*rng.choice(subjects)).values():
            assert bool(offer.reason) != bool(offer.order)
            if offer.reason:
                assert offer.reason.endswith(".")
                assert not (offer.forced and refusal(battle, offer.forced, by))
                continue
            assert offer.blank or not refusal(battle, offer.order, by)
            for field in rng.sample(fields := view.fields(offer.order), min(len(fields), 2)):
                choice = rng.choice(view.choices(offer.order, field))
                refused = refusal(battle, replace(offer.order, **{field: choice.value}), by)
                assert choice.reason == ("" if refused == NO_CHANGE else refused), (offer.order, choice)
                tally[bool(choice.reason)] += 1
    assert tally[False]


@pytest.mark.parametrize(("mode", "guns"), KINDS)
def test_the_cards_flags_and_targets_agree_with_the_engine(mode, guns):
    rng, tally = Random(1), Counter()
    for seed in range(3):
        for battle, _, by in moments(seed, mode, guns=guns):
            view = battle.view(by)
            own = rng.choice([unit for unit in view.units.values() if by in ("referee", unit.side)])
            if view.phase.activity == "fire":
                enemies = [unit.id for unit in view.units.values() if unit.side != own.side]
                legal = {enemy for enemy in enemies if not view.why_not(Fire(own.id, enemy))}
                assert set(view.targets(own.id)) == legal and own.may_fire == bool(legal)
                assert not any(refusal(battle, Fire(own.id, enemy), by) for enemy in sorted(legal)[:1])
                tally.update(legal=len(legal), illegal=len(view.sighted(own.id) - legal))
            for kind, flag in (("move", own.may_move), ("deploy", own.may_deploy)):
                assert not (flag and view.offer(kind, own.id).reason)
                tally[kind] += flag
    assert tally["legal"] and tally["illegal"] and tally["move"]


def test_every_order_is_in_the_catalogue():
    kinds = {kind.__struct_config__.tag for kind in get_args(Command)}
    assert kinds - {listing.kind for listing in CATALOGUE} == {"begin", "change_lock"}


def test_a_target_beyond_the_guns_reach_or_its_arc_is_not_offered():
    blues = ((50, 40), (50, 10), (90, 90))
    battle = until(
        on_map(red=tank("chain_gun", tech_level=9), reds=((50, 90),), blues=blues, everyone_sees=True),
        "a_move",
    )
    battle.do(OverrideUnit(("b1",), position=(50, 80)))
    view = until(battle, "a_fire").view("a")
    offer = view.offer("fire", "a1")
    assert offer.order == Fire("a1", "b1") and view.targets("a1") == ("b1",)
    choices = view.choices(offer.order, "target")
    assert [choice.label for choice in choices] == ["Blue 1, 500 m", "Blue 3, 2,000 m", "Blue 2, 4,000 m"]
    assert "turret does not bear" in choices[1].reason and "reaches only" in choices[2].reason


def test_an_order_that_cannot_be_given_comes_with_its_reason():
    battle = until(fight(), "a_move")
    assert battle.view("a").offer("fire", "a1").reason == "Red 1 can attack only in its own fire phase."
    assert battle.view("b").offers()["end_phase"].reason == "Play is waiting for Red."
    battle.do(Move(("a1",), 100))
    assert battle.view("a").offer("move", "a1").reason == "Red 1 has moved already; undo that to change it."


def test_nobody_is_offered_what_is_not_theirs():
    battle = until(fight(), "a_move")
    assert not battle.view("a").offers("b1") and not battle.view("a").offers("nothing")
    assert not battle.view("spectator").offers() and not battle.view("spectator").offers("a1")
    assert not any(offer.referee for ids in ((), ("a1",)) for offer in battle.view("a").offers(*ids).values())
    assert {"override_unit", "inflict", "move"} <= set(battle.view().offers("a1"))
    assert not battle.view("b").units["a1"].may_move and battle.view("a").units["a1"].may_move


def test_a_unit_has_only_the_fields_that_suit_it():
    for sheet, flies, turret in ((tank(), False, True), (grav(), True, True), (squad(), False, False)):
        fields = until(fight(sheet), "a_move").view().fields(Move(("a1",)))
        assert ("altitude" in fields, "turret" in fields) == (flies, turret)


def test_a_damaged_turret_is_offered_only_the_headings_that_it_can_reach():
    battle = until(fight(), "a_move")
    battle.do(OverrideUnit(("a1",), turret_damaged=True))
    against = reasons(battle.view().choices(Traverse(("a1",)), "turret"))
    assert [heading for heading, reason in against.items() if not reason] == [0, 45, 315]


def test_while_a_roll_waits_only_an_answer_a_note_an_ending_or_going_back_is_open():
    battle = until(fight(real_dice=("hit",)), "b_fire")
    battle.do(Fire("b1", "a1"))
    view = battle.view()
    assert {kind for kind, offer in view.offers().items() if not offer.reason} == {
        "answer",
        "note",
        "undo",
        "correct",
        "concede",
        "end_battle",
    }
    assert all(offer.reason for offer in view.offers("b1").values())
    assert view.why_not(Answer(13)) == refusal(battle, Answer(13), "referee") != ""


def test_the_referee_is_offered_a_forced_shot_where_a_player_has_none():
    battle = until(fight(), "b_fire")
    battle.do(SetRange("a-1", "b-1", blocked=True))
    offer = battle.view().offer("fire", "b1")
    assert "blocked" in offer.reason and offer.forced == Fire("b1", "a1", force=True)
    assert battle.view("b").offer("fire", "b1").forced is None


def test_a_battery_is_offered_the_step_that_its_mission_has_reached():
    battle = shoot(7, ground=(box("woods", 0, 0, 5, 5),), hidden=True, rolls={"ranging": 11})

    def open_to_it():
        return {kind for kind, offer in battle.view("a").offers("far").items() if not offer.reason}

    assert open_to_it() == {"call_fire"}
    battle.do(CallFire("far", point=(50, 50)), "a")
    assert open_to_it() == {"abort_mission"}
    until(battle, "a_artillery", 2)
    assert open_to_it() == {"abort_mission", "adjust_fire"}
    until(battle, "a_artillery", 3)
    assert open_to_it() == {"abort_mission", "adjust_fire", "fire_for_effect"}
