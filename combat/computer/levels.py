"""The three levels. They differ in judgement alone: all have the same view and the same dice."""

from typing import Literal, NamedTuple

Level = Literal["recruit", "regular", "veteran"]


class Judgement(NamedTuple):
    # What it would give to keep a vehicle, over and above what its plan has for that vehicle to do.
    caution: float
    # How much it heeds, in choosing where to go, the enemies that it knows of and those that it does not.
    fieldcraft: float
    foresight: float
    # What it would give to be a turn nearer its goal.
    haste: float
    # It picks weapon and target by the odds, and not by what is nearest.
    weighs_odds: bool
    # It holds its fire in ambush, pops up, reverses out of danger and makes smoke.
    knows_tricks: bool


LEVELS: dict[Level, Judgement] = {
    "recruit": Judgement(0.1, 0.1, 0, 0.1, weighs_odds=False, knows_tricks=False),
    "regular": Judgement(0.3, 0.6, 0.2, 0.06, weighs_odds=True, knows_tricks=False),
    "veteran": Judgement(0.08, 1.3, 0.8, 0.01, weighs_odds=True, knows_tricks=True),
}
