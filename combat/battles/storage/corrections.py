"""What the referee needs before correcting an action. Nothing here changes the battle."""

from typing import NamedTuple

from combat.battles.storage.positions import history_of, position_of
from combat.engine.commands import Command, Correct
from combat.engine.dice import SeededDice
from combat.engine.log import comparison, correct, undo
from combat.engine.log.entries import History
from combat.engine.model.basics import Refused, Role
from combat.engine.model.prompts import RollMade
from combat.engine.player.view import View, view
from combat.models.battles import Battle


class Action(NamedTuple):
    step: int
    command: Command
    rolls: tuple[RollMade, ...]
    # The referee's, just before the action.
    view: View


def action_at(battle: Battle, role: Role, step: int) -> Action:
    """The action that this step belongs to. Raises Refused if it cannot be corrected."""
    past = _history_for(battle, role)
    entry, _ = correct.action_at(position_of(battle).state, step, past)
    return Action(entry.number, entry.command, entry.rolls, view(past.state_after(entry.start), "referee"))


def preview(battle: Battle, role: Role, correction: Correct) -> comparison.Preview:
    state = position_of(battle).state
    return comparison.preview(state, correction, SeededDice(battle.seed), _history_for(battle, role))


def _history_for(battle: Battle, role: Role) -> History:
    past = history_of(battle)
    if reason := undo.why_not(position_of(battle).state, role, Correct(0), past):
        raise Refused(reason)
    return past
