"""An artillery phase, one order at a time, since each may change what the next should be."""

from collections.abc import Iterable, Iterator
from itertools import chain

from combat.computer.advice import Advice
from combat.computer.artillery import ranging
from combat.computer.artillery.calls import calls
from combat.computer.artillery.counter_battery import counter_fire
from combat.computer.artillery.meson import meson_fire
from combat.computer.artillery.worth import Option, Weigher
from combat.computer.choosing import first_legal
from combat.computer.situation import Situation
from combat.engine.commands import AbortMission
from combat.engine.player.batteries import BatteryView

_WORTH_A_MISSION = 0.005


def missions(situation: Situation) -> list[Advice]:
    """Meson guns go first, because their fire takes effect at once."""
    view = situation.view
    choices = chain(meson_fire(situation), *(_choices(situation, battery) for battery in view.batteries))
    return first_legal(view, choices)


def _choices(situation: Situation, battery: BatteryView) -> Iterator[Advice]:
    """Best first. A mission that has been seen to in this turn is left alone, so the phase always ends."""
    card = battery.mission
    if card is None and not battery.obstacle:
        weigher = Weigher(situation, battery)
        found = chain(calls(weigher), counter_fire(weigher) if situation.judgement.weighs_odds else ())
        yield from _best_first(found)
    elif card and card.mission.doctrine == "ranging" and card.mission.ranged_turn < situation.view.turn:
        if not battery.obstacle:
            yield from _best_first(ranging.steps(Weigher(situation, battery), card))
        why = f"{battery.name} gives up its mission, as it has no safe target that is worth the shells."
        yield Advice(AbortMission(battery.id), why)


def _best_first(options: Iterable[Option]) -> list[Advice]:
    worthwhile = (each for each in options if each.worth > _WORTH_A_MISSION)
    return [each.advice for each in sorted(worthwhile, key=lambda each: -each.worth)]
