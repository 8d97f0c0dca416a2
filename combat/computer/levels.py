"""The three levels. They differ in judgement alone: all have the same view and the same dice."""

from typing import Literal, NamedTuple

Level = Literal["recruit", "regular", "veteran"]


class Judgement(NamedTuple):
    # What it would give to keep a vehicle, against 1 for knocking one out.
    caution: float
    # How much it heeds enemies that it has not seen, from 0 to 1.
    foresight: float
    # What it would give to be a turn nearer its goal.
    haste: float
    # It picks weapon and target by the odds, and not by what is nearest.
    weighs_odds: bool
    # It holds its fire in ambush, pops up, reverses out of danger and makes smoke.
    knows_tricks: bool


LEVELS: dict[Level, Judgement] = {
    "recruit": Judgement(caution=0.3, foresight=0.1, haste=0.1, weighs_odds=False, knows_tricks=False),
    "regular": Judgement(caution=0.3, foresight=0.5, haste=0.03, weighs_odds=True, knows_tricks=False),
    "veteran": Judgement(caution=0.4, foresight=1, haste=0.008, weighs_odds=True, knows_tricks=True),
}
