"""The orders that follow from a side's instructions."""

from collections.abc import Collection, Iterator

from combat.computer import artillery, fire, prompts, troops, turrets
from combat.computer.advice import Advice
from combat.computer.levels import LEVELS
from combat.computer.player import advise
from combat.computer.situation import Situation
from combat.engine.commands import Concede, DeclareFire, EndPhase, Fire, Traverse
from combat.engine.player.terms import Side
from combat.engine.player.view import View
from combat.instructions import priority
from combat.instructions.wishes import LEVEL, Instructions

_FREE_SWING = 45


def answer(view: View, side: Side) -> Advice:
    assert view.prompt is not None
    order = prompts.answers(Situation(view, side, LEVELS[LEVEL]))[0].order
    chosen = (each.label for each in view.prompt.options if each.key == getattr(order, "choice", None))
    return Advice(order, f"“{view.prompt.title}”: {next(chosen, 'the app rolls')}.")


def as_instructed(
    view: View, side: Side, instructions: Instructions, movers: Collection[str] = ()
) -> tuple[list[Advice], bool]:
    """The next orders, and whether to ask again after them. `movers` are the units with a plotted move."""
    situation, activity = Situation(view, side, LEVELS[LEVEL]), view.phase.activity
    if activity == "track" and instructions.track == "nearest":
        return list(_tracking(situation, movers)), False
    if activity == "artillery" and instructions.artillery == "gunners":
        found = artillery.missions(situation)
        return found, bool(found)
    firing = activity == "fire" and instructions.fire != "hold"
    if firing and (found := _attacks(situation, instructions.fire) or troops.small_arms(situation)):
        return found, True
    last = troops.strips(situation) if firing else []
    if instructions.artillery == "gunners":
        last += artillery.check_fire(situation, ())
    return last, False


def as_the_computer(view: View) -> tuple[list[Advice], bool]:
    """For a player who is out of time. It never concedes in their name."""
    advice = advise(view, LEVEL)
    found = [each for each in advice if not isinstance(each.order, EndPhase | Concede)]
    return found, bool(found) and not isinstance(advice[-1].order, EndPhase)


def _attacks(situation: Situation, how: str) -> list[Advice]:
    if how in priority.RANKS:
        return priority.attacks(situation, how)
    return [_as_done(situation.view, each) for each in fire.attacks(situation)]


def _as_done(view: View, advice: Advice) -> Advice:
    """The computer gives its reason for a shot, and the journal must say that it was fired."""
    orders = advice.order.attacks if isinstance(advice.order, DeclareFire) else (advice.order,)
    shots = [each for each in orders if isinstance(each, Fire)]
    done = (f"{view.name_of(each.firer)} fires at {view.name_of(each.target)}." for each in shots)
    return advice._replace(why=" ".join(done) or advice.why)


def _tracking(situation: Situation, movers: Collection[str]) -> Iterator[Advice]:
    """A wide swing would be paid for out of a plotted move."""
    for each in turrets.track(situation):
        order = each.order
        if isinstance(order, Traverse) and order.units[0] in movers and order.turret is not None:
            turret = turrets.towards(situation.view.units[order.units[0]], order.turret, 0, _FREE_SWING)
            each = each._replace(order=Traverse(order.units, turret))
        yield each
