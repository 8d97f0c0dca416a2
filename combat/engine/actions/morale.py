"""Morale: checks after losses, collapse up the chain of command, preservation levels and rallying."""

from collections.abc import Mapping

from combat.engine.actions.losses import leave_field
from combat.engine.actions.play import Play
from combat.engine.events.morale import (
    FormationLost,
    LossesCounted,
    MoraleChanged,
    MoraleRolled,
    PreservationReached,
)
from combat.engine.model.setup import FormationSpec
from combat.engine.model.state import FormationState, State
from combat.engine.queries.ratings import nerve_of, rating_of, strength_and_losses, subunit_strength
from combat.engine.queries.readiness import is_leaving
from combat.rules import morale
from combat.rules.morale import ECHELONS, Morale


def still_fighting(state: State, unit: str) -> bool:
    """On the field or on its way there, in a platoon that has not given up, and not being driven away."""
    own = state.units[unit]
    fit = own.still_to_fight and not (own.carrier and is_leaving(state, own.carrier))
    return fit and state.morale_of(unit) not in ("withdrawing", "surrendered")


def _platoons(play: Play, formation: str) -> list[str]:
    """Those under it that still have a unit fighting."""
    units = [unit for unit in play.setup.members[formation] if still_fighting(play.state, unit)]
    return list(dict.fromkeys(play.setup.unit[unit].platoon for unit in units))


def change_morale(play: Play, formation: str, to: Morale) -> None:
    for platoon in _platoons(play, formation):
        if to != "broken" or play.state.formations[platoon].morale == "steady":
            play.emit(MoraleChanged(platoon, to))
        if to == "surrendered":
            for unit in play.setup.members[platoon]:
                leave_field(play, unit, "surrendered")


def settle_morale(play: Play) -> None:
    """Make the checks that are due, lowest formations first, so that each has at most one."""
    state, before = play.state, dict(play.state.formations)
    for top in play.setup.formations:
        if top.parent is None and top.echelon in morale.HAS_PRESERVATION_LEVEL:
            _preserve(play, top)
    for formation in sorted(play.setup.formations, key=lambda each: ECHELONS.index(each.echelon)):
        if not any(still_fighting(state, unit) for unit in play.setup.members[formation.id]):
            if not state.formations[formation.id].written_off:
                play.emit(FormationLost(formation.id, parent_checks=False))
            continue
        if play.setup.parts[formation.id]:
            _count_losses(play, formation, before)
        if state.formations[formation.id].must_check:
            check(play, formation.id)


def _count_losses(play: Play, formation: FormationSpec, before: Mapping[str, FormationState]) -> None:
    """A higher formation checks each time that its losses and withdrawals make up another subunit."""
    state, setup = play.state, play.setup
    lost = sum(
        weight
        if not still_fighting(state, unit)
        else state.units[unit].harm.crew_killed * (setup.sheet_of[unit].kind == "infantry")
        for unit, weight in setup.strength(formation.id).items()
    )
    subunits, parts = lost // subunit_strength(setup, formation), setup.parts[formation.id]
    counted = before[formation.id].subunits_lost
    if counted is None and (subunits or any(state.formations[part.id].written_off for part in parts)):
        # Until it is first counted, it has checked once for each part that it had lost outright.
        counted = sum(before[part.id].written_off for part in parts)
    elif counted in (None, subunits):
        return
    play.emit(LossesCounted(formation.id, lost, subunits, calls_for_check=subunits > (counted or 0)))


def check(play: Play, formation: str, purpose: str = "check") -> None:
    state = play.state
    if not any(state.formations[platoon].morale == "steady" for platoon in _platoons(play, formation)):
        return
    rating, title = nerve_of(state, formation), f"{play.name(formation)} checks its morale"
    side = play.setup.side_of[formation]
    passed, roll = play.roll_under(
        "morale", f"{formation}/{purpose}", title, rating.value, side=side, basis=rating.basis
    )
    play.emit(MoraleRolled(formation, "check", rating.value, roll, passed, basis=rating.basis))
    if not passed:
        change_morale(play, formation, "broken")


def _preserve(play: Play, top: FormationSpec) -> None:
    strength, losses = strength_and_losses(play.state, top.id)
    if losses < morale.preservation_level(strength):
        return
    if not play.state.formations[top.id].past_preservation:
        play.emit(PreservationReached(top.id, losses, strength))
        if not top.fights_on:
            change_morale(play, top.id, "withdrawing")
    if top.fights_on and rating_of(play.state, top.id).value <= 0:
        change_morale(play, top.id, "surrendered")


def rally(play: Play) -> None:
    state = play.state
    for platoon in play.setup.formations:
        was = state.formations[platoon.id]
        if was.morale not in ("broken", "pinned") or not _platoons(play, platoon.id):
            continue
        rating = nerve_of(state, platoon.id)
        hopeless = was.morale == "pinned" or morale.rally_is_hopeless(rating.value, was.failed_rallies)
        modifier = 0 if hopeless else was.failed_rallies
        title = f"{platoon.name} tries to {'hold its ground' if hopeless else 'rally'}"
        basis = rating.basis + f"; +{modifier} to the dice for failed rallies" * bool(modifier)
        passed, roll = play.roll_under(
            "morale", f"{platoon.id}/rally", title, rating.value - modifier, side=platoon.side, basis=basis
        )
        play.emit(
            MoraleRolled(
                platoon.id,
                "hold" if hopeless else "rally",
                rating.value,
                roll,
                passed,
                modifier,
                rating.basis,
            )
        )
        result: Morale = (
            ("pinned" if passed else "withdrawing") if hopeless else "steady" if passed else "broken"
        )
        if result != was.morale:
            play.emit(MoraleChanged(platoon.id, result))
