"""Where an observation party stands: it fights with its battery's shells, so it wants a view."""

import numpy as np

from combat.computer.maneuver.meetings import LOSS, LOSS_MOVING, SIGHTS
from combat.computer.maneuver.prospects import Prospects
from combat.computer.maneuver.routes import Network
from combat.computer.situation import Situation
from combat.engine.player.cards import UnitView
from combat.rules.terrain.obstacles import Floats

# Against 1 for knocking out a vehicle. A good post gives sighting after sighting.
_A_SIGHTING, _ITS_OWN_WORTH = 1.5, 0.4
_HOPS, _FOR_EACH_HOP, _RESTLESSNESS = 3, 0.03, 0.02
# With fewer moves than this left, a new mission would come too late to matter.
_LAST_MOVES = 3


def is_lookout(situation: Situation, unit: UnitView) -> bool:
    """It observes for guns that have shells, and has no platoon to keep up with."""
    view = situation.view
    working = (each for each in view.batteries if each.guns and any(each.shells.values()))
    observers = {each.unit for battery in working for each in battery.observers}
    in_time = (situation.moves_left or _LAST_MOVES) >= _LAST_MOVES
    return (
        in_time and unit.id in observers and observers.issuperset(view.formations[unit.platoon or ""].units)
    )


def worth_of_posts(prospects: Prospects, unit: UnitView, network: Network) -> tuple[Floats, Floats]:
    """By spot: if it stays there, and if it moves there, perhaps on its way to a better one."""
    now, later = prospects.outlook(prospects.kind_of(unit))
    usual = (now + later) / 2
    post = _A_SIGHTING * usual[:, SIGHTS] - _ITS_OWN_WORTH * usual[:, LOSS]
    value, risk = post, _ITS_OWN_WORTH * now[:, LOSS_MOVING] / 2
    for _ in range(_HOPS):
        value = np.maximum(post, network.best_hop(value - risk) - _FOR_EACH_HOP)
    return post, value - risk - _RESTLESSNESS
