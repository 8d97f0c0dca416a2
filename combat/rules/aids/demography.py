"""How rare the great are, from "Fantasy Demography" by Lewis Pulsipher (The Space Gamer 44)."""

from dataclasses import dataclass
from fractions import Fraction

ARTICLE_RATIOS = (2, 3, 4)
ARTICLE_TOP_LEVEL = 11

# (ratio, level): what the magazine prints there, wherever that is wrong.
MISPRINTS = {
    (2, 11): (1_024, 2_027),
    (4, 7): (4_056, 5_421),
    (4, 8): (16_224, 21_645),
    (4, 9): (64_896, 86_541),
    (4, 10): (259_584, 346_125),
    (4, 11): (1_038_336, 1_384_461),
}


def novices_for_each(level: int, ratio: int) -> int:
    """First-level adventurers for each one of this level."""
    return int(ratio ** (level - 1))


def adventurers_for_each(level: int, ratio: int) -> int:
    """Adventurers of this level and below for each one of this level."""
    return (novices_for_each(level + 1, ratio) - 1) // (ratio - 1)


@dataclass(frozen=True)
class Census:
    population: int
    adventurer_percent: Fraction
    ratio: int
    top_level: int = ARTICLE_TOP_LEVEL

    @property
    def adventurers(self) -> Fraction:
        return self.population * self.adventurer_percent / 100

    @property
    def pyramid(self) -> int:
        """Adventurers for each one of the top level."""
        return adventurers_for_each(self.top_level, self.ratio)

    def expected(self, level: int) -> Fraction:
        return self.adventurers * novices_for_each(self.top_level - level + 1, self.ratio) / self.pyramid

    def people_for_each(self, level: int) -> Fraction:
        return self.population / self.expected(level)

    @property
    def highest_likely_level(self) -> int | None:
        """The highest level whose expected number rounds to at least one."""
        levels = range(self.top_level, 0, -1)
        return next((level for level in levels if self.expected(level) >= Fraction(1, 2)), None)
