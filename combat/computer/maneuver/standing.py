"""What a unit does when it stays where it is: face the threat, pop up, or make smoke."""

from typing import NamedTuple

import numpy as np

from combat.computer import turrets
from combat.computer.advice import Advice
from combat.computer.maneuver.meetings import GAIN, LOSS, hull_down_case
from combat.computer.maneuver.prospects import Prospects
from combat.computer.situation import place
from combat.engine.commands import Discharge, Move, Traverse
from combat.engine.player.cards import UnitView
from combat.rules import terrain

_NEAR_ENOUGH_DEGREES, _TURRETS_SHARE_DEGREES = 14, 55
_WORTH_POPPING_UP, _WORTH_SMOKE = 0.1, 0.15


class PopUp(NamedTuple):
    quarry: UnitView
    # What it stands to gain, less what it risks.
    worth: float


def stand(prospects: Prospects, unit: UnitView, spot: int, pop_up: PopUp | None) -> list[Advice]:
    view, own, ids = prospects.situation.view, unit.state, (unit.id,)
    tricks = prospects.situation.judgement.knows_tricks
    threat = round(prospects.threats.facing(spot))
    choices = []
    if pop_up:
        quarry = pop_up.quarry
        threat = round(terrain.bearing(place(unit), place(quarry)))
        order = Move(ids, facing=threat, pop_up="up", turret=turrets.towards(unit, threat, threat))
        choices.append(
            Advice(order, f"{unit.label} pops up from behind its cover, for a shot at {quarry.label}.")
        )
    # A turret is enough to look about with. The hull is turned to an enemy that can see it.
    watching = unit.sheet and unit.sheet.has_turret and not prospects.exposed[:, spot].any()
    slack = _TURRETS_SHARE_DEGREES if watching else _NEAR_ENOUGH_DEGREES
    turns = unit.kind != "infantry" and terrain.angle_between(threat, own.facing) > slack
    if unit.may_move and (turns or own.altitude != "grounded"):
        order = Move(ids, facing=threat, altitude="grounded", turret=turrets.towards(unit, threat, threat))
        choices.append(
            Advice(order, f"{unit.label} stays where it is, with its thickest armor to the threat.")
        )
    if (turret := turrets.towards(unit, threat, own.facing)) is not None:
        choices.append(
            Advice(Traverse(ids, turret), f"{unit.label} turns its turret to the likeliest threat.")
        )
    advice = [each for each in choices if not view.why_not(each.order)][:1]
    if tricks and _needs_smoke(prospects, unit, spot) and not view.why_not(smoke := Discharge(ids)):
        advice.append(
            Advice(smoke, f"{unit.label} is outgunned and has nowhere better to go, so it makes smoke.")
        )
    return advice


def chance_to_pop_up(prospects: Prospects, unit: UnitView, spot: int) -> PopUp | None:
    if not (
        unit.may_move and unit.sheet and unit.sheet.hovers and prospects.situation.judgement.knows_tricks
    ):
        return None
    hidden = np.flatnonzero(~prospects.exposed[:, spot] & (prospects.weights > 0.5)).tolist()
    raised, eyes = (
        terrain.Eye(*place(unit), terrain.POP_UP_M),
        [prospects.enemies[row].eye for row in hidden],
    )
    clear = terrain.sight_table(prospects.board.terrain, [raised], eyes).clear[0]
    own, gains, risk = prospects.kind_of(unit), {}, 0.0
    for row in (row for row, seen in zip(hidden, clear, strict=True) if seen):
        figures = prospects.table(own, prospects.enemy_kinds[row], moving=False, known=True)
        # Popping up hides and shields it as a hull-down position would.
        meeting = figures[hull_down_case(int(prospects.cases[row, spot]))]
        gains[row], risk = meeting[GAIN], risk + meeting[LOSS]
    best = max(gains, key=lambda row: gains[row], default=None)
    if best is None or (worth := gains[best] - risk / len(gains) ** 0.5) < _WORTH_POPPING_UP:
        return None
    return PopUp(prospects.enemies[best], worth)


def _needs_smoke(prospects: Prospects, unit: UnitView, spot: int) -> bool:
    if not unit.sheet or unit.sheet.discharger != "smoke" or unit.state.screen != "none":
        return False
    field = prospects.outlook(prospects.kind_of(unit)).now[spot]
    watched = (prospects.exposed[:, spot] & (prospects.weights >= 1)).any()
    return bool(watched and field[LOSS] - field[GAIN] > _WORTH_SMOKE)
