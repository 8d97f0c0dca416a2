"""Players of a lesson with no browser: one who taps what the coach says, and some who do not."""

import random
from contextlib import suppress

from combat.balance.playout import computer
from combat.battles.coach.lessons import coach
from combat.battles.coach.tips import MARK
from combat.engine.actions.play import APP, CHOICES
from combat.engine.commands import Begin, CallFire, EndPhase, Fire, Move, Traverse
from combat.engine.dice import SeededDice
from combat.engine.log.decide import carried_out, initial_state
from combat.engine.model.basics import Refused
from combat.engine.player.menus import HEADINGS
from combat.engine.player.view import view
from combat.engine.queries.readiness import acting

_OFFERS = {"Adjust": "adjust_fire", "Fire for effect": "fire_for_effect"}


def going(seen, units, goal):
    return seen.routed(Move(tuple(unit.id for unit in units)), goal).order


def obedient(seen, tip, _):
    """It knows nothing but the words that the coach says to tap."""
    taps = [words for words, tapped in tip.parts if tapped]
    if not taps or taps[0].startswith("End "):
        return [EndPhase()]
    units = [unit for unit in seen.units.values() if unit.platoon and seen.name_of(unit.platoon) == taps[0]]
    if taps[1:] == [MARK, "Move"]:
        return [going(seen, [unit for unit in units if unit.may_move], tip.mark)]
    if taps[-1] == "Turn":
        own = [unit for unit in seen.units.values() if unit.side == "a" and unit.state.active]
        ids = tuple(unit.id for unit in own if "Whole platoon" in taps or unit.state.position == tip.mark)
        return [Traverse(ids, turret=next(key for key, label in HEADINGS.items() if label == taps[-2]))]
    if taps[-1].startswith("Resolve"):
        return [Fire(unit.id, seen.targets(unit.id)[0]) for unit in units if unit.may_fire]
    if taps[-1] == "Call fire":
        target = next(unit for unit in seen.units.values() if unit.state.position == tip.mark)
        return [CallFire(seen.batteries[0].id, target=target.id)]
    if taps[-1] == "Fire small arms":
        return [seen.offer("fire_small_arms", "a2").order]
    if kind := _OFFERS.get(taps[-1]):
        return [seen.offer(kind, seen.batteries[0].id).order]
    return [seen.offer("disembark", units[0].id).order]


def idle(seen, tip, _):
    return [EndPhase()]


def wayward(seen, tip, chance):
    """Half the time it does as it is told, and otherwise whatever is on offer."""
    if chance.random() < 0.5:
        return obedient(seen, tip, chance)
    if movers := [unit for unit in seen.units.values() if unit.may_move]:
        table = seen.terrain.map
        goal = (chance.uniform(1, table.width - 1), chance.uniform(1, table.height - 1))
        with suppress(Refused):
            if not seen.why_not(order := going(seen, [chance.choice(movers)], goal)):
                return [order]
    subject = chance.choice(
        [*(key for key in seen.units if key[0] == "a"), *(each.id for each in seen.batteries)]
    )
    offered = (each.order for each in seen.offers(subject).values() if each.order)
    return [chance.choice([EndPhase(), *(order for order in offered if not seen.why_not(order))])]


def sit_through(lesson, seed, pupil):
    """How it ends, and all that the coach said. An order that is refused raises."""
    dice, answers, chance = SeededDice(seed), {CHOICES: APP}, random.Random(seed)
    state, said = initial_state(lesson.setup()), []
    for order in (Begin(), EndPhase()):
        state = carried_out(state, order, "referee", dice, answers)
    while True:
        seen = view(state, "a")
        said.append(tip := coach(lesson, seen))
        assert len(said) < 300
        if state.outcome:
            return state, said
        side = acting(state)[0]
        for order in pupil(seen, tip, chance) if side == "a" else computer("recruit")(view(state, side)):
            if not state.outcome:
                state = carried_out(state, order, side, dice, answers)
