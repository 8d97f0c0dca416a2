"""Ways to help the weaker side, each as a ladder of ever larger changes to the set-up."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from combat.balance import estimate
from combat.balance.kinds import commonest_first, sheets_of
from combat.balance.limits import MOST_TURNS, MOST_UNITS
from combat.engine.model import drafting
from combat.engine.model.basics import ENEMY, Side
from combat.engine.model.setup import Setup
from combat.engine.model.sheets import Sheet
from hulldown.core.text import counted

_MOST_RUNGS = 12
_MOST_RATING_STEPS = 3
# Morale is rolled on two dice, so little changes beyond these.
_LOWEST_RATING, _HIGHEST_RATING = 3, 12
_FEWEST_TURNS = 3


class Change(NamedTuple):
    words: str
    setup: Setup


class Ladder(NamedTuple):
    # What is being tried, as in "adding vehicles to Blue".
    words: str
    rungs: list[Change]


def ladders(setup: Setup, weaker: Side, *, mostly_drawn: bool = False) -> list[Ladder]:
    weak, strong = setup.side_name(weaker), setup.side_name(ENEMY[weaker])
    ways = {
        f"adding vehicles to {weak}": _reinforced(setup, weaker),
        f"taking vehicles from {strong}": _thinned(setup, ENEMY[weaker]),
        "changing the efficiency ratings": _retrained(setup, weaker),
        "changing the turn limit": _retimed(setup, weaker, mostly_drawn),
    }
    found = (Ladder(words, list(islice(rungs, _MOST_RUNGS))) for words, rungs in ways.items())
    return [ladder for ladder in found if ladder.rungs]


def _is_in_the_line(sheet: Sheet) -> bool:
    return sheet.kind == "vehicle" and not sheet.gun


def _reinforced(setup: Setup, side: Side) -> Iterator[Change]:
    """More of the kind that does most harm to this enemy, each in the smallest platoon that has that kind."""
    own = [setup.unit[unit] for unit in setup.forces[side] if _is_in_the_line(setup.sheet_of[unit])]
    own = [unit for unit in own if not setup.formation[unit.platoon].headquarters] or own
    if not own:
        return
    enemy, kinds = sheets_of(setup, ENEMY[side]), commonest_first(setup.sheet_of[unit.id] for unit in own)
    sheet, _ = max(
        kinds, key=lambda kind: estimate.trade(kind[0].profile, enemy, setup.options, setup.charts).gain
    )
    platoons = list(dict.fromkeys(unit.platoon for unit in own if setup.sheet_of[unit.id] == sheet))
    for added in range(1, MOST_UNITS - len(setup.units) + 1):
        members = setup.members
        smallest = min(platoons, key=lambda platoon: len(members[platoon]))
        setup = drafting.add_units(setup, smallest, [drafting.Recruit(sheet)])
        yield Change(f"Add {added} × {sheet.name} to {setup.side_name(side)}", setup)


def _thinned(setup: Setup, side: Side) -> Iterator[Change]:
    taken = Counter[str]()
    while len(setup.forces[side]) > 1 and (unit := _easiest_to_spare(setup, side)):
        taken[setup.sheet_of[unit].name] += 1
        above = setup.chain(setup.unit[unit].platoon)
        setup = drafting.remove_units(setup, {unit})
        for formation in above:
            if not setup.members[formation.id]:
                setup = drafting.remove_formation(setup, formation.id)
        listed = " and ".join(f"{count} × {name}" for name, count in taken.items())
        yield Change(f"Take {listed} from {setup.side_name(side)}", setup)


def _easiest_to_spare(setup: Setup, side: Side) -> str | None:
    """The last vehicle of the largest platoon, unless it commands, carries or directs others."""
    needed = {unit.carrier for unit in setup.units} | {each.unit for each in setup.artillery.observers}
    spare = [
        setup.unit[unit]
        for unit in reversed(setup.forces[side])
        if _is_in_the_line(setup.sheet_of[unit])
        and unit not in needed
        and not setup.formation[setup.unit[unit].platoon].headquarters
    ]
    return max(spare, key=lambda unit: len(setup.members[unit.platoon])).id if spare else None


def rerated(setup: Setup, side: Side, step: int) -> Iterator[Setup]:
    """With every platoon of the side one `step` further each time."""
    for _ in range(_MOST_RATING_STEPS):
        platoons = [each for each in setup.formations if each.side == side and each.echelon == "platoon"]
        if any(p.rating >= _HIGHEST_RATING if step > 0 else p.rating <= _LOWEST_RATING for p in platoons):
            return
        for platoon in platoons:
            setup = drafting.change_formation(setup, platoon.id, rating=platoon.rating + step)
        yield setup


def _retrained(setup: Setup, weaker: Side) -> Iterator[Change]:
    """The weaker side's ratings go up, and then the stronger's come down."""
    weak, strong = setup.side_name(weaker), setup.side_name(ENEMY[weaker])
    highest = Change("", setup)
    for steps, raised in enumerate(rerated(setup, weaker, 1), start=1):
        yield (highest := Change(f"Raise the efficiency ratings of {weak} by {steps}", raised))
    for steps, lowered in enumerate(rerated(highest.setup, ENEMY[weaker], -1), start=1):
        if highest.words:
            yield Change(f"{highest.words}, and lower those of {strong} by {steps}", lowered)
        else:
            yield Change(f"Lower the efficiency ratings of {strong} by {steps}", lowered)


def _retimed(setup: Setup, weaker: Side, mostly_drawn: bool) -> Iterator[Change]:
    """Time helps an attacker, and settles games that would be drawn."""
    limit = setup.turn_limit
    if limit is None or not (mostly_drawn or (setup.defender and setup.objectives)):
        return
    if weaker == setup.defender and not mostly_drawn:
        verb, limits = "Shorten", range(limit - 1, _FEWEST_TURNS - 1, -max(1, limit // _MOST_RUNGS))
    else:
        verb, limits = "Lengthen", range(limit + 2, min(2 * limit + 2, MOST_TURNS) + 1, 2)
    for turns in limits:
        words = f"{verb} the battle from {limit} to {counted(turns, 'turn')}"
        yield Change(words, replace(setup, turn_limit=turns))
