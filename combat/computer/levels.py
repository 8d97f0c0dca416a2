"""The three levels. They differ in judgement alone: all have the same view and the same dice."""

from typing import Literal, NamedTuple

Level = Literal["recruit", "regular", "veteran"]


class Judgement(NamedTuple):
    # What it would give to keep a vehicle, against 1 for knocking one out.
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
    "recruit": Judgement(0.1, fieldcraft=0.1, foresight=0, haste=0.1, weighs_odds=False, knows_tricks=False),
    "regular": Judgement(
        0.3, fieldcraft=0.6, foresight=0.2, haste=0.06, weighs_odds=True, knows_tricks=False
    ),
    "veteran": Judgement(
        0.15, fieldcraft=1.3, foresight=0.8, haste=0.02, weighs_odds=True, knows_tricks=True
    ),
}
