"""Undo says what it undid, a request names its action, and a message is not an action."""

import pytest

from combat.engine.commands import (
    Answer,
    AnswerUndo,
    Concede,
    Deploy,
    EndPhase,
    Fire,
    Move,
    Note,
    Redo,
    RequestUndo,
    SetConditions,
    Undo,
)
from combat.engine.model.basics import ROLES, Refused
from tests.combat.engine.helpers import box, fight, on_map, text, unit, until

RED_FIRES = "Red 1 engages Blue 1's front at 1,000 m."


def last(battle, role="referee"):
    return battle.lines(role)[-1].text


def on_offer(battle, role):
    legal = {kind for kind, offer in battle.view(role).offers().items() if offer.order}
    return legal & {"undo", "redo", "request_undo", "correct", "resume"}


def test_undo_and_redo_say_what_they_did_to_everybody_who_saw_it():
    battle = until(on_map(hidden=True), "a_fire")
    battle.do(Fire("a1", "b1"), "a")
    assert battle.view().last_action == RED_FIRES
    battle.do(Undo())
    assert {last(battle, role) for role in ROLES} == {f"Undone by the referee: {RED_FIRES}"}
    assert on_offer(battle, "referee") == {"undo", "redo", "correct"}
    battle.do(Redo())
    assert {last(battle, role) for role in ROLES} == {f"Redone by the referee: {RED_FIRES}"}


def test_nobody_is_told_of_undoing_what_they_did_not_see():
    battle = until(on_map(box("woods", 0, 45, 100, 55), hidden=True), "a_move")
    battle.do(Move(("a1",), path=((50, 62),), gait="reverse"), "a")
    told, versions = text(battle, "b"), dict(battle.versions)
    battle.do(Undo())
    assert last(battle, "a").startswith("Undone by the referee: Red 1 ")
    assert (text(battle, "b"), battle.versions["b"]) == (told, versions["b"])
    # Of several steps, each role hears only of its own share.
    battle.do(Redo())
    battle.do(EndPhase(), "a")
    battle.do(Undo(2))
    assert last(battle, "b") == "Undone by the referee: The end of Move A."
    assert last(battle, "a").endswith("Also 1 later action.")


def test_undoing_a_typed_roll_names_it():
    battle = until(fight(real_dice=("hit",)), "b_fire")
    battle.do(Fire("b1", "a1"))
    battle.do(Answer(3))
    battle.do(Undo())
    assert last(battle) == "Undone by the referee: The roll for “Blue 1 fires at Red 1, shot 1 of 4”."


def test_a_player_undoes_freely_until_dice_are_rolled_and_then_needs_consent():
    battle = until(on_map(hidden=True), "a_move")
    battle.do(Move(("a1",), path=((50, 57),)), "a")
    assert on_offer(battle, "a") == {"undo", "request_undo"}
    battle.do(Undo(), "a")
    assert unit(battle, "a1").position == (50, 60) and not on_offer(battle, "a")
    until(battle, "a_fire").do(Fire("a1", "b1"), "a")
    assert (battle.view("a").last_action, on_offer(battle, "a")) == (RED_FIRES, {"request_undo"})
    with pytest.raises(Refused, match="consent"):
        battle.do(Undo(), "a")
    for agree, left in ((False, 36), (True, 40)):
        battle.do(RequestUndo(), "a")
        with pytest.raises(Refused, match="your opponent"):
            battle.do(AnswerUndo(True), "a")
        assert (battle.view("b").undo_request, battle.view("b").undo_what) == ("a", RED_FIRES)
        battle.do(AnswerUndo(agree), "b")
        assert (battle.state.left("a1", "main"), battle.state.undo_request) == (left, None)


def test_a_request_goes_back_to_its_own_action_although_the_asker_has_moved_since():
    battle = until(on_map(hidden=True), "a_fire")
    battle.do(Fire("a1", "b1"), "a")
    battle.do(RequestUndo(), "a")
    battle.do(EndPhase(), "a")
    battle.do(Move(("a1",), path=((50, 57),)), "a")
    assert battle.view("b").undo_what == RED_FIRES
    battle.do(AnswerUndo(True), "b")
    assert (battle.state.turn, battle.state.phase, battle.state.left("a1", "main")) == (1, "a_fire", 40)
    assert battle.view("b").undo_request is None
    assert last(battle, "a").startswith(f"Undone as Red asked, with the consent of Blue: {RED_FIRES} Also 2 ")


def test_a_request_closes_when_its_action_is_undone_another_way_and_a_refusal_is_final():
    battle = until(on_map(hidden=True), "a_fire")
    battle.do(Fire("a1", "b1"), "a")
    battle.do(RequestUndo(), "a")
    battle.do(SetConditions(night=True))
    battle.do(AnswerUndo(False), "b")
    battle.do(Undo())
    assert battle.state.undo_request is None
    battle.do(RequestUndo(), "a")
    battle.do(Undo())
    assert (battle.state.undo_request, battle.state.left("a1", "main")) == (None, 40)


def test_a_request_names_no_unseen_action_and_outlasts_the_opponents_own_undo():
    battle = on_map(reds=(None,), blues=(None,), hidden=True)
    start = unit(battle, "a1").position
    battle.do(Deploy(("b1",), (10, 10)), "b")
    battle.do(Deploy(("a1",), (10, 90)), "a")
    battle.do(RequestUndo(), "a")
    assert battle.view("b").undo_what == "An order that you did not see."
    battle.do(Undo(), "b")
    battle.do(AnswerUndo(True), "b")
    assert unit(battle, "a1").position == start and "Red 1" not in text(battle, "b")


@pytest.mark.parametrize("by", ["a", "referee"])
def test_a_message_is_not_an_action(by):
    battle = until(on_map(hidden=True), "a_move")
    battle.do(Move(("a1",), path=((50, 57),)), "a")
    battle.do(Note("Oops", public=True), "a")
    battle.do(Note("Take it back, then", public=True), "referee")
    battle.do(Undo(), by)
    assert unit(battle, "a1").position == (50, 60)
    assert "Red: Oops\nReferee: Take it back, then" in text(battle, "b")


def test_a_message_can_be_written_while_a_roll_waits_and_leaves_redo_as_it_was():
    battle = until(fight(real_dice=("hit",)), "b_fire")
    battle.do(Fire("b1", "a1"))
    battle.do(Answer(3))
    prompt = battle.view().prompt
    battle.do(Undo())
    battle.do(Note("Cocked die?"))
    battle.do(Redo())
    battle.do(Note("No"))
    assert battle.view().prompt == prompt


def test_a_private_note_is_private_in_an_open_battle_too():
    battle = on_map()
    battle.do(Note("Go left"), "a")
    assert [role for role in ROLES if "Go left" in text(battle, role)] == ["referee", "a"]


def test_a_concession_is_taken_back_only_by_consent():
    battle = on_map(hidden=True)
    battle.do(Concede("a"), "a")
    assert on_offer(battle, "a") == {"request_undo"}
    with pytest.raises(Refused, match="consent"):
        battle.do(Undo(), "a")
    battle.do(RequestUndo(), "a")
    battle.do(AnswerUndo(True), "b")
    assert battle.state.outcome is None


def test_a_request_from_before_the_end_is_no_consent_to_play_on():
    battle = until(on_map(hidden=True), "b_fire")
    battle.do(Fire("b1", "a1"), "b")
    battle.do(RequestUndo(), "b")
    battle.do(Concede("a"), "a")
    with pytest.raises(Refused, match="Nobody is asking"):
        battle.do(AnswerUndo(True), "a")
