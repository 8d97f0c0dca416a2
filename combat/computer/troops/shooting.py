"""Small arms, point-defense lasers and mine strips, against whatever has no armor."""

from collections.abc import Iterator

from combat.computer.advice import Advice, roughly
from combat.computer.situation import Situation, place
from combat.engine.commands import FireSmallArms, FireStrips, SweepLaser
from combat.engine.player.cards import UnitView
from combat.engine.player.terms import MINE_STRIPS
from combat.rules import terrain
from combat.rules.artillery import defense, infantry

_TARGETS_TRIED = 4
_QUIET_TURNS = 2


def small_arms(situation: Situation) -> list[Advice]:
    """One attack on each target, and from each vehicle. The rest choose again afterwards."""
    soft = [enemy for enemy in situation.in_sight if enemy.kind != "vehicle"]
    advice, used = [], set[str]()
    for unit in situation.force if soft else ():
        eyes = situation.view.units[unit.state.carrier or unit.id]
        if not (unit.state.active and eyes.state.in_field) or eyes.id in used:
            continue
        for enemy, each in _attacks(situation, unit, eyes, [each for each in soft if each.id not in used]):
            if not situation.view.why_not(each.order):
                used |= {eyes.id, enemy.id}
                advice.append(each)
                break
    return advice


def _attacks(
    situation: Situation, unit: UnitView, eyes: UnitView, soft: list[UnitView]
) -> Iterator[tuple[UnitView, Advice]]:
    if unit.kind == "infantry":
        for metres, enemy in _targets(situation, eyes, soft, _opens_fire_at_m(situation, unit)):
            aboard = f" from {eyes.label}" * (eyes is not unit)
            why = f"{unit.label} fires small arms{aboard} at {enemy.label}, {roughly(metres)} away."
            yield enemy, Advice(FireSmallArms(unit.id, enemy.id), why)
    elif unit.sheet and unit.sheet.point_defense and not _expects_shells(situation):
        for _, enemy in _targets(situation, eyes, soft, defense.laser_reach_m(situation.view.charts)):
            why = f"{unit.label} sweeps {enemy.label}, which has no armor, with its point-defense laser."
            yield enemy, Advice(SweepLaser(unit.id, enemy.id), why)


def _targets(
    situation: Situation, eyes: UnitView, soft: list[UnitView], reach_m: int
) -> list[tuple[int, UnitView]]:
    """With their ranges: the nearest, and for a better player those in the open first."""
    sighted, grid, choosy = (
        situation.view.sighted(eyes.id),
        situation.terrain.map.grid,
        situation.judgement.weighs_odds,
    )
    found = ((terrain.range_m(place(eyes), place(each), grid), each) for each in soft if each.id in sighted)
    near = [pair for pair in found if pair[0] <= reach_m]
    near.sort(key=lambda pair: pair[0] + 300 * (choosy and pair[1].state.cover))
    return near[:_TARGETS_TRIED]


def _opens_fire_at_m(situation: Situation, unit: UnitView) -> int:
    """A veteran's hidden observer does not give itself away for a long shot."""
    view, own = situation.view, unit.state
    observes = any(
        each.unit == unit.id
        for battery in view.batteries
        if not battery.obstacle
        for each in battery.observers
    )
    hidden = own.cover and not view.conditions.everyone_sees
    if observes and hidden and situation.judgement.knows_tricks:
        return infantry.SMALL_ARMS_FULL_EFFECT_M // 2
    return infantry.SMALL_ARMS_REACH_M


def _expects_shells(situation: Situation) -> bool:
    """A laser that fires now cannot fire at shells in this turn."""
    view = situation.view
    return situation.judgement.weighs_odds and any(
        view.turn - each.fired_turn <= _QUIET_TURNS for each in view.heard
    )


def strips(situation: Situation) -> list[Advice]:
    """As the fire phase ends, since nothing but running out would stop a vehicle from firing them again."""
    squads = [enemy for enemy in situation.in_sight if enemy.kind == "infantry"]
    advice = []
    for unit in situation.own if squads else ():
        left = sum(count for store, count in unit.stores if store.key == MINE_STRIPS)
        # A better player keeps one to spoil a shot.
        if left <= situation.judgement.weighs_odds:
            continue
        for _, enemy in _targets(situation, unit, squads, infantry.MINE_STRIP_REACH_M):
            if not situation.view.why_not(order := FireStrips(unit.id, enemy.id, 1)):
                squads.remove(enemy)
                advice.append(
                    Advice(order, f"{unit.label} fires a mine strip at {enemy.label}, which has come close.")
                )
                break
    return advice
