"""Overmen for The Fantasy Trip, from "Overmen Do It Better" by Forrest Johnson (The Space Gamer 28)."""

from dataclasses import dataclass

STARTING_ATTRIBUTE = 10
POINTS_TO_SPEND = 10
HITS_STOPPED_BY_SKIN = 2
MOVEMENT_OVER_HUMAN = 2
UNARMORED_HUMAN_MOVEMENT = 10


@dataclass(frozen=True)
class Armor:
    """Its figures are the player's to give: they are in the game's own books, not in the article."""

    hits_stopped: int = 0
    dexterity_penalty: int = 0
    human_movement: int = UNARMORED_HUMAN_MOVEMENT


@dataclass(frozen=True)
class Overman:
    strength: int = STARTING_ATTRIBUTE
    dexterity: int = STARTING_ATTRIBUTE
    intelligence: int = STARTING_ATTRIBUTE
    armor: Armor = Armor()

    def __post_init__(self) -> None:
        if min(self.strength, self.dexterity, self.intelligence) < STARTING_ATTRIBUTE:
            raise ValueError(f"No attribute may start below {STARTING_ATTRIBUTE}.")
        if self.points_left < 0:
            raise ValueError(f"That spends {POINTS_TO_SPEND - self.points_left} points of {POINTS_TO_SPEND}.")

    @property
    def points_left(self) -> int:
        return POINTS_TO_SPEND + 3 * STARTING_ATTRIBUTE - self.strength - self.dexterity - self.intelligence

    @property
    def adjusted_dexterity(self) -> int:
        return self.dexterity - self.armor.dexterity_penalty

    @property
    def movement(self) -> int:
        return self.armor.human_movement + MOVEMENT_OVER_HUMAN

    @property
    def hits_stopped(self) -> int:
        return HITS_STOPPED_BY_SKIN + self.armor.hits_stopped
