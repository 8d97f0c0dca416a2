"""Charts I and II: the game's scale, and what moving, turning and popping up cost."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from combat.rules.profile import PopUp

METRES_PER_MP = 50
KPH_PER_MP = 5
FREE_TURN_DEGREES = 45
ONE_TURN_WITHIN_M = 50
TRAVERSE_DEGREES = 90
POP_UP_SHARE = 0.25
SPRINT_STRAIN_KPH = 10

# A column of the speed chart: the ground for most vehicles, height or effort for grav vehicles.
Going = Literal["road", "cross_country", "rough", "mountain", "noe", "cruising", "top", "sprint"]
Gait = Literal["forward", "reverse", "side_vector"]
Defilade = Literal["none", "hull", "full"]


def movement_points(kph: float) -> float:
    return kph / KPH_PER_MP


def speed_kph(metres: float) -> int:
    """The speed of a vehicle that covers this distance in one turn."""
    return round(metres / METRES_PER_MP * KPH_PER_MP)


def signed_angle(degrees: float) -> float:
    """The same direction, above -180 and up to 180."""
    return 180 - (180 - degrees) % 360


def turning_cost(degrees: float, *, grav_kph: float = 0) -> int:
    """Movement points for one turn of the hull. `grav_kph` is the speed of a grav vehicle, else 0."""
    steps = math.ceil(round(abs(signed_angle(degrees)), 6) / FREE_TURN_DEGREES)
    multiplier = min(max(math.ceil(grav_kph / 50), 1), 4)
    return max(steps - 1, 0) * multiplier


def turning_costs(turns: Sequence[tuple[float, float]], *, grav_kph: float = 0) -> list[int]:
    """What each turn of a path adds to its cost. A turn is the metres gone so far, and degrees clockwise.

    Turns within 50 m of each other count as one, wherever that is dearer than paying for them apart.
    """
    totals = [0]
    for last, (gone, _) in enumerate(turns):
        dearest, swing = totals[-1], 0.0
        for first in range(last, -1, -1):
            if gone - turns[first][0] > ONE_TURN_WITHIN_M + 1e-6:
                break
            swing += turns[first][1]
            if swing:
                dearest = max(dearest, totals[first] + turning_cost(min(abs(swing), 180), grav_kph=grav_kph))
        totals.append(dearest)
    return [after - before for before, after in pairwise(totals)]


def gait_share(gait: Gait, *, was_moving_forward: bool) -> float:
    """The share of its speed that a vehicle has. Halting first takes another quarter from reverse."""
    if gait == "reverse":
        return 0.25 if was_moving_forward else 0.5
    return 0.25 if gait == "side_vector" else 1.0


def pop_up_made(order: PopUp, *, latest: PopUp, moves: bool) -> PopUp:
    """One that stays up has to move on. So one that pops up again on the same spot drops again as well."""
    return "up_and_down" if order == "up" and latest != "none" and not moves else order


def pop_up_share(order: PopUp, *, already_up: bool, moves: bool) -> float:
    """The share of a turn spent lifting and dropping. One that is up and does not move must drop."""
    drops_first = already_up and not moves
    stages = {"none": 0, "up": 1, "up_and_down": 2}[order]
    return (stages + drops_first) * POP_UP_SHARE


def traverse_limit(*, damaged: bool) -> int:
    """Degrees that a turret may turn in one movement phase."""
    return TRAVERSE_DEGREES // 2 if damaged else TRAVERSE_DEGREES


def breakdown_number(tech_level: int) -> int:
    """The 2D6 roll that avoids a breakdown, which a grav vehicle also makes for each sprint."""
    return 5 if tech_level <= 7 else 4 if tech_level <= 12 else 3
