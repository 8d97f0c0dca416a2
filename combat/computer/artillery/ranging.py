"""The next step of a mission that is being ranged in."""

from collections.abc import Iterator

from combat.computer.advice import Advice, roughly
from combat.computer.artillery.beaten import Beaten
from combat.computer.artillery.worth import Option, Weigher
from combat.computer.situation import place
from combat.engine.commands import AdjustFire, FireForEffect
from combat.engine.player.batteries import MissionView
from combat.rules import terrain
from combat.rules.artillery import fall, guns

# What a volley is worth for each further turn that the battery is kept waiting for it.
_PATIENCE = 0.7
_LONGEST_WALK = 3


def steps(weigher: Weigher, card: MissionView) -> Iterator[Option]:
    yield from _for_effect(weigher, card)
    yield from _adjustment(weigher, card)


def _volleys(weigher: Weigher, beaten: Beaten, moves: int) -> Iterator[tuple[float, int, Beaten]]:
    for shell in weigher.shells:
        each = beaten._replace(shell=shell)
        if shell not in guns.GUIDED and not each.endangers(weigher.friends):
            yield (*weigher.volley(shell, weigher.stakes(each, moves)), each)


def _for_effect(weigher: Weigher, card: MissionView) -> Iterator[Option]:
    battery, mission = weigher.battery, card.mission
    assert card.fell_at is not None
    for worth, rounds, beaten in _volleys(
        weigher, Beaten(battery, mission.shell, card.fell_at, mission.heading), 0
    ):
        why = f"{battery.name} has the range, and fires {guns.shell_name(beaten.shell)} for effect."
        yield Option(worth, Advice(FireForEffect(battery.id, shell=beaten.shell, rounds=rounds), why))


def _adjustment(weigher: Weigher, card: MissionView) -> Iterator[Option]:
    """The observer follows a target that it has in sight, and otherwise keeps to the plotted point."""
    battery, mission, view = weigher.battery, card.mission, weigher.situation.view
    assert card.fell_at is not None
    assert mission.point is not None
    aims, target = [mission.point], view.units.get(mission.target or "")
    if target and target.age is None and target.id in view.sighted(mission.observer or ""):
        aims.append(place(target))
    skill, reach = card.most_adjustment_m // fall.STEP_M, max(card.most_adjustment_m, 1)
    spotter = "high_explosive" if "high_explosive" in weigher.shells else mission.shell
    for aim in aims:
        error = fall.offset_of(aim, mission.heading, card.fell_at)
        spot = fall.point_of(aim, mission.heading, error.plus(fall.best_adjustment(error, skill)))
        if Beaten(battery, spotter, spot, mission.heading).endangers(weigher.friends):
            return
    metres = terrain.range_m(aims[-1], card.fell_at)
    walk = max(-(-metres // reach), 1)
    if walk > min(_LONGEST_WALK, weigher.turns_left + 1):
        return
    beaten = Beaten(battery, mission.shell, aims[-1], mission.heading)
    worth = max((each[0] for each in _volleys(weigher, beaten, walk)), default=0)
    off = f"is {roughly(metres)} off" if metres else "is on target, but it is too soon to fire for effect"
    why = f"{battery.name} fires another ranging round: its latest {off}."
    yield Option(worth * _PATIENCE**walk, Advice(AdjustFire(battery.id), why))
