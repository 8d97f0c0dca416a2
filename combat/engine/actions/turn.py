"""The sequence of play: what happens as each phase begins and ends, and when the battle is over."""

from combat.engine.actions import (
    ambush,
    casualties,
    declarations,
    deployment,
    infantry,
    losses,
    morale,
    movement,
    sighting,
)
from combat.engine.actions.artillery import bursts, missions, volleys
from combat.engine.actions.play import Play, handles
from combat.engine.commands import Begin, Concede, EndBattle, EndPhase, RollSighting
from combat.engine.events.falls import SmokeCleared
from combat.engine.events.interception import TurnBeganAloft
from combat.engine.events.missions import BatteryMoved
from combat.engine.events.turn import BattleEnded, PhaseBegan, SideFinished, TurnBegan
from combat.engine.model.basics import ENEMY, SIDES, TURN, Phase, Refused, Side
from combat.engine.model.state import Outcome, State
from combat.engine.model.words import because
from combat.engine.queries import engagement
from combat.engine.queries.batteries import has_artillery_phases, has_fire_to_direct
from combat.engine.queries.objectives import holder_of
from combat.engine.queries.readiness import acting
from combat.engine.queries.troops import has_soft_targets
from hulldown.core.text import counted


@handles(Begin)
def begin(play: Play, order: Begin) -> None:
    if play.state.step:
        raise Refused("The battle has begun already.")
    if play.setup.map:
        for side in SIDES:
            deployment.take_starting_places(play, side)
        play.emit(PhaseBegan(Phase.DEPLOYMENT))
    else:
        _advance(play)


@handles(EndPhase)
def end_phase(play: Play, order: EndPhase) -> None:
    sides = _sides(play, order.side)
    play.accept()
    if play.state.flights:
        volleys.land(play)
        # At the table the referee has still to say who is under them.
        if play.state.falls:
            return
    for side in sides:
        if play.state.phase is Phase.SIGHTING:
            sighting.sight_afresh(play, side)
        if play.state.phase in (Phase.DEPLOYMENT, Phase.SIGHTING):
            play.emit(SideFinished(side))
    if play.state.phase not in (Phase.DEPLOYMENT, Phase.SIGHTING) or not acting(play.state):
        _advance(play)


@handles(RollSighting)
def roll_sighting(play: Play, order: RollSighting) -> None:
    if play.state.phase is not Phase.SIGHTING:
        raise Refused("Sighting is rolled in the sighting phase, and again by itself after movement.")
    if order.modifier:
        play.require_referee("add a modifier")
    sides = _sides(play, order.side)
    play.accept()
    for side in sides:
        sighting.sight_afresh(play, side, order.modifier)
        play.emit(SideFinished(side))
    if not acting(play.state):
        _advance(play)


def _sides(play: Play, named: Side | None) -> tuple[Side, ...]:
    """The sides that an order to finish speaks for."""
    waiting = acting(play.state)
    if named:
        play.require_command_of(named)
    sides = tuple(side for side in waiting if play.by in ("referee", side) and named in (None, side))
    if not sides:
        raise Refused(f"Play is waiting for {play.setup.side_name(waiting[0])}.")
    return sides


def _advance(play: Play) -> None:
    """End this phase, and go on to the next that has anything in it."""
    state = play.state
    while True:
        _finish_phase(play)
        if end_if_decided(play):
            return
        if state.phase is Phase.DEPLOYMENT and play.setup.ambusher:
            play.emit(PhaseBegan(Phase.FREE_ROUND))
            ambush.spring(play, play.setup.ambusher)
            _open_phase(play)
            return
        if state.phase in (Phase.DEPLOYMENT, Phase.FREE_ROUND, TURN[-1]):
            if state.turn == play.setup.turn_limit:
                _time_runs_out(play)
                return
            empty = _begin_turn(play)
        else:
            phase = TURN[TURN.index(state.phase) + 1]
            empty = _is_empty(state, phase)
            play.emit(PhaseBegan(phase, empty))
            _open_phase(play)
        if end_if_decided(play) or not empty:
            return


def _begin_turn(play: Play) -> bool:
    """Reinforcements, rallies and sighting. Returns whether the phase is over already."""
    state, setup = play.state, play.setup
    play.emit(TurnBegan(state.turn + 1))
    for side in SIDES:
        if not setup.moves_on(side):
            deployment.bring_on(play, side)
    losses.keep_riders_with_carriers(play)
    to_roll = [side for side in SIDES if setup.hidden or sighting.has_rolls_to_make(state, side)]
    shaken = any(
        each.morale in ("broken", "pinned") and not each.written_off for each in state.formations.values()
    )
    play.emit(PhaseBegan(Phase.SIGHTING, empty=not (to_roll or shaken)))
    _open_phase(play)
    morale.rally(play)
    # With hidden movement there is nothing to decide, and waiting or not would tell each side something.
    if setup.hidden:
        for side in SIDES:
            sighting.sight_afresh(play, side)
        return True
    for side in SIDES:
        if to_roll and side not in to_roll:
            play.emit(SideFinished(side))
    return not to_roll


def _is_empty(state: State, phase: Phase) -> bool:
    """With hidden movement, only facts that both sides know may skip a phase."""
    setup, side, activity = state.setup, phase.side, phase.activity
    assert side is not None
    if activity == "artillery":
        return not has_artillery_phases(setup) or not (setup.hidden or has_fire_to_direct(state, side))
    if activity == "move" or setup.hidden:
        return False
    if activity == "track":
        pointless = state.conditions.everyone_sees and not setup.map
        return pointless or not state.stirred or not state.in_field(side)
    return not has_soft_targets(state, side) and not any(
        state.morale_of(unit) == "steady"
        and any(state.units[target].active for target in engagement.targets_of(state, unit))
        and any(
            weapon.key not in state.units[unit].harm.weapons_lost
            for weapon in setup.sheet_of[unit].profile.weapons
        )
        for unit in state.in_field(side)
    )


def _open_phase(play: Play) -> None:
    """Every phase opens, even one that is then skipped."""
    state, phase = play.state, play.state.phase
    if any(pall.until <= state.clock for pall in state.palls):
        play.emit(SmokeCleared())
    if phase.activity == "move" and phase.side and play.setup.moves_on(phase.side):
        deployment.bring_on(play, phase.side)
    if not play.setup.batteries:
        return
    if phase is Phase.SIGHTING:
        if aloft := tuple(unit for unit, own in state.units.items() if own.altitude != "grounded"):
            play.emit(TurnBeganAloft(aloft))
    elif phase.activity == "artillery" and phase.side:
        missions.open_phase(play, phase.side)


def _finish_phase(play: Play) -> None:
    phase = play.state.phase
    if phase is Phase.DEPLOYMENT:
        deployment.wait_at_the_edge(play)
    elif phase.activity == "move" and phase.side:
        movement.give_ground(play, phase.side)
        movement.halt_the_rest(play, phase.side)
    elif phase.activity == "track" and phase.side:
        sighting.sight_after_movement(play, ENEMY[phase.side])
    if phase.activity in ("sighting", "track"):
        sighting.remember_the_scene(play)
    declarations.resolve_declared(play)
    volleys.land(play)
    bursts.settle_falls(play)
    if phase.activity == "move":
        infantry.after_movement(play)
        _note_moved_batteries(play)
    casualties.settle(play)
    morale.settle_morale(play)


def _note_moved_batteries(play: Play) -> None:
    state = play.state
    for battery in play.setup.batteries.values():
        now = state.battery(battery.id)
        movers = [state.units[state.units[unit].carrier or unit] for unit in battery.units]
        if now.volleys and not now.moved and any(own.travel.speed_kph for own in movers):
            play.emit(BatteryMoved(battery.id))


def _sides_left(state: State) -> list[Side]:
    return [
        side for side in SIDES if any(morale.still_fighting(state, unit) for unit in state.setup.forces[side])
    ]


def end_if_decided(play: Play) -> bool:
    """End the battle if a side has nothing left that will fight."""
    state, setup = play.state, play.setup
    if state.outcome is None:
        losses.keep_riders_with_carriers(play)
        if len(_sides_left(state)) < len(SIDES):
            casualties.settle(play)
        left = _sides_left(state)
        if not left:
            play.emit(
                BattleEnded(Outcome(None, "side_gone", "Neither side has anything left that will fight."))
            )
        elif len(left) == 1:
            winner, loser = setup.side_name(left[0]), setup.side_name(ENEMY[left[0]])
            text = f"Victory to {winner}: no unit of {loser} will fight on."
            play.emit(BattleEnded(Outcome(left[0], "side_gone", text)))
    return state.outcome is not None


def _time_runs_out(play: Play) -> None:
    setup = play.setup
    holders = [holder_of(play.state, index) for index in range(len(setup.objectives))]
    a, b = (holders.count(side) for side in SIDES)
    winner: Side | None = "a" if a > b else "b" if b > a else None
    text = f"Time runs out after turn {play.state.turn}, and "
    if winner:
        score = f"{counted(max(a, b), 'objective')} to {min(a, b)}"
        text += f"victory goes to {setup.side_name(winner)}, with {score}."
    else:
        text += "the battle is drawn."
    play.emit(BattleEnded(Outcome(winner, "time", text)))


@handles(Concede)
def concede(play: Play, order: Concede) -> None:
    play.require_command_of(order.side)
    play.accept()
    casualties.settle(play)
    winner, name = ENEMY[order.side], play.setup.side_name
    how = "The time limit ran out for" if order.out_of_time else "Conceded by"
    play.emit(
        BattleEnded(Outcome(winner, "conceded", f"{how} {name(order.side)}: victory to {name(winner)}."))
    )


@handles(EndBattle)
def end_battle(play: Play, order: EndBattle) -> None:
    play.require_referee("end the battle; a player may concede")
    play.accept()
    casualties.settle(play)
    result = f"victory goes to {play.setup.side_name(order.winner)}" if order.winner else "there is no winner"
    text = f"The referee ends the battle, and {result}{because(order.reason)}."
    play.emit(BattleEnded(Outcome(order.winner, "referee", text)))
